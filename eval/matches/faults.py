"""Reports of agents that raise an error or play an illegal move, and the way back to the spot."""

import os
import traceback
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from salle.agents.arena import Fault
from salle.envs.core.chance import derive
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.position import Position
from salle.envs.registry import load_game
from salle.eval.matches.results import FaultReport, MatchResult
from salle.eval.tournaments.results import TournamentResult

_Cause = tuple[int, type[Exception], str | None]  # the agent, the error, the line that raised it

_LIBRARY = tuple(f"{Path(__file__).parents[2] / part}{os.sep}" for part in ("agents", "envs"))


class FaultLog:
    """Counts a match's faults by cause, and keeps the earliest of each."""

    def __init__(self, game: Game, names: Sequence[str], seed: int):
        self._game, self._names, self._seed = game, names, seed
        self._earliest: dict[_Cause, Fault] = {}
        self._pairs: dict[_Cause, list[int]] = defaultdict(list)

    def __call__(self, fault: Fault) -> None:
        cause = fault.agent, type(fault.error), _where(fault.error)
        self._pairs[cause].append(fault.pair)
        if cause not in self._earliest or fault.pair < self._earliest[cause].pair:
            self._earliest[cause] = fault

    def among(self, pairs: int) -> list[tuple[Exception, FaultReport]]:
        """Each cause's error and report, within the first so many pairs."""
        return [
            (fault.error, self._report(fault, sum(pair < pairs for pair in self._pairs[cause])))
            for cause, fault in sorted(self._earliest.items(), key=lambda item: item[1].pair)
            if fault.pair < pairs
        ]

    def _report(self, fault: Fault, games: int) -> FaultReport:
        game, error = self._game, fault.error
        position = _replayed(game, self._seed, fault.pair, fault.actions)
        return {
            "agent": self._names[fault.agent],
            "opponent": self._names[1 - fault.agent],
            "kind": "refused" if isinstance(error, InputError) else "raised",
            "error": type(error).__name__,
            "message": str(error),
            "where": _where(error),
            "games": games,
            "game": game.name,
            "seed": self._seed,
            "pair": fault.pair,
            "side": game.sides[fault.first_side ^ fault.agent],
            "seat": game.seats[position.seat],
            "actions": fault.actions,
            "luck": fault.luck,
            "position": str(game.view(position.observe())),
        }


def merged(reports: Sequence[FaultReport]) -> list[FaultReport]:
    """The reports of several matches, with one for each cause."""
    causes: dict[tuple[str, str, str | None], FaultReport] = {}
    for report in reports:
        cause = report["agent"], report["error"], report["where"]
        causes.setdefault(cause, report | {"games": 0})["games"] += report["games"]
    return list(causes.values())


def in_words(report: FaultReport) -> str:
    games = "1 game" if report["games"] == 1 else f"{report['games']:,} games"
    where = f" ({report['where']})" if report["where"] else ""
    return (
        f"{report['agent']} forfeited {games}. {report['error']}: {report['message']}{where}\n"
        f"The first was in {report['game']} against {report['opponent']}, with seed "
        f"{report['seed']}, in pair {report['pair']}, as {report['seat']}, at decision "
        f"{len(report['actions']) + 1}:\n{report['position']}"
    )


def position_of(result: MatchResult | TournamentResult, fault: int = 0) -> Position:
    """Rebuild the position in which an agent first made one of its faults.

    Args:
        result: The result of a match or a tournament, which may have been read back from JSON.
        fault: An index into the result's "faults".

    Returns:
        The position just before the fault, with the events that `transcript` tells.

    Raises:
        InputError: The result has no such fault.
    """
    if fault not in range(len(result["faults"])):
        raise InputError(f"There is no fault {fault}: the result has {len(result['faults'])}.")
    report = result["faults"][fault]
    return _replayed(load_game(result["rules"]), report["seed"], report["pair"], report["actions"])


def _replayed(game: Game, seed: int, pair: int, actions: Sequence[int]) -> Position:
    position = Position(game, derive(seed, pair, 0), record=True)  # as that row of a batch starts
    position.start()
    for action in actions:
        position.step(action)
    return position


def _where(error: Exception) -> str | None:
    """The last line that ran in the user's file, which is the first one outside Salle."""
    lines = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith(_LIBRARY)
    ]
    own = [f"{Path(file).name}, line {line}" for file, line in lines if file == lines[0][0]]
    return own[-1] if own else None
