"""The types of the figures that come of taking tactics away. Each is a plain dict."""

from typing_extensions import TypedDict

from salle.eval.design.ablation.effect_intervals import Interval
from salle.eval.intervals import Estimate


class Evidence(TypedDict):
    """What the adaptations showed. If there were none, `placebo` is None."""

    balance: dict[str, Estimate]  # those measured of "side", "first_mover", "cut_off" and "length"
    placebo: Interval | None  # the worth of a ban that changes nothing, which should be 0
    adaptation_steps: list[int]  # the steps of training in each adaptation


class Tactic(TypedDict):
    """One thing that a side could be made to do without, and what it is worth."""

    kind: str  # such as "card", "move" or "weapon"
    subject: str  # its name
    side: str | None  # that has it; None if it is measured for both together
    key: str  # tells it apart from every other tactic of these rules
    # "dominant", "strong", "fair", "weak", "dead", "undecided", "core", "untested" or "unscreened"
    verdict: str
    hidden_by: str | None  # a tactic that was banned for both sides while this was measured
    is_new: bool  # whether it comes of the designer's edits to the built-in rules
    bar: float  # the worth above which it is out of proportion
    chances: int  # to use it, in the games that were watched
    rate: float | None  # the share of those that were taken; None if it works by itself
    screened: Interval | None  # the score that a ban costs before the players adapt
    worth: Interval | None  # the score that a ban costs after they adapt; None if not tested
    adaptations: list[float]  # that cost in each adaptation
    score: float | None  # of the side that does without it, after adapting
    trial: Interval | None  # what a side gains by being made to try it, if it is passed over


class Outcome(TypedDict):
    """One way in which games end."""

    winner: str | None  # a side; None for a draw
    ending: str  # one of the game's `endings`
    score: float  # of the winner; under 1 where the loser flees
    share: float  # of all games


class Fairness(TypedDict):
    """The balance of the rules between equal players."""

    first_mover: Estimate | None  # the score of whoever moves first; None if nobody does
    sides: dict[str, Estimate]  # the score of each side
    cut_off: Estimate  # the share of games that reach the limit with no result
