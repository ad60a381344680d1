"""Each trigger, condition and effect of the skirmish's abilities."""

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    TROOPER,
    Entry,
    blue,
    calm,
    gear,
    red,
    scene,
    trait,
    weapon,
)


def knack(when, do, condition=(), name="knack", **keys):
    return [Entry("abilities", name, {"when": when, "if": condition or [], "do": do} | keys)]


def fired(fight):
    return fight.doers(Happening.ABILITY)


def test_using_one_is_an_action_that_can_run_out():
    fight = scene(ann=red(injuries=2, abilities=knack("used", "heal 1", uses=1)))
    assert fight.turn(ann="knack").ann.injuries == 1
    assert "knack" not in fight.ann.choices()
    assert "knack: 0 uses left" in fight.ann.conditions


def test_energy_is_its_price():
    fight = scene(ann=red(abilities=knack("used", "block 1", energy=2)))
    assert fight.turn(ann="knack").ann.energy == 0
    assert "knack" not in fight.ann.choices()


@pytest.mark.parametrize(
    ("keys", "targets"),
    [
        ({"target": "ally"}, {"cat"}),
        ({"target": "foe"}, {"bob"}),
        ({"target": "foe", "range": 1}, {"bob", "dan"}),
    ],
)
def test_whom_it_can_be_used_on(keys, targets):
    ann = red(abilities=knack("used", "bonus +1", **keys))
    fight = scene(ann=ann, cat=red(), dan=blue("lane"), eve=blue("square"))
    assert fight.ann.choices("knack") == targets


def test_help_goes_to_an_ally_and_never_to_a_foe():
    fight = scene(ann=red(abilities=knack("used", "heal 1", target="ally")), cat=red(injuries=2))
    assert fight.turn(ann="knack, cat").cat.injuries == 1
    drain = knack("used", "injure 1; heal 1", target="foe")
    fight = scene(ann=red(injuries=1, abilities=drain)).turn(ann="knack, bob")
    assert (fight.ann.injuries, fight.bob.injuries) == (0, 1)


def test_it_can_be_parried_and_then_costs_nothing():
    fight = scene(ann=red(injuries=1, abilities=knack("used", "heal 1", uses=1)))
    fight.turn(ann="knack", bob="parry, unarmed, ann", dice=[HIT])
    assert (fight.ann.injuries, "knack" in fight.ann.choices()) == (1, True)


def test_using_one_on_a_foe_raises_the_alarm():
    fight = scene(ann=red(abilities=knack("used", "injure 1", target="foe")), bob=calm())
    assert fight.turn(ann="knack, bob").bob.alarms == {"ann"}


def test_each_potion_has_its_own_uses_and_keeps_count_when_it_changes_hands():
    potion = gear("potion", when="used", do="heal 1", uses=1)
    fight = scene(ann=red(max_injuries=9, injuries=5, items=[potion, potion]), cat=red(injuries=1))
    assert fight.turn(ann="potion").turn(ann="potion").ann.injuries == 3
    fight.turn(cat="equip, potion, to pocket")
    assert fight.cat.has("pocket") == ["potion"]
    assert "potion" not in fight.ann.choices() | fight.cat.choices()


@pytest.mark.parametrize(("die", "owners"), [(HIT, ["ann", "bob"]), (MISS, [])])
def test_a_hit_sets_off_the_attackers_and_then_the_victims(die, owners):
    both = knack("is hit", "energy -1", name="a") + knack("hits", "energy -1", name="b")
    fight = scene(ann=red(abilities=both), bob=blue(abilities=both))
    assert fired(fight.turn(ann=PUNCH_BOB, dice=[die])) == owners


def test_talk_sets_off_only_what_asks_about_it():
    for condition, owners in (((), []), ("action is Scary", ["ann"])):
        fight = scene(ann=red(abilities=knack("hits", "energy -1", condition)))
        assert fired(fight.turn(ann="scary, social attack, bob", dice=[HIT])) == owners


def test_a_weapons_ability_goes_with_its_own_hits():
    fang = weapon("fang", when="hits", do="devastating +1")
    for order, injuries in (("attack, fang, bob", 2), (PUNCH_BOB, 1)):
        assert scene(ann=red(items=[fang])).turn(ann=order, dice=[HIT]).bob.injuries == injuries


def test_a_defeat_sets_off_the_victor_and_then_the_fallen():
    ann = red(injuries=2, abilities=knack("defeats", "heal 2"))
    bob = blue(injuries=2, abilities=knack("is defeated", "injure 1", name="spite"))
    fight = scene(ann=ann, bob=bob).turn(ann=PUNCH_BOB, dice=[HIT])
    assert (fired(fight), fight.ann.injuries, fight.winner) == (["ann", "bob"], 1, "red")


def test_the_fallen_can_heal_back_to_their_feet():
    fight = scene(bob=blue(injuries=2, abilities=knack("is defeated", "heal 1", uses=1)))
    assert fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.standing
    assert fight.turn(ann=PUNCH_BOB, dice=[HIT]).winner == "red"


def test_the_start_and_the_end_of_a_turn():
    fight = scene(ann=red(injuries=2, abilities=knack("turn starts", "heal 1")))
    assert fight.ann.injuries == 1
    fight = scene(ann=red(abilities=knack("turn ends", "injure 1")))
    assert [fight.ann.injuries, fight.turn().ann.injuries] == [0, 1]
    assert fight.turn().turn().winner == "blue"


def test_the_end_of_a_turn_remembers_its_action_past_a_refund():
    ann = red(injuries=2, abilities=knack("turn ends", "heal 1", "action is Rest"))
    fight = scene(ann=ann, cat=red())
    assert fight.turn().ann.injuries == 2
    assert fight.turn(ann="rest", cat="guard, everything").ann.injuries == 1


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("self is Brave", True),
        ("self is Undead", False),
        ("target is Undead", True),
        ("target is Brave", False),
        ("action is Close-Range", True),
        ("action is Long-Range", False),
        ("injuries >= 1", True),
        ("injuries >= 2", False),
        ("in yard", True),
        ("in the lane", False),
    ],
)
@pytest.mark.parametrize("negated", [False, True])
def test_a_condition_and_its_opposite(condition, holds, negated):
    ability = knack("hits", "devastating +1", "not " * negated + condition)
    ann = red(injuries=1, keywords=["Brave"], abilities=ability)
    fight = scene(ann=ann, bob=blue(keywords=["Undead"])).turn(ann=PUNCH_BOB, dice=[HIT])
    assert fight.bob.injuries == 1 + (holds != negated)


def test_injuries_from_an_ability_pass_the_damage_cap_and_set_off_nothing():
    thorns = knack("is hit", "injure 1")
    ann = red(abilities=thorns + knack("hits", "injure 1", name="venom"))
    fight = scene(ann=ann, bob=blue(abilities=thorns)).turn(ann=PUNCH_BOB, dice=[HIT])
    assert (fight.ann.injuries, fight.bob.injuries, fired(fight)) == (1, 2, ["ann", "bob"])


def test_a_block_comes_before_the_shirt_and_lapses():
    bob = blue(items=[SHIRT], abilities=knack("is hit", "block 5", uses=1))
    fight = scene(bob=bob).turn(ann=PUNCH_BOB, dice=[HIT])
    assert (fight.bob.injuries, fight.bob.was_offered("block")) == (0, None)
    assert fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.injuries == 1


@pytest.mark.parametrize(("amount", "left"), [(-1, 1), (-9, 0), (9, 2)])
def test_energy_stays_within_its_range(amount, left):
    fight = scene(ann=red(abilities=knack("used", f"energy {amount:+}")))
    assert fight.turn(ann="knack").ann.energy == left


def test_a_bonus_from_an_action_counts_in_this_turn_and_the_next():
    cheer = knack("used", "bonus +3; devastating +1", target="ally")
    fight = scene(ann=red(), cat=red(abilities=cheer), bob=blue(max_injuries=9))
    seen = []
    for orders in ({"cat": "knack, ann"}, {}, {}):
        fight.turn(ann=PUNCH_BOB, dice=[HIT], **orders)
        seen.append((fight.roll.bonus, fight.bob.injuries))
    assert seen == [(3, 2), (3, 4), (0, 5)]


def test_a_bonus_at_the_start_of_each_turn_does_not_pile_up():
    fight = scene(ann=red(abilities=knack("turn starts", "bonus +2")))
    assert [fight.turn(ann=PUNCH_BOB, dice=[MISS]).roll.bonus for _ in range(3)] == [2, 2, 2]


def test_a_keyword_lasts_for_its_turns():
    hex_ = knack("used", "inflict Inhibited for 2 turns", target="foe")
    fight = scene(ann=red(abilities=hex_)).turn(ann="knack, bob")
    assert "Inhibited for 2 turns" in fight.bob.conditions
    can_run = ["run" in fight.bob.choices(), *("run" in fight.turn().bob.choices() for _ in "12")]
    assert can_run == [False, False, True]


def test_a_keyword_of_the_designers_own_meets_bonuses():
    hunter = [trait("hunter", bonus="+4 vs Marked")]
    fight = scene(ann=red(traits=hunter), bob=blue(abilities=knack("used", "gain Marked for 1")))
    assert fight.turn(ann=PUNCH_BOB, bob="knack", dice=[MISS]).roll.bonus == 4


def test_unready_costs_a_turn_and_knocked_fells():
    fight = scene(ann=red(abilities=knack("hits", "inflict Unready for 1; inflict Knocked for 1")))
    fight.turn(ann=PUNCH_BOB, dice=[HIT])
    assert (fight.bob.choices(), "knocked" in fight.bob.conditions) == ({"wait"}, True)
    assert "stand" in fight.turn().bob.choices()


def test_light_from_an_action_stays_and_a_torchs_goes_with_it():
    fight = scene(ann=red(abilities=knack("used", "light -3")))
    assert [fight.turn(ann="knack").bob.view.zones["yard"].light for _ in "12"] == [-3, -4]
    fight = scene(ann=red(items=[gear("torch", when="turn starts", do="light +2")]))
    zones = fight.turn().turn(ann="move, lane").bob.view.zones
    assert (zones["yard"].light, zones["lane"].light) == (0, 2)


def test_a_concealed_items_ability_shows_nothing_until_it_is_used():
    def with_vial(do):
        ann = red(pockets=[gear("vial", when="used", do=do)], concealed=["vial"])
        return scene(ann=ann)

    one, other = with_vial("heal 1"), with_vial("heal 9; block 3")
    seen = [fight.position.observe("blue_0")["observation"].tolist() for fight in (one, other)]
    assert seen[0] == seen[1]
    assert "turns out to have the vial" in one.turn(ann="vial").bob.story


def test_troopers_who_differ_in_what_lasts_are_no_group():
    hex_ = knack("used", "inflict Blind for 1", target="foe")
    fight = scene(ann=red(abilities=hex_), bob=blue(count=3, **TROOPER))
    fight.turn(ann="knack, bob", bob=PUNCH_ANN, dice=[MISS, MISS])
    assert [event.amount for event in fight.events(Happening.JOIN)] == [1]


def test_a_firing_is_told_in_words():
    fight = scene(ann=red(abilities=knack("hits", "injure 1; bonus +2")))
    told = fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.story
    assert "ann's knack: bob takes 1 injury, and it gets +2 to hit next turn." in told


def test_a_banned_ability_is_not_offered():
    fight = scene(ann=red(abilities=knack("used", "block 1")), red={"banned": ["knack"]})
    assert "knack" not in fight.ann.choices()
