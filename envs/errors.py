"""The errors that a user can cause, and the words they share."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

_MOST_LISTED = 24
# Control characters but for tabs and newlines, the marks that reorder text, and lone surrogates.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot command a terminal. The escapes are spelt as in TOML and JSON."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _one_line(message: str) -> str:
    return printable(message).replace("\n", "\\n").replace("\t", "\\t")


class InputError(ValueError):
    """A file, name or argument is wrong. It is a `ValueError`.

    The message is one line, written for the user. It may name an argument as the command line
    spells it, such as --games for `games`.
    """

    def __init__(self, message: str):
        super().__init__(_one_line(message))


class IllegalActionError(InputError):
    """An action was not on offer, or the game is over. The game is as it was before."""


class RunError(RuntimeError):
    """The input was good, but the work failed. The message is written for the user."""

    def __init__(self, message: str):
        super().__init__(printable(message))


class RulesWarning(UserWarning):
    """Part of a rules file has no effect, or may not have been read as it was meant.

    Args:
        message: What to tell the user. It is kept to one line that cannot command a terminal.
    """

    def __init__(self, message: str):
        super().__init__(_one_line(message))


def nearest(name: str, known: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The known name that `name` is most likely a slip for, whatever the letter case."""
    return _nearest(name, tuple(known), cutoff)


@lru_cache(1024)  # every scenario asks the same of the library's keywords
def _nearest(name: str, known: tuple[str, ...], cutoff: float) -> str | None:
    by_lower_case = {option.lower(): option for option in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=5, cutoff=cutoff)
    return next((by_lower_case[each] for each in matches if _is_slip(name.lower(), each)), None)


def _is_slip(typed: str, meant: str) -> bool:
    """Shared letters are not enough: `heal` is no slip for `conceal`."""
    words = [re.findall(r"[^\W_]+", each) for each in (typed, meant)]
    fewer, more = sorted(map(set, words), key=len)
    short, long = sorted(map("".join, words), key=len)
    if (fewer and fewer <= more) or (len(short) >= 3 and long.startswith(short)):
        return True
    shared = sum(block.size for block in SequenceMatcher(None, short, long).get_matching_blocks())
    # People seldom get the first letter wrong, or two letters of a short word.
    return len(long) - shared <= (2 if len(long) >= 6 and short[:1] == long[:1] else 1)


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
