"""The types of what `exploit` and `exact_exploitability` return. Each is a plain dict."""

from typing import Any, NotRequired, final

from typing_extensions import TypedDict

from salle.eval.matches.results import MatchResult
from salle.training.results import CounterTraining


class TreeSize(TypedDict):
    nodes: int  # decisions and endings
    information_sets: int  # of both sides
    observations: int  # distinct ones, of both sides


class ExactFigures(TypedDict):
    """An exact result without its rules."""

    agent: str  # that was measured
    exploitability: float  # a best response's mean reward over the two sides, from 0 to 1
    best_response_score: float  # the same as a score, from 0.5 to 1
    best_response_values: dict[str, float]  # its reward as each side, from -1 to 1
    tree: TreeSize
    format: int  # of the result's layout
    version: str  # of Salle
    game: str  # the name of the rules


@final
class ExactResult(ExactFigures):
    """What `exact_exploitability` returns, as does `exploit` when it trains nothing."""

    rules: dict[str, Any]  # in full, as `load_game` takes them


@final
class ExploitResult(MatchResult):
    """What `exploit` returns after training: a match in which `agent` is the counter."""

    exploitability: float  # the counter's mean reward, or 0 if that is negative
    at_least: float  # the same, at the low end of its 95% interval
    training: CounterTraining
    exact: NotRequired[ExactFigures]  # only if it was asked for
