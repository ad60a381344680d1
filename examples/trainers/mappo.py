"""MAPPO in self-play on `salle.envs.vector`: one actor for all agents, and a central critic.

Usage: python mappo.py GAME DECISIONS [SEED [CURVE.csv]]

It learns from the raw observation, with no advice from a bot.
"""

import csv
import sys

import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

from salle.envs import load_game, vector
from salle.eval import match

GAMES, STEPS = 128, 48  # in a round
EPOCHS, MINIBATCHES = 2, 8
LEARNING_RATE, CLIP, ENTROPY, GAE_LAMBDA, SHAPING = 1e-3, 0.2, 0.01, 0.95, 1.0
CURVE_POINTS = 8


def mlp(inputs, outputs, width=128):
    layers = nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
    network = nn.Sequential(nn.LayerNorm(inputs), *layers, nn.Linear(width, outputs))
    network[-1].weight.data *= 0.01
    return network


class Mappo(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.actor = mlp(game.layout.size, len(game.action_names))
        self.critic = mlp(game.state_layout.size, len(game.seats))  # a value for each agent

    def choice(self, observations, masks):
        return Categorical(logits=self.actor(observations).masked_fill(masks == 0, -1e9))

    @torch.no_grad()
    def act_batch(self, observations, masks):
        """With this method, Salle takes the model for an agent."""
        return self.choice(torch.as_tensor(observations), torch.as_tensor(masks)).sample()


@torch.no_grad()
def play(model, games):
    """One round. The decisions are only those of the agents who were acting."""
    decisions, steps = [], []
    for _ in range(STEPS):
        acting, state = games.acting.copy(), torch.as_tensor(games.state)
        seen = (
            torch.as_tensor(games.observation[acting]),
            torch.as_tensor(games.action_mask[acting]),
        )
        choice = model.choice(*seen)
        chosen = choice.sample()
        actions = np.zeros(acting.shape, int)  # the others wait
        actions[acting] = chosen
        games.step(actions)
        decisions.append((*seen, chosen, choice.log_prob(chosen)))
        steps.append((state, *map(torch.as_tensor, (acting, games.reward, games.done))))
    states, acting, rewards, done = map(torch.stack, zip(*steps, strict=True))

    values = model.critic(torch.cat([states, torch.as_tensor(games.state)[None]]))
    advantages, carried = torch.zeros_like(rewards), 0
    for step in reversed(range(STEPS)):
        goes_on = ~done[step, :, None]
        error = rewards[step] + goes_on * values[step + 1] - values[step]
        advantages[step] = carried = error + goes_on * GAE_LAMBDA * carried
    for_actor = *map(torch.cat, zip(*decisions, strict=True)), advantages[acting]
    return for_actor, (states.flatten(0, 1), (advantages + values[:-1]).flatten(0, 1))


def minibatches(tensors):
    for rows in torch.randperm(len(tensors[0])).tensor_split(MINIBATCHES):
        yield [tensor[rows] for tensor in tensors]


def learn(model, optimiser, for_actor, for_critic):
    for decisions, (states, returns) in zip(
        *map(minibatches, (for_actor, for_critic)), strict=True
    ):
        observations, masks, chosen, old_log_probabilities, advantages = decisions
        choice = model.choice(observations, masks)
        ratio = (choice.log_prob(chosen) - old_log_probabilities).exp()
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages).mean()
        value_loss = (model.critic(states) - returns).square().mean()
        optimiser.zero_grad()
        (value_loss - gain - ENTROPY * choice.entropy().mean()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()


def main(rules, budget, seed="0", curve_file=None):
    game, budget = load_game(rules), int(budget)
    torch.manual_seed(int(seed))
    games, model = vector(game, GAMES, int(seed), shaping=SHAPING), Mappo(game)
    optimiser = torch.optim.Adam(model.parameters(), LEARNING_RATE)
    steps, curve = 0, []
    while True:
        if steps >= budget or steps * CURVE_POINTS >= budget * len(curve):
            result = match(game, model, "tactician", games=200)
            curve.append({"steps": steps} | {key: result[key] for key in ("score", "low", "high")})
            print(f"{steps:,} decisions: {result['score']:.2f} against tactician", flush=True)
        if steps >= budget:
            break
        for_actor, for_critic = play(model, games)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - steps / budget)
        for _ in range(EPOCHS):
            learn(model, optimiser, for_actor, for_critic)
        steps += len(for_actor[0])
    print(f"Score against random: {match(game, model, 'random', games=200)['score']:.2f}")
    if curve_file:
        with open(curve_file, "x", newline="") as file:  # noqa: PTH123
            writer = csv.DictWriter(file, curve[0])
            writer.writeheader()
            writer.writerows(curve)


if __name__ == "__main__":
    main(*sys.argv[1:])
