"""The missile rounds before the melee."""

from fractions import Fraction

import numpy as np
import pytest

from salle.envs.duel.terms import Happened, Range
from tests.envs.duel.scripted import opening

PISTOLS = {"fighter.missile_weapon": "pistol"}
HIT, MISS = (6, 6), (1, 1)


def standoff(rules=(), distance="long", dice=(), deck=()):
    """Both have pistols, unless the rules say otherwise."""
    duel = opening(PISTOLS | dict(rules))
    duel.state.board.distance = Range[distance.upper()]
    duel.dice(*dice)
    duel.stack(*deck)
    return duel


def ann_hits(*deck, rules=(), distance="long"):
    return standoff(rules, distance, HIT, deck).play("fire", "close")


@pytest.mark.rule("Long range")
@pytest.mark.parametrize("seat", [0, 1])
def test_one_missile_weapon_opens_the_duel_at_long_range_loaded_and_without_hands(seat):
    duel = opening({f"player_{seat}.missile_weapon": "crossbow"})
    armed, unarmed = (duel.ann, duel.bob)[seat], (duel.bob, duel.ann)[seat]
    assert (armed.view.distance, armed.hand, unarmed.hand) == ("long", [], [])
    assert (armed.choices, unarmed.choices) == ({"fire", "close"}, {"close"})


@pytest.mark.rule("Secret choice")
@pytest.mark.parametrize("first", [0, 1])
def test_the_choice_is_secret_until_both_have_made_it(first):
    def seen_by_the_other(move):
        duel = standoff()
        assert duel.position.pending == [0, 1]
        duel.position.step(duel.game.action_names.index(move), first)
        assert duel.position.pending == [1 - first]
        observation = duel.position.observe(1 - first)
        return np.concatenate([*observation.values()]).tolist(), duel.position.transcript()

    assert seen_by_the_other("fire") == seen_by_the_other("close")


@pytest.mark.rule("Reloading")
def test_a_fired_weapon_stays_empty_until_a_round_is_spent_reloading():
    duel = standoff({"missiles.closing_rounds": 9}, dice=MISS * 2).play("fire", "fire")
    assert duel.ann.choices == duel.bob.choices == {"reload", "close"}
    duel.play("reload", "close")
    assert (duel.ann.choices, duel.bob.choices) == ({"fire", "close"}, {"reload", "close"})


@pytest.mark.rule("Closing")
@pytest.mark.parametrize(
    ("moves", "distance"),
    [
        (["fire", "fire"], "long"),
        (["fire", "close"], "medium"),
        (["close", "fire"], "medium"),
        (["close", "close"], "short"),
        (["fire", "fire", "reload", "reload"], "medium"),
        (["fire", "fire", "reload", "close"], "short"),
        (["fire", "fire", "reload", "reload", "fire", "fire"], "medium"),
        (["fire", "fire", "reload", "reload"] * 2, "short"),
        (["fire", "fire", "close", "close"], "melee"),
        (["close", "close", "close", "close"], "melee"),
    ],
)
def test_the_range_shortens_for_each_who_closes_and_every_second_round_besides(moves, distance):
    assert standoff(dice=MISS * 4).play(*moves).ann.view.distance == distance


def test_how_often_the_range_shortens_by_itself_is_a_setting():
    duel = standoff({"missiles.closing_rounds": 1}, dice=MISS * 2)
    assert duel.play("fire", "fire").ann.view.distance == "medium"


@pytest.mark.rule("Meeting")
def test_at_melee_range_hands_are_dealt_the_deck_is_cut_and_wounds_remain():
    duel = ann_hits("Roses upper 5", distance="short")
    assert (len(duel.ann.hand), len(duel.bob.hand), duel.bob.damage) == (6, 6, 5)
    assert duel.ann.has_initiative != duel.bob.has_initiative
    assert not duel.bob.record.status.wounded  # or the first pass would give Bob no cards
    assert not {"fire", "reload", "close"} & (duel.ann.choices | duel.bob.choices)


@pytest.mark.rule("Aim")
@pytest.mark.parametrize(
    ("distance", "rules", "throws"),
    [
        ("long", {}, 3),
        ("medium", {}, 10),
        ("short", {}, 21),
        ("long", {"player_0.dexterity": 12}, 10),
        ("long", {"player_0.missile_skill": 4}, 21),
        ("long", {"player_0.missile_skill": -2}, 0),
        ("long", {"player_1.dexterity": 20}, 3),
        ("long", {"missiles.long": 22}, 1),
        ("medium", {"missiles.medium": 13}, 35),
        ("short", {"missiles.short": 12}, 36),
    ],
)
def test_the_exact_chance_that_a_shot_hits(distance, rules, throws):
    # With one hit point the shot ends the duel; a miss with one pass allowed does too.
    rules = rules | {"fighter.hit_points": 1, "max_passes": 1}
    duel = standoff(rules, distance, deck=["Roses upper 5"]).play("fire")
    assert duel.odds("close", lambda end: end.ending == "killed") == Fraction(throws, 36)


@pytest.mark.rule("Shot damage")
@pytest.mark.parametrize(
    ("deck", "damage"),
    [
        (["Roses upper 5", "Roses lower 4"], 5),
        (["Rapiers upper 5", "Roses lower 4"], 5 + 4),
        (["Rapiers upper 5", "Rapiers upper 4", "Roses lower 6"], 5 + 4),
        (["Rapiers Dodge", "Roses lower 4"], 4),
        (["Roses Dodge", "Roses lower 4"], 0),
    ],
)
def test_a_shot_does_one_cards_damage_and_a_rapier_adds_a_second(deck, damage):
    assert ann_hits(*deck).bob.damage == damage


def test_strength_does_not_lessen_a_shot_and_its_cards_are_discarded():
    deck = ["Rapiers upper 5", "Roses lower 4"]
    duel = ann_hits(*deck, rules={"player_0.strength": 1})
    assert (duel.bob.damage, duel.cards_in(duel.state.discards)) == (9, deck)


def test_a_brawlers_shot_kills():
    duel = ann_hits("Roses upper 5", rules={"player_0.weapon": "fists", "fighter.hit_points": 5})
    assert (duel.ending, duel.position.rewards) == ("killed", (1, -1))


@pytest.mark.rule("Line of a shot")
@pytest.mark.parametrize("armoured", ["upper", "middle", "lower"])
@pytest.mark.parametrize(
    ("deck", "line"),
    [
        (["Roses upper 5"], "upper"),
        (["Roses middle 5"], "middle"),
        (["Rapiers lower 5", "Roses upper 5"], "lower"),
        (["Rapiers Dodge", "Roses upper 5"], "middle"),
    ],
)
def test_the_first_card_gives_the_line_and_no_line_is_the_middle(armoured, deck, line):
    rules = {"armours.plate": {armoured: 6, "fatigue": 0}, "player_1.armour": "plate"}
    assert (ann_hits(*deck, rules=rules).bob.damage == 0) == (line == armoured)


@pytest.mark.rule("Shot follow-up")
@pytest.mark.parametrize(
    ("shot", "damage"), [(["Roses middle 5"], 0), (["Rapiers middle 5", "Roses upper 5"], 10)]
)
def test_a_second_damage_card_brings_a_second_card_against_armour(shot, damage):
    duel = ann_hits(*shot, "Roses lower 4", "Roses lower 6", rules={"player_1.armour": "cuirass"})
    assert duel.bob.damage == damage


@pytest.mark.rule("Proved armour")
@pytest.mark.parametrize(
    ("armour", "distance", "damage"),
    [
        ("buff coat", "long", 0),
        ("buff coat", "medium", 5),
        ("buff coat", "short", 5),
        ("cuirass", "long", 0),
        ("cuirass", "medium", 0),
        ("cuirass", "short", 0),
    ],
)
def test_unproved_armour_stops_shots_at_long_range_only(armour, distance, damage):
    rules = {"player_1.armour": armour}
    duel = ann_hits("Roses middle 5", "Roses Dodge", rules=rules, distance=distance)
    assert duel.bob.damage == damage


@pytest.mark.rule("First shot")
@pytest.mark.parametrize(
    ("rules", "rewards"),
    [
        ({"player_0.new_draw": 5}, (1, -1)),
        ({"player_1.new_draw": 5}, (-1, 1)),
        ({"player_0.missile_weapon": "crossbow"}, (-1, 1)),
        ({"player_0.missile_weapon": "crossbow", "player_0.new_draw": 7}, (1, -1)),
    ],
)
def test_the_quicker_shot_kills_before_the_other_is_fired(rules, rewards):
    duel = standoff(rules | {"fighter.hit_points": 5}, dice=HIT * 2, deck=["Roses upper 5"])
    duel.play("fire", "fire")
    assert (duel.position.rewards, len(duel.events(Happened.SHOT))) == (rewards, 1)


def test_the_slower_fighter_fires_back_if_only_wounded():
    duel = standoff({"player_1.new_draw": 5}, dice=HIT * 2, deck=["Roses upper 5", "Roses upper 6"])
    duel.play("fire", "fire")
    assert (duel.ann.damage, duel.bob.damage) == (5, 6)


@pytest.mark.rule("Shots together")
@pytest.mark.parametrize(
    "rules", [{}, {"player_0.missile_weapon": "crossbow", "player_0.new_draw": 6}]
)
def test_equally_quick_shots_can_fell_both_for_a_draw(rules):
    deck = ["Roses upper 5", "Roses upper 6"]
    duel = standoff(rules | {"fighter.hit_points": 5}, dice=HIT * 2, deck=deck).play("fire", "fire")
    assert (duel.ending, duel.position.rewards) == ("both fell", (0, 0))
    assert not duel.position.result.truncated


@pytest.mark.parametrize(("group", "rewards"), [("player_0", (1, -1)), ("player_1", (-1, 1))])
def test_a_group_wins_if_both_fall_and_it_has_another_member(group, rewards):
    rules = {"fighter.hit_points": 5, f"{group}.count": 2}
    duel = standoff(rules, dice=HIT * 2, deck=["Roses upper 5", "Roses upper 6"])
    assert duel.play("fire", "fire").position.rewards == rewards


@pytest.mark.rule("Stepping up loaded")
def test_the_member_who_steps_up_has_a_loaded_weapon():
    rules = {"fighter.hit_points": 5, "player_1.count": 2}
    duel = standoff(rules, dice=HIT + MISS, deck=["Roses upper 5"]).play("fire", "fire")
    assert (duel.bob.members, duel.bob.choices) == (1, {"fire", "close"})


@pytest.mark.rule("Missile round")
@pytest.mark.parametrize(("rules", "passes"), [({}, 10), ({"missiles.round_passes": 3}, 3)])
def test_a_missile_round_lasts_ten_passes_or_as_set(rules, passes):
    assert standoff(rules).play("close", "close").ann.view.passes == passes


def test_a_duel_can_be_cut_off_before_the_melee():
    duel = standoff({"max_passes": 15}, dice=MISS * 2).play("fire", "fire")
    assert not duel.position.over
    duel.play("reload", "reload")
    assert (duel.ending, duel.position.result.length) == ("cut off", 15)


def test_a_missile_weapon_may_add_damage():
    plain, heavy = ({"missile_weapons.pistol.damage": more} for more in (0, 3))
    assert [ann_hits("Roses upper 5", rules=each).bob.damage for each in (plain, heavy)] == [5, 8]


@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_reloading_takes_the_weapons_own_time(rounds):
    rules = {"missile_weapons.pistol.reload": rounds, "missiles.closing_rounds": 99}
    duel = standoff(rules, dice=MISS * 2).play("fire", "fire")
    for _ in range(rounds):
        assert "fire" not in duel.ann.choices
        duel.play("reload", "reload")
    assert duel.ann.choices == {"fire", "close"}
