import copy
import pickle
from functools import partial

import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as conformance

from salle.envs import IllegalActionError, InputError, duel_v0, load_game
from tests.helpers import DUELS, HARMLESS, OLDEST_PETTINGZOO, needs_registry, random_action, same

# PettingZoo says both of any environment whose observations are dicts.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably",
    "ignore:Observations between agents are different classes",
)


@pytest.mark.parametrize("rules", DUELS)
def test_pettingzoos_own_tests_pass(rules):
    env, parallel = partial(duel_v0.env, rules), partial(duel_v0.parallel_env, rules)
    conformance.api_test(env(), num_cycles=300)
    conformance.parallel_api_test(parallel(), num_cycles=300)
    conformance.seed_test(env)
    conformance.render_test(env)
    if not OLDEST_PETTINGZOO:
        conformance.bombardment_test(env(), cycles=200)
    # These two ignore masks.
    conformance.parallel_seed_test(partial(parallel, illegal="substitute"))
    conformance.state_test(env(illegal="substitute"), parallel(illegal="substitute"))


@needs_registry
def test_both_forms_are_registered():
    assert pettingzoo.make("aec", "salle/duel-v0", rules="duel:brawl").game.name == "duel:brawl"
    assert isinstance(pettingzoo.make("parallel", "salle/duel-v0"), pettingzoo.ParallelEnv)


def play_out(env, seed):
    """The sums of `last()` and of `rewards` for each agent, and the last flags."""
    luck, from_last, from_rewards = np.random.default_rng(seed), {}, {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        from_last[agent] = from_last.get(agent, 0) + reward
        over = terminated or truncated
        env.step(None if over else random_action(observation["action_mask"], luck))
        for each, reward in env.rewards.items():
            from_rewards[each] = from_rewards.get(each, 0) + reward
    return from_last, from_rewards, (terminated, truncated)


def test_last_and_rewards_agree_and_the_sides_cancel():
    env = duel_v0.env()
    for seed in range(30):
        env.reset(seed=seed)
        from_last, from_rewards, flags = play_out(env, seed)
        assert from_last == from_rewards
        assert from_last["player_0"] == -from_last["player_1"] != 0
        assert flags == (True, False)


@needs_registry
@pytest.mark.parametrize("name", ["salle/duel-v0", "salle/skirmish-v0"])
def test_max_cycles_interrupts_every_game_as_a_truncation(name):
    parallel = pettingzoo.make("parallel", name, max_cycles=3)
    turns = pettingzoo.make("aec", name, max_cycles=3)
    for seed in range(2):
        seen, _ = parallel.reset(seed=seed)
        for step in range(3):
            actions = {agent: seen[agent]["action_mask"].argmax() for agent in parallel.agents}
            seen, _, terminations, truncations, infos = parallel.step(actions)
            assert (set(terminations.values()), set(truncations.values())) == ({False}, {step == 2})
        assert not parallel.agents
        assert {info["ending"] for info in infos.values()} == {0}
        with pytest.raises(IllegalActionError, match="reset"):
            parallel.step({})

        turns.reset(seed=seed)
        for _ in range(3 * turns.max_num_agents):
            assert not any(turns.truncations.values())
            turns.step(turns.last()[0]["action_mask"].argmax())
        assert all(turns.truncations.values())
        assert play_out(turns, 0)[2] == (False, True)


def test_a_game_that_ends_on_its_last_cycle_is_terminated():
    def play(max_cycles):
        env, steps = duel_v0.parallel_env(HARMLESS, max_cycles=max_cycles), 0
        seen, _ = env.reset(seed=0)
        while env.agents:
            seen, _, *flags, _ = env.step({a: seen[a]["action_mask"].argmax() for a in seen})
            steps += 1
        return steps, [each["player_0"] for each in flags]

    steps, flags = play(None)
    assert play(steps) == (steps, flags) == (steps, [True, False])


def test_a_win_in_the_last_pass_is_a_termination():
    game = load_game("duel", {"max_passes": 1, "fighter.hit_points": 1})
    env = duel_v0.env(game, flag_truncation=True)
    outcomes = set()
    for seed in range(40):
        env.reset(seed=seed)
        rewards, _, flags = play_out(env, seed)
        outcomes.add((rewards["player_0"] != 0, flags))
    assert outcomes == {(True, (True, False)), (False, (False, True))}


@pytest.mark.parametrize("action", [1, -1, 999, 10**30, None, 1.0, 9.5, "attack"])
def test_an_illegal_action_names_the_legal_ones_and_changes_nothing(action):
    env = duel_v0.env()
    env.reset(seed=1)
    agent, before = env.agent_selection, env.state()
    legal = env.action_name(int(env.last()[0]["action_mask"].argmax()))
    with pytest.raises(
        IllegalActionError, match=f"{agent} cannot play .* Legal actions: .*{legal}"
    ):
        env.step(action)
    assert env.agent_selection == agent
    assert np.array_equal(env.state(), before)


def test_a_substitute_is_flagged():
    env = duel_v0.env(illegal="substitute")
    env.reset(seed=1)
    agent = env.agent_selection
    env.step(1)
    assert env.infos[agent]["substituted"] is True
    assert env.infos[env.agent_selection]["substituted"] is False


def test_in_parallel_one_illegal_action_stops_both():
    env = duel_v0.parallel_env("duel:pistols")
    env.reset(seed=0)
    fire, before = env.game.action_names.index("fire"), env.state()
    with pytest.raises(IllegalActionError, match="player_1 cannot play 0"):
        env.step({"player_0": fire, "player_1": 0})
    with pytest.raises(InputError, match="player_1 must act"):
        env.step({"player_0": fire})
    with pytest.raises(InputError, match="Unknown agent 'player_2'"):
        env.step({"player_0": fire, "player_1": fire, "player_2": fire})
    assert np.array_equal(env.state(), before)


def test_in_parallel_an_idle_agent_can_only_wait():
    env = duel_v0.parallel_env()
    observations, _ = env.reset(seed=0)
    attacker = next(a for a, seen in observations.items() if env.game.view(seen).me.has_initiative)
    assert env.game.view(observations[attacker]).actions == {"wait": 0}


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_game_carries_on_alike_and_apart(clone):
    env = duel_v0.env(load_game("duel", {"fighter.hit_points": 40}), render_mode="ansi")
    env.reset(seed=3)
    for _ in range(5):
        env.step(env.last()[0]["action_mask"].argmax())
    twin, before = clone(env), env.render()
    result = play_out(twin, 1)
    assert env.render() == before
    assert play_out(env, 1) == result
    assert env.render() == twin.render()
    for each in (env, twin):
        each.reset()
    assert same(env.last()[0], twin.last()[0])
    assert twin.game.view(twin.last()[0]).me.hit_points == 40


def test_observations_that_are_kept_do_not_change():
    env = duel_v0.env()
    env.reset(seed=0)
    kept = env.last()[0]
    original = copy.deepcopy(kept)
    play_out(env, 0)
    assert same(kept, original)


def test_human_rendering_prints_each_event_once_to_each_seat(capsys):
    env = duel_v0.env(render_mode="human")
    env.reset(seed=0)
    play_out(env, 0)
    printed = capsys.readouterr().out
    assert printed.count("-- Pass 1 --") == 2
    assert "wins." in printed


def test_a_picture_changes_with_the_position():
    env = duel_v0.env("duel:ambush", render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    env.step(env.last()[0]["action_mask"].argmax())
    assert first.shape == env.render().shape
    assert not np.array_equal(first, env.render())


def test_misuse_is_explained():
    with pytest.raises(RuntimeError, match="reset"):
        duel_v0.env().step(0)
    with pytest.raises(RuntimeError, match="reset"):
        duel_v0.env().agent_iter()
    with pytest.raises(InputError, match="Did you mean 'player_0'"):
        duel_v0.env().action_space("player0")
    with pytest.raises(InputError, match="from 0 to 56, not -1"):
        duel_v0.env().action_name(-1)
    with pytest.raises(InputError, match="Did you mean 'rgb_array'"):
        duel_v0.env(render_mode="rgb")
    with pytest.raises(InputError, match="raise, substitute"):
        duel_v0.parallel_env(illegal="ignore")
    for wrong in (0, 2.5, "10"):
        with pytest.raises(InputError, match="max_cycles is a whole number"):
            duel_v0.env(max_cycles=wrong)
