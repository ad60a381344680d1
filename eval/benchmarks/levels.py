"""How strong the shipped master is, and how strong a few minutes of training make a player."""

import tempfile
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from salle.agents.agent import MixedAgent
from salle.agents.arena import effort_of
from salle.agents.levels import LEVELS
from salle.agents.loading import bot_names, load
from salle.agents.registry import BASELINE_BOT
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.records import Array, Floats, Mask
from salle.envs.registry import held_out, load_game
from salle.eval.benchmarks.results import Figure
from salle.eval.benchmarks.timing import figure, score_of
from salle.eval.matches.match import match

MASTER = LEVELS[-1]
_SMALL_GAMES, _FEWEST_GAMES = 4000, 40  # in a match of the smallest rule sets, and of the largest
_HABITS = {
    "only hides": ("hide",),
    "only talks": ("friendly", "scary", "seductive", "deceptive"),
    "only waits": (),
}


class OneTrick(MixedAgent):
    """It declares one of a few verbs whenever it can, and otherwise waits."""

    thread_safe = True

    def __init__(self, name: str, game: Game, verbs: Sequence[str]):
        super().__init__(name, game)
        self._is_habit = np.isin(game.action_names, verbs)
        self._main_decisions = playbook_of(game).main_decisions
        self._bot = load(BASELINE_BOT, game)

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        assert isinstance(self._bot, MixedAgent)
        declared = masks * self._is_habit
        declared[:, 0] = ~declared.any(axis=1)
        is_declaring = np.isin(self.game.decisions_of(observations), self._main_decisions)
        is_declaring &= masks[:, 0] != 0
        details = self._bot.probabilities_batch(observations, masks)
        return np.where(is_declaring[:, None], declared, details)


def against_bots(game: Game, *_: object) -> list[Figure]:
    return [
        score_of(f"{MASTER} against {bot}", match(game, MASTER, bot, games=1000))
        for bot in bot_names(game)
    ]


def against_habits(game: Game, *_: object) -> list[Figure]:
    players = [OneTrick(habit, game, verbs) for habit, verbs in _HABITS.items()]
    return [
        score_of(f"{MASTER} against one who {each.name}", match(game, MASTER, each, games=400))
        for each in players
    ]


def in_held_out_games(game: Game, *_: object) -> list[Figure]:
    names = held_out(game.family)
    return _with_summary([_against_baseline(load_game(name), MASTER, MASTER) for name in names])


def trained_in_held_out_games(game: Game, *_: object) -> list[Figure]:
    from salle.training import train

    figures = []
    for rules in map(load_game, held_out(game.family)[:10]):
        with tempfile.TemporaryDirectory() as folder:
            run = train(rules, minutes=3, out=folder, device="cpu")
            score = _against_baseline(rules, folder, "Three minutes of training")
            figures.append(score | {"steps": run["steps"]})
    return _with_summary(figures)


def _against_baseline(game: Game, agent: str, who: str) -> Figure:
    games = 2 * max(_FEWEST_GAMES // 2, min(1000, _SMALL_GAMES // effort_of(game) // 2))
    result = match(game, agent, BASELINE_BOT, games=games)
    return score_of(f"{who} against {BASELINE_BOT}, in {game.name}", result)


def _with_summary(figures: list[Figure]) -> list[Figure]:
    scores = [each["value"] for each in figures]
    return [
        *figures,
        figure("Their mean", fmean(scores), ""),
        figure("The lowest", min(scores), ""),
    ]
