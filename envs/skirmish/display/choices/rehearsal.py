"""An order played out by the engine, in a game that is rebuilt from what its side knows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from salle.envs.display.presenter import Outlook
from salle.envs.events import Event
from salle.envs.position import Position
from salle.envs.records import Array, zeros
from salle.envs.skirmish.display.choices.order_preview import OrderPreview
from salle.envs.skirmish.display.side_view import pooled_view
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.observation import determinize
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    DIE,
    FIRST_BARRIER,
    NONE,
    UNARMED,
    Decision,
    Fate,
    Happening,
    Move,
    Slot,
    Stage,
    Stream,
)
from salle.envs.skirmish.verbs import is_stealthy

_CHECKS = (Happening.CLIMB, Happening.SWIM, Happening.JUMP)
_BLOWS = (Happening.ATTACK, Happening.APPEAL)
_AFTERWARDS = (Happening.TURN, Happening.REFUND, Happening.END)
_ITEM_FIELDS = ("weapon", "gear", "swap", "second", "off_hand_weapon", "challenge_weapon")
_LUCKY_ROLLS = 21  # of each kind


class Odds(NamedTuple):
    chance: float
    is_estimate: bool


class Rehearsal:
    """Foes who have shown no order wait, and those out of sight are where they were last known."""

    def __init__(
        self, game: Skirmish, outlook: Outlook, draft: OrderPreview, fellows: Sequence[int]
    ):
        self._game, self._seat, self._group = game, draft.seat, [*fellows, draft.seat]
        self.known = (views := _best_view(game, outlook, draft))[0]
        states = zeros(State)
        determinize.rebuild_one(views, game.rules, states)
        self._world = Position(game, 0, record=True)
        self._world.state["words"][:] = states["words"][0]
        self._may_hide_armour = self._stow_what_is_guessed()
        self._ask_only_the_group(outlook.position)
        self._openings = {face: self._with_perils(face) for face in (1, DIE)}
        rows = self.known["characters"][: len(game.seats)]
        is_foe = rows["status"]["side"] != rows["status"]["side"][draft.seat]
        is_unseen = draft.view["characters"]["seen"][: len(rows)] == 0
        self._has_unseen_foes = bool(
            (is_foe & is_unseen & (rows["status"]["fate"] == Fate.STANDING)).any()
        )

    def odds(self, whole: OrderPreview, target: int = NONE) -> Odds | None:
        """Of the rolls of the order in `whole`. An attack's are against `target`."""
        events = self._events_after(whole, peril=1)
        spared = self._odds_in(events, whole, target)
        perils = [
            roll for deed, roll in pairwise(events) if deed[:2] == (Happening.HAZARD, self._seat)
        ]
        if not (spared and perils and whole.order["verb"] == Move.CHARGE):
            return spared
        struck = self._odds_in(self._events_after(whole, peril=DIE), whole, target)
        safe = prod(1 - _chance(roll) for roll in perils if roll.kind == Happening.ROLL)
        chance = safe * spared.chance + (1 - safe) * (struck.chance if struck else 0)
        return spared._replace(chance=chance)

    def _odds_in(self, events: list[Event], whole: OrderPreview, target: int) -> Odds | None:
        own = [event for event in events if event.seat in self._group]
        checks = [_chance(e) for e in own if e.kind in _CHECKS and e.seat == self._seat]
        if is_stealthy(int(whole.order["verb"])):
            return Odds(prod(checks) * self._unnoticed(events), self._has_unseen_foes)
        if whole.order["attack"] == NONE and whole.order["challenge"] == NONE:
            checks += [_chance(roll) for aim, roll in self._blows(own) if aim < FIRST_BARRIER]
            may_be_barred = self._has_unseen_foes and bool(self.known["facts"]["refund"])
            return Odds(prod(checks), may_be_barred) if checks else None
        rolls = [_chance(roll) for aim, roll in self._blows(own) if target in (NONE, aim)]
        if not rolls:
            return None
        is_off_hand = target != NONE and whole.order["off_hand_target"] == target
        is_guessed = any(e.kind == Happening.UNCOVER and e not in own for e in events)
        is_guessed |= any(aim in self._may_hide_armour for aim, _ in self._blows(own))
        return Odds(prod(checks) * (rolls[-1] if is_off_hand else max(rolls)), is_guessed)

    def _blows(self, own: list[Event]) -> Iterator[tuple[int, Event]]:
        for deed, roll in pairwise(own):
            if deed.kind in _BLOWS and roll.kind == Happening.ROLL:
                yield deed.subject, roll

    def _unnoticed(self, events: list[Event]) -> float:
        """Every roll succeeds here, so whoever spots it does so whatever the die shows."""
        if any(e.kind == Happening.SPOTTED and e.subject == self._seat for e in events):
            return 0.0
        rolls = (e for e in events if e.kind == Happening.STEALTH_ROLL and e.seat == self._seat)
        return prod(map(_chance, rolls), start=1.0)

    def _with_perils(self, face: int) -> Array:
        """The opening, with hazards fixed to roll this, and stealth and checks to succeed."""
        faces = {Stream.STEALTH: DIE, Stream.CHECK: DIE, Stream.PERIL: face}
        rolls = [(stream, each - 1) for stream, each in faces.items()] * _LUCKY_ROLLS
        chance = self._world.state["chance"]  # all at once, as `force` is slow for so many
        np.asarray(chance["forced"])[: len(rolls)], chance["forced_count"] = rolls, len(rolls)
        return np.array(self._world.state["words"])

    def _stow_what_is_guessed(self) -> set[int]:
        """A missing item may be concealed on someone in sight, but only the scenario can say so.

        Returns those who may be wearing one.
        """
        items, at_first = self._world.state["items"], self._game.rules[0]["items"]
        is_as_written = (items["holder"] == at_first["holder"]) & (at_first["concealed"] != 0)
        is_guessed = (self.known["items"]["seen"] == 0) & (items["concealed"] != 0) & ~is_as_written
        wearers = set(items["holder"][is_guessed & (items["slot"] > Slot.PACK)].tolist())
        items["slot"][is_guessed & (items["holder"] != NONE)] = Slot.PACK
        return wearers

    def _ask_only_the_group(self, real: Position) -> None:
        state, side = self._world.state, real.side_of_seat[self._seat]
        orders, given = state["characters"]["order"], real.state["characters"]["order"]
        for seat in range(len(self._game.seats)):
            is_declared = given["decision"][seat] == Decision.NOTHING or seat in self._group
            if real.side_of_seat[seat] == side and is_declared:
                orders["words"][seat] = given["words"][seat]
            elif real.side_of_seat[seat] == side and state["board"]["stage"] == Stage.DECLARE:
                orders["words"][seat] = self._game.rules[0]["blank_order"]["words"]
            if seat not in self._group:
                orders["decision"][seat] = Decision.NOTHING
        state["pending"] = orders["decision"] != Decision.NOTHING

    def _events_after(self, whole: OrderPreview, peril: int) -> list[Event]:
        """Up to the injuries. Hazards roll `peril`."""
        world = self._world
        world.state["words"][:] = self._openings[peril]
        world.events.clear()
        board = world.state["board"]
        turn = int(board["turn"]), int(board["refund"])
        self._give_order(whole)
        self._play_the_stage()
        while not world.over and board["stage"] < Stage.BLOCK:
            if turn != (board["turn"], board["refund"]):
                break
            world.step(int(world.observe()["action_mask"].argmax()))
        ends = (at for at, event in enumerate(world.events) if event.kind in _AFTERWARDS)
        return world.events[: next(ends, None)]

    def _give_order(self, whole: OrderPreview) -> None:
        """To all the group. Each uses its own copy of an item."""
        state, kinds = self._world.state, self._game.rules[0]["kind_of"]
        orders, holders = state["characters"]["order"], state["items"]["holder"]
        is_own = holders == self._seat
        state["items"]["intent"][is_own] = whole.state["items"]["intent"][is_own]
        orders["words"][self._group] = whole.order["words"]
        for field in _ITEM_FIELDS:
            if (item := int(whole.order[field])) >= 0 and is_own[item]:
                for fellow in self._group[:-1]:
                    copies = np.flatnonzero((holders == fellow) & (kinds == kinds[item]))
                    orders[field][fellow] = copies[0] if len(copies) else UNARMED

    def _play_the_stage(self) -> None:
        """The last choice of a stage sets it going, so one is asked that changes nothing."""
        world, state = self._world, self._world.state
        state["lockstep"], state["pending"] = False, 0
        state["pending"][self._seat] = True
        world.refresh()
        world.step(Move.WAIT, self._seat)


def _chance(roll: Event) -> float:
    return int(chances(roll.amount, roll.detail)) / DIE


def _best_view(game: Skirmish, outlook: Outlook, draft: OrderPreview) -> Array:
    """The side's, but the character's own wherever it can see, as only that has its ties."""
    views = pooled_view(game, outlook)
    view, own = views[0], draft.view
    view["facts"]["words"] = own["facts"]["words"]
    for table in ("characters", "items"):
        is_seen = np.asarray(own[table]["seen"] != 0)
        view[table]["words"][is_seen] = own[table]["words"][is_seen]
    view["zones"]["seen"] = own["zones"]["seen"]
    return views
