"""Objectives, endings, bans and gifts."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    blue,
    edge,
    gear,
    red,
    road,
    scene,
    trait,
    weapon,
)

FRAIL = {"max_injuries": 1}
SEAL = gear("seal")


def result(fight):
    return fight.winner, fight.ending


@pytest.mark.rule("Defeat all")
@pytest.mark.parametrize(
    ("order", "winner"), [({"ann": PUNCH_BOB}, "red"), ({"bob": PUNCH_ANN}, "blue")]
)
def test_a_side_wins_when_all_its_enemies_are_defeated(order, winner):
    fight = scene(ann=red(**FRAIL), bob=blue(**FRAIL)).turn(**order, dice=[HIT])
    assert result(fight) == (winner, "all defeated")


def test_the_game_goes_on_while_one_enemy_stands():
    assert not scene(bob=blue(**FRAIL), cat=blue()).turn(ann=PUNCH_BOB, dice=[HIT]).position.over


@pytest.mark.rule("Defeat a target")
def test_defeating_a_named_target_wins():
    fight = scene(bob=blue(**FRAIL), cat=blue(**FRAIL), dan=blue(), red={"defeat": ["bob"]})
    assert not fight.turn(ann="attack, unarmed, cat", dice=[HIT]).position.over
    assert result(fight.turn(ann=PUNCH_BOB, dice=[HIT])) == ("red", "target defeated")


@pytest.mark.rule("Kill a target")
def test_an_objective_to_kill_needs_a_coup_de_grace():
    fight = scene(ann=red(items=[weapon("venom", "Kill")]), cat=blue(), red={"kill": ["bob"]})
    assert not fight.turn(ann="attack, venom, bob", dice=[HIT]).position.over
    assert result(fight.turn(ann="coup de grace, bob")) == ("red", "target dead")


@pytest.mark.rule("Reach a zone")
def test_reaching_a_zone_wins_only_for_the_side_that_wants_it():
    fight = scene(red={"reach": "lane"})
    assert not fight.turn(bob="move, lane").position.over
    assert result(fight.turn(ann="move, lane")) == ("red", "zone reached")


def test_a_character_who_falls_as_it_arrives_has_not_reached_the_zone():
    fight = scene(ann=red(**FRAIL), cat=red(), red={"reach": "lane"})
    fight.turn(ann="move, lane", bob=PUNCH_ANN, dice=[HIT])
    assert (fight.ann.zone, fight.position.over) == ("lane", False)


@pytest.mark.rule("Carry an item")
def test_an_item_must_be_carried_to_its_zone():
    zones = road(yard={"items": [SEAL]})
    fight = scene(zones=zones, cat=red("lane"), red={"carry": "seal", "carry_to": "lane"})
    assert not fight.turn(ann="equip, seal, to pocket").position.over
    assert result(fight.turn(ann="move, lane")) == ("red", "item carried")


@pytest.mark.rule("Hold out")
def test_holding_out_wins_at_the_end_of_the_last_turn():
    fight = scene(blue={"hold_out": 2}, max_turns=2)
    assert not fight.turn().position.over
    assert (*result(fight.turn()), fight.position.truncated) == ("blue", "held out", False)


def test_a_side_that_falls_on_its_last_turn_has_not_held_out():
    fight = scene(bob=blue(**FRAIL), blue={"hold_out": 1}).turn(ann=PUNCH_BOB, dice=[HIT])
    assert result(fight) == ("red", "all defeated")


@pytest.mark.rule("Both at once")
def test_two_objectives_met_in_one_turn_are_a_draw():
    fight = scene(red={"reach": "lane"}, blue={"hold_out": 1}).turn(ann="move, lane")
    assert (*result(fight), fight.position.truncated) == (None, "both at once", False)


def test_defeating_the_target_while_being_wiped_out_is_a_draw():
    fight = scene(ann=red(**FRAIL), bob=blue(**FRAIL), cat=blue(), red={"defeat": ["bob"]})
    assert result(fight.turn(ann=PUNCH_BOB, bob=PUNCH_ANN, dice=[HIT, HIT])) == (
        None,
        "both at once",
    )


@pytest.mark.rule("Cut-off")
def test_a_game_that_runs_out_of_turns_is_a_truncated_draw():
    fight = scene(max_turns=2).turn().turn()
    assert (*result(fight), fight.position.truncated) == (None, "cut off", True)


@pytest.mark.parametrize(
    "name", ["move", "run", "rest", "guard", "equip", "attack", "parry", "grab"]
)
def test_a_ban_takes_an_action_from_one_side_only(name):
    fight = scene(ann=red(items=[BLADE]), bob=blue(items=[BLADE]), red={"banned": [name]})
    assert fight.bob.choices() - fight.ann.choices() == {name}


def test_torn_shirt_can_be_banned():
    fight = scene(ann=red(items=[SHIRT]), bob=blue(items=[SHIRT]), red={"banned": ["torn shirt"]})
    fight.turn(ann=PUNCH_BOB, bob=f"{PUNCH_ANN}, block injury", dice=[HIT, HIT])
    assert (fight.ann.was_offered("block"), fight.bob.injuries) == (None, 0)


def test_a_banned_item_is_neither_brought_nor_picked_up():
    zones = road(yard={"items": [BLADE]})
    fight = scene(ann=red(items=[BLADE]), zones=zones, red={"banned": [BLADE]})
    assert (fight.ann.items, "equip" in fight.ann.choices()) == ((), False)
    assert fight.bob.choices("equip") == {"blade"}


def test_a_banned_trait_is_lost():
    nimble = trait("nimble", defence=2)
    fight = scene(ann=red(traits=[nimble]), bob=blue(traits=[nimble]), red={"banned": [nimble]})
    assert (fight.ann.defence, fight.bob.defence) == (5, 7)


def test_a_banned_zone_is_not_entered():
    fight = scene(ann=red("lane"), bob=blue("lane"), red={"banned": ["square"]})
    assert (fight.ann.choices("move"), fight.bob.choices("move")) == ({"yard"}, {"yard", "square"})


def test_a_side_with_escape_banned_cannot_use_it_on_a_guard():
    fight = scene(red={"banned": ["escape"]}).turn(ann="move, lane", bob="guard, everything")
    assert fight.ann.was_offered("challenge") & {"escape", "attack"} == {"attack"}


def test_gifts_go_to_a_sides_first_character_and_take_the_place_of_what_it_held():
    gifts = [weapon("pike", size=2), trait("nimble", defence=2)]
    fight = scene(ann=red(count=2, items=[BLADE]), red={"starts_with": gifts})
    assert [(ann.has("hand"), ann.has("pocket"), ann.defence) for ann in fight.all("ann")] == [
        (["pike"], ["blade"], 7),
        (["blade"], [], 5),
    ]


def test_a_side_with_the_basic_attack_banned_cannot_smash_through_a_door():
    fight = scene(edges={"door": edge("door")}, red={"banned": ["attack"]})
    assert fight.turn(ann="move, lane").ann.view.barriers["door"].damage == 0
