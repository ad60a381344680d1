"""The course of one study: the quick look, the training, and whose word is reported."""

import hashlib
import inspect
import json
import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

from typing_extensions import TypedDict

from salle.agents.loading import POLICY_FILE, load
from salle.agents.neural.network import Network
from salle.agents.neural.policy import Policy, load_policy
from salle.agents.registry import BASELINE_BOT
from salle.envs.core.chance import check_seed
from salle.envs.display.presenter import Json
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.envs.jit.decorators import working_time
from salle.envs.playbook import playbook_of
from salle.envs.registry import load_game
from salle.eval.design.ablation.experiments import FIRST_LEVEL, Experiments
from salle.eval.design.ablation.players import Bot, Trained
from salle.eval.design.budget import WorkBudget
from salle.eval.design.examination import Examiner
from salle.eval.design.findings import doubts
from salle.eval.design.findings.player_strength import against_bots, exploitability
from salle.eval.design.findings.report import report_files
from salle.eval.design.findings.results import Doubt
from salle.eval.design.findings.text import leading
from salle.eval.design.journal import Journal
from salle.eval.design.progress import showing_progress
from salle.eval.design.quick_look import by_the_best_bot
from salle.eval.design.remedies.explaining import add_commands
from salle.eval.design.results import Examination, PlayerRecord, StudyResult
from salle.eval.design.shortfall import needed
from salle.eval.provenance import provenance
from salle.eval.workers import Workers
from salle.training import train
from salle.training.devices import device_named
from salle.training.results import TrainingRecord, TrainingResult
from salle.training.runs import folders
from salle.training.runs.run import Budget

FROM_NOTHING = "nothing"  # as `init`
_QUICK_SHARE, _TRAINING_SHARE, _WRITING_SHARE = 0.11, 0.11, 0.03  # of the whole
_SCORING_SHARE, _COUNTER_SHARE = 0.04, 0.05  # of what is left at the time
_WORTH_TRAINING = 4000  # games between bots that the whole budget must afford
_NO_PACE = 10  # times as long, to suggest where not one game has finished
_NO_PLAYER: PlayerRecord = {"training": None, "scores": {}, "counter": None}
_logger = logging.getLogger("salle")


class _Answer(TypedDict):
    """What one kind of players found."""

    examination: Examination
    replays: list[Json]
    undone: list[str]
    enough: float  # the whole budget that would leave nothing undone; 0 if that is unknown
    bot: str


@dataclass
class Study:
    game: Game
    folder: Path  # where it will be
    work: Path  # where it is made
    typed: Sequence[str]  # the rules, as a command line names them
    started: float
    options: dict[str, Any]  # of `train`

    def __post_init__(self) -> None:
        self._seed = check_seed(self.options.get("seed") or 0)
        self._doubts: list[Doubt] = []

    def quick(self, budget: Budget) -> StudyResult:
        with folders.claim(self.work):
            self._begin(budget)
            part = self._whole.part(1 if budget.minutes else _QUICK_SHARE)
            with showing_progress(part):
                answer = self._look(by_the_best_bot(self.game, self._seed, part), part)
            return self._report(answer, _NO_PLAYER, is_quick=True)

    def full(
        self, budget: Budget | None, games: int | None, resume: bool, workers: Workers
    ) -> StudyResult:
        inspect.signature(train).bind(self.game, **self.options)
        device_named(self.options.get("device", "auto"))
        init, quick, start = self.options.pop("init", None), None, None
        if resume and not folders.holds_a_study(self.work):  # a report there is someone else's
            Outputs((self.work / name for name in folders.REPORT_FILES), overwrite=False)
        if not resume:
            assert budget
            init = FIRST_LEVEL if init is None else init
            start = None if init == FROM_NOTHING else _policy(init, self.game)
            self._begin(budget)
            with folders.claim(self.work), showing_progress(self._whole):
                bots = by_the_best_bot(
                    self.game, self._seed, part := self._whole.part(_QUICK_SHARE)
                )
                if budget.minutes and bots.pace.games_in(self._whole) < _WORTH_TRAINING:
                    return self._without_training(bots)
                quick = self._look(bots, part)
            _announce(quick["examination"])
        run = self._train(budget, init if resume else start, resume)
        if resume:
            self._take_up(run)
        elif not self._whole.timed:
            self._whole.deduct(run["steps"])
        try:
            with folders.claim(self.work), showing_progress(self._whole):
                return self._follow_up(run, quick, init, games, workers)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The study is saved in {self.work}. To carry it on, give --resume.")
            raise

    def _begin(self, budget: Budget) -> None:
        """`budget` has the minutes of the whole, or the steps of the first training."""
        amount = 60 * budget.minutes if budget.minutes else (budget.steps or 0) / _TRAINING_SHARE
        self._asked = WorkBudget.of(budget)
        self._whole = WorkBudget(amount * (1 - _WRITING_SHARE), timed=bool(budget.minutes))
        self._whole.deduct((working_time() - self.started) * self._whole.timed)
        self._opening = playbook_of(self.game).opening()
        self._whole.hold_to_time()

    def _take_up(self, run: TrainingResult) -> None:
        """A resumed run keeps the rules that it began with, and its study must be of those."""
        if run["rules"] != [self.game.settings]:
            self.game, self.typed = load_game(run["rules"][0]), ()
            self.game.name = run["games"][0]
        steps, minutes = run["budget"]["steps"], run["budget"]["minutes"]
        self._seed, self.started = run["seed"], working_time() - run["seconds"]
        self._begin(Budget(steps, minutes and minutes / _TRAINING_SHARE))
        self._whole.charge(steps=run["steps"])

    def _train(self, budget: Budget | None, init: Any, resume: bool) -> TrainingResult:
        minutes = budget and budget.minutes and budget.minutes * _TRAINING_SHARE
        steps = budget.steps if budget else None
        options = {"minutes": minutes, "steps": steps, "init": init, **self.options}
        run = train(self.game, out=self.work, resume=resume, **options)
        return run | {"out": str(self.folder), "policy": str(self.folder / POLICY_FILE)}

    def _without_training(self, bots: Experiments) -> StudyResult:
        answer = self._look(bots, self._whole.part(1))
        answer["undone"].append("train players, so bots played instead")
        least = bots.pace.cost_of(_WORTH_TRAINING)
        answer["enough"] = max(answer["enough"], least) if math.isfinite(least) else 0
        return self._report(answer, _NO_PLAYER)

    def _look(self, experiments: Experiments, budget: WorkBudget, **more: Any) -> _Answer:
        examiner = Examiner(experiments, **more)
        examination = examiner.examine(budget)
        enough = examiner.enough * self._whole.amount / max(budget.amount, 1e-9)
        return {
            "examination": examination,
            "replays": examiner.replays,
            "undone": examiner.undone,
            "enough": enough if math.isfinite(enough) else 0,
            "bot": getattr(experiments.player, "bot", ""),
        }

    def _follow_up(
        self,
        run: TrainingResult,
        made: _Answer | None,
        init: Any,
        games: int | None,
        workers: Workers,
    ) -> StudyResult:
        game, whole = self.game, self._whole
        policy = load_policy(self.work / POLICY_FILE, game, run["policy"])
        journal = Journal(self.work / folders.JOURNAL_FILE, _fingerprint(policy))
        if made:
            journal.keep("quick look", made, _QUICK_SHARE * whole.amount)
        quick: _Answer = (
            made
            or journal.stage(
                "quick look",
                whole.part(_QUICK_SHARE),
                lambda part: self._look(by_the_best_bot(game, self._seed, part), part),
            )
            or self._look(Experiments(game, Bot(BASELINE_BOT), self._seed), whole.part(0))
        )
        device = self.options.get("device", "auto")  # not the run's, which a worker may lack
        experiments = Experiments(game, Trained(policy.network), self._seed, device)
        experiments.start = self._first_player(init, policy, journal)

        _logger.info("Scoring the player, and training a counter to it")
        scoring = partial(against_bots, experiments, games, quick["bot"])
        scores = journal.stage(f"scores {games}", whole.part(_SCORING_SHARE), scoring) or {}
        countering = partial(exploitability, experiments)
        counter = journal.stage("counter", whole.part(_COUNTER_SHARE), countering)
        training = cast(TrainingRecord, {key: run[key] for key in run if key != "rules"})  # type: ignore[literal-required]
        record: PlayerRecord = {"training": training, "scores": scores, "counter": counter}
        weaknesses = doubts.about_the_player(scores, counter)
        self._doubts += weaknesses

        if any(each["subject"] == quick["bot"] for each in weaknesses):
            _logger.info("The player is weaker than %s, so the bots carry on", quick["bot"])
            bots = Experiments(game, Bot(quick["bot"]), experiments.seed_for("longer look"))
            return self._report(self._look(bots, whole.part(1)), record)
        leads = quick["examination"]["findings"]
        answer = self._look(
            experiments,
            whole.part(1),
            journal=journal,
            workers=workers,
            leads=leads,
            is_in_doubt=bool(weaknesses),
        )
        if not answer["examination"]["adaptation_steps"]:
            undone = [*quick["undone"], "prove anything with trained players, so bots played"]
            answer = quick | {"undone": undone, "enough": max(quick["enough"], answer["enough"])}
        return self._report(answer, record)

    def _first_player(self, init: Any, policy: Policy, journal: Journal) -> Trained:
        """Every adaptation starts where the first training did, so that they share no luck."""
        if init is not None:
            journal.keep("start", str(init) if isinstance(init, str | Path) else None)
        source = journal.kept("start") if init is None else init
        if source == FROM_NOTHING:
            width = policy.network.shape.width
            return Trained(Network.untrained(self.game, width, self._seed))
        with suppress(InputError):
            if source is not None:
                return Trained(_policy(source, self.game).network)
        text = "All the trained players descend from one run, whose luck is in no interval."
        self._doubts.append({"kind": "one training", "subject": "", "text": text})
        return Trained(policy.network)

    def _report(self, answer: _Answer, record: PlayerRecord, is_quick: bool = False) -> StudyResult:
        examination, typed = answer["examination"], self.typed
        self._doubts += doubts.about_tactics(examination["tactics"], examination["played_by"])
        budget = None
        if answer["undone"]:
            enough = answer["enough"] or _NO_PACE * self._whole.amount
            budget = needed(enough * self._asked.amount / self._whole.amount, self._asked)
            self._doubts.append(doubts.about_time(answer["undone"], budget))
        files: dict[str, str] = {}
        if not typed and any(each["fix"] for each in examination["findings"]):
            files[folders.RULES_FILE] = self.game.export(separate_tables=False)["rules.toml"]
            typed = [str(self.folder / folders.RULES_FILE)]
        add_commands(examination["findings"], ["salle", "study", *["--quick"] * is_quick, *typed])
        report: StudyResult = {
            "out": str(self.folder),
            "doubts": self._doubts,
            "budget_needed": budget,
            **examination,
            **record,
            "first_turn": self._opening.prospects if self._opening else [],
            **provenance(self.game, self._seed),
        }
        plain: StudyResult = json.loads(json.dumps(report))
        files |= report_files(self.game, plain, answer["replays"], self._opening)
        paths = {self.work / name: content for name, content in files.items()}
        Outputs(paths, overwrite=folders.holds_a_study(self.work)).write(paths)
        return plain


def _policy(source: Any, game: Game) -> Policy:
    if not isinstance(agent := load(source, game), Policy):
        raise InputError(
            f"--init needs a level, a policy file or a run folder, which {agent.name} is not."
        )
    return agent


def _announce(quick: Examination) -> None:
    for finding in leading(quick["findings"]):
        _logger.info("So far, %s: %s", finding["verdict"], finding["text"])


def _fingerprint(policy: Policy) -> str:
    digest = hashlib.sha256(policy.game.rules.tobytes())
    for weights in policy.network.state_dict().values():
        digest.update(weights.numpy().tobytes())
    return digest.hexdigest()
