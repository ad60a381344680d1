"""The commands' experiments, with made-up results that are known exactly.

The real survey still nominates the tactics, and everything after the tallies is real too.
"""

import pytest

from salle.eval.design.ablation.effect_intervals import Moments
from salle.eval.design.ablation.experiments import Adaptation, Experiments

GAMES = 100_000
SPREAD = 0.3  # of one game's result, which makes an interval about 0.005 wide


def tally(mean):
    return Moments(GAMES, GAMES * mean, GAMES * (mean**2 + SPREAD**2))


def worths(experiments, tactics):
    """Desperate defence is worth 0.06 for each card that it draws, a Dodge 0.08, the rest 0."""
    draws = experiments.game.settings["rulings"]["desperate_draw"]
    known = {"desperate defence": 0.06 * draws, "dodge": 0.08}
    return {each.key: tally(known.get(each.option.subject, 0.0)) for each in tactics}


def adaptation(experiments, index, tactics, budget, placebo=True):
    """A side scores its share of the hit points, and one game in a hundred is cut off."""
    first, second = (seat.hit_points for seat in experiments.game.parsed.seats)
    balance = {"side": first / (first + second), "first_mover": 0.5, "cut_off": 0.01, "length": 9}
    effects = worths(experiments, [experiments.placebo] * placebo + list(tactics))
    scores = {key: tally(0.5 - effect.mean) for key, effect in effects.items()}
    return Adaptation(0, effects, scores, {name: tally(mean) for name, mean in balance.items()})


def screen(experiments, budget):
    return worths(experiments, [each for each in experiments.candidates if each.rate != 0])


def trained(game, budget, seed, device="auto"):
    return Experiments.untrained(game, seed, device)


@pytest.fixture
def known_tallies(monkeypatch):
    for stand_in in (adaptation, screen):
        monkeypatch.setattr(Experiments, stand_in.__name__, stand_in)
    monkeypatch.setattr(Experiments, "trained", trained)
    monkeypatch.setattr(Experiments, "has_time_for", lambda *_: True)
