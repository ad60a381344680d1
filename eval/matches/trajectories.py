"""Every decision of a match, as an NPZ file. Observations wait on disk, not in memory."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from salle.agents.arena import FORFEIT, Moves, scores_of
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs, require_writable
from salle.envs.game import Game
from salle.envs.records import Array, Ints
from salle.eval.matches.results import MatchResult

FORMAT = 1
MAX_BYTES = 8 * 10**9  # unpacked, which is what NumPy needs to load the file
_BLOCK_BYTES = 1 << 20
_INDEX = np.dtype([("game", "i4"), ("seat", "i2"), ("side", "i1"), ("actions", "i2")])


class Recorder:
    """Takes moves in the order that they are played, and saves them game by game."""

    def __init__(self, game: Game, folder: Path, spool: IO[bytes], keep: Callable[[Path], None]):
        self._game, self._folder, self._spool, self._keep = game, folder, spool, keep
        self._row = np.dtype(
            [("observations", "f4", game.layout.size), ("masks", "i1", len(game.action_names))]
        )
        self._index: list[Array] = [np.empty(0, _INDEX)]

    def __call__(self, moves: Moves) -> None:
        rows, index = np.empty(len(moves.pairs), self._row), np.empty(len(moves.pairs), _INDEX)
        rows["observations"], rows["masks"] = moves.observations, moves.masks
        index["game"], index["seat"] = 2 * moves.pairs + moves.first_side, moves.seats
        index["side"], index["actions"] = moves.sides, moves.actions
        self._spool.write(rows.data)
        self._index.append(index)

    def check_room(self, pairs_played: int, pairs: int) -> None:
        """Refuse a match that, going by its first pairs, would be too large."""
        each = max(1, self._spool.tell()) / pairs_played
        free = shutil.disk_usage(self._folder).free // 2
        if each * pairs > (room := min(MAX_BYTES, free)):
            limit = "the limit is" if room == MAX_BYTES else "half the disk's free space is"
            raise InputError(
                f"The trajectories of {2 * pairs:,} games would take about "
                f"{each * pairs / 1e9:,.1f} GB unpacked, and {limit} {room / 1e9:.1f} GB. Ask for "
                f"fewer than {2 * int(room / each):,} --games at a time, each with its own --seed."
            )

    def save(self, results: Array, about: MatchResult) -> None:
        """Only the games of `results` are kept: a sequential test may have played a few more."""
        index = np.concatenate(self._index)
        order = np.argsort(index["game"], kind="stable")[: (index["game"] < results.size).sum()]
        packed = self._folder / "packed"
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, array in self._small_arrays(index[order], results, about).items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)
            for name in ("observations", "masks"):
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    self._copy(name, order, member)
        self._keep(packed)

    def _small_arrays(self, index: Array, results: Array, about: MatchResult) -> dict[str, Array]:
        game, games = self._game, results.ravel()
        rewards = np.stack([games["reward"], 0 - games["reward"]], axis=1)
        endings = (*game.endings, "forfeit")
        return {
            "format": np.array(FORMAT),
            "match": np.array(json.dumps(about)),
            "action_names": np.array(game.action_names),
            "seat_names": np.array(game.seats),
            "side_names": np.array(game.sides),
            "ending_names": np.array(endings),
            **{name: index[name] for name in ("game", "seat", "side", "actions")},
            "agent": (index["side"] ^ index["game"] % 2).astype(np.int8),
            "returns": rewards[index["game"], index["side"]],
            "starts": np.searchsorted(index["game"], np.arange(len(games) + 1)),
            "rewards": rewards,
            "scores": scores_of(results).ravel(),
            "lengths": games["length"],
            "endings": np.where(games["ending"] == FORFEIT, len(endings) - 1, games["ending"]),
            "truncated": games["truncated"] != 0,
        }

    def _copy(self, name: str, order: Ints, member: IO[bytes]) -> None:
        fields: Any = self._row.fields
        field, offset = fields[name]
        header = {"descr": field.base.str, "fortran_order": False}
        np.lib.format.write_array_header_1_0(member, header | {"shape": (len(order), *field.shape)})
        at_once = max(1, _BLOCK_BYTES // field.itemsize)
        for first in range(0, len(order), at_once):
            block = bytearray()
            for row in order[first : first + at_once].tolist():
                self._spool.seek(row * self._row.itemsize + offset)
                block += self._spool.read(field.itemsize)
            member.write(block)


@contextmanager
def recording(game: Game, path: Path, overwrite: bool) -> Iterator[Recorder]:
    """A recorder whose working files lie beside `path`, and are removed whatever happens."""
    outputs = Outputs([path], overwrite)
    require_writable(path.parent)
    try:
        with (
            tempfile.TemporaryDirectory(prefix=".trajectories-", dir=path.parent) as folder,
            tempfile.TemporaryFile(dir=folder) as spool,
        ):
            yield Recorder(game, Path(folder), spool, lambda packed: outputs.write({path: packed}))
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None
