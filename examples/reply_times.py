"""How long an opponent takes to reply: python examples/reply_times.py [GAME...]

Plays one game against each bot and level, on alternate sides, picking among the first four options.
A reply is the move and all the opponent's choices that follow. The page then needs a scene and a
question too. Times are processor time, so other programs do not count.
"""

import random
import sys
import time
from collections.abc import Iterator

import numpy as np

from salle.envs import built_in_games
from salle.eval.playing import Session


def seconds_taken(game: str) -> Iterator[tuple[float, float]]:
    """For each move: until the reply, and until the page's answer is ready."""
    session, rng = Session(game, seed=0), random.Random(0)
    for number, opponent in enumerate(name for name in session.opponents if name != "search"):
        session.new_game(opponent, number % 2)
        question = session.state()["question"]
        while question:
            option, start = rng.choice(question["options"][:4]), time.process_time()
            session.human_game.move(option["actions"], len(question["fellows"]) + 1)
            replied = time.process_time()
            question = session.state()["question"]
            yield replied - start, time.process_time() - start


if __name__ == "__main__":
    print("In ms: the median, the 99th percentile and the slowest.")
    for game in sys.argv[1:] or built_in_games():
        times = 1000 * np.array(list(seconds_taken(game)))
        reply, page = np.percentile(times, [50, 99, 100], axis=0).round().astype(int).T
        print(f"{game}: {len(times)} moves; reply {reply}; with the page {page}")
