"""The errors that a user can cause, and the words they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

_MOST_LISTED = 24


class InputError(ValueError):
    """A file, name or argument is wrong. It is a `ValueError`.

    The message is one line, written for the user. It may name an argument as the command line
    spells it, such as --games for `games`.
    """

    def __init__(self, message: str):
        super().__init__(message.replace("\n", "\\n"))


class IllegalActionError(InputError):
    """An action was not on offer, or the game is over. The game is as it was before."""


class RunError(RuntimeError):
    """The input was good, but the work failed. The message is written for the user."""


class RulesWarning(UserWarning):
    """Part of a rules file was read but has no effect."""


def nearest(name: str, known: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The known name that `name` most resembles, whatever the letter case."""
    return _nearest(name, tuple(known), cutoff)


@lru_cache(1024)  # every scenario asks the same of the library's keywords
def _nearest(name: str, known: tuple[str, ...], cutoff: float) -> str | None:
    by_lower_case = {option.lower(): option for option in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def suggest(name: str, known: Iterable[str]) -> str:
    """What to say after "unknown name": the nearest valid one, and what is allowed."""
    options = list(known)
    listed = ", ".join(options[:_MOST_LISTED]) or "nothing"
    if len(options) > _MOST_LISTED:
        listed += f" and {len(options) - _MOST_LISTED} more"
    guess = nearest(name, options)
    return (f"Did you mean '{guess}'? " if guess else "") + f"Allowed: {listed}."


def require_choice(what: str, value: object, known: Iterable[str]) -> None:
    options = list(known)
    if value not in options:
        raise InputError(f"Unknown {what} {value!r}. {suggest(str(value), options)}")
