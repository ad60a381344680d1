"""The map as a game begins, with who can see and hit whom."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from PIL import Image

from salle.envs.display.presenter import Json
from salle.envs.playbook import Prospects
from salle.envs.skirmish.display import scenes
from salle.envs.skirmish.display.image import scene_image
from salle.envs.skirmish.display.image.view_image import Annotations, Sightline
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import NONE, Fate, spelled

_TITLE = "Turn 1. A solid arrow: can hit someone there. A dotted one: can only see."
_LINE_LENGTH = 120


def paint(game: Skirmish, state: Any, prospects: Sequence[Prospects]) -> Image.Image:
    notes = [
        (each["side"], line)
        for each in prospects
        for line in textwrap.wrap(_in_words(each), _LINE_LENGTH, subsequent_indent=" " * 6)
    ]
    marks = Annotations(list(_sightlines(game, prospects)), notes)
    return scene_image.paint(scenes.setting_of(game, game.titles), _scene(game, state), marks)


def _in_words(own: Prospects) -> str:
    blows = [f"{each['target']} ({each['means']}, {each['odds']:.0%})" for each in own["hits"]]
    facts = {"sees": own["sees"], "can hit": blows, "can talk to": own["talks_to"]}
    told = "; ".join(f"{verb} {', '.join(foes)}" for verb, foes in facts.items() if foes)
    copies = f" x{own['count']}" * (own["count"] > 1)
    return f"{own['name']}{copies}: {told or 'sees no foe'}."


def _sightlines(game: Skirmish, prospects: Sequence[Prospects]) -> Iterator[Sightline]:
    zones = {each["name"]: game.names.zones.index(each["zone"]) for each in prospects}
    lines = sorted(
        Sightline(own["side"], zones[own["name"]], zones[foe], can_hit)
        for own in prospects
        for foe in own["sees"]
        for can_hit in [any(each["target"] == foe for each in own["hits"])]
        if zones[foe] != zones[own["name"]]
    )
    return (max(alike) for _, alike in groupby(lines, lambda line: line[:3]))


def _scene(game: Skirmish, state: Any) -> Json:
    """As an onlooker knows it. An observation would need the compiled engine."""
    names, items = game.names, state.items[: len(game.names.items)]
    return {
        "heading": _TITLE,
        "characters": [
            {
                "side": int(each.status.side),
                "zone": int(each.status.zone),
                "fate": spelled(Fate(each.status.fate)),
                "injuries": int(each.status.injuries),
                "conditions": ["sneaking"] * bool(each.status.sneaking),
                "gear": [],
                **dict.fromkeys(("energy", "defence", "order", "last_seen")),
            }
            for each in state.characters[: len(names.seats)]
        ],
        "zones": [
            {
                "seen": True,
                "items": [
                    [kind, ""]
                    for kind, item in zip(names.kinds, items, strict=True)
                    if item.holder == NONE and item.zone == zone
                ],
            }
            for zone in range(len(names.zones))
        ],
        "barriers": [
            {"damage": 0, "broken": False, "open": bool(int(state.board.broken) >> index & 1)}
            for index in range(len(names.barriers))
        ],
    }
