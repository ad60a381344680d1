import numpy as np
import pytest

from salle.envs import InputError
from salle.eval import Sprt, match
from salle.eval.matches.sprt import estimate_at_any_time

RUNS = 600


def pair_scores(shape, mean, pairs, generator):
    if shape == "alike":  # both games of a pair go the same way
        return generator.binomial(1, mean, pairs).astype(float)
    if shape == "independent":
        return generator.binomial(2, mean, pairs) / 2
    return 0.4 * mean + 0.6 * generator.binomial(4, mean, pairs) / 4  # little spread


def simulate(test, shape, mean, pairs=2500):
    generator = np.random.default_rng(0)
    runs = [pair_scores(shape, mean, pairs, generator) for _ in range(RUNS)]
    return [(*test.decide(run), run) for run in runs]


@pytest.mark.parametrize("shape", ["alike", "independent", "narrow"])
@pytest.mark.parametrize("test", [Sprt(), Sprt(0.4, 0.5, 0.1, 0.02), Sprt(0.95, 0.99)])
def test_the_error_rates_are_kept(test, shape):
    for mean, wrong, rate in ((test.h0, "better", test.alpha), (test.h1, "not better", test.beta)):
        verdicts = [verdict for verdict, _, _ in simulate(test, shape, mean)]
        assert verdicts.count(wrong) / RUNS <= rate + 2 * np.sqrt(rate / RUNS)
        assert verdicts.count("undecided") / RUNS < 0.02


def test_it_needs_fewer_games_than_a_test_of_fixed_length():
    fixed = (2 * 1.645) ** 2 * 0.125 / 0.05**2
    for mean, most in ((0.5, 0.65 * fixed), (0.55, 0.65 * fixed), (0.7, 40), (0.99, 20)):
        assert np.mean([used for _, used, _ in simulate(Sprt(), "independent", mean)]) < most


@pytest.mark.parametrize("mean", [0.45, 0.525, 0.6, 0.99])
def test_the_interval_covers_the_truth_after_stopping(mean):
    runs = simulate(Sprt(), "independent", mean)[:200]
    intervals = [estimate_at_any_time(run[:used]) for _, used, run in runs]
    assert np.mean([each["low"] <= mean <= each["high"] for each in intervals]) >= 0.95


def test_that_interval_is_less_than_twice_the_usual_width():
    result = estimate_at_any_time(np.tile([0, 0.5, 0.5, 1], 100))
    assert 1 < (result["high"] - result["low"]) / (2 * 1.96 * np.sqrt(0.125 / 400)) < 1.9


@pytest.mark.parametrize("game", ["duel", "skirmish:alley"])
def test_a_match_stops_at_the_first_clear_pair(game):
    early = match(game, "tactician", "random", sprt=True)
    assert early["sprt"]["verdict"] == "better"
    assert early["games"] <= early["sprt"]["games_played"] < 100
    fixed = match(game, "tactician", "random", early["games"])
    assert (early["score"], early["endings"]) == (fixed["score"], fixed["endings"])
    assert early["low"] < fixed["low"]
    shorter = match(game, "tactician", "random", early["games"] - 2, sprt=True)
    assert (shorter["sprt"]["verdict"], shorter["games"]) == ("undecided", early["games"] - 2)


@pytest.mark.parametrize("settings", [{"h0": 0.55}, {"h1": 1}, {"alpha": 0}, {"beta": "small"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match=f"--{next(iter(settings))}"):
        Sprt(**settings)
