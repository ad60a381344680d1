"""Observations as tables of entities, padded so that several rule sets have the same shapes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from salle.envs.core.layout import BOUND
from salle.envs.errors import IllegalActionError, InputError
from salle.envs.game import Game
from salle.envs.many_games import whole_numbers
from salle.envs.records import Array, Ints
from salle.envs.registry import GameSource, load_game

_CHOICES = "choices"  # the table of the actions that pick no row of the observation's own tables
_PADDING = -1


class EntityRows:
    """Turns one rule set's observations into a dict of tables, and shared actions into its own.

    The dict has "scalars", "choices", each of the game's own tables, and "action_mask". A table's
    first column is 1 in a real row, and a row of padding is all zeros. There is a shared action
    for each row of each table, in that order. The methods take arrays with any leading dimensions.

    Args:
        game: The rules, in any form that `load_game` takes.
        among: The other rule sets that are to have the same shapes.

    Attributes:
        columns: The names of the columns of the scalars and of each table.
        first_action: For each table, the shared action that picks its row 0.
        observation_space: The space of the dict.
        action_space: The space of the shared actions.

    Raises:
        InputError: Some rules are not valid, or they are not all of one game.
    """

    def __init__(self, game: GameSource, among: GameSource | Iterable[GameSource] = ()):
        self.game = game = load_game(game)
        others = [among] if isinstance(among, str | Path | Mapping | Game) else among
        games = [game, *map(load_game, others)]
        if any(each.family != game.family for each in games):
            raise InputError("A duel and a skirmish cannot share shapes.")
        layout, self._counts = game.layout, _counts(game)
        self._room = {name: max(_counts(each)[name] for each in games) for name in self._counts}
        # Abilities add scalars and planes after the usual ones.
        planes = max((each.layout.planes for each in games), key=len)
        annexes = max((each.layout.annexes for each in games), key=len)
        self.columns = {
            "scalars": max((each.layout.scalars for each in games), key=len),
            _CHOICES: ("present", *planes, *layout.action_features),
            **{
                name: ("present", *rows.columns, *annexes.get(name, ()))
                for name, rows in layout.tables.items()
            },
        }
        *starts, actions = np.cumsum([0, *self._room.values()]).tolist()
        self.first_action = dict(zip(self._room, starts, strict=True))
        self._shared = np.concatenate(
            [self.first_action[name] + np.arange(count) for name, count in self._counts.items()]
        )
        self._own = np.full(actions, _PADDING)
        self._own[self._shared] = np.arange(len(self._shared))
        shapes = {name: (room, len(self.columns[name])) for name, room in self._room.items()}
        boxes: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(-BOUND, BOUND, shape, np.float32)
            for name, shape in {"scalars": (len(self.columns["scalars"]),), **shapes}.items()
        }
        boxes["action_mask"] = spaces.Box(0, 1, (actions,), np.int8)
        self.observation_space, self.action_space = spaces.Dict(boxes), spaces.Discrete(actions)

    def __call__(self, observations: Any, masks: Any) -> dict[str, Array]:
        """New arrays, from observations and masks such as any form of the game gives."""
        layout, rows, masks = self.game.layout, np.asarray(observations), np.asarray(masks)
        leading = rows.shape[:-1]
        if (rows.shape, masks.shape) != ((*leading, layout.size), (*leading, len(self._shared))):
            raise InputError(
                f"In {self.game.name}, an observation has {layout.size} numbers and a mask has "
                f"{len(self._shared)}, but their shapes are {rows.shape} and {masks.shape}."
            )
        shown = {"scalars": np.zeros((*leading, len(self.columns["scalars"])), rows.dtype)}
        shown["scalars"][..., : len(layout.scalars)] = rows[..., : len(layout.scalars)]
        for name, count in self._counts.items():
            shown[name] = np.zeros(
                (*leading, self._room[name], len(self.columns[name])), rows.dtype
            )
            real = shown[name][..., :count, :]
            real[..., 0] = 1
            if name == _CHOICES:
                for column, (plane, first) in enumerate(layout.planes.items(), 1):
                    real[..., first:, column] = rows[..., layout.slices[plane]]
                real[..., -len(layout.action_features) :] = layout.catalogue
            else:
                end = 1 + len(layout.tables[name].columns)
                real[..., 1:end] = rows[..., layout.slices[name]].reshape(*leading, count, end - 1)
                if name in layout.annexes:
                    more = rows[..., layout.slices[f"{name} annex"]]
                    real[..., end:] = more.reshape(real[..., end:].shape)
        shown["action_mask"] = np.zeros((*leading, len(self._own)), np.int8)
        shown["action_mask"][..., self._shared] = masks
        return shown

    def own_actions(self, shared: Any) -> Ints:
        """The game's own numbers for shared actions. Padding is an `IllegalActionError`."""
        actions = whole_numbers("actions", shared).reshape(np.shape(shared))
        is_real = np.isin(actions, self._shared)
        if not is_real.all():
            raise IllegalActionError(
                f"Action {actions[~is_real].flat[0]} picks nothing in {self.game.name}."
            )
        return np.asarray(self._own[actions])


def _counts(game: Game) -> dict[str, int]:
    tables = {name: rows.count for name, rows in game.layout.tables.items()}
    return {_CHOICES: len(game.layout.catalogue), **tables}
