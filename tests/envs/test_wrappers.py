import pickle

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test

from salle.envs import InputError, duel_v0, skirmish_v0
from salle.envs.wrappers import for_agilerl, for_rllib
from tests.helpers import OLDEST_PETTINGZOO, random_action

MODULES = [duel_v0, skirmish_v0]
FORMS = [lambda: gymnasium.make("salle/Duel-v0"), duel_v0.env, duel_v0.parallel_env]
STYLES = {
    for_agilerl: lambda seen, info: (seen, info["action_mask"]),
    for_rllib: lambda seen, info: (seen["observations"], seen["action_mask"]),
}


def agree(wrapper, space, shown, info, plain):
    row, mask = STYLES[wrapper](shown, info)
    assert space.contains(shown)
    assert np.array_equal(row, plain["observation"])
    assert np.array_equal(mask, plain["action_mask"])
    return mask


@pytest.mark.parametrize("wrapper", STYLES)
@pytest.mark.parametrize("name", ["salle/Duel-v0", "salle/Skirmish-v0"])
def test_a_wrapped_gymnasium_game_is_the_same_game(name, wrapper):
    env, plain, luck = wrapper(gymnasium.make(name)), gymnasium.make(name), np.random.default_rng(0)
    (shown, info), (seen, _), outcome = env.reset(seed=1), plain.reset(seed=1), [0, False, False]
    while not any(outcome[1:]):
        action = random_action(agree(wrapper, env.observation_space, shown, info, seen), luck)
        (shown, *outcome, info), (seen, *expected, _) = env.step(action), plain.step(action)
        assert outcome == expected


@pytest.mark.parametrize("wrapper", STYLES)
@pytest.mark.parametrize("module", MODULES)
def test_a_wrapped_turn_by_turn_game_shows_the_movers_mask(module, wrapper):
    env, luck = wrapper(module.env()), np.random.default_rng(0)
    env.reset(seed=1)
    for agent in env.agent_iter():
        shown, _, *ends, info = env.last()
        plain = env.unwrapped.observe(agent)
        mask = agree(wrapper, env.observation_space(agent), shown, info, plain)
        env.step(None if any(ends) else random_action(mask, luck))
    assert env.unwrapped.position.over


@pytest.mark.parametrize("wrapper", STYLES)
@pytest.mark.parametrize("module", MODULES)
def test_a_wrapped_parallel_game_shows_each_agents_mask(module, wrapper):
    env, luck = wrapper(module.parallel_env()), np.random.default_rng(0)
    shown, infos = env.reset(seed=1)
    while env.agents:
        observe, space = env.unwrapped.position.observe, env.observation_space
        masks = {a: agree(wrapper, space(a), shown[a], infos[a], observe(a)) for a in env.agents}
        shown, rewards, *_, infos = env.step({a: random_action(masks[a], luck) for a in masks})
    assert sum(rewards.values()) == 0


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_finds_the_mask_in_the_info():
    api_test(for_agilerl(duel_v0.env()), num_cycles=50)
    if not OLDEST_PETTINGZOO:
        parallel_api_test(for_agilerl(duel_v0.parallel_env()), num_cycles=50)


@pytest.mark.parametrize("wrapper", STYLES)
@pytest.mark.parametrize("make", FORMS)
def test_a_wrapped_environment_is_pickled_with_its_game(make, wrapper):
    env = wrapper(make())
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    for each in (env, twin):
        each.reset()
    assert type(twin) is type(env)
    first, second = (each.unwrapped._table.state() for each in (env, twin))
    assert np.array_equal(first, second)


def test_rllibs_keys_are_sorted_as_its_preprocessor_reads_them():
    env = for_rllib(gymnasium.make("salle/Duel-v0"))
    assert [*env.observation_space] == [*env.reset(seed=0)[0]] == ["action_mask", "observations"]


def test_rllibs_start_up_check_may_step_without_the_mask():
    single, turns, parallel = (for_rllib(make()) for make in FORMS)
    for env in (single, turns, parallel):
        env.reset(seed=0)
    illegal, mover = single.unwrapped.game.action_names.index("reload"), turns.agent_selection
    turns.step(illegal)
    infos = parallel.step(dict.fromkeys(parallel.agents, illegal))[-1]
    for info in (single.step(illegal)[-1], turns.infos[mover], *infos.values()):
        assert info["substituted"]


def test_what_cannot_be_wrapped_is_refused():
    with pytest.raises(InputError, match="not a flat one"):
        for_rllib(gymnasium.make("salle/Duel-v0", flat=True))
    with pytest.raises(InputError, match="Gymnasium or PettingZoo"):
        for_agilerl("duel")
