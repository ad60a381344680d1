"""Parry: chains, cycles, fatigue and blind parries."""

from fractions import Fraction

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_BOB,
    SLING,
    able_to,
    blue,
    red,
    scene,
    weapon,
)


def parry(target):
    return f"parry, unarmed, {target}"


def parried(fight):
    return {fight.game.names.roles[event.seat] for event in fight.events(Happening.PARRIED)}


@pytest.mark.rule("Parry")
def test_a_parry_that_hits_cancels_an_attack_and_does_no_harm():
    fight = scene().turn(ann=PUNCH_BOB, bob=parry("ann"), dice=[5])
    assert (fight.ann.injuries, fight.bob.injuries) == (0, 0)


def test_a_parry_that_misses_cancels_nothing():
    assert scene().turn(ann=PUNCH_BOB, bob=parry("ann"), dice=[4, HIT]).bob.injuries == 1


@pytest.mark.rule("Effects of a Parry")
def test_a_parry_keeps_its_weapons_effects_but_not_its_injuries():
    hook = weapon("hook", "Knock", "Disarm", "Kill", devastating=1)
    fight = scene(ann=red(items=[BLADE]), bob=blue(items=[hook]))
    ann = fight.turn(ann=PUNCH_BOB, bob="parry, hook, ann", dice=[HIT]).ann
    assert (parried(fight), ann.conditions, ann.has("hand")) == (
        {"ann"},
        ("knocked", "parried in a row: 1"),
        [],
    )
    assert (ann.injuries, ann.standing) == (0, True)


def test_a_parry_that_misses_or_is_parried_has_no_effect():
    def setting():
        return scene(bob=blue(items=[weapon("hook", "Knock")]), cat=red())

    assert not setting().turn(bob="parry, hook, ann", dice=[MISS]).ann.conditions
    fight = setting().turn(bob="parry, hook, ann", cat=parry("bob"), dice=[HIT, HIT])
    assert not fight.ann.conditions


def test_a_parried_attack_lands_only_when_the_parry_misses_and_it_hits():
    odds = scene().odds(lambda end: end.bob.injuries, ann=PUNCH_BOB, bob=parry("ann"))
    assert odds == Fraction(4, 20) * Fraction(16, 20)


@pytest.mark.parametrize("order", ["move, lane", "run, lane, square", "equip, blade, to hand"])
def test_a_parry_cancels_other_actions_too(order):
    ann = scene(ann=red(pockets=[BLADE])).turn(ann=order, bob=parry("ann"), dice=[HIT]).ann
    assert (ann.zone, ann.has("hand")) == ("yard", [])


def test_a_parry_cancels_every_attack_of_an_action():
    ann = red(items=[weapon("flail", multi_attack=2)], traits=able_to("Off-Hand"))
    fight = scene(ann=ann)
    fight.turn(ann="attack, flail, bob, bob, unarmed, bob", bob=parry("ann"), dice=[HIT])
    assert fight.bob.injuries == 0


def test_a_parry_has_its_weapons_range_and_so_can_stop_a_charge():
    fight = scene(bob=blue("lane", items=[SLING]))
    fight.turn(ann="charge, lane, attack, unarmed, bob", bob="parry, sling, ann", dice=[HIT])
    assert fight.ann.zone == "yard"


def test_a_parry_cancels_a_parry():
    fight = scene(cat=red())
    fight.turn(ann=PUNCH_BOB, bob=parry("ann"), cat=parry("bob"), dice=[HIT] * 3)
    assert (parried(fight), fight.bob.injuries) == ({"bob"}, 1)


@pytest.mark.rule("Chain of parries")
def test_a_parry_counts_again_when_the_parry_against_it_is_cancelled():
    fight = scene(cat=red(), dan=blue())
    fight.turn(ann=PUNCH_BOB, bob=parry("ann"), cat=parry("bob"), dan=parry("cat"), dice=[HIT] * 3)
    assert (parried(fight), fight.bob.injuries) == ({"ann", "cat"}, 0)


@pytest.mark.parametrize(
    ("dice", "cancelled"),
    [([HIT, HIT], {"ann", "bob"}), ([HIT, MISS], {"bob"}), ([MISS, HIT], {"ann"})],
)
def test_two_who_parry_each_other_are_both_cancelled_if_both_hit(dice, cancelled):
    assert parried(scene().turn(ann=parry("bob"), bob=parry("ann"), dice=dice)) == cancelled


@pytest.mark.rule("Ring of parries")
def test_all_in_a_cycle_of_parries_are_cancelled():
    orders = {"ann": parry("bob"), "bob": parry("cat"), "cat": parry("dan"), "dan": parry("ann")}
    assert parried(scene(cat=red(), dan=blue()).turn(**orders, dice=[HIT] * 4)) == set(orders)


def test_a_parry_from_outside_breaks_a_cycle():
    fight = scene(cat=red())
    fight.turn(ann=parry("bob"), bob=parry("ann"), cat=parry("bob"), dice=[HIT] * 3)
    assert parried(fight) == {"bob"}


@pytest.mark.rule("Parry fatigue")
@pytest.mark.parametrize(
    ("rulings", "bonuses"), [({}, [0, -4, -8]), ({"parry_fatigue": 0}, [0, 0, 0])]
)
def test_each_parry_in_a_row_is_harder_until_a_turn_without_one(rulings, bonuses):
    fight = scene(rulings=rulings)
    assert [fight.turn(bob=parry("ann"), dice=[MISS]).roll.bonus for _ in range(3)] == bonuses
    assert fight.turn().turn(bob=parry("ann"), dice=[MISS]).roll.bonus == 0


@pytest.mark.rule("Parry target")
def test_a_parrier_sees_the_declarations_and_may_then_decline():
    fight = scene(cat=red()).turn(bob="parry, unarmed")
    assert (fight.bob.was_offered("parry"), fight.rolls) == ({"wait", "ann", "cat"}, [])


def test_a_blind_parry_names_its_target_as_it_is_declared():
    fight = scene(cat=red(), rulings={"parry": "blind"})
    fight.turn(ann=PUNCH_BOB, bob=parry("ann"), dice=[HIT])
    assert (fight.bob.was_offered("target"), fight.bob.was_offered("parry")) == (
        {"ann", "cat"},
        None,
    )
    assert parried(fight) == {"ann"}


@pytest.mark.parametrize(("order", "dice"), [(PUNCH_BOB, [HIT]), ("move, lane", [])])
def test_the_immobile_parry_only_someone_who_comes_at_them(order, dice):
    fight = scene(bob=blue(traits=able_to("Immobile"))).turn(ann=order, bob=parry("ann"), dice=dice)
    assert parried(fight) == ({"ann"} if dice else set())


@pytest.mark.rule("Relay of parries")
def test_taking_turns_to_parry_one_target_tires_as_one_parrier_would():
    fight, bonuses = scene(cat=red()), []
    for parrier, die in (("ann", HIT), ("cat", HIT), ("ann", MISS), ("cat", HIT)):
        fight.turn(**{parrier: "parry, unarmed, bob"}, bob="rest", dice=[die])
        bonuses.append(fight.roll.bonus)
    assert bonuses == [0, -4, -8, 0]
