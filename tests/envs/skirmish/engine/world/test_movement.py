"""Move, Run, Charge and Stand; barriers, hazards and lost limbs."""

from fractions import Fraction

import pytest

from tests.envs.skirmish.scripted import (
    ARM,
    BLADE,
    HIT,
    LEG,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SLING,
    able_to,
    blue,
    edge,
    gear,
    hazard,
    red,
    road,
    scene,
    trait,
    weapon,
)

CHARGE_BOB = "charge, lane, attack, unarmed, bob"
SPIKES = hazard("spikes", trigger=["Move"])
CLEAVER = weapon("cleaver", "Sever")


def behind_a(kind, ann=None, **keys):
    barrier = edge(kind, **{"defence": 10, "max_injuries": 1} | keys)
    return scene(ann=ann or red(), edges={"barrier": barrier})


def with_legs_lost(count, legs=2, **given):
    """Bob has lost them to Ann, who stands beside him."""
    given = {"ann": red(items=[CLEAVER]), "bob": blue(legs=legs, max_injuries=9)} | given
    fight = scene(**given)
    for _ in range(count):
        fight.turn(ann="attack, cleaver, bob", dice=[HIT], limbs=[LEG])
    return fight


@pytest.mark.rule("Move")
def test_a_move_goes_to_an_adjacent_zone_and_costs_nothing():
    fight = scene(ann=red("lane"))
    assert fight.ann.choices("move") == {"yard", "square"}
    fight.turn(ann="move, square")
    assert (fight.ann.zone, fight.ann.energy) == ("square", 2)


@pytest.mark.rule("Run")
def test_a_run_goes_two_zones_for_one_energy():
    fight = scene().turn(ann="run, lane, square")
    assert (fight.ann.zone, fight.ann.energy) == ("square", 1)


@pytest.mark.rule("Last run")
def test_there_is_one_run_left_at_no_energy():
    fight = scene(ann=red(max_energy=1)).turn(ann="run, lane, square")
    fight.turn(ann="run, lane, yard")
    assert (fight.ann.zone, fight.ann.energy) == ("yard", 0)
    assert "run" not in fight.ann.choices()


@pytest.mark.rule("Charge")
def test_a_charge_moves_one_zone_and_attacks_there_for_no_energy():
    fight = scene(bob=blue("lane")).turn(ann=CHARGE_BOB, dice=[HIT])
    assert (fight.ann.zone, fight.ann.energy, fight.bob.injuries) == ("lane", 2, 1)


@pytest.mark.rule("Target of a Charge")
@pytest.mark.parametrize(("start", "end"), [("lane", "square"), ("square", "lane")])
def test_a_charge_finds_a_target_who_is_in_its_zone_before_or_after_moving(start, end):
    fight = scene(bob=blue(start)).turn(ann=CHARGE_BOB, bob=f"move, {end}", dice=[HIT])
    assert fight.bob.injuries == 1


def test_a_charge_at_a_target_who_never_comes_is_only_a_move():
    fight = scene(bob=blue("square")).turn(ann=CHARGE_BOB)
    assert (fight.ann.zone, fight.bob.injuries) == ("lane", 0)


@pytest.mark.rule("Attack of a Charge")
def test_a_charge_can_end_in_a_special_attack_but_not_in_a_parry():
    fight = scene(bob=blue("lane", items=[BLADE]))
    assert fight.ann.choices("charge, lane") == {"attack", "knock", "disarm", "grab"}


def test_a_charge_is_a_close_attack_even_with_a_long_range_weapon():
    bob = blue("lane", traits=[trait("wary", defence="+3 vs Close-Range")])
    fight = scene(ann=red(items=[SLING]), bob=bob)
    assert fight.turn(ann="charge, lane, attack, sling, bob", dice=[MISS]).roll.defence == 8


def test_a_sweeping_charge_reaches_nobody_in_the_zone_that_its_target_has_gone_to():
    ann = red(items=[weapon("scythe", multi_target=2)])
    fight = scene(ann=ann, bob=blue("lane"), cat=blue("lane"), dan=blue("square"))
    fight.turn(ann="charge, lane, attack, scythe, bob", bob="move, square", dice=[HIT, HIT])
    assert (fight.bob.injuries, fight.cat.injuries, fight.dan.injuries) == (1, 1, 0)


@pytest.mark.rule("Stand")
def test_stand_ends_the_knocked_state_and_goes_nowhere():
    fight = scene().turn(ann="knock, unarmed, bob", dice=[HIT])
    assert "stand" not in fight.ann.choices()
    fight.turn(bob="stand")
    assert (fight.bob.conditions, fight.bob.zone) == ((), "yard")


@pytest.mark.rule("Smashing through")
@pytest.mark.parametrize("kind", ["door", "wall"])
@pytest.mark.parametrize(("die", "zone"), [(9, "yard"), (10, "lane")])
def test_moving_into_a_barrier_gives_one_free_attack_to_smash_through(kind, die, zone):
    fight = behind_a(kind).turn(ann="move, lane", dice=[die])
    assert (fight.ann.zone, fight.ann.view.barriers["barrier"].broken) == (zone, zone == "lane")


@pytest.mark.rule("Lasting damage")
def test_damage_to_a_door_lasts_and_a_broken_one_stays_open():
    fight = behind_a("door", max_injuries=2).turn(ann="move, lane", dice=[HIT])
    assert fight.ann.zone == "yard"
    fight.turn(ann="move, lane", dice=[HIT]).turn(bob="move, lane")
    assert (fight.ann.zone, fight.bob.zone) == ("lane", "lane")


def test_a_runner_who_smashes_through_runs_on():
    ann = red(items=[weapon("sledge", devastating=2)])
    fight = behind_a("wall", ann, max_injuries=3).turn(ann="run, lane, square", dice=[HIT])
    assert fight.ann.zone == "square"


@pytest.mark.parametrize(("die", "injuries"), [(HIT, 1), (MISS, 0)])
def test_a_charge_through_a_door_attacks_only_if_the_door_gives_way(die, injuries):
    door = edge("door", defence=10, max_injuries=1, blocks_sight=False)
    fight = scene(bob=blue("lane"), edges={"grille": door})
    assert fight.turn(ann=CHARGE_BOB, dice=[die] + [HIT] * injuries).bob.injuries == injuries


@pytest.mark.rule("Smashing weapon")
def test_a_door_is_smashed_with_the_best_match_up_in_hand():
    ann = red(items=[BLADE, weapon("hatchet", bonus="+4 vs Wood")])
    fight = behind_a("door", ann, keywords=["Wood"]).turn(ann="move, lane", dice=[6])
    assert fight.ann.zone == "lane"


def test_an_undamaging_weapon_is_never_the_best_against_a_door():
    ann = red(items=[weapon("net", "Undamaging", bonus=5)])
    assert behind_a("door", ann).turn(ann="move, lane", dice=[HIT]).ann.zone == "lane"


@pytest.mark.rule("Attacking a barrier")
def test_a_door_can_be_attacked_and_has_no_damage_cap():
    fight = behind_a("door", max_injuries=2)
    fight.turn(ann="attack, unarmed, barrier", bob="attack, unarmed, barrier", dice=[HIT, HIT])
    assert (fight.ann.view.barriers["barrier"].broken, fight.ann.zone) == (True, "yard")


def test_a_door_blocks_shots_until_it_is_broken():
    door = edge("door", defence=5, max_injuries=1)
    fight = scene(ann=red(items=[SLING]), bob=blue("lane"), edges={"door": door})
    assert fight.ann.choices("attack, sling") == {"door"}
    fight.turn(ann="attack, sling, door", dice=[HIT])
    assert fight.ann.choices("attack, sling") == {"bob"}


def test_a_hazard_attacks_once_for_each_entry():
    fight = scene(zones=road(lane={"hazards": [SPIKES]})).turn(ann="move, lane", perils=[HIT])
    fight.turn().turn(ann="move, square").turn(ann="move, lane", perils=[HIT])
    assert fight.ann.injuries == 2


def test_a_hazard_is_an_attack_with_keywords_bonuses_and_damage():
    acid = hazard("acid", "Wet", trigger=["Move"], bonus=[1, "+2 vs Flesh"], devastating=1)
    ann = red(traits=[trait("oiled", defence="+4 vs Wet")])
    fight = scene(ann=ann, zones=road(lane={"hazards": [acid]})).turn(ann="move, lane", perils=[6])
    assert (fight.roll, fight.ann.injuries) == ((6, 3, 9), 2)


def test_a_run_meets_the_hazards_of_both_its_zones():
    zones = road(lane={"hazards": [SPIKES]}, square={"hazards": [SPIKES]})
    fight = scene(zones=zones).turn(ann="run, lane, square", perils=[MISS, HIT])
    assert (fight.ann.zone, fight.ann.injuries) == ("square", 1)


@pytest.mark.parametrize("order", ["run, lane, square", CHARGE_BOB])
def test_a_hazard_that_knocks_ends_a_run_or_a_charge_there(order):
    ice = hazard("ice", "Undamaging", "Knock", trigger=["Run"])
    fight = scene(zones=road(lane={"hazards": [ice]}), bob=blue("lane"))
    fight.turn(ann=order, perils=[HIT])
    assert (fight.ann.zone, fight.ann.injuries, fight.ann.conditions) == ("lane", 0, ("knocked",))


def test_a_flier_does_not_set_off_a_hazard_for_walkers():
    zones = road(lane={"hazards": [hazard("tacks", trigger=["Walk"])]})
    fight = scene(ann=red(traits=able_to("Fly")), zones=zones)
    fight.turn(ann="move, lane", bob="move, lane", perils=[HIT])
    assert (fight.ann.injuries, fight.bob.injuries) == (0, 1)


@pytest.mark.rule("Inhibited")
@pytest.mark.parametrize(
    ("legs", "lost", "inhibited"), [(2, 0, False), (2, 1, True), (4, 1, False), (4, 2, True)]
)
def test_losing_half_its_legs_stops_a_character_running_and_charging(legs, lost, inhibited):
    verbs = with_legs_lost(lost, legs).bob.choices() & {"move", "run", "charge"}
    assert verbs == ({"move"} if inhibited else {"move", "run", "charge"})


@pytest.mark.rule("Immobile")
@pytest.mark.parametrize(("lost", "bonus"), [(1, 0), (2, 2)])
def test_losing_all_its_legs_puts_immobile_on_a_defence(lost, bonus):
    ann = red(items=[CLEAVER], traits=[trait("cruel", bonus="+2 vs Immobile")])
    assert with_legs_lost(lost, ann=ann).turn(ann=PUNCH_BOB, dice=[MISS]).roll.bonus == bonus


@pytest.mark.parametrize("state", ["Inhibited", "Immobile"])
def test_an_item_can_slow_a_character_who_has_all_its_legs(state):
    fight = scene(ann=red(items=[gear("fetters", grants=[state])]))
    assert fight.ann.choices() & {"move", "run", "charge"} == {"move"}


@pytest.mark.rule("Crawling")
def test_the_immobile_move_if_left_alone():
    assert with_legs_lost(2).turn(bob="move, lane").bob.zone == "lane"


@pytest.mark.rule("Interrupted crawl")
def test_even_a_miss_cancels_the_move_of_the_immobile():
    fight = with_legs_lost(2).turn(ann=PUNCH_BOB, bob="move, lane", dice=[MISS])
    assert fight.bob.zone == "yard"


def test_a_charge_cancels_the_move_of_the_immobile():
    fight = with_legs_lost(2).turn(ann="move, lane")
    fight.turn(ann="charge, yard, attack, unarmed, bob", bob="move, lane", dice=[MISS])
    assert fight.bob.zone == "yard"


@pytest.mark.rule("Reach of the Immobile")
def test_the_immobile_strike_close_only_at_someone_who_acts_on_them_that_turn():
    fight = with_legs_lost(2).turn(bob=PUNCH_ANN)
    assert fight.ann.injuries == 0
    assert fight.turn(ann=PUNCH_BOB, bob=PUNCH_ANN, dice=[MISS, HIT]).ann.injuries == 1


@pytest.mark.parametrize(
    "order", ["attack, unarmed, cat, blade, bob", "attack, scythe, cat"], ids=["off hand", "sweep"]
)
def test_the_immobile_can_answer_a_close_attack_that_was_chiefly_aimed_at_another(order):
    ann = red(items=[BLADE, weapon("scythe", multi_target=2)], traits=able_to("Off-Hand"))
    fight = scene(ann=ann, bob=blue(traits=able_to("Immobile")), cat=blue())
    assert fight.turn(ann=order, bob=PUNCH_ANN, dice=[HIT] * 3).ann.injuries == 1


def test_the_immobile_shoot_freely():
    fight = with_legs_lost(2, bob=blue(max_injuries=9, items=[SLING]))
    assert fight.turn(bob="attack, sling, ann", dice=[HIT]).ann.injuries == 1


@pytest.mark.rule("Lost arm")
def test_a_severed_arm_takes_a_hand_and_what_no_longer_fits_in_the_other():
    fight = scene(ann=red(items=[CLEAVER]), bob=blue(items=[weapon("pike", size=2)]))
    fight.turn(ann="attack, cleaver, bob", dice=[HIT], limbs=[ARM])
    assert (fight.bob.injuries, fight.ground("yard")) == (1, ["pike"])
    assert fight.bob.choices("equip, pike") == {"to pocket"}
    assert "run" in fight.bob.choices()


@pytest.mark.rule("Sever")
def test_a_sever_is_as_likely_to_take_a_leg_as_an_arm():
    fight = scene(ann=red(items=[CLEAVER]), bob=blue(defence=20))
    odds = fight.odds(lambda end: "inhibited" in end.bob.conditions, ann="attack, cleaver, bob")
    assert odds == Fraction(1, 20) * Fraction(1, 2)


def test_the_immobile_cannot_smash_through_a_door():
    assert (
        behind_a("door", red(traits=able_to("Immobile"))).turn(ann="move, lane").ann.zone == "yard"
    )


@pytest.mark.rule("Objects")
def test_an_object_is_attacked_like_a_door_and_bars_no_way():
    urn = {"zone": "lane", "defence": 8, "max_injuries": 2, "keywords": ["Clay"]}
    fight = scene(ann=red(items=[weapon("mallet", bonus="+2 vs Clay")]), objects={"urn": urn})
    assert "urn" not in fight.ann.choices("attack, mallet")
    fight.turn(ann="move, lane").turn(ann="attack, mallet, urn", dice=[6])
    assert (fight.roll, fight.ann.view.barriers["urn"].damage) == ((6, 2, 8), 1)
    assert fight.turn(ann="attack, mallet, urn", dice=[6]).ann.view.barriers["urn"].broken
    assert "attack" not in fight.ann.choices()
