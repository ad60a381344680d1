"""Range, ammunition, doors, sight, entrances, held zones, the tie-break and lingering hazards."""

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    blue,
    edge,
    gear,
    hazard,
    red,
    road,
    scene,
    weapon,
)

KEY = gear("brass key")


def doorway(door, **given):
    return scene(**{"bob": blue("lane")} | given, edges={"door": edge("door", **door)})


def test_a_weapon_reaches_as_far_as_its_range():
    ann = red(items=[weapon("dart", range=1)])
    fight = scene(ann=ann, bob=blue("lane"), cat=blue("square"))
    assert fight.ann.choices("attack, dart") == {"bob"}


def test_ammunition_runs_out_hit_or_miss():
    fight = scene(ann=red(items=[weapon("dart", uses=2)]))
    assert fight.turn(ann="attack, dart, bob", dice=[MISS]).ann.notes("dart") == ("1 use left",)
    assert fight.turn(ann="attack, dart, bob", dice=[HIT]).ann.choices("attack") == {"unarmed"}


@pytest.mark.rule("Opening a door")
def test_an_unlocked_door_opens_as_one_goes_through_and_can_be_shut():
    fight = doorway({"locked": False}, cat=red())
    assert not fight.cat.sees("bob")
    assert fight.turn(ann="move, lane").ann.zone == "lane"
    assert (fight.cat.sees("bob"), fight.cat.view.barriers["door"].open) == (True, True)
    assert not fight.turn(cat="door", ann="door").cat.sees("bob")
    assert fight.turn(cat="door").cat.sees("bob")
    assert not fight.cat.view.barriers["door"].broken


@pytest.mark.rule("Sneaking through a door")
def test_a_sneak_shuts_it_behind_her():
    assert "sneak" not in doorway({}).ann.choices()
    fight = doorway({"locked": False}, bob=blue("gate")).turn(ann="sneak, lane", stealth=[HIT])
    assert (fight.ann.zone, fight.ann.view.barriers["door"].open) == ("lane", False)


def test_a_locked_door_yields_only_to_its_key():
    fight = doorway({"key": KEY}, ann=red(pockets=[KEY]), cat=red())
    assert ("door" in fight.ann.choices(), "door" in fight.cat.choices()) == (True, False)
    assert fight.turn(cat="move, lane", dice=[MISS]).cat.zone == "yard"
    assert fight.turn(ann="move, lane").ann.zone == "lane"


@pytest.mark.rule("Working a door")
def test_shutting_an_open_door_comes_before_the_move_through_it():
    fight = doorway({"starts": "open"})
    assert fight.ann.sees("bob")
    assert fight.turn(ann="move, lane", bob="door", dice=[MISS]).ann.zone == "yard"


def test_a_smashed_door_cannot_be_shut():
    fight = doorway({"locked": False, "max_injuries": 1})
    fight.turn(ann="attack, unarmed, door", dice=[HIT])
    assert (fight.ann.view.barriers["door"].broken, "door" in fight.ann.choices()) == (True, False)


@pytest.mark.rule("Sight range")
def test_sight_has_a_range_and_is_not_passed_on():
    fight = scene(bob=blue("square"), cat=red("lane"), rulings={"sight_range": 1})
    assert [fight.ann.sees("cat"), fight.cat.sees("bob"), fight.ann.sees("bob")] == [1, 1, 0]


@pytest.mark.rule("Reinforcements")
def test_reinforcements_keep_a_side_in_the_game_and_act_on_their_turn():
    fight = scene(bob=blue(injuries=2), cat=blue(arrives=3))
    assert (fight.ann.view_of("cat").fate, fight.ann.choices("attack, unarmed")) == (
        "expected",
        {"bob"},
    )
    assert not fight.turn(ann=PUNCH_BOB, dice=[HIT]).position.over
    assert fight.turn().doers(Happening.ARRIVE) == ["cat"]
    assert fight.turn(cat=PUNCH_ANN, dice=[HIT]).ann.injuries == 1


@pytest.mark.rule("Lying in wait")
def test_one_who_starts_hidden_can_spring_an_ambush():
    fight = scene(ann=red(starts_hidden=True))
    assert (fight.bob.sees("ann"), fight.ann.surprises("bob")) == (False, True)
    assert fight.turn(ann="assassinate, unarmed, bob", dice=[HIT]).winner == "red"


@pytest.mark.rule("Hold a zone")
def test_a_zone_is_held_for_turns_in_a_row_with_no_foe_in_it():
    fight = scene(bob=blue("lane"), red={"hold": {"zone": "yard", "turns": 2}})
    assert not fight.turn().turn(bob="move, yard").turn(bob="move, lane").position.over
    assert (fight.turn().ending, fight.winner) == ("zone held", "red")


@pytest.mark.parametrize(("needs", "turns"), [("any", 1), ("all", 2)])
@pytest.mark.rule("Joined objectives")
def test_objectives_can_be_joined(needs, turns):
    aims = {"reach": "lane", "defeat": "bob", "needs": needs}
    fight = scene(bob=blue("lane", injuries=2), cat=blue("gate"), red=aims).turn(ann="move, lane")
    if not fight.position.over:
        fight.turn(ann=PUNCH_BOB, dice=[HIT])
    assert (fight.winner, fight.position.result.length) == ("red", turns)


@pytest.mark.parametrize(
    ("tie_break", "injuries", "winner"),
    [("nobody", 1, None), ("less injured", 1, "red"), ("less injured", 0, None)],
)
@pytest.mark.rule("Tie-break")
def test_the_tie_break(tie_break, injuries, winner):
    fight = scene(bob=blue(injuries=injuries), max_turns=1, tie_break=tie_break).turn()
    assert (fight.winner, bool(fight.position.result.truncated)) == (winner, winner is None)


@pytest.mark.rule("Staying in a hazard")
def test_a_hazard_can_strike_those_who_stay():
    gas = hazard("gas", trigger=["Stay"])
    fight = scene(cat=red("lane"), zones=road(yard={"hazards": [gas]}))
    fight.turn(ann="move, lane", cat="move, yard", perils=[HIT])
    assert [each.injuries for each in (fight.ann, fight.bob, fight.cat)] == [0, 1, 0]
