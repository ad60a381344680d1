"""Choosing the few tactics that there is time to adapt to."""

from collections.abc import Iterable, Sequence

from salle.eval.design.candidates import Candidate
from salle.eval.design.evidence import Tallies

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
    singles = [each for each in ranked if not each.taboo]
    largest = sorted(singles, key=lambda each: -tallies[each.key].mean)[:1]
    new = [each for each in singles[: 2 * strong] if each.is_new][:2]
    sequence = [each for each in ranked[: 2 * strong] if each.option.kind == "sequence"][:1]
    telling = [each for each in ranked if not _repeats_its_move(each, singles, tallies)]
    chosen = _distinct([*new, *singles[:2], *largest, *sequence, *telling])[:strong]
    spare = [
        each for each in candidates if not each.option.is_core and (each.is_unused or each.is_new)
    ]
    spare.sort(key=lambda each: (not each.is_new, not each.is_unused, -each.chances))
    return _distinct([*chosen, *spare])[: len(chosen) + idle]


def _repeats_its_move(pattern: Candidate, singles: Sequence[Candidate], tallies: Tallies) -> bool:
    """Whether it is a condition that covers nearly every use of the move that it limits."""
    return pattern.option.kind == "condition" and any(
        (each.option.subject, each.sides) == (pattern.parent, pattern.sides)
        and tallies[pattern.key].mean >= _SAME_STORY * tallies[each.key].mean
        for each in singles
    )


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The first of each subject."""
    firsts: dict[str, Candidate] = {}
    for each in candidates:
        firsts.setdefault(each.option.subject, each)
    return list(firsts.values())
