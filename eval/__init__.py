"""Scoring agents and studying games. A function returns what its command prints with --json."""

from importlib import import_module
from typing import Any

from salle.eval.benchmarks.figures import bench
from salle.eval.exploits import exploit
from salle.eval.faults import position_of
from salle.eval.matches import match
from salle.eval.replays import replay
from salle.eval.sequential import Sprt
from salle.eval.studies import study
from salle.eval.tournaments import tournament

__all__ = ["Sprt", "bench", "exploit", "match", "position_of", "replay", "study", "tournament"]
__all__ += ["check", "compare", "sweep", "tune"]

# These need torch, which takes seconds to import.
_DESIGN = {"check": "checking", "compare": "comparing", "sweep": "sweeping", "tune": "tuning"}


def __getattr__(name: str) -> Any:
    if name in _DESIGN:
        return getattr(import_module(f"salle.eval.design.{_DESIGN[name]}"), name)
    raise AttributeError(f"module 'salle.eval' has no attribute {name!r}")
