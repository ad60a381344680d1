"""The part of a network that reads one table of an observation, and points at its rows."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from salle.agents.neural.features import TableSpec

_RAW_GAIN = 4.0  # columns such as odds differ by tenths between rows


class RowEmbedding(NamedTuple):
    """Embeds a table's rows. With no width, their columns serve as they are."""

    columns: Tensor
    bias: Tensor
    pools: Tensor  # from the mean embeddings to the first layer

    def __call__(self, rows: Tensor) -> Tensor:
        if not len(self.bias):
            return rows
        flat = torch.addmm(self.bias, rows.flatten(0, 1), self.columns).relu_()
        return flat.view(*rows.shape[:2], len(self.bias))


class TableWeights(nn.Module):
    """Every row is treated alike, so the weights fit any number of rows in any order."""

    def __init__(self, table: TableSpec, width: int, generator: torch.Generator | None):
        super().__init__()
        columns, pools = len(table.columns), len(table.pools)

        def weights(*size: int, spread: float = 0.0) -> nn.Parameter:
            return nn.Parameter(torch.randn(size, generator=generator) * spread)

        # Zero at first, so that a column never varied in training has no effect.
        self.columns = weights(columns, table.width)
        self.bias = nn.Parameter(torch.full((table.width,), 0.1))
        self.pools = weights(pools, table.width, width, spread=(1 + pools * table.width) ** -0.5)
        # A table has one of these, by whether it is embedded. The last column is a bias.
        self.keys = weights(table.width, width + 1, spread=0.01)
        self.raw_keys = weights(columns, 0 if table.width else width + 1)

    def queries(self) -> Tensor:
        """From the hidden layer to what a row should have for its action to be likely."""
        return self.keys if len(self.keys) else self.raw_keys * _RAW_GAIN


def point(rows: Tensor, query: Tensor) -> Tensor:
    """A logit for each row. Each form is the fastest on a CPU for its case."""
    if not rows.requires_grad:
        return torch.bmm(query.to(rows.dtype)[:, None], rows.transpose(1, 2))[:, 0].float()
    if rows.dtype == torch.float32:
        return (rows * query[:, None]).sum(2)
    return torch.bmm(rows, query.to(rows.dtype)[:, :, None])[:, :, 0].float()
