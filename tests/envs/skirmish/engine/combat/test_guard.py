"""Guard: blocking, interception and the refund."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SLING,
    TROOPER,
    blue,
    edge,
    red,
    road,
    scene,
    weapon,
)

GUARD = "guard, everything"
ESCAPE = "escape, unarmed"


@pytest.mark.rule("Blocking")
@pytest.mark.parametrize("post", ["yard", "lane"], ids=["out", "in"])
@pytest.mark.parametrize(("die", "zone"), [(MISS, "yard"), (HIT, "lane")])
def test_passing_into_or_out_of_a_guarded_zone_takes_an_escape(post, die, zone):
    fight = scene(bob=blue(post)).turn(ann=f"move, lane, {ESCAPE}", bob=GUARD, dice=[die])
    assert (fight.ann.zone, fight.bob.injuries, fight.bob.was_refunded) == (zone, 0, False)


@pytest.mark.rule("Free attack")
def test_a_free_attack_without_escape_hurts_the_guard_but_does_not_pass():
    fight = scene().turn(ann="move, lane, attack, unarmed", bob=GUARD, dice=[HIT])
    assert (fight.ann.zone, fight.bob.injuries) == ("yard", 1)


def test_a_weapon_with_escape_hurts_the_guard_and_passes():
    fight = scene(ann=red(items=[weapon("ram", "Escape")]))
    fight.turn(ann="move, lane, attack, ram", bob=GUARD, dice=[HIT])
    assert (fight.ann.zone, fight.bob.injuries) == ("lane", 1)


def test_a_mover_who_makes_no_attack_is_stopped_and_the_guard_is_spent():
    fight = scene().turn(ann="move, lane", bob=GUARD)
    assert (fight.ann.zone, fight.bob.was_refunded) == ("yard", False)


def test_one_escape_takes_a_runner_through_a_guarded_zone():
    fight = scene(bob=blue("lane")).turn(ann=f"run, lane, square, {ESCAPE}", bob=GUARD, dice=[HIT])
    assert fight.ann.zone == "square"


def test_a_run_is_checked_on_its_second_edge_too():
    fight = scene(bob=blue("square"))
    assert fight.turn(ann=f"run, lane, square, {ESCAPE}", bob=GUARD, dice=[MISS]).ann.zone == "lane"


@pytest.mark.rule("Several guards")
@pytest.mark.parametrize(("dice", "zone"), [([HIT, HIT], "lane"), ([HIT, MISS], "yard")])
def test_each_guard_must_be_escaped(dice, zone):
    fight = scene(cat=blue()).turn(ann=f"move, lane, {ESCAPE}", bob=GUARD, cat=GUARD, dice=dice)
    assert fight.ann.zone == zone


@pytest.mark.rule("Group of guards")
def test_one_escape_passes_a_group_of_guards():
    fight = scene(bob=blue(count=3, **TROOPER))
    assert fight.turn(ann=f"move, lane, {ESCAPE}", bob=GUARD, dice=[HIT]).ann.zone == "lane"


@pytest.mark.rule("One choice for a move")
def test_the_free_attack_is_chosen_once_for_the_whole_move():
    fight = scene(ann=red(items=[weapon("ram", "Escape")]), cat=blue("square"))
    fight.turn(ann="run, lane, square, attack, ram", bob=GUARD, cat=GUARD, dice=[HIT, HIT])
    assert (fight.ann.zone, fight.bob.injuries, fight.cat.injuries) == ("square", 1, 1)


@pytest.mark.rule("Unseen guard")
@pytest.mark.parametrize(("die", "zone"), [(MISS, "yard"), (HIT, "lane")])
def test_a_guard_out_of_sight_is_met_with_an_escape(die, zone):
    fight = scene(bob=blue("lane"), edges={"curtain": edge("open", blocks_sight=True)})
    ann = fight.turn(ann="move, lane", bob=GUARD, dice=[die]).ann
    assert (ann.was_offered("challenge"), ann.zone, fight.bob.injuries) == (None, zone, 0)


@pytest.mark.rule("Throws and falls")
def test_throws_and_falls_ignore_guards():
    zones = road(sky={"terrain": "air", "below": "lane", "exits": ["yard"]})
    fight = scene(zones=zones, cat=red(), dan=red("lane"))
    fight.turn(ann="grab, unarmed, bob", dice=[HIT])
    fight.turn(ann="throw, unarmed, bob, sky", cat=GUARD, dan=GUARD, dice=[HIT], perils=[MISS])
    assert (fight.bob.zone, fight.cat.was_refunded) == ("lane", True)


@pytest.mark.rule("Stopped Charge")
@pytest.mark.parametrize(("dice", "injuries"), [([MISS], 0), ([HIT, HIT], 1)])
def test_a_charge_that_a_guard_stops_loses_its_attack(dice, injuries):
    fight = scene(bob=blue("lane"))
    fight.turn(ann=f"charge, lane, attack, unarmed, bob, {ESCAPE}", bob=GUARD, dice=dice)
    assert fight.bob.injuries == injuries


@pytest.mark.rule("Allies pass")
def test_allies_pass_a_guard_without_triggering_it():
    fight = scene(cat=blue()).turn(bob=GUARD, cat="move, lane")
    assert (fight.cat.zone, fight.bob.was_refunded) == ("lane", True)


@pytest.mark.parametrize("kind", ["knock", "grab", "parry"])
def test_a_guard_who_is_knocked_grabbed_or_parried_stops_nobody(kind):
    fight = scene(cat=red())
    fight.turn(ann="move, lane", bob=GUARD, cat=f"{kind}, unarmed, bob", dice=[HIT])
    assert (fight.ann.zone, fight.bob.was_refunded) == ("lane", False)


@pytest.mark.rule("Disabled guard")
@pytest.mark.parametrize("kind", ["knock", "grab"])
def test_a_guard_who_is_held_down_neither_blocks_nor_shields(kind):
    fight = scene(ann=red("lane"), cat=red(), dan=blue())
    charge = "charge, yard, attack, unarmed, dan"
    fight.turn(ann=charge, bob=GUARD, cat=f"{kind}, unarmed, bob", dice=[HIT, HIT])
    assert (fight.ann.zone, fight.bob.injuries, fight.dan.injuries) == ("yard", 0, 1)


@pytest.mark.rule("Guard")
def test_a_guard_holds_its_zone_for_one_turn():
    fight = scene()
    assert fight.turn(ann="move, lane", bob=GUARD).ann.zone == "yard"
    assert fight.turn(bob=GUARD).turn(ann="move, lane").ann.zone == "lane"


@pytest.mark.rule("Interception")
@pytest.mark.parametrize(
    ("shielded", "injuries"), [("everything", (1, 0)), ("cat", (1, 0)), ("dan", (0, 1))]
)
def test_a_guard_takes_the_attacks_on_what_it_shields(shielded, injuries):
    fight = scene(cat=blue(), dan=blue())
    fight.turn(ann="attack, unarmed, cat", bob=f"guard, {shielded}", dice=[HIT])
    assert (fight.bob.injuries, fight.cat.injuries) == injuries
    assert fight.bob.was_refunded == (shielded == "dan")


def test_an_intercepted_shot_is_rolled_against_the_guards_defence():
    fight = scene(ann=red("lane", items=[SLING]), bob=blue(defence=12), cat=blue())
    assert fight.turn(ann="attack, sling, cat", bob=GUARD, dice=[MISS]).roll.defence == 12


def test_a_guard_shields_nobody_in_another_zone():
    fight = scene(bob=blue("lane"), cat=blue())
    assert fight.turn(ann="attack, unarmed, cat", bob=GUARD, dice=[HIT]).cat.injuries == 1


def test_a_guard_cannot_intercept_a_charge_into_another_zone():
    fight = scene(bob=blue("lane"), cat=blue("square"))
    fight.turn(ann="charge, lane, attack, unarmed, bob", bob="move, square", cat=GUARD, dice=[HIT])
    assert (fight.bob.injuries, fight.cat.injuries) == (1, 0)


@pytest.mark.rule("One interception")
def test_an_attack_is_redirected_once_at_most():
    fight = scene(cat=blue(), dan=blue())
    fight.turn(ann="attack, unarmed, cat", bob="guard, cat", dan="guard, bob", dice=[HIT])
    assert (fight.bob.injuries, fight.cat.injuries, fight.dan.injuries) == (1, 0, 0)


@pytest.mark.rule("Direct Parry")
def test_a_guard_does_not_intercept_a_parry():
    fight = scene(cat=blue())
    fight.turn(ann="parry, unarmed, cat", bob=GUARD, cat="move, lane", dice=[HIT])
    assert (fight.cat.zone, fight.bob.was_refunded) == ("yard", True)


@pytest.mark.parametrize(("lot", "injuries"), [(0, (1, 0)), (1, (0, 1))])
def test_lots_decide_which_of_two_guards_steps_in(lot, injuries):
    fight = scene(cat=blue(), dan=blue())
    fight.turn(ann="attack, unarmed, cat", bob=GUARD, dan=GUARD, lots=[lot], dice=[HIT])
    assert (fight.bob.injuries, fight.dan.injuries) == injuries


def test_an_intercepted_sweep_still_finds_its_full_number_of_targets():
    fight = scene(ann=red(items=[weapon("scythe", multi_target=2)]), cat=blue(), dan=blue())
    fight.turn(ann="attack, scythe, cat", bob="guard, cat", dice=[HIT, HIT])
    assert (fight.bob.injuries, fight.cat.injuries, fight.dan.injuries) == (1, 0, 1)


def test_an_intercepted_attack_does_not_cancel_a_rest():
    fight = scene(cat=blue("square")).turn(cat="run, lane, yard")
    fight.turn(ann="attack, unarmed, cat", bob=GUARD, cat="rest", dice=[HIT])
    assert fight.cat.energy == 2


def test_a_guard_can_shield_a_door():
    fight = scene(edges={"door": edge("door")})
    fight.turn(ann="attack, unarmed, door", bob="guard, door", dice=[HIT])
    assert (fight.bob.injuries, fight.ann.view.barriers["door"].damage) == (1, 0)


@pytest.mark.rule("Guarded item")
def test_a_guard_can_keep_an_item_from_being_picked_up():
    fight = scene(zones=road(yard={"items": [BLADE]}))
    fight.turn(ann="equip, blade, to hand", bob="guard, blade")
    assert (fight.ground("yard"), fight.bob.was_refunded) == (["blade"], False)


@pytest.mark.rule("Refund")
def test_an_untriggered_guard_acts_after_everyone_has_moved():
    fight = scene(ann=red("square")).turn(
        ann="move, lane", bob=f"{GUARD}, charge, lane, attack, unarmed, ann", dice=[HIT]
    )
    assert (fight.bob.zone, fight.ann.injuries) == ("lane", 1)


@pytest.mark.rule("Refunded actions")
def test_a_refund_cannot_be_spent_on_guard_or_parry():
    assert scene().turn(bob=GUARD).bob.choices() >= {"guard", "parry", "attack"}
    offered = scene().turn(bob=f"{GUARD}, wait").bob.was_offered("verb")
    assert offered & {"guard", "parry", "attack"} == {"attack"}


def test_a_refund_does_not_offer_to_follow_a_victim_who_cannot_lead():
    fight = scene().turn(bob="grab, unarmed, ann", dice=[HIT]).turn(bob=f"{GUARD}, wait")
    assert fight.bob.was_offered("verb") & {"follow", "throw"} == {"throw"}


@pytest.mark.rule("No refund under attack")
@pytest.mark.parametrize("refund_if_attacked", [False, True])
def test_a_guard_who_was_attacked_is_refunded_only_if_the_rulings_say_so(refund_if_attacked):
    fight = scene(rulings={"refund_if_attacked": refund_if_attacked})
    assert fight.turn(ann=PUNCH_BOB, bob=GUARD, dice=[MISS]).bob.was_refunded == refund_if_attacked


def test_a_defeated_guard_is_never_refunded():
    fight = scene(bob=blue(max_injuries=1), cat=blue(), rulings={"refund_if_attacked": True})
    assert not fight.turn(ann=PUNCH_BOB, bob=GUARD, dice=[HIT]).bob.was_refunded


def test_an_attack_in_the_refund_cancels_a_rest():
    fight = scene(bob=blue("square")).turn(ann="run, lane, square")
    assert fight.turn(ann="rest", bob=f"{GUARD}, {PUNCH_ANN}", dice=[MISS]).ann.energy == 1


@pytest.mark.rule("Shielding from a sweep")
def test_a_guard_takes_the_place_of_a_sweeps_other_victim():
    scythe = weapon("scythe", multi_target=2)
    outcomes = set()
    for lot in (0, 1):
        fight = scene(ann=red(items=[scythe]), cat=blue(), dan=blue())
        fight.turn(ann="attack, scythe, cat", bob="guard, dan", dice=[HIT, HIT], lots=[lot])
        outcomes.add((fight.bob.injuries, fight.cat.injuries, fight.dan.injuries))
    assert outcomes == {(1, 1, 0)}


def test_a_sweep_whose_named_target_is_shielded_is_not_redirected_again():
    bow = weapon("volley", "Long-Range", multi_target=3)
    fight = scene(ann=red(items=[bow]), cat=blue(), dan=blue("lane"), eve=blue("lane"))
    fight.turn(ann="attack, volley, cat", bob="guard, cat", eve="guard, dan", dice=[HIT] * 3)
    assert [each.injuries for each in (fight.bob, fight.cat, fight.dan)] == [1, 0, 1]
