"""What a network is shown of an observation. Each game has its own way of working that out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from salle.agents.registry import AGENT_FAMILIES
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Floats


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

    def parts(self) -> list[Tensor]:
        return [self.inputs, self.options, self.prospects, *self.rows, *self.pools]

    @classmethod
    def from_parts(cls, parts: Sequence[Tensor]) -> "Features":
        inputs, options, prospects, *rest = parts
        half = len(rest) // 2
        return cls(inputs, options, prospects, tuple(rest[:half]), tuple(rest[half:]))


class FeatureExtractor(ABC):
    """A fixed function of the observation, with nothing to learn."""

    # All that any rules of the family can show, which is what a network has weights for.
    all_scalars: ClassVar[tuple[str, ...]]
    all_planes: ClassVar[tuple[str, ...]]
    prospects: ClassVar[tuple[str, ...]]
    tables: ClassVar[tuple[TableSpec, ...]] = ()  # in the order of their actions
    # Weights of scalars that add up to a first guess at the value, before anything is learned.
    lead: ClassVar[dict[str, float]] = {}
    turn_column: int | None = None  # if a seat makes several choices for one order
    round_size: ClassVar[int] = 16_384  # the decisions that the trainer plays between updates
    tuning: ClassVar[dict[str, Any]] = {}  # the trainer's settings that differ for this family

    # What these rules show. The rest would always be zero.
    scalars: list[str]
    planes: list[str]

    def __init__(self, game: Game):
        self.layout = game.layout
        self.catalogue = torch.as_tensor(game.layout.catalogue)

    def __call__(self, observations: Floats) -> Features:
        features = self.blank(len(observations))
        self.write(observations, features)
        return features

    def write(self, observations: Floats, into: Features) -> None:
        if observations.shape[1] != self.layout.size:  # compiled code would read past the row
            raise InputError(f"An observation of these rules has {self.layout.size} numbers.")
        self._write(np.ascontiguousarray(observations, np.float32), into)

    @abstractmethod
    def blank(self, size: int) -> Features:
        """Room for the features of so many observations."""

    @abstractmethod
    def _write(self, observations: Floats, into: Features) -> None: ...

    def in_torch(self, observations: Tensor) -> Features:
        """The same features by torch's operations alone, which an exported graph needs."""
        raise NotImplementedError


def feature_extractor_for(game: Game) -> FeatureExtractor:
    return AGENT_FAMILIES[game.family].feature_extractor()(game)
