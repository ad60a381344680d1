import sys
from functools import partial
from types import ModuleType

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    SubprocVecEnv,
    VecMonitor,
    VecVideoRecorder,
)

from salle.envs import InputError, load_game
from salle.training import VersusVecEnv, train
from salle.training.sb3.learner import StockMaskablePPO
from tests.helpers import HARMLESS, random_actions, same


def endings(env, steps):
    """For each game that ends: its row, the next observation, the reward and the info."""
    luck = np.random.default_rng(0)
    env.reset()
    for _ in range(steps):
        observations, rewards, dones, infos = env.step(random_actions(get_action_masks(env), luck))
        assert not rewards[~dones].any()
        for row in np.flatnonzero(dones):
            fresh = {key: array[row] for key, array in observations.items()}
            assert np.array_equal(fresh["action_mask"], get_action_masks(env)[row])
            yield row, fresh, rewards[row], infos[row]


def test_an_ending_gives_the_learners_reward_its_last_view_and_a_new_game(duel):
    lost_as = set()
    for row, fresh, reward, info in endings(VersusVecEnv(duel, 8, "tactician", seed=0), 60):
        last = duel.view(info["terminal_observation"])
        assert last.over
        assert not duel.view(fresh).over
        assert last.me.name == duel.sides[row % 2]
        assert (reward == -1) == (last.me.hit_points == 0)
        assert not info["TimeLimit.truncated"]
        if reward == -1:
            lost_as.add(last.me.name)
    assert lost_as == set(duel.sides)


@pytest.mark.parametrize("options", [{}, {"flag_truncation": True}])
def test_the_cut_off_is_a_draw_that_is_flagged_only_on_request(options):
    env = VersusVecEnv(HARMLESS, 4, "random", seed=0, **options)
    seen = {
        (reward, info["TimeLimit.truncated"], env.game.endings[info["ending"]], info["winner"])
        for _, _, reward, info in endings(env, 30)
    }
    assert seen == {(0, bool(options), "cut off", -1)}


def test_the_last_info_has_the_outcome_and_the_episode_that_a_monitor_would_give():
    plain, monitored = (VersusVecEnv("duel", 4, "random", seed=0) for _ in range(2))
    monitored, outcomes = VecMonitor(monitored), set()
    for _ in range(2):  # a reset starts the counts again
        for (row, _, reward, info), (*_, expected) in zip(
            endings(plain, 40), endings(monitored, 40), strict=True
        ):
            assert [info["episode"][key] for key in "rl"] == [expected["episode"][k] for k in "rl"]
            assert info["is_success"] == (reward > 0) == (info["winner"] == row % 2)
            assert (plain.game.endings[info["ending"]] == "fled") == (abs(reward) == 0.5)
            outcomes.add((row % 2, info["is_success"]))
    assert len(outcomes) == 4


def test_sb3_logs_the_reward_and_the_success_rate_with_no_monitor():
    env = VersusVecEnv("duel", 4, "random", flat=True)
    model = MaskablePPO("MlpPolicy", env, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(128)
    assert len(model.ep_info_buffer) == len(model.ep_success_buffer) > 0


def test_the_opponent_can_be_set_by_name_for_all_rows_or_some():
    env, made = (VersusVecEnv("duel", 4, name, seed=0) for name in ("random", "greedy"))
    VecMonitor(env).set_attr("opponent", "greedy")
    results = []
    for each in (env, made):
        each.seed(1)
        results.append([(row, reward) for row, _, reward, _ in endings(each, 40)])
    assert results[0] == results[1]

    def names():
        return [agent.name for agent in env.get_attr("opponent")]

    env.set_attr("opponent", "tactician", indices=2)
    env.reset()
    assert names() == ["greedy", "greedy", "tactician", "greedy"]
    env.opponent = ["random", "greedy"]
    with pytest.raises(InputError, match="Did you mean 'greedy'"):
        env.set_attr("opponent", "gredy")
    with pytest.raises(InputError, match="At least one"):
        env.set_attr("opponent", [])
    assert names() == ["random", "random", "greedy", "greedy"]
    env.env_method("set_wrapper_attr", "opponent", "tactician", indices=[0])
    assert names()[:2] == ["tactician", "random"]
    with pytest.raises(AttributeError, match="Only opponent and render_mode"):
        env.set_attr("oponent", "greedy")


@pytest.mark.parametrize("rules", ["duel", "skirmish:alley"])
def test_sb3s_recorder_gets_frames_of_one_size(rules, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "moviepy", ModuleType("moviepy"))  # it only writes the file
    games = VersusVecEnv(rules, 5, "random", seed=0)
    env = VecVideoRecorder(games, tmp_path, lambda step: step == 0)
    list(endings(env, 3))
    frames, env.recorded_frames = env.recorded_frames, []
    height, width, _ = games.get_images()[4].shape
    assert [frame.shape for frame in frames] == [(2 * height, 2 * width, 3)] * 4
    assert np.array_equal(frames[-1][:height, :width], games.get_images()[0])
    assert not np.array_equal(frames[0], frames[-1])


def test_the_games_can_be_rendered_as_text(duel, capsys):
    env = VersusVecEnv(duel, 1, "random", seed=0, render_mode="ansi")
    text = str(duel.view({key: rows[0] for key, rows in env.reset().items()}))
    assert [env.render()] == env.env_method("render") == [text]
    env.set_attr("render_mode", "human")
    assert (env.render(), capsys.readouterr().out) == (None, text + "\n\n")
    with pytest.raises(InputError, match="Did you mean 'rgb_array'"):
        VersusVecEnv(duel, 1, render_mode="rgb")


def test_our_sb3_trainer_values_the_cut_off_as_a_draw(tiny, tmp_path, monkeypatch):
    improve, buffers = StockMaskablePPO.improve, []

    def watched(self, progress):
        result = improve(self, progress)
        buffers.append(self._models[0][0].rollout_buffer)
        return result

    monkeypatch.setattr(StockMaskablePPO, "improve", watched)
    train(HARMLESS, trainer="sb3", steps=256, settings=tiny, out=tmp_path)
    assert buffers[0].episode_starts[1:].any()
    assert not buffers[0].rewards.any()


def test_a_seed_repeats_and_a_reset_starts_new_games():
    env = VersusVecEnv("duel", 4, "random", seed=1)
    first, second = env.reset(), env.reset()
    env.seed(1)
    assert same(env.reset(), first)
    assert not same(first, second)


@pytest.mark.parametrize(("policy", "flat"), [("MultiInputPolicy", False), ("MlpPolicy", True)])
@pytest.mark.parametrize("batched", [True, False])
def test_stock_maskable_ppo_trains_and_evaluates_with_no_illegal_move(policy, flat, batched):
    single = partial(gymnasium.make, "salle/Duel-v0", flat=flat)
    env = VecMonitor(VersusVecEnv("duel", 2, flat=flat) if batched else DummyVecEnv([single] * 2))
    model = MaskablePPO(policy, env, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(128)
    rewards, _ = evaluate_policy(model, env, 6, deterministic=False, return_episode_rewards=True)
    assert len(rewards) == 6
    assert set(rewards) <= {-1, -0.5, 0.5, 1}


@pytest.mark.parametrize(
    ("name", "options"),
    [("Duel", {"opponent": "random"}), ("Skirmish", {"rules": "skirmish:alley"})],
)
def test_dummy_and_subprocess_vector_envs_agree(name, options):
    makers = [partial(gymnasium.make, f"salle:salle/{name}-v0", **options)] * 2
    records = []
    for env in (DummyVecEnv(makers), SubprocVecEnv(makers, start_method="spawn")):
        env.seed(3)
        records.append([(row, reward) for row, _, reward, _ in endings(env, 80)])
        env.close()
    assert len(records[0]) > 5
    assert records[0] == records[1]


def test_a_side_that_never_has_a_choice_is_explained():
    deck = [{"suit": "Roses", "line": "upper", "value": 1, "count": 20}]
    changes = {"player_0.banned": "desperate defence", "player_1.missile_weapon": "pistol"}
    game = load_game(HARMLESS | {"deck": deck, "max_passes": 2}, changes)
    with pytest.raises(InputError, match="no choice"):
        VersusVecEnv(game, 2, "random", seed=0)
