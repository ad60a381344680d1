"""Players understand abilities."""

import numpy as np
import pytest

from salle import agents
from salle.envs import Position, batch, load_game
from salle.envs.duel.terms import Happened
from salle.eval import exploit
from salle.training import train
from tests.helpers import random_actions


def with_combo(damage, name="combo"):
    combo = {"when": "hits", "if": "after feint", "do": f"damage {damage:+}"}
    return load_game({"abilities": {name: combo}, "fighter": {"abilities": [name]}})


def share_of_hits_set_up(game, agent, games=150):
    player, events = agents.load(agent, game, seed=0), []
    for episode in range(games):
        position = Position.new(game, 0, episode, record=True)
        while not position.over:
            position.step(player.act(position.observe()))
        events += [event.kind for event in position.events]
    return events.count(Happened.ABILITY) / events.count(Happened.HIT)


def test_tactician_plays_a_sequence_more_once_it_pays():
    idle, paid = (share_of_hits_set_up(with_combo(damage), "tactician") for damage in (0, 8))
    assert paid > 1.4 * idle


@pytest.mark.slow
def test_so_does_a_short_training(tmp_path):
    shares = []
    for damage in (0, 8):
        train(game := with_combo(damage), steps=400_000, out=tmp_path / str(damage))
        shares.append(share_of_hits_set_up(game, tmp_path / str(damage)))
    assert shares[1] > 1.2 * shares[0]


def test_a_name_changes_no_probability():
    one, other = with_combo(3), with_combo(3, "Zwerchhau")
    games, luck = batch(one, 64, seed=0), np.random.default_rng(0)
    for _ in range(8):
        games.step(random_actions(games.action_mask, luck))
    seen = games.observation, games.action_mask
    first, second = (
        agents.load("master", game).probabilities_batch(*seen) for game in (one, other)
    )
    assert np.array_equal(first, second)


def test_exact_solving_sees_an_ability():
    def gain(**rules):
        return exploit(load_game("duel:pocket", rules), "random", exact=True)["exploitability"]

    thorns = {"abilities.thorns": {"when": "parries", "do": "wound foe 9"}}
    assert gain(**thorns, **{"fighter.abilities": ["thorns"]}) != gain()
