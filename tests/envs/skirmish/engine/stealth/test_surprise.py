"""Being Unready towards someone, and what it costs."""

import pytest

from tests.envs.skirmish.scripted import (
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    blue,
    calm,
    curtains,
    red,
    scene,
    weapon,
)

GUARD = "guard, everything"
FOREWARNED = {"alert_torn_shirt": True}
STAB = "assassinate, unarmed, bob"


def ambush(**given):
    """Ann has crept into the lane, where Bob is."""
    setting = {"bob": calm("lane"), "edges": curtains("yard lane")}
    return scene(**setting | given).turn(ann="sneak, lane", stealth=[HIT])


@pytest.mark.rule("Unready")
def test_only_the_sneak_finds_its_observers_unready():
    sap = weapon("sap", bonus="+4 vs Unready")
    fight = ambush(ann=red(items=[sap]), cat=red("lane", items=[sap]))
    assert ["assassinate" in each.choices() for each in (fight.ann, fight.cat)] == [True, False]
    fight.turn(ann="attack, sap, bob", cat="attack, sap, bob", dice=[MISS, MISS], every_lot=0)
    assert [roll.bonus for roll in fight.rolls] == [4, 0]


def test_an_assassin_fells_someone_whom_it_crept_up_on():
    assert ambush().turn(ann=STAB, dice=[HIT]).bob.fate == "knocked out"


def test_a_failed_sneak_surprises_nobody():
    fight = scene(bob=calm("lane")).turn(ann="sneak, lane", stealth=[MISS])
    assert "assassinate" not in fight.ann.choices()


def test_being_spotted_ends_a_surprise():
    fight = scene(bob=calm("lane")).turn(ann="hide", stealth=[HIT])
    assert fight.ann.surprises("bob")
    assert not fight.turn(ann="sneak, lane", stealth=[MISS]).ann.surprises("bob")


@pytest.mark.rule("Acting while Unready")
def test_the_unready_act_on_others_but_cannot_parry_the_sneak():
    fight = ambush(cat=red("lane"))
    assert fight.bob.choices("attack, unarmed") == {"cat"}
    fight.turn(ann=PUNCH_BOB, bob="parry, unarmed", dice=[HIT])
    assert (fight.bob.was_offered("parry"), fight.bob.injuries) == ({"wait", "cat"}, 1)


@pytest.mark.parametrize("order", ["sneak, square", "move, square"])
def test_an_unready_guard_does_not_stop_the_sneak(order):
    assert ambush().turn(ann=order, bob=GUARD).ann.zone == "square"


def test_an_unready_guard_shields_nobody_from_the_sneak():
    fight = ambush(cat=calm("lane")).turn(ann=PUNCH_BOB, cat=GUARD, dice=[HIT])
    assert (fight.bob.injuries, fight.cat.injuries) == (1, 0)


def test_an_unready_guard_cannot_spend_its_refund_on_the_sneak():
    fight = ambush().turn(ann="rest", bob=GUARD)
    assert fight.bob.was_offered("verb") & {"rest", "attack", "friendly"} == {"rest"}


@pytest.mark.rule("Length of a surprise")
def test_a_surprise_lasts_through_stealth_and_one_turn_more():
    fight = ambush().turn(ann="hide").turn(ann="hide")
    fight.turn(ann=STAB, dice=[MISS])
    assert "assassinate" not in fight.ann.choices()
    assert fight.turn(bob=PUNCH_ANN, dice=[HIT]).ann.injuries == 1


def test_a_surprise_lasts_into_the_sneaks_own_refund():
    assert not ambush().turn(ann=f"{GUARD}, {STAB}", dice=[HIT]).bob.standing


def test_a_charge_from_hiding_can_end_in_an_assassination():
    fight = scene(bob=calm("lane")).turn(ann="hide", stealth=[HIT])
    assert not fight.turn(ann=f"charge, lane, {STAB}", dice=[HIT]).bob.standing


@pytest.mark.rule("No shirt when surprised")
@pytest.mark.parametrize(("attacker", "is_asked"), [("ann", False), ("cat", True)])
def test_a_shirt_is_no_use_against_the_sneak(attacker, is_asked):
    fight = ambush(bob=calm("lane", items=[SHIRT]), cat=red("lane"))
    fight.turn(**{attacker: PUNCH_BOB}, dice=[HIT])
    assert bool(fight.bob.was_offered("block")) == is_asked


@pytest.mark.rule("Forewarned")
@pytest.mark.parametrize(("rulings", "allowed"), [({}, False), (FOREWARNED, True)])
def test_someone_alert_to_the_sneak_can_tear_a_shirt_if_the_rulings_allow(rulings, allowed):
    fight = ambush(bob=blue("lane", items=[SHIRT]), rulings=rulings)
    assert bool(fight.turn(ann=STAB, dice=[HIT]).bob.was_offered("block")) == allowed


def test_being_alert_to_someone_else_is_no_warning():
    fight = ambush(
        bob=calm("lane", items=[SHIRT]), cat=red("lane", items=[weapon("club")]), rulings=FOREWARNED
    )
    assert fight.bob.alarms == {"cat"}
    assert fight.turn(ann=STAB, dice=[HIT]).bob.was_offered("block") is None


@pytest.mark.rule("Starting Unready")
def test_one_who_starts_unready_loses_a_turn_and_is_then_alert():
    fight = scene(bob=blue(starts="unready"), cat=red())
    assert (fight.bob.choices(), fight.ann.surprises("bob")) == ({"wait"}, True)
    assert "assassinate" in fight.ann.choices() & fight.cat.choices()
    fight.turn()
    assert (fight.bob.alert, fight.bob.alarms) == (True, {"ann", "cat"})
    assert "assassinate" not in fight.ann.choices()
