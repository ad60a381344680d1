"""The skirmish through PettingZoo, Gymnasium, the batch and Stable-Baselines3."""

import copy
import pickle
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as conformance

from salle import agents
from salle.envs import IllegalActionError, InputError, Position, batch, load_game, skirmish_v0
from salle.training import VersusVecEnv
from tests.envs.adapters.test_pettingzoo import play_out
from tests.helpers import (
    OLDEST_PETTINGZOO,
    SCENARIOS,
    needs_registry,
    random_action,
    random_actions,
    same,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably",
    "ignore:Observations between agents are different classes",
)


@pytest.mark.parametrize("rules", SCENARIOS)
def test_pettingzoos_own_tests_pass(rules):
    game = load_game(rules)
    env, parallel = partial(skirmish_v0.env, game), partial(skirmish_v0.parallel_env, game)
    conformance.api_test(env(), num_cycles=10)
    conformance.parallel_api_test(parallel(), num_cycles=30)
    if len(game.seats) <= 6:
        conformance.seed_test(env, num_cycles=50)
        if not OLDEST_PETTINGZOO:
            conformance.bombardment_test(env(), cycles=50)
        # These two ignore masks.
        conformance.parallel_seed_test(partial(parallel, illegal="substitute"), num_cycles=50)
        conformance.state_test(env(illegal="substitute"), parallel(illegal="substitute"))


def test_all_render_modes_work(capsys):
    conformance.render_test(partial(skirmish_v0.env, "skirmish:alley"))
    assert "as red_0 sees it" in capsys.readouterr().out


@needs_registry
def test_the_forms_are_registered_and_default_to_the_tavern():
    env = pettingzoo.make("aec", "salle/skirmish-v0")
    assert env.possible_agents == [f"{side}_{n}" for side in ("red", "blue") for n in range(3)]
    assert env.game.settings == load_game("skirmish:tavern").settings
    assert isinstance(pettingzoo.make("parallel", "salle/skirmish-v0"), pettingzoo.ParallelEnv)
    with pytest.raises(InputError, match="duel is a duel, not a skirmish"):
        skirmish_v0.env("duel")


@pytest.mark.parametrize("rules", SCENARIOS)
def test_every_action_has_a_name_of_its_own(rules):
    names = load_game(rules).action_names
    assert len(set(names)) == len(names)


def test_the_defeated_stay_listed_and_get_their_sides_result():
    env, bot = skirmish_v0.env(), agents.load("greedy", "skirmish", seed=0)
    env.reset(seed=1)
    while not env.position.over:
        assert env.agents == env.possible_agents
        assert env.game.view(env.last()[0]).me.standing
        env.step(bot.act(env.last()[0]))
    from_last, _, flags = play_out(env, 0)
    red = from_last["red_0"]
    assert from_last == {name: red if "red" in name else -red for name in env.possible_agents}
    assert (abs(red), flags) == (1, (True, False))


def test_last_and_rewards_agree():
    env = skirmish_v0.env("skirmish:rooftops")
    for seed in range(5):
        env.reset(seed=seed)
        from_last, from_rewards, _ = play_out(env, seed)
        assert from_last == from_rewards
        assert from_last["red_1"] == -from_last["blue_0"] != 0


def test_two_passive_sides_are_cut_off_and_need_not_say_that_they_wait():
    env = skirmish_v0.parallel_env(load_game("skirmish", {"max_turns": 2}))
    seen, _ = env.reset(seed=0)
    while env.agents:
        choosing = [name for name in env.agents if seen[name]["action_mask"].sum() > 1]
        seen, rewards, terminations, truncations, _ = env.step(dict.fromkeys(choosing, 0))
    assert not any([*rewards.values(), *truncations.values()])
    assert all(terminations.values())


@pytest.mark.parametrize("name", ["skirmish:tavern", "skirmish:gatehouse", "skirmish:docks"])
def test_the_same_choices_give_the_same_game_in_both_forms(name):
    game = load_game(name)
    bot = agents.load("tactician", game)

    def choice(seen):
        return int(bot.probabilities(seen).argmax())

    turns, parallel = skirmish_v0.env(game, "ansi"), skirmish_v0.parallel_env(game, "ansi")
    turns.reset(seed=5)
    while not turns.position.over:
        turns.step(choice(turns.last()[0]))
    seen, _ = parallel.reset(seed=5)
    while parallel.agents:
        seen = parallel.step({name: choice(each) for name, each in seen.items()})[0]
    assert parallel.position.transcript() == turns.position.transcript()


def test_an_illegal_action_names_the_legal_ones_and_changes_nothing():
    env = skirmish_v0.env()
    env.reset(seed=0)
    before = env.state()
    with pytest.raises(IllegalActionError, match=r"red_0 cannot play \d+ \(stand\).* 1 \(move\)"):
        env.step(env.game.action_names.index("stand"))
    assert np.array_equal(env.state(), before)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_game_carries_on_alike_and_apart(clone):
    env, luck = skirmish_v0.env("skirmish:gatehouse", "ansi"), np.random.default_rng(0)
    env.reset(seed=3)
    for _ in range(60):
        env.step(random_action(env.last()[0]["action_mask"], luck))
    twin, before, kept = clone(env), env.render(), env.last()[0]
    original = copy.deepcopy(kept)
    result = play_out(twin, 1)
    assert env.render() == before
    assert play_out(env, 1) == result
    assert env.render() == twin.render()
    assert same(kept, original)


def test_gymnasiums_own_check_passes():
    check_env(gymnasium.make("salle/Skirmish-v0", illegal="substitute").unwrapped)


@pytest.mark.parametrize("side", ["red", "blue"])
def test_a_gymnasium_learner_plays_a_whole_side_and_gets_its_loss(side):
    env = gymnasium.make("salle/Skirmish-v0", side=side)
    (seen, _), played, over = env.reset(seed=0), set(), False
    while not over:
        played.add(env.unwrapped.game.view(seen).me.name)
        seen, reward, over, _, _ = env.step(0)
    assert (played, reward) == ({f"{side}_{n}" for n in range(3)}, -1)


def test_a_vector_environment_keeps_the_last_observation(tavern):
    env = VersusVecEnv(tavern, 4, "greedy", seed=0)
    env.reset()
    done = np.zeros(4, bool)
    while not done.any():
        seen, rewards, done, infos = env.step(env.action_masks().argmax(axis=1))
    row = done.argmax()
    assert (rewards[row], infos[row]["TimeLimit.truncated"]) == (-1, False)
    assert tavern.view(infos[row]["terminal_observation"]).over
    assert tavern.view({key: each[row] for key, each in seen.items()}).turn == 1


def test_a_seed_gives_the_same_game_in_a_position_a_batch_and_another_process(tavern):
    position, small, large = Position.new(tavern, 9), batch(tavern, 1, 9), batch(tavern, 5, 9)
    luck, actions = np.random.default_rng(0), []
    for _ in range(80):
        played = random_actions(large.action_mask, luck)
        actions.append(int(played[0]))
        large.step(played)
        small.step(played[:1])
        position.step(played[0])
    seen = position.observe()["observation"]
    assert np.array_equal(seen, small.observation[0])
    assert np.array_equal(seen, large.observation[0])
    program = (
        "from salle.envs import Position; p = Position.new('skirmish', 9)\n"
        f"for action in {actions}: p.step(action)\n"
        "print(p.observe()['observation'].tobytes().hex())"
    )
    other = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert other.stdout.decode().strip() == seen.tobytes().hex()


def test_playing_a_duel_does_not_load_the_skirmish():
    program = (
        "import sys, salle.agents; salle.agents.load('tactician', 'duel')\n"
        "sys.exit('salle.envs.skirmish.game' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
