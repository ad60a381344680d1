import numpy as np
import pytest

from salle import agents
from salle.agents.advisor import Advisor
from salle.envs import InputError, batch
from tests.helpers import random_actions


@pytest.mark.parametrize("name", ["duel:pistols", "skirmish", "skirmish:heist"])
def test_the_advice_is_what_the_tactician_thinks(name):
    games, luck = batch(name, 16, seed=0), np.random.default_rng(0)
    bot, names, worthless = agents.load("tactician", games.game), Advisor(games.game).features, 0
    for _ in range(40):
        seen = games.observation, games.action_mask
        advice = dict(zip(names, agents.advice(games.game, *seen).swapaxes(0, 1), strict=True))
        scores = np.where(games.action_mask, bot.scores(*seen), np.nan)
        gaps = np.maximum(scores - np.nanmax(scores, 1, keepdims=True), -2)
        assert np.array_equal(advice["best"], bot.probabilities_batch(*seen) > 0)
        assert advice["gap"] == pytest.approx(np.nan_to_num(gaps), abs=1e-4)
        if games.game.family == "skirmish":
            assert np.array_equal(advice["worthless"], scores <= -1)
            assert advice["score"] == pytest.approx(np.nan_to_num(scores.clip(-1, 4) / 2))
        worthless += advice["worthless"].sum()
        games.step(random_actions(games.action_mask, luck))
    assert worthless > 0


def test_advice_is_refused_for_an_observation_of_other_rules():
    games = batch("skirmish:alley", 1, seed=0)
    with pytest.raises(InputError):
        agents.advice("skirmish", games.observation, games.action_mask)
    with pytest.raises(InputError, match="no skirmish:alley makes"):
        agents.advice(games.game, games.observation - 9, games.action_mask)
