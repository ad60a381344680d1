"""Hide and Sneak: who observes, what is rolled, what lasts, and who is told."""

from fractions import Fraction

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    HIT,
    MISS,
    PUNCH_ANN,
    SLING,
    TROOPER,
    able_to,
    blue,
    calm,
    curtains,
    edge,
    gear,
    red,
    road,
    scene,
    trait,
)

GUARD = "guard, everything"
SLY = trait("sly", needs=["Stealth"], bonus=3)
COIN = gear("coin")
BRAZEN = {"hide_in_plain_sight": True}
# The well and the lane are both next to the yard, and not to each other.
FORK = road(yard={"exits": ["lane", "well"]}, well={})


def watched(**given):
    """Bob is in the lane, and is not Alert."""
    return scene(**{"bob": calm("lane")} | given)


def hidden(**given):
    return watched(**given).turn(ann="hide", stealth=[HIT])


def two_watchers(**given):
    """Bob, with a Social Defence of 14, and Dan, with 10."""
    return watched(bob=calm("lane", social_defence=14), dan=calm("lane"), **given)


def defences(fight):
    rolls = zip(fight.doers(Happening.STEALTH_ROLL), fight.stealth_rolls, strict=True)
    return [(name, roll.defence) for name, roll in rolls]


@pytest.mark.rule("Hide")
@pytest.mark.parametrize(("die", "is_seen"), [(4, True), (5, False)])
def test_hide_is_at_plus_five_and_stays_put(die, is_seen):
    fight = watched().turn(ann="hide", stealth=[die])
    assert (fight.stealth_roll.bonus, fight.bob.sees("ann"), fight.ann.zone) == (5, is_seen, "yard")


@pytest.mark.rule("Sneak")
@pytest.mark.parametrize(("die", "is_seen"), [(9, True), (10, False)])
def test_sneak_has_no_bonus_and_arrives_either_way(die, is_seen):
    fight = watched().turn(ann="sneak, lane", stealth=[die])
    assert (fight.stealth_roll.bonus, fight.bob.sees("ann"), fight.ann.zone) == (0, is_seen, "lane")


def test_a_sneak_goes_one_zone():
    assert watched().ann.choices("sneak") == {"lane"}


def test_a_successful_sneak_is_remembered_where_it_began():
    fight = watched().turn(ann="sneak, lane", stealth=[HIT])
    assert fight.bob.view_of("ann").zone == "yard"
    assert "sneaks into" in fight.ann.story
    assert "sneaks into" not in fight.bob.story
    assert "rolls" not in fight.bob.story


@pytest.mark.rule("Stealth roll")
def test_stealth_is_rolled_against_social_defence_between_attacks_and_moves():
    fight = watched(bob=calm("lane", defence=18), cat=red("lane"), dan=calm("lane"))
    fight.turn(
        ann="hide", cat="attack, unarmed, bob", dan="move, square", dice=[MISS], stealth=[HIT]
    )
    steps = [Happening.ROLL, Happening.STEALTH_ROLL, Happening.MOVE]
    assert [event.kind for event in fight.position.events if event.kind in steps] == steps
    assert fight.stealth_roll == (HIT, 5, 10)


def test_the_odds_of_hiding_are_those_of_one_die():
    assert watched().odds(lambda end: end.bob.sees("ann"), ann="hide") == Fraction(4, 20)


@pytest.mark.rule("Best observer")
@pytest.mark.parametrize(("far", "roll"), [(11, (HIT, 5, 10)), (13, (HIT, 7, 13))])
def test_one_roll_against_the_hardest_observer_counts_for_all(far, roll):
    fight = hidden(cat=calm("gate", social_defence=far))
    assert (fight.stealth_roll, fight.bob.sees("ann"), fight.cat.sees("ann")) == (
        roll,
        False,
        False,
    )


def test_neither_the_defeated_nor_those_out_of_sight_observe():
    fight = watched(
        cat=red("lane"),
        dan=calm("lane", social_defence=18, max_injuries=1),
        eve=blue("square", social_defence=18),
        edges=curtains("lane square"),
        rulings=BRAZEN,
    )
    fight.turn(cat="attack, unarmed, dan", dice=[HIT]).turn(ann="hide", stealth=[HIT])
    assert fight.stealth_roll.defence == 15  # Bob's, now that Eve has warned him


@pytest.mark.rule("Allies see a sneak")
def test_a_sharp_eyed_ally_neither_observes_nor_loses_sight():
    fight = hidden(cat=red(social_defence=19))
    assert (fight.stealth_roll.defence, fight.cat.sees("ann")) == (10, True)


@pytest.mark.rule("Several sneaks")
@pytest.mark.parametrize(("sly", "clumsy"), [("ann", "cat"), ("cat", "ann")])
def test_the_better_sneak_takes_the_better_observer(sly, clumsy):
    fight = two_watchers(**{sly: red(traits=[SLY]), clumsy: red()})
    fight.turn(ann="hide", cat="hide", stealth=[HIT, 5])
    assert defences(fight) == [(sly, 14), (clumsy, 10)]
    assert not fight.bob.sees(clumsy)


def test_an_observer_who_was_not_got_past_observes_the_next_sneak_too():
    fight = two_watchers(ann=red(traits=[SLY]), cat=red())
    fight.turn(ann="hide", cat="hide", stealth=[MISS, HIT])
    assert defences(fight) == [("ann", 14), ("cat", 14)]


def test_the_dice_decide_which_of_two_equal_sneaks_rolls_first():
    def first(lot):
        fight = watched(cat=red()).turn(ann="hide", cat="hide", stealth=[HIT, HIT], every_lot=lot)
        return defences(fight)[0][0]

    assert {first(0), first(1)} == {"ann", "cat"}


@pytest.mark.parametrize("lot", [0, 1])
def test_equal_sneaks_keep_their_observers_whatever_the_lots(lot):
    fight = two_watchers(cat=red()).turn(ann="hide", cat="hide", stealth=[HIT, HIT], every_lot=lot)
    assert not fight.turn(ann="hide", cat="hide", every_lot=1 - lot).stealth_rolls


def test_an_observer_taken_by_a_thief_stays_taken_after_movement():
    deft = trait("deft", needs=["Steal"], bonus=9)
    fight = two_watchers(cat=red(traits=[deft]), zones=road(yard={"items": [COIN]}))
    fight.turn(ann="hide", cat="steal, coin", stealth=[HIT, HIT])
    assert defences(fight) == [("cat", 14), ("ann", 10)]


@pytest.mark.rule("Last observer")
def test_sneaks_who_are_left_over_face_the_observer_who_came_last():
    master = trait("master", needs=["Stealth"], bonus=6)
    fight = two_watchers(ann=red(traits=[master]), cat=red(traits=[SLY]), eve=red())
    fight.turn(ann="hide", cat="hide", eve="hide", stealth=[HIT] * 3)
    assert defences(fight) == [("ann", 14), ("cat", 10), ("eve", 10)]


@pytest.mark.rule("Observing in groups")
def test_getting_past_one_trooper_uses_up_its_group():
    troopers = calm("lane", count=3, social_defence=14, **TROOPER)
    fight = watched(ann=red(traits=[SLY]), cat=red(), dan=troopers)
    fight.turn(ann="hide", cat="hide", stealth=[HIT, HIT])
    assert defences(fight) == [("ann", 14), ("cat", 10)]


@pytest.mark.rule("Light")
@pytest.mark.parametrize("light", [-4, -1, 2, 4])
def test_the_light_where_one_hides_comes_off_the_roll(light):
    fight = hidden(zones=road(yard={"light": light}, lane={"light": 3}))
    assert fight.stealth_roll.bonus == 5 - light


@pytest.mark.rule("Blind observers")
@pytest.mark.parametrize("light", [-4, 4])
def test_light_neither_helps_nor_hinders_against_the_blind(light):
    fight = hidden(zones=road(yard={"light": light}), bob=calm("lane", traits=able_to("Blind")))
    assert fight.stealth_roll.bonus == 5


def test_in_the_dark_a_blind_observer_can_be_the_best():
    blind = calm("lane", traits=able_to("Blind"), social_defence=8)
    assert hidden(zones=road(yard={"light": -4}), cat=blind).stealth_roll == (HIT, 5, 8)


@pytest.mark.rule("Distance")
@pytest.mark.parametrize(("zone", "bonus"), [("lane", 5), ("square", 6), ("gate", 7)])
def test_each_zone_beyond_the_next_helps_by_one(zone, bonus):
    assert hidden(bob=calm(zone)).stealth_roll.bonus == bonus


@pytest.mark.rule("Hardest place")
@pytest.mark.parametrize(("yard", "lane", "bonus"), [(4, 0, -2), (0, 4, -3), (0, 0, 1)])
def test_a_sneak_is_rolled_for_the_worse_end(yard, lane, bonus):
    fight = watched(bob=calm("gate"), zones=road(yard={"light": yard}, lane={"light": lane}))
    assert fight.turn(ann="sneak, lane", stealth=[HIT]).stealth_roll.bonus == bonus


@pytest.mark.parametrize(("start", "end"), [("lane", "square"), ("square", "lane")])
def test_one_who_sees_only_one_end_of_a_sneak_observes_it(start, end):
    fight = scene(ann=red(start), bob=calm(), edges=curtains("lane square"))
    assert fight.turn(ann=f"sneak, {end}", stealth=[HIT]).stealth_roll == (HIT, 0, 10)


@pytest.mark.rule("Stealth while Knocked")
def test_the_knocked_hide_at_minus_three_and_cannot_sneak():
    fight = scene(bob=blue("lane", items=[SLING]), rulings=BRAZEN).turn(
        bob="knock, sling, ann", dice=[HIT]
    )
    assert fight.ann.choices() & {"hide", "sneak"} == {"hide"}
    assert fight.turn(ann="hide", stealth=[HIT]).stealth_roll.bonus == 2


def test_a_knock_cancels_a_sneak_before_it_is_rolled():
    fight = scene(bob=blue("lane", items=[SLING]), rulings=BRAZEN)
    fight.turn(ann="sneak, lane", bob="knock, sling, ann", dice=[HIT])
    assert (fight.ann.zone, fight.bob.sees("ann")) == ("yard", True)


def test_a_parry_cancels_a_hide():
    fight = scene(bob=blue("lane", items=[SLING]), rulings=BRAZEN)
    assert fight.turn(ann="hide", bob="parry, sling, ann", dice=[HIT]).bob.sees("ann")


@pytest.mark.rule("Stealth skill")
@pytest.mark.parametrize(
    ("needs", "bonus"), [(["Stealth"], 7), (["Hide"], 7), (["Sneak"], 5), (["Social"], 5), ([], 5)]
)
def test_only_a_bonus_that_is_meant_for_stealth_helps(needs, bonus):
    fight = hidden(ann=red(traits=[trait("knack", needs=needs, bonus=2)]))
    assert fight.stealth_roll.bonus == bonus


@pytest.mark.parametrize(("where", "bonus"), [("items", 7), ("pockets", 5)])
def test_soft_shoes_help_only_on_the_feet(where, bonus):
    shoes = gear("slippers", slots="shoes", needs=["Stealth"], bonus=2)
    assert hidden(ann=red(**{where: [shoes]})).stealth_roll.bonus == bonus


def test_a_defence_against_stealth_counts():
    assert hidden(bob=calm("lane", traits=["watchful"])).stealth_roll.defence == 13


@pytest.mark.rule("Plain sight")
@pytest.mark.parametrize(("allowed", "verbs"), [(False, set()), (True, {"hide", "sneak"})])
def test_nobody_hides_under_an_enemys_nose_unless_the_rulings_allow(allowed, verbs):
    fight = scene(rulings={"hide_in_plain_sight": allowed})
    assert fight.ann.choices() & {"hide", "sneak"} == verbs


@pytest.mark.rule("Watched")
@pytest.mark.parametrize(
    ("given", "verbs"),
    [
        ({}, set()),
        ({"bob": calm("gate")}, {"hide", "sneak"}),
        ({"edges": curtains("yard lane")}, {"hide", "sneak"}),
        ({"rulings": {"hide_in_plain_sight": True}}, {"hide", "sneak"}),
    ],
)
def test_nobody_hides_from_an_alarmed_watcher_at_any_range(given, verbs):
    assert scene(**{"bob": blue("gate")} | given).ann.choices() & {"hide", "sneak"} == verbs


def test_a_watcher_who_is_alarmed_about_someone_else_can_be_hidden_from():
    fight = watched(cat=red(items=[SLING])).turn()
    assert ["hide" in each.choices() for each in (fight.ann, fight.cat)] == [True, False]


@pytest.mark.rule("Hiding while Unready")
@pytest.mark.parametrize("rulings", [{}, {"hide_in_plain_sight": True}])
def test_nobody_hides_from_someone_who_has_surprised_them(rulings):
    fight = scene(ann=red(starts="calm"), bob=calm("lane"), rulings=rulings)
    assert "hide" not in fight.turn(bob="friendly, social surprise, ann", dice=[HIT]).ann.choices()
    fight.turn(bob="hide", stealth=[HIT]).turn(ann="hide", bob="hide", every_lot=0)
    assert (fight.ann.sees("bob"), fight.bob.sees("ann")) == (False, True)


def test_a_hidden_enemy_in_the_zone_spots_a_hide_without_a_roll():
    fight = watched().turn(ann="sneak, lane", stealth=[HIT])
    assert "hide" in fight.bob.choices()
    fight.turn(ann="hide", bob="hide")
    assert (fight.ann.sees("bob"), fight.bob.sees("ann")) == (True, False)


def test_nobody_hides_from_a_grabber_who_has_just_caught_them():
    fight = scene(rulings={"hide_in_plain_sight": True})
    assert fight.turn(ann="hide", bob="grab, unarmed, ann", dice=[HIT]).bob.sees("ann")


@pytest.mark.rule("No sneaking through doors")
def test_a_door_must_be_broken_before_anyone_sneaks_through():
    fight = scene(bob=calm("gate"), rulings=BRAZEN, edges={"door": edge("door", max_injuries=1)})
    assert fight.ann.choices() & {"move", "sneak"} == {"move"}
    assert fight.turn(ann="attack, unarmed, door", dice=[HIT]).ann.choices("sneak") == {"lane"}


@pytest.mark.rule("Nobody to hide from")
def test_hiding_out_of_sight_takes_no_roll_and_surprises_nobody():
    fight = watched(edges=curtains("yard lane")).turn(ann="hide")
    assert not fight.stealth_rolls
    fight.turn(ann="move, lane", bob=GUARD, dice=[MISS])
    assert fight.ann.zone == "yard"


@pytest.mark.rule("A lookout turns up")
@pytest.mark.parametrize(("die", "is_seen"), [(4, True), (5, False)])
def test_one_who_walks_in_on_a_sneak_is_rolled_against_first(die, is_seen):
    fight = watched(edges=curtains("yard lane")).turn(ann="hide", bob="move, yard", stealth=[die])
    assert (fight.bob.sees("ann"), "ann" in fight.bob.story) == (is_seen, is_seen)
    assert bool(fight.bob.view_of("ann").last_seen) == is_seen


def test_an_observer_who_comes_nearer_forces_a_second_roll():
    fight = watched(bob=calm("gate")).turn(ann="hide", bob="move, square", stealth=[HIT, HIT])
    assert [roll.bonus for roll in fight.stealth_rolls] == [7, 6]


def test_a_lookout_who_turns_up_in_the_refund_is_rolled_against():
    fight = watched(edges=curtains("yard lane"))
    fight.turn(ann="hide", bob=f"{GUARD}, move, yard", stealth=[HIT])
    assert (fight.bob.zone, fight.bob.sees("ann")) == ("yard", False)


def test_a_guard_can_hide_with_its_refund():
    assert not watched().turn(ann=f"{GUARD}, hide", stealth=[HIT]).bob.sees("ann")


@pytest.mark.rule("Persistence")
def test_a_sneak_rolls_again_only_when_it_gets_harder():
    fight = scene(ann=red("lane"), bob=calm(), zones=road(gate={"light": 4}))
    fight.turn(ann="hide", stealth=[HIT]).turn(ann="hide")
    fight.turn(ann="sneak, square", stealth=[HIT]).turn(ann="hide")
    fight.turn(ann="sneak, lane").turn(ann="sneak, square")
    assert not fight.bob.sees("ann")
    assert fight.turn(ann="sneak, gate", stealth=[MISS]).bob.sees("ann")


def test_a_roll_does_not_outlast_a_turn_in_the_open():
    assert hidden().turn().turn(ann="hide", stealth=[MISS]).bob.sees("ann")


def test_a_failure_is_rolled_afresh_in_the_next_turn():
    fight = watched().turn(ann="hide", stealth=[MISS])
    assert not fight.turn(ann="hide", stealth=[HIT]).bob.sees("ann")


@pytest.mark.rule("Being searched for")
@pytest.mark.parametrize(("starts", "dice"), [("alert", [HIT]), ("calm", [])])
def test_an_alert_enemy_in_the_zone_forces_a_roll_each_turn(starts, dice):
    fight = scene(bob=blue("lane", starts=starts), edges=curtains("yard lane"))
    fight.turn(ann="sneak, lane", stealth=[HIT])
    for _ in range(2):
        assert len(fight.turn(ann="hide", stealth=dice).stealth_rolls) == len(dice)


@pytest.mark.rule("A lasting search")
def test_an_enemy_whose_alarm_has_lapsed_still_forces_a_roll_each_turn():
    fight = scene(bob=blue("lane"), edges=curtains("yard lane")).turn().turn().turn().turn()
    assert not fight.bob.alert
    fight.turn(ann="sneak, lane", stealth=[HIT])
    assert fight.turn(ann="hide", stealth=[HIT]).stealth_roll.defence == 10
    assert fight.turn(ann="hide", stealth=[MISS]).bob.sees("ann")


def test_an_alert_enemy_next_door_forces_none():
    assert not hidden(bob=blue("lane"), rulings=BRAZEN).turn(ann="hide").stealth_rolls


@pytest.mark.rule("Coming into the open")
@pytest.mark.parametrize("orders", [{}, {"ann": "rest"}, {"ann": "move, lane"}])
def test_any_other_declaration_ends_stealth_at_once(orders):
    fight = hidden().turn(**orders)
    assert fight.bob.sees("ann")
    assert fight.bob.story.startswith("ann comes into the open.")


@pytest.mark.rule("Pointed out")
def test_an_attack_on_a_sneak_shows_it_even_to_those_who_were_not_told():
    fight = scene(
        bob=calm("lane", items=[SLING], social_defence=12), cat=calm("well"), zones=FORK
    ).turn(ann="hide", stealth=[MISS, HIT])
    assert not fight.cat.sees("ann")
    fight.turn(ann="sneak, lane", bob="knock, sling, ann", dice=[HIT])
    assert (fight.cat.sees("ann"), fight.ann.surprises("cat")) == (True, False)


def test_a_sneak_who_must_fight_past_a_guard_is_shown_to_all():
    fight = scene(bob=calm("lane", social_defence=12), cat=calm("well"), zones=FORK)
    fight.turn(ann="sneak, lane, escape, unarmed", bob=GUARD, stealth=[MISS, HIT], dice=[HIT])
    assert (fight.ann.zone, fight.cat.sees("ann")) == ("lane", True)


@pytest.mark.rule("A lost target")
@pytest.mark.parametrize(("stealth", "dice"), [([HIT], []), ([MISS], [HIT])])
def test_a_charge_finds_nobody_who_has_just_hidden(stealth, dice):
    fight = watched(rulings=BRAZEN)
    fight.turn(ann="hide", bob=f"charge, yard, {PUNCH_ANN}", stealth=stealth, dice=dice)
    assert (fight.bob.zone, fight.ann.injuries) == ("yard", len(dice))


def test_nobody_slips_away_from_a_charge_by_hiding_as_it_is_declared():
    assert watched().turn(ann="hide", bob=f"charge, yard, {PUNCH_ANN}", dice=[HIT]).ann.injuries


def test_an_attack_on_the_spot_lands_before_its_target_hides():
    fight = watched(bob=calm("lane", items=[SLING]), rulings=BRAZEN)
    fight.turn(ann="hide", bob="attack, sling, ann", dice=[HIT], stealth=[HIT])
    assert (fight.ann.injuries, fight.bob.sees("ann")) == (1, False)


@pytest.mark.rule("Spotted")
def test_a_spotter_tells_its_own_and_the_next_zones():
    fight = watched(bob=calm("lane", social_defence=12), cat=calm("lane"), dan=calm("square"))
    fight.turn(ann="hide", stealth=[6])
    assert [each.sees("ann") for each in (fight.bob, fight.cat, fight.dan)] == [True] * 3
    assert "bob spots ann" in fight.dan.story


@pytest.mark.rule("The untold")
@pytest.mark.parametrize(("die", "is_seen"), [(2, True), (3, False)])
def test_an_observer_too_far_to_be_told_takes_another_roll(die, is_seen):
    fight = watched(cat=calm("gate")).turn(ann="hide", stealth=[MISS, die])
    assert [roll.bonus for roll in fight.stealth_rolls] == [5, 7]
    assert (fight.bob.sees("ann"), fight.cat.sees("ann")) == (True, is_seen)


def test_of_two_enemies_who_hide_from_each_other_the_first_to_succeed_sees_the_other():
    def sights(lot):
        fight = scene(ann=red(starts="calm"), bob=calm("lane"))
        fight.turn(ann="hide", bob="hide", stealth=[HIT], every_lot=lot)
        return fight.ann.sees("bob"), fight.bob.sees("ann")

    assert {sights(0), sights(1)} == {(True, False), (False, True)}


def test_a_sneak_on_the_other_side_does_not_change_who_the_last_observer_is():
    def skilled(bonus):
        return [trait(f"skill {bonus}", needs=["Stealth"], bonus=bonus)]

    fight = watched(
        ann=red(traits=skilled(6)),
        cat=red(traits=skilled(4)),
        eve=red(),
        bob=calm("lane", social_defence=14),
        dan=calm("lane", traits=skilled(7), pockets=[COIN]),
    )
    fight.turn(
        ann="hide", cat="hide", dan="conceal, coin", eve="hide", stealth=[HIT] * 4, every_lot=0
    )
    assert defences(fight) == [("ann", 14), ("cat", 10), ("dan", 15), ("eve", 10)]
