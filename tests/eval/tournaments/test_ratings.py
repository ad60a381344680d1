from itertools import combinations

import numpy as np
import pytest

from salle.eval.tournaments.ratings import ratings


def expected(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def simulate(elos, seeds, generator, shared):
    """With `shared`, one deal decides all of a seed's games, in every pairing."""
    common = generator.random((seeds, 1))
    return {
        (a, b): (
            (common if shared else generator.random((seeds, 2))) < expected(elos[a] - elos[b])
        ).mean(axis=1)
        for a, b in combinations(range(len(elos)), 2)
    }


def test_a_table_that_fits_the_model_gives_its_ratings_back():
    elos = [300, -50, -250, 0]
    table = {(a, b): expected(elos[a] - elos[b]) for a, b in combinations(range(4), 2)}
    found = ratings({pairing: np.full(10_000, score) for pairing, score in table.items()})
    assert [each["elo"] for each in found] == pytest.approx(elos, abs=0.1)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("seeds", [20, 400])
@pytest.mark.parametrize("elos", [(20, -20), (150, 50, 0, -200), (600, 100, 0, -700)])
def test_intervals_cover_the_true_ratings(elos, seeds, shared):
    generator = np.random.default_rng(0)
    runs = [ratings(simulate(elos, seeds, generator, shared)) for _ in range(500)]
    low, elo, high = (
        np.array([[each[key] for each in run] for run in runs]) for key in ("low", "elo", "high")
    )
    assert ((low <= elos) & (elos <= high)).mean() >= 0.93
    if seeds > 100:
        assert np.all((high - low).mean(axis=0) < 1.25 * 2 * 1.96 * elo.std(axis=0))


@pytest.mark.parametrize("seeds", [1, 10, 100_000])
def test_clean_sweeps_give_finite_ratings_in_order(seeds):
    found = ratings({pairing: np.ones(seeds) for pairing in combinations(range(6), 2)})
    assert all(-1e5 < each["low"] < each["elo"] < each["high"] < 1e5 for each in found)
    assert np.all(np.diff([each["elo"] for each in found]) < 0)
