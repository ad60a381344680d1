"""A duel's events as a story, with the reasons that a newcomer needs."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from salle.envs.display.presenter import EVERYTHING, YOU, Json, StoryLine, Tone, capital, counted
from salle.envs.duel import terms
from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.display import event_text
from salle.envs.duel.display.named_view import Card
from salle.envs.duel.terms import NO_CARD, Happened, spelled
from salle.envs.events import Event

_READER = "\0"  # stands for "you" until the verbs have been made to agree
_IRREGULAR = {"has": "have", "is": "are", "parries": "parry", "misses": "miss", "passes": "pass"}
_SECOND_VERBS = re.compile(r"(?<= and )(looks|has|hits|misses|passes)\b")
_LISTS = {Happened.DRAW: "draws", Happened.DISCARD: "discards", Happened.SEEN: "sees"}
_TONES: dict[int, Tone] = {
    **dict.fromkeys((Happened.PASS_BEGINS, Happened.MISSILE_ROUND), "heading"),
    **dict.fromkeys((Happened.DRAW, Happened.DISCARD, Happened.RESHUFFLE, Happened.CUT), "quiet"),
    **dict.fromkeys((Happened.WOUND, Happened.FALL, Happened.DISARMED), "harm"),
    Happened.END: "end",
}
_BLOWS = (Happened.ATTACK, Happened.STOP_HIT)
_VERDICTS = {
    Happened.PARRY: "Parried",
    Happened.DODGE: "Dodged",
    Happened.NO_WOUND: "No wound",
    Happened.ARMOUR_HOLDS: "Armour holds",
    Happened.DISARMED: "Disarmed",
    Happened.CONTEST: "Hilts lock",
}


def tell(
    events: Sequence[Event],
    viewer: int,
    cards: Sequence[Card],
    abilities: Mapping[str, Ability],
    players: Sequence[str],
) -> list[StoryLine]:
    witnesses = (0, 1) if viewer == EVERYTHING else (viewer,)
    seats = [_READER if name == YOU else name for name in players]
    names, lines, guard, have_shot = [card.name for card in cards], [], None, False
    for (kind, seat), group in groupby(events, lambda event: (event.kind, event.seat)):
        run = list(group)
        if kind in _LISTS:
            is_shown = seat in witnesses or kind == Happened.SEEN
            listed = ", ".join(names[event.subject] for event in run)
            what = listed if is_shown else counted(len(run), "card")
            texts = [f"{seats[seat]} {_LISTS[Happened(kind)]} {what}."]
        else:
            texts = [
                event_text.describe(event, witnesses, names, abilities, seats) for event in run
            ]
        if kind == Happened.DEFENCE:
            guard = None if run[0].subject == NO_CARD else cards[run[0].subject]
        elif kind == Happened.HIT:
            texts[0] = f"{texts[0][:-1]}{_why_it_lands(run[0], guard)}."
        elif kind == Happened.REVEAL and seat == viewer:
            continue
        elif kind == Happened.MISSILE_ROUND:
            have_shot = True
        elif kind == Happened.PASS_BEGINS and have_shot and run[0].amount > 1:
            time = counted(run[0].amount - 1, "pass", "passes")
            lines.append(StoryLine("quiet", f"The missile rounds took the time of {time}."))
        tone = _TONES.get(kind, "plain")
        lines += [StoryLine(tone, _addressed(text.strip("- "))) for text in texts if text]
    return lines


def _why_it_lands(hit: Event, guard: Card | None) -> str:
    if guard is None:
        return ""
    if guard.effect == "dodge":
        return ": it cannot be dodged"
    is_in_line = guard.line == spelled(terms.Line(hit.subject))
    return f": the defence is {'too low' if is_in_line else 'in the wrong line'}"


def _addressed(text: str) -> str:
    def agreeing(verb: str) -> str:
        return _IRREGULAR.get(verb, verb.removesuffix("s"))

    if _READER not in text:
        return text
    if text.startswith(f"{_READER} "):
        text = _SECOND_VERBS.sub(lambda found: agreeing(found[0]), text)
    text = re.sub(rf"(?<={_READER} )[\w-]+", lambda found: agreeing(found[0]), text)
    spoken = text.replace(f"{_READER}'s", "your").replace(_READER, "you")
    return capital(spoken) if text.startswith(_READER) else spoken


def last_exchange(events: Sequence[Event]) -> Json | None:
    """The two cards that were last turned against each other, and how that went."""
    at = next((i for i in reversed(range(len(events))) if events[i].kind == Happened.DEFENCE), None)
    if at is None:
        return None
    defence, verdicts = events[at], []
    blow = next(e for e in reversed(events[:at]) if e.kind in _BLOWS and e.seat != defence.seat)
    for event in events[at + 1 :]:
        if event.kind in (Happened.PASS_BEGINS, *_BLOWS):
            break
        if event.kind == Happened.WOUND:
            verdicts.append(f"{event.amount} damage")
        elif event.kind in _VERDICTS:
            verdicts.append(_VERDICTS[Happened(event.kind)])
    return {
        "striker": blow.seat,
        "blow": blow.subject,
        "guard": None if defence.subject == NO_CARD else defence.subject,
        "verdict": verdicts[-1] if verdicts else "No harm",
    }
