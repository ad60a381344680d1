"""Slots, free shifts, the Equip action, layers and expended items."""

from fractions import Fraction

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_BOB,
    SHIRT,
    SLING,
    armour,
    blue,
    clothing,
    gear,
    red,
    road,
    scene,
    trait,
    weapon,
)

CLUB = weapon("club")
PIKE = weapon("pike", size=2)
STEEL = armour("steel suit", "Metal", "Hard", defence="Armour 4")
LAYERED = [trait("well wrapped", slots={"main": 1})]
COVERS = ("Flesh", "Cloth", "Metal", "Fur")


def cape(*keywords):
    return clothing("cape", "Fur", *keywords, slots="cloak", defence="Cloak 1")


def yard_with(*items, **given):
    return scene(zones=road(yard={"items": list(items)}), **given)


def defence_of(**sheet):
    """Bob's defence against a punch, and which of `COVERS` are on it."""
    probe = trait("probe", bonus=[f"+{1 << n} vs {cover}" for n, cover in enumerate(COVERS)])
    bob = blue(**sheet)
    known = red(keywords=list(COVERS), traits=[probe])
    roll = scene(ann=known, bob=bob).turn(ann=PUNCH_BOB, dice=[MISS]).roll
    return roll.defence, {cover for n, cover in enumerate(COVERS) if roll.bonus >> n & 1}


@pytest.mark.rule("Slots")
@pytest.mark.parametrize(
    ("slot", "count"),
    [("hat", 1), ("shoes", 2), ("main", 1), ("cloak", 1), ("hand", 2), ("gloves", 1)],
)
def test_a_standard_character_has_its_slots_and_four_pockets_and_four_places_in_a_pack(slot, count):
    ann = scene(ann=red(items=[gear("thing", slots=slot, size=1)] * (count + 8))).ann
    assert [len(ann.has(each)) for each in (slot, "pocket", "pack")] == [count, 4, 4]


def test_a_pair_of_shoes_fills_both_feet():
    fight = yard_with(gear("clogs", slots="shoes"), ann=red(items=[gear("sandals", slots="shoes")]))
    assert "put on" not in fight.ann.choices("equip, clogs")


@pytest.mark.rule("Large items")
def test_a_two_handed_weapon_fills_both_hands():
    assert yard_with(BLADE, ann=red(items=[PIKE])).ann.choices("equip, blade") == {"to pocket"}


@pytest.mark.rule("Active slots")
@pytest.mark.parametrize(("place", "defence"), [("pockets", 7), ("pack", 5)])
def test_an_item_works_in_its_active_slot_and_never_in_the_pack(place, defence):
    assert scene(ann=red(**{place: [gear("amulet", defence=2)]})).ann.defence == defence


@pytest.mark.parametrize(("place", "defence"), [("items", 7), ("pockets", 5)])
def test_an_item_for_the_hand_does_nothing_in_a_pocket(place, defence):
    assert (
        scene(ann=red(**{place: [gear("targe", slots="hand", defence=2)]})).ann.defence == defence
    )


@pytest.mark.rule("Stacks")
def test_stackable_items_share_a_slot_up_to_their_limit():
    ann = scene(ann=red(items=[gear("dart", stack=3)] * 4, slots={"pocket": 1})).ann
    assert (len(ann.has("pocket")), ann.has("pack")) == (3, ["dart"])


def test_equip_adds_to_a_stack_in_a_full_slot():
    dart = gear("dart", stack=3)
    fight = scene(ann=red(pockets=[dart], pack=[BLADE], slots={"pocket": 1, "hand": 0}))
    assert "equip" not in fight.ann.choices()
    fight = scene(ann=red(pockets=[dart], pack=[dart], slots={"pocket": 1, "hand": 0}))
    assert fight.turn(ann="equip, dart, to pocket").ann.has("pocket") == ["dart", "dart"]


@pytest.mark.rule("Slotless items")
def test_slotless_items_work_and_take_no_room():
    ring = gear("ring", slots="slotless", defence=1)
    ann = scene(ann=red(items=[ring] * 6, slots={"pocket": 0, "pack": 0})).ann
    assert ann.defence == 11


@pytest.mark.rule("Free drop")
def test_dropping_from_hands_and_pockets_is_free():
    ann = red(items=[BLADE, SHIRT], pockets=[CLUB], pack=[SLING])
    fight = scene(ann=ann, rulings={"free_drops": 2})
    assert fight.ann.choices("drop") == {"blade", "club"}
    fight.turn(ann="drop, blade, drop, club, move, lane")
    assert (fight.ann.zone, fight.ground("yard")) == ("lane", ["blade", "club"])


def test_the_rulings_limit_the_free_drops_of_one_declaration():
    fight = scene(ann=red(items=[BLADE, CLUB]), rulings={"free_drops": 1})
    assert "drop" not in fight.ann.choices("drop, blade")


@pytest.mark.rule("Drawing to strike")
def test_an_attack_draws_its_weapon_from_a_pocket_but_not_from_the_pack():
    fight = scene(ann=red(items=[SLING], pockets=[BLADE], pack=[CLUB]))
    assert fight.ann.choices("attack") == {"unarmed", "sling", "blade"}
    fight.turn(ann="attack, blade, bob", dice=[HIT])
    assert (fight.ann.has("hand"), fight.bob.injuries) == (["blade", "sling"], 1)


@pytest.mark.rule("Making room")
def test_drawing_to_attack_drops_what_is_in_the_way():
    fight = scene(ann=red(items=[BLADE, CLUB], pockets=[PIKE]))
    fight.turn(ann="attack, pike, bob", dice=[HIT])
    assert (fight.ann.has("hand"), fight.ground("yard")) == (["pike"], ["blade", "club"])


@pytest.mark.rule("Free draw")
def test_the_newly_alert_fill_their_empty_hands_for_free():
    fight = scene(ann=red(starts="newly alert", pockets=[BLADE, CLUB, SLING]))
    fight.turn(ann="blade, club, move, lane")
    assert (fight.ann.has("hand"), fight.ann.zone) == (["blade", "club"], "lane")


def test_the_free_draw_comes_once_in_the_first_turn_after_becoming_alert():
    fight = scene(ann=red(starts="unready", pockets=[BLADE]), bob=blue(pockets=[CLUB]))
    draws = [
        (fight.turn().ann.was_offered("draw"), fight.bob.was_offered("draw")) for _ in range(3)
    ]
    assert draws == [(None, None), ({"wait", "blade"}, None), (None, None)]


@pytest.mark.rule("Equip")
def test_equip_moves_an_item_between_hand_and_pocket():
    fight = scene(ann=red(items=[BLADE]))
    assert fight.turn(ann="equip, blade, to pocket").ann.has("pocket") == ["blade"]
    assert fight.turn(ann="equip, blade, to hand").ann.has("hand") == ["blade"]


@pytest.mark.rule("Swap")
def test_equip_swaps_a_held_item_for_a_pocketed_one():
    ann = scene(ann=red(items=[PIKE], pockets=[BLADE])).turn(ann="equip, blade, to hand, pike").ann
    assert (ann.has("hand"), ann.has("pocket")) == (["blade"], ["pike"])


@pytest.mark.rule("Second item")
@pytest.mark.parametrize("source", ["ground", "pack", "pockets"])
def test_one_equip_moves_two_items_and_no_more(source):
    items = [BLADE, CLUB, SLING]
    fight = yard_with(*items) if source == "ground" else scene(ann=red(**{source: items}))
    fight.turn(ann="equip, blade, to hand, club, to hand")
    assert fight.ann.was_offered("second_item") == {"wait", "club", "sling"}
    assert fight.ann.has("hand") == ["blade", "club"]
    assert "sling" in fight.ground("yard") + fight.ann.has("pack") + fight.ann.has("pocket")


@pytest.mark.rule("One source")
@pytest.mark.parametrize(("first", "second"), [("blade", "club"), ("rope", "tent"), ("pin", "key")])
def test_both_items_come_from_the_zone_or_the_pack_or_the_hands_and_pockets(first, second):
    ann = red(pack=[gear("rope"), gear("tent")], pockets=[gear("pin"), gear("key")], items=[SHIRT])
    fight = yard_with(BLADE, CLUB, ann=ann)
    assert fight.ann.choices(f"equip, {first}, to hand") == {"wait", second}


@pytest.mark.parametrize("order", ["cap, put on", "cape, to pocket", "blade, to hand, pike"])
def test_dressing_or_a_swap_is_the_whole_of_an_equip(order):
    ann = red(items=[PIKE, cape()], pockets=[BLADE, clothing("cap", slots="hat")])
    assert scene(ann=ann).turn(ann=f"equip, {order}").ann.was_offered("second_item") is None


def test_the_second_item_has_the_room_that_the_first_leaves():
    ann = yard_with(BLADE, PIKE).ann
    assert ann.choices("equip, blade, to hand, pike") == {"to pocket"}
    fight = scene(ann=red(items=[BLADE], pockets=[PIKE]))
    ann = fight.turn(ann="equip, blade, to pocket, pike, to hand").ann
    assert (ann.has("hand"), ann.has("pocket")) == (["pike"], ["blade"])


@pytest.mark.parametrize(("carried", "taken"), [(0, 2), (1, 2), (2, 1)])
def test_two_copies_share_a_slot_as_far_as_they_stack(carried, taken):
    dart = gear("dart", stack=3)
    ann = red(pockets=[dart] * carried, pack=[dart] * 2, slots={"pocket": 1, "hand": 0})
    fight = scene(ann=ann).turn(ann="equip" + ", dart, to pocket" * taken)
    assert len(fight.ann.has("pocket")) == carried + taken
    assert (fight.ann.was_offered("second_item") is None) == (taken == 1)


@pytest.mark.parametrize("rival", [red(), blue()], ids=["ally", "enemy"])
def test_someone_who_reaches_for_an_item_first_gets_it_before_a_second(rival):
    fight = yard_with(BLADE, CLUB, cat=rival)
    fight.turn(ann="equip, blade, to hand, club, to hand", cat="equip, club, to hand")
    assert (fight.ann.has("hand"), fight.cat.has("hand")) == (["blade"], ["club"])


def test_a_guard_over_one_item_does_not_keep_the_other():
    fight = yard_with(BLADE, CLUB)
    fight.turn(ann="equip, blade, to hand, club, to hand", bob="guard, blade")
    assert fight.ann.has("hand") == ["club"]


@pytest.mark.rule("Picking up")
@pytest.mark.parametrize("slot", ["hand", "pocket"])
def test_equip_takes_an_item_from_ones_own_zone(slot):
    fight = scene(zones=road(yard={"items": [BLADE]}, lane={"items": [CLUB]}))
    assert fight.ann.choices("equip") == {"blade"}
    assert fight.turn(ann=f"equip, blade, to {slot}").ann.has(slot) == ["blade"]


@pytest.mark.rule("Unpacking")
@pytest.mark.parametrize("slot", ["hand", "pocket"])
def test_equip_takes_an_item_out_of_the_pack(slot):
    ann = scene(ann=red(pack=[BLADE])).turn(ann=f"equip, blade, to {slot}").ann
    assert (ann.has(slot), ann.has("pack")) == (["blade"], [])


@pytest.mark.rule("No packing")
def test_nothing_can_be_put_into_the_pack():
    ann = yard_with(CLUB, ann=red(items=[BLADE])).ann
    assert ann.choices("equip, blade") == {"to pocket"}
    assert ann.choices("equip, club") == {"to hand", "to pocket"}


@pytest.mark.rule("Borrowing")
def test_equip_takes_an_item_from_an_ally():
    fight = scene(cat=red(pockets=[BLADE])).turn(ann="equip, blade, to hand")
    assert (fight.ann.has("hand"), fight.cat.items) == (["blade"], ())


def test_nothing_is_picked_up_without_room_for_it():
    assert yard_with(BLADE, ann=red(pockets=[CLUB] * 4)).ann.choices("equip, blade") == {"to hand"}


@pytest.mark.rule("Putting on")
@pytest.mark.parametrize("slot", ["hat", "shoes", "cloak", "tail"])
def test_hats_shoes_cloaks_and_special_items_go_on_and_off_in_one_turn(slot):
    fight = scene(ann=red(pockets=[gear("frippery", slots=slot, defence=1)], slots={"tail": 1}))
    ann = fight.turn(ann="equip, frippery, put on").ann
    assert (ann.has(slot), ann.defence) == (["frippery"], 6)
    ann = fight.turn(ann="equip, frippery, take off").ann
    assert (ann.has(slot), ann.defence) == ([], 5)


@pytest.mark.rule("Dressing time")
@pytest.mark.parametrize(
    ("make", "keywords", "turns"),
    [
        (clothing, [], 2),
        (armour, [], 3),
        (armour, ["Skimpy"], 2),
        (armour, ["Partial"], 2),
        (armour, ["Light"], 2),
        (armour, ["Skimpy", "Light"], 1),
        (clothing, ["Skimpy", "Partial", "Light"], 1),
        (armour, ["Heavy"], 4),
        (clothing, ["Complex"], 3),
        (clothing, ["Very Complex"], 4),
        (clothing, ["Complex", "Very Complex"], 4),
        (armour, ["Heavy", "Very Complex"], 6),
    ],
)
def test_a_main_item_takes_its_time_and_works_only_from_fully_on_to_fully_off(
    make, keywords, turns
):
    fight = yard_with(make("outfit", *keywords, defence=1))
    dressing = [fight.turn(ann="equip, outfit, put on").ann.defence for _ in range(turns)]
    undressing = [fight.turn(ann="equip, outfit, take off").ann.defence for _ in range(turns)]
    assert (dressing, undressing) == ([5] * (turns - 1) + [6], [6] * (turns - 1) + [5])


@pytest.mark.rule("Dressing progress")
def test_progress_in_dressing_lasts_through_other_actions():
    fight = yard_with(SHIRT).turn(ann="equip, shirt, put on").turn(ann="move, lane")
    assert fight.ann.notes("shirt") == ("1/2 fastened",)
    assert fight.turn(ann="equip, shirt, put on").ann.notes("shirt") == ()


@pytest.mark.rule("Helping to undress")
def test_an_ally_can_help_with_undressing():
    fight = scene(ann=red(items=[SHIRT]), cat=red())
    fight.turn(ann="equip, shirt, take off", cat="equip, shirt, take off", lots=[0])
    assert fight.ground("yard") == ["shirt"]


@pytest.mark.rule("Searching a body")
def test_an_enemy_is_disrobed_and_searched_only_once_it_is_helpless():
    fight = scene(bob=blue(max_injuries=1, items=[SHIRT], pack=[BLADE]), cat=blue("gate"))
    assert "equip" not in fight.ann.choices()
    fight.turn(ann=PUNCH_BOB, dice=[HIT]).turn(ann="equip, blade, to hand")
    assert fight.ann.has("hand") == ["blade"]
    stripped = [fight.turn(ann="equip, shirt, take off").ground("yard") for _ in range(2)]
    assert stripped == [[], ["shirt"]]


@pytest.mark.rule("Conflicts")
def test_two_hands_on_one_item_have_an_even_chance():
    orders = {"ann": "equip, blade, to hand", "bob": "equip, blade, to hand"}
    fight = yard_with(BLADE)
    assert fight.odds(lambda end: end.ann.items and not end.bob.items, **orders) == Fraction(1, 2)
    assert fight.odds(lambda end: end.bob.items and not end.ann.items, **orders) == Fraction(1, 2)


def test_changing_an_expended_shirt_brings_torn_shirt_back():
    fight = yard_with(clothing("vest", "Light"), bob=blue(items=[SHIRT], expended=[SHIRT]))
    assert "put on" not in fight.bob.choices("equip, vest")
    fight.turn(bob="equip, shirt, take off").turn(bob="equip, shirt, take off")
    fight.turn(bob="equip, vest, put on").turn(ann=PUNCH_BOB, bob="wait, block injury", dice=[HIT])
    assert fight.bob.injuries == 0


@pytest.mark.rule("Layers")
@pytest.mark.parametrize(
    ("worn", "defence", "covers"),
    [
        ([], 5, {"Flesh"}),
        ([STEEL], 9, {"Metal"}),
        ([armour("cuirass", "Metal", "Partial", defence="Armour 2")], 7, {"Metal", "Flesh"}),
        ([STEEL, cape()], 6, {"Fur"}),
        ([STEEL, cape("Partial")], 10, {"Fur", "Metal"}),
        ([clothing("vest", "Cloth", "Partial"), cape("Partial")], 6, {"Fur", "Cloth", "Flesh"}),
    ],
)
def test_a_defence_has_the_top_layer_and_whatever_shows_through_partial_ones(worn, defence, covers):
    assert defence_of(items=worn) == (defence, covers)


def test_an_ability_allows_layers_in_the_main_slot():
    assert defence_of(items=[STEEL, SHIRT], traits=LAYERED) == (5, {"Cloth"})


def test_an_upper_layer_comes_off_before_a_lower_one():
    assert scene(ann=red(items=[STEEL, SHIRT], traits=LAYERED)).ann.choices("equip") == {"shirt"}


@pytest.mark.rule("Expended clothing")
def test_expended_armour_4_keeps_its_keywords_and_loses_its_bonus():
    assert defence_of(items=[STEEL], expended=[STEEL]) == (5, {"Metal"})


@pytest.mark.rule("Expended penalties")
@pytest.mark.parametrize("bonuses", [["Armour 4", -1], [3, -1], ["+3 vs Body", "-1 vs Unarmed"]])
def test_an_expended_item_keeps_its_penalties(bonuses):
    suit = armour("suit", defence=bonuses)
    assert defence_of(items=[suit], expended=[suit])[0] == 4


@pytest.mark.rule("Expended layer")
def test_an_expended_layer_hides_what_is_under_it_until_it_is_taken_off():
    sheet = {"items": [STEEL, cape()], "expended": [cape()]}
    assert defence_of(**sheet) == (5, {"Fur"})
    assert scene(bob=blue(**sheet)).turn(bob="equip, cape, take off").bob.defence == 9
