"""The families of verb."""

from salle.envs.jit.decorators import rule
from salle.envs.skirmish.terms import Move


@rule
def is_walking(verb: int) -> bool:
    return verb == Move.MOVE or verb == Move.SNEAK


@rule
def is_moving(verb: int) -> bool:
    return is_walking(verb) or verb == Move.RUN or verb == Move.CHARGE


@rule
def is_stealthy(verb: int) -> bool:
    return Move.HIDE <= verb <= Move.STEAL


@rule
def is_quiet(verb: int) -> bool:
    return verb == Move.WAIT or verb == Move.REST or verb == Move.GUARD or is_stealthy(verb)


@rule
def is_sleight(verb: int) -> bool:
    """The stealth that hides an item's fate, and not the character."""
    return verb == Move.CONCEAL or verb == Move.STEAL


@rule
def is_social(verb: int) -> bool:
    return Move.FRIENDLY <= verb <= Move.DECEPTIVE
