from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from salle.envs.skirmish.config.zone_map import Link
from salle.envs.skirmish.display.event_text import SWAYS
from salle.envs.skirmish.display.image.map_layout import place, route
from salle.envs.skirmish.display.image.view_image import draw
from salle.envs.skirmish.display.named_view import Barrier, Character, Item, SkirmishView, Zone
from salle.envs.skirmish.terms import MAX_BARRIERS, MAX_CHARACTERS, MAX_ZONES

HALL = Zone("hall", 0, "floor", light=0, seen=True, hazards=(), exits=(), items=())
YARD = replace(HALL, name="yard")
GATE = Barrier("gate", 0, ("hall", "yard"), damage=0, max_injuries=2, broken=False)
BELL = replace(GATE, name="bell", between=("yard",), bell=True)
SWORD = Item("sword", "sword", 0, slot=None, active=False, notes=())
ME = Character(
    name="red_0",
    role="knight",
    side="red",
    action=0,
    zone="hall",
    seen=True,
    last_seen=1,
    fate="standing",
    injuries=0,
    max_injuries=3,
    energy=1,
    defence=8,
    trooper=False,
    conditions=(),
    items=(),
    order=None,
    odds=0,
    threat=0,
)
FOE = replace(ME, name="blue_0", side="blue", zone="yard")


def view_of(characters=(ME, FOE), zones=(HALL, YARD), gate=GATE, objects=()):
    return SkirmishView(
        me=characters[0],
        characters={character.name: character for character in characters},
        zones={zone.name: zone for zone in zones},
        barriers={barrier.name: barrier for barrier in (gate, *objects)},
        objectives={"red": ("defeat all",), "blue": ("defeat all",)},
        decision="verb",
        actions={"wait": 0},
        turn=1,
        turns_left=9,
        refund=False,
        over=False,
    )


def picture(view):
    link = Link("gate", "door", 0, 1)
    return draw(view, [link], {name: [x, 0] for x, name in enumerate(view.zones)})


def all_differ(pictures):
    return len({each.tobytes() for each in pictures}) == len(pictures)


def chain(zones, kind="open"):
    return tuple(Link(None, kind, *ends) for ends in pairwise(zones))


def test_what_the_viewer_knows_changes_the_picture_but_not_its_size():
    foes = [
        FOE,
        replace(FOE, zone="hall"),
        replace(FOE, seen=False),
        replace(FOE, fate="dead"),
        replace(FOE, injuries=1),
        replace(FOE, conditions=("knocked",)),
    ]
    yards = [
        replace(YARD, seen=False),
        replace(YARD, terrain="water"),
        replace(YARD, light=-2),
        replace(YARD, hazards=("fire",)),
        replace(YARD, items=(SWORD,)),
    ]
    views = [view_of((ME, foe)) for foe in foes] + [view_of(zones=(HALL, yard)) for yard in yards]
    views += [view_of(gate=replace(GATE, broken=True)), view_of((replace(ME, items=(SWORD,)), FOE))]
    pictures = [picture(view) for view in views]
    assert all_differ(pictures)
    assert {(each.shape, each.dtype.name) for each in pictures} == {
        ((*pictures[0].shape[:2], 3), "uint8")
    }


def test_stealth_and_social_states_each_look_different():
    hidden = replace(SWORD, slot="pocket", notes=("concealed",))
    foes = [
        FOE,
        *(replace(FOE, conditions=(name,)) for name in ("sneaking", "off guard", "cannot see you")),
        replace(FOE, fate="defeated"),
        *(replace(FOE, fate="swayed", conditions=(f"{how} by red_0",)) for how in SWAYS.values()),
        replace(FOE, side="red"),
        replace(FOE, items=(hidden,)),
    ]
    assert all_differ([picture(view_of((ME, foe))) for foe in foes])


def test_a_token_shows_its_state_where_there_is_no_room_for_words():
    crowd = [replace(FOE, name=f"blue_{n}") for n in range(1, 12)]
    states = ("knocked", "sneaking", "off guard", "cannot see you")
    foes = [replace(FOE, conditions=(name,)) for name in states]
    foes += [replace(FOE, fate=fate) for fate in ("defeated", "swayed")]
    assert all_differ([picture(view_of((ME, foe, *crowd))) for foe in foes])


def test_a_turned_character_is_told_from_one_who_began_on_that_side():
    allies = [replace(FOE, side="red", name=name) for name in ("red_1", "blue_1")]
    assert all_differ([picture(view_of((ME, ally))) for ally in allies])


def test_light_and_trespass_show():
    yards = [replace(YARD, light=light) for light in (0, -1, -2, 2)]
    yards.append(replace(YARD, off_limits=True))
    assert all_differ([picture(view_of(zones=(HALL, yard))) for yard in yards])


def test_an_object_shows_its_zone_its_kind_and_its_damage_at_one_size():
    changes = [{}, {"between": ("hall",)}, {"bell": False}, {"damage": 1}, {"broken": True}]
    pictures = [picture(view_of(objects=[replace(BELL, **change)])) for change in changes]
    assert all_differ(pictures)
    assert len({each.shape for each in pictures}) == 1
    picture(view_of(objects=[replace(BELL, name=f"bell {n}") for n in range(MAX_BARRIERS - 1)]))


def test_a_gap_is_marked_and_takes_nothing_from_an_object_of_its_name():
    def drawn(kind, bell):
        places = {"hall": [0, 0], "yard": [1, 0]}
        return draw(view_of(objects=[bell]), [Link("bell", kind, 0, 1)], places)

    gap, plain = drawn("gap", BELL), drawn("open", BELL)
    top = len(gap) * 2 // 3  # above the legend
    assert not np.array_equal(gap[:top], plain[:top])
    assert np.array_equal(plain, drawn("open", replace(BELL, damage=None)))


def test_a_drop_shows_its_direction():
    places = {"hall": [0, 0], "yard": [1, 0]}
    assert all_differ([draw(view_of(), chain(ends, "drop"), places) for ends in ((0, 1), (1, 0))])


@pytest.mark.parametrize("trooper", [False, True])
def test_the_last_of_the_largest_crowd_still_counts(trooper):
    crowd = [replace(FOE, name=f"blue_{n}", trooper=trooper) for n in range(MAX_CHARACTERS - 2)]
    last = replace(FOE, name=f"blue_{len(crowd)}", trooper=trooper)
    fates = ("standing", "dead")
    assert all_differ([picture(view_of((ME, *crowd, replace(last, fate=f)))) for f in fates])


def test_a_long_name_stays_in_its_box():
    names = ("W" * 40, "W" * 80)
    pictures = [picture(view_of((ME,), (HALL, replace(YARD, name=name)))) for name in names]
    assert np.array_equal(*pictures)


def test_the_largest_map_is_shrunk_whatever_its_names():
    zones = [HALL, *(replace(HALL, name="城" * 48 + "я" * n) for n in range(1, MAX_ZONES))]
    places = {zone.name: [n, n] for n, zone in enumerate(zones)}
    assert max(draw(view_of((ME,), zones), chain(range(MAX_ZONES)), places).shape) <= 2560


@pytest.mark.parametrize(
    "given",
    [
        (None,) * MAX_ZONES,
        ((5, 5),) * MAX_ZONES,
        ((0, 0), (0.001, 0), (0, 0), (1000, -1000), (1, 1)),
        ((0, 0), None, (1, 0), None, (0.4, 0.1)),
    ],
)
def test_zones_never_overlap(given):
    centres = np.array(place(given, chain(range(len(given)))))
    assert min(np.abs(one - other).max() for one, other in combinations(centres, 2)) >= 1


def test_given_places_keep_their_arrangement_in_any_units():
    assert place(((-300, 50), (-200, 50), (-250, 150)), ()) == ((0, 0), (1, 0), (0.5, 1))


def test_a_map_without_places_has_upper_zones_above_and_is_always_the_same():
    falls = chain((3, 0, 2), "drop") + chain((4, 1), "climb")
    links = falls + chain((2, 1, 5))
    centres = place((None,) * 6, links)
    assert all(centres[link.first][1] < centres[link.second][1] for link in falls)
    place.cache_clear()
    assert place((None,) * 6, links) == centres


def test_an_edge_goes_round_a_zone_in_its_way():
    direct, detour = route(((0, 0), (1, 0), (2, 0)), chain((1, 0, 2)), (0.3, 0.3))
    assert np.allclose(direct, [(0.7, 0), (0.3, 0)])
    assert len(detour) > 2
    assert all(abs(y) > 0.3 for _, y in detour[1:-1])
