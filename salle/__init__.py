"""Tabletop combat as fast reinforcement-learning environments."""

from importlib import import_module
from types import ModuleType

import gymnasium
import pettingzoo

from salle.version import VERSION as __version__  # noqa: N811

__all__ = ["__version__"]

# By name only: nothing heavy is imported until an environment is made.
for _family in ("duel", "skirmish"):
    gymnasium.register(f"salle/{_family.title()}-v0", f"salle.registration:{_family}")
    if hasattr(pettingzoo, "register"):
        for _form, _maker in (("aec", "env"), ("parallel", "parallel_env")):
            pettingzoo.register(_form, f"salle/{_family}-v0", f"salle.envs.{_family}_v0:{_maker}")


def __getattr__(name: str) -> ModuleType:
    if name in ("envs", "agents", "training", "eval"):
        return import_module(f"salle.{name}")
    raise AttributeError(f"module 'salle' has no attribute {name!r}")
