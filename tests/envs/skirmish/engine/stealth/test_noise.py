"""Noise: fights, talk, yells and bells."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_BOB,
    able_to,
    blue,
    calm,
    curtains,
    red,
    road,
    scene,
    weapon,
)

GUARD = "guard, everything"
LIE = "deceptive, social attack, bob"
ROOMS = curtains("yard lane", "lane square", "square gate")
DEAF = able_to("Deaf")
BELL = {"gong": {"zone": "yard", "bell": 6, "max_injuries": 1}}


def house(**given):
    """Cat, who is not Alert, is two rooms from Ann and Bob. A quiet noise there needs a 9."""
    return scene(**{"cat": calm("square"), "edges": ROOMS} | given)


def heard(listener):
    return f"{listener.role} hears a noise" in listener.story


def needs(die, setting, **turn):
    """Whether Cat hears a roll one below this, and not this one."""
    outcomes = [heard(setting().turn(noises=[face], **turn).cat) for face in (die - 1, die)]
    return outcomes == [True, False]


@pytest.mark.rule("Disturbance")
@pytest.mark.parametrize(
    ("die", "hearers"), [(12, [True, True]), (13, [True, False]), (14, [False, False])]
)
def test_one_die_for_a_zone_is_heard_by_each_whose_number_it_misses(die, hearers):
    fight = house(dan=calm("gate"), eve=red())
    fight.turn(ann=PUNCH_BOB, eve=PUNCH_BOB, dice=[MISS, MISS], noises=[die])
    assert [heard(fight.cat), heard(fight.dan)] == hearers


@pytest.mark.parametrize("given", [{"cat": blue("square")}, {"edges": {}}], ids=["knows", "sees"])
def test_no_die_is_rolled_for_one_who_would_learn_nothing(given):
    assert not heard(house(**given).turn(ann=PUNCH_BOB, dice=[MISS]).cat)


@pytest.mark.rule("Footsteps")
@pytest.mark.parametrize(
    ("order", "die"), [("move, lane", 10), ("run, lane, loft", 9), ("equip, blade, to hand", 9)]
)
def test_any_other_action_is_a_noise_at_no_penalty_where_it_ends(order, die):
    def setting():
        return house(
            ann=red(pockets=[BLADE]), zones=road(loft={}), edges=ROOMS | curtains("lane loft")
        )

    assert needs(die, setting, ann=order)


@pytest.mark.parametrize(
    ("order", "stealth"), [("wait", []), ("rest", []), (GUARD, []), ("conceal, blade", [MISS])]
)
def test_waiting_resting_guarding_and_stealth_make_no_noise(order, stealth):
    assert not heard(house(ann=red(pockets=[BLADE])).turn(ann=order, stealth=stealth).cat)


@pytest.mark.rule("Heard coming")
@pytest.mark.parametrize(
    ("given", "alarms"),
    [
        ({}, set()),
        ({"ann": red(profile="knight")}, {"ann"}),
        ({"zones": road(lane={"off_limits": "red"})}, {"ann"}),
    ],
)
def test_an_enemy_who_is_heard_is_placed_and_alarms_if_the_sight_of_it_would(given, alarms):
    cat = house(bob=calm("gate"), **given).turn(ann="move, lane", noises=[MISS]).cat
    assert (cat.view_of("ann").zone, cat.alarms) == ("lane", alarms)


def test_being_alert_to_someone_else_does_not_sharpen_the_ears():
    def setting():
        return house(bob=blue(), dan=red("square", items=[BLADE])).turn()

    assert setting().cat.alert
    assert needs(10, setting, ann="move, lane")


def test_each_noisy_zone_has_a_roll_of_its_own():
    fight = house(dan=red("gate", starts="calm"), objects={"urn": {"zone": "gate"}})
    fight.turn(ann=PUNCH_BOB, dan="attack, unarmed, urn", dice=[MISS, MISS], noises=[HIT, MISS])
    assert fight.cat.alarms == {"dan"}


def test_a_noise_is_rolled_for_the_zone_that_a_charge_ends_in():
    def setting():
        return house(bob=blue("lane"), edges=curtains("lane square"))

    assert needs(15, setting, ann=f"charge, lane, {PUNCH_BOB}", dice=[MISS])


def test_the_makers_of_a_noise_are_not_told_of_the_roll_or_who_heard():
    fight = house().turn(ann=PUNCH_BOB, dice=[MISS], noises=[MISS])
    assert "noise" not in fight.ann.story + fight.bob.story
    assert fight.cat.story.startswith("cat hears a noise from the yard.\ncat is Alert now.")


@pytest.mark.rule("Noise of a fight")
@pytest.mark.parametrize("order", [PUNCH_BOB, LIE, "knock, unarmed, bob", "parry, unarmed, bob"])
def test_any_attack_is_a_noise_at_minus_five(order):
    assert needs(14, house, ann=order, dice=[MISS])


def test_an_attack_in_the_refund_is_a_noise_too():
    assert needs(14, house, ann=f"{GUARD}, {PUNCH_BOB}", dice=[MISS])


@pytest.mark.rule("Loud")
@pytest.mark.parametrize(("traits", "die"), [([], 18), (DEAF, 14)])
def test_a_loud_weapon_takes_four_more_except_against_the_deaf(traits, die):
    def setting():
        return house(ann=red(items=[weapon("gun", "Loud")]), cat=calm("square", traits=traits))

    assert needs(die, setting, ann="attack, gun, bob", dice=[MISS])


def test_two_loud_things_are_no_louder_than_one():
    def setting():
        return house(ann=red(items=[weapon("gun", "Loud")]))

    assert needs(18, setting, ann="attack, gun, bob", bob="yell", dice=[MISS])


@pytest.mark.rule("Muffling")
@pytest.mark.parametrize(
    ("zone", "sound", "die"), [("lane", 0, 15), ("gate", 0, 13), ("gate", 2, 7), ("square", 9, 4)]
)
def test_distance_and_up_to_ten_for_barriers_keep_a_noise_in(zone, sound, die):
    def setting():
        return house(cat=calm(zone), edges=curtains(*ROOMS, sound=sound))

    assert needs(die, setting, ann=PUNCH_BOB, dice=[MISS])


def test_light_counts_against_a_listener_who_can_see_the_zone():
    def setting():
        zones = road(lane={"light": 3})
        return house(bob=blue("lane"), zones=zones, edges=curtains("yard lane"))

    assert needs(17, setting, bob="yell")


def test_a_noise_takes_the_easiest_way():
    def setting():
        edges = curtains("yard lane", sound=9) | curtains("yard square")
        return house(edges=edges, cat=calm("lane"))

    assert needs(14, setting, ann=PUNCH_BOB, dice=[MISS])


@pytest.mark.rule("What is heard")
def test_a_listener_learns_of_enemies_who_fought_and_of_what_its_allies_know():
    fight = house(bob=calm(), dan=red()).turn(ann=PUNCH_BOB, dice=[MISS], noises=[MISS])
    assert fight.cat.alarms == {"ann"}
    fight = house(dan=red()).turn(bob="attack, unarmed, ann", dice=[MISS], noises=[MISS])
    assert fight.cat.alarms == {"ann", "dan"}


@pytest.mark.rule("Overheard talk")
def test_talk_gives_away_a_place_and_alarms_nobody():
    fight = house(ann=red("lane"), bob=calm()).turn(ann="move, yard", noises=[HIT])
    assert fight.cat.view_of("ann").zone == "lane"
    fight.turn(ann=LIE, dice=[MISS], noises=[MISS])
    assert (fight.cat.view_of("ann").zone, fight.cat.alert) == ("yard", False)


@pytest.mark.rule("Yell")
def test_a_yell_is_free_but_rules_out_stealth():
    assert needs(13, house, bob="yell, rest")
    fight = house(ann=red("lane"))
    assert fight.bob.choices() - fight.bob.choices("yell") == {"yell", "hide", "sneak"}
    assert fight.turn(bob="yell, rest", noises=[MISS]).cat.alarms == {"ann"}


@pytest.mark.parametrize(
    ("given", "is_offered"),
    [
        ({"cat": blue("square")}, True),
        ({"cat": calm()}, True),
        ({"cat": blue()}, False),
        ({"bob": calm()}, False),
    ],
)
def test_only_the_alert_with_someone_to_warn_can_yell(given, is_offered):
    assert ("yell" in house(**given).bob.choices()) == is_offered


@pytest.mark.rule("Guards yell")
def test_a_guard_yells_at_an_intruder_unless_it_is_taken_by_surprise():
    fight = house(ann=red(items=[BLADE]), bob=calm(yells=True)).turn(noises=[MISS])
    assert ("bob yells" in fight.ann.story, fight.cat.alarms) == (True, {"ann"})
    fight = house(ann=red("lane", items=[BLADE]), bob=calm(yells=True))
    fight.turn(ann="sneak, yard", stealth=[HIT]).turn(ann="rest")
    assert ("yells" in fight.ann.story, fight.cat.alert) == (False, False)
    assert fight.turn(noises=[MISS]).cat.alert


def test_a_guard_does_not_yell_at_someone_harmless_or_with_nobody_to_warn():
    assert "yells" not in house(bob=calm(yells=True)).turn().ann.story
    assert "yells" not in scene(bob=blue(yells=True), cat=blue()).turn().ann.story


@pytest.mark.rule("Bell")
def test_the_alert_can_ring_a_bell_in_their_zone():
    fight = house(objects=BELL, dan=blue("lane"), eve=calm())
    assert "ring" in fight.bob.choices() - fight.dan.choices() - fight.eve.choices()
    assert needs(19, lambda: house(objects=BELL), bob="ring")
    assert house(objects=BELL).turn(bob="ring", noises=[MISS]).cat.alarms == {"ann"}


def test_a_bell_is_no_louder_to_the_deaf_than_any_other_stir():
    assert needs(9, lambda: house(objects=BELL, cat=calm("square", traits=DEAF)), bob="ring")


@pytest.mark.parametrize("kind", ["parry", "grab"])
def test_a_ringer_who_is_parried_or_grabbed_rings_nothing(kind):
    fight = house(objects=BELL).turn(
        ann=f"{kind}, unarmed, bob", bob="ring", dice=[HIT], noises=[14]
    )
    assert not fight.cat.alert


def test_a_bell_rung_in_the_refund_is_heard_after_an_unheard_yell():
    fight = house(objects=BELL).turn(bob=f"yell, {GUARD}, ring", noises=[15])
    assert fight.cat.alert


@pytest.mark.rule("Breaking a bell")
def test_a_bell_that_is_broken_first_is_silent():
    fight = house(objects=BELL)
    fight.turn(ann="attack, unarmed, gong", bob="ring", dice=[HIT], noises=[14])
    assert (fight.ann.view.barriers["gong"].broken, fight.cat.alert) == (True, False)
    assert "ring" not in fight.bob.choices()


def test_a_guard_can_shield_a_bell():
    fight = scene(objects=BELL).turn(ann="attack, unarmed, gong", bob="guard, gong", dice=[HIT])
    assert (fight.bob.injuries, fight.ann.view.barriers["gong"].damage) == (1, 0)
