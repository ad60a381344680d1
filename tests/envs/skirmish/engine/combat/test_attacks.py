"""Weapons, range, several targets and attacks, and the off hand."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_BOB,
    SLING,
    TROOPER,
    able_to,
    attack,
    blue,
    edge,
    red,
    scene,
    trait,
    weapon,
)

SWEEP = weapon("scythe", multi_target=2)
FLURRY = weapon("flail", multi_attack=3)
OFF_HAND = able_to("Off-Hand")


@pytest.mark.rule("Close range")
def test_a_close_attack_reaches_only_enemies_in_the_same_zone():
    fight = scene(cat=blue("lane"), dan=red())
    assert fight.ann.choices("attack, unarmed") == {"bob"}


@pytest.mark.rule("Long range")
@pytest.mark.parametrize(
    ("zone", "bonus"), [("yard", 0), ("lane", 0), ("square", -1), ("gate", -2)]
)
def test_long_range_takes_one_off_for_each_zone_beyond_the_first(zone, bonus):
    fight = scene(ann=red(items=[SLING]), bob=blue(zone))
    assert fight.turn(ann="attack, sling, bob", dice=[MISS]).roll.bonus == bonus


@pytest.mark.rule("Line of fire")
def test_long_range_needs_sight():
    edges = {"bend": edge("open", "lane", "square", blocks_sight=True)}
    fight = scene(ann=red(items=[SLING]), bob=blue("lane"), cat=blue("square"), edges=edges)
    assert fight.ann.choices("attack, sling") == {"bob"}


@pytest.mark.rule("Weapon attack")
def test_a_weapon_gives_its_bonus_only_to_attacks_made_with_it():
    fight = scene(ann=red(items=[weapon("blade", bonus=2)]))
    bonuses = [
        fight.turn(ann=f"attack, {means}, bob", dice=[MISS]).roll.bonus
        for means in ("blade", "unarmed")
    ]
    assert bonuses == [2, 0]


@pytest.mark.rule("Basic attack")
def test_devastating_adds_injuries_and_stacks():
    ann = red(items=[weapon("sledge", devastating=2)], traits=[trait("huge", devastating=1)])
    fight = scene(ann=ann, bob=blue(max_injuries=9))
    assert fight.turn(ann="attack, sledge, bob", dice=[HIT]).bob.injuries == 4


@pytest.mark.rule("Undamaging")
def test_an_undamaging_attack_deals_no_injuries_of_any_kind():
    fight = scene(ann=red(items=[weapon("reaper", "Sever", "Kill", devastating=2)]))
    bob = fight.turn(ann="knock, reaper, bob", dice=[HIT]).bob
    assert (bob.injuries, bob.conditions) == (0, ("knocked",))


@pytest.mark.rule("One-Use")
def test_a_one_use_weapon_is_expended_by_a_miss():
    fight = scene(ann=red(items=[weapon("bottle", "One-Use")]))
    fight.turn(ann="attack, bottle, bob", dice=[MISS])
    assert (fight.ann.notes("bottle"), fight.ann.choices("attack")) == (("expended",), {"unarmed"})


def test_multi_target_rolls_for_each_different_target():
    fight = scene(ann=red(items=[SWEEP]), cat=blue(defence=9))
    fight.turn(ann="attack, scythe, bob", dice=[8, 8])
    assert (fight.bob.injuries, fight.cat.injuries) == (1, 0)


def test_a_close_multi_target_attack_spares_allies_and_other_zones():
    fight = scene(ann=red(items=[SWEEP]), cat=blue("lane"), dan=red())
    fight.turn(ann="attack, scythe, bob", dice=[HIT])
    assert (fight.bob.injuries, fight.cat.injuries, fight.dan.injuries) == (1, 0, 0)


@pytest.mark.rule("Multi-Target")
def test_a_ranged_multi_target_attack_spreads_to_the_nearest_at_their_own_range():
    ann = red(items=[weapon("volley", "Long-Range", multi_target=2)])
    fight = scene(ann=ann, bob=blue("gate"), cat=blue("lane"), dan=blue("square"))
    fight.turn(ann="attack, volley, bob", dice=[HIT, HIT])
    assert [roll.bonus for roll in fight.rolls] == [-2, -1]
    assert (fight.cat.injuries, fight.dan.injuries) == (0, 1)


@pytest.mark.rule("Multi-Attack")
def test_multi_attack_rolls_each_attack_at_a_target_of_its_own():
    fight = scene(ann=red(items=[FLURRY]), cat=blue(), dan=blue())
    fight.turn(ann="attack, flail, dan, cat, bob", dice=[HIT, HIT, MISS])
    assert (fight.bob.injuries, fight.cat.injuries, fight.dan.injuries) == (0, 1, 1)


@pytest.mark.parametrize(("damage_cap", "injuries"), [(True, 1), (False, 3)])
def test_multi_attack_is_under_the_damage_cap(damage_cap, injuries):
    fight = scene(ann=red(items=[FLURRY]), rulings={"damage_cap": damage_cap})
    assert fight.turn(ann="attack, flail, bob, bob, bob", dice=[HIT] * 3).bob.injuries == injuries


def test_multi_attack_repeats_the_whole_of_a_multi_target_attack():
    fight = scene(ann=red(items=[weapon("whirl", multi_target=2, multi_attack=2)]), cat=blue())
    fight.turn(ann="attack, whirl, bob, bob", dice=[HIT, MISS, MISS, HIT])
    assert (fight.bob.injuries, fight.cat.injuries) == (1, 1)


@pytest.mark.rule("Highest source")
def test_of_two_sources_of_more_targets_or_attacks_only_the_higher_counts():
    whirl = weapon("whirl", multi_target=2, multi_attack=3)
    ann = red(items=[whirl], traits=[trait("frenzy", multi_target=3, multi_attack=2)])
    fight = scene(ann=ann, bob=blue(count=12, **TROOPER))
    assert fight.turn(ann="attack, whirl, bob, bob, bob", dice=[HIT] * 3).down("bob") == 3 * 3


def test_an_off_hand_attack_needs_an_ability():
    fight = scene(ann=red(items=[BLADE, SLING])).turn(ann="attack, blade, bob", dice=[MISS])
    assert fight.ann.was_offered("off_hand_weapon") is None


@pytest.mark.rule("Off-Hand")
@pytest.mark.parametrize(("rulings", "penalty"), [({}, 2), ({"off_hand_penalty": 3}, 3)])
def test_an_off_hand_attack_is_one_more_with_another_weapon_at_a_penalty(rulings, penalty):
    ann = red(items=[BLADE, SLING], traits=OFF_HAND)
    fight = scene(ann=ann, cat=blue("lane"), rulings=rulings)
    fight.turn(ann="attack, blade, bob, sling, cat", dice=[HIT, HIT])
    assert fight.ann.was_offered("off_hand_weapon") == {"wait", "unarmed", "sling"}
    assert [roll.bonus for roll in fight.rolls] == [0, -penalty]
    assert (fight.bob.injuries, fight.cat.injuries) == (1, 1)


def test_the_off_hand_attack_beside_a_special_attack_is_a_basic_one():
    fight = scene(ann=red(items=[BLADE], traits=OFF_HAND))
    fight.turn(ann="knock, unarmed, bob, blade, bob", dice=[MISS, HIT])
    assert (fight.bob.injuries, fight.bob.conditions) == (1, ())


@pytest.mark.rule("Lapsed attack")
def test_an_item_that_is_dropped_gives_no_off_hand_attack():
    ann = red(items=[BLADE, weapon("poniard", grants=["Off-Hand"])])
    fight = scene(ann=ann, cat=blue())
    order = "drop, poniard, attack, blade, bob"
    if "unarmed" in fight.ann.choices(order):  # to offer it and let it lapse is fair too
        order += ", unarmed, cat"
    assert fight.turn(ann=order, dice=[HIT]).cat.injuries == 0


@pytest.mark.parametrize("kept", ["blade", "sling"])
def test_drawing_a_weapon_does_not_drop_the_one_named_for_the_off_hand(kept):
    fight = scene(ann=red(items=[BLADE, SLING], pockets=[weapon("club")], traits=OFF_HAND))
    fight.turn(ann=f"attack, club, bob, {kept}, bob", dice=[MISS, HIT])
    assert fight.ann.has("hand") == sorted(["club", kept])


@pytest.mark.rule("Enhancements")
@pytest.mark.parametrize(
    ("enhances", "bonuses"), [("basic", [2, 0]), ("special", [0, 2]), ("any", [2, 2])]
)
def test_an_ability_enhances_basic_attacks_special_ones_or_both(enhances, bonuses):
    fight = scene(ann=red(traits=[trait("knack", bonus=2, enhances=enhances)]))
    rolls = [
        fight.turn(ann=f"{kind}, unarmed, bob", dice=[MISS]).roll for kind in ("attack", "knock")
    ]
    assert [roll.bonus for roll in rolls] == bonuses


def test_an_ability_can_need_a_keyword_on_the_attack():
    fight = scene(ann=red(items=[BLADE], traits=[trait("boxer", bonus=2, needs=["Unarmed"])]))
    assert fight.turn(ann=PUNCH_BOB, dice=[MISS]).roll.bonus == 2
    assert fight.turn(ann="attack, blade, bob", dice=[MISS]).roll.bonus == 0


@pytest.mark.rule("Weapons in special attacks")
def test_a_special_attack_keeps_its_weapons_bonus_and_range():
    fight = scene(ann=red(items=[weapon("bolas", "Long-Range", bonus=3)]), bob=blue("square"))
    fight.turn(ann="knock, bolas, bob", dice=[3])
    assert (fight.roll.bonus, fight.bob.conditions) == (2, ("knocked",))


def test_a_scenario_can_invent_a_special_attack_for_those_who_are_taught_it():
    haymaker = attack("haymaker", "Knock", bonus=-3, devastating=1)
    traits = [trait("slugger", teaches=[haymaker]), trait("knack", bonus=2, enhances="basic")]
    fight = scene(ann=red(traits=traits))
    assert "haymaker" not in fight.bob.choices()
    fight.turn(ann="haymaker, unarmed, bob", dice=[HIT])
    assert (fight.roll.bonus, fight.bob.injuries, fight.bob.conditions) == (-3, 2, ("knocked",))


@pytest.mark.rule("Attacking allies")
def test_allies_are_targets_only_if_the_rulings_say_so():
    assert scene(cat=red()).ann.choices("attack, unarmed") == {"bob"}
    fight = scene(cat=red(), rulings={"attack_allies": True})
    assert fight.ann.choices("attack, unarmed") == {"bob", "cat"}
    assert fight.turn(ann="attack, unarmed, cat", dice=[HIT]).cat.injuries == 1


def test_a_sweep_takes_in_no_ally_who_was_not_named():
    fight = scene(ann=red(items=[SWEEP]), cat=red(), rulings={"attack_allies": True})
    assert fight.turn(ann="attack, scythe, bob", dice=[HIT]).cat.injuries == 0


@pytest.mark.rule("Willing targets")
@pytest.mark.parametrize(("target", "dice"), [("cat", [HIT]), ("bob", [])])
def test_the_immobile_can_reach_an_ally_who_does_nothing(target, dice):
    fight = scene(cat=red(), rulings={"attack_allies": True})
    fight.turn(bob="knock, unarmed, ann", dice=[HIT])
    fight.turn(ann=f"attack, unarmed, {target}", dice=dice)
    assert getattr(fight, target).injuries == len(dice)


@pytest.mark.rule("Rising attack")
@pytest.mark.parametrize(("keywords", "conditions"), [(["Stand"], ()), ([], ("knocked",))])
def test_an_attack_with_stand_ends_knocked_even_on_a_miss(keywords, conditions):
    fight = scene(ann=red(items=[weapon("pole", "Long-Range", *keywords)]))
    fight.turn(bob="knock, unarmed, ann", dice=[HIT]).turn(ann="attack, pole, bob", dice=[MISS])
    assert (fight.roll.bonus, fight.ann.conditions) == (-3, conditions)


@pytest.mark.rule("Second draw")
def test_an_attack_can_draw_a_second_weapon_for_the_off_hand():
    fight = scene(ann=red(pockets=[BLADE, weapon("dirk", bonus=1)], traits=OFF_HAND))
    fight.turn(ann="attack, blade, bob, dirk, dirk, bob", dice=[MISS, MISS])
    assert [roll.bonus for roll in fight.rolls] == [0, -1]
    assert fight.ann.has("hand") == ["blade", "dirk"]


def test_only_one_more_item_is_drawn_and_only_into_an_empty_hand():
    pockets = [BLADE, weapon("dirk"), weapon("pike", size=2)]
    ann = scene(ann=red(pockets=pockets)).turn(ann="attack, unarmed, bob, dirk", dice=[MISS]).ann
    assert ann.has("hand") == ["dirk"]
    ann = scene(ann=red(pockets=pockets)).turn(ann="attack, blade, bob", dice=[MISS]).ann
    assert (ann.was_offered("ready"), ann.has("hand")) == ({"wait", "dirk"}, ["blade"])
    ann = scene(ann=red(pockets=pockets)).turn(ann="attack, pike, bob", dice=[MISS]).ann
    assert ann.was_offered("ready") is None
