"""What a network is shown of an observation. Each game has its own way of working that out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor

from salle.agents.registry import AGENT_FAMILIES
from salle.envs.game import Game


class TableSpec(NamedTuple):
    """How a network reads one of the layout's tables."""

    name: str
    columns: tuple[str, ...]
    pools: tuple[str, ...]  # the sets of rows whose mean embeddings it is given
    width: int  # of a row's embedding; with 0, rows are only pointed at


class Features(NamedTuple):
    inputs: Tensor  # rows by columns: the scalars, then the planes
    options: Tensor  # rows by slots: the few actions that have prospects worked out
    prospects: Tensor  # rows by features by slots; zeros in a slot that is not in use
    rows: tuple[Tensor, ...] = ()  # for each table: games by its rows by its columns
    pools: tuple[Tensor, ...] = ()  # for each table: games by its pools by each row's share

    def narrowed(self) -> "Features":
        """With its tables in bfloat16, which halves the cost of keeping and shuffling them."""
        rows, pools = (tuple(part.bfloat16() for part in each) for each in (self.rows, self.pools))
        return self._replace(rows=rows, pools=pools)

    def parts(self) -> list[Tensor]:
        return [self.inputs, self.options, self.prospects, *self.rows, *self.pools]

    @classmethod
    def from_parts(cls, parts: Sequence[Tensor]) -> "Features":
        inputs, options, prospects, *rest = parts
        half = len(rest) // 2
        return cls(inputs, options, prospects, tuple(rest[:half]), tuple(rest[half:]))


class FeatureExtractor(ABC):
    """A fixed function of the observation, in torch, with nothing to learn."""

    # All that any rules of the family can show, which is what a network has weights for.
    all_scalars: ClassVar[tuple[str, ...]]
    all_planes: ClassVar[tuple[str, ...]]
    prospects: ClassVar[tuple[str, ...]]
    tables: ClassVar[tuple[TableSpec, ...]] = ()  # in the order of their actions
    tuning: ClassVar[dict[str, Any]] = {}  # the trainer's settings that differ for this family

    # What these rules show. The rest would always be zero.
    scalars: list[str]
    planes: list[str]

    def __init__(self, game: Game, device: torch.device):
        self.layout = game.layout
        self.catalogue = torch.as_tensor(game.layout.catalogue, device=device)

    @abstractmethod
    def __call__(self, observations: Tensor) -> Features: ...


def feature_extractor_for(game: Game, device: torch.device | str = "cpu") -> FeatureExtractor:
    return AGENT_FAMILIES[game.family].feature_extractor()(game, torch.device(device))
