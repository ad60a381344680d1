"""The experiments on one rule set: watch a player, screen its tactics, and prove the best few."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from salle.agents.arena import effort_of
from salle.agents.levels import LEVELS
from salle.agents.network import Network
from salle.agents.policy import Policy, load_level
from salle.envs.chance import derive
from salle.envs.game import Game
from salle.envs.kernels import NOBODY
from salle.envs.playbook import playbook_of
from salle.eval.design.allowance import Allowance
from salle.eval.design.candidates import Candidate, nominate, placebo
from salle.eval.design.evidence import Tally
from salle.eval.design.novelty import mark_new
from salle.eval.design.playing import FEWEST_GAMES, Pace, Played, play
from salle.eval.design.survey import Survey
from salle.training.adapting import adapt
from salle.training.handicaps import Handicap

ADAPTATIONS = 3
STRONG_PLACES, IDLE_PLACES = 5, 2  # among those that are adapted to
_HEATS = ((1.0, 5), (0.3, 3), (0.14, 2))  # the share of candidates in each, and its weight in time
_TRAINING_SHARE = 0.55  # of an adaptation; the rest is for its games
_MOST_SURVEYED, _FIRST_GAMES = 4000, 256  # in a small game
_SURVEY_COST = 4.0  # of a recorded game, as against a plain one
_KEYS = {"pace": 1, "survey": 2, "screen": 3, "adapt": 4, "measure": 5, "fit": 6}

Tallies = dict[str, Tally]  # by the key of a candidate, or the name of a measure


class Adaptation(NamedTuple):
    steps: int
    effects: Tallies
    scores: Tallies  # of the side that does without
    balance: Tallies  # with no handicap: "side", "first_mover", "cut_off" and "length"


class Lab:
    def __init__(self, game: Game, policy: Policy, seed: int, device: str = "auto"):
        self.game, self.policy, self.seed, self.device = game, policy, seed, device
        self.playbook = playbook_of(game)
        self.placebo = placebo(game, self.playbook.is_mirrored)
        self.candidates: list[Candidate] = []
        self.pace = Pace(np.inf)

    @classmethod
    def trained(
        cls,
        game: Game,
        allowance: Allowance,
        seed: int,
        start: Policy | None = None,
        device: str = "auto",
    ) -> "Lab":
        """With a player fitted to the rules by self-play, from the strongest level by default."""
        start = start or load_level(LEVELS[-1], game)
        run = adapt(
            start.network,
            [Handicap(game)],
            allowance.budget(),
            int(derive(seed, _KEYS["fit"])) % 2**32,
            device=device,
        )
        allowance.charge(steps=run.steps)
        return cls(game, run.policy("player"), seed, device)

    def seed_for(self, purpose: str, index: int = 0) -> int:
        """Apart from every other purpose's, so that no game is both a nomination and a proof."""
        return int(derive(self.seed, 1 << 44, _KEYS[purpose], index)) % 2**32

    def survey(self, allowance: Allowance, games: int | None = None) -> Survey:
        """Watch the player, and nominate. The same number of `games` gives the same candidates."""
        effort, before = effort_of(self.game), allowance.spent
        first = max(2, _FIRST_GAMES // effort)
        played = play(Handicap(self.game), self.policy, first, self.seed_for("pace"))
        allowance.charge(decisions=played.decisions)
        self.pace = Pace((allowance.spent - before) / first)
        affordable = int(self.pace.affordable(allowance) / _SURVEY_COST)
        games = games or max(FEWEST_GAMES, min(affordable, _MOST_SURVEYED // effort))
        survey = Survey.of(self.playbook, self.policy, games, self.seed_for("survey"))
        allowance.charge(decisions=int(survey.played.decisions * _SURVEY_COST))
        self.candidates = nominate(survey)
        mark_new(self.candidates, self.game, max(FEWEST_GAMES, games // 3), survey.seed)
        return survey

    def screen(self, allowance: Allowance) -> Tallies:
        """Take each tactic from the player as it is. The most promising get more games."""
        if self.pace.affordable(allowance, 4 * len(self.candidates)) < FEWEST_GAMES:
            return {}
        tallies: Tallies = {}
        # If time runs out, it should be on those that matter least.
        running = sorted(
            self.candidates, key=lambda each: (each.option.is_core, not each.is_new, -each.uses)
        )
        running = [each for each in running if each.prepare(self.game)]
        parts = allowance.divided(*(weight for _, weight in _HEATS))
        for heat, ((share, _), part) in enumerate(zip(_HEATS, parts, strict=True)):
            if heat:
                running = self._promising(tallies, hope=1.0)[
                    : max(STRONG_PLACES, int(share * len(tallies)))
                ]
            effects = self.effects(
                running, self.policy.network, self.seed_for("screen", heat), part
            )[0]
            tallies |= {key: tallies.get(key, Tally()).joined(new) for key, new in effects.items()}
        return tallies

    def _promising(self, tallies: Tallies, hope: float) -> list[Candidate]:
        """By how near each may be to its bar, given so many standard errors."""

        def promise(candidate: Candidate) -> float:
            tally = tallies[candidate.key]
            errors = hope + 2 * candidate.is_new
            return float((tally.mean + errors * tally.variance**0.5) / candidate.option.bar)

        contenders = [
            each
            for each in self.candidates
            if each.key in tallies and not each.option.is_core and not each.is_unused
        ]
        return sorted(contenders, key=lambda each: -promise(each))

    def shortlist(
        self, tallies: Tallies, strong: int = STRONG_PLACES, idle: int = IDLE_PLACES
    ) -> list[Candidate]:
        """Those that may be worth most, then those that may be worth nothing."""
        ranked = self._promising(tallies, hope=-1.0)
        largest = sorted(ranked, key=lambda each: -tallies[each.key].mean)
        singles = [each for each in largest if not each.taboo]
        patterns = [each for each in largest if each.option.kind == "sequence"]
        chosen = _distinct([*singles[:1], *ranked[:2], *singles[1:2], *patterns[:1], *ranked])[
            :strong
        ]
        spare = [
            each
            for each in self.candidates
            if each.key in tallies and not each.option.is_core and (each.is_unused or each.is_new)
        ]
        spare.sort(key=lambda each: (not each.is_new, not each.is_unused, -each.chances))
        return _distinct([*chosen, *spare])[: len(chosen) + idle]

    def adaptation(
        self, index: int, tactics: Sequence[Candidate], allowance: Allowance
    ) -> Adaptation | None:
        """Train the player afresh under each handicap and none, then play fresh games of each."""
        tactics = [each for each in (self.placebo, *tactics) if each.prepare(self.game)]
        handicaps = [handicap for each in tactics for handicap in each.handicaps]
        if (
            self.pace.affordable(allowance, len(handicaps) + 1) * (1 - _TRAINING_SHARE)
            < 2 * FEWEST_GAMES
        ):
            return None
        # There is little to adapt to in the loss of what is never used.
        taught = [one for each in tactics for one in each.handicaps[: 1 if each.is_unused else 2]]
        training, seed = allowance.part(_TRAINING_SHARE), self.seed_for("adapt", index)
        run = adapt(
            self.policy.network,
            [*[Handicap(self.game)] * 2, *taught],
            training.budget(),
            seed,
            device=self.device,
        )
        training.charge(steps=run.steps)
        effects, scores, free = self.effects(
            tactics, run.network, self.seed_for("measure", index), allowance.part(1)
        )
        return Adaptation(run.steps, effects, scores, _balance(free)) if free else None

    def effects(
        self, tactics: Sequence[Candidate], network: Network, seed: int, allowance: Allowance
    ) -> tuple[Tallies, Tallies, Played | None]:
        """What each costs its side, game for game; that side's score; and the games with no handicap."""
        handicaps = [Handicap(self.game), *(one for each in tactics for one in each.handicaps)]
        played = iter(self.pace.play_all(handicaps, network, seed, allowance))
        free, effects, scores = next(played), {}, {}
        for tactic in tactics:
            games = [(side, each) for side in tactic.sides if (each := next(played))]
            if free and len(games) == len(tactic.sides):
                without = np.mean([each.scores(side) for side, each in games], axis=0)
                usual = np.mean([free.scores(side) for side in tactic.sides], axis=0)
                effects[tactic.key], scores[tactic.key] = (
                    Tally.of(usual - without),
                    Tally.of(without),
                )
        return effects, scores, free

    def prove(self, tactics: Sequence[Candidate], allowance: Allowance) -> list[Adaptation]:
        parts = allowance.divided(*[1] * ADAPTATIONS)
        made = (self.adaptation(index, tactics, part) for index, part in enumerate(parts))
        return [each for each in made if each]

    def named(self, subject: str) -> list[Candidate]:
        return [each for each in self.candidates if each.option.subject == subject]


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The first of each subject."""
    firsts: dict[str, Candidate] = {}
    for each in candidates:
        firsts.setdefault(each.option.subject, each)
    return list(firsts.values())


def _balance(played: Played) -> Tallies:
    results, first_side = played.results, played.scores(0)
    begun = results["first_side"] != NOBODY
    first_mover = np.where(results["first_side"] == 0, first_side, 1 - first_side)[begun]
    return {
        "side": Tally.of(first_side),
        "cut_off": Tally.of(results["truncated"].astype(float)),
        "length": Tally.of(results["length"].astype(float)),
        **({"first_mover": Tally.of(first_mover)} if begun.any() else {}),
    }
