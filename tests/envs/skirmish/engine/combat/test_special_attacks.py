"""Assassinate, Knock, Disarm, Grab, Escape and Throw."""

from fractions import Fraction

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    SLING,
    able_to,
    armour,
    blue,
    clothing,
    edge,
    hazard,
    mount,
    red,
    road,
    scene,
    trait,
    weapon,
)

GRAB_BOB, KNOCK_BOB = "grab, unarmed, bob", "knock, unarmed, bob"
ESCAPE_ANN = "escape, unarmed, ann"
PONY = mount("pony", grants=["Jump"])


def with_bob_held(**given):
    return scene(**given).turn(ann=GRAB_BOB, dice=[HIT])


def with_bob_held_twice():
    return scene(cat=red()).turn(ann=GRAB_BOB, cat=GRAB_BOB, dice=[HIT, HIT])


@pytest.mark.rule("Assassin's target")
def test_assassinate_is_only_for_the_unready():
    fight = scene(bob=blue(starts="unready"), cat=blue())
    assert fight.ann.choices("assassinate, unarmed") == {"bob"}
    assert "assassinate" not in fight.turn().ann.choices()


@pytest.mark.rule("Assassinate")
def test_assassinate_injures_and_knocks_out_with_no_torn_shirt():
    fight = scene(bob=blue(starts="unready", items=[SHIRT]))
    bob = fight.turn(ann="assassinate, unarmed, bob", dice=[5]).bob
    assert (bob.injuries, bob.fate, bob.was_offered("block")) == (1, "knocked out", None)


@pytest.mark.rule("Assassin's bonus")
@pytest.mark.parametrize(("left", "faces"), [(2, 16), (1, 19)])
def test_assassinate_has_three_more_against_one_remaining_injury(left, faces):
    fight = scene(bob=blue(starts="unready", max_injuries=left))
    odds = fight.odds(lambda end: not end.bob.standing, ann="assassinate, unarmed, bob")
    assert odds == Fraction(faces, 20)


def test_assassinate_has_the_assassin_keyword():
    fight = scene(bob=blue(starts="unready", traits=[trait("paranoid", defence="+5 vs Assassin")]))
    assert fight.turn(ann="assassinate, unarmed, bob", dice=[MISS]).roll.defence == 10


def test_the_unready_take_no_actions():
    fight = scene(bob=blue(starts="unready"))
    assert fight.bob.choices() == {"wait"}
    assert "attack" in fight.turn().bob.choices()


@pytest.mark.rule("Knock")
@pytest.mark.parametrize(("die", "conditions"), [(4, ()), (5, ("knocked",))])
def test_a_knock_that_hits_fells_without_injury(die, conditions):
    bob = scene().turn(ann=KNOCK_BOB, dice=[die]).bob
    assert (bob.conditions, bob.injuries) == (conditions, 0)


@pytest.mark.rule("Stopped in its tracks")
@pytest.mark.parametrize("order", [KNOCK_BOB, GRAB_BOB])
@pytest.mark.parametrize(("die", "zone"), [(HIT, "yard"), (MISS, "lane")])
def test_a_knock_or_a_grab_that_lands_cancels_a_move(order, die, zone):
    assert scene().turn(ann=order, bob="move, lane", dice=[die]).bob.zone == zone


@pytest.mark.rule("Knocked")
def test_the_knocked_are_immobile_and_roll_at_three_less():
    ann = red(traits=[trait("cruel", bonus=["+1 vs Knocked", "+4 vs Immobile"])])
    fight = scene(ann=ann).turn(ann=KNOCK_BOB, dice=[HIT])
    assert fight.bob.choices() & {"move", "run", "charge"} == {"move"}
    fight.turn(ann=PUNCH_BOB, bob=PUNCH_ANN, dice=[MISS, MISS])
    assert fight.rolls == [(MISS, 5, 5), (MISS, -3, 5)]


def test_the_knocked_make_checks_at_three_less():
    fight = scene(edges={"fence": edge("climb", difficulty=10)}).turn(ann=KNOCK_BOB, dice=[HIT])
    assert fight.turn(bob="move, lane", checks=[12]).bob.zone == "yard"
    assert fight.turn(bob="move, lane", checks=[13]).bob.zone == "lane"


@pytest.mark.rule("Sure Stand")
@pytest.mark.parametrize("kind", ["attack", "knock", "parry", "grab"])
def test_nothing_cancels_stand(kind):
    fight = scene().turn(ann=KNOCK_BOB, dice=[HIT])
    fight.turn(ann=f"{kind}, unarmed, bob", bob="stand", dice=[HIT])
    assert "knocked" not in fight.bob.conditions


@pytest.mark.rule("Mounts")
def test_a_rider_has_its_mounts_movement_until_a_knock_unseats_it():
    fight = scene(bob=blue(items=[PONY]), zones=road(sky={"terrain": "air", "below": "yard"}))
    assert fight.bob.choices("move") == {"lane", "sky"}
    fight.turn(ann=KNOCK_BOB, dice=[HIT])
    assert (fight.bob.conditions, fight.ground("yard")) == (("knocked",), ["pony"])
    assert fight.turn(bob="stand").bob.choices("move") == {"lane"}
    assert fight.turn(bob="equip, pony, put on").bob.has("mount") == ["pony"]


@pytest.mark.rule("Disarm")
def test_a_disarm_offers_what_is_in_hand_or_on_and_then_a_landing():
    bob = blue(items=[BLADE, SHIRT, clothing("cap", slots="hat")], pockets=[SLING])
    fight = scene(bob=bob)
    assert fight.ann.choices("disarm, unarmed, bob") == {"blade", "shirt", "cap"}
    assert fight.ann.choices("disarm, unarmed, bob, cap") == {"yard", "lane"}
    fight.turn(ann="disarm, unarmed, bob, cap, lane", dice=[HIT])
    assert (fight.ground("lane"), fight.bob.injuries) == (["cap"], 0)


def test_there_is_no_disarming_someone_with_nothing_to_take():
    assert "disarm" not in scene(bob=blue(pockets=[BLADE])).ann.choices()


def test_the_victim_of_a_disarm_still_strikes_in_the_same_step():
    fight = scene(bob=blue(items=[weapon("sledge", devastating=1)]))
    orders = {"ann": "disarm, unarmed, bob, sledge, yard", "bob": "attack, sledge, ann"}
    fight.turn(**orders, dice=[HIT, HIT])
    assert (fight.ann.injuries, fight.ground("yard")) == (2, ["sledge"])


@pytest.mark.rule("Loosened clothing")
def test_a_disarm_is_one_turn_of_undressing_and_shares_its_progress_with_equip():
    fight = scene(bob=blue(items=[armour("steel suit", defence="Armour 4")]))
    disarm = "disarm, unarmed, bob, steel suit, lane"
    assert fight.turn(ann=disarm, dice=[HIT]).bob.defence == 9
    assert fight.turn(bob="equip, steel suit, take off").bob.defence == 9
    assert (fight.turn(ann=disarm, dice=[HIT]).bob.defence, fight.ground("lane")) == (
        5,
        ["steel suit"],
    )


@pytest.mark.rule("Grab")
def test_a_grab_marks_both_parties_and_makes_the_victim_immobile():
    ann = red(traits=[trait("cruel", bonus=["+1 vs Grabbed", "+2 vs Immobile"])])
    bob = blue(traits=[trait("slippery", bonus="+4 vs Grabbing")])
    fight = with_bob_held(ann=ann, bob=bob)
    assert fight.bob.injuries == 0
    fight.turn(ann=PUNCH_BOB, bob=ESCAPE_ANN, dice=[MISS, MISS])
    assert [roll.bonus for roll in fight.rolls] == [3, 4]


@pytest.mark.rule("Grabbed")
def test_the_grabbed_can_only_wait_escape_or_tear_a_shirt():
    fight = with_bob_held(bob=blue(items=[BLADE, SHIRT]))
    assert fight.bob.choices() == {"wait", "escape"}
    assert fight.turn(ann=PUNCH_BOB, bob="wait, block injury", dice=[HIT]).bob.injuries == 0


@pytest.mark.rule("Wrestle")
def test_a_weapon_with_wrestle_can_be_used_when_grabbed():
    fight = with_bob_held(bob=blue(items=[weapon("spur", "Wrestle")]))
    assert fight.turn(bob="attack, spur, ann", dice=[HIT]).ann.injuries == 1


@pytest.mark.rule("Free hand")
def test_one_empty_hand_makes_one_grab():
    assert "grab" not in scene(ann=red(items=[BLADE, SLING])).ann.choices()
    assert "grab" not in with_bob_held(cat=blue()).ann.choices()


@pytest.mark.rule("Wrestling range")
def test_a_grab_is_close_whatever_the_weapon():
    fight = scene(ann=red(items=[SLING]), cat=blue("lane"))
    assert fight.ann.choices("grab, sling") == {"bob"}


@pytest.mark.rule("Escape")
@pytest.mark.parametrize(("die", "conditions"), [(4, ("grabbed",)), (5, ())])
def test_an_escape_that_hits_breaks_a_grab_without_injury(die, conditions):
    fight = with_bob_held().turn(bob=ESCAPE_ANN, dice=[die])
    assert (fight.bob.conditions, fight.ann.injuries) == (conditions, 0)


def test_escape_is_allowed_to_someone_knocked_as_well_as_grabbed():
    fight = with_bob_held().turn(ann=KNOCK_BOB, dice=[HIT]).turn(bob=ESCAPE_ANN, dice=[8])
    assert fight.bob.conditions == ("knocked",)


def test_two_who_grab_each_other_are_both_held():
    fight = scene().turn(ann=GRAB_BOB, bob="grab, unarmed, ann", dice=[HIT, HIT])
    assert fight.ann.choices() == fight.bob.choices() == {"wait", "escape"}


@pytest.mark.rule("Several grabbers")
def test_each_grabber_must_be_escaped():
    fight = with_bob_held_twice().turn(bob=ESCAPE_ANN, dice=[HIT])
    assert fight.bob.conditions == ("grabbed",)
    assert fight.turn(bob="escape, unarmed, cat", dice=[HIT]).bob.conditions == ()


@pytest.mark.rule("Dragging")
def test_a_grabber_drags_its_victim_at_a_walk():
    fight = with_bob_held()
    assert not fight.ann.choices() & {"run", "charge"}
    fight.turn(ann="move, lane")
    assert (fight.ann.zone, fight.bob.zone, fight.bob.conditions) == ("lane", "lane", ("grabbed",))


@pytest.mark.rule("No dragging on a climb")
@pytest.mark.parametrize("ends", [("yard", "lane"), ("lane", "yard")], ids=["down", "up"])
def test_nobody_is_dragged_over_a_climb(ends):
    fight = with_bob_held(edges={"face": edge("climb", *ends)})
    assert "move" not in fight.ann.choices()
    assert fight.ann.choices("release, move") == {"lane"}


@pytest.mark.rule("Follow")
def test_a_grabber_may_let_its_victim_lead():
    fight = with_bob_held().turn(ann="follow", bob="wait, lane")
    assert (fight.ann.zone, fight.bob.zone, fight.bob.conditions) == ("lane", "lane", ("grabbed",))


@pytest.mark.rule("Tangle")
def test_with_several_grabbers_nobody_moves():
    assert not with_bob_held_twice().ann.choices() & {"move", "follow"}


@pytest.mark.rule("Release")
def test_letting_go_costs_no_action():
    fight = with_bob_held().turn(ann="release, run, lane, square")
    assert (fight.ann.zone, fight.bob.zone, fight.bob.conditions) == ("square", "yard", ())


@pytest.mark.rule("Fallen grabber")
def test_a_grab_ends_when_the_grabber_is_defeated():
    fight = with_bob_held(ann=red(max_injuries=1), cat=blue(), dan=red())
    assert fight.turn(cat=PUNCH_ANN, dice=[HIT]).bob.conditions == ()


@pytest.mark.rule("Reach of a Throw")
def test_a_throw_is_only_for_ones_own_victim_and_goes_one_zone_at_most():
    assert "throw" not in scene().ann.choices()
    fight = with_bob_held(cat=blue())
    assert fight.ann.choices("throw, unarmed") == {"bob"}
    assert fight.ann.choices("throw, unarmed, bob") == {"yard", "lane"}


@pytest.mark.rule("Throw")
@pytest.mark.parametrize(("die", "after"), [(HIT, ("lane", ())), (MISS, ("yard", ("grabbed",)))])
def test_a_throw_that_hits_moves_its_victim_unhurt_and_ends_all_grabs(die, after):
    bob = with_bob_held_twice().turn(ann="throw, unarmed, bob, lane", dice=[die]).bob
    assert (bob.zone, bob.conditions, bob.injuries) == (*after, 0)


@pytest.mark.rule("Escape before Throw")
def test_an_escape_beats_a_throw_in_the_same_step():
    fight = with_bob_held().turn(ann="throw, unarmed, bob, lane", bob=ESCAPE_ANN, dice=[HIT, HIT])
    assert (fight.bob.zone, fight.bob.conditions) == ("yard", ())


@pytest.mark.rule("Thrown into a hazard")
@pytest.mark.parametrize("zone", ["yard", "lane"])
def test_being_thrown_into_a_hazard_triggers_it_whatever_its_trigger(zone):
    fight = with_bob_held(zones=road(**{zone: {"hazards": [hazard("ice", trigger=["Run"])]}}))
    assert (
        fight.turn(ann=f"throw, unarmed, bob, {zone}", dice=[HIT], perils=[HIT]).bob.injuries == 1
    )


@pytest.mark.rule("Thrown off an edge")
@pytest.mark.parametrize("kind", ["drop", "climb"])
def test_being_thrown_off_an_edge_is_a_fall(kind):
    fight = with_bob_held(edges={"cliff": edge(kind, height=2)})
    bob = fight.turn(ann="throw, unarmed, bob, lane", dice=[HIT], perils=[HIT]).bob
    assert (bob.injuries, bob.conditions) == (2, ("knocked",))


def test_a_flier_thrown_off_an_edge_is_free_to_fly():
    fight = with_bob_held(bob=blue(traits=able_to("Fly")), edges={"cliff": edge("drop")})
    bob = fight.turn(ann="throw, unarmed, bob, lane", dice=[HIT]).bob
    assert (bob.zone, bob.injuries) == ("lane", 0)


def test_being_thrown_into_the_air_is_a_fall_at_the_next_start():
    fight = with_bob_held(zones=road(sky={"terrain": "air", "below": "yard"}))
    fight.turn(ann="throw, unarmed, bob, sky", dice=[HIT], perils=[HIT])
    assert (fight.bob.zone, fight.turn().bob.injuries) == ("yard", 1)


def test_nothing_is_thrown_through_a_closed_door():
    fight = with_bob_held(edges={"door": edge("door")})
    assert fight.ann.choices("throw, unarmed, bob") == {"yard"}


def test_an_escape_from_a_grabber_who_has_let_go_is_not_rolled():
    fight = with_bob_held().turn(ann="release, guard, everything", bob=ESCAPE_ANN)
    assert fight.ann.was_refunded
