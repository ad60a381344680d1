"""Stock MaskablePPO on the Gymnasium environment: python maskable_ppo.py [GAME] [STEPS]"""

import sys

import gymnasium
from sb3_contrib import MaskablePPO

from salle.envs import load_game
from salle.eval import match

game = load_game(sys.argv[1] if len(sys.argv) > 1 else "duel")
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 50_000

env = gymnasium.make(f"salle/{game.family.title()}-v0", rules=game, opponent="random", flat=True)
model = MaskablePPO("MlpPolicy", env, n_steps=512, seed=0).learn(steps)
print(f"Score against random: {match(game, model, 'random', games=200)['score']:.2f}")
