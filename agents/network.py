"""The policy and value network.

Its weights belong to features, never to a card's row or name, so one network plays any deck.
For given rules it unfolds into a plain two-layer network, whose input and output weights for each
action are worked out from that action's features.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from salle.envs.layout import Layout

# Finite, so that a masked action's 0 probability times its log is 0; far below any real logit.
_MASKED = -1e30


class Shape(NamedTuple):
    scalars: tuple[str, ...]
    planes: tuple[str, ...]
    action_features: tuple[str, ...]
    width: int = 128
    embedding: int = 64

    @classmethod
    def of(cls, layout: Layout, **sizes: int) -> "Shape":
        planes = tuple(plane.name for plane in layout.planes if plane.is_input)
        return cls(layout.scalars, planes, layout.action_features, **sizes)


class Unfolded(NamedTuple):
    """The network's weights for one rule set."""

    first: Tensor  # a row for each leading column of the observation
    first_bias: Tensor
    second: Tensor
    second_bias: Tensor
    last: Tensor  # a column for each action, then one for the value
    last_bias: Tensor
    low_precision: bool  # bfloat16 in the hidden layers

    def __call__(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, not yet masked, and values."""
        with torch.autocast(observations.device.type, torch.bfloat16, self.low_precision):
            hidden = torch.addmm(self.first_bias, observations[:, : len(self.first)], self.first)
            hidden = torch.addmm(self.second_bias, hidden.relu_(), self.second).relu_()
        outputs = torch.addmm(self.last_bias, hidden.float(), self.last)
        return outputs[:, :-1], outputs[:, -1]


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
        self.first_bias = weights(width)
        self.second = weights(width, width, spread=(2 / width) ** 0.5)
        self.second_bias = weights(width)
        self.keys = weights(embedding, width + 1, spread=0.01)
        self.value = weights(width + 1, 1, spread=0.01)

    def unfold(self, layout: Layout, low_precision: bool = False) -> Unfolded:
        device = self.scalars.device
        catalogue = torch.as_tensor(layout.catalogue, device=device)
        embedded = torch.addmm(self.features_bias, catalogue, self.features).relu()
        embedded = embedded * self.shape.embedding**-0.25
        is_input = [[name not in layout.bookkeeping] for name in layout.scalars]
        blocks = [self.scalars * torch.tensor(is_input, device=device)]
        inputs = [plane for plane in layout.planes if plane.is_input]
        while inputs and inputs[-1].is_blank:
            inputs.pop()
        for plane, weights in zip(inputs, self.planes, strict=False):
            blocks.append(embedded[plane.first_action :] @ weights * plane.scale)
        last = torch.cat([(embedded @ self.keys).T, self.value], dim=1)
        hidden = torch.cat(blocks), self.first_bias, self.second, self.second_bias
        return Unfolded(*hidden, last[:-1], last[-1], low_precision)


def masked_probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    return _masked(logits, masks).softmax(1)


def masked_log_probabilities(logits: Tensor, masks: Tensor) -> Tensor:
    return _masked(logits, masks).log_softmax(1)


def _masked(logits: Tensor, masks: Tensor) -> Tensor:
    return logits + (1 - masks.float()) * _MASKED
