import pytest

from salle.eval import bench


@pytest.mark.parametrize(
    "name", ["batch", "pettingzoo", pytest.param("sb3", marks=pytest.mark.slow)]
)
def test_a_benchmark_is_the_ratio_of_two_measured_rates(name):
    [figure] = bench([name], seconds=0.01, rounds=1)["figures"]
    ratio = figure["steps_per_second"] / figure["peer_steps_per_second"]
    assert figure["value"] == pytest.approx(ratio)
