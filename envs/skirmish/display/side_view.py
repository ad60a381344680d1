"""What a whole side knows: the views of its characters, pooled."""

from typing import Any

import numpy as np

from salle.envs.display.presenter import EVERYTHING, Outlook
from salle.envs.position import Position
from salle.envs.records import Array, zeros
from salle.envs.skirmish.display.choices.order_preview import states_of
from salle.envs.skirmish.display.recollection import Recollection, lookouts_of, members_of
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.terms import Fate

# These hold between one viewer and one character, and so mean nothing for a side.
_PERSONAL = ("overlooks_me", "unready", "surprised_me", "duped", "dupes_me")
_ANNEXES = {"characters": "effects", "items": "charges"}


def pooled_view(game: Skirmish, outlook: Outlook) -> Array:
    """An array of one `View`, in which each row comes from whoever knows best."""
    position, viewer, recollection = outlook
    members = members_of(position, viewer) or [game.side_of_seat.index(viewer)]
    views = _views(game, position, members)
    lookouts = np.flatnonzero(np.isin(members, lookouts_of(position, viewer) or members))
    pooled = zeros(View)
    pooled["facts"]["words"] = views["facts"]["words"][lookouts[0]]
    for table in ("characters", "zones", "items", "barriers"):
        rows = views[table][:, : game.rules[0]["count"][table]]
        merit = rows["seen"] * 2**14
        if table == "characters":
            merit = merit + 2 * rows["seen_on"] + (rows["status"]["fate"] != Fate.STANDING)
        elif table == "barriers":
            merit = merit + rows["broken"]
        best = lookouts[merit[lookouts].argmax(axis=0)]
        if table == "characters" and members_of(position, viewer):
            best[members] = range(len(members))
        pooled[table]["words"][0, : len(best)] = rows["words"][best, range(len(best))]
        if annex := _ANNEXES.get(table):
            pooled[annex]["words"][0, : len(best)] = views[annex]["words"][best, range(len(best))]
    for flag in _PERSONAL:
        pooled["characters"][flag] = False
    if viewer == EVERYTHING:
        _show_the_rest(pooled[0], position.state)
    elif recollection:
        _remember(pooled[0], recollection)
    return pooled


def _remember(view: Any, known: Recollection) -> None:
    rows = view["characters"][: len(known.characters)]
    is_unseen = rows["seen"] == 0
    rows["seen_on"][is_unseen] = known.characters["seen_on"][is_unseen]
    for name in ("zone", "injuries", "fate", "side"):
        rows["status"][name][is_unseen] = known.characters[name][is_unseen]
    view["barriers"]["damage"], view["barriers"]["broken"] = known.damage, known.broken


def _views(game: Skirmish, position: Position, seats: list[int]) -> Array:
    states, views = states_of(position.state), zeros(View, len(seats))
    row, mask = np.empty(game.layout.size, np.float32), np.empty(len(game.action_names), np.int8)
    for index, seat in enumerate(seats):
        game.kernels.observe(states, game.rules, views[index : index + 1], seat, row, mask)
    return views


def _show_the_rest(view: Any, state: Any) -> None:
    """What lies where nobody is looking."""
    for table in ("zones", "items", "barriers"):
        view[table]["seen"] = True
    view["items"]["placed"]["words"] = state["items"]["words"]
    view["charges"]["words"] = state["charges"]["words"]
    view["barriers"]["damage"] = state["damage"]
    view["barriers"]["broken"] = state["board"]["broken"] >> np.arange(len(state["damage"])) & 1
