import numpy as np
import pytest
from scipy import stats

from salle.eval.intervals import estimate, side_of_even


@pytest.mark.parametrize("pairs", [20, 100, 1000])
@pytest.mark.parametrize("truth", [0.5, 0.9, 0.99, 0.999])
@pytest.mark.parametrize("independent_games", [1, 2])
def test_intervals_cover_the_truth(pairs, truth, independent_games):
    draws = np.random.default_rng(0).binomial(independent_games, truth, (2000, pairs))
    intervals = [estimate(row / independent_games) for row in draws]
    assert np.mean([each["low"] <= truth <= each["high"] for each in intervals]) >= 0.93


def test_intervals_have_the_textbook_width_and_a_sweep_is_not_certain():
    even, sweep = estimate(np.tile([0.0, 1.0], 5000)), estimate(np.ones(100))
    assert even["high"] - 0.5 == pytest.approx(1.96 * 0.5 / 100, rel=0.01)
    assert 0.95 < sweep["low"] < 0.97
    assert sweep["score"] == sweep["high"] == 1


@pytest.mark.parametrize("lapse", [1, 0.5, 0.25, 0.125])  # a pair's cost: two losses, to a flight
@pytest.mark.parametrize("pairs", [10, 50, 1000])
def test_coverage_holds_at_every_rate_of_lapses(pairs, lapse):
    """Exact, by summing over the number of lapses."""
    counts = np.arange(pairs + 1)
    intervals = [estimate(1 - lapse * (np.arange(pairs) < count)) for count in counts]
    lows, highs = (np.array([each[end] for each in intervals]) for end in ("low", "high"))
    for rate in np.geomspace(1e-4, 1, 200):
        covered = (lows <= 1 - lapse * rate) & (1 - lapse * rate <= highs)
        assert stats.binom.pmf(counts, pairs, rate) @ covered >= 0.94


@pytest.mark.parametrize("pairs", [20, 100, 1000])
@pytest.mark.parametrize("share", [0.5, 0.8, 0.95, 0.99, 1])
def test_intervals_are_hardly_wider_than_the_exact_binomial_one(pairs, share):
    wins = round(share * pairs)
    ours = estimate((np.arange(pairs) < wins).astype(float))
    exact = stats.binomtest(wins, pairs).proportion_ci()
    assert ours["high"] - ours["low"] < 1.1 * (exact.high - exact.low)


def test_pairs_whose_luck_cancels_get_a_narrower_interval():
    cancelling = estimate(np.repeat([0, 0.5, 1], [50, 900, 50]))
    assert cancelling["high"] - 0.5 == pytest.approx(1.96 * np.sqrt(0.025 / 1000), rel=0.1)


@pytest.mark.parametrize("pairs", [3, 5, 10, 20, 50, 200])
@pytest.mark.parametrize("claims", [3, 36, 190])
@pytest.mark.parametrize(("high", "low"), [(1, 0), (0.75, 0), (0.625, 0), (1, 0.25)])
def test_joint_claims_about_equal_agents_are_seldom_made(pairs, claims, high, low):
    """Exact, for scores of two values that average 0.5."""
    counts = np.arange(pairs + 1)
    claimed = [
        side_of_even(np.where(np.arange(pairs) < count, high, low), 0.05 / claims) != 0
        for count in counts
    ]
    each = stats.binom.pmf(counts, pairs, (0.5 - low) / (high - low)) @ claimed
    assert 1 - (1 - each) ** claims <= 0.055


def test_a_real_edge_is_still_claimed():
    assert side_of_even(np.ones(20), 0.05 / 36) == 1
    assert side_of_even(np.repeat([0.0, 1.0], [580, 420]), 0.05 / 36) == -1
