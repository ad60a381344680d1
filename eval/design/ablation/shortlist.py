"""Choosing the few tactics that there is time to adapt to."""

from collections.abc import Iterable, Sequence

from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Tallies

STRONG_PLACES, IDLE_PLACES = 5, 2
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
) -> list[Candidate]:
    """Those that may be worth most, then those that may be worth nothing."""
    ranked = by_promise(candidates, tallies, hope=-1.0)
    ranked = [each for each in ranked if not _repeats_another(each, ranked, tallies)]
    singles = [each for each in ranked if not each.taboo]
    largest = sorted(singles, key=lambda each: -tallies[each.key].mean)[:1]
    new = [each for each in singles[: 2 * strong] if each.is_new][:2]
    sequence = [each for each in ranked[: 2 * strong] if each.option.kind == "sequence"][:1]
    chosen = _distinct([*new, *singles[:2], *largest, *sequence, *ranked])[:strong]
    spare = [
        each for each in candidates if not each.option.is_core and (each.is_unused or each.is_new)
    ]
    spare.sort(key=lambda each: (not each.is_new, not each.is_unused, -each.chances))
    return _distinct([*chosen, *spare])[: len(chosen) + idle]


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
