"""The designer's commands beside `study`: `compare`, `sweep`, `tune` and `check`."""

from salle.eval.design.commands.checking import check
from salle.eval.design.commands.comparing import compare
from salle.eval.design.commands.options import DesignOptions
from salle.eval.design.commands.results import CheckResult, CompareResult, SweepResult, TuneResult
from salle.eval.design.commands.sweeping import sweep
from salle.eval.design.commands.tuning import tune

__all__ = [
    "CheckResult",
    "CompareResult",
    "DesignOptions",
    "SweepResult",
    "TuneResult",
    "check",
    "compare",
    "sweep",
    "tune",
]
