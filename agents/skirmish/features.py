"""What a network is shown of a skirmish: every column that is not just the number of something."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor

from salle.agents.neural.features import FeatureExtractor, Features, TableSpec
from salle.envs.game import Game
from salle.envs.skirmish.observation.encoding import PLANES, TABLES, columns_of, is_code
from salle.envs.skirmish.observation.view import Facts

# The rows that the network sums up, by the columns that flag them. Items and barriers are only
# pointed at: what they do for a character or a zone is in that one's row.
_POOLS = {
    "characters": ("me", "ally", "foe", "foe_here", "chosen"),
    "zones": ("here", "chosen", "next"),
}
_WIDTHS = {"characters": 48, "zones": 16}


def _shown(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(column for column in columns if not is_code(column))


class SkirmishFeatureExtractor(FeatureExtractor):
    all_scalars = _shown(columns_of(Facts))
    all_planes = PLANES
    prospects = ()
    tuning: ClassVar[dict[str, Any]] = {
        "num_envs": 512,
        "num_steps": 32,
        "minibatch": 2048,
        "learning_rate": 3e-3,
        "ent_coef": 0.03,
        "gae_lambda": 0.8,
        "vf_coef": 2.0,
        "imitation": 0.08,
        "sparring": 0.6,
        "kept": 0.4,
        "low_precision": False,  # on batches this small and ragged, bfloat16 is slower
    }
    tables = tuple(
        TableSpec(name, _shown(columns_of(row)), _POOLS.get(name, ()), _WIDTHS.get(name, 0))
        for name, row in TABLES.items()
    )

    def __init__(self, game: Game, device: torch.device):
        super().__init__(game, device)
        self.scalars, self.planes = list(self.all_scalars), list(self.all_planes)
        layout = game.layout
        self._inputs = _runs(layout.slices[name] for name in self.scalars + self.planes)
        self._columns = [_runs_of(layout.tables[t.name].columns, t.columns) for t in self.tables]
        self._flags = [_runs_of(layout.tables[t.name].columns, t.pools) for t in self.tables]

    def __call__(self, observations: Tensor) -> Features:
        size = observations.shape[0]  # `len` would fix it in an exported graph
        whole = [
            observations[:, self.layout.slices[name]].view(size, rows.count, len(rows.columns))
            for name, rows in self.layout.tables.items()
        ]
        flags = (_gather(*each).transpose(1, 2) for each in zip(whole, self._flags, strict=True))
        return Features(
            inputs=_gather(observations, self._inputs),
            options=observations.new_zeros(size, 0, dtype=torch.int64),
            prospects=observations.new_zeros(size, 0, 0),
            rows=tuple(map(_gather, whole, self._columns)),
            pools=tuple(each / each.sum(2, keepdim=True).clamp_(min=1) for each in flags),
        )


def _runs(pieces: Iterable[slice]) -> list[slice]:
    """The same columns in as few slices as may be. Copying those is far faster than indexing."""
    runs = [slice(0, 0)]
    for piece in pieces:
        start = runs.pop().start if runs[-1].stop == piece.start else piece.start
        runs.append(slice(start, piece.stop))
    return runs


def _runs_of(columns: Sequence[str], wanted: Sequence[str]) -> list[slice]:
    return _runs(slice(index, index + 1) for index in map(columns.index, wanted))


def _gather(cells: Tensor, runs: list[slice]) -> Tensor:
    return torch.cat([cells[..., run] for run in runs], -1)
