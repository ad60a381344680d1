"""The opponents that ship with Salle, and for each game the recipe that makes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

LEVELS = ("novice", "adept", "master")


class Stage(NamedTuple):
    """One run of training. A level's first starts from nothing, and each other from the last."""

    games: tuple[str, ...]  # one that is named several times is played that much more
    steps: int
    settings: Mapping[str, Any]  # those that differ from the defaults
    opponents: tuple[int | str, ...] = ()  # earlier stages, counted from 1, or bots; else itself
    undone: float = 0.0  # the share of the last stage's change to the weights that is first undone


class Recipe(NamedTuple):
    stages: Mapping[str, tuple[Stage, ...]]  # by level
    own_master_steps: int  # of a master for a user's own rules


def level_file(name: str, level: str, folder: Path = Path(__file__).parent) -> Path:
    return folder / f"{name}-{level}.safetensors"
