from itertools import combinations

import numpy as np
import pytest

from salle.eval.tournaments.nash import clear_wins, cycles, nash_mixture

ROCK_PAPER_SCISSORS = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])


def with_copies(table, rows):
    return table[np.ix_(rows, rows)]


@pytest.mark.parametrize(
    ("table", "mixture"),
    [
        (ROCK_PAPER_SCISSORS, [1 / 3] * 3),
        (with_copies(ROCK_PAPER_SCISSORS, [0, 0, 1, 2]), [1 / 6, 1 / 6, 1 / 3, 1 / 3]),
        ([[0.5, 0.6, 0.3], [0.4, 0.5, 0.8], [0.7, 0.2, 0.5]], [1 / 2, 1 / 3, 1 / 6]),
        (np.full((4, 4), 0.5), [1 / 4] * 4),
        ([[0.5, 0.5001], [0.4999, 0.5]], [1, 0]),
        ([[0.5, 0.5, 0.9], [0.5, 0.5, 0.6], [0.1, 0.4, 0.5]], [1 / 2, 1 / 2, 0]),
        # The first two tie, but more than a quarter of the second would lose to the third.
        ([[0.5, 0.5, 0.6], [0.5, 0.5, 0.2], [0.4, 0.8, 0.5]], [3 / 4, 1 / 4, 0]),
    ],
)
def test_known_mixtures(table, mixture):
    assert nash_mixture(np.array(table)) == pytest.approx(mixture, abs=1e-5)


@pytest.mark.parametrize("steps", [2, 2000])  # coarse scores tie often
def test_nothing_beats_the_mixture_and_copies_share_alike(steps):
    generator = np.random.default_rng(0)
    for size in generator.integers(2, 12, 60):
        upper = np.triu(generator.integers(steps + 1, size=(size, size)) / steps - 0.5, 1)
        table = with_copies(0.5 + upper - upper.T, [0, *range(size)])
        mixture = nash_mixture(table)
        assert (table @ mixture).max() < 0.5 + 1e-7
        assert mixture[0] == pytest.approx(mixture[1], abs=1e-4)


def graph(size, wins):
    beats = np.zeros((size, size), bool)
    beats[tuple(zip(*wins, strict=True))] = True
    return beats


def test_rings_of_any_length_are_found_once():
    assert cycles(ROCK_PAPER_SCISSORS > 0.5) == [(0, 2, 1)]
    assert cycles(graph(5, [(1, 2), (2, 3), (3, 4), (4, 1), (0, 1)])) == [(1, 2, 3, 4)]
    assert cycles(graph(4, combinations(range(4), 2))) == []


def test_a_ring_needs_evidence():
    def rings(wins, seeds):
        edge = (np.arange(seeds) < wins).astype(float)
        return cycles(clear_wins({(0, 1): edge, (1, 2): edge, (0, 2): 1 - edge}, 3))

    assert (rings(11, 20), rings(1100, 2000)) == ([], [(0, 1, 2)])


def test_equal_agents_seldom_show_any_clear_win():
    generator = np.random.default_rng(0)
    tables = (
        {pairing: generator.binomial(2, 0.5, 200) / 2 for pairing in combinations(range(6), 2)}
        for _ in range(200)
    )
    assert np.mean([clear_wins(table, 6).any() for table in tables]) <= 0.06
