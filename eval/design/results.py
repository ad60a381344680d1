"""The types of what `study` returns. Each is a plain dict."""

from typing_extensions import TypedDict

from salle.eval.design.findings.results import Analysis
from salle.eval.intervals import Estimate
from salle.eval.matches.results import MatchTotals
from salle.eval.provenance import Provenance
from salle.training.results import TrainingRecord


class Lengths(TypedDict):
    """Of games, in passes or turns."""

    mean: float
    median: float
    counts: list[int]  # counts[n] games had length n


class ActionUse(TypedDict):
    """How often one action was taken in one kind of decision."""

    action: str
    kind: str  # "move", or what the action uses, such as "card"
    decision: str
    offered: int  # how often it was legal
    used: int
    rate: float  # used / offered


class Fairness(TypedDict):
    """The balance of the rules between equal players."""

    first_mover: Estimate | None  # the score of whoever moves first; None if nobody does
    sides: dict[str, Estimate]  # the score of each side
    cut_off: Estimate  # the share of games that reach the limit with no result


class SelfPlay(Fairness):
    """The player's games against itself."""

    games: int
    endings: dict[str, int]  # how many games ended in each way that occurred
    length: Lengths
    usage: list[ActionUse]
    example: list[str]  # the transcript of one game


class PlayerScores(TypedDict):
    scores: dict[str, MatchTotals]  # the player's result against each bot
    self_play: SelfPlay


class StudyResult(Analysis, PlayerScores, Provenance):
    """What `study` returns, and writes as report.json."""

    out: str  # the run folder
    training: TrainingRecord  # of the player
