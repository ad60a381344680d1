"""Becoming Alert, passing an alarm on, and letting it lapse."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    armour,
    blue,
    calm,
    curtains,
    edge,
    gear,
    red,
    road,
    scene,
)

ROOMS = curtains("yard lane", "lane square", "square gate")
ARMED = red(items=[BLADE])
COIN = gear("coin")
OFF_LIMITS = {"off_limits": "red"}


def house(**given):
    """No zone can be seen from another. Bob, who is not Alert, sees Ann and her blade."""
    return scene(**{"ann": ARMED, "bob": calm(), "edges": ROOMS} | given)


def alert(fight, *names):
    return [getattr(fight, name).alert for name in names]


@pytest.mark.rule("Alert")
@pytest.mark.parametrize(("starts", "defence"), [("calm", 10), ("alert", 15)])
def test_being_alert_adds_five_against_talk_and_stealth_but_not_blows(starts, defence):
    brazen = {"hide_in_plain_sight": True}
    fight = scene(ann=red("lane"), bob=blue(starts=starts), cat=red(), dan=red(), rulings=brazen)
    fight.turn(
        ann="hide",
        cat="deceptive, social attack, bob",
        dan=PUNCH_BOB,
        dice=[MISS, MISS],
        stealth=[HIT],
    )
    assert [roll.defence for roll in fight.rolls + fight.stealth_rolls] == [defence, 5, defence]


@pytest.mark.rule("Alert to another")
def test_an_alarm_about_one_intruder_is_no_help_against_the_stealth_of_another():
    fight = house(cat=red("lane")).turn()
    assert fight.bob.alarms == {"ann"}
    assert fight.turn(cat="sneak, yard", stealth=[HIT]).stealth_roll.defence == 10
    assert fight.turn(cat="deceptive, social attack, bob", dice=[MISS]).roll.defence == 15


def test_a_character_starts_with_an_alarm_about_every_enemy():
    assert scene(cat=red("gate"), dan=blue(), edges=ROOMS).bob.alarms == {"ann", "cat"}


@pytest.mark.rule("Seeing a weapon")
@pytest.mark.parametrize(
    ("sheet", "is_alarming"),
    [
        ({"items": [BLADE]}, True),
        ({"pockets": [BLADE]}, False),
        ({"items": ["shield"]}, False),
        ({"pack": [BLADE]}, False),
        ({"items": [armour("vest")]}, False),
        ({"items": [BLADE], "zone": "lane"}, False),
    ],
)
def test_an_enemys_weapon_alarms_those_who_see_it(sheet, is_alarming):
    assert house(ann=red(**sheet)).turn().bob.alert == is_alarming


@pytest.mark.rule("Seeing armour")
@pytest.mark.parametrize(
    ("sheet", "stealth", "is_alarming"),
    [
        ({"items": [armour("vest")]}, [], True),
        ({"items": [armour("vest")], "concealed": ["vest"]}, [HIT, HIT], False),
        ({"items": ["jerkin", "shield"], "pockets": [BLADE], "pack": [armour("vest")]}, [], False),
    ],
)
def test_visible_armour_alarms_where_it_is_off_limits(sheet, stealth, is_alarming):
    fight = scene(ann=red(**sheet), bob=calm("gate"), zones=road(lane={"armour_off_limits": True}))
    assert not fight.turn(stealth=stealth[:1]).bob.alert
    assert fight.turn(ann="move, lane", stealth=stealth[1:]).bob.alert == is_alarming


def test_an_allys_weapon_alarms_nobody():
    assert not house(ann=red(), cat=calm(items=[BLADE])).turn().bob.alert


def test_an_armed_enemy_who_leaves_at_once_has_still_been_seen():
    assert house().turn(ann="move, lane").bob.alert


def test_an_armed_runner_who_is_seen_only_in_passing_is_cause_for_alarm():
    fight = house(bob=calm("lane")).turn(ann="run, lane, square")
    assert "ann runs to the lane" in fight.bob.story
    assert fight.bob.alert


@pytest.mark.parametrize(("die", "is_alert"), [(MISS, True), (HIT, False)])
def test_an_armed_sneak_alarms_only_if_it_is_spotted(die, is_alert):
    assert house(bob=calm("lane")).turn(ann="sneak, lane", stealth=[die]).bob.alert == is_alert


def test_an_unarmed_sneak_who_is_spotted_alarms_nobody():
    assert not scene(bob=calm("lane")).turn(ann="hide", stealth=[MISS]).bob.alert


@pytest.mark.rule("Trespass")
@pytest.mark.parametrize(("barred", "is_alert"), [("red", True), ("blue", False)])
def test_an_enemy_is_alarming_where_its_side_may_not_go(barred, is_alert):
    fight = scene(bob=calm("gate"), zones=road(lane={"off_limits": barred}))
    assert not fight.turn().bob.alert
    assert fight.turn(ann="move, lane").bob.alert == is_alert


def test_an_enemy_is_alarming_with_its_prize_in_view():
    prize = {"carry": "coin", "carry_to": "gate"}
    fight = scene(bob=calm("lane"), zones=road(yard={"items": [COIN]}), red=prize)
    assert not fight.turn().bob.alert
    assert fight.turn(ann="equip, coin, to pocket").bob.alarms == {"ann"}


@pytest.mark.rule("Seeing an attack")
def test_an_attack_alarms_its_maker_its_target_and_onlookers_of_both_sides():
    far = {"cat": red("gate", starts="calm"), "dan": calm("gate")}
    fight = scene(ann=red(starts="calm"), bob=calm(), **far).turn(ann=PUNCH_BOB, dice=[MISS])
    assert [each.alarms for each in (fight.ann, fight.cat)] == [{"bob"}] * 2
    assert [each.alarms for each in (fight.bob, fight.dan)] == [{"ann"}] * 2


@pytest.mark.rule("Alert at once")
@pytest.mark.parametrize(
    ("order", "dice", "defence"),
    [
        (PUNCH_ANN, 2, 15),
        ("parry, unarmed", 1, 15),
        ("attack, unarmed, urn", 2, 10),
        ("rest", 1, 10),
    ],
)
def test_one_who_declares_an_attack_is_alert_in_that_turn(order, dice, defence):
    fight = scene(bob=calm(), objects={"urn": {"zone": "yard"}})
    fight.turn(ann="deceptive, social attack, bob", bob=order, dice=[MISS] * dice)
    assert fight.rolls[0].defence == defence


def test_an_attacker_has_its_alarm_and_its_free_draw_even_if_it_is_parried():
    fight = scene(bob=calm(pockets=[BLADE]), cat=red())
    fight.turn(bob=PUNCH_ANN, cat="parry, unarmed, bob", dice=[HIT])
    assert (fight.bob.alarms, fight.bob.view.decision) == ({"ann", "cat"}, "draw")


@pytest.mark.rule("Hitting the furniture")
@pytest.mark.parametrize("thing", ["door", "urn"])
def test_smashing_things_alarms_enemies_only(thing):
    fight = scene(
        ann=red(starts="calm"),
        bob=calm(),
        cat=red(starts="calm"),
        edges={"door": edge("door")},
        objects={"urn": {"zone": "yard"}},
    )
    fight.turn(ann=f"attack, unarmed, {thing}", dice=[MISS])
    assert alert(fight, "ann", "bob", "cat") == [False, True, False]


@pytest.mark.rule("Alert next turn")
def test_the_bonus_comes_in_the_turn_after_its_cause():
    fight, lie = house(), "deceptive, social attack, bob"
    assert [fight.turn(ann=lie, dice=[MISS]).roll.defence for _ in range(2)] == [10, 15]


def test_a_cause_gives_no_bonus_in_the_same_turns_refund():
    fight = house().turn(ann="guard, everything, deceptive, social attack, bob", dice=[MISS])
    assert fight.roll.defence == 10


@pytest.mark.rule("Lapse")
def test_an_alarm_lapses_for_all_three_turns_after_its_last_cause():
    fight = house(ann=red(), cat=calm("lane"), dan=calm("square"), zones=road(yard=OFF_LIMITS))
    fight.turn().turn(ann="move, lane", noises=[HIT])
    assert [alert(fight.turn(), "bob", "cat", "dan") for _ in range(4)] == [
        *[[True] * 3] * 2,
        *[[False] * 3] * 2,
    ]


def test_an_enemy_who_stays_in_sight_keeps_an_alarm_going():
    fight = house()
    assert all(fight.turn().bob.alert for _ in range(5))


@pytest.mark.rule("Word of mouth")
@pytest.mark.parametrize("posts", [("lane", "square", "gate"), ("gate", "square", "lane")])
def test_an_alarm_spreads_one_zone_a_turn_whatever_the_seats(posts):
    names = ("cat", "dan", "eve")
    fight = house(**{name: calm(zone) for name, zone in zip(names, posts, strict=True)})
    for reached in ({"lane"}, {"lane", "square"}, set(posts)):
        assert alert(fight.turn(), *names) == [zone in reached for zone in posts]


def test_an_alarm_does_not_cross_an_empty_zone():
    assert not house(cat=calm("square")).turn().turn().cat.alert


@pytest.mark.rule("Runners")
def test_one_who_runs_off_alarms_those_near_its_new_place():
    assert house(cat=calm("gate")).turn(bob="run, lane, square").cat.alarms == {"ann"}


@pytest.mark.rule("Separate alarms")
def test_each_intruder_has_an_alarm_of_its_own():
    fight = house(cat=red("gate", items=[BLADE]), dan=calm("gate"), eve=red(), fay=calm("lane"))
    fight.turn()
    assert [each.alarms for each in (fight.bob, fight.fay, fight.dan)] == [
        {"ann"},
        {"ann"},
        {"cat"},
    ]


@pytest.mark.rule("Word of the place")
def test_an_alarm_says_where_the_intruder_was_seen():
    fight = house(ann=red(items=[BLADE]), bob=calm("square"), cat=calm("gate"))
    fight.turn(ann="move, lane", noises=[HIT])
    assert fight.cat.view_of("ann").zone == "yard"
    known = fight.turn(ann="move, square", noises=[HIT]).cat.view_of("ann")
    assert (known.seen, known.zone, known.last_seen) == (False, "square", 2)


def test_stale_word_does_not_replace_what_one_has_seen_since():
    fight = house(cat=calm("lane")).turn(ann="move, lane").turn(ann="move, square")
    assert fight.cat.view_of("ann").zone == "square"


@pytest.mark.rule("The dead tell nobody")
@pytest.mark.parametrize(("die", "is_told"), [(MISS, True), (HIT, False)])
def test_a_sentry_who_falls_passes_nothing_on(die, is_told):
    fight = house(bob=calm(max_injuries=1), cat=calm("lane"))
    assert fight.turn(ann=PUNCH_BOB, dice=[die], noises=[HIT]).cat.alert == is_told


@pytest.mark.rule("Keeping the peace")
def test_the_peaceful_attack_only_those_who_have_alarmed_them():
    fight = house(cat=red(), blue={"peaceful": True})
    assert fight.bob.choices() & {"attack", "grab", "parry", "friendly"} == {"friendly"}
    assert fight.turn().bob.choices("attack, unarmed") == {"ann"}


def test_a_side_that_is_not_peaceful_needs_no_alarm_to_attack():
    assert scene(bob=calm()).turn(bob=PUNCH_ANN, dice=[HIT]).ann.injuries == 1


@pytest.mark.rule("Keeping to a beat")
@pytest.mark.parametrize(
    ("starts", "zone", "ways"),
    [
        ("calm", "lane", {"square"}),
        ("alert", "lane", {"yard", "square"}),
        ("calm", "gate", {"square", "loft"}),
    ],
)
def test_only_an_alarm_takes_a_character_off_its_beat(starts, zone, ways):
    fight = scene(
        bob=blue(zone, starts=starts, beat=["lane", "square"]), zones=road(loft={"exits": ["gate"]})
    )
    assert fight.bob.choices("move") == ways


@pytest.mark.rule("At ease")
@pytest.mark.parametrize(
    ("peaceful", "starts", "may"),
    [(True, "calm", False), (True, "alert", True), (False, "calm", True)],
)
def test_the_peaceful_do_not_skulk_without_cause(peaceful, starts, may):
    fight = house(bob=blue("gate", starts=starts), blue={"peaceful": peaceful})
    assert fight.bob.choices() & {"hide", "sneak"} == ({"hide", "sneak"} if may else set())
