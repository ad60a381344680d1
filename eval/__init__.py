"""Scoring agents and studying games. A function returns what its command prints with --json."""

from typing import TYPE_CHECKING, Any

from salle.eval.benchmarks.registry import bench
from salle.eval.benchmarks.results import BenchResult
from salle.eval.builds.matchups import matchups
from salle.eval.builds.results import MatchupsResult
from salle.eval.design.results import StudyResult
from salle.eval.design.studies import study
from salle.eval.exploits import exploit
from salle.eval.matches.faults import position_of
from salle.eval.matches.match import match
from salle.eval.matches.results import MatchResult
from salle.eval.matches.sprt import Sprt
from salle.eval.replays import replay
from salle.eval.replays.results import ReplayResult
from salle.eval.results import ExactResult, ExploitResult
from salle.eval.suites.results import SuiteResult
from salle.eval.suites.suite import suite
from salle.eval.tournaments.results import TournamentResult
from salle.eval.tournaments.tournament import tournament

if TYPE_CHECKING:
    from salle.eval.design.commands import (
        CheckResult,
        CompareResult,
        DesignOptions,
        SweepResult,
        TuneResult,
        check,
        compare,
        sweep,
        tune,
    )

__all__ = [
    "BenchResult",
    "CheckResult",
    "CompareResult",
    "DesignOptions",
    "ExactResult",
    "ExploitResult",
    "MatchResult",
    "MatchupsResult",
    "ReplayResult",
    "Sprt",
    "StudyResult",
    "SuiteResult",
    "SweepResult",
    "TournamentResult",
    "TuneResult",
    "bench",
    "check",
    "compare",
    "exploit",
    "match",
    "matchups",
    "position_of",
    "replay",
    "study",
    "suite",
    "sweep",
    "tournament",
    "tune",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in __all__:  # the designer's commands need torch, which takes seconds to import
            from salle.eval.design import commands

            return getattr(commands, name)
        raise AttributeError(f"module 'salle.eval' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
