"""The types of what `bench` returns. Each is a plain dict."""

from typing import NotRequired

from typing_extensions import TypedDict


class Figure(TypedDict):
    """One measurement."""

    what: str  # in words
    value: float
    unit: str  # "s", "GB", "x" for a ratio, or "" for a score
    # Only where two workloads are compared. The rates are medians over the rounds.
    ratios: NotRequired[list[float]]  # one for each round; `value` is their median
    steps_per_second: NotRequired[float]
    games_per_second: NotRequired[float | None]  # None if games were not counted
    orders_per_second: NotRequired[float]  # whole orders, where a peer's step is one
    peer_steps_per_second: NotRequired[float]
    peer_games_per_second: NotRequired[float | None]
    # Only for a score.
    low: NotRequired[float]  # the ends of its 95% interval
    high: NotRequired[float]
    steps: NotRequired[int]  # of training, if it was trained for this figure


class NamedFigure(Figure):
    name: str  # by which it was asked for; one name can give several figures


class Machine(TypedDict):
    system: str  # the operating system and architecture
    cores: int  # that the process may use
    python: str  # its version


class BenchResult(TypedDict):
    """What `bench` returns."""

    version: str  # of Salle
    machine: Machine
    rounds: int  # of each comparison
    figures: list[NamedFigure]
