"""Nominating tactics: each option in the rules, and the sequences and conditions seen in play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.playbook import USUAL_BAR, Playbook, RuleOption
from salle.envs.records import Bools
from salle.envs.registry import variant
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.intervals import Estimate, estimate
from salle.training.recipes.bans import Handicap, Taboo

UNUSED_RATE = 0.01
_MOST_PATTERNS = 4  # sequences, and as many conditions
_LEAST_USES = 0.25  # of a pattern, in a game
_LEAST_LIFT = 1.5  # how much likelier its first step or its condition must make an action


@dataclass(eq=False)
class Candidate:
    """A tactic of one side, or of both if they are alike."""

    option: RuleOption
    sides: tuple[int, ...]
    chances: int = 0
    uses: int = 0
    games: int = 0  # in which it had a chance
    taboo: Taboo | None = None
    parent: str = ""  # the option that a sequence ends in, or that a condition limits
    is_new: bool = False  # the designer's own edits made it, changed it or killed it
    example: tuple[int, int] = (0, 0)  # a game of the survey that shows it, and the decision
    is_needed: bool = False  # the rules turned out to be unplayable without it
    hidden_by: str = ""  # it is measured with this tactic banned for both sides
    usual: Handicap | None = None  # the games without that one, if so
    needs_room: bool = False  # it is never on offer beside its rivals, so it is tried without them
    handicaps: list[Handicap] = field(default_factory=list)  # one for each of its sides

    @property
    def key(self) -> str:
        own = f"{self.option.kind}/{self.option.subject}/{''.join(map(str, self.sides))}"
        return own + f"/without {self.hidden_by}" * bool(self.hidden_by)

    @cached_property
    def trial(self) -> "Candidate | None":
        """For what is passed over: a side is made to try it, or handed it. None if it cannot be."""
        option = self.option
        if not self.is_unused or option.openers:
            return None
        if not (option.given or self.chances or option.unrivalled):
            return None
        taboo = None if option.given else Taboo(option.actions, option.decisions, compels=True)
        rules = option.given or {side: {} for side in self.sides}
        tried = replace(option, kind=f"trial of {option.kind}", without=rules, actions=())
        trial = Candidate(
            tried, self.sides, taboo=taboo, hidden_by=self.hidden_by, usual=self.usual
        )
        trial.needs_room = not (option.given or self.chances)
        return trial

    @property
    def rate(self) -> float | None:
        """None for what works without being chosen."""
        return self.uses / max(1, self.chances) if self.option.actions else None

    @property
    def use(self) -> Estimate | None:
        """The rate, with an interval that allows for the likeness of chances in one game."""
        if self.rate is None or not self.chances:
            return None
        count = max(1, min(self.chances, self.games))
        return estimate((np.arange(count) < round(self.rate * count)).astype(float)) | {
            "score": self.rate
        }

    @property
    def is_unused(self) -> bool:
        return self.rate is not None and self.rate < UNUSED_RATE

    def prepare(self, game: Game) -> bool:
        """Build its handicaps. False if the rules cannot be played without it."""
        if not self.handicaps:
            game = self.usual.game if self.usual else game
            try:
                if self.needs_room:
                    game = variant(game, self.option.unrivalled)
                    self.usual = Handicap(game, flag=f"room for {self.option.subject}")
                games = [variant(game, self.option.without[side]) for side in self.sides]
            except InputError:
                self.is_needed = True
                return False
            self.handicaps = [
                Handicap(each, side, self.taboo, self.key)
                for each, side in zip(games, self.sides, strict=True)
            ]
        return True


def placebo(game: Game, mirrored: bool) -> Candidate:
    """A ban on nothing, which both sides are told of like any other."""
    option = RuleOption(
        "placebo", "placebo", "do something that is not in the game", {0: {}, 1: {}}
    )
    candidate = Candidate(option, (0, 1) if mirrored else (0,))
    candidate.prepare(game)
    return candidate


def same_option(
    option: RuleOption, source: Playbook, others: Sequence[RuleOption]
) -> RuleOption | None:
    """Among those of other rules. A card's name may have changed with its value."""
    alike, known = [each for each in others if each.kind == option.kind], source.subjects
    same = [each for each in alike if each.subject == option.subject]
    renamed = [
        e for e in alike if e.actions and e.actions == option.actions and e.subject not in known
    ]
    return next(iter(same or renamed), None)


def nominate(survey: ObservedPlay) -> list[Candidate]:
    """A move that was never on offer is left out, but not a thing that nobody went to get."""
    playbook, found = survey.playbook, []
    for sides in [(0, 1)] if playbook.is_mirrored else [(0,), (1,)]:
        own = np.isin(survey.side, sides)
        options = [each for each in playbook.options if {*sides} <= {*each.without}]
        chances = {each.subject: own & _chances(survey, each) for each in options}
        counted = [
            _counted(survey, Candidate(each, sides), own & _chances(survey, each))
            for each in options
        ]
        for each in (each for each in counted if each.option.openers and each.chances):
            opened = own & survey.offered[:, list(each.option.openers)].any(axis=1)
            each.chances = max(each.uses, int(opened.sum()))
        found += [each for each in counted if each.chances or not each.option.is_step]
        if not survey.situations:  # a bot's habits are those of its script
            continue
        steps = [each for each in counted if each.option.is_step and _is_frequent(survey, each)]
        found += _most_frequent(_sequences(survey, steps, chances))
        found += _most_frequent(_conditions(survey, steps, chances))
    return found


def _chances(survey: ObservedPlay, option: RuleOption) -> Bools:
    offered = survey.offered[:, list(option.actions)].any(axis=1)
    return np.asarray(offered & np.isin(survey.decision, option.decisions))


def _counted(survey: ObservedPlay, candidate: Candidate, chances: Bools) -> Candidate:
    used = chances & np.isin(survey.action, candidate.option.actions)
    shown = (
        used if used.any() else chances if chances.any() else np.isin(survey.side, candidate.sides)
    )
    example = _example(survey, shown)
    candidate = replace(candidate, games=len(np.unique(survey.game[chances])))
    return replace(candidate, chances=int(chances.sum()), uses=int(used.sum()), example=example)


def _example(survey: ObservedPlay, shown: Bools) -> tuple[int, int]:
    """A short game in which the winner made much of these decisions, and the first of them."""
    rewards = survey.played.results["reward"][survey.game] * (1 - 2 * survey.side)
    shown = shown & (rewards > 0) if (shown & (rewards > 0)).any() else shown
    if not shown.any():
        return 0, 0
    counts = np.bincount(survey.game[shown], minlength=survey.games)
    game = int(
        np.argmax(np.minimum(counts, 3) / (np.diff(survey.starts) + np.diff(survey.starts).mean()))
    )
    return game, int(np.argmax(shown[survey.starts[game] :]))


def _is_frequent(survey: ObservedPlay, candidate: Candidate) -> bool:
    return candidate.uses >= _LEAST_USES * survey.games


def _most_frequent(patterns: Iterator[Candidate]) -> list[Candidate]:
    """At most one for each option."""
    best = {each.parent: each for each in sorted(patterns, key=lambda each: each.uses)}
    return sorted(best.values(), key=lambda each: -each.uses)[:_MOST_PATTERNS]


def _pattern(step: Candidate, kind: str, subject: str, deed: str, taboo: Taboo) -> Candidate:
    option = replace(
        step.option,
        kind=kind,
        subject=subject,
        deed=deed,
        without={side: {} for side in step.sides},
        bar=max(USUAL_BAR, step.option.bar),
        is_habit=True,
    )
    return Candidate(option, step.sides, taboo=taboo, parent=step.option.subject)


def _sequences(
    survey: ObservedPlay, steps: Sequence[Candidate], chances: dict[str, Bools]
) -> Iterator[Candidate]:
    main = np.isin(survey.decision, survey.playbook.main_decisions)
    for opener, step in product(steps, repeat=2):
        first, then = opener.option, step.option
        if first is then or first.is_core:
            continue
        decisions = [each for each in then.decisions if each in survey.playbook.main_decisions]
        taboo = Taboo(then.actions, decisions, after=first.actions)
        subject, deed = (
            f"{first.subject}, then {then.subject}",
            f"{first.deed}, and then {then.deed}",
        )
        after = chances[then.subject] & main & np.isin(survey.previous, first.actions)
        uses = np.isin(survey.action[after], then.actions).sum()
        elsewhere = (step.uses - uses) / max(1, step.chances - after.sum())
        # The first step may be what puts the second on offer at all.
        is_paired = uses >= _LEAST_LIFT * elsewhere * after.sum() or 2 * uses >= step.uses
        if uses >= _LEAST_USES * survey.games and is_paired:
            yield _counted(survey, _pattern(step, "sequence", subject, deed, taboo), after)


def _conditions(
    survey: ObservedPlay, steps: Sequence[Candidate], chances: dict[str, Bools]
) -> Iterator[Candidate]:
    """For each option, the situation that best tells when it is taken."""
    names, situations = list(survey.situations), np.stack(list(survey.situations.values()), 1)
    for step in (each for each in steps if not each.option.is_core):
        option, offered = step.option, chances[step.option.subject]
        used = np.isin(survey.action[offered], option.actions)
        facts = situations[offered].astype(np.float32)
        spreads = facts.std(axis=0) * used.std() + 1e-9
        correlations = (used - used.mean()) @ facts / len(used) / spreads
        best = int(np.abs(correlations).argmax())
        holds = bool(correlations[best] > 0)
        inside = facts[:, best] == holds
        if (
            inside.all()
            or not inside.any()
            or used[inside].mean() < _LEAST_LIFT * used[~inside].mean()
        ):
            continue
        words = names[best] if holds else survey.opposites[names[best]]
        taboo = Taboo(option.actions, option.decisions, when=names[best], holds=holds)
        named = f"{option.subject} when {words}", f"{option.deed} when {words}"
        within = offered & (survey.situations[names[best]] == holds)
        yield _counted(survey, _pattern(step, "condition", *named, taboo), within)
