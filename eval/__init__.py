"""Scoring agents and studying games. A function returns what its command prints with --json."""

from salle.eval.benchmarks.figures import bench
from salle.eval.exploits import exploit
from salle.eval.faults import position_of
from salle.eval.matches import match
from salle.eval.replays import replay
from salle.eval.sequential import Sprt
from salle.eval.studies import study
from salle.eval.tournaments import tournament

__all__ = ["Sprt", "bench", "exploit", "match", "position_of", "replay", "study", "tournament"]
