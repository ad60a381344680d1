"""The types of what `tournament` returns. Each is a plain dict."""

from typing_extensions import TypedDict

from salle.eval.intervals import Estimate
from salle.eval.matches.results import FaultReport, Pairing
from salle.eval.provenance import Provenance


class SidedEstimate(Estimate):
    """A score over both sides, with its 95% interval."""

    sides: dict[str, Estimate]  # the score as each side


class Elo(TypedDict):
    elo: float  # about an average of 0
    low: float  # the ends of its 95% interval
    high: float


class Rating(Elo):
    agent: str
    overall: SidedEstimate  # its mean score against the others


class NashShare(Estimate):
    """An agent's score against the Nash mixture, with its 95% interval."""

    weight: float  # its own share of the mixture


class Standings(TypedDict):
    ratings: list[Rating]  # the best first
    table: dict[str, dict[str, SidedEstimate]]  # table[a][b] is the score of a against b
    nash: dict[str, NashShare] | None  # by agent; None while pairings are missing
    cycles: list[list[str]]  # rings of agents in which each clearly beats the next
    first_side: Estimate  # the score of the first side, whoever played it
    sides_differ: bool  # whether a side has a clear edge, overall or in any pairing


class TournamentResult(Standings, Provenance):
    """What `tournament` returns."""

    agents: list[str]  # in the order given
    games: int  # in each pairing
    complete: bool  # False only in the partial result of an interrupted tournament
    pairings: list[Pairing]  # each match, once
    faults: list[FaultReport]  # one for each cause, over all the pairings
