import pytest

from tests.robustness.soak import FAMILIES, soak


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(5000, 5006))
def test_a_little_of_the_long_random_play(family, seed):
    assert soak(family, seed, rows=32, steps=200) == 6400
