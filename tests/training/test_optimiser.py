import pytest
import torch

from salle.training.optimiser import orthogonalise


@pytest.mark.parametrize("tall", [False, True])
def test_directions_are_kept_and_their_sizes_evened_out(tall):
    generator = torch.Generator().manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(4, 9, generator=generator), full_matrices=False)
    matrix = left @ torch.diag(torch.tensor([50.0, 10.0, 3.0, 1.0])) @ right
    result = orthogonalise(matrix.T).T if tall else orthogonalise(matrix)
    sizes = left.T @ result @ right.T
    assert torch.allclose(sizes, torch.diag(sizes.diag()), atol=1e-3)
    assert 0.6 < sizes.diag().min() <= sizes.diag().max() < 1.25


def test_a_row_with_no_gradient_does_not_move():
    matrix = torch.randn(6, 3, generator=torch.Generator().manual_seed(0))
    matrix[2] = 0
    assert not orthogonalise(matrix)[2].any()
