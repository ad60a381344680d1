"""The games, and their PettingZoo, Gymnasium, batch and vector forms. None of this needs torch."""

import numpy as np
from numpy.typing import DTypeLike

from salle.envs import duel_v0, skirmish_v0
from salle.envs.batching import Batch
from salle.envs.entities import EntityRows
from salle.envs.errors import IllegalActionError, InputError, RulesWarning
from salle.envs.game import Game
from salle.envs.generation.names import FIRST_HELD_OUT
from salle.envs.position import Position
from salle.envs.registry import GameSource, built_in_games, held_out, load_game
from salle.envs.vectors import Vector

__all__ = [
    "FIRST_HELD_OUT",
    "Batch",
    "EntityRows",
    "Game",
    "GameSource",
    "IllegalActionError",
    "InputError",
    "Position",
    "RulesWarning",
    "Vector",
    "batch",
    "built_in_games",
    "duel_v0",
    "held_out",
    "load_game",
    "skirmish_v0",
    "vector",
]


def batch(
    game: GameSource,
    size: int,
    seed: int | None = None,
    *,
    flag_truncation: bool = False,
    dtype: DTypeLike = np.float32,
) -> Batch:
    """Start many games of one rule set, to be stepped together.

    Args:
        game: The rules, in any form that `load_game` takes.
        size: The number of games.
        seed: The seed of all their deals. With None, each copy of the batch deals its own games.
        flag_truncation: Whether a game that is cut off counts as `truncated`, not `terminated`.
        dtype: The type of the observations: float32, or float16 for half the memory.

    Returns:
        A `Batch` that is ready for its first actions. Each step rewrites its arrays in place, so
        copy whatever you keep.

    Raises:
        InputError: The rules, the size, the seed or the type is not valid.
    """
    return Batch(load_game(game), size, seed, flag_truncation=flag_truncation, dtype=dtype)


def vector(
    game: GameSource,
    size: int,
    seed: int | None = None,
    *,
    threads: int = 1,
    shaping: float = 0.0,
    gamma: float = 1.0,
    flag_truncation: bool = False,
    dtype: DTypeLike = np.float32,
) -> Vector:
    """Start many games of one rule set, in which all who have a choice act in the same step.

    Args:
        game: The rules, in any form that `load_game` takes.
        size: The number of games.
        seed: The seed of all their deals. With None, each copy deals its own games.
        threads: How many threads share a step. The games are the same with any number.
        shaping: The weight of a potential-based reward for injuries and objectives.
        gamma: The discount that your learner uses, which the shaping must match.
        flag_truncation: Whether a game that is cut off counts as `truncated`, not `terminated`.
        dtype: The type of the observations: float32, or float16 for half the memory.

    Returns:
        A `Vector` that is ready for its first actions. Each step rewrites `observation`,
        `action_mask` and `acting` in place, so copy whatever you keep.

    Raises:
        InputError: The rules or an option is not valid.
    """
    return Vector(
        load_game(game),
        size,
        seed,
        threads=threads,
        shaping=shaping,
        gamma=gamma,
        flag_truncation=flag_truncation,
        dtype=dtype,
    )
