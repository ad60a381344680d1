"""A bot against random play in PettingZoo's loop: python pettingzoo_loop.py [GAME] [GAMES]"""

import sys

from salle import agents
from salle.envs import duel_v0, load_game, skirmish_v0

game = load_game(sys.argv[1] if len(sys.argv) > 1 else "duel")
games = int(sys.argv[2]) if len(sys.argv) > 2 else 100

env = {"duel": duel_v0, "skirmish": skirmish_v0}[game.family].env(game)
bot = agents.load("tactician", game, seed=0)
bots_seats = [seat for seat, side in zip(game.seats, game.side_of_seat, strict=True) if side == 0]
for agent in env.possible_agents:
    env.action_space(agent).seed(0)

total = 0.0
for seed in range(games):
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        total += reward * (agent == bots_seats[0])
        if terminated or truncated:
            env.step(None)
        elif agent in bots_seats:
            env.step(bot.act(observation))
        else:
            env.step(env.action_space(agent).sample(observation["action_mask"]))
print(f"Score against random: {(total / games + 1) / 2:.2f}")
