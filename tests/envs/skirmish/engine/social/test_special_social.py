"""Prevent Alarm, Distract, the social Parry, Social Surprise and Disguise."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    TROOPER,
    able_to,
    armour,
    blue,
    calm,
    clothing,
    curtains,
    gear,
    red,
    road,
    scene,
    weapon,
)

GUARD = "guard, everything"
SOOTHE = "deceptive, prevent alarm, bob"
DISTRACT = "deceptive, distract, bob"
RETORT = "deceptive, social parry, bob"
LULL = "deceptive, social surprise, bob"
POSE = "deceptive, disguise, bob"
COIN, VEST, CLUB = gear("coin"), armour("vest"), weapon("club")
ARMED = red(items=[BLADE])
JUST_ALERT = blue(starts="newly alert")
BELL = {"gong": {"zone": "yard", "bell": 6}}
PRIZE = {"carry": "coin", "carry_to": "gate"}


def is_calm(fighter):
    return any(each.startswith("calmed by") for each in fighter.conditions)


def calmed(**given):
    """Ann, who is armed, has just calmed Bob."""
    return scene(**{"ann": ARMED, "bob": calm()} | given).turn(ann=SOOTHE, dice=[HIT])


def fooled(**given):
    return scene(**{"bob": calm()} | given).turn(ann=POSE, dice=[HIT])


def is_fooled(fight, name="bob"):
    return "believes your disguise" in fight.ann.view_of(name).conditions


def roll_of(order, **given):
    return scene(**{"bob": calm()} | given).turn(ann=order, dice=[MISS]).roll


@pytest.mark.parametrize(
    ("manner", "kinds"),
    [
        ("friendly", {"prevent alarm", "social surprise"}),
        ("scary", {"distract", "social parry"}),
        ("seductive", {"prevent alarm", "distract", "social parry", "social surprise"}),
        ("deceptive", {"prevent alarm", "distract", "social parry", "social surprise", "disguise"}),
    ],
)
def test_each_manner_has_its_own_special_attacks(manner, kinds):
    assert scene(bob=calm()).ann.choices(manner) == {"social attack", *kinds}


@pytest.mark.parametrize("order", [SOOTHE, DISTRACT, RETORT, LULL, POSE])
def test_no_special_social_attack_injures(order):
    assert scene(bob=calm()).turn(ann=order, dice=[HIT]).bob.injuries == 0


@pytest.mark.rule("Prevent Alarm")
@pytest.mark.parametrize(("die", "works"), [(MISS, False), (HIT, True)])
def test_the_calmed_are_not_alert_tell_nobody_and_start_no_fight(die, works):
    fight = scene(ann=ARMED, bob=calm(), cat=calm("lane"), edges=curtains("yard lane"))
    fight.turn(ann=SOOTHE, dice=[die], noises=[HIT])
    assert [fight.bob.alert, fight.cat.alert, "attack" in fight.bob.choices()] == [not works] * 3
    assert fight.bob.choices() >= {"move", "guard", "scary"}
    assert not fight.ann.surprises("bob")


def test_a_calmed_guard_still_blocks_and_does_not_yell():
    fight = calmed(bob=calm(yells=True), cat=red())
    assert "yells" not in fight.ann.story
    assert fight.turn(ann=SOOTHE, bob=GUARD, cat="move, lane").cat.zone == "yard"


def test_a_whole_group_is_calmed_with_one_die():
    fight, order = scene(ann=ARMED, bob=calm(count=3, **TROOPER)), "deceptive, prevent alarm, yard"
    assert fight.turn(ann=order, dice=[HIT]).roll.bonus == -3
    assert all(map(is_calm, fight.turn(ann=order).all("bob")))


@pytest.mark.rule("Ignoring Alert")
@pytest.mark.parametrize(
    ("order", "defence"), [(SOOTHE, 10), (DISTRACT, 10), (RETORT, 10), (LULL, 15), (POSE, 15)]
)
def test_three_special_attacks_ignore_the_alert_bonus(order, defence):
    assert roll_of(order, bob=JUST_ALERT).defence == defence


@pytest.mark.rule("In time to calm")
def test_it_is_too_late_to_calm_after_the_first_turn_of_being_alert():
    fight = scene(ann=ARMED, bob=calm())
    offered = ["prevent alarm" in fight.ann.choices("friendly")]
    offered += ["prevent alarm" in fight.turn().ann.choices("friendly") for _ in range(2)]
    assert offered == [True, True, False]


@pytest.mark.rule("Hard to calm")
def test_each_equipped_enemy_in_view_makes_calming_harder():
    fight = scene(
        ann=ARMED,
        bob=calm(),
        cat=red("lane", items=[VEST]),
        dan=red("lane", items=[VEST]),
        eve=red("square", items=[BLADE]),
        fay=red(),
        gus=calm(items=[BLADE]),
        edges=curtains("lane square"),
    )
    fight.turn(dan="hide", stealth=[HIT])
    fight.turn(ann="friendly, prevent alarm, bob", dan="hide", dice=[MISS])
    assert fight.roll.bonus == -2 - 2  # the blade in a friendly hand; Ann and Cat


@pytest.mark.rule("Suspicion")
@pytest.mark.parametrize("spotter", ["bob", "dan"])
def test_a_sneak_who_was_just_spotted_makes_calming_harder(spotter):
    watchers = {"bob": calm(), "dan": calm()} | {spotter: calm(social_defence=12)}
    fight = scene(cat=red("lane"), **watchers).turn(cat="hide", stealth=[MISS])
    assert [fight.turn(ann=SOOTHE, dice=[MISS]).roll.bonus for _ in range(2)] == [-3, 0]


@pytest.mark.rule("Keeping calm")
def test_calm_lasts_without_rolls_until_it_gets_harder_or_is_let_go():
    fight = calmed(cat=red(pack=[CLUB]))
    assert is_calm(fight.turn(ann=SOOTHE).turn(ann=SOOTHE, cat="equip, club, to hand").bob)
    assert is_calm(fight.turn(ann=SOOTHE, dice=[HIT]).turn(ann=SOOTHE).bob)
    bob = fight.turn(ann="rest").bob
    assert (is_calm(bob), bob.alert) == (False, True)


@pytest.mark.rule("Wearing thin")
@pytest.mark.parametrize(("rulings", "turns"), [({}, 3), ({"calm_turns": 1}, 1)])
def test_a_calm_is_rolled_again_every_third_turn(rulings, turns):
    fight = calmed(rulings=rulings)
    for die in (HIT, MISS):
        for _ in range(turns - 1):
            assert is_calm(fight.turn(ann=SOOTHE).bob)
        assert is_calm(fight.turn(ann=SOOTHE, dice=[die]).bob) == (die == HIT)


def test_one_who_has_only_now_drawn_back_its_fist_can_still_be_calmed():
    fight = scene(bob=calm(), cat=red()).turn(
        ann=SOOTHE, bob="attack, unarmed, cat", dice=[HIT] * 2
    )
    assert (is_calm(fight.bob), fight.cat.injuries) == (True, 1)


def test_a_second_roll_that_misses_ends_the_calm():
    fight = calmed(cat=red(pack=[CLUB])).turn(ann=SOOTHE, cat="equip, club, to hand")
    assert fight.turn(ann=SOOTHE, dice=[MISS]).bob.alert


@pytest.mark.rule("Calm broken")
@pytest.mark.parametrize("is_new", [True, False], ids=["fails", "ends"])
@pytest.mark.parametrize(
    ("order", "dice", "stealth"),
    [
        (PUNCH_BOB, [MISS], []),
        ("attack, unarmed, dan", [MISS], []),
        ("steal, coin", [], [MISS]),
        ("move, lane", [], []),
    ],
)
def test_violence_theft_or_nearing_a_goal_breaks_a_calm(is_new, order, dice, stealth):
    given = {"cat": red(), "dan": calm(), "zones": road(yard={"items": [COIN]})}
    given |= {"ann": ARMED, "bob": calm(), "red": {"carry": "coin", "carry_to": "lane"}}
    fight = scene(**given) if is_new else calmed(**given)
    fight.turn(ann=SOOTHE, cat=order, dice=[HIT] * is_new + dice, stealth=stealth)
    assert (is_calm(fight.bob), fight.bob.alert) == (False, True)


@pytest.mark.parametrize(
    ("order", "luck"),
    [
        ("scary, social attack, bob", {"dice": [HIT]}),
        ("steal, coin", {"stealth": [HIT]}),
        ("move, lane", {}),
    ],
)
def test_talk_an_unnoticed_theft_and_a_stroll_do_not(order, luck):
    fight = calmed(cat=red(), zones=road(yard={"items": [COIN]}))
    assert is_calm(fight.turn(ann=SOOTHE, cat=order, **luck).bob)


def test_a_calm_that_is_broken_at_once_silences_no_bell():
    fight = scene(bob=JUST_ALERT, cat=red(), objects=BELL)
    fight.turn(ann=SOOTHE, bob="ring", cat=PUNCH_BOB, dice=[HIT, MISS])
    assert "bob sounds" in fight.ann.story


def test_a_calm_that_is_broken_at_once_gives_no_second_chance():
    fight = scene(bob=JUST_ALERT, cat=red()).turn(ann=SOOTHE, cat=PUNCH_BOB, dice=[HIT, MISS])
    assert "prevent alarm" not in fight.ann.choices("friendly")


@pytest.mark.rule("A silenced bell")
@pytest.mark.parametrize(("die", "rings"), [(MISS, True), (HIT, False)])
def test_a_ringer_who_is_calmed_leaves_the_bell_alone(die, rings):
    fight = scene(bob=JUST_ALERT, objects=BELL).turn(ann=SOOTHE, bob="ring", dice=[die])
    assert ("bob sounds" in fight.ann.story) == rings


@pytest.mark.rule("Distract")
@pytest.mark.parametrize(("die", "defence"), [(MISS, 16), (HIT, 10)])
def test_the_distracted_observe_nothing_for_one_turn(die, defence):
    fight = scene(bob=calm(social_defence=16), cat=red("lane"), dan=calm())
    fight.turn(ann=DISTRACT, cat="hide", dice=[die], stealth=[HIT])
    assert (fight.stealth_roll.defence, fight.bob.sees("cat")) == (defence, False)
    fight.turn(cat="hide", stealth=[HIT] * (die == HIT))
    assert [roll.defence for roll in fight.stealth_rolls] == [16] * (die == HIT)


def test_with_every_observer_distracted_no_roll_is_needed():
    fight = scene(bob=calm(), cat=red("lane")).turn(ann=DISTRACT, cat="sneak, yard", dice=[HIT])
    assert (fight.cat.zone, fight.bob.sees("cat")) == ("yard", False)


@pytest.mark.parametrize(("die", "noises"), [(MISS, [MISS]), (HIT, [])])
def test_the_distracted_hear_nothing(die, noises):
    urn = {"urn": {"zone": "lane"}}
    fight = scene(bob=calm(), cat=red("lane"), objects=urn, edges=curtains("yard lane"))
    fight.turn(ann=DISTRACT, cat="attack, unarmed, urn", dice=[die, MISS], noises=noises)
    assert fight.bob.alert == bool(noises)


@pytest.mark.rule("Social Parry")
def test_a_retort_cancels_one_action_from_afar_and_tires_like_a_parry():
    fight = scene(bob=blue("lane"), cat=blue("lane"))
    fight.turn(ann=RETORT, bob="move, yard", cat="move, yard", dice=[10])
    assert (fight.bob.zone, fight.cat.zone) == ("lane", "yard")
    assert fight.ann.was_offered("parry") == {"wait", "bob", "cat"}
    assert fight.turn(ann="parry, unarmed, cat", dice=[MISS]).roll.bonus == -4
    assert fight.turn(ann=RETORT, dice=[MISS]).roll.bonus == -8


def test_a_retort_and_a_parry_can_cancel_each_other():
    fight = scene(cat=blue()).turn(ann=RETORT, bob="parry, unarmed, ann", dice=[HIT, HIT])
    assert fight.ann.story.count("is parried") == 2


def test_a_blind_retort_names_one_target_when_it_is_declared():
    fight = scene(cat=blue(), rulings={"parry": "blind"})
    assert fight.ann.choices("scary, social parry") == {"bob", "cat"}
    assert not fight.turn(ann=RETORT, bob=PUNCH_ANN, dice=[HIT]).ann.injuries


def test_a_refund_cannot_be_spent_on_a_retort():
    fight = scene().turn(ann=f"{GUARD}, scary, distract, bob", dice=[MISS])
    assert fight.ann.was_offered("social_attack") == {"social attack", "distract"}


@pytest.mark.rule("Social Surprise")
def test_a_lulled_target_is_unready_towards_the_speaker_for_the_next_turn():
    fight = scene(cat=red()).turn(ann=LULL, bob=PUNCH_ANN, dice=[HIT, HIT])
    assert (fight.ann.injuries, fight.bob.choices("attack, unarmed")) == (1, {"cat"})
    assert ["assassinate" in each.choices() for each in (fight.ann, fight.cat)] == [True, False]
    assert not fight.turn().ann.surprises("bob")


def test_two_who_lull_each_other_at_once_can_do_nothing_to_each_other():
    fight = scene().turn(ann=LULL, bob="deceptive, social surprise, ann", dice=[HIT, HIT])
    assert not (fight.ann.choices() | fight.bob.choices()) & {"attack", "assassinate", "scary"}


def test_an_assassination_does_not_overflow_to_a_trooper_who_is_ready():
    fight = scene(bob=calm(count=3, **TROOPER)).turn(ann=LULL, dice=[HIT])
    assert fight.ann.choices("assassinate, unarmed") == {"bob"}
    assert fight.turn(ann="assassinate, unarmed, bob", dice=[HIT]).down("bob") == 1


@pytest.mark.rule("Disarming looks")
@pytest.mark.parametrize("manner", ["friendly", "seductive", "deceptive"])
@pytest.mark.parametrize(("items", "bonus"), [([], 2), ([VEST], 0), ([BLADE], -2)])
def test_looks_count_once_for_a_social_surprise(manner, items, bonus):
    assert roll_of(f"{manner}, social surprise, bob", ann=red(items=items)).bonus == bonus


@pytest.mark.rule("No second surprise")
def test_someone_who_is_already_unready_cannot_be_lulled():
    fight = scene(cat=blue(), dan=red()).turn(ann=LULL, dice=[HIT])
    assert fight.ann.choices("friendly, social surprise") == {"cat"}
    assert "bob" in fight.dan.choices("friendly, social surprise")


@pytest.mark.rule("Disguise")
def test_one_who_is_fooled_forgets_its_alarm_and_lets_the_wearer_by():
    fight = fooled(ann=ARMED, bob=blue(), cat=red(), zones=road(lane={"off_limits": "red"}))
    assert fight.bob.alarms == {"cat"}
    fight.turn(ann="move, lane", bob=GUARD, cat="move, lane")
    assert (fight.ann.zone, fight.cat.zone, fight.bob.alarms) == ("lane", "yard", {"cat"})


def test_a_disguise_lasts_without_upkeep_and_against_word_of_mouth():
    fight = fooled(ann=ARMED, cat=calm()).turn().turn()
    assert (fight.bob.alarms, fight.cat.alarms) == (set(), {"ann"})


def test_the_duped_are_not_alarmed_when_an_ally_attacks_the_wearer():
    fight = fooled(cat=blue()).turn(cat=PUNCH_ANN, dice=[MISS])
    assert (is_fooled(fight), fight.bob.alarms) == (True, set())


@pytest.mark.rule("Too late for a disguise")
@pytest.mark.parametrize(
    "orders",
    [{"ann": PUNCH_BOB}, {"ann": "attack, unarmed, cat"}, {"bob": PUNCH_ANN}, {"cat": PUNCH_ANN}],
)
def test_a_disguise_is_no_use_on_one_whose_alarm_comes_from_a_fight(orders):
    fight = scene(cat=blue(), dan=red())
    assert "disguise" in fight.ann.choices("deceptive")
    fight.turn(**orders, dice=[MISS])
    assert ["disguise" in each.choices("deceptive") for each in (fight.ann, fight.dan)] == [
        False,
        True,
    ]


def test_word_of_a_fight_rules_out_a_disguise_until_the_alarm_lapses():
    fight = scene(cat=blue("lane"), edges=curtains("yard lane"))
    fight.turn(ann=PUNCH_BOB, dice=[MISS]).turn(ann="move, lane")
    offered = ["disguise" in fight.ann.choices("deceptive")]
    offered += ["disguise" in fight.turn().ann.choices("deceptive") for _ in range(2)]
    assert offered == [False, False, True]


@pytest.mark.rule("Turning on the wearer")
def test_one_who_attacks_the_wearer_stops_believing_it():
    fight = fooled().turn(bob=PUNCH_ANN, dice=[MISS])
    assert (is_fooled(fight), fight.bob.alarms, fight.bob.alert) == (False, {"ann"}, True)


def uniform(name, slot, disguise):
    return clothing(name, slots=slot, disguise=disguise)


@pytest.mark.rule("The right clothes")
@pytest.mark.parametrize(
    ("sheet", "traits", "bonus"),
    [
        ({"items": [uniform("tabard", "main", 2), uniform("cap", "hat", 1)]}, [], 3),
        ({"items": [uniform("tabard", "main", 3), uniform("cap", "hat", 3)]}, [], 4),
        ({"pockets": [uniform("cap", "hat", 3)]}, [], 0),
        ({"items": [uniform("cap", "hat", 3)]}, able_to("Blind"), 0),
    ],
)
def test_a_uniform_that_is_worn_and_seen_helps_by_up_to_four(sheet, traits, bonus):
    assert roll_of(POSE, ann=red(**sheet), bob=calm(traits=traits)).bonus == bonus


def test_a_concealed_uniform_is_no_help():
    fight = scene(ann=red(items=[uniform("cap", "hat", 3)], concealed=["cap"]), bob=calm())
    assert fight.turn(ann=POSE, dice=[MISS], stealth=[HIT]).roll.bonus == 0


@pytest.mark.rule("A familiar face")
@pytest.mark.parametrize("familiarity", [1, 4])
def test_familiarity_counts_against_a_disguise_and_no_other_lie(familiarity):
    bob = calm(familiarity=familiarity)
    assert (roll_of(POSE, bob=bob).bonus, roll_of(DISTRACT, bob=bob).bonus) == (-familiarity, 0)


@pytest.mark.rule("Unmasked")
@pytest.mark.parametrize(
    ("order", "luck"),
    [
        ("attack, unarmed, cat", {"dice": [MISS]}),
        ("steal, coin", {"stealth": [MISS]}),
        ("equip, coin, to hand", {}),
    ],
)
def test_a_disguise_ends_for_those_who_see_the_wearer_misbehave(order, luck):
    zones, edges = road(yard={"items": [COIN]}), curtains("lane square", "square gate")
    fight = scene(bob=calm(), cat=calm(), dan=calm("lane"), zones=zones, edges=edges, red=PRIZE)
    fight.turn(ann="deceptive, disguise, everything", dice=[HIT] * 3)
    fight.turn(dan="move, square").turn(ann=order, **luck)
    assert (is_fooled(fight), fight.bob.alarms) == (False, {"ann"})
    fight.turn(dan="move, lane", ann="drop, coin" if fight.ann.items else "rest")
    assert is_fooled(fight, "dan")


def test_a_disguise_survives_talk_and_an_unnoticed_theft():
    fight = fooled(zones=road(yard={"items": [COIN]}), red=PRIZE)
    fight.turn(ann="scary, social attack, bob", dice=[HIT]).turn(ann="steal, coin", stealth=[HIT])
    assert is_fooled(fight)


@pytest.mark.parametrize("wearer_first", [True, False])
def test_a_disguise_does_not_stop_a_blow_declared_in_the_same_turn(wearer_first):
    wearer, other = ("ann", "bob") if wearer_first else ("bob", "ann")
    orders = {wearer: f"deceptive, disguise, {other}", other: f"attack, unarmed, {wearer}"}
    assert getattr(scene().turn(**orders, dice=[HIT, HIT]), wearer).injuries == 1
