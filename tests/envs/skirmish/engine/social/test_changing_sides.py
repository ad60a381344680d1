"""A character that changes sides, in each form of the environment and in training."""

import gymnasium
import numpy as np
import pytest

from salle.envs import batch, load_game, skirmish_v0
from salle.eval import match


@pytest.fixture(scope="module")
def recruiting():
    """Red can only talk, cannot miss and cannot lose. One of blue falls at a single injury."""
    rules = {
        "extends": "skirmish:library",
        "max_turns": 3,
        "red": {"hold_out": 3, "banned": ["attack", "assassinate"]},
        "blue": {"banned": ["assassinate"]},
        "zones": {"square": {}},
        "traits": {"golden voice": {"needs": ["Social"], "bonus": 30}},
        "characters": {
            "orator": {
                "side": "red",
                "zone": "square",
                "traits": ["golden voice"],
                "max_injuries": 99,
            },
            "waverer": {"side": "blue", "zone": "square", "max_injuries": 1},
            "diehard": {"side": "blue", "zone": "square", "social_defence": 99},
        },
        "rulings": {"social_defeat": "turns"},
    }
    return load_game(rules)


def recruit(game, mask):
    """Befriend the waverer if that is on offer, and otherwise wait."""
    wanted = (game.action_names.index(name) for name in ("blue_0", "social attack", "friendly"))
    return next((action for action in wanted if mask[action]), 0)


def test_in_pettingzoo_it_gets_the_reward_of_the_side_that_it_ends_on(recruiting):
    env = skirmish_v0.parallel_env(recruiting)
    seen, _ = env.reset(seed=0)
    while env.agents:
        has_turned = env.position.side_of_seat[1] == 0
        action = 0 if has_turned else recruit(recruiting, seen["red_0"]["action_mask"])
        seen, rewards, *_ = env.step({"red_0": action, "blue_0": 0, "blue_1": 0})
    assert rewards == {"red_0": 1, "blue_0": 1, "blue_1": -1}


def test_a_batch_gives_each_row_the_side_that_its_seat_is_on_now(recruiting):
    games, sides = batch(recruiting, 1, seed=0), []
    while not games.done[0]:
        if games.seat[0] == 1:
            sides.append(int(games.side[0]))
        is_recruiting = games.seat[0] == 0 and not sides
        games.step([recruit(recruiting, games.action_mask[0]) * is_recruiting])
    assert (sides, games.results["turned"].tolist()) == ([1, 0, 0], [0b010])
    assert games.side.tolist() == [0]


def test_a_gymnasium_learner_takes_over_its_convert(recruiting):
    env = gymnasium.make("salle/Skirmish-v0", rules=recruiting, side="red", opponent="greedy")
    (seen, _), played, over = env.reset(seed=0), set(), False
    while not over:
        me = recruiting.view(seen).me
        played.add((me.name, me.side))
        seen, _, over, _, _ = env.step(
            recruit(recruiting, seen["action_mask"]) * (len(played) == 1)
        )
    assert played == {("red_0", "red"), ("blue_0", "red")}


def test_training_credits_each_decision_to_the_side_that_it_was_made_for(recruiting):
    from salle.agents.neural.features import feature_extractor_for
    from salle.agents.neural.network import Network
    from salle.training.ppo.rollout import Rollout

    extractor = feature_extractor_for(recruiting)
    rollout = Rollout(batch(recruiting, 64, 0), extractor, 64, 0, unadvised=1)
    rollout.collect(Network.untrained(recruiting, 32, 0).unfold(extractor), 1.0)
    samples = rollout.samples(rollout.judged)
    holds_out = samples.features.inputs[:, extractor.scalars.index("mine.holds_out")].numpy()
    is_final = np.abs(samples.returns.numpy()) > 0.9
    assert is_final.sum() > 1000
    assert (samples.returns.numpy() * (2 * holds_out - 1) > 0)[is_final].all()  # red always wins


def test_bots_play_on_for_their_new_side():
    game = load_game("skirmish:ballroom", {"rulings.social_defeat": "turns"})
    assert match(game, "charmer", "random", games=200)["low"] > 0.6
