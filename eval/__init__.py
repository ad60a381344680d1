"""Scoring agents and studying games. A function returns what its command prints with --json."""

from typing import TYPE_CHECKING, Any

from salle.eval.benchmarks.registry import bench
from salle.eval.design.studies import study
from salle.eval.exploits import exploit
from salle.eval.matches.faults import position_of
from salle.eval.matches.match import match
from salle.eval.matches.sprt import Sprt
from salle.eval.replays import replay
from salle.eval.tournaments.tournament import tournament

if TYPE_CHECKING:
    from salle.eval.design.commands import check, compare, sweep, tune

__all__ = ["Sprt", "bench", "exploit", "match", "position_of", "replay", "study", "tournament"]
__all__ += ["check", "compare", "sweep", "tune"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in __all__:  # the designer's commands need torch, which takes seconds to import
            from salle.eval.design import commands

            return getattr(commands, name)
        raise AttributeError(f"module 'salle.eval' has no attribute {name!r}")
