import numpy as np
import pytest

from salle import agents
from salle.envs import InputError, Position, batch, load_game
from salle.eval import match
from tests.envs.skirmish.generated import generated_scenario
from tests.helpers import SCENARIOS, random_actions


def some_positions(game, rows, steps):
    games, luck = batch(game, rows, seed=0), np.random.default_rng(0)
    for step in range(steps):
        games.step(random_actions(games.action_mask, luck))
        if step % 7 == 0:
            yield games.observation, games.action_mask


@pytest.mark.parametrize("name", [*SCENARIOS, *range(12)])
def test_it_has_a_legal_action_in_any_rules(name):
    game = load_game(name) if isinstance(name, str) else generated_scenario(name)
    search = agents.load("search:4", game, seed=0)
    for observations, masks in some_positions(game, 2, 70):
        assert masks[np.arange(2), search.act_batch(observations, masks)].all()


def test_it_leaves_the_tacticians_choice_only_when_it_has_a_budget(tavern):
    tactician, departures = agents.load("tactician", tavern), {}
    for name in ("search:1", "search"):
        search, departures[name] = agents.load(name, tavern, seed=0), 0
        for seen in some_positions(tavern, 8, 70):
            odds = tactician.probabilities_batch(*seen)[np.arange(8), search.act_batch(*seen)]
            departures[name] += (odds == 0).sum()
    assert departures["search:1"] == 0 < departures["search"]


def test_a_choice_depends_on_its_own_row_and_luck_alone(tavern):
    *_, (observations, masks) = some_positions(tavern, 24, 30)
    search, luck = agents.load("search", tavern), np.random.default_rng(0).random(24)
    together = search.act_batch(observations, masks, luck)
    backwards = search.act_batch(observations[::-1], masks[::-1], luck[::-1])
    assert together.tolist() == backwards[::-1].tolist()


@pytest.mark.slow
def test_it_beats_the_tactician_one_against_one():
    assert match("skirmish:alley", "search", "tactician", games=400, seed=3)["low"] > 0.5


def test_a_mask_that_offers_everything_does_not_reach_the_engine(tavern):
    seen = Position.new(tavern, 0).observe()
    seen["action_mask"][:] = 1
    assert 0 <= agents.load("search:400", tavern).act(seen) < len(tavern.action_names)


def test_an_observation_that_no_game_makes_is_refused(tavern):
    seen = Position.new(tavern, 0).observe()
    seen["observation"][:] = 99
    with pytest.raises(InputError, match="observation that no skirmish makes"):
        agents.load("search", tavern).act(seen)
