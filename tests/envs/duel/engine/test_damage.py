"""Damage, follow-up, armour and brawling."""

import pytest

from salle.envs.duel.terms import Happened
from tests.envs.duel.scripted import exchange, melee

TWO, THREE, FOUR = "Roses lower 2 Draw 2", "Roses lower 3 Riposte", "Roses lower 4"
FIVE, SIX, NOTHING = "Roses lower 5", "Roses lower 6", "Roses Dodge"
CUIRASS = {"player_1.armour": ["cuirass"]}  # 4 in the middle line
PLAIN_HIT = ("Rapiers middle 6", "Rapiers upper 5")  # for 6; the suits match
FOLLOWED_UP = ("Rapiers middle 6", "Roses upper 5")


@pytest.mark.rule("Rating")
@pytest.mark.parametrize(
    ("defence", "damage"),
    [
        pytest.param("Rapiers upper 5", 1, id="in line, the difference"),
        pytest.param("Rapiers upper 1 Feint", 5, id="in line, a larger difference"),
        pytest.param("Rapiers lower 5", 6, id="wrong line, the whole value"),
        pytest.param("Roses upper 5", 1, id="other suit, too slight to follow up"),
        pytest.param("Roses upper 2 Rip-off 1", 4 + 3, id="other suit, in line"),
        pytest.param("Roses middle 5", 6 + 3, id="other suit, wrong line"),
    ],
)
def test_the_damage_of_a_six(defence, damage):
    assert exchange("Rapiers upper 6", defence, deck=[THREE]).bob.damage == damage


@pytest.mark.rule("Follow-up")
def test_a_rating_of_two_is_enough_to_follow_up():
    assert exchange("Roses upper 6", "Rapiers upper 4", deck=[THREE]).bob.damage == 2 + 3


@pytest.mark.parametrize(
    ("least", "defence", "damage"), [(1, "Rapiers upper 5", 1 + 3), (3, "Rapiers upper 4", 2)]
)
def test_the_rating_that_follows_up_is_a_setting(least, defence, damage):
    rules = {"rulings.follow_up_rating": least}
    assert exchange("Roses upper 6", defence, deck=[THREE], rules=rules).bob.damage == damage


@pytest.mark.rule("Weaker striker")
@pytest.mark.parametrize(
    ("strength", "card", "added"), [(15, FOUR, 4), (9, FOUR, 3), (2, FOUR, 3), (9, NOTHING, 0)]
)
def test_a_weaker_attackers_follow_up_is_one_less_but_never_negative(strength, card, added):
    duel = exchange(*FOLLOWED_UP, deck=[card], rules={"player_0.strength": strength})
    assert duel.bob.damage == 6 + added


def test_weakness_does_not_lessen_a_hit_without_follow_up():
    assert exchange(*PLAIN_HIT, rules={"player_0.strength": 2}).bob.damage == 6


def test_the_follow_up_card_is_discarded_and_its_effect_ignored():
    duel = exchange(*FOLLOWED_UP, deck=[TWO, SIX])
    assert (duel.bob.damage, duel.ann.gained) == (6 + 2, [SIX])
    assert duel.cards_in(duel.state.discards) == [TWO]


@pytest.mark.rule("Nothing to turn up")
@pytest.mark.parametrize(("armour", "damage"), [([], 6), (["cuirass"], 0)])
def test_with_no_card_to_turn_up_follow_up_and_penetration_count_nothing(armour, damage):
    attack, defence = FOLLOWED_UP
    duel = melee([attack], [defence], rules={"fighter.fatigue": 99, "player_1.armour": armour})
    duel.move(duel.cards_in(duel.state.deck), duel.ann.record.played)
    assert duel.play(attack, defence).bob.damage == damage


@pytest.mark.rule("Armour")
@pytest.mark.parametrize(("card", "damage"), [(THREE, 0), (FOUR, 0), (FIVE, 6)])
def test_armour_stops_everything_unless_the_card_is_higher(card, damage):
    duel = exchange(*PLAIN_HIT, deck=[card, SIX], rules=CUIRASS)
    assert duel.bob.damage == damage
    assert duel.cards_in(duel.state.discards) == [card]


@pytest.mark.rule("Two tries")
@pytest.mark.parametrize(
    ("cards", "damage"), [([FIVE, TWO], 6 + 6), ([TWO, FIVE], 6 + 6), ([THREE, FOUR], 0)]
)
def test_a_follow_up_tests_armour_with_the_higher_of_two_further_cards(cards, damage):
    duel = exchange(*FOLLOWED_UP, deck=[SIX, *cards], rules=CUIRASS)
    assert duel.bob.damage == damage
    assert duel.cards_in(duel.state.discards) == sorted([SIX, *cards])


@pytest.mark.rule("Armoured lines")
@pytest.mark.parametrize("armoured", ["upper", "middle", "lower"])
@pytest.mark.parametrize("line", ["upper", "middle", "lower"])
def test_armour_covers_only_the_line_of_the_attack(armoured, line):
    rules = {"armours.plate": {armoured: 6, "fatigue": 0}, "player_1.armour": ["plate"]}
    defence = "Rapiers middle 5" if line == "upper" else "Rapiers upper 5"
    duel = exchange(f"Rapiers {line} 6", defence, rules=rules)
    assert duel.bob.damage == (0 if line == armoured else 6)
    assert len(duel.events(Happened.ARMOUR_CARD)) == (line == armoured)


@pytest.mark.rule("Several pieces")
@pytest.mark.parametrize(("card", "damage"), [(FOUR, 0), (FIVE, 6)])
def test_of_several_armours_the_best_protects_and_they_do_not_add(card, damage):
    rules = {"player_1.armour": ["buff coat", "cuirass", "helmet"]}
    assert exchange(*PLAIN_HIT, deck=[card], rules=rules).bob.damage == damage


def test_the_attackers_armour_does_not_protect_the_defender():
    assert exchange(*PLAIN_HIT, deck=[TWO], rules={"player_0.armour": "cuirass"}).bob.damage == 6


@pytest.mark.rule("Stopped blow")
def test_a_hit_that_armour_stops_leaves_the_defender_the_draws_but_is_no_parry():
    attack, defence = "Rapiers middle 3 Lock Hilts", "Rapiers lower 4 Riposte"
    duel = exchange(attack, defence, deck=[TWO, SIX], rules=CUIRASS)
    assert (duel.bob.damage, duel.bob.gained, duel.ann.has_initiative) == (0, [SIX], True)


@pytest.mark.rule("Falling")
@pytest.mark.parametrize(("hit_points", "ending"), [(7, "running"), (6, "killed"), (5, "killed")])
def test_a_fighter_dies_when_the_damage_reaches_their_hit_points(hit_points, ending):
    duel = exchange(*PLAIN_HIT, rules={"player_1.hit_points": hit_points})
    assert duel.ending == ending
    assert duel.position.rewards == ((1, -1) if ending == "killed" else (0, 0))


def test_wounds_add_up_from_pass_to_pass():
    duel = melee(["Rapiers upper 6", "Roses middle 5"], ["Rapiers upper 4", "Roses upper 6"])
    duel.play("Rapiers upper 6", "Rapiers upper 4", "Roses middle 5", "Roses upper 6")
    assert duel.bob.damage == 2 + 5


def test_fists_knock_out_and_that_wins_the_duel():
    duel = exchange(*PLAIN_HIT, rules={"player_0.weapon": "fists", "player_1.hit_points": 6})
    assert (duel.ending, duel.position.rewards) == ("knocked out", (1, -1))


def test_brawling_damage_is_still_a_wound_for_the_draw():
    duel = exchange(*PLAIN_HIT, rules={"player_0.weapon": "fists"})
    assert (duel.bob.damage, duel.bob.gained) == (6, [])


@pytest.mark.rule("Brawling")
@pytest.mark.parametrize(
    ("weapon", "wounds", "bruises", "ending"),
    [
        ("rapier", 4, 5, "running"),
        ("rapier", 5, 5, "knocked out"),
        ("fists", 15, 0, "knocked out"),
        ("rapier", 10, 5, "killed"),
    ],
)
def test_both_kinds_of_damage_fell_but_only_real_damage_kills(weapon, wounds, bruises, ending):
    attack, defence = PLAIN_HIT
    duel = melee([attack], [defence], rules={"player_0.weapon": weapon})
    duel.bob.record.status.wounds, duel.bob.record.status.bruises = wounds, bruises
    assert duel.play(attack, defence).ending == ending
