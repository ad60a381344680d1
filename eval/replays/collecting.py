"""Keeping the first games of a match as replays."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from salle.agents.arena import FORFEIT, Moves
from salle.envs.display.presenter import Json
from salle.envs.errors import InputError
from salle.envs.files.output import require_writable, reserve, write_atomically
from salle.envs.game import Game
from salle.envs.records import Array
from salle.eval.replays.files import replay_text
from salle.eval.replays.recording import record_replay
from salle.eval.replays.win_estimate import load_judge

DEFAULT_GAMES, MAX_GAMES = 10, 1000


class Shelf:
    """A folder in which each replay gets the next free number, so that none is overwritten."""

    def __init__(self, folder: str | Path):
        self.folder = require_writable(folder)

    def add(self, replay: Json) -> Path:
        paths = (self.folder / f"{file_stem(replay)}-{number:03}.json" for number in count(1))
        text = replay_text(replay)
        write_atomically(path := reserve(paths), text)
        return path


def file_stem(replay: Json) -> str:
    name = replay["game"].removesuffix(".toml")
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:40] or str(replay["family"])


class Collector:
    """A listener for `play_pairs`, which notes the actions of the first so many games."""

    def __init__(self, folder: str | Path, games: int):
        if not isinstance(games, int | np.integer) or not 0 < games <= MAX_GAMES:
            raise InputError(
                f"--replay-games must be a whole number from 1 to {MAX_GAMES:,}, not {games}."
            )
        self._shelf, self._games, self.pairs = Shelf(folder), int(games), (int(games) + 1) // 2
        self._actions: dict[tuple[int, int], list[int]] = defaultdict(list)

    def __call__(self, moves: Moves) -> None:
        for index in np.flatnonzero(moves.pairs < self.pairs):
            self._actions[moves.pairs[index], moves.first_side].append(int(moves.actions[index]))

    def save(self, game: Game, names: Sequence[str], seed: int, results: Array) -> list[str]:
        judge, paths = load_judge(game), []
        for number in range(min(self._games, results.size)):
            pair, side = divmod(number, 2)
            is_forfeit = results["ending"][pair, side] == FORFEIT
            replay = record_replay(
                game,
                seed,
                self._actions[pair, side],
                row=pair,
                players=names[::-1] if side else names,
                judge=judge,
                note="An agent's fault forfeited this game." if is_forfeit else "",
            )
            paths.append(str(self._shelf.add(replay)))
        return paths
