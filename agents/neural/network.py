"""The policy and value network.

Its weights belong to features, never to a card's row or name, so one network plays any deck.
For given rules it unfolds into a plain two-layer network, whose input and output weights for each
action are worked out from that action's features. That network also says how much each prospect
of an action, such as the odds that a blow lands, counts in the position at hand.

Where an observation has tables, their rows are embedded and pooled into the first layer, and the
actions that pick rows get their logits by pointing.

A bot's advice on each action is added to its logit, with weights that also depend on the position.
"""

from typing import NamedTuple, Protocol, cast

import torch
from torch import Tensor, nn

from salle.agents.advisor import FIRST_WEIGHTS, Advisor
from salle.agents.neural.features import (
    FeatureExtractor,
    Features,
    TableSpec,
    feature_extractor_for,
)
from salle.agents.neural.table_heads import RowEmbedding, TableWeights, point
from salle.envs.game import Game

# Finite, so that a masked action's 0 probability times its log is 0; far below any real logit.
_MASKED = -1e30
_PROSPECT_GAIN = 6.0  # prospects differ by tenths between actions, and should soon count for more
# How fast the advice's weights are learned: their constant part, and what the position adds.
_ADVICE_GAIN, _ADVICE_SLANT = 5.0, 0.25


class Shape(NamedTuple):
    scalars: tuple[str, ...]
    planes: tuple[str, ...]
    action_features: tuple[str, ...]
    prospects: tuple[str, ...]
    width: int = 128
    embedding: int = 32
    tables: tuple[TableSpec, ...] = ()
    advice: tuple[str, ...] = ()

    @classmethod
    def of(cls, game: Game, **sizes: int) -> "Shape":
        extractor = feature_extractor_for(game)
        named = extractor.all_scalars, extractor.all_planes, extractor.layout.action_features
        shape = cls(
            *named, extractor.prospects, tables=extractor.tables, advice=Advisor(game).features
        )
        return shape._replace(**sizes)  # type: ignore[arg-type]


class Forward(Protocol):
    """A network that is ready for one rule set. It gives logits, not yet masked, and values."""

    def __call__(
        self, features: Features, advice: Tensor | None = ...
    ) -> tuple[Tensor, Tensor]: ...


class Unfolded(NamedTuple):
    """The network's weights for one rule set."""

    first: Tensor
    first_bias: Tensor
    second: Tensor
    second_bias: Tensor
    last: Tensor  # columns for the actions, the prospects, the advice, the tables and the value
    last_bias: Tensor
    low_precision: bool  # bfloat16 in the hidden layers
    advice_features: int
    readers: tuple[RowEmbedding, ...] = ()

    def __call__(self, features: Features, advice: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Logits, not yet masked, and values. The advice bears only on the logits."""
        # Even when it is off, autocast refuses a device that it does not know.
        device = self.first.device.type if self.low_precision else "cpu"
        with torch.autocast(device, torch.bfloat16, self.low_precision):
            hidden, tables = torch.addmm(self.first_bias, features.inputs, self.first), []
            for reader, rows, shares in zip(
                self.readers, features.rows, features.pools, strict=True
            ):
                tables.append(reader(rows))
                if shares.shape[1]:
                    pooled = torch.bmm(shares, tables[-1]).flatten(1)
                    hidden = torch.addmm(hidden, pooled, reader.pools)
            hidden = torch.addmm(self.second_bias, hidden.relu_(), self.second).relu_()
        outputs = torch.addmm(self.last_bias, hidden.float(), self.last)
        sizes = [features.prospects.shape[1], self.advice_features]
        sizes += [*(rows.shape[2] for rows in tables), 1]
        logits, worths, trust, *queries, values = torch.split(
            outputs, [outputs.shape[1] - sum(sizes), *sizes], 1
        )
        if features.options.shape[1]:
            bonuses = (worths[:, :, None] * features.prospects).sum(1)
            logits = logits.scatter_add(1, features.options, bonuses)
        if queries:
            logits = torch.cat([logits, *map(point, tables, queries)], 1)
        if advice is not None:
            logits = logits + (trust[:, :, None] * advice).sum(1)
        return logits, values[:, 0]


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
        # The last column of each of these four is a bias.
        self.keys = weights(embedding, width + 1, spread=0.01)
        self.prospects = weights(len(shape.prospects), width + 1)
        self.advice = weights(len(shape.advice), width + 1)
        self.value = weights(1, width + 1, spread=0.01)
        for table in shape.tables:
            self.add_module(f"{table.name}_table", TableWeights(table, width, generator))
        self.temperature: Tensor  # divides the logits; set by the trainer's schedule, not learned
        self.register_buffer("temperature", torch.ones(()))
        self._advice_gains: Tensor
        gains = torch.tensor([_ADVICE_SLANT] * width + [_ADVICE_GAIN])
        self.register_buffer("_advice_gains", gains, persistent=False)
        self._rows = {name: row for row, name in enumerate(shape.scalars)}

    @classmethod
    def untrained(cls, game: Game, width: int, seed: int) -> "Network":
        """It plays much as the advice says, and expects whoever has the lead to win."""
        network = cls(Shape.of(game, width=width), torch.Generator().manual_seed(seed))
        with torch.no_grad():
            for row, name in enumerate(network.shape.advice):
                network.advice[row, -1] = FIRST_WEIGHTS[name] / _ADVICE_GAIN
            if lead := feature_extractor_for(game).lead:
                network._expect(lead)
        return network

    def _expect(self, lead: dict[str, float]) -> None:
        """Give the first unit of each layer over to the lead, and add that to the value."""
        for table in cast(list[TableWeights], self.children()):
            table.pools[..., 0] = 0
        self.planes[..., 0] = self.second[:, 0] = 0
        for name, weight in lead.items():
            self.scalars[self._rows[name], 0] = weight
        self.first_bias[0] = self.second[0, 0] = self.value[0, 0] = 1
        self.value[0, -1] = -1

    @property
    def takes_advice(self) -> bool:
        return bool(self.advice.any())

    def extractor_for(self, game: Game) -> FeatureExtractor:
        return feature_extractor_for(game)

    def unfold(self, extractor: FeatureExtractor, low_precision: bool = False) -> Unfolded:
        catalogue = extractor.catalogue.to(self.features.device)
        embedded = torch.addmm(self.features_bias, catalogue, self.features).relu()
        # Without centring, every step of learning mostly moves what all the cards have in common.
        embedded = (embedded - embedded.mean(0)) * self.shape.embedding**-0.25
        blocks = [self.scalars[[self._rows[name] for name in extractor.scalars]]]
        for name in extractor.planes:
            first_action = extractor.layout.planes[name]
            blocks.append(embedded[first_action:] @ self.planes[self.shape.planes.index(name)])
        tables = cast(list[TableWeights], list(self.children()))
        hidden = torch.cat(blocks), self.first_bias, self.second, self.second_bias
        queries = [table.queries() for table in tables]
        prospects, advice = self.prospects * _PROSPECT_GAIN, self.advice * self._advice_gains
        policy = torch.cat([embedded @ self.keys, prospects, advice, *queries])
        last = torch.cat([policy / self.temperature, self.value]).T
        readers = tuple(RowEmbedding(t.columns, t.bias, t.pools.flatten(0, 1)) for t in tables)
        return Unfolded(*hidden, last[:-1], last[-1], low_precision, len(advice), readers)


def masked_probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    return _masked(logits, masks).softmax(1)


def masked_log_probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    return _masked(logits, masks).log_softmax(1)


def _masked(logits: Tensor, masks: Tensor) -> Tensor:
    return torch.add(logits, 1 - masks, alpha=_MASKED)
