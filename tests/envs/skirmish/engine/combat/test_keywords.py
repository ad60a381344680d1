"""Keywords, match-ups, and the odds of a roll."""

from fractions import Fraction

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_BOB,
    SLING,
    TROOPER,
    armour,
    blue,
    clothing,
    gear,
    hazard,
    red,
    road,
    scene,
    trait,
    weapon,
)

STEEL = armour("steel suit", "Metal", "Hard", defence="Armour 4")


def bonus_against(bob, bonus):
    fight = scene(ann=red(items=[weapon("blade", bonus=bonus)]), bob=bob)
    return fight.turn(ann="attack, blade, bob", dice=[MISS]).roll.bonus


def defence_against(ann, order, defence):
    fight = scene(ann=ann, bob=blue(traits=[trait("ward", defence=defence)]))
    return fight.turn(ann=order, dice=[MISS]).roll.defence


@pytest.mark.rule("Named character")
def test_a_named_character_starts_with_three_injuries_to_take_two_energy_and_defence_five():
    ann = scene().ann
    assert (ann.injuries, ann.max_injuries, ann.energy, ann.defence) == (0, 3, 2, 5)


@pytest.mark.rule("Attack roll")
@pytest.mark.parametrize(("die", "injuries"), [(4, 0), (5, 1), (20, 1)])
def test_a_roll_hits_at_or_above_the_defence_for_one_injury(die, injuries):
    assert scene().turn(ann=PUNCH_BOB, dice=[die]).bob.injuries == injuries


@pytest.mark.rule("No criticals")
@pytest.mark.parametrize(("defence", "die", "injuries"), [(21, 20, 0), (1, 1, 1)])
def test_no_face_of_the_die_hits_or_misses_by_itself(defence, die, injuries):
    fight = scene(bob=blue(defence=defence)).turn(ann=PUNCH_BOB, dice=[die])
    assert fight.bob.injuries == injuries


@pytest.mark.rule("Basic keywords")
@pytest.mark.parametrize(
    ("keyword", "applies"),
    [("Animal", True), ("Male", True), ("Female", False), ("Plant", False), ("All", True)],
)
def test_basic_keywords_are_on_the_defence_whatever_is_worn(keyword, applies):
    bob = blue(keywords=["Animal", "Male"], items=[STEEL])
    blade = weapon("blade", bonus=f"+2 vs {keyword}")
    fight = scene(ann=red(keywords=["Plant", "Female"], items=[blade]), bob=bob)
    assert fight.turn(ann="attack, blade, bob", dice=[MISS]).roll.bonus == 2 * applies


def test_basic_keywords_are_on_an_attack_with_any_weapon():
    ann = red(keywords=["Plant"], items=[BLADE])
    assert defence_against(ann, "attack, blade, bob", "+3 vs Plant") == 8


@pytest.mark.rule("Attack keywords")
@pytest.mark.parametrize("keyword", ["Knock", "Fire", "Plant", "Loud"])
def test_an_attack_has_the_keywords_of_its_kind_weapon_maker_and_traits(keyword):
    traits = [trait("roaring", adds=["Loud"])]
    ann = red(keywords=["Plant"], items=[weapon("torch", "Fire")], traits=traits)
    assert defence_against(ann, "knock, torch, bob", f"+3 vs {keyword}") == 8


@pytest.mark.rule("Body in defence")
@pytest.mark.parametrize("keyword", ["Body", "Soft", "Flesh"])
def test_body_keywords_are_on_a_bare_defence_and_not_on_an_armoured_one(keyword):
    assert bonus_against(blue(), f"+2 vs {keyword}") == 2
    assert bonus_against(blue(items=[STEEL]), f"+2 vs {keyword}") == 0


@pytest.mark.rule("Body in attack")
@pytest.mark.parametrize("keyword", ["Unarmed", "Body", "Stone"])
def test_a_punch_has_the_keywords_of_the_body_and_a_weapon_does_not(keyword):
    ann = red(body=["Stone"], items=[BLADE])
    assert defence_against(ann, PUNCH_BOB, f"+3 vs {keyword}") == 8
    assert defence_against(ann, "attack, blade, bob", f"+3 vs {keyword}") == 5


def test_a_weapon_with_the_body_keyword_brings_the_body_materials():
    ann = red(items=[weapon("claw", "Body")])
    assert defence_against(ann, "attack, claw, bob", "+3 vs Flesh") == 8


def test_a_trait_that_adds_the_body_keyword_brings_the_body_materials():
    ann = red(items=[BLADE], traits=[trait("grafted", adds=["Body"])])
    assert defence_against(ann, "attack, blade, bob", "+3 vs Flesh") == 8


def test_clothing_with_the_body_keyword_brings_the_body_materials():
    assert bonus_against(blue(items=[clothing("paint", "Body")]), "+2 vs Flesh") == 2


@pytest.mark.parametrize("keyword", ["Single-Target", "Close-Range"])
def test_the_default_attack_is_single_target_and_close_range(keyword):
    assert defence_against(red(), PUNCH_BOB, f"+3 vs {keyword}") == 8


def test_a_scenario_can_invent_a_keyword():
    assert bonus_against(blue(keywords=["Clockwork"]), "+4 vs Clockwork") == 4


@pytest.mark.parametrize(("keywords", "bonus"), [(["Animal"], 0), (["Plant"], -3)])
def test_a_bonus_against_non_something_applies_where_the_keyword_is_missing(keywords, bonus):
    assert bonus_against(blue(keywords=keywords), "-3 vs Non-Animal") == bonus


@pytest.mark.rule("Match-up")
def test_a_match_up_applies_once_however_many_sources_the_keyword_has():
    bob = blue(keywords=["Soft"], items=[clothing("vest", "Soft", "Partial")])
    assert bonus_against(bob, "+2 vs Soft") == 2


@pytest.mark.rule("Adding bonuses")
def test_different_bonuses_to_an_attack_add():
    blade = weapon("blade", bonus=[1, "+2 vs Soft", "+4 vs Animal", "+8 vs Hard"])
    fight = scene(ann=red(items=[blade], traits=[trait("drilled", bonus=10)]))
    assert fight.turn(ann="attack, blade, bob", dice=[MISS]).roll.bonus == 17


@pytest.mark.rule("Named bonuses")
@pytest.mark.parametrize(("other", "defence"), [("Armour 2", 9), ("Armour 6", 11), ("Cover 2", 11)])
def test_defence_bonuses_of_one_name_take_the_higher_and_others_add(other, defence):
    assert scene(bob=blue(items=[STEEL, gear("amulet", defence=other)])).bob.defence == defence


@pytest.mark.rule("Hazard")
@pytest.mark.parametrize(
    ("order", "triggers"),
    [
        ("move, lane", {"Move", "Walk"}),
        ("run, lane, square", {"Move", "Walk", "Run"}),
        ("charge, lane, attack, unarmed, bob", {"Move", "Walk", "Run", "Charge"}),
    ],
)
@pytest.mark.parametrize("trigger", ["Move", "Walk", "Run", "Charge", "Guard"])
def test_a_move_sets_off_the_hazards_that_its_keywords_trigger(order, triggers, trigger):
    zones = road(lane={"hazards": [hazard("trap", trigger=[trigger])]})
    fight = scene(zones=zones, bob=blue("lane"))
    sprung = trigger in triggers
    fight.turn(ann=order, perils=[HIT] * sprung, dice=[MISS] * ("Charge" in triggers))
    assert fight.ann.injuries == sprung


@pytest.mark.rule("Acting in a hazard")
@pytest.mark.parametrize(
    ("trigger", "order", "dice"),
    [
        ("Guard", "guard, everything", []),
        ("Rest", "rest", []),
        ("Equip", "equip, torch, to pocket", []),
        ("Fire", "attack, torch, bob", [MISS]),
        ("Flesh", PUNCH_BOB, [MISS]),
        ("Plant", "rest", []),
    ],
)
def test_an_action_on_the_spot_has_keywords_that_trigger_hazards(trigger, order, dice):
    zones = road(yard={"hazards": [hazard("trap", trigger=[trigger])]})
    fight = scene(zones=zones, ann=red(keywords=["Plant"], items=[weapon("torch", "Fire")]))
    fight.turn(ann=order, dice=dice, perils=[HIT])
    assert (fight.ann.injuries, fight.bob.injuries) == (1, 0)


def test_the_attack_that_ends_a_charge_triggers_hazards_too():
    zones = road(lane={"hazards": [hazard("gas", trigger=["Fire"])]})
    fight = scene(zones=zones, ann=red(items=[weapon("torch", "Fire")]), bob=blue("lane"))
    fight.turn(ann="charge, lane, attack, torch, bob", dice=[MISS], perils=[HIT])
    assert fight.ann.injuries == 1


@pytest.mark.parametrize(
    ("ann", "bob", "order", "faces"),
    [
        (red(), blue(), PUNCH_BOB, 16),
        (red(), blue(items=[STEEL]), PUNCH_BOB, 12),
        (red(items=[weapon("blade", bonus="+2 vs Soft")]), blue(), "attack, blade, bob", 18),
        (red(items=[SLING]), blue("gate"), "attack, sling, bob", 14),
        (red(count=4, **TROOPER), blue(defence=14), PUNCH_BOB, 9),
    ],
    ids=["bare", "armour", "match-up", "range", "group"],
)
def test_the_chance_of_a_hit_is_the_share_of_faces_that_reach_the_defence(ann, bob, order, faces):
    odds = scene(ann=ann, bob=bob).odds(lambda end: end.bob.injuries, ann=order)
    assert odds == Fraction(faces, 20)


def test_the_view_gives_the_true_chance_of_a_hit():
    fight = scene(bob=blue(items=[STEEL, weapon("blade", bonus="+2 vs Soft")]))
    bob = fight.ann.view.characters[fight.bob.name]
    assert (bob.odds, bob.threat) == (12 / 20, 18 / 20)
