"""The games, and their PettingZoo, Gymnasium and batch forms. None of this needs torch."""

from salle.envs import duel_v0, skirmish_v0
from salle.envs.batching import Batch
from salle.envs.errors import IllegalActionError, InputError, RulesWarning
from salle.envs.game import Game
from salle.envs.generation.names import FIRST_HELD_OUT
from salle.envs.position import Position
from salle.envs.registry import GameSource, built_in_games, held_out, load_game

__all__ = [
    "FIRST_HELD_OUT",
    "Batch",
    "Game",
    "GameSource",
    "IllegalActionError",
    "InputError",
    "Position",
    "RulesWarning",
    "batch",
    "built_in_games",
    "duel_v0",
    "held_out",
    "load_game",
    "skirmish_v0",
]


def batch(
    game: GameSource, size: int, seed: int | None = None, *, flag_truncation: bool = False
) -> Batch:
    """Start many games of one rule set, to be stepped together.

    Args:
        game: The rules, in any form that `load_game` takes.
        size: The number of games.
        seed: The seed of all their deals. With None, each copy of the batch deals its own games.
        flag_truncation: Whether a game that is cut off counts as `truncated`, not `terminated`.

    Returns:
        A `Batch` that is ready for its first actions. Each step rewrites its arrays in place, so
        copy whatever you keep.

    Raises:
        InputError: The rules, the size or the seed is not valid.
    """
    return Batch(load_game(game), size, seed, flag_truncation=flag_truncation)
