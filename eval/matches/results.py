"""The types of what `match` returns. Each is a plain dict."""

from typing import NotRequired

from typing_extensions import TypedDict

from salle.eval.intervals import Estimate
from salle.eval.provenance import Provenance


class MatchTotals(Estimate):
    """An agent's `score` against another, with its 95% interval from `low` to `high`."""

    games: int  # that were counted
    wins: int  # games in which it scored above 0.5
    draws: int
    losses: int  # forfeits included
    mean_length: float  # in passes or turns, of the games that were not forfeited
    sides: dict[str, Estimate]  # its score as each side
    endings: dict[str, int]  # how many games ended in each way that occurred


class SprtReport(TypedDict):
    """The outcome of a test that stops early, with the settings of its `Sprt`."""

    verdict: str  # "better", "not better" or "undecided"
    h0: float
    h1: float
    alpha: float
    beta: float
    games_played: int  # can exceed the match's `games`, since games are played in batches


class FaultReport(TypedDict):
    """One cause of forfeits. From `game` on, the keys describe the first game that it cost."""

    agent: str  # that was at fault
    opponent: str
    kind: str  # "refused" for an illegal action or other InputError, or else "raised"
    error: str  # the name of the exception's class
    message: str
    where: str | None  # the file and line in the user's code, if the error came from there
    games: int  # forfeited for this cause
    game: str  # the name of the rules
    seed: int
    pair: int  # the number of the pair of games
    side: str  # that the agent played
    seat: str  # that was to act
    actions: list[int]  # all those played before the fault
    luck: float  # the random number that the agent was given
    position: str  # the seat's view, in words


class EarlyStop(TypedDict, total=False):
    sprt: SprtReport  # only if the match could stop early


class Pairing(MatchTotals, EarlyStop):
    """A match without its provenance, as a tournament lists it."""

    agent: str  # whose score this is
    opponent: str
    faults: list[FaultReport]


class MatchResult(Pairing, Provenance):
    """What `match` returns."""

    replays: NotRequired[list[str]]  # the files that were written, if any were asked for
