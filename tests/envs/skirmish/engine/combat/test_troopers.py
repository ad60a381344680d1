"""Group attacks, group targets and overflow."""

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    ARM,
    BLADE,
    HIT,
    MISS,
    PUNCH_BOB,
    SHIRT,
    SLING,
    TROOPER,
    blue,
    red,
    scene,
    weapon,
)

SLEDGE = weapon("sledge", devastating=3)


def reds(count, zone="yard", **sheet):
    return red(zone, count=count, **TROOPER | sheet)


def blues(count, zone="yard", **sheet):
    return blue(zone, count=count, **TROOPER | sheet)


def conditions(fight):
    return sorted(bob.conditions for bob in fight.all("bob") if bob.standing)


@pytest.mark.rule("Trooper")
def test_a_trooper_falls_at_one_injury_and_has_no_energy():
    fight = scene(bob=blue(profile="trooper"))
    assert fight.bob.energy == 0
    assert not fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.standing


@pytest.mark.rule("Group attack")
@pytest.mark.parametrize(
    ("count", "bonuses"), [(1, [0]), (2, [1]), (5, [2]), (10, [5]), (14, [5, 2])]
)
def test_up_to_ten_troopers_make_one_attack_at_half_their_number(count, bonuses):
    fight = scene(ann=reds(count)).turn(ann=PUNCH_BOB, dice=[HIT] * len(bonuses))
    assert ([roll.bonus for roll in fight.rolls], fight.bob.injuries) == (bonuses, 1)


@pytest.mark.parametrize(
    ("rulings", "bonuses"), [({"group_attacks": False}, [0] * 4), ({"group_size": 3}, [1, 0])]
)
def test_the_rulings_can_shrink_or_abolish_group_attacks(rulings, bonuses):
    fight = scene(ann=reds(4), rulings=rulings).turn(ann=PUNCH_BOB, dice=[MISS] * len(bonuses))
    assert [roll.bonus for roll in fight.rolls] == bonuses


def test_named_characters_never_attack_as_a_group():
    assert len(scene(ann=red(count=2)).turn(ann=PUNCH_BOB, dice=[MISS, MISS]).rolls) == 2


@pytest.mark.parametrize(
    "other", ["attack, unarmed, cat", "knock, unarmed, bob", "attack, blade, bob"]
)
def test_a_trooper_with_another_target_attack_or_weapon_rolls_by_itself(other):
    fight = scene(ann=reds(3, items=[BLADE]), cat=blue())
    fight.turn(ann=PUNCH_BOB, ann_3=other, dice=[MISS, MISS])
    assert [roll.bonus for roll in fight.rolls] == [1, 0]


@pytest.mark.rule("Identical troopers")
@pytest.mark.parametrize(
    ("others", "bonuses"),
    [
        (reds(2, items=[SLING]), [2]),
        (reds(2, "lane", items=[SLING]), [1, 1]),
        (reds(2, items=[SLING], defence=6), [1, 1]),
        (reds(2, items=[SLING, SHIRT]), [1, 1]),
    ],
    ids=["same", "zone", "profile", "equipment"],
)
def test_only_identical_troopers_in_one_zone_join(others, bonuses):
    fight, shot = scene(ann=reds(2, items=[SLING]), cat=others), "attack, sling, bob"
    fight.turn(ann=shot, cat=shot, dice=[MISS] * len(bonuses))
    assert [roll.bonus for roll in fight.rolls] == bonuses


def test_troopers_who_name_different_members_of_one_group_still_join():
    fight = scene(ann=reds(2), bob=blues(2))
    assert fight.turn(ann=PUNCH_BOB, ann_2="attack, unarmed, bob_2", dice=[MISS]).roll.bonus == 1


def test_troopers_charge_as_a_group():
    fight = scene(ann=reds(4), bob=blue("lane"))
    assert fight.turn(ann="charge, lane, attack, unarmed, bob", dice=[MISS]).roll.bonus == 2


@pytest.mark.rule("Dice for several targets")
def test_twenty_troopers_in_two_zones_a_leader_and_a_named_character_take_four_dice():
    fight = scene(
        ann=red(items=[weapon("storm", "Long-Range", multi_target=22)]),
        bob=blues(10),
        cat=blues(10, "lane"),
        leader=blues(1, "lane", defence=6),
        hero=blue("lane"),
    )
    fight.turn(ann="attack, storm, bob", dice=[HIT, MISS, HIT, HIT])
    downed = [fight.down(role) for role in ("bob", "cat", "leader")]
    assert (downed, fight.hero.injuries) == ([10, 0, 1], 1)


def test_devastating_three_fells_one_trooper_and_overflows_onto_three_more():
    fight = scene(ann=red(items=[SLEDGE]), bob=blues(6))
    assert fight.turn(ann="attack, sledge, bob_5", dice=[HIT]).down("bob") == 4


@pytest.mark.rule("Overflow")
def test_overflow_fills_one_trooper_at_a_time():
    fight = scene(ann=red(items=[SLEDGE]), bob=blues(3, max_injuries=3))
    fight.turn(ann="attack, sledge, bob", dice=[HIT])
    assert sorted(bob.injuries for bob in fight.all("bob")) == [0, 1, 3]


@pytest.mark.rule("Limits of overflow")
def test_overflow_stays_in_the_zone_and_among_identical_troopers():
    others = {"cat": blues(1, "lane"), "dan": blues(1, items=[SHIRT])}
    fight = scene(ann=red(items=[SLEDGE]), bob=blues(2), **others)
    fight.turn(ann="attack, sledge, bob", dice=[HIT])
    assert [fight.down(role) for role in ("bob", "cat", "dan")] == [2, 0, 0]


@pytest.mark.rule("Overflow of special injuries")
def test_a_sever_overflows_from_a_fallen_trooper_onto_the_next():
    fight = scene(ann=red(items=[weapon("cleaver", "Sever")]), bob=blues(3))
    fight.turn(ann="attack, cleaver, bob", dice=[HIT], limbs=[ARM])
    assert conditions(fight) == [(), ("arms lost: 1",)]


@pytest.mark.rule("Overflow of effects")
def test_a_disarm_overflows_from_a_fallen_trooper_onto_the_next():
    fight = scene(ann=red(items=[weapon("hook", "Disarm")]), bob=blues(3, items=[BLADE]))
    fight.turn(ann="attack, hook, bob", dice=[HIT])
    assert sorted(bob.has("hand") for bob in fight.all("bob") if bob.standing) == [[], ["blade"]]


def test_a_trooper_reached_by_overflow_has_been_attacked():
    fight = scene(ann=red(items=[weapon("staff", "Knock")]), bob=blues(2))
    fight.turn(ann="attack, staff, bob", bob="guard, everything", dice=[HIT])
    assert (fight.bob_2.conditions, fight.bob_2.was_refunded) == (("knocked",), False)


@pytest.mark.rule("Sweeping a group")
def test_multi_target_multiplies_devastating_against_a_group():
    fight = scene(ann=red(items=[weapon("scythe", multi_target=3, devastating=1)]), bob=blues(8))
    assert fight.turn(ann="attack, scythe, bob", dice=[HIT]).down("bob") == 6


@pytest.mark.rule("Separate attacks")
def test_two_attackers_fell_two_troopers():
    fight = scene(cat=red(), bob=blues(3)).turn(ann=PUNCH_BOB, cat=PUNCH_BOB, dice=[HIT, HIT])
    assert fight.down("bob") == 2


@pytest.mark.rule("Margin of a group")
@pytest.mark.parametrize(("die", "fallen"), [(11, 0), (12, 1), (14, 3), (16, 5), (20, 5)])
def test_a_group_deals_a_group_its_margin_in_extra_injuries_up_to_its_own_number(die, fallen):
    fight = scene(ann=reds(4), bob=blues(7, defence=14))
    assert fight.turn(ann=PUNCH_BOB, dice=[die]).down("bob") == fallen


def test_a_lone_trooper_has_no_margin_bonus():
    assert scene(ann=reds(1), bob=blues(3)).turn(ann=PUNCH_BOB, dice=[HIT]).down("bob") == 1


def test_an_undamaging_group_attack_has_no_margin_bonus():
    fight = scene(ann=reds(3), bob=blues(2)).turn(ann="knock, unarmed, bob", dice=[HIT])
    assert conditions(fight) == [(), ("knocked",)]


@pytest.mark.rule("Parrying a group")
@pytest.mark.parametrize("target", ["ann", "ann_4"])
def test_one_parry_cancels_a_whole_group_attack(target):
    fight = scene(ann=reds(4)).turn(ann=PUNCH_BOB, bob=f"parry, unarmed, {target}", dice=[HIT])
    assert len(fight.events(Happening.PARRIED)) == 4


@pytest.mark.rule("Group Escape")
@pytest.mark.parametrize(("die", "zone"), [(2, "yard"), (3, "lane")])
def test_one_escape_takes_a_whole_group_past_a_guard(die, zone):
    fight = scene(ann=reds(4))
    fight.turn(ann="move, lane, escape, unarmed", bob="guard, everything", dice=[die])
    assert {ann.zone for ann in fight.all("ann")} == {zone}


@pytest.mark.rule("Group Grab")
def test_a_groups_grab_is_one_grab():
    fight = scene(ann=reds(4)).turn(ann="grab, unarmed, bob", dice=[HIT])
    (grabber,) = fight.bob.choices("escape, unarmed")
    assert fight.turn(bob=f"escape, unarmed, {grabber}", dice=[HIT]).bob.conditions == ()


def test_a_charge_at_a_trooper_who_has_left_does_not_overflow_where_it_went():
    fight = scene(ann=red(items=[SLEDGE]), bob=blues(1, "lane"), cat=blues(3, "square"))
    fight.turn(ann="charge, lane, attack, sledge, bob", bob="move, square", dice=[HIT])
    assert (fight.down("bob"), fight.down("cat")) == (1, 0)


@pytest.mark.parametrize(("first", "second"), [("ann_1", "ann_2"), ("ann_2", "ann_1")])
def test_troopers_who_parry_different_actions_do_not_join(first, second):
    orders = {first: "parry, unarmed, bob", second: "parry, unarmed, bob_2"}
    fight = scene(ann=reds(2), bob=blues(2))
    fight.turn(**orders, bob="move, lane", bob_2="attack, unarmed, ann", dice=[HIT, HIT])
    assert (fight.bob.zone, fight.down("ann")) == ("yard", 0)
