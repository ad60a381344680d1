"""Climbing, jumping, flying, gliding, falling and Driver."""

from fractions import Fraction

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    HIT,
    MISS,
    SLING,
    able_to,
    blue,
    edge,
    gear,
    hazard,
    red,
    road,
    scene,
    trait,
)

DRIVER = trait("stomp", adds=["Driver"])


def cliff(height=1, surface=(), **given):
    """A drop from the yard to the lane."""
    zones = road(lane={"surface": list(surface)})
    return scene(zones=zones, edges={"cliff": edge("drop", height=height)}, **given)


def chasm(**given):
    """Air between the yard and a ledge, two zones above a pit, with a lower gap in between."""
    zones = {
        "yard": {"exits": ["gap"]},
        "gap": {"terrain": "air", "below": "shaft", "exits": ["ledge"]},
        "shaft": {"terrain": "air", "below": "pit", "exits": ["cave"]},
        "ledge": {},
        "cave": {},
        "pit": {},
    }
    return scene(zones=zones, **given)


def rock_face(ann):
    return scene(ann=ann, edges={"face": edge("climb", "lane", "yard", difficulty=12)})


@pytest.mark.rule("Climb check")
@pytest.mark.parametrize(("die", "zone"), [(11, "yard"), (12, "lane")])
def test_a_climb_needs_a_check_and_failing_it_costs_only_the_action(die, zone):
    ann = rock_face(red()).turn(ann="move, lane", checks=[die]).ann
    assert (ann.zone, ann.injuries, ann.energy, ann.conditions) == (zone, 0, 2, ())


@pytest.mark.rule("Climbers")
@pytest.mark.parametrize("ability", ["Climb", "Fly"])
def test_climbers_and_fliers_need_no_check(ability):
    assert rock_face(red(traits=able_to(ability))).turn(ann="move, lane").ann.zone == "lane"


def test_a_climbing_bonus_adds_to_the_check():
    fight = rock_face(red(items=[gear("pitons", climb=3)]))
    assert fight.odds(lambda end: end.ann.zone == "lane", ann="move, lane") == Fraction(12, 20)


@pytest.mark.rule("Clinging")
def test_a_climber_holds_on_in_a_zone_without_a_floor_until_knocked():
    zones = road(wall={"terrain": "air", "below": "yard"})
    edges = {"ivy": edge("climb", "wall", "yard", difficulty=10)}
    fight = scene(zones=zones, edges=edges, bob=blue(items=[SLING]))
    assert fight.turn(ann="move, wall", checks=[HIT]).turn().ann.zone == "wall"
    assert fight.turn(bob="knock, sling, ann", dice=[HIT], perils=[MISS]).ann.zone == "yard"


@pytest.mark.rule("Stepping into air")
def test_anyone_can_jump_off_an_edge_and_falls_the_whole_way_at_the_next_start():
    fight = chasm().turn(ann="move, gap", perils=[HIT])
    (fall,) = fight.events(Happening.FALL)
    assert fight.position.events.index(fall) > fight.position.events.index(
        *fight.events(Happening.TURN)
    )
    assert (fight.ann.zone, fight.roll.bonus) == ("pit", 2)
    assert fight.turn().ann.injuries == 2


@pytest.mark.rule("Long jump")
def test_only_a_jumper_can_run_across_a_zone_of_air():
    assert "run" not in chasm().ann.choices()
    assert chasm(ann=red(traits=able_to("Jump"))).turn(ann="run, gap, ledge").ann.zone == "ledge"


@pytest.mark.rule("High jump")
def test_only_a_jumper_can_leap_into_the_air_above_and_it_falls_back():
    assert "move" not in chasm(ann=red("pit")).ann.choices()
    fight = chasm(ann=red("pit", traits=able_to("Jump"))).turn(ann="move, shaft", perils=[MISS])
    assert (fight.ann.zone, fight.roll.bonus) == ("pit", 1)


def test_jumping_off_an_edge_adds_the_jump_keyword():
    zones = road(lane={"hazards": [hazard("awning", trigger=["Jump"])]})
    fight = scene(zones=zones, edges={"cliff": edge("drop")}, bob=blue("square"))
    fight.turn(ann="move, lane", bob="move, lane", perils=[HIT, MISS])
    assert (fight.ann.injuries, fight.bob.injuries) == (1, 0)


@pytest.mark.rule("Fly")
def test_a_flier_moves_through_the_air_and_stays_up():
    fight = chasm(ann=red("pit", traits=able_to("Fly"))).turn(ann="run, shaft, gap")
    assert fight.turn().ann.zone == "gap"


@pytest.mark.rule("One-way drop")
def test_only_a_flier_goes_up_a_drop():
    fight = cliff(ann=red("lane", traits=able_to("Fly")), bob=blue("lane", traits=able_to("Jump")))
    assert (fight.ann.choices("move"), fight.bob.choices("move")) == (
        {"yard", "square"},
        {"square"},
    )


@pytest.mark.rule("Going down a drop")
def test_going_down_a_drop_is_a_fall_in_the_same_turn():
    ann = cliff().turn(ann="move, lane", perils=[HIT]).ann
    assert (ann.zone, ann.injuries) == ("lane", 1)


@pytest.mark.rule("Knocked flier")
@pytest.mark.parametrize("order", ["knock, sling, ann", "disarm, sling, ann, wings, gap"])
def test_a_flier_falls_when_knocked_or_parted_from_its_wings(order):
    ann = red("gap", items=[gear("wings", slots="cloak", grants=["Fly"])])
    fight = chasm(ann=ann, bob=blue(items=[SLING])).turn(bob=order, dice=[HIT], perils=[MISS])
    assert fight.ann.zone == "pit"


@pytest.mark.rule("Grabbed flier")
def test_a_grabbed_flier_falls():
    wings = able_to("Fly")
    fight = chasm(ann=red("gap", traits=wings), bob=blue("gap", traits=wings))
    fight.turn(ann="grab, unarmed, bob", dice=[HIT], perils=[MISS])
    assert (fight.ann.zone, fight.bob.zone) == ("gap", "pit")


@pytest.mark.rule("Glide")
def test_a_glider_sinks_one_zone_a_turn_and_lands_unhurt():
    fight = chasm(ann=red(traits=able_to("Glide"))).turn(ann="move, gap")
    assert fight.ann.zone == "shaft"
    assert (fight.turn().ann.zone, fight.turn().ann.injuries) == ("pit", 0)


@pytest.mark.rule("Steering a glide")
def test_a_glider_moves_sideways_but_not_up():
    fight = chasm(ann=red(traits=able_to("Glide"))).turn(ann="move, gap")
    assert "gap" not in fight.ann.choices("move")
    assert fight.turn(ann="move, cave").ann.zone == "cave"


@pytest.mark.rule("Safe landing")
@pytest.mark.parametrize("ability", ["Fly", "Glide", "Fall-Proof"])
def test_some_abilities_take_a_drop_without_a_falling_attack(ability):
    fight = cliff(3, ann=red(traits=able_to(ability))).turn(ann="move, lane")
    assert (fight.ann.zone, fight.rolls) == ("lane", [])


@pytest.mark.rule("Falling attack")
@pytest.mark.parametrize(
    ("height", "surface", "bonus"), [(1, [], 1), (3, [], 3), (1, ["Hard"], 3), (1, ["Soft"], -1)]
)
def test_a_fall_attacks_at_its_height_with_two_more_on_hard_and_two_less_on_soft(
    height, surface, bonus
):
    assert cliff(height, surface).turn(ann="move, lane", perils=[MISS]).roll.bonus == bonus


@pytest.mark.rule("Falling into water")
def test_water_is_soft_to_fall_into():
    fight = scene(zones=road(lane={"terrain": "water"}), edges={"bank": edge("drop")})
    assert fight.turn(ann="move, lane", perils=[MISS]).roll.bonus == -1


@pytest.mark.rule("Falling damage")
@pytest.mark.parametrize("height", [1, 2, 4])
def test_a_fall_that_hits_knocks_and_is_devastating_by_its_range_penalty(height):
    ann = cliff(height, ann=red(max_injuries=9)).turn(ann="move, lane", perils=[HIT]).ann
    assert (ann.injuries, ann.conditions) == (height, ("knocked",))


def test_a_fall_that_misses_neither_injures_nor_knocks():
    ann = cliff().turn(ann="move, lane", perils=[3]).ann
    assert (ann.zone, ann.injuries, ann.conditions) == ("lane", 0, ())


@pytest.mark.parametrize("keyword", ["Falling", "Knock", "Stone"])
def test_a_fall_has_its_own_keywords_and_those_of_the_surface(keyword):
    ann = red(traits=[trait("tumbler", defence=f"+4 vs {keyword}")])
    assert cliff(1, ["Stone"], ann=ann).turn(ann="move, lane", perils=[MISS]).roll.defence == 9


@pytest.mark.rule("Driver")
@pytest.mark.parametrize(("die", "injuries"), [(HIT, (0, 2)), (MISS, (2, 0))])
def test_a_driver_that_hits_passes_the_fall_to_its_target(die, injuries):
    fight = cliff(2, ann=red(traits=[DRIVER]), bob=blue("lane"))
    fight.turn(ann="charge, lane, attack, unarmed, bob", dice=[die], perils=[HIT])
    assert (fight.ann.injuries, fight.bob.injuries) == injuries


def test_a_charge_over_a_drop_without_driver_keeps_its_fall():
    fight = cliff(2, bob=blue("lane"))
    fight.turn(ann="charge, lane, attack, unarmed, bob", dice=[HIT], perils=[HIT])
    assert (fight.ann.injuries, fight.bob.injuries) == (2, 1)


def test_a_driver_can_land_on_someone_at_the_end_of_a_fall_through_the_air():
    fight = chasm(ann=red(traits=[DRIVER]), bob=blue("pit")).turn(ann="move, gap")
    fight.turn(ann="bob", dice=[HIT], perils=[HIT])
    assert (fight.ann.injuries, fight.bob.injuries, fight.bob.conditions) == (0, 2, ("knocked",))


@pytest.mark.rule("Jump check")
@pytest.mark.parametrize(
    ("keys", "die", "zone"),
    [({}, 9, "yard"), ({}, 10, "lane"), ({"difficulty": 14}, 13, "yard")],
)
def test_a_gap_takes_a_check_and_failing_only_spends_the_action(keys, die, zone):
    fight = scene(edges={"chasm": edge("gap", **keys)}).turn(ann="move, lane", checks=[die])
    assert (fight.ann.zone, fight.ann.injuries, fight.ann.conditions) == (zone, 0, ())


@pytest.mark.rule("Jumpers")
@pytest.mark.parametrize(
    ("ability", "checks"), [("Jump", []), ("Fly", []), ("Glide", []), ("Climb", [HIT])]
)
def test_those_who_jump_fly_or_glide_cross_a_gap_unchecked(ability, checks):
    fight = scene(ann=red(traits=able_to(ability)), edges={"chasm": edge("gap")})
    assert fight.turn(ann="move, lane", checks=checks).ann.zone == "lane"
