"""Small tools that many tests share."""

import numpy as np
import pettingzoo
import pytest

from salle.envs import IllegalActionError, Position, built_in_games

DUELS = [name for name in built_in_games() if name.startswith("duel")]
SCENARIOS = [name for name in built_in_games() if name.startswith("skirmish:")]

# It has no registry, its bombardment test takes the None from `step` for an observation, and its
# parallel test looks for masks in observations only.
OLDEST_PETTINGZOO = pettingzoo.__version__.startswith("1.25.")
needs_registry = pytest.mark.skipif(OLDEST_PETTINGZOO, reason="This PettingZoo has no registry.")

# Nobody can be hurt or leave, so every game runs to the cut-off.
HARMLESS = {
    "format": 1,
    "max_passes": 6,
    "deck": [
        {"suit": "Roses", "line": line, "value": 0, "count": 10} for line in ("upper", "lower")
    ],
}


def random_action(mask, generator):
    return int(generator.choice(np.flatnonzero(mask)))


def random_actions(masks, generator):
    return ((generator.random(masks.shape) + 1) * masks).argmax(axis=1)


def random_positions(game, games, seed=0, **options):
    """Each position of some random games, the last included. It is one object, moving on."""
    generator = np.random.default_rng(seed)
    for episode in range(games):
        position = Position.new(game, seed, episode, **options)
        yield position
        while not position.over:
            position.step(random_action(position.observe()["action_mask"], generator))
            yield position


def check_mask(position, seat):
    """Every action on offer is accepted, and any other is refused and changes nothing."""
    for action, offered in enumerate(position.observe(seat)["action_mask"]):
        trial = position.copy()
        if offered:
            trial.step(action, seat)
        else:
            with pytest.raises(IllegalActionError):
                trial.step(action, seat)
            assert trial.state.tobytes() == position.state.tobytes()


def same(first, second):
    """Whether two observation dicts are equal."""
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)
