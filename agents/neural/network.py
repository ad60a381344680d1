"""The policy and value network.

Its weights belong to features, never to a card's row or name, so one network plays any deck.
For given rules it unfolds into a plain two-layer network, whose input and output weights for each
action are worked out from that action's features. That network also says how much each prospect
of an action, such as the odds that a blow lands, counts in the position at hand.

Where an observation has tables, their rows are embedded and pooled into the first layer, and the
actions that pick rows get their logits by pointing.
"""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from salle.agents.neural.features import FeatureExtractor, Features, TableSpec
from salle.agents.neural.table_heads import RowEmbedding, TableWeights, point

# Finite, so that a masked action's 0 probability times its log is 0; far below any real logit.
_MASKED = -1e30
_PROSPECT_GAIN = 6.0  # prospects differ by tenths between actions, and should soon count for more


class Shape(NamedTuple):
    scalars: tuple[str, ...]
    planes: tuple[str, ...]
    action_features: tuple[str, ...]
    prospects: tuple[str, ...]
    width: int = 128
    embedding: int = 32
    tables: tuple[TableSpec, ...] = ()

    @classmethod
    def of(cls, extractor: FeatureExtractor, **sizes: int) -> "Shape":
        named = extractor.all_scalars, extractor.all_planes, extractor.layout.action_features
        shape = cls(*named, extractor.prospects, tables=extractor.tables)
        return shape._replace(**sizes)  # type: ignore[arg-type]


class Unfolded(NamedTuple):
    """The network's weights for one rule set."""

    first: Tensor
    first_bias: Tensor
    second: Tensor
    second_bias: Tensor
    last: Tensor  # columns for the actions, the prospects, the tables' queries and the value
    last_bias: Tensor
    low_precision: bool  # bfloat16 in the hidden layers
    readers: tuple[RowEmbedding, ...] = ()

    def __call__(self, features: Features) -> tuple[Tensor, Tensor]:
        """Logits, not yet masked, and values."""
        # Even when it is off, autocast refuses a device that it does not know.
        device = self.first.device.type if self.low_precision else "cpu"
        with torch.autocast(device, torch.bfloat16, self.low_precision):
            inputs, tables = self._read(features)
            hidden = torch.addmm(self.first_bias, inputs, self.first).relu_()
            hidden = torch.addmm(self.second_bias, hidden, self.second).relu_()
        outputs = torch.addmm(self.last_bias, hidden.float(), self.last)
        sizes = [features.prospects.shape[1], *(rows.shape[2] for rows in tables), 1]
        logits, worths, *queries, values = torch.split(
            outputs, [outputs.shape[1] - sum(sizes), *sizes], 1
        )
        if features.options.shape[1]:
            bonuses = (worths[:, :, None] * features.prospects).sum(1)
            logits = logits.scatter_add(1, features.options, bonuses)
        if queries:
            logits = torch.cat([logits, *map(point, tables, queries)], 1)
        return logits, values[:, 0]

    def _read(self, features: Features) -> tuple[Tensor, list[Tensor]]:
        """The first layer's inputs, and the rows to point at."""
        tables = [reader(rows) for reader, rows in zip(self.readers, features.rows, strict=True)]
        pooled = [
            torch.bmm(shares, rows).flatten(1)
            for shares, rows in zip(features.pools, tables, strict=True)
            if shares.shape[1]
        ]
        if not pooled:
            return features.inputs, tables
        return torch.cat([features.inputs.to(pooled[0].dtype), *pooled], 1), tables

    def frozen(self) -> "Unfolded":
        """A copy that further training does not touch."""
        readers = tuple(
            RowEmbedding(*(part.detach().clone() for part in each)) for each in self.readers
        )
        copied = (part.detach().clone() if isinstance(part, Tensor) else part for part in self)
        return Unfolded._make(copied)._replace(readers=readers)


class Network(nn.Module):
    def __init__(self, shape: Shape, generator: torch.Generator | None = None):
        super().__init__()
        self.shape = shape
        width, embedding = shape.width, shape.embedding

        def weights(*size: int, spread: float = 0.0) -> nn.Parameter:
            return nn.Parameter(torch.randn(size, generator=generator) * spread)

        # Scalars start at zero weight, so that a setting never varied in training has no effect.
        self.scalars = weights(len(shape.scalars), width)
        self.features = weights(len(shape.action_features), embedding, spread=0.5)
        self.features_bias = weights(embedding)
        self.planes = weights(len(shape.planes), embedding, width, spread=0.05)
        # So do bans, or one that training never met would scramble the policy.
        self.planes.data[[name.endswith("banned") for name in shape.planes]] = 0
        self.first_bias = weights(width)
        self.second = weights(width, width, spread=(2 / width) ** 0.5)
        self.second_bias = weights(width)
        # The last column of each of these three is a bias.
        self.keys = weights(embedding, width + 1, spread=0.01)
        self.prospects = weights(len(shape.prospects), width + 1)
        self.value = weights(1, width + 1, spread=0.01)
        for table in shape.tables:
            self.add_module(f"{table.name}_table", TableWeights(table, width, generator))
        self.temperature: Tensor  # divides the logits; set by the trainer's schedule, not learned
        self.register_buffer("temperature", torch.ones(()))
        self._rows = {name: row for row, name in enumerate(shape.scalars)}

    def unfold(self, extractor: FeatureExtractor, low_precision: bool = False) -> Unfolded:
        embedded = torch.addmm(self.features_bias, extractor.catalogue, self.features).relu()
        # Without centring, every step of learning mostly moves what all the cards have in common.
        embedded = (embedded - embedded.mean(0)) * self.shape.embedding**-0.25
        blocks = [self.scalars[[self._rows[name] for name in extractor.scalars]]]
        for name in extractor.planes:
            first_action = extractor.layout.planes[name]
            blocks.append(embedded[first_action:] @ self.planes[self.shape.planes.index(name)])
        tables = cast(list[TableWeights], list(self.children()))
        blocks += [table.pools.flatten(0, 1) for table in tables]
        hidden = torch.cat(blocks), self.first_bias, self.second, self.second_bias
        queries = [table.queries() for table in tables]
        policy = torch.cat([embedded @ self.keys, self.prospects * _PROSPECT_GAIN, *queries])
        last = torch.cat([policy / self.temperature, self.value]).T
        readers = tuple(RowEmbedding(table.columns, table.bias) for table in tables)
        return Unfolded(*hidden, last[:-1], last[-1], low_precision, readers)


def masked_probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    return _masked(logits, masks).softmax(1)


def masked_log_probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    return _masked(logits, masks).log_softmax(1)


def _masked(logits: Tensor, masks: Tensor) -> Tensor:
    return torch.add(logits, 1 - masks, alpha=_MASKED)
