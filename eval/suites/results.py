"""The types of what `suite` returns. Each is a plain dict."""

from typing_extensions import TypedDict

from salle.eval.intervals import Estimate
from salle.eval.matches.results import FaultReport


class RuleSetScore(TypedDict):
    game: str  # the name of the rules
    agents: int  # on both sides together
    opponents: dict[str, Estimate]  # the score against each


class SuiteResult(Estimate):
    """What `suite` returns. Its `score` is the mean over all the rule sets and opponents."""

    suite: str  # its name and version; compare only scores that have the same one
    agent: str
    games: int  # in each rule set, shared equally among the opponents
    opponents: dict[str, Estimate]  # the mean score against each
    rule_sets: list[RuleSetScore]
    faults: list[FaultReport]
    format: int  # of the result's layout
    version: str  # of Salle
    seed: int
