"""The optional log in which the rules say what happened."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, Ints, Record, Shorts

LOG_CAPACITY = 8192
EVERYONE = -1  # as a set of seats


class Event(NamedTuple):
    """One thing that happened. Each game says what its kinds put in the last three fields."""

    kind: int
    seat: int
    subject: int
    amount: int
    detail: int


class WitnessedEvent(Event):
    """An event that only some seats know of."""

    audience: Bits


class Log(Record):
    enabled: bool
    count: int
    events: Annotated[Shorts, LOG_CAPACITY, len(Event._fields)]
    audiences: Annotated[Ints, LOG_CAPACITY]


@rule
def emit(log: Log, kind: int, seat: int, subject: int, amount: int, detail: int) -> None:
    if log.enabled and log.count < LOG_CAPACITY:
        slot = log.events[log.count]
        slot[0], slot[1], slot[2], slot[3], slot[4] = kind, seat, subject, amount, detail
        log.audiences[log.count] = EVERYONE
        log.count += 1


@rule
def restrict(log: Log, audience: Bits) -> None:
    """Keep the latest event from all but these seats."""
    log.audiences[log.count - 1] = audience


@rule
def needs_draining(log: Log) -> bool:
    """No single action fills half the log, so an action begun below half loses no event."""
    return log.count >= LOG_CAPACITY // 2


def drain(log: Log) -> list[Event]:
    events = [Event(*fields) for fields in log.events[: log.count].tolist()]
    for index, audience in enumerate(log.audiences[: log.count].tolist()):
        if audience != EVERYONE:
            events[index] = witnessed = WitnessedEvent(*events[index])
            witnessed.audience = audience
    log.count = 0
    return events


def is_known(event: Event, witnesses: Sequence[int]) -> bool:
    audience = getattr(event, "audience", EVERYONE)
    return audience == EVERYONE or any(audience >> int(seat) & 1 for seat in witnesses)
