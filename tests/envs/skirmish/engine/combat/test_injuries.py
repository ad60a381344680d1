"""The order of a turn, the damage cap, defeat and Torn Shirt."""

import pytest

from salle.envs.skirmish.terms import Happening
from tests.envs.skirmish.scripted import (
    ARM,
    BLADE,
    HIT,
    LEG,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    SLING,
    TROOPER,
    armour,
    blue,
    clothing,
    hazard,
    red,
    road,
    scene,
    weapon,
)

SLEDGE = weapon("sledge", devastating=1)
CLEAVER = weapon("cleaver", "Sever")
COSH = weapon("cosh", "KO")
VENOM = weapon("venom", "Kill")
STEEL = armour("steel suit", "Metal", "Hard", defence="Armour 4")


def ganging_up(first, second, **given):
    """Ann and Cat with a weapon each, and the orders to use them on Bob."""
    given = {"bob": blue(max_injuries=9)} | given
    fight = scene(ann=red(items=[first]), cat=red(items=[second]), **given)
    return fight, {"ann": f"attack, {first.name}, bob", "cat": f"attack, {second.name}, bob"}


def with_bob_down(**given):
    fight = scene(bob=blue(max_injuries=1), cat=blue(), **given)
    return fight.turn(ann=PUNCH_BOB, dice=[HIT])


def test_attacks_are_simultaneous_so_two_can_defeat_each_other():
    fight = scene(ann=red(max_injuries=1), bob=blue(max_injuries=1))
    fight.turn(ann=PUNCH_BOB, bob=PUNCH_ANN, dice=[HIT, HIT])
    assert (fight.ann.fate, fight.bob.fate) == ("defeated", "defeated")


@pytest.mark.rule("Attacks together")
@pytest.mark.parametrize(("first", "second"), [("ann", "bob"), ("bob", "ann")])
def test_effects_land_after_every_attack_is_rolled(first, second):
    orders = {first: f"knock, unarmed, {second}", second: f"attack, unarmed, {first}"}
    assert scene().turn(**orders, dice=[HIT, HIT]).rolls == [(HIT, 0, 5)] * 2


@pytest.mark.rule("Attacks before moves")
def test_walking_away_does_not_dodge_an_attack():
    fight = scene().turn(ann=PUNCH_BOB, bob="run, lane, square", dice=[HIT])
    assert (fight.bob.zone, fight.bob.injuries) == ("square", 1)


@pytest.mark.rule("Late injuries")
def test_a_character_defeated_this_turn_completes_its_action():
    fight = scene(ann=red(items=[SLING]), bob=blue("lane", max_injuries=1))
    fight.turn(ann="attack, sling, bob", bob="charge, yard, attack, unarmed, ann", dice=[HIT, HIT])
    assert (fight.bob.fate, fight.bob.zone, fight.ann.injuries) == ("defeated", "yard", 1)


@pytest.mark.rule("Impossible actions")
def test_an_action_that_has_become_impossible_comes_to_nothing():
    fight = scene(ann=red(items=[BLADE]))
    fight.turn(ann="equip, blade, to pocket", bob="disarm, unarmed, ann, blade, lane", dice=[HIT])
    assert (fight.ann.items, fight.ground("lane")) == ((), ["blade"])


@pytest.mark.rule("Damage cap")
@pytest.mark.parametrize("weapons", [(BLADE, SLEDGE), (SLEDGE, BLADE)])
@pytest.mark.parametrize(("damage_cap", "injuries"), [(True, 2), (False, 3)])
def test_the_damage_cap_lets_only_the_worst_attack_injure(weapons, damage_cap, injuries):
    fight, orders = ganging_up(*weapons, rulings={"damage_cap": damage_cap})
    assert fight.turn(**orders, dice=[HIT, HIT]).bob.injuries == injuries


@pytest.mark.rule("Next worst attack")
@pytest.mark.parametrize("weapons", [(CLEAVER, SLEDGE), (SLEDGE, CLEAVER)])
def test_a_sever_is_worse_than_more_injuries(weapons):
    fight, orders = ganging_up(*weapons)
    bob = fight.turn(**orders, dice=[HIT, HIT], limbs=[ARM]).bob
    assert (bob.injuries, bob.conditions) == (1, ("arms lost: 1",))


@pytest.mark.rule("Worst attack")
@pytest.mark.parametrize("weapons", [(CLEAVER, COSH), (COSH, CLEAVER)])
def test_a_ko_is_worse_than_a_sever(weapons):
    fight, orders = ganging_up(*weapons)
    fight.turn(**orders, dice=[HIT, HIT])
    assert (fight.bob.fate, fight.events(Happening.SEVER)) == ("knocked out", [])


def test_the_dice_choose_between_a_ko_and_a_kill():
    fates = set()
    for lot in range(2):
        fight, orders = ganging_up(COSH, VENOM)
        fates.add(fight.turn(**orders, dice=[HIT, HIT], lots=[lot]).bob.fate)
    assert fates == {"knocked out", "dying"}


@pytest.mark.rule("Uncapped effects")
def test_effects_are_outside_the_damage_cap():
    fight, orders = ganging_up(SLEDGE, weapon("staff", "Knock"))
    bob = fight.turn(**orders, dice=[HIT, HIT]).bob
    assert (bob.injuries, bob.conditions) == (2, ("knocked",))


def test_a_hazard_and_an_attack_share_the_damage_cap():
    fight = scene(zones=road(lane={"hazards": [hazard("spikes", trigger=["Move"])]}))
    assert fight.turn(ann=PUNCH_BOB, bob="move, lane", dice=[HIT], perils=[HIT]).bob.injuries == 1


@pytest.mark.rule("Cap in the refund")
@pytest.mark.parametrize(
    ("first", "second", "injuries"), [(BLADE, BLADE, 1), (BLADE, SLEDGE, 2), (SLEDGE, BLADE, 2)]
)
def test_an_attack_in_the_refund_adds_only_what_it_is_worse_by(first, second, injuries):
    fight, orders = ganging_up(first, second)
    orders["cat"] = f"guard, everything, {orders['cat']}"
    assert fight.turn(**orders, dice=[HIT, HIT]).bob.injuries == injuries


@pytest.mark.rule("Defeat")
def test_a_character_is_defeated_at_its_maximum_of_injuries():
    fight = scene()
    fates = [fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.fate for _ in range(3)]
    assert fates == ["standing", "standing", "defeated"]


@pytest.mark.rule("Special injuries")
def test_special_injuries_do_not_count_towards_the_maximum():
    fight = scene(ann=red(items=[CLEAVER]), bob=blue(max_injuries=2))
    assert fight.turn(ann="attack, cleaver, bob", dice=[HIT], limbs=[LEG]).bob.standing


@pytest.mark.rule("KO and Kill")
@pytest.mark.parametrize(("means", "fate"), [(COSH, "knocked out"), (VENOM, "dying")])
def test_ko_and_kill_come_on_top_of_an_injury_and_remove_without_killing(means, fate):
    bob = scene(ann=red(items=[means])).turn(ann=f"attack, {means.name}, bob", dice=[HIT]).bob
    assert (bob.injuries, bob.fate) == (1, fate)


@pytest.mark.rule("Out of the fight")
def test_the_defeated_neither_act_nor_are_attacked():
    fight = with_bob_down()
    assert fight.bob.seat not in fight.position.pending
    assert fight.ann.choices("attack, unarmed") == {"cat"}


@pytest.mark.rule("Coup de grace")
def test_a_coup_de_grace_kills_the_helpless_without_a_roll():
    fight = with_bob_down()
    assert fight.ann.choices("coup de grace") == {"bob"}
    assert fight.turn(ann="coup de grace, bob").bob.fate == "dead"
    assert "coup de grace" not in fight.ann.choices()


def test_a_coup_de_grace_is_close_range():
    assert "coup de grace" not in with_bob_down().turn(ann="move, lane").ann.choices()


def test_the_immobile_cannot_give_a_coup_de_grace():
    fight = with_bob_down().turn(cat="knock, unarmed, ann", dice=[HIT])
    assert "coup de grace" not in fight.ann.choices()


@pytest.mark.rule("Guarded body")
@pytest.mark.parametrize(
    ("order", "dice"), [("guard, everything", []), ("parry, unarmed, ann", [HIT])]
)
def test_a_guard_or_a_parry_prevents_a_coup_de_grace(order, dice):
    fight = with_bob_down().turn(ann="coup de grace, bob", cat=order, dice=dice)
    assert fight.bob.fate == "defeated"


@pytest.mark.rule("Torn Shirt")
@pytest.mark.parametrize("worn", [SHIRT, STEEL])
def test_torn_shirt_expends_the_main_item_to_block_one_injury_once(worn):
    fight = scene(ann=red(items=[SLEDGE]), bob=blue(max_injuries=9, items=[worn]))
    fight.turn(ann="attack, sledge, bob", bob="wait, block injury", dice=[HIT])
    assert (fight.bob.injuries, fight.bob.notes(worn.name)) == (1, ("expended",))
    assert fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.was_offered("block") is None


def test_torn_shirt_can_be_kept_for_later():
    bob = scene(bob=blue(items=[SHIRT])).turn(ann=PUNCH_BOB, dice=[HIT]).bob
    assert bob.was_offered("block") == {"wait", "block injury"}
    assert (bob.injuries, bob.notes("shirt")) == (1, ())


@pytest.mark.rule("Choice of injury")
@pytest.mark.parametrize(
    ("means", "block"), [(CLEAVER, "block sever"), (COSH, "block KO"), (VENOM, "block kill")]
)
def test_the_defender_chooses_which_injury_torn_shirt_blocks(means, block):
    fight = scene(ann=red(items=[means]), bob=blue(items=[SHIRT]))
    bob = fight.turn(ann=f"attack, {means.name}, bob", bob=f"wait, {block}", dice=[HIT]).bob
    assert bob.was_offered("block") == {"wait", "block injury", block}
    assert (bob.fate, bob.injuries, bob.conditions) == ("standing", 1, ())


def test_torn_shirt_blocks_after_the_damage_cap():
    fight, orders = ganging_up(BLADE, BLADE, bob=blue(items=[SHIRT]))
    assert fight.turn(**orders, bob="wait, block injury", dice=[HIT, HIT]).bob.injuries == 0


def test_torn_armour_loses_its_bonus_from_the_next_step():
    fight, orders = ganging_up(BLADE, BLADE, bob=blue(items=[STEEL]))
    orders["cat"] = f"guard, everything, {orders['cat']}"
    fight.turn(**orders, bob="wait, block injury", dice=[HIT, MISS])
    assert [roll.defence for roll in fight.rolls] == [9, 5]


@pytest.mark.rule("Who can tear a shirt")
@pytest.mark.parametrize(
    ("bob", "order", "die"),
    [
        (blue(), PUNCH_BOB, HIT),
        (blue(items=[clothing("cape", slots="cloak")], pockets=[SHIRT]), PUNCH_BOB, HIT),
        (blue(items=[SHIRT], **TROOPER), PUNCH_BOB, HIT),
        (blue(items=[SHIRT], starts="unready"), PUNCH_BOB, HIT),
        (blue(items=[SHIRT]), PUNCH_BOB, MISS),
        (blue(items=[SHIRT]), "knock, unarmed, bob", HIT),
    ],
    ids=["naked", "not in the main slot", "trooper", "unready", "missed", "no injury"],
)
def test_torn_shirt_needs_a_named_ready_clothed_and_injured_character(bob, order, die):
    assert scene(bob=bob).turn(ann=order, dice=[die]).bob.was_offered("block") is None


@pytest.mark.rule("Keywords of a block")
@pytest.mark.parametrize(
    ("trigger", "blocks", "perils"),
    [("Block", True, [HIT]), ("Cloth", True, [HIT]), ("Metal", True, []), ("Block", False, [])],
)
def test_tearing_a_shirt_triggers_hazards_by_its_keywords(trigger, blocks, perils):
    snag = hazard("snag", "Undamaging", "Knock", trigger=[trigger])
    fight = scene(bob=blue(items=[SHIRT]), zones=road(yard={"hazards": [snag]}))
    orders = {"bob": "wait, block injury"} if blocks else {}
    bob = fight.turn(ann=PUNCH_BOB, dice=[HIT], perils=perils, **orders).bob
    assert ("knocked" in bob.conditions, bob.injuries) == (bool(perils), int(not blocks))
