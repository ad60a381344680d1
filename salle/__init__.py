"""Tabletop combat as fast reinforcement-learning environments."""

from importlib import import_module
from types import ModuleType

import gymnasium
import pettingzoo

from salle.version import VERSION as __version__  # noqa: N811

__all__ = ["__version__"]

# By name only: nothing heavy is imported until an environment is made.
gymnasium.register("salle/Duel-v0", "salle.registration:duel")
if hasattr(pettingzoo, "register"):
    pettingzoo.register("aec", "salle/duel-v0", "salle.envs.duel_v0:env")
    pettingzoo.register("parallel", "salle/duel-v0", "salle.envs.duel_v0:parallel_env")


def __getattr__(name: str) -> ModuleType:
    if name in ("envs", "agents", "training", "eval"):
        return import_module(f"salle.{name}")
    raise AttributeError(f"module 'salle' has no attribute {name!r}")
