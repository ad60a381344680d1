"""The opponents that ship with Salle, and for each game the recipe that makes them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from salle.envs.game import Game

LEVELS = ("novice", "adept", "master")


class Polish(NamedTuple):
    """A gentler run that starts from the last one's weights."""

    training_mix: Callable[[], list[Game]]
    steps: int
    settings: dict[str, Any]  # on top of the level's own
    opponents: tuple[str, ...] = ()  # the bots to train against, in place of itself


class Recipe(NamedTuple):
    training_mix: Callable[
        [], list[Game]
    ]  # the rule sets to train on; one may be there several times
    steps: dict[str, int]  # by level
    settings: dict[str, dict[str, Any]]  # by level: those that differ from the game's defaults
    polish: tuple[Polish, ...] = ()  # for the strongest level, in order


def level_file(family: str, level: str, folder: Path = Path(__file__).parent) -> Path:
    return folder / f"{family}-{level}.safetensors"
