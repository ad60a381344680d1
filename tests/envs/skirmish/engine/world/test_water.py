"""Swimming, sinking, breath and drowning; Rest and Energy."""

import pytest

from tests.envs.skirmish.scripted import (
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SLING,
    able_to,
    armour,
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

ANVIL = gear("anvil", "Heavy")
RUN_THERE, RUN_BACK = "run, lane, square", "run, lane, yard"
LAKE = road(
    yard={"exits": ["lane", "lake"]},
    lake={"terrain": "water", "below": "depths"},
    depths={"terrain": "underwater", "below": "bed"},
    bed={"terrain": "underwater"},
)
FUMES = hazard("fumes", "Breathed", trigger=["Move"])


def lake(**given):
    return scene(zones=LAKE, **given)


def out_of_breath(die, **sheet):
    """Ann is under water, and this turn began with her first drowning attack."""
    return lake(ann=red("depths", max_energy=0, **sheet)).turn(perils=[die])


@pytest.mark.rule("Fighting in water")
@pytest.mark.parametrize(("traits", "penalty"), [([], 2), (able_to("Swim"), 0)])
def test_water_takes_two_from_attack_and_defence_without_swim(traits, penalty):
    fight = lake(ann=red("lake", traits=traits), bob=blue("lake", traits=able_to("Swim")))
    fight.turn(ann=PUNCH_BOB, bob=PUNCH_ANN, dice=[MISS, MISS])
    assert fight.rolls == [(MISS, -penalty, 5), (MISS, 0, 5 - penalty)]


@pytest.mark.rule("Moving in water")
@pytest.mark.parametrize(
    ("traits", "verbs"), [([], {"move"}), (able_to("Swim"), {"move", "run", "charge"})]
)
def test_only_swimmers_run_and_charge_in_water(traits, verbs):
    assert lake(ann=red("lake", traits=traits)).ann.choices() & {"move", "run", "charge"} == verbs
    ashore = lake(ann=red(traits=traits)).ann
    assert {verb for verb in ("move", "run", "charge") if "lake" in ashore.choices(verb)} == verbs


@pytest.mark.rule("Swim check")
@pytest.mark.parametrize(
    ("traits", "needed"), [([], 12), ([trait("paddler", swim=2)], 10), (able_to("Swim"), 6)]
)
def test_rough_water_needs_a_swim_check(traits, needed):
    current = {"current": edge("open", "yard", "lake", difficulty=12)}
    fight = lake(ann=red(traits=traits), edges=current, rulings={"swim_bonus": 6})
    ann = fight.turn(ann="move, lake", checks=[needed - 1]).ann
    assert (ann.zone, ann.injuries) == ("yard", 0)
    assert fight.turn(ann="move, lake", checks=[needed]).ann.zone == "lake"


@pytest.mark.rule("Projectiles")
def test_projectiles_go_neither_into_nor_out_of_the_depths():
    ann, bob = red(items=[SLING]), blue("depths", items=[SLING])
    fight = lake(ann=ann, bob=bob, cat=blue("lake"), dan=red("depths"))
    assert fight.ann.choices("attack, sling") == {"cat"}
    assert fight.bob.choices("attack") == {"unarmed"}


@pytest.mark.rule("Sinking")
@pytest.mark.parametrize(
    "load", [{"items": [armour("iron suit", "Heavy")]}, {"pack": [ANVIL]}], ids=["worn", "packed"]
)
def test_the_heavily_laden_go_down_a_zone_at_each_start(load):
    fight = lake(ann=red(**load)).turn(ann="move, lake", bob="move, lake")
    assert (fight.ann.zone, fight.bob.zone) == ("depths", "lake")
    assert fight.turn().ann.zone == "bed"


@pytest.mark.rule("Shedding weight")
@pytest.mark.parametrize("heavy", [ANVIL, weapon("anvil", "Heavy")], ids=["pocketed", "held"])
def test_a_loose_heavy_item_can_be_dropped_for_free_and_sinks_alone(heavy):
    fight = lake(ann=red(items=[heavy])).turn(ann="move, lake").turn(ann="anvil, move, yard")
    assert (fight.ann.zone, fight.ground("bed")) == ("yard", ["anvil"])


def test_whoever_keeps_a_heavy_item_sinks_with_it():
    fight = lake(ann=red(items=[ANVIL])).turn(ann="move, lake").turn()
    assert (fight.ann.zone, fight.ann.has("pocket")) == ("depths", ["anvil"])


@pytest.mark.rule("Held breath")
def test_breath_costs_one_energy_a_turn_and_lasts_one_turn_more():
    fight = lake(ann=red("depths"))
    assert [fight.ann.energy, fight.turn().ann.energy, fight.turn().ann.energy] == [1, 0, 0]
    assert fight.turn(perils=[MISS]).roll.bonus == 0


@pytest.mark.rule("Drowning")
def test_drowning_gains_one_for_each_turn_of_it_before_whether_hit_or_not():
    fight = out_of_breath(MISS, defence=10)
    assert [fight.turn(perils=[die]).roll.bonus for die in (HIT, MISS, MISS)] == [1, 2, 3]
    assert fight.ann.injuries == 1


def test_a_breath_of_air_restarts_the_count_but_not_the_holding_of_breath():
    fight = out_of_breath(MISS).turn(perils=[MISS]).turn(ann="move, lake")
    assert fight.turn(ann="move, depths", perils=[MISS]).roll.bonus == 0


def test_drowning_can_defeat():
    assert out_of_breath(HIT, max_injuries=1).turn().winner == "blue"


@pytest.mark.rule("Suffocation")
def test_suffocating_is_drowning():
    fight = scene(ann=red("gate", max_energy=0), zones=road(gate={"airless": True}))
    assert [fight.turn(perils=[HIT]).roll.bonus for _ in range(2)] == [0, 1]


@pytest.mark.rule("Drown-Proof")
def test_the_drown_proof_need_no_breath():
    fight = lake(ann=red("depths", traits=able_to("Drown-Proof"))).turn().turn().turn()
    assert (fight.ann.energy, fight.rolls) == (2, [])


@pytest.mark.rule("Breathed hazard")
def test_held_breath_ignores_a_hazard_that_is_breathed():
    zones = road(lane={"hazards": [FUMES]}, square={"hazards": [FUMES]})
    fight = scene(ann=red(max_energy=0), zones=zones).turn(ann="move, lane")
    assert fight.ann.injuries == 0
    assert fight.turn(ann="move, square", perils=[HIT]).ann.injuries == 1


@pytest.mark.rule("Descending into a hazard")
@pytest.mark.parametrize(
    ("upper", "lower", "perils"), [("air", "floor", [MISS, HIT]), ("water", "underwater", [HIT])]
)
def test_falling_or_sinking_into_a_hazard_triggers_it_whatever_its_trigger(upper, lower, perils):
    zones = road(
        lane={"terrain": upper, "below": "pit"},
        pit={"terrain": lower, "hazards": [hazard("stakes", trigger=["Run"], devastating=1)]},
    )
    fight = scene(ann=red(pack=[ANVIL]), zones=zones).turn(ann="move, lane", perils=perils)
    assert (fight.ann.zone, fight.turn().ann.injuries) == ("pit", 2)


@pytest.mark.rule("Breathless rest")
def test_no_energy_comes_back_while_breath_is_held():
    assert lake(ann=red("depths", max_energy=5)).turn(ann="rest").ann.energy == 3


@pytest.mark.rule("Recovery from drowning")
def test_one_rest_in_the_air_heals_all_drowning_injuries_and_no_others():
    fight = out_of_breath(HIT, max_injuries=5).turn(perils=[HIT]).turn(ann="move, lake")
    fight.turn(ann="move, yard").turn(bob=PUNCH_ANN, dice=[HIT])
    assert fight.ann.injuries == 3
    assert fight.turn(ann="rest").ann.injuries == 1


def test_resting_under_water_heals_nothing():
    fight = out_of_breath(HIT).turn(perils=[MISS]).turn(ann="rest", perils=[MISS])
    assert fight.ann.injuries == 1


@pytest.mark.rule("Special rests")
def test_rests_restore_drowning_injuries_then_breath_then_the_run_then_energy():
    fight = lake(ann=red(max_energy=1)).turn(ann=RUN_THERE).turn(ann=RUN_BACK)
    fight.turn(ann="move, lake").turn(ann="move, depths").turn(perils=[HIT]).turn(ann="move, lake")
    states = []
    for _ in range(4):
        ann = fight.turn(ann="rest").ann
        states.append((ann.injuries, set(ann.conditions) - {"off guard"}, ann.energy))
    assert states == [
        (0, {"out of breath", "cannot run"}, 0),
        (0, {"cannot run"}, 0),
        (0, set(), 0),
        (0, set(), 1),
    ]


@pytest.mark.rule("Rest")
@pytest.mark.parametrize(("traits", "energy"), [([], 1), (able_to("Energetic"), 2)])
def test_a_rest_restores_one_energy_or_two_to_the_energetic(traits, energy):
    fight = scene(ann=red(traits=traits)).turn(ann=RUN_THERE).turn(ann=RUN_BACK)
    assert fight.turn().ann.energy == 0
    assert fight.turn(ann="rest").ann.energy == energy


def test_energy_never_passes_its_maximum():
    fight = scene(ann=red(traits=able_to("Energetic"))).turn(ann=RUN_THERE)
    assert fight.turn(ann="rest").ann.energy == 2


def test_the_special_rest_for_a_run_gives_no_energy_even_to_the_energetic():
    fight = scene(ann=red(max_energy=1, traits=able_to("Energetic")))
    fight.turn(ann=RUN_THERE).turn(ann=RUN_BACK).turn(ann="rest")
    assert (fight.ann.energy, "run" in fight.ann.choices()) == (0, True)


@pytest.mark.rule("Spoiled rest")
@pytest.mark.parametrize("kind", ["attack", "knock", "parry"])
def test_an_attack_cancels_a_rest_even_if_it_misses(kind):
    fight = scene(bob=blue("square")).turn(ann=RUN_THERE)
    assert fight.turn(ann="rest", bob=f"{kind}, unarmed, ann", dice=[MISS]).ann.energy == 1


@pytest.mark.rule("Shielded rest")
def test_an_attack_that_is_parried_does_not_cancel_a_rest():
    fight = scene(bob=blue("square"), cat=red("square")).turn(ann=RUN_THERE)
    fight.turn(ann="rest", bob=PUNCH_ANN, cat="parry, unarmed, bob", dice=[HIT])
    assert fight.ann.energy == 2


def test_a_heavy_item_placed_in_water_lies_on_the_bottom():
    zones = LAKE | {"lake": LAKE["lake"] | {"items": [ANVIL, gear("cork")]}}
    fight = scene(zones=zones)
    assert (fight.ground("lake"), fight.ground("bed")) == (["cork"], ["anvil"])
