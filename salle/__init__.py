"""Tabletop combat as fast reinforcement-learning environments."""

from importlib import import_module
from types import ModuleType

import gymnasium
import pettingzoo

from salle.forks import guard_torch_against_forks
from salle.version import VERSION as __version__  # noqa: N811

__all__ = ["__version__"]

guard_torch_against_forks()

# By name only: nothing heavy is imported until an environment is made.
for _family in ("duel", "skirmish"):
    gymnasium.register(f"salle/{_family.title()}-v0", f"salle.registration:{_family}")
    if hasattr(pettingzoo, "register"):
        _name, _module = f"salle/{_family}-v0", f"salle.envs.{_family}_v0"
        pettingzoo.register("aec", _name, f"{_module}:env")
        pettingzoo.register("parallel", _name, f"{_module}:parallel_env")


def __getattr__(name: str) -> ModuleType:
    if name in ("envs", "agents", "training", "eval"):
        return import_module(f"salle.{name}")
    raise AttributeError(f"module 'salle' has no attribute {name!r}")
