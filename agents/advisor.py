"""The best bot's opinion of each legal action, as features for a network.

The bot reads only the observation, so its advice tells the network nothing that is hidden.
"""

from typing import cast

import numpy as np

from salle.agents.registry import AGENT_FAMILIES, BASELINE_BOT
from salle.agents.scripted_bot import TIED, ScriptedBot, best_of
from salle.envs.game import Game
from salle.envs.jit.decorators import kernel
from salle.envs.records import Floats, Mask
from salle.envs.registry import GameSource, load_game

# Each feature, and its weight in the logit of a network that has learned nothing yet.
FIRST_WEIGHTS = {"best": 2.5, "gap": 1.0, "worthless": -2.0, "score": 0.0}
_BEST, _GAP, _WORTHLESS, _SCORE = range(len(FIRST_WEIGHTS))
_WIDEST_GAP = 2.0
_LOWEST_SCORE, _HIGHEST_SCORE = -1.0, 4.0


class Advisor:
    def __init__(self, game: Game):
        bot = AGENT_FAMILIES[game.family].bots()[BASELINE_BOT](BASELINE_BOT, game, None)
        self._bot = cast(ScriptedBot, bot)
        self.features = tuple(FIRST_WEIGHTS)[: _SCORE + self._bot.has_absolute_scores]

    def __call__(self, observations: Floats, masks: Mask) -> Floats:
        """By row, feature and action."""
        features = np.empty((len(masks), len(self.features), masks.shape[1]), np.float32)
        self.write(observations, masks, np.ones(len(masks), np.float32), features)
        return features

    def write(self, observations: Floats, masks: Mask, strengths: Floats, into: Floats) -> None:
        """Each row's features are multiplied by its strength."""
        into.fill(0)
        if strengths.any():
            masks = masks * (strengths != 0)[:, None]  # a bot need not think about an empty row
            scores = self._bot.scores(observations, masks)
            _describe(scores, masks, self._bot.worthless, strengths, into)


def advice(game: GameSource, observations: Floats, masks: Mask) -> Floats:
    """Work out the `advice` input of an exported policy.

    Args:
        game: The rules, in any form that `load_game` takes. A loaded game is the quickest.
        observations: The observations, by row and column.
        masks: The action masks, by row and action.

    Returns:
        What `tactician` thinks of each action, as float32, by row, feature and action.

    Raises:
        InputError: The arrays do not come from a game under these rules.
    """
    game = load_game(game)
    return Advisor(game)(*game.check_rows(observations, masks))


@kernel
def _describe(
    scores: Floats, masks: Mask, worthless: float, strengths: Floats, features: Floats
) -> None:
    for row in range(len(masks)):
        best, strength = best_of(masks[row], scores[row]), strengths[row]
        for action in range(masks.shape[1]):
            if masks[row, action]:
                score = scores[row, action]
                features[row, _BEST, action] = strength * (score >= best - TIED)
                features[row, _GAP, action] = strength * max(score - best, -_WIDEST_GAP)
                features[row, _WORTHLESS, action] = strength * (score <= worthless)
                if features.shape[1] > _SCORE:
                    clipped = min(max(score, _LOWEST_SCORE), _HIGHEST_SCORE)
                    features[row, _SCORE, action] = strength * clipped / 2
