"""Muon for the matrices of Salle's network, and Adam for its other weights or for a user's.

Muon moves a matrix equally far in every direction that its gradient points in, so that rare
situations are learned as fast as common ones. torch.optim.Muon always works in bfloat16, which most
processors can only emulate.
"""

from typing import Any

import torch
from torch import Tensor, nn

from salle.agents.neural.network import Network

_MATRICES = ("scalars", "features", "planes", "second", "keys", "columns", "pools")
_MOMENTUM = 0.9
_STRIDE = 5.0  # a matrix's step, as a multiple of the learning rate
# Keller Jordan's quintic, which takes singular values in (0, 1] to about 1 in a few rounds.
_QUINTIC = 3.4445, -4.7750, 2.0315
_ROUNDS = 4


class Optimiser(torch.optim.Adam):
    def __init__(self, network: nn.Module, weight_decay: float = 0.0):
        super().__init__(network.parameters(), eps=1e-5, fused=True)
        self._weight_decay = weight_decay
        self._matrices = [
            weights
            for name, weights in network.named_parameters()
            if isinstance(network, Network)
            and name.rpartition(".")[2] in _MATRICES
            and weights.numel()
        ]

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        stride = _STRIDE * self.param_groups[0]["lr"]
        for matrix in self._matrices:
            if matrix.grad is not None:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = orthogonalise(matrix.grad.lerp(momentum, _MOMENTUM).flatten(0, -2))
                matrix.mul_(1 - self._weight_decay * stride)
                matrix.sub_(direction.view_as(matrix), alpha=stride)
                matrix.grad = None  # so that Adam passes over it
        return super().step(closure)


def orthogonalise(matrix: Tensor) -> Tensor:
    """Nearly the orthogonal matrix closest to this one, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalise(matrix.T).T.contiguous()
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=linear)
    return matrix
