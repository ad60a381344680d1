"""Matches, studies and benchmarks. Each function returns what its command prints with --json."""

from salle.eval.benchmarks.figures import bench
from salle.eval.matches import match
from salle.eval.studies import study

__all__ = ["bench", "match", "study"]
