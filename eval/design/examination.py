"""The stages that are the same whoever plays: watch, screen, prove, and explain."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from salle.envs.display.presenter import Json
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.paired_games import ENOUGH_GAMES
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.eval.design.findings import doubts
from salle.eval.design.findings.example_games import add_examples
from salle.eval.design.findings.game_shape import harm_in
from salle.eval.design.findings.player_strength import among_weak_players
from salle.eval.design.findings.portrait import portrait_of
from salle.eval.design.findings.results import Finding
from salle.eval.design.findings.text import findings_of, leading, with_those_of_bots
from salle.eval.design.journal import Journal
from salle.eval.design.remedies.explaining import explain, needs_explaining
from salle.eval.design.results import Examination, SelfPlay
from salle.eval.design.self_play import self_play
from salle.eval.workers import HERE, Workers

_BOTS = {"survey": 8, "harm": 3, "screen": 27, "again": 11, "prove": 15, "explain": 36}
_TRAINED = {"survey": 5, "harm": 1, "portrait": 3, "screen": 13, "again": 4, "weak": 2}
_TRAINED |= {"prove": 56, "explain": 16}
_GAMES_WANTED = 150  # of each ban, in a study that has time enough
_USUAL_BANS = 60
_logger = logging.getLogger("salle")


@dataclass
class Examiner:
    experiments: Experiments
    journal: Journal = field(default_factory=Journal)
    workers: Workers = HERE
    leads: Sequence[Finding] = ()  # those of a quick look
    is_in_doubt: bool = False  # the player is

    def __post_init__(self) -> None:
        self._pipeline = Pipeline(self.experiments, self.journal)
        self._weights = _TRAINED if self.experiments.learns else _BOTS
        self.undone: list[str] = []  # each completes "There was no time to ..."
        self.replays: list[Json] = []

    @property
    def enough(self) -> float:
        """The budget that would leave nothing undone. It is infinite if no game has finished."""
        used = [each for each in self.experiments.candidates if each.rate != 0]
        bans = sum(len(each.sides) for each in used) or _USUAL_BANS
        share = self._weights["screen"] / sum(self._weights.values())
        return self.experiments.pace.cost_of(_GAMES_WANTED * bans / share)

    def examine(self, budget: WorkBudget) -> Examination:
        experiments, pipeline = self.experiments, self._pipeline
        parts = budget.divided(*self._weights.values())
        found = blank_examination(experiments.player.name)
        if not (survey := self._survey(next(parts))):
            self.undone.append(f"finish {ENOUGH_GAMES} games")
            return found
        harm = self.journal.stage("harm", next(parts), partial(harm_in, survey))
        found["battlefield"], found["harm"] = harm or (None, [])
        if experiments.learns:
            work = partial(portrait_of, experiments, survey)
            if portrait := self.journal.stage("portrait", next(parts), work):
                found.update(portrait)

        news = {each.get("key") for each in self.leads if each["is_new"]}
        for tactic in experiments.candidates:
            tactic.is_new |= tactic.key in news
        pipeline.screen(next(parts))
        hidden = pipeline.look_again(next(parts))
        keys = [each.get("key", "") for each in self.leads if needs_explaining(each)]
        chosen = [*hidden, *shortlist(experiments.candidates, pipeline.screening, leads=keys)]
        weak = None
        if experiments.learns:
            work_weak = partial(among_weak_players, experiments, chosen)
            weak = self.journal.stage("weak", next(parts), work_weak)
        if not pipeline.prove_what_time_allows(chosen, next(parts), self.workers):
            self.undone.append("measure every promising tactic in full")
        if not (pipeline.adaptations or experiments.learns):
            pipeline.rest_on(survey.played)

        found.update(pipeline.summary())  # type: ignore[typeddict-item]
        found["tactics"], found["outcomes"] = pipeline.rows(), pipeline.outcomes
        found["self_play"] = _with_balance(self_play(survey), pipeline)
        findings = findings_of(pipeline, weak)
        if self.is_in_doubt:
            doubts.undermine(findings, self.leads)
        findings = with_those_of_bots(findings, found, self.leads)
        with suppress(OutOfTimeError):
            add_examples(experiments, survey, leading(findings), self.replays, budget)
        work_out = partial(explain, pipeline, findings)
        found["findings"] = self.journal.stage("explain", next(parts), work_out) or findings
        due = [each for each in found["findings"] if needs_explaining(each)][:1]
        if not all(each["is_explained"] for each in due):
            self.undone.append("look for causes and fixes")
        if any(each["verdict"] == "unscreened" for each in found["tactics"]):
            self.undone.insert(0, "screen every tactic")
        return found

    def _survey(self, budget: WorkBudget) -> ObservedPlay | None:
        _logger.info("Watching %s", self.experiments.player.name)
        with suppress(OutOfTimeError):
            planned = max(ENOUGH_GAMES, self.experiments.plan_survey(budget))
            games = self.journal.stage("survey", budget.part(0), lambda _: planned)
            return self.experiments.survey(budget, games or planned)
        return None


def blank_examination(players: str) -> Examination:
    return {
        "played_by": players,
        "findings": [],
        "tactics": [],
        "balance": {},
        "outcomes": [],
        "placebo": None,
        "adaptation_steps": [],
        "self_play": None,
        "battlefield": None,
        "harm": [],
        "skill": None,
        "comebacks": None,
        "guide": None,
    }


def _with_balance(played: SelfPlay, pipeline: Pipeline) -> SelfPlay:
    """So that the report has one figure for each thing."""
    return {**played, **pipeline.fairness} if pipeline.balance else played
