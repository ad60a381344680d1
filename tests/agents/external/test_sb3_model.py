import io

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

from salle import agents
from salle.envs import InputError, batch, load_game
from salle.eval import match
from salle.training import VersusVecEnv


def model_on(env):
    kind = "MultiInputPolicy" if isinstance(env.observation_space, spaces.Dict) else "MlpPolicy"
    options = {"net_arch": [8]}
    model = MaskablePPO(kind, env, n_steps=32, batch_size=32, seed=0, policy_kwargs=options)
    model.policy.action_net.weight.data *= 300  # so that it has opinions
    return model


def games(name="duel", flat=True):
    return VersusVecEnv(name, 2, "random", flat=flat)


def single(name="duel", **options):
    family = load_game(name).family.title()
    return gymnasium.make(f"salle/{family}-v0", rules=name, opponent="random", **options)


def reloaded(model, **options):
    model.save(file := io.BytesIO())
    file.seek(0)
    return MaskablePPO.load(file, **options)


def plays_as_it_predicts(model, name, shown):
    """`shown` turns one observation into what the model's environment would have given it."""
    deals = batch(name, 16, seed=0)
    rows, masks = deals.observation, deals.action_mask
    best = [
        model.predict(
            shown({"observation": row, "action_mask": mask}), action_masks=mask, deterministic=True
        )[0]
        for row, mask in zip(rows, masks, strict=True)
    ]
    probabilities = agents.load(model, name).probabilities_batch(rows, masks)
    assert np.array_equal(probabilities.argmax(axis=1), best)
    assert not probabilities[masks == 0].any()
    assert match(name, model, "random", 4) == match(name, model, "random", 4)


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
@pytest.mark.parametrize(("flat", "normalised"), [(True, False), (False, False), (True, True)])
def test_a_maskable_ppo_model_plays_its_own_policy(name, flat, normalised):
    env = VecNormalize(games(name, flat)) if normalised else games(name, flat)
    if normalised:
        env.obs_rms.mean += 1

    def shown(seen):
        given = seen["observation"] if flat else seen
        return env.normalize_obs(given) if normalised else given

    plays_as_it_predicts(model_on(env), name, shown)


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
@pytest.mark.parametrize(
    "wrap",
    [wrappers.FlattenObservation, lambda env: wrappers.FilterObservation(env, ["observation"])],
)
def test_a_model_from_behind_a_wrapper_that_only_rearranges_plays(name, wrap):
    env = wrap(single(name))
    plays_as_it_predicts(model_on(env), name, env.observation)


@pytest.mark.parametrize(
    "make",
    [
        lambda: VecFrameStack(games(), 3),
        lambda: VecFrameStack(games(flat=False), 3),
        lambda: VecFrameStack(DummyVecEnv([lambda: wrappers.FlattenObservation(single())]), 3),
        lambda: wrappers.FrameStackObservation(single(flat=True), 3),
    ],
)
def test_a_model_of_stacked_frames_is_refused_with_the_cause(make):
    with pytest.raises(InputError, match="stacks of 3 observations, as VecFrameStack"):
        agents.load(model_on(make()), "duel")


def test_a_model_of_rescaled_observations_is_refused_with_the_cause():
    with pytest.raises(InputError, match="NormalizeObservation"):
        agents.load(model_on(wrappers.NormalizeObservation(single(flat=True))), "duel")


@pytest.mark.parametrize(("name", "flat"), [("duel", True), ("skirmish:alley", False)])
def test_a_normalised_model_plays_only_with_its_statistics(name, flat):
    env = VecNormalize(games(name, flat))
    model, deals = model_on(env).learn(64), batch(name, 4, seed=0)
    for options in ({}, {"env": games(name, flat)}, {"env": VecNormalize(games(name, flat))}):
        with pytest.raises(InputError, match="under VecNormalize, but does not have its stat"):
            agents.load(reloaded(model, **options), name)
    before, after = (
        agents.load(each, name).probabilities_batch(deals.observation, deals.action_mask)
        for each in (model, reloaded(model, env=env))
    )
    assert np.array_equal(before, after)


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
def test_a_model_whose_rewards_alone_were_normalised_needs_no_statistics(name):
    model = model_on(VecNormalize(games(name), norm_obs=False)).learn(64)
    plays_as_it_predicts(reloaded(model), name, lambda seen: seen["observation"])


def test_a_model_that_does_not_fit_is_explained():
    with pytest.raises(InputError, match=r"does not fit skirmish.*other rules"):
        agents.load(model_on(games()), "skirmish")
    with pytest.raises(InputError, match="knows no masks"):
        agents.load(PPO("MlpPolicy", games(), n_steps=32), "duel")
