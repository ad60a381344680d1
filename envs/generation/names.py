"""The names of generated games, such as `skirmish:generated-7`."""

import re
from collections.abc import Container

from salle.envs.errors import InputError

FIRST_HELD_OUT = 1_000_000  # Salle's levels train only on the numbers below this
MAX_DIGITS = 80  # so that the name fits in that of a run folder

_STEM = "generated"
_MOST_SHOWN = 40


def generated_name(family: str, number: int | str) -> str:
    return f"{family}:{_STEM}-{number}"


def parse(name: str, families: Container[str]) -> tuple[str, int] | None:
    """The family and the number, or None if the name is not meant for a generated game."""
    family, _, rest = name.partition(":")
    if family not in families or not rest.lower().startswith(_STEM) or rest.endswith(".toml"):
        return None
    found = re.fullmatch(rf"{_STEM}-([0-9]+)", rest)
    if not found:
        problem = f"Write {generated_name(family, 'N')}, where N is a whole number from 0 up."
    elif len(found[1]) > MAX_DIGITS:
        problem = f"Its number has {len(found[1]):,} digits, and the most is {MAX_DIGITS}."
    elif found[1] != str(int(found[1])):  # a game has one name, by which its runs are found
        problem = f"Did you mean '{generated_name(family, int(found[1]))}'?"
    else:
        return family, int(found[1])
    shown = name if len(name) <= _MOST_SHOWN else f"{name[:_MOST_SHOWN]}..."
    raise InputError(f"'{shown}' is not the name of a generated game. {problem}")
