"""The skirmish for PettingZoo."""

from salle.envs.games import GameSource, load_family
from salle.envs.multi_agent import SimultaneousEnv, TurnEnv


def env(
    rules: GameSource | None = None, render_mode: str | None = None, illegal: str = "raise"
) -> TurnEnv:
    """The turn-by-turn form. It checks its own calls and actions, so it needs no wrappers."""
    return TurnEnv(load_family("skirmish", rules), render_mode, illegal)


def parallel_env(
    rules: GameSource | None = None, render_mode: str | None = None, illegal: str = "raise"
) -> SimultaneousEnv:
    return SimultaneousEnv(load_family("skirmish", rules), render_mode, illegal)


raw_env = env
