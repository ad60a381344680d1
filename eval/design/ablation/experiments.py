"""The experiments on one rule set: watch a player, screen its tactics, and adapt to bans."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from salle.agents.arena import effort_of
from salle.agents.neural.network import Network
from salle.agents.neural.policy import Policy, load_level
from salle.envs.core.chance import derive
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.eval.design.ablation.candidates import Candidate, nominate, placebo
from salle.eval.design.ablation.edited_tactics import first_level, mark_new
from salle.eval.design.ablation.effect_intervals import Moments, Tallies
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.paired_games import (
    FEWEST_GAMES,
    Pace,
    PairedGames,
    balance_of,
    joined,
)
from salle.eval.design.ablation.shortlist import STRONG_PLACES, by_promise
from salle.eval.design.budget import WorkBudget
from salle.training.recipes.bans import BriefedPlayer, Handicap
from salle.training.recipes.fine_tune import adapt

ADAPTATIONS = 3
_HEATS = ((1.0, 5), (0.3, 3), (0.14, 2))  # the share of candidates in each, and its weight in time
_TRAINING_SHARE = 0.5  # of an adaptation; the rest is for its games
_BALANCE_SHARE = 0.15  # of those games, for more with no handicap
_MOST_SURVEYED, _FEWEST_SURVEYED = 4000, 128  # in a small game
_SURVEY_COST = 5.0  # of a recorded game, as against a plain one
_SEED_KEY = 1 << 44  # a key that keeps these games apart from training's and from a match's


class Adaptation(NamedTuple):
    steps: int
    effects: Tallies
    scores: Tallies  # of the side that does without
    balance: Tallies  # with no handicap: "side", "first_mover", "cut_off" and "length"


class Experiments:
    def __init__(self, game: Game, policy: Policy, seed: int, device: str = "auto"):
        self.game, self.policy, self.seed, self.device = game, policy, seed, device
        self.playbook = playbook_of(game)
        self.placebo = placebo(game, self.playbook.is_mirrored)
        self.candidates: list[Candidate] = []
        self.surveyed = 0  # the games that they were nominated from
        self.pace = Pace()

    def __getstate__(self) -> dict[str, Any]:
        """A worker is told which tactics to try. Each of the rest would be more rules to load."""
        return vars(self) | {"candidates": []}

    @classmethod
    def untrained(
        cls, game: Game, seed: int, device: str = "auto", level: str = ""
    ) -> "Experiments":
        """With a shipped level as it is."""
        return cls(game, load_level(level or first_level(game), game), seed, device)

    @classmethod
    def trained(
        cls, game: Game, budget: WorkBudget, seed: int, device: str = "auto", level: str = ""
    ) -> "Experiments":
        """With a shipped level, fitted to the rules by self-play."""
        experiments = cls.untrained(game, seed, device, level)
        start, rules = experiments.policy.network, [Handicap(game)]
        run = adapt(start, rules, budget.for_training(), experiments.seed_for("fit"), device=device)
        budget.charge(steps=run.steps)
        experiments.policy = Policy("player", game, run.network)
        return experiments

    def seed_for(self, purpose: str, index: int = 0) -> int:
        """Apart from every other purpose's, so that no game is both a nomination and a proof."""
        return int(derive(self.seed, _SEED_KEY, zlib.crc32(purpose.encode()), index)) % 2**32

    def learn_pace(self, budget: WorkBudget) -> None:
        if self.pace.cost == np.inf:
            player = BriefedPlayer(self.policy.network, self.game)
            self.pace = Pace.measured(player, self.seed_for("pace"), budget)

    def has_time_for(self, tactics: int, budget: WorkBudget) -> bool:
        return self.pace.affordable(budget, 2 * tactics + 1) >= FEWEST_GAMES

    def cost_of_survey(self, games: float) -> float:
        return self.pace.cost_of(games * _SURVEY_COST)

    def cost_of_screening(self, games: float) -> float:
        """For so many of each tactic in the first heat."""
        bans = sum(len(each.sides) for each in self.candidates if each.rate != 0)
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
        survey = ObservedPlay.of(self.playbook, self.policy, games, self.seed_for("survey"))
        budget.charge(decisions=int(survey.played.decisions * _SURVEY_COST))
        self.candidates, self.surveyed = nominate(survey), games
        if novelty:
            mark_new(self.candidates, self.game, max(FEWEST_GAMES, games // 3), survey.seed)
        return survey

    def named(self, subject: str) -> list[Candidate]:
        """One for each side that has it, or one for both."""
        return [each for each in self.candidates if each.option.subject.lower() == subject.lower()]

    def name_of(self, tactic: Candidate) -> str:
        side = f" for {self.game.sides[tactic.sides[0]]}" if len(tactic.sides) == 1 else ""
        return tactic.option.subject + side

    def counterpart(self, tactic: Candidate, source: "Experiments") -> Candidate | None:
        """The same tactic under these rules. A card's name may have changed with its value."""
        option, known = tactic.option, source.playbook.subjects
        alike = [
            each
            for each in self.candidates
            if each.option.kind == option.kind and {*each.sides} & {*tactic.sides}
        ]
        same = [each for each in alike if each.option.subject == option.subject]
        renamed = [
            each
            for each in alike
            if not each.taboo and each.option.actions == option.actions
            if each.option.subject not in known
        ]
        return next(iter(same or renamed), None)

    def screen(self, budget: WorkBudget) -> Tallies:
        """Take each tactic from the player as it is. The most promising get more games.

        One that the player never used is passed over, for a ban on it would change no game.
        """
        used = [each for each in self.candidates if each.rate != 0]
        if not self.has_time_for(len(used), budget):
            return {}
        running = [each for each in used if each.prepare(self.game)]
        tallies: Tallies = {}
        parts = budget.divided(*(weight for _, weight in _HEATS))
        for heat, ((share, _), part) in enumerate(zip(_HEATS, parts, strict=True)):
            if heat:
                places = max(STRONG_PLACES + 1, int(share * len(tallies)))
                running = by_promise(self.candidates, tallies, hope=1.0)[:places]
            seed = self.seed_for("screen", heat)
            effects = self.effects(running, self.policy.network, seed, part)[0] if running else {}
            tallies |= {
                key: tallies.get(key, Moments()).joined(new) for key, new in effects.items()
            }
        return tallies

    def adaptation(
        self, index: int, tactics: Sequence[Candidate], budget: WorkBudget, placebo: bool = True
    ) -> Adaptation:
        """Train the player afresh under each handicap and none, then play fresh games of each."""
        tactics = [
            each for each in (*[self.placebo] * placebo, *tactics) if each.prepare(self.game)
        ]
        # There is little to adapt to in the loss of what is never used.
        taught = [one for each in tactics for one in each.handicaps[: 1 if each.is_unused else 2]]
        rules, training = [*[Handicap(self.game)] * 2, *taught], budget.part(_TRAINING_SHARE)
        seed = self.seed_for("adapt", index)
        run = adapt(self.policy.network, rules, training.for_training(), seed, device=self.device)
        training.charge(steps=run.steps)
        measuring = budget.part(1 - _BALANCE_SHARE if len(tactics) > 1 else _BALANCE_SHARE)
        seed = self.seed_for("measure", index)
        effects, scores, free = self.effects(tactics, run.network, seed, measuring)
        seed = self.seed_for("balance", index)
        more = self.pace.play_all([Handicap(self.game)], run.network, seed, budget.part(1))
        balance = balance_of(joined([free, *more]))
        tallies = {name: Moments.of(each) for name, each in balance.items()}
        return Adaptation(run.steps, effects, scores, tallies)

    def effects(
        self, tactics: Sequence[Candidate], network: Network, seed: int, budget: WorkBudget
    ) -> tuple[Tallies, Tallies, PairedGames]:
        """What each costs its side, game for game; that side's score; and the unhindered games."""
        handicaps = [Handicap(self.game), *(one for each in tactics for one in each.handicaps)]
        played = iter(self.pace.play_all(handicaps, network, seed, budget))
        free, effects, scores = next(played), {}, {}
        for tactic in tactics:
            without = np.mean([next(played).scores(side) for side in tactic.sides], axis=0)
            usual = np.mean([free.scores(side) for side in tactic.sides], axis=0)
            effects[tactic.key], scores[tactic.key] = (
                Moments.of(usual - without),
                Moments.of(without),
            )
        return effects, scores, free
