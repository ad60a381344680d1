"""Social attacks: their rolls, audiences and manners."""

from fractions import Fraction

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    SHIRT,
    SLING,
    TROOPER,
    able_to,
    armour,
    blue,
    calm,
    curtains,
    edge,
    gear,
    red,
    scene,
    trait,
    weapon,
)

VEST = armour("vest", "Metal", defence="Armour 4")
MAN, WOMAN = {"keywords": ["Male"]}, {"keywords": ["Female"]}


def lie(audience="bob"):
    return f"deceptive, social attack, {audience}"


def roll_of(manner="deceptive", **given):
    """Ann's social attack on Bob, who is not Alert."""
    fight = scene(**{"bob": calm()} | given)
    return fight.turn(ann=f"{manner}, social attack, bob", dice=[MISS]).roll


def knack(bonus, *needs, **keys):
    return [trait("knack", needs=list(needs), bonus=bonus, **keys)]


@pytest.mark.rule("Social attack")
@pytest.mark.parametrize(("die", "injuries"), [(9, 0), (10, 1)])
def test_a_social_attack_deals_one_injury_before_its_target_moves(die, injuries):
    fight = scene(bob=calm(defence=19), edges=curtains("yard lane"))
    fight.turn(ann=lie(), bob="move, lane", dice=[die], noises=[HIT])
    assert (fight.roll, fight.bob.injuries) == ((die, 0, 10), injuries)
    assert ("social injuries: 1" in fight.bob.conditions) == bool(injuries)


@pytest.mark.parametrize(("starts", "faces"), [("calm", 11), ("alert", 6)])
def test_the_odds_shown_for_a_social_attack_are_the_true_ones(starts, faces):
    fight = scene(bob=blue(starts=starts))
    assert fight.ann.view_of("bob").social_odds == faces / 20
    assert fight.odds(lambda end: end.bob.injuries, ann=lie()) == Fraction(faces, 20)


def test_neither_allies_nor_furniture_can_be_addressed():
    fight = scene(cat=red(), edges={"door": edge("door")}, objects={"urn": {"zone": "yard"}})
    assert fight.ann.choices("friendly, social attack") == {"bob"}


def test_the_grabbed_cannot_talk_their_way_out():
    assert "friendly" not in scene().turn(bob="grab, unarmed, ann", dice=[HIT]).ann.choices()


def test_a_parry_cancels_a_social_attack():
    assert not scene().turn(ann=lie(), bob="parry, unarmed, ann", dice=[HIT]).bob.injuries


@pytest.mark.rule("Social keywords")
@pytest.mark.filterwarnings("ignore:.*a Social Defence lacks")
@pytest.mark.parametrize(
    ("keyword", "items", "bonus"), [("Noble", [], 3), ("Flesh", [], 0), ("Metal", [VEST], 0)]
)
def test_only_a_characters_own_keywords_are_on_its_social_defence(keyword, items, bonus):
    ann = red(traits=knack(f"+3 vs {keyword}", "Social"), items=[weapon("sabre", bonus=5)])
    assert roll_of(ann=ann, bob=calm(keywords=["Noble"], items=items)) == (MISS, bonus, 10)


def test_a_weapons_effects_do_not_come_with_a_social_attack():
    fight = scene(ann=red(items=[weapon("maul", "Knock", "Kill", devastating=2)]))
    fight.turn(ann=lie(), dice=[HIT])
    assert (fight.bob.injuries, fight.bob.conditions) == (1, ("social injuries: 1",))


@pytest.mark.rule("Social skill")
@pytest.mark.parametrize(
    ("needs", "bonus"), [(["Social"], 2), (["Deceptive"], 2), (["Scary"], 0), ([], 0)]
)
def test_only_what_is_meant_for_talk_helps_with_it_or_against_it(needs, bonus):
    stubborn = trait("stubborn", defence=4, social_defence=[1, "+2 vs Deceptive", "+4 vs Scary"])
    roll = roll_of(ann=red(traits=knack(2, *needs)), bob=calm(traits=[stubborn]))
    assert roll == (MISS, bonus, 13)


def test_a_social_skill_does_not_help_a_punch():
    fight = scene(ann=red(traits=knack(2, "Social")))
    assert fight.turn(ann="attack, unarmed, bob", dice=[MISS]).roll.bonus == 0


@pytest.mark.rule("Social range")
@pytest.mark.parametrize(("zone", "bonus"), [("lane", 0), ("square", -1), ("gate", -2)])
def test_talk_carries_as_far_as_sight(zone, bonus):
    assert roll_of(bob=calm(zone)).bonus == bonus
    assert "deceptive" not in scene(bob=calm(zone), edges=curtains("yard lane")).ann.choices()


def test_a_hidden_enemy_is_in_no_audience():
    fight = scene(bob=calm("lane"), cat=calm("lane"), dan=calm("lane"), ann=red(starts="calm"))
    fight.turn(dan="hide", stealth=[HIT]).turn(ann=lie("lane"), dan="hide", dice=[HIT, HIT])
    assert ([roll.bonus for roll in fight.rolls], fight.dan.injuries) == ([-1, -1], 0)


@pytest.mark.rule("Three audiences")
@pytest.mark.parametrize(
    ("audience", "dice", "injuries"),
    [("bob", 1, [1, 0, 0, 0]), ("yard", 2, [1, 1, 1, 0]), ("everything", 3, [1, 1, 1, 1])],
)
def test_one_a_zone_or_all_can_be_addressed_with_a_die_for_each_group(audience, dice, injuries):
    fight = scene(cat=blue(count=2, **TROOPER), dan=blue("lane"))
    fight.turn(ann=lie(audience), dice=[HIT] * dice)
    is_hurt = [int(each.injuries or not each.standing) for each in (fight.bob, *fight.all("cat"))]
    assert [*is_hurt, fight.dan.injuries] == injuries


@pytest.mark.rule("Bystanders")
@pytest.mark.parametrize(("audience", "dice", "hurt"), [("yard", 2, 0), ("everything", 4, 1)])
def test_all_in_range_takes_in_allies_and_a_zone_does_not(audience, dice, hurt):
    fight = scene(cat=blue(), dan=blue("lane"), eve=red())
    fight.turn(ann=lie(audience), dice=[HIT] * dice)
    assert (fight.ann.injuries, fight.eve.injuries) == (0, hurt)
    assert {roll.bonus for roll in fight.rolls} == {1 - dice}


def test_a_speakers_own_group_and_a_sneaking_ally_are_no_bystanders():
    fight = scene(ann=red(count=2, **TROOPER), bob=calm("lane"), cat=calm("square"), dan=red())
    fight.turn(dan="hide", stealth=[HIT]).turn(ann_1=lie("everything"), dan="hide", dice=[HIT] * 2)
    assert (fight.down("ann"), fight.dan.injuries, fight.bob.sees("dan")) == (0, 0, False)


@pytest.mark.rule("Swayed by an ally")
@pytest.mark.parametrize(("ruling", "fate"), [("removes", "swayed"), ("turns", "standing")])
def test_a_bystander_who_is_defeated_never_joins_the_enemy(ruling, fate):
    fight = scene(cat=blue("lane"), dan=red(max_injuries=1), rulings={"social_defeat": ruling})
    dan = fight.turn(ann=lie("everything"), dice=[HIT] * 3).dan
    assert (dan.fate, dan.side, dan.injuries) == (fate, "red", 0)


@pytest.mark.rule("Beyond words")
@pytest.mark.parametrize(
    ("senses", "hearers"),
    [
        (["Blind"], {"bob", "cat", "yard"}),
        (["Deaf"], {"bob", "cat", "yard"}),
        (["Blind", "Deaf"], {"cat"}),
    ],
)
def test_someone_who_is_both_blind_and_deaf_cannot_be_talked_to(senses, hearers):
    fight = scene(bob=blue(traits=able_to(*senses)), cat=blue())
    assert fight.ann.choices("friendly, social attack") == hearers


def test_a_guard_who_is_beyond_words_shields_nobody_from_them():
    fight = scene(cat=blue(traits=able_to("Blind", "Deaf")))
    fight.turn(ann=lie(), cat="guard, bob", dice=[HIT])
    assert (fight.bob.injuries, fight.cat.injuries) == (1, 0)


@pytest.mark.rule("Crowd penalty")
@pytest.mark.parametrize(
    ("free", "crowd", "bonus"), [(1, 2, -1), (1, 4, -3), (3, 4, -1), (3, 2, 0)]
)
def test_each_target_beyond_the_free_ones_costs_one(free, crowd, bonus):
    ann = red(traits=knack(0, "Social", multi_target=free) if free > 1 else [])
    fight = scene(ann=ann, bob=blue(count=crowd, **TROOPER))
    assert fight.turn(ann=lie("yard"), dice=[MISS]).roll.bonus == bonus


@pytest.mark.rule("Talking from hiding")
def test_a_word_from_hiding_finds_its_target_unready_once():
    fight = scene(
        ann=red(traits=knack("+3 vs Unready", "Social")), bob=calm("lane"), cat=calm("gate")
    )
    fight.turn(ann="hide", stealth=[HIT]).turn(ann=lie(), dice=[MISS])
    assert (fight.roll.bonus, fight.bob.sees("ann"), fight.cat.sees("ann")) == (3, True, True)
    assert (fight.ann.surprises("bob"), fight.ann.surprises("cat")) == (False, False)


@pytest.mark.rule("Talk is no threat")
def test_even_a_threat_in_words_makes_nobody_alert():
    fight = scene(ann=red(starts="calm"), bob=calm(), cat=calm())
    fight.turn(ann="scary, social attack, bob", dice=[HIT])
    assert [each.alert for each in (fight.ann, fight.bob, fight.cat)] == [False] * 3


@pytest.mark.rule("Talk interrupts")
def test_a_word_spoils_a_rest_a_refund_and_a_crawl():
    fight = scene(ann=red(items=[SLING])).turn(bob="run, lane, square")
    assert fight.turn(ann=lie(), bob="rest", dice=[MISS]).bob.energy == 1
    assert not fight.turn(ann=lie(), bob="guard, everything", dice=[MISS]).bob.was_refunded
    fight.turn(ann="knock, sling, bob", dice=[HIT])
    assert fight.turn(ann=lie(), bob="move, gate", dice=[MISS]).bob.zone == "square"


@pytest.mark.rule("Shielding from talk")
def test_a_guard_takes_a_social_attack_in_its_wards_place():
    fight = scene(cat=blue(social_defence=12)).turn(ann=lie(), cat="guard, bob", dice=[HIT])
    assert (fight.roll.defence, fight.bob.injuries, fight.cat.injuries) == (17, 0, 1)


@pytest.mark.parametrize(("lot", "injuries"), [(0, [0, 1, 1]), (1, [1, 1, 0])])
def test_a_guard_spares_one_of_a_crowd(lot, injuries):
    fight = scene(cat=blue(), dan=blue())
    fight.turn(ann=lie("yard"), cat="guard, everything", lots=[lot], dice=[HIT, HIT])
    assert [each.injuries for each in (fight.bob, fight.cat, fight.dan)] == injuries


@pytest.mark.rule("Chorus")
def test_troopers_who_say_the_same_roll_once():
    fight = scene(ann=red(count=4, **TROOPER), bob=calm()).turn(ann=lie(), dice=[8])
    assert (fight.roll.bonus, fight.bob.injuries) == (2, 1)


def test_troopers_in_different_manners_roll_apart():
    fight = scene(ann=red(count=2, **TROOPER))
    fight.turn(ann_1=lie(), ann_2="scary, social attack, bob", dice=[MISS, MISS])
    assert [roll.bonus for roll in fight.rolls] == [0, -2]


def test_a_chorus_sways_more_troopers_by_its_margin():
    fight = scene(ann=red(count=4, **TROOPER), bob=calm(count=5, **TROOPER))
    fight.turn(ann=lie(), dice=[10])
    assert [each.fate for each in fight.all("bob")].count("swayed") == 3


@pytest.mark.rule("Friendly")
@pytest.mark.parametrize(
    ("sheet", "bonus"),
    [
        ({"items": [SHIRT, gear("lute", slots="hand")], "pack": [BLADE, VEST]}, 2),
        ({"items": [VEST]}, 0),
        ({"pockets": [BLADE]}, 0),
        ({"items": ["shield"]}, 0),
        ({"pockets": ["buckler"]}, 0),
        ({"items": [BLADE]}, -2),
        ({"items": [BLADE, VEST]}, -2),
    ],
)
def test_friendliness_is_helped_by_looking_harmless(sheet, bonus):
    assert roll_of("friendly", ann=red(**sheet)).bonus == bonus


def test_dropping_a_weapon_first_makes_one_look_harmless():
    fight = scene(ann=red(items=[BLADE]))
    assert fight.turn(ann="drop, blade, friendly, social attack, bob", dice=[MISS]).roll.bonus == 2


@pytest.mark.rule("Scary")
@pytest.mark.parametrize(
    ("items", "most", "wounds", "bonus"),
    [
        ([], 3, 0, -2),
        ([BLADE], 3, 1, 0),
        ([VEST], 1, 0, 0),
        ([BLADE], 3, 2, -2),
        ([], 2, 1, -2),
    ],
)
def test_threats_suffer_from_looking_harmless_or_nearly_beaten(items, most, wounds, bonus):
    fight = scene(ann=red(items=items, max_injuries=most))
    for _ in range(wounds):
        fight.turn(bob="attack, unarmed, ann", dice=[HIT])
    assert fight.turn(ann="scary, social attack, bob", dice=[MISS]).roll.bonus == bonus


@pytest.mark.rule("Seductive")
@pytest.mark.parametrize(
    ("sheet", "bonus"),
    [
        (WOMAN | {"generation": "old", "species": "elf"}, 0),
        ({}, 0),
        (MAN, -2),
        ({"generation": "middle-aged"}, -2),
        ({"species": "dwarf"}, -2),
        (MAN | {"generation": "middle-aged", "species": "dwarf"}, -6),
    ],
)
def test_seduction_is_at_minus_two_for_each_mismatch(sheet, bonus):
    bob = calm(generation="old", species="elf", **MAN)
    assert roll_of("seductive", ann=red(**sheet), bob=bob).bonus == bonus


@pytest.mark.rule("Deceptive")
@pytest.mark.parametrize("items", [[], [BLADE, VEST]])
def test_nothing_about_the_liar_changes_a_lie(items):
    ann, bob = red(items=items, species="elf", **MAN), calm(species="dwarf", **MAN)
    assert roll_of(ann=ann, bob=bob).bonus == 0


@pytest.mark.rule("Preference")
@pytest.mark.parametrize(
    ("prefers", "ann", "bonus"),
    [
        ([], MAN, -2),
        ([], WOMAN, 0),
        (["Male"], MAN, 0),
        (["Male"], WOMAN, -2),
        (["Male"], {}, -2),
        (["Male", "Female"], WOMAN, 0),
    ],
)
def test_a_stated_preference_decides_which_gender_is_wrong(prefers, ann, bonus):
    assert roll_of("seductive", ann=red(**ann), bob=calm(prefers=prefers, **MAN)).bonus == bonus


@pytest.mark.rule("Counting as")
@pytest.mark.parametrize(("manner", "bonus"), [("seductive", 1), ("deceptive", 4)])
def test_a_character_counts_as_something_else_against_seduction_only(manner, bonus):
    ann = red(traits=knack(["+1 vs Female", "+4 vs Male"], "Social"), **MAN)
    assert roll_of(manner, ann=ann, bob=calm(counts_as=["Female"], **MAN)).bonus == bonus


def test_a_social_attack_is_told_only_to_those_in_sight():
    fight = scene(cat=blue("lane"), edges=curtains("yard lane")).turn(ann=lie(), dice=[HIT])
    assert "ann tries a deceptive social attack on bob" in fight.bob.story
    assert "ann" not in fight.cat.story
