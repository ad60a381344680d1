import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from salle.envs import IllegalActionError, InputError, load_game
from tests.helpers import HARMLESS, random_action, same


def play_out(env, seed):
    luck = np.random.default_rng(seed)
    while True:
        action = random_action(env.unwrapped.action_masks(), luck)
        observation, reward, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            return observation, reward, terminated, truncated
        assert reward == 0


@pytest.mark.parametrize("flat", [False, True])
def test_check_env_passes(flat):
    check_env(gymnasium.make("salle/Duel-v0", illegal="substitute", flat=flat).unwrapped)


@pytest.mark.parametrize("side", [0, "player_1"])
def test_the_learner_gets_the_loss_when_the_opponent_wins(side):
    env = gymnasium.make("salle/Duel-v0", opponent="tactician", side=side)
    rewards = []
    for seed in range(20):
        env.reset(seed=seed)
        observation, reward, *_ = play_out(env, seed)
        view = env.unwrapped.game.view(observation)
        assert view.me.name == ("player_1" if side else "player_0")
        assert (reward == -1) == (view.me.hit_points == 0)
        rewards.append(reward)
    assert rewards.count(-1) > 10


def test_without_a_side_both_are_played():
    env = gymnasium.make("salle/Duel-v0")
    names = {env.unwrapped.game.view(env.reset(seed=seed)[0]).me.name for seed in range(10)}
    assert names == {"player_0", "player_1"}


def test_a_game_that_is_over_takes_no_action():
    env = gymnasium.make("salle/Duel-v0", rules=HARMLESS, opponent="random")
    env.reset(seed=0)
    play_out(env, 0)
    with pytest.raises(IllegalActionError, match="reset"):
        env.step(0)


def test_a_vector_env_can_set_the_opponent_and_the_side_by_name():
    changed = gymnasium.make_vec("salle/Duel-v0", 2, opponent="random")
    changed.set_attr("opponent", "greedy")
    changed.set_attr("side", "player_1")
    made = gymnasium.make_vec("salle/Duel-v0", 2, opponent="greedy", side=1)
    seen, expected = changed.reset(seed=0)[0], made.reset(seed=0)[0]
    for _ in range(30):
        actions = seen["action_mask"].argmax(axis=1)
        seen, expected = changed.step(actions)[0], made.step(actions)[0]
        assert same(seen, expected)
    with pytest.raises(InputError, match="Did you mean 'greedy'"):
        changed.set_attr("opponent", "gredy")


def test_a_generator_that_the_user_puts_in_is_kept():
    env, generator = gymnasium.make("salle/Duel-v0"), np.random.default_rng(0)
    env.np_random = generator
    env.reset()
    assert env.np_random is generator


def test_a_copy_carries_on_alike_with_a_random_opponent():
    env = gymnasium.make("salle/Duel-v0", opponent="random")
    env.reset(seed=2)
    twin = copy.deepcopy(env)
    assert same(play_out(env, 0)[0], play_out(twin, 0)[0])


def test_a_side_that_never_has_a_choice_is_explained():
    deck = [{"suit": "Roses", "line": "upper", "value": 1, "count": 20}]
    rules = HARMLESS | {"deck": deck, "max_passes": 2}
    game = load_game(
        rules, {"player_0.banned": "desperate defence", "player_1.missile_weapon": "pistol"}
    )
    with pytest.raises(InputError, match="no choice"):
        gymnasium.make("salle/Duel-v0", rules=game, opponent="random", side=0).reset(seed=0)
