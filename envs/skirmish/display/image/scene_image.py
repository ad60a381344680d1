"""A scene of the skirmish as a picture, for a GIF. It is turned into a view, and drawn as one."""

from dataclasses import replace

from PIL import Image

from salle.envs.display.presenter import Json
from salle.envs.skirmish.config.zone_map import Link
from salle.envs.skirmish.display.image.view_image import Annotations, draw_overview
from salle.envs.skirmish.display.named_view import Barrier, Character, Item, SkirmishView, Zone
from salle.envs.skirmish.terms import NONE, SIDES


def paint(setting: Json, scene: Json, marks: Annotations | None = None) -> Image.Image:
    places = [zone["name"] for zone in setting["zones"]]
    characters = [
        _character(*each, places, "alert" in setting["conditions"])
        for each in zip(setting["characters"], scene["characters"], strict=True)
    ]
    zones = [_zone(*each) for each in zip(setting["zones"], scene["zones"], strict=True)]
    barriers = [
        _barrier(*each, places) for each in zip(setting["barriers"], scene["barriers"], strict=True)
    ]
    aims = [text.partition(" must ")[2].removesuffix(".") for text in setting["objectives"]]
    view = SkirmishView(
        me=replace(characters[0], name="", zone=""),  # nobody in particular
        characters={character.name: character for character in characters},
        zones={zone.name: zone for zone in zones},
        barriers={barrier.name: barrier for barrier in barriers},
        objectives={side: (aim,) for side, aim in zip(SIDES, aims, strict=True)},
        decision=None,
        actions={},
        turn=0,
        turns_left=0,
        refund=False,
        over=False,
    )
    links = [Link(link["name"], link["kind"], *link["zones"]) for link in setting["links"]]
    centres = tuple((zone["at"][0], zone["at"][1]) for zone in setting["zones"])
    return Image.fromarray(draw_overview(view, links, centres, scene["heading"], marks))


def _items(gear: list[list[str]]) -> tuple[Item, ...]:
    return tuple(Item(kind, kind, NONE, None, True, tuple(note.split(", "))) for kind, note in gear)


def _character(sheet: Json, now: Json, places: list[str], tells_alertness: bool) -> Character:
    return Character(
        name=sheet["seat"],
        role=sheet["role"],
        side=SIDES[now["side"]],
        action=NONE,
        zone=places[now["zone"]],
        seen=now["last_seen"] is None,
        last_seen=now["last_seen"] or 0,
        fate=now["fate"],
        injuries=now["injuries"],
        max_injuries=sheet["max_injuries"],
        energy=now["energy"],
        defence=now["defence"],
        trooper=sheet["trooper"],
        conditions=_looks(now) if tells_alertness else tuple(now["conditions"]),
        items=_items(now["gear"]),
        order=now["order"],
        odds=0,
        threat=0,
    )


def _looks(now: Json) -> tuple[str, ...]:
    """Its conditions in the words by which a token is drawn, as a replay of format 1 has them."""
    conditions = [each for each in now["conditions"] if each != "alert"]
    is_hidden = any(each.startswith("hidden") for each in conditions)
    is_spotted = any(each.startswith("spotted") for each in conditions)
    is_calm = now["defence"] is not None and "alert" not in now["conditions"]
    looks = ["sneaking"] * (is_hidden and not is_spotted) + ["off guard"] * is_calm
    return tuple(dict.fromkeys(conditions + looks))


def _zone(zone: Json, now: Json) -> Zone:
    return Zone(
        name=zone["name"],
        action=NONE,
        terrain=zone["terrain"],
        light=(zone | now)["light"],
        seen=now["seen"],
        hazards=tuple(zone["hazards"]),
        exits=(),
        items=_items(now["items"]),
        off_limits=bool(zone["off_limits_to"]),
    )


def _barrier(barrier: Json, now: Json, places: list[str]) -> Barrier:
    return Barrier(
        name=barrier["name"],
        action=NONE,
        between=tuple(places[zone] for zone in barrier["zones"]),
        damage=now["damage"],
        max_injuries=barrier["max_injuries"],
        broken=now["broken"],
        bell=barrier["bell"],
        open=now.get("open", False),
    )
