"""What a network is shown of a skirmish: every column that is not just the number of something."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from salle.agents.neural.features import FeatureExtractor, Features, TableSpec
from salle.envs.game import Game
from salle.envs.jit.decorators import kernel
from salle.envs.records import Floats, Ints
from salle.envs.skirmish.observation.encoding import PLANES, TABLES, columns_of, is_code
from salle.envs.skirmish.observation.view import Facts

# The rows that the network sums up, by the columns that flag them. Items and barriers are only
# pointed at: what they do for a character or a zone is in that one's row.
_POOLS = {
    "characters": ("me", "ally", "foe", "foe_here", "chosen"),
    "zones": ("here", "chosen", "next"),
}
_WIDTHS = {"characters": 32, "zones": 16}


def _shown(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(column for column in columns if not is_code(column))


class SkirmishFeatureExtractor(FeatureExtractor):
    all_scalars = _shown(columns_of(Facts))
    all_planes = PLANES
    prospects = ()
    tables = tuple(
        TableSpec(name, _shown(columns_of(row)), _POOLS.get(name, ()), _WIDTHS.get(name, 0))
        for name, row in TABLES.items()
    )
    lead: ClassVar[dict[str, float]] = {"mine.health": 1.0, "theirs.health": -1.0}
    turn_column = columns_of(Facts).index("turn")
    tuning: ClassVar[dict[str, Any]] = {
        "minibatch": 2048,
        "learning_rate": 2e-3,
        "ent_coef": 0.03,
        "last_temperature": 0.25,
        "gae_lambda": 0.7,
        "vf_coef": 2.0,
        "advice_prior": 0.2,
        "advice_lapses": 0.1,
        "anchor": 0.0,
        "width": 64,
        "low_precision": False,  # on batches this small and ragged, bfloat16 is slower
    }
    round_size = 18_432

    def __init__(self, game: Game):
        super().__init__(game)
        self.scalars, self.planes = list(self.all_scalars), list(self.all_planes)
        slices = self.layout.slices
        self._inputs = np.r_[tuple(slices[name] for name in self.scalars + self.planes)]
        self._rows = [self._places(table.name, table.columns) for table in self.tables]
        self._flags = [self._places(table.name, table.pools).T.copy() for table in self.tables]
        self._runs = [_runs_of(places.ravel().tolist()) for places in (self._inputs, *self._rows)]

    def _places(self, table: str, columns: Sequence[str]) -> Ints:
        """Where the cells are in an observation, by row and column."""
        rows = self.layout.tables[table]
        starts = self.layout.slices[table].start + len(rows.columns) * np.arange(rows.count)
        offsets = [rows.columns.index(name) for name in columns]
        return np.asarray(np.add.outer(starts, offsets), np.int64)

    def blank(self, size: int) -> Features:
        return Features(
            inputs=torch.empty(size, len(self._inputs)),
            options=torch.empty(size, 0, dtype=torch.int64),
            prospects=torch.empty(size, 0, 0),
            rows=tuple(torch.empty(size, *places.shape) for places in self._rows),
            pools=tuple(torch.empty(size, *places.shape) for places in self._flags),
        )

    def _write(self, observations: Floats, into: Features) -> None:
        for runs, part in zip(self._runs, (into.inputs, *into.rows), strict=True):
            if len(runs):
                _copy_runs(observations, runs, part.flatten(1).numpy())
        for flags, shares in zip(self._flags, into.pools, strict=True):
            if flags.size:
                _share_out(observations, flags, shares.numpy())

    def in_torch(self, observations: Tensor) -> Features:
        def cells(places: Ints) -> Tensor:
            return observations[:, torch.from_numpy(places)]

        size = observations.shape[0]  # `len` would fix it in an exported graph
        return Features(
            inputs=cells(self._inputs),
            options=observations.new_zeros(size, 0, dtype=torch.int64),
            prospects=observations.new_zeros(size, 0, 0),
            rows=tuple(map(cells, self._rows)),
            pools=tuple(f / f.sum(2, keepdim=True).clamp(min=1) for f in map(cells, self._flags)),
        )


def _runs_of(places: Iterable[int]) -> Ints:
    """The same columns as starts and lengths. Copying those is far faster than indexing."""
    runs: list[list[int]] = []
    for place in places:
        if runs and sum(runs[-1]) == place:
            runs[-1][1] += 1
        else:
            runs.append([place, 1])
    return np.array(runs, np.uint64)


@kernel
def _copy_runs(observations: Floats, runs: Ints, cells: Floats) -> None:
    for index in range(len(observations)):
        row, out, at = observations[index], cells[index], np.uint64(0)
        for run in range(len(runs)):
            start, length = runs[run, 0], runs[run, 1]
            for column in range(length):
                out[at + column] = row[start + column]
            at += length


@kernel
def _share_out(observations: Floats, flags: Ints, shares: Floats) -> None:
    """Each pool is shared equally among the rows that it flags."""
    for index in range(len(observations)):
        for pool in range(len(flags)):
            total = np.float32(0)
            for row in range(flags.shape[1]):
                total += observations[index, flags[pool, row]]
            for row in range(flags.shape[1]):
                shares[index, pool, row] = observations[index, flags[pool, row]] / max(total, 1)
