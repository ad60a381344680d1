"""The experiments on one rule set: watch a player, screen its tactics, and adapt to bans."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from salle.agents.arena import effort_of
from salle.agents.levels import LEVELS
from salle.agents.neural.policy import Policy, load_level
from salle.envs.core.chance import derive
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.eval.design.ablation.candidates import Candidate, nominate, placebo, same_option
from salle.eval.design.ablation.edited_tactics import mark_new
from salle.eval.design.ablation.effect_intervals import Moments, Tallies
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.outcomes import outcomes_of
from salle.eval.design.ablation.paired_games import (
    FEWEST_GAMES,
    Pace,
    PairedGames,
    balance_of,
    joined,
)
from salle.eval.design.ablation.players import Player, Trained
from salle.eval.design.ablation.results import Outcome
from salle.eval.design.ablation.shortlist import STRONG_PLACES, by_promise
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.training.recipes.bans import Handicap
from salle.training.recipes.fine_tune import adapt

FIRST_LEVEL = LEVELS[-1]  # after a short training, it is also the strongest under new rules
ADAPTATIONS = 5
_HEATS = ((1.0, 5), (0.3, 3), (0.14, 2))  # the share of candidates in each, and its weight in time
_TRAINING_SHARE = 0.6  # of an adaptation; the rest is for its games
_BALANCE_SHARE = 0.15  # of those games, for more with no handicap
_MOST_SURVEYED, _FEWEST_SURVEYED = 4000, 128  # in a small game
_SURVEY_COST = 5.0  # of a recorded game, as against a plain one
_FEWEST_SCREENED = 16  # games of a ban, in the first heat
_SEED_KEY = 1 << 44  # a key that keeps these games apart from training's and from a match's


class Adaptation(NamedTuple):
    steps: int
    effects: Tallies
    scores: Tallies  # of the side that does without
    balance: Tallies  # with no handicap: "side", "first_mover", "cut_off" and "length"
    outcomes: Sequence[Outcome] = ()  # of those games


class Experiments:
    def __init__(self, game: Game, player: Player, seed: int, device: str = "auto"):
        self.game, self.player, self.seed, self.device = game, player, seed, device
        self.start = player  # from whom each adaptation is trained
        self.adapted: list[Trained] = []  # the players of the adaptations that were made here
        self.free = Handicap(game)
        self.playbook = playbook_of(game)
        self.placebo = placebo(game, self.playbook.is_mirrored)
        self.candidates: list[Candidate] = []
        self.surveyed = 0  # the games that they were nominated from
        self.pace = Pace()

    @property
    def learns(self) -> bool:
        return isinstance(self.player, Trained)

    @property
    def policy(self) -> Policy:
        assert isinstance(self.player, Trained)
        return Policy("player", self.game, self.player.network)

    @property
    def runs(self) -> int:
        """The adaptations in a proof. Bots have no luck of training to allow for."""
        return ADAPTATIONS if self.learns else 1

    def __getstate__(self) -> dict[str, Any]:
        """A worker is told which tactics to try. Each of the rest would be more rules to load."""
        return vars(self) | {"candidates": [], "adapted": []}

    @classmethod
    def untrained(cls, game: Game, seed: int, device: str = "auto") -> "Experiments":
        """With a shipped level as it is."""
        return cls(game, Trained(load_level(FIRST_LEVEL, game).network), seed, device)

    @classmethod
    def trained(
        cls, game: Game, budget: WorkBudget, seed: int, device: str = "auto"
    ) -> "Experiments":
        """With a shipped level, fitted to the rules by self-play."""
        experiments = cls.untrained(game, seed, device)
        start, rules = experiments.policy.network, [Handicap(game)]
        run = adapt(start, rules, budget.for_training(), experiments.seed_for("fit"), device=device)
        budget.charge(steps=run.steps)
        experiments.player = Trained(run.network)
        return experiments

    def seed_for(self, purpose: str, index: int = 0) -> int:
        """Apart from every other purpose's, so that no game is both a nomination and a proof."""
        return int(derive(self.seed, _SEED_KEY, zlib.crc32(purpose.encode()), index)) % 2**32

    def learn_pace(self, budget: WorkBudget) -> None:
        if self.pace.cost == np.inf:
            self.pace = Pace.measured(self.free, self.player, self.seed_for("pace"), budget)

    def has_time_for(self, tactics: int, budget: WorkBudget) -> bool:
        return self.pace.affordable(budget, 2 * tactics + 1) >= FEWEST_GAMES

    def cost_of_survey(self, games: float) -> float:
        return self.pace.cost_of(games * _SURVEY_COST)

    def cost_of_screening(self, games: float) -> float:
        """For so many of each tactic in the first heat."""
        bans = sum(len(each.sides) for each in self.to_screen)
        first_share = _HEATS[0][1] / sum(weight for _, weight in _HEATS)
        return self.pace.cost_of(games * (bans + 1) / first_share)

    def cost_of_adapting(self, tactics: int, games: float, for_balance: bool = False) -> float:
        """Of one adaptation with so many games under each ban, or else with no ban."""
        share = 1 - _BALANCE_SHARE if tactics else _BALANCE_SHARE  # for the games under bans
        portion = share / (2 * (tactics + 1) + 1) + (1 - share) * for_balance
        return self.pace.cost_of(games / portion) / (1 - _TRAINING_SHARE)

    @property
    def most_surveyed(self) -> int:
        return _MOST_SURVEYED // effort_of(self.game)

    def plan_survey(self, budget: WorkBudget) -> int:
        """The number of games that can be watched."""
        self.learn_pace(budget)
        affordable = int(self.pace.affordable(budget) / _SURVEY_COST)
        fewest = max(FEWEST_GAMES, _FEWEST_SURVEYED // effort_of(self.game))
        return max(fewest, min(affordable, self.most_surveyed))

    def survey(
        self, budget: WorkBudget, games: int | None = None, novelty: bool = True
    ) -> ObservedPlay:
        """Watch the player, and nominate. The same number of `games` gives the same candidates."""
        games = games or self.plan_survey(budget)
        survey = ObservedPlay.of(self.playbook, self.player, games, self.seed_for("survey"), budget)
        budget.charge(decisions=survey.played.decisions * self.player.effort * _SURVEY_COST)
        self.candidates, self.surveyed = nominate(survey), games
        if novelty:
            mark_new(self.candidates, survey, None if self.learns else self.player, budget)
        return survey

    def named(self, subject: str) -> list[Candidate]:
        """One for each side that has it, or one for both."""
        return [each for each in self.candidates if each.option.subject.lower() == subject.lower()]

    def name_of(self, tactic: Candidate) -> str:
        side = f" for {self.game.sides[tactic.sides[0]]}" if len(tactic.sides) == 1 else ""
        return tactic.option.subject + side

    def counterpart(self, tactic: Candidate, source: "Experiments") -> Candidate | None:
        """The same tactic under these rules."""
        alike = [each for each in self.candidates if {*each.sides} & {*tactic.sides}]
        named = [each for each in alike if each.option.subject == tactic.option.subject]
        options = [each.option for each in named or alike if named or not each.taboo]
        option = same_option(tactic.option, source.playbook, options)
        return next((each for each in alike if each.option is option), None)

    @property
    def to_screen(self) -> list[Candidate]:
        """The most pressing first. A ban on what is never used would change no game, and one on a
        core move would tell nothing."""
        used = (each for each in self.candidates if each.rate != 0)
        due = [each for each in used if each.option.is_thing or not each.option.is_core]
        return sorted(due, key=lambda e: (not e.is_new, not e.option.is_thing, e.is_unused))

    def screen(self, budget: WorkBudget) -> Tallies:
        """Take each tactic from the player as it is. The most promising get more games."""
        first_share = _HEATS[0][1] / sum(weight for _, weight in _HEATS)
        room, running = self.pace.games_in(budget) * first_share / _FEWEST_SCREENED - 1, []
        for tactic in self.to_screen:
            if (room := room - len(tactic.sides)) < 0:
                break
            budget.check_time()
            running += [tactic] * tactic.prepare(self.game)
        tallies: Tallies = {}
        parts = budget.divided(*(weight for _, weight in _HEATS))
        for heat, ((share, _), part) in enumerate(zip(_HEATS, parts, strict=True)):
            if heat:
                places = max(STRONG_PLACES + 1, int(share * len(tallies)))
                running = by_promise(self.candidates, tallies, hope=1.0)[:places]
            if not running or (heat and not self.has_time_for(len(running), part)):
                break
            effects = self.effects(running, self.player, self.seed_for("screen", heat), part)[0]
            tallies |= {
                key: tallies.get(key, Moments()).joined(new) for key, new in effects.items()
            }
        return tallies

    def adaptation(
        self, index: int, tactics: Sequence[Candidate], budget: WorkBudget, placebo: bool = True
    ) -> Adaptation:
        """Train a player afresh under each handicap and none, then play fresh games of each."""
        tactics = [*[self.placebo] * (placebo and self.learns), *tactics]
        tactics = [each for each in tactics if each.prepare(self.game)]
        player, steps = self.start, 0
        if isinstance(player, Trained):
            player, steps = self._adapted(player, index, tactics, budget.part(_TRAINING_SHARE))
            self.adapted.append(player)
        has_bans = any(each is not self.placebo for each in tactics)
        measuring = budget.part(1 - _BALANCE_SHARE if has_bans else _BALANCE_SHARE)
        effects, scores, free = self.effects(
            tactics, player, self.seed_for("measure", index), measuring
        )
        with suppress(OutOfTimeError):
            seed = self.seed_for("balance", index)
            free = joined([free, *self.pace.play_all([self.free], player, seed, budget.part(1))])
        tallies = {name: Moments.of(each) for name, each in balance_of(free).items()}
        return Adaptation(steps, effects, scores, tallies, outcomes_of(self.game, free))

    def _adapted(
        self, start: Trained, index: int, tactics: Sequence[Candidate], budget: WorkBudget
    ) -> tuple[Trained, int]:
        # There is little to adapt to in the loss of what is never used.
        taught = [one for each in tactics for one in each.handicaps[: 1 if each.is_unused else 2]]
        rules = [*[self.free] * max(2, len(taught) // 3), *_usual_games(tactics), *taught]
        seed = self.seed_for("adapt", index)
        run = adapt(start.network, rules, budget.for_training(), seed, device=self.device)
        budget.charge(steps=run.steps)
        return Trained(run.network), run.steps

    def effects(
        self, tactics: Sequence[Candidate], player: Player, seed: int, budget: WorkBudget
    ) -> tuple[Tallies, Tallies, PairedGames]:
        """What each costs its side, game for game; that side's score; and the unhindered games."""
        bans = (one for each in tactics for one in each.handicaps)
        handicaps = [self.free, *_usual_games(tactics), *bans]
        games = self.pace.play_all(handicaps, player, seed, budget)
        played, effects, scores = dict(zip(handicaps, games, strict=True)), {}, {}
        for tactic in tactics:
            free = played[tactic.usual or self.free]
            without = np.mean([played[one].scores(one.side) for one in tactic.handicaps], axis=0)
            usual = np.mean([free.scores(side) for side in tactic.sides], axis=0)
            effects[tactic.key] = Moments.of(usual - without)
            scores[tactic.key] = Moments.of(without)
        return effects, scores, played[self.free]


def _usual_games(tactics: Sequence[Candidate]) -> list[Handicap]:
    return list(dict.fromkeys(each.usual for each in tactics if each.usual))
