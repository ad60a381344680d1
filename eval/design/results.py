"""The types of what `study` returns. Each is a plain dict."""

from typing_extensions import TypedDict

from salle.envs.playbook import Prospects
from salle.eval.design.ablation.results import Fairness
from salle.eval.design.findings.results import Analysis, CounterScore, Doubt
from salle.eval.design.shortfall import NeededBudget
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


class SelfPlay(Fairness):
    """The player's games against itself."""

    games: int
    endings: dict[str, int]  # how many games ended in each way that occurred
    length: Lengths
    usage: list[ActionUse]
    example: list[str]  # the transcript of one game


class Examination(Analysis):
    """What one kind of players showed. A part is None or empty if there was no time for it."""

    self_play: SelfPlay | None


class PlayerRecord(TypedDict):
    """Of the trained player whose policy is kept. With no training, each is None or empty."""

    training: TrainingRecord | None
    scores: dict[str, MatchTotals]  # its result against each bot that there was time for
    counter: CounterScore | None


class StudyResult(Examination, PlayerRecord, Provenance):
    """What `study` returns, and writes as report.json."""

    out: str  # the run folder
    doubts: list[Doubt]
    budget_needed: NeededBudget | None  # None unless time ran out
    first_turn: list[Prospects]  # who can see and hit whom; empty if there is no map
