"""Conceal and Steal."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    armour,
    blue,
    calm,
    clothing,
    curtains,
    gear,
    mount,
    red,
    road,
    scene,
    trait,
    weapon,
)

COIN = gear("coin")
HAT = clothing("cap", slots="hat")
VEST = armour("vest", "Metal", defence="Armour 4")
STEAL = "steal, coin"


def with_coin(zone="yard", **given):
    """A coin lies on the ground. Bob is not Alert."""
    return scene(**{"bob": calm(), "zones": road(**{zone: {"items": [COIN]}})} | given)


def in_his_pocket(**given):
    return scene(**{"bob": calm(pockets=[COIN])} | given)


def shown(fight, of="ann", to="bob"):
    return sorted(item.kind for item in getattr(fight, to).view_of(of).items)


def smuggler(*items, **sheet):
    worn, pocketed = [i for i in items if i is VEST], [i for i in items if i is not VEST]
    return red(items=worn, pockets=pocketed, concealed=[item.name for item in items], **sheet)


@pytest.mark.rule("Conceal")
@pytest.mark.parametrize(("die", "seen"), [(9, ["coin"]), (10, [])])
def test_a_concealed_item_is_hidden_from_enemies_only(die, seen):
    fight = scene(ann=red(pockets=[COIN]), bob=calm(), cat=red())
    fight.turn(ann="conceal, coin", stealth=[die])
    assert (shown(fight), shown(fight, to="cat")) == (seen, ["coin"])


@pytest.mark.rule("Steal")
@pytest.mark.parametrize(("pockets", "slot", "seen"), [(1, "pocket", []), (0, "hand", ["coin"])])
def test_loot_goes_unseen_into_a_pocket_or_else_into_a_hand(pockets, slot, seen):
    fight = with_coin(ann=red(slots={"pocket": pockets})).turn(ann=STEAL, stealth=[10])
    assert (fight.ann.has(slot), shown(fight), fight.ground("yard")) == (["coin"], seen, [])


@pytest.mark.rule("Size of an item")
@pytest.mark.parametrize(
    ("thing", "bonus"),
    [
        (gear("thing"), 0),
        (gear("thing", "Small"), 2),
        (gear("thing", "Big"), -4),
        (gear("thing", "Small", conceal=3), 5),
    ],
)
def test_an_items_size_and_own_bonus_count_to_conceal_and_to_steal_it(thing, bonus):
    fight = scene(ann=red(pockets=[thing])).turn(ann="conceal, thing", stealth=[HIT])
    assert fight.stealth_roll.bonus == bonus
    fight = scene(zones=road(yard={"items": [thing]})).turn(ann="steal, thing", stealth=[HIT])
    assert fight.stealth_roll.bonus == bonus


@pytest.mark.rule("What can be concealed")
@pytest.mark.parametrize(
    ("sheet", "offered"),
    [
        ({"items": [SHIRT, HAT, BLADE], "pack": [gear("rope")]}, {"shirt", "cap"}),
        ({"items": [mount("pony")]}, set()),
        ({"items": [SHIRT, VEST], "slots": {"main": 2}}, set()),
        ({"items": [gear("boots", slots="shoes", grants=["Jump"])]}, set()),
        ({"items": [gear("crown", slots="hat", social_defence=2)]}, set()),
        ({"pockets": [COIN, gear("crown", slots="hat", social_defence=2)]}, {"crown"}),
    ],
)
def test_what_is_pocketed_or_quietly_worn_can_be_concealed(sheet, offered):
    fight = scene(ann=red(**{"pockets": [COIN]} | sheet))
    assert fight.ann.choices("conceal") == {"coin", *offered}


@pytest.mark.rule("Passing off")
@pytest.mark.parametrize(("where", "defence"), [("items", 13), ("pockets", 10)])
def test_concealing_what_is_worn_is_a_disguise(where, defence):
    shrewd = trait("shrewd", social_defence="+3 vs Disguise")
    fight = scene(ann=red(**{where: [HAT]}), bob=calm(traits=[shrewd]))
    assert fight.turn(ann="conceal, cap", stealth=[HIT]).stealth_roll.defence == defence


@pytest.mark.rule("Looking harmless")
def test_concealed_arms_neither_alarm_nor_spoil_a_friendly_word():
    fight = scene(ann=smuggler(BLADE, VEST), bob=calm())
    fight.turn(ann="friendly, social attack, bob", dice=[MISS], stealth=[HIT] * 2)
    assert (fight.roll.bonus, fight.bob.alert, shown(fight)) == (2, False, [])


@pytest.mark.rule("Staying concealed")
@pytest.mark.parametrize(
    ("order", "dice"), [("equip, blade, to hand", []), ("attack, blade, bob", [MISS])]
)
def test_an_item_stays_concealed_until_it_is_used(order, dice):
    fight = scene(ann=smuggler(BLADE, COIN), bob=blue("lane"))
    assert shown(fight.turn(ann="rest", stealth=[HIT] * 2).turn(ann="move, lane")) == []
    assert shown(fight.turn(ann=order, dice=dice)) == ["blade"]


def test_a_dropped_item_is_concealed_no_longer():
    fight = scene(ann=smuggler(COIN)).turn(ann="drop, coin")
    assert [item.kind for item in fight.bob.view.zones["yard"].items] == ["coin"]


def test_a_weapon_shows_when_it_is_named_even_if_the_attack_is_parried():
    fight = scene(ann=smuggler(BLADE))
    assert shown(fight.turn(ann="attack, blade, bob", bob="parry, unarmed, ann", dice=[HIT]))


@pytest.mark.rule("A sharper eye")
@pytest.mark.parametrize(("die", "seen"), [(13, ["coin"]), (14, [])])
def test_a_concealed_item_is_rolled_for_again_only_when_a_better_observer_sees_it(die, seen):
    watchers = {"bob": calm(), "cat": calm("lane"), "dan": calm("square", social_defence=14)}
    edges = curtains("yard lane", "lane square")
    fight = scene(ann=red(pockets=[COIN]), edges=edges, **watchers)
    fight.turn(ann="conceal, coin", stealth=[10]).turn().turn(ann="move, lane", noises=[HIT])
    assert shown(fight, to="cat") == []
    fight.turn(ann="move, square", stealth=[die], noises=[HIT])
    assert (fight.stealth_roll.defence, shown(fight.turn(), to="dan")) == (14, seen)


@pytest.mark.rule("First sight")
@pytest.mark.parametrize("starts_concealed", [True, False])
@pytest.mark.parametrize(("die", "seen"), [(13, ["great axe"]), (14, [])])
def test_what_nobody_saw_concealed_is_rolled_for_on_first_sight(starts_concealed, die, seen):
    ann = red(pockets=["great axe"], concealed=["great axe"] * starts_concealed)
    fight = scene(ann=ann, bob=calm("lane"), edges=curtains("yard lane"))
    fight.turn(ann="wait" if starts_concealed else "conceal, great axe")
    fight.turn(ann="move, lane", stealth=[die])
    assert (fight.stealth_roll.bonus, shown(fight)) == (-4, seen)
    assert ("great axe" in fight.bob.story) == bool(seen)


def test_nothing_is_rolled_for_the_items_of_a_carrier_who_is_hidden():
    fight = scene(ann=smuggler(COIN), bob=calm("lane"), edges=curtains("yard lane"))
    assert len(fight.turn(ann="sneak, lane", stealth=[HIT]).stealth_rolls) == 1
    assert shown(fight.turn(stealth=[MISS])) == ["coin"]


def test_a_runner_who_is_seen_only_in_passing_is_looked_over():
    fight = scene(ann=smuggler(COIN), bob=calm("lane"), edges=curtains("yard lane", "lane square"))
    fight.turn(ann="run, lane, square", stealth=[MISS], noises=[HIT])
    assert "ann turns out to have the coin" in fight.bob.story


def test_a_carrier_is_not_told_of_getting_past_a_hidden_observer():
    fight = scene(ann=smuggler(COIN), bob=calm("lane"), edges=curtains("yard lane"))
    fight.turn(ann="move, lane", bob="hide", stealth=[HIT, HIT])
    assert len(fight.stealth_rolls) == 2
    assert ("bob" in fight.ann.story, "rolls" in fight.ann.story) == (False, False)


@pytest.mark.rule("Concealed armour")
def test_concealed_armour_is_left_out_of_the_odds_but_meets_the_blow():
    fight = scene(ann=smuggler(VEST)).turn(stealth=[HIT])
    assert (fight.bob.view_of("ann").odds, fight.bob.view_of("ann").defence) == (0.8, 5)
    fight.turn(bob=PUNCH_ANN, dice=[8])
    assert (fight.roll.defence, fight.ann.injuries, shown(fight)) == (9, 0, ["vest"])


def test_armour_shows_when_its_wearer_attacks_but_not_when_it_is_talked_to():
    fight = scene(ann=smuggler(VEST)).turn(stealth=[HIT])
    assert shown(fight.turn(bob="scary, social attack, ann", dice=[MISS])) == []
    assert shown(fight.turn(ann=PUNCH_BOB, dice=[MISS])) == ["vest"]


def test_concealed_armour_can_be_torn():
    fight = scene(ann=smuggler(VEST)).turn(stealth=[HIT])
    fight.turn(ann="wait, block injury", bob=PUNCH_ANN, dice=[HIT])
    assert (fight.ann.injuries, fight.ann.notes("vest")) == (0, ("expended",))


@pytest.mark.rule("Sleight of hand")
@pytest.mark.parametrize("order", [STEAL, "conceal, cap"])
def test_sleight_shows_to_no_enemy_and_hides_nobody(order):
    fight = with_coin(ann=red(items=[HAT]), cat=red()).turn(ann=order, stealth=[HIT])
    assert ("ann" in fight.bob.story, "ann" in fight.cat.story) == (False, True)
    assert (fight.bob.sees("ann"), fight.ann.surprises("bob")) == (True, False)


def test_a_parrier_is_not_shown_that_a_theft_was_declared():
    fight = with_coin()
    orders = fight._orders({"ann": STEAL, "bob": "parry, unarmed"})
    while fight.bob.view.decision != "parry":
        fight.position.step(*fight._next_step(orders, 1))
    assert fight.bob.view_of("ann").order is None


def test_a_parry_does_not_show_that_it_stopped_a_theft():
    fight = with_coin().turn(ann=STEAL, bob="parry, unarmed, ann", dice=[HIT])
    assert fight.ground("yard") == ["coin"]
    assert "steal" not in fight.bob.story


def test_a_hidden_thief_stays_hidden():
    fight = with_coin("lane", bob=calm("lane")).turn(ann="sneak, lane", stealth=[HIT])
    fight.turn(ann=STEAL, stealth=[HIT])
    assert (fight.ann.has("pocket"), fight.bob.sees("ann")) == (["coin"], False)
    assert fight.ann.surprises("bob")


@pytest.mark.rule("Reach of a theft")
def test_only_what_is_here_and_in_view_can_be_stolen_by_one_with_room():
    key, ring, map_, cup, rope = map(gear, ("key", "signet", "chart", "cup", "rope"))
    others = {
        "bob": blue(items=[BLADE], pockets=[key, ring], concealed=["signet"], pack=[rope]),
        "cat": red(pockets=[cup]),
        "dan": blue("lane", items=[HAT]),
        "zones": road(yard={"items": [COIN]}, lane={"items": [map_]}),
    }
    assert scene(**others).ann.choices("steal") == {"coin", "blade", "key"}
    laden = red(items=[weapon("pike", size=2)], slots={"pocket": 0})
    assert "steal" not in scene(ann=laden, **others).ann.choices()


@pytest.mark.rule("Picking pockets")
def test_a_carried_item_is_at_minus_five_unless_its_bearer_is_down():
    assert in_his_pocket().turn(ann=STEAL, stealth=[HIT]).stealth_roll.bonus == -5
    fight = scene(bob=blue(pockets=[COIN], max_injuries=1), cat=blue())
    fight.turn(ann=PUNCH_BOB, dice=[HIT]).turn(ann=STEAL, stealth=[HIT])
    assert (fight.stealth_roll.bonus, fight.ann.has("pocket")) == (0, ["coin"])


@pytest.mark.rule("The owner looks out")
def test_the_owner_observes_a_theft_even_after_someone_else_got_past():
    fight = in_his_pocket(
        bob=calm(pockets=[COIN], social_defence=14), cat=red("lane"), dan=calm(social_defence=8)
    )
    fight.turn(ann=STEAL, cat="hide", stealth=[HIT, HIT])
    assert [roll.defence for roll in fight.stealth_rolls] == [14, 14]


@pytest.mark.rule("A distracted owner")
def test_an_owner_who_is_distracted_does_not_observe_the_theft():
    fight = in_his_pocket(cat=red()).turn(ann=STEAL, cat="scary, distract, bob", dice=[HIT])
    assert (fight.stealth_rolls, fight.ann.has("pocket")) == ([], ["coin"])


def test_a_bystander_can_be_a_better_observer_than_the_owner():
    fight = in_his_pocket(cat=calm(social_defence=14))
    assert fight.turn(ann=STEAL, stealth=[HIT]).stealth_roll.defence == 14


@pytest.mark.rule("Stealing clothes")
@pytest.mark.parametrize(("garment", "turns"), [(SHIRT, 2), (VEST, 3)])
def test_clothes_take_several_turns_and_one_roll(garment, turns):
    fight, order = scene(bob=calm(items=[garment])), f"steal, {garment.name}"
    assert fight.turn(ann=order, stealth=[HIT]).stealth_roll.bonus == -5 - turns
    for _ in range(turns - 1):
        assert fight.bob.has("main") == [garment.name]
        fight.turn(ann=order)
    assert (fight.bob.has("main"), fight.ann.has("pocket")) == ([], [garment.name])


def test_a_hat_comes_off_at_once_with_no_further_penalty():
    fight = scene(bob=calm(items=[HAT])).turn(ann="steal, cap", stealth=[HIT])
    assert (fight.stealth_roll.bonus, fight.ann.has("pocket")) == (-5, ["cap"])


def test_each_item_takes_a_roll_of_its_own():
    fight = with_coin(bob=calm(items=[HAT])).turn(ann="steal, cap", stealth=[HIT])
    assert fight.turn(ann=STEAL, stealth=[MISS]).ground("yard") == ["coin"]


@pytest.mark.rule("An unnoticed theft")
def test_a_theft_that_works_alarms_nobody_even_if_it_is_of_the_prize():
    fight = in_his_pocket(red={"carry": "coin", "carry_to": "gate"}).turn(ann=STEAL, stealth=[15])
    assert (fight.ann.has("pocket"), fight.bob.alarms, fight.bob.alert) == (["coin"], set(), False)


@pytest.mark.rule("Caught stealing")
def test_a_failed_theft_takes_nothing_and_alarms_all_in_sight():
    fight = scene(bob=calm("lane", pockets=[COIN]), cat=calm("gate"))
    fight.turn(ann="sneak, lane", stealth=[HIT]).turn(ann=STEAL, stealth=[14])
    assert (fight.bob.has("pocket"), fight.ann.has("pocket")) == (["coin"], [])
    for witness in (fight.bob, fight.cat):
        assert (witness.sees("ann"), witness.alarms) == (True, {"ann"})
        assert "ann is caught stealing the coin" in witness.story


@pytest.mark.rule("Guarded goods")
@pytest.mark.parametrize(
    ("setting", "shielded"), [(with_coin, "coin"), (in_his_pocket, "bob")], ids=["item", "owner"]
)
def test_a_guard_spoils_the_theft_of_what_it_shields(setting, shielded):
    fight = setting(cat=calm()).turn(ann=STEAL, cat=f"guard, {shielded}")
    assert (fight.ann.has("pocket"), fight.cat.was_refunded) == ([], False)


def test_a_guard_does_not_stop_a_thief_whom_it_cannot_see():
    fight = with_coin("lane", bob=calm("lane")).turn(ann="sneak, lane", stealth=[HIT])
    assert fight.turn(ann=STEAL, bob="guard, coin", stealth=[HIT]).ann.has("pocket") == ["coin"]


def test_a_thief_who_is_grabbed_first_takes_nothing():
    assert not with_coin().turn(ann=STEAL, bob="grab, unarmed, ann", dice=[HIT]).ann.has("pocket")


def test_a_weapon_that_is_stolen_before_a_charge_does_not_strike():
    fight = scene(bob=calm(items=[BLADE]), cat=red("lane"))
    fight.turn(ann="steal, blade", bob="charge, lane, attack, blade, cat", stealth=[HIT])
    assert (fight.ann.has("pocket"), fight.cat.injuries) == (["blade"], 0)


def test_an_item_that_is_stolen_cannot_be_picked_up_or_swapped_in_that_turn():
    fight = with_coin().turn(ann=STEAL, bob="equip, coin, to hand", stealth=[HIT])
    assert (fight.ann.has("pocket"), fight.bob.items) == (["coin"], ())
    fight = scene(bob=calm(items=[weapon("pike", size=2)], pockets=[BLADE]))
    fight.turn(ann="steal, pike", bob="equip, blade, to hand, pike", stealth=[HIT])
    assert fight.ann.has("pocket") == ["pike"]


def test_the_dice_settle_two_unwatched_thieves_after_one_item():
    def ann_gets_it(lot):
        fight = with_coin(bob=blue("lane"), cat=red(), edges=curtains("yard lane"))
        return bool(fight.turn(ann=STEAL, cat=STEAL, every_lot=lot).ann.items)

    assert ann_gets_it(0) != ann_gets_it(1)
