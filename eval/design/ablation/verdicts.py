"""What a tactic's worth amounts to."""

from salle.envs.playbook import RuleOption
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Interval

NEGLIGIBLE = 0.03  # of score
HABIT_RATE = 0.1  # of its chances; a move that is taken less often leaves room for the others
_NEARLY = 0.75  # of its bar: the least that a dominant tactic must surely be worth
_SMALL_SHARE = 0.35  # of its bar, for what is in use; one card of many cannot be worth much

CORE, UNTESTED, UNSCREENED, FAIR = "core", "untested", "unscreened", "fair"  # these make no finding


def least_worth(option: RuleOption) -> float:
    """Surely under this, it is weak."""
    return min(NEGLIGIBLE, _SMALL_SHARE * option.bar)


def verdict_on(tactic: Candidate, worth: Interval | None, trial: Interval | None = None) -> str:
    """`trial` is what a side gained by being made to try it."""
    option = tactic.option
    if option.is_core:
        return CORE
    if not worth:
        return UNTESTED
    low, high = worth["low"], worth["high"]
    crowds_out = not option.is_habit or (tactic.rate or 0) >= HABIT_RATE
    if worth["effect"] >= option.bar and low >= _NEARLY * option.bar and crowds_out:
        return "dominant"
    if tactic.is_unused and high < NEGLIGIBLE:
        is_no_help = trial and trial["low"] <= 0 and trial["effect"] < NEGLIGIBLE
        return "dead" if is_no_help else "undecided"
    if high < least_worth(option):
        return FAIR if tactic.taboo else "weak"  # a pattern is no part of the rules
    if low > NEGLIGIBLE and worth["effect"] >= option.bar / 2:
        return "strong"
    return FAIR if low > 0 and high < option.bar else "undecided"
