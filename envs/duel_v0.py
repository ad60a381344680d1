"""The duel for PettingZoo."""

from salle.envs.adapters.pettingzoo_env import SimultaneousEnv, TurnEnv
from salle.envs.registry import GameSource, load_family


def env(
    rules: GameSource | None = None, render_mode: str | None = None, illegal: str = "raise"
) -> TurnEnv:
    """The turn-by-turn form. It checks its own calls and actions, so it needs no wrappers."""
    return TurnEnv(load_family("duel", rules), render_mode, illegal)


def parallel_env(
    rules: GameSource | None = None, render_mode: str | None = None, illegal: str = "raise"
) -> SimultaneousEnv:
    return SimultaneousEnv(load_family("duel", rules), render_mode, illegal)


raw_env = env
