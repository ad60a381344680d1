"""What a network is shown of an observation. Each game has its own way of working that out."""

from abc import ABC, abstractmethod
from importlib import import_module
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from salle.envs.game import Game

# By name, so that a game's module can import this one.
_PERCEPTIONS = {"duel": ("salle.agents.duel.odds", "DuelPerception")}


class Percept(NamedTuple):
    inputs: Tensor  # rows by columns: the scalars, then the planes
    options: Tensor  # rows by slots: the few actions that have prospects worked out
    prospects: Tensor  # rows by features by slots; zeros in a slot that is not in use


class Perception(ABC):
    """A fixed function of the observation, in torch, with nothing to learn."""

    # All that any rules of the family can show, which is what a network has weights for.
    all_scalars: ClassVar[tuple[str, ...]]
    all_planes: ClassVar[tuple[str, ...]]
    prospects: ClassVar[tuple[str, ...]]

    # What these rules show. The rest would always be zero.
    scalars: list[str]
    planes: list[str]

    def __init__(self, game: Game, device: torch.device):
        self.layout = game.layout
        self.catalogue = torch.as_tensor(game.layout.catalogue, device=device)

    @abstractmethod
    def __call__(self, observations: Tensor) -> Percept: ...


def perception_of(game: Game, device: torch.device | str = "cpu") -> Perception:
    module, name = _PERCEPTIONS[game.family]
    perception: Perception = getattr(import_module(module), name)(game, torch.device(device))
    return perception
