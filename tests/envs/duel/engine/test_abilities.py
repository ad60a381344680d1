"""Each trigger, condition and effect, in a scripted position."""

import pytest

from salle.envs.duel.terms import Happened
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee, opening

SIX, FIVE, FEINT = "Rapiers upper 6", "Rapiers upper 5", "Rapiers upper 1 Feint"
WIDE, FOUR, DODGE = "Rapiers lower 5", "Rapiers upper 4", "Rapiers Dodge"
HIT, PARRIED, DODGED = (SIX, WIDE), (FIVE, SIX), (SIX, DODGE)  # the hit is for 6


def with_ability(seat, when, do, condition=(), **more):
    ability = {"when": when, "if": condition or [], "do": do} | more
    return {"abilities.trick": ability, f"player_{seat}.abilities": ["trick"]}


def firings(duel):
    return len(duel.events(Happened.ABILITY))


FIRES_IN = {
    "attacks": (0, {HIT, PARRIED, DODGED}),
    "defends": (1, {HIT, PARRIED, DODGED}),
    "hits": (0, {HIT}),
    "parries": (1, {PARRIED}),
    "is parried": (0, {PARRIED}),
    "is wounded": (1, {HIT}),
}


@pytest.mark.parametrize("cards", [HIT, PARRIED, DODGED])
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("when", FIRES_IN)
def test_a_trigger_fires_for_its_own_outcome_and_its_own_fighter(when, seat, cards):
    duel = exchange(*cards, rules=with_ability(seat, when, "see hand"))
    assert firings(duel) == (seat == FIRES_IN[when][0] and cards in FIRES_IN[when][1])


def test_each_pass_has_an_end():
    duel = melee([SIX], [WIDE], rules=with_ability(1, "pass ends", "wound foe 1"))
    assert duel.play(*HIT).ann.damage == 1
    assert duel.play(ANNS_SPARE, BOBS_SPARE).ann.damage == 2


def test_the_start_of_the_duel_comes_once_and_kills_nobody():
    duel = opening(with_ability(0, "duel starts", "wound foe 99"))
    assert (firings(duel), duel.bob.hit_points, duel.position.over) == (1, 1, False)


def test_a_blow_that_armour_stops_is_a_hit_but_no_wound():
    armour = {"player_1.armour": ["helmet"]}
    for seat, when, fired in ((0, "hits", 1), (1, "is wounded", 0)):
        rules = armour | with_ability(seat, when, "see hand")
        assert firings(exchange(*HIT, deck=[FEINT], rules=rules)) == fired


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("card is Rapiers upper 6", True),
        ("card is upper", True),
        ("card is Rapiers", True),
        ("card is feint", False),
        ("foe's card is lower", True),
        ("foe's card is upper", False),
        ("suits match", True),
        ("hit points <= 16", True),
        ("hit points <= 15", False),
        ("hand >= 1", True),  # the card that is played has left it
        ("hand >= 2", False),
        ("foe is disarmed", False),
        ("after feint", False),
    ],
)
@pytest.mark.parametrize("negated", [False, True])
def test_a_condition_and_its_opposite(condition, holds, negated):
    rules = with_ability(0, "hits", "damage +2", "not " * negated + condition)
    assert exchange(*HIT, rules=rules).bob.damage == 6 + 2 * (holds != negated)


def test_all_conditions_must_hold():
    rules = with_ability(0, "hits", "damage +2", ["suits match", "card is lower"])
    assert exchange(*HIT, rules=rules).bob.damage == 6


def test_after_is_about_the_very_last_card():
    rules = with_ability(0, "hits", "damage +2", "after feint") | {"fighter.hit_points": 50}
    duel = melee([FEINT, SIX, FIVE], ["Rapiers middle 5", WIDE, "Rapiers lower 6"], rules=rules)
    before = duel.play(FEINT, "Rapiers middle 5").bob.damage
    assert duel.play(*HIT).bob.damage == before + 8
    assert duel.play(FIVE, "Rapiers lower 6").bob.damage == before + 8 + 5


def test_a_disarmed_foe_is_a_condition():
    duel = melee([SIX], [WIDE], rules=with_ability(0, "hits", "damage +2", "foe is disarmed"))
    duel.bob.record.status.disarmed = True
    duel.position.refresh()
    duel.stack("Roses Dodge")  # a follow-up of nothing
    assert duel.play(SIX, "take the hit").bob.damage == 8


@pytest.mark.parametrize(
    ("seat", "when", "do", "cards", "damages"),
    [
        (0, "attacks", "value +3", PARRIED, (0, 2)),
        (0, "attacks", "value -2", HIT, (0, 4)),
        (1, "defends", "value +2", (SIX, FOUR), (0, 0)),
        (0, "hits", "damage +2", HIT, (0, 8)),
        (0, "attacks", "damage +2", PARRIED, (0, 0)),
        (1, "defends", "damage -99", HIT, (0, 0)),
        (0, "attacks", "ignore dodge", DODGED, (0, 6)),
        (1, "is wounded", "heal 2", HIT, (0, 4)),
        (1, "is wounded", "heal 99", HIT, (0, 0)),
        (1, "parries", "wound foe 3", PARRIED, (3, 0)),
        (0, "attacks", "wound self 2; damage +1", HIT, (2, 7)),
    ],
)
def test_effects_on_damage(seat, when, do, cards, damages):
    duel = exchange(*cards, rules=with_ability(seat, when, do))
    assert (duel.ann.damage, duel.bob.damage) == damages


def test_armour_can_be_ignored():
    rules = with_ability(0, "hits", "ignore armour") | {"player_1.armour": ["helmet"]}
    assert exchange(*HIT, deck=[FEINT], rules=rules).bob.damage == 6


@pytest.mark.parametrize(
    ("do", "changes"), [("draw 2", (2, 0)), ("rip off 1", (1, -1)), ("foe discards 2", (0, -2))]
)
def test_effects_on_hands(do, changes):
    def hands(rules):
        duel = melee([SIX], [WIDE, FOUR, FIVE], rules=rules).play(*HIT)
        return len(duel.ann.hand), len(duel.bob.hand)

    before, after = hands({}), hands(with_ability(0, "hits", do))
    assert (after[0] - before[0], after[1] - before[1]) == changes


@pytest.mark.parametrize(("amount", "left"), [(2, 4), (10, 1)])
def test_tiring_leaves_at_least_one_card(amount, left):
    assert exchange(*HIT, rules=with_ability(0, "hits", f"tire foe {amount}")).bob.max_hand == left


def test_disarming_taking_the_initiative_and_seeing_a_hand():
    assert exchange(*HIT, rules=with_ability(0, "hits", "disarm")).bob.disarmed
    assert not exchange(*HIT).bob.has_initiative
    assert exchange(*HIT, rules=with_ability(1, "is wounded", "take initiative")).bob.has_initiative
    duel = exchange(*HIT, rules=with_ability(0, "hits", "see hand"))
    assert duel.ann.known == duel.bob.hand != []


def test_uses_run_out():
    rules = with_ability(0, "hits", "damage +2", uses=1)
    duel = melee([SIX, FIVE], [WIDE, "Rapiers lower 6"], rules=rules)
    assert duel.play(*HIT).play(FIVE, "Rapiers lower 6").bob.damage == 8 + 5


def test_one_ability_does_not_set_off_another():
    thorns = {"when": "is wounded", "do": "wound foe 1"}
    duel = exchange(*HIT, rules={"abilities.thorns": thorns, "fighter.abilities": ["thorns"]})
    assert (duel.ann.damage, duel.bob.damage, firings(duel)) == (1, 6, 1)


def test_an_ability_can_end_the_duel():
    duel = exchange(*PARRIED, rules=with_ability(1, "parries", "wound foe 16"))
    assert (duel.ending, duel.position.rewards[0]) == ("killed", -1)


def test_a_cards_ability_is_its_own_and_a_weapons_is_for_any_card():
    inline = {f'cards."{SIX}"': {"when": "hits", "do": "damage +2"}}
    assert exchange(*HIT, rules=inline).bob.damage == 8
    assert exchange(FIVE, WIDE, rules=inline).bob.damage == 5
    keen = {"abilities.keen": {"when": "hits", "do": "damage +1"}}
    assert exchange(FIVE, WIDE, rules=keen | {"weapons.rapier.abilities": ["keen"]}).bob.damage == 6


def test_a_banned_ability_does_not_fire():
    rules = with_ability(0, "hits", "damage +2") | {"player_0.banned": ["trick"]}
    assert exchange(*HIT, rules=rules).bob.damage == 6


def test_a_face_down_card_shows_nothing_of_its_ability():
    def bobs_knowledge(card):
        rules = {f'cards."{SIX}"': {"when": "attacks", "do": "heal 1; draw 1", "uses": 1}}
        duel = melee([SIX, FIVE], [WIDE], rules=rules).play(card)
        told = [duel.game.describe(event, [1]) for event in duel.position.events]
        return duel.bob.observation["observation"].tolist(), told

    assert bobs_knowledge(SIX) == bobs_knowledge(FIVE)


def test_a_firing_is_told():
    duel = exchange(*HIT, rules=with_ability(0, "hits", "damage +2", "suits match"))
    assert any("trick" in line and "+2" in line for line in duel.position.transcript())


@pytest.mark.rule("Running away")
def test_an_attacker_may_run_at_the_price_of_a_blow():
    assert "flee" not in melee([SIX], [WIDE]).ann.choices
    rules = {"rulings.flight": "any", "rulings.follow_up_rating": 99}
    duel = melee([SIX], [WIDE, FOUR], rules=rules).play("flee")
    assert (duel.ann.damage, duel.ending, duel.position.rewards[0]) == (5, "fled", -0.5)
    frail = melee([SIX], [WIDE], rules=rules | {"player_0.hit_points": 5}).play("flee")
    assert (frail.ending, frail.position.rewards[0]) == ("killed", -1)
