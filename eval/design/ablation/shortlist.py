"""Choosing the few tactics that there is time to adapt to."""

from collections.abc import Iterable, Sequence

from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Moments, Tallies
from salle.eval.design.ablation.verdicts import least_worth

STRONG_PLACES, IDLE_PLACES = 5, 2
_MOST_LEADS = 3
_SAME_STORY = 0.6  # of a move's worth


def by_promise(candidates: Sequence[Candidate], tallies: Tallies, hope: float) -> list[Candidate]:
    """By how near each may be to its bar, given so many standard errors. New ones get more."""

    def promise(candidate: Candidate) -> float:
        tally = tallies[candidate.key]
        errors = hope + 2 * candidate.is_new
        return float((tally.mean + errors * tally.variance**0.5) / candidate.option.bar)

    contenders = [
        each
        for each in candidates
        if each.key in tallies and not each.option.is_core and not each.is_unused
    ]
    return sorted(contenders, key=lambda each: -promise(each))


def shortlist(
    candidates: Sequence[Candidate],
    tallies: Tallies,
    strong: int = STRONG_PLACES,
    idle: int = IDLE_PLACES,
    leads: Sequence[str] = (),
) -> list[Candidate]:
    """Those that may be worth most, then those of the designer's own that may be worth nothing.

    `leads` are the keys of any that other players have already picked out.
    """
    ranked = by_promise(candidates, tallies, hope=-1.0)
    ranked = [each for each in ranked if _may_be_strong(each, tallies[each.key])]
    ranked = [each for each in ranked if not _repeats_another(each, ranked, tallies)]
    singles = [each for each in ranked if not each.taboo]
    largest = sorted(singles, key=lambda each: -tallies[each.key].mean)[:1]
    new = [each for each in singles[: 2 * strong] if each.is_new][:2]
    sequence = [each for each in ranked[: 2 * strong] if each.option.kind == "sequence"][:1]
    known = [each for key in leads for each in candidates if each.key == key][:_MOST_LEADS]
    chosen = _distinct([*known, *new, *singles[:2], *largest, *sequence, *ranked])[:strong]
    spare = [each for each in candidates if _may_be_idle(each, tallies)]
    spare.sort(key=lambda each: (not each.option.is_thing, not each.is_unused, -each.chances))
    return _distinct([*chosen, *spare])[: len(chosen) + idle]


def _may_be_strong(tactic: Candidate, tally: Moments) -> bool:
    return bool(tally.mean + 2 * tally.variance**0.5 >= tactic.option.bar / 2)


def _may_be_idle(tactic: Candidate, tallies: Tallies) -> bool:
    if tactic.option.is_core or not tactic.is_new:
        return False
    if tactic.is_unused:
        return tactic.trial is not None
    if tactic.option.instead:  # it is no fault in a weapon that there is a better
        return False
    return tactic.key in tallies and tallies[tactic.key].mean < least_worth(tactic.option)


def _repeats_another(tactic: Candidate, ranked: Sequence[Candidate], tallies: Tallies) -> bool:
    """A condition that covers most of its move's worth, or an old card of a leading effect."""
    wider = [each for each in ranked if each.sides == tactic.sides]
    if tactic.option.kind == "condition":
        moves = [tallies[each.key].mean for each in wider if each.option.subject == tactic.parent]
        return any(tallies[tactic.key].mean >= _SAME_STORY * worth for worth in moves)
    leaders = [each.option.subject for each in wider[:STRONG_PLACES] if not each.taboo]
    return not tactic.is_new and tactic.option.part_of in leaders


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The first of each subject."""
    firsts: dict[str, Candidate] = {}
    for each in candidates:
        firsts.setdefault(each.option.subject, each)
    return list(firsts.values())
