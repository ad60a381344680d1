"""The types of what `matchups` returns. Each is a plain dict."""

from typing import Any

from typing_extensions import TypedDict

from salle.eval.tournaments.results import TournamentResult


class BuildSummary(TypedDict):
    cost: float
    description: str
    entry: dict[str, Any]  # as [builds] takes it


class Price(TypedDict):
    """What one option adds to a build of the Nash mixture, when it is given for nothing."""

    option: str
    cost: float
    worth: float  # in score against that mixture
    low: float  # the ends of its interval, which holds for all the options together
    high: float
    fair_cost: float | None  # at the median worth of a point; None if points are worth nothing
    verdict: str  # "too cheap", "too dear", "fair" or "undecided"


class BuildSearch(TypedDict):
    budget: float
    over_budget: list[str]  # builds of the rules that were left out
    tried: int  # builds
    settled: bool  # whether it ended because no reply was clearly better
    worth_playing: list[str]  # in the Nash mixture, or not clearly worse than it
    prices: list[Price]


class MatchupsResult(TournamentResult):
    """What `matchups` returns: a tournament in which each "agent" is a build."""

    player: str  # who played both sides
    builds: dict[str, BuildSummary]
    search: BuildSearch | None  # None without a budget
