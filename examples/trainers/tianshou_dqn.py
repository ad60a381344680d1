"""Tianshou's DQN against a random player: python tianshou_dqn.py [GAME] [STEPS]"""

import sys

import gymnasium
import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

from salle.envs import load_game
from salle.eval import match

game = load_game(sys.argv[1] if len(sys.argv) > 1 else "duel")
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 50_000
torch.manual_seed(0)
np.random.seed(0)


# Tianshou's PettingZooEnv takes the turn-by-turn form too. But its multi-agent DQN bootstraps from
# whoever moves next, friend or foe, so this trains one side against a fixed opponent.
def environment():
    env = gymnasium.make(f"salle/{game.family.title()}-v0", rules=game, opponent="random")
    space = env.observation_space
    return gymnasium.wrappers.TransformObservation(
        env,
        lambda seen: {"obs": seen["observation"], "mask": seen["action_mask"]},
        gymnasium.spaces.Dict(obs=space["observation"], mask=space["action_mask"]),
    )


envs = DummyVectorEnv([environment] * 8)
envs.seed(0)
network = Net(
    state_shape=game.layout.size, action_shape=len(game.action_names), hidden_sizes=[128, 128]
)
policy = DiscreteQLearningPolicy(model=network, action_space=game.action_space(), eps_training=0.1)
dqn = DQN(
    policy=policy,
    optim=AdamOptimizerFactory(lr=1e-3),
    n_step_return_horizon=5,
    target_update_freq=100,
)
collector = Collector(dqn, envs, VectorReplayBuffer(20_000, 8), exploration_noise=True)
dqn.run_training(
    OffPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=steps,
        collection_step_num_env_steps=64,
        update_step_num_gradient_steps_per_sample=0.1,
        batch_size=64,
        show_progress=False,
        verbose=False,
    )
)


@torch.no_grad()
def trained(observation):
    values = network(observation["observation"][None])[0][0].numpy()
    return int(np.where(observation["action_mask"], values, -np.inf).argmax())


print(f"Score against random: {match(game, trained, 'random', games=100)['score']:.2f}")
