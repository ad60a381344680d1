"""Orders and events as a person would say them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from salle.envs.display.presenter import EVERYTHING, Outlook, StoryLine, Tone, capital
from salle.envs.events import Event, is_known
from salle.envs.position import Position
from salle.envs.skirmish.config.building import Names
from salle.envs.skirmish.display import event_text
from salle.envs.skirmish.display.named_view import use_in_words
from salle.envs.skirmish.display.quiet_changes import quiet_changes
from salle.envs.skirmish.display.recollection import lookouts_of, sight_of
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.terms import (
    ALL_IN_RANGE,
    BASIC_ATTACK,
    DIE,
    NONE,
    UNARMED,
    USE,
    VOICE,
    Happening,
    Move,
    spelled,
)
from salle.envs.skirmish.verbs import is_social

_HARMS = ("INJURY", "SEVER", "DEFEAT", "COUP_DE_GRACE", "SOCIAL_INJURY", "SWAYED")
_ASIDES = (
    "REST",
    "DRAW",
    "DROP",
    "EXPEND",
    "FIZZLE",
    "REFUND",
    "LAPSE",
    "JOIN",
    "DISTURBANCE",
    "WORN_OFF",
    "ENERGY",
    "CAPPED",
)
_TONES: dict[int, Tone] = {
    **{Happening[name]: "harm" for name in _HARMS},
    **{Happening[name]: "quiet" for name in _ASIDES},
    Happening.TURN: "heading",
    Happening.END: "end",
}
_CHECKS = (Happening.CLIMB, Happening.SWIM, Happening.JUMP, Happening.STEALTH_ROLL)
_NOT_DEEDS = ("heading", "detail")
_PLACES = {
    Move.TO_HAND: "Take {} in hand",
    Move.TO_POCKET: "Pocket {}",
    Move.PUT_ON: "Put on {}",
    Move.TAKE_OFF: "Take off {}",
}


def tell(
    before: Outlook, events: Sequence[Event], after: Position, names: Names
) -> list[StoryLine]:
    told = list(events if before.viewer == EVERYTHING else _witnessed(before, events, after))
    closing = (at for at, event in enumerate(told) if event.kind in (Happening.TURN, Happening.END))
    cut = next(closing, len(told))
    changes = quiet_changes(before, told, after, names.seats)
    return [*_lines(told[:cut], names), *changes, *_lines(told[cut:], names)]


def _witnessed(before: Outlook, events: Sequence[Event], after: Position) -> Iterator[Event]:
    """A sneak learns of a roll that it failed against an unseen foe once it sees that foe."""
    lookouts = lookouts_of(before.position, before.viewer)
    withheld: list[Event] = []
    for event in events:
        if is_known(event, lookouts):
            yield event
        elif event.kind == Happening.TERM:
            withheld += [event] * bool(withheld)
            continue
        elif event.kind == Happening.SPOTTED and _sees(after, lookouts, event.subject, event.seat):
            yield from (each for each in withheld if each.seat == event.subject)
            yield event
        is_withheld = event.kind == Happening.STEALTH_ROLL and not is_known(event, lookouts)
        withheld = [event] if is_withheld and event.subject + event.amount < event.detail else []


def _sees(position: Position, lookouts: list[int], seat: int, other: int) -> bool:
    return seat in lookouts and bool(sight_of(position, seat) >> other & 1)


def _lines(events: Sequence[Event], names: Names) -> list[StoryLine]:
    lines: list[StoryLine] = []
    for is_term, run in groupby(events, lambda event: event.kind == Happening.TERM):
        if is_term:
            lines.append(StoryLine("detail", event_text.terms_in_words(list(run), names)))
            continue
        for event in run:
            text = event_text.describe(event, names).strip("- ")
            if event.kind == Happening.ROLL or event.kind in _CHECKS:
                aim = "hit" if event.kind == Happening.ROLL else "succeed"
                text = f"{text[:-1]} ({chances(event.amount, event.detail) / DIE:.0%} to {aim})."
            if event.kind == Happening.ROLL and lines and lines[-1].tone not in _NOT_DEEDS:
                lines[-1] = StoryLine("plain", f"{lines[-1].text} Rolls {text}")
            else:
                lines.append(StoryLine(_TONES.get(event.kind, "plain"), text))
    return lines


def order_in_words(order: Any, names: Names) -> str:
    """A declaration as far as it has got, such as "Charge into the hall and knock Guard 2"."""
    if order.verb == USE:
        return capital(use_in_words(order, names))
    verb = Move(order.verb)
    targets = " and ".join(names.thing(int(each)) for each in order.targets if each != NONE)
    gear = "" if order.gear == NONE else f"the {names.kinds[order.gear]}"
    zones = [f"the {names.zones[zone]}" for zone in (order.zone, order.further) if zone != NONE]
    if is_social(verb):
        return _appeal(order, targets, names)
    if verb == Move.EQUIP and order.place != NONE:
        first = _PLACES[Move(order.place)].format(gear)
        if order.second_place == NONE:
            return first
        second = (
            _PLACES[Move(order.second_place)].lower().format(f"the {names.kinds[order.second]}")
        )
        return f"{first}, and {second}"
    parts = [] if verb == Move.ATTACK else [spelled(verb)]
    if zones:
        parts.append(f"{'into' if verb == Move.CHARGE else 'to'} {', then '.join(zones)}")
    if order.attack != NONE:
        parts += ["and"] * (verb == Move.CHARGE) + [names.attacks[order.attack]]
    parts += [targets, gear and f"of {gear}" if verb in (Move.ATTACK, Move.CHARGE) else gear]
    if order.landing != NONE:
        parts.append(f"into the {names.zones[order.landing]}")
    parts.append(_means(order.weapon, names))
    if order.off_hand_target != NONE:
        blow = f"{names.attacks[BASIC_ATTACK]} {names.thing(int(order.off_hand_target))}"
        parts.append(f"and {blow} {_means(order.off_hand_weapon, names)}")
    return capital(" ".join(filter(None, parts)))


def _appeal(order: Any, targets: str, names: Names) -> str:
    if order.audience != NONE:
        is_all = order.audience == ALL_IN_RANGE
        targets = "everyone" if is_all else f"all in the {names.zones[order.audience]}"
    kind = "talk" if order.attack == NONE else names.attacks[order.attack]
    return f"Try {spelled(Move(order.verb))} {kind}" + f" on {targets}" * bool(targets)


def _means(weapon: int, names: Names) -> str:
    if weapon in (NONE, VOICE):
        return ""
    return "unarmed" if weapon == UNARMED else f"with the {names.kinds[weapon]}"
