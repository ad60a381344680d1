"""A figure beside its target, and how two workloads are compared."""

from collections.abc import Callable
from statistics import median
from typing import Any

from salle.envs.game import Game
from salle.eval.benchmarks.workloads import Workload

Figure = dict[str, Any]
Measure = Callable[[Game, float, int], list[Figure]]  # of a game, with turns of seconds, and rounds


def figure(what: str, value: float, unit: str, target: float, at_most: bool = False) -> Figure:
    met = value <= target if at_most else value >= target
    return {"what": what, "value": value, "unit": unit, "target": target, "met": met}


def race(
    what: str,
    ours: Workload,
    peer: Workload,
    seconds: float,
    rounds: int,
    target: float,
    at_most: bool = False,
) -> list[Figure]:
    """Taking turns exposes both to the same load. The figure is the median ratio."""
    rates = [(ours(seconds), peer(seconds)) for _ in range(rounds)]
    ratios = [own / theirs for own, theirs in rates]
    detail = {
        "steps_per_second": median(own for own, _ in rates),
        "peer_steps_per_second": median(theirs for _, theirs in rates),
        "ratios": ratios,
    }
    return [figure(what, median(ratios), "x", target, at_most) | detail]
