"""`match`: one agent's result against another."""

# The extra checks refuse `**` in a TypedDict that has optional keys still to be added.
# mypy: extra-checks=False

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np

from salle.agents.agent import Agent
from salle.agents.arena import Moves, effort_of, play_pairs, scores_of
from salle.agents.loading import AgentSource, load
from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError, require_choice
from salle.envs.game import Game
from salle.envs.records import Array, Doubles
from salle.envs.registry import GameSource, load_game
from salle.eval.intervals import Estimate, estimate
from salle.eval.matches.faults import FaultLog, in_words
from salle.eval.matches.results import EarlyStop, MatchResult, MatchTotals, Pairing
from salle.eval.matches.sprt import UNDECIDED, Sprt, estimate_at_any_time
from salle.eval.matches.tally import Tally
from salle.eval.matches.trajectories import Recorder, recording
from salle.eval.provenance import provenance
from salle.eval.replays.collecting import DEFAULT_GAMES, Collector

MAX_GAMES = 100_000_000
_FIRST_LOOK, _LEAST_LOOK = 16, 2  # pairs, in a small game and in the largest
_PART = 65_536  # pairs whose results are held at once

_log = logging.getLogger(__name__)


class Played(NamedTuple):
    summary: Pairing  # a match's result, less its provenance
    results: Array  # as from `play_pairs`
    errors: list[Exception]  # one for each of the summary's faults


def match(
    game: GameSource,
    agent: AgentSource,
    opponent: AgentSource,
    games: int = 2000,
    seed: int = 0,
    *,
    sprt: Sprt | bool = False,
    trajectories: str | Path | None = None,
    faults: str = "raise",
    replays: str | Path | None = None,
    replay_games: int = DEFAULT_GAMES,
    overwrite: bool = False,
) -> MatchResult:
    """Score one agent against another. Games come in pairs: the same deal, once from each side.

    Args:
        game: The rules, in any form that `load_game` takes.
        agent: The agent whose score is wanted, in any form that `salle.agents.load` takes.
        opponent: The agent that it plays, likewise.
        games: The number of games, or the most with `sprt`. An odd number is rounded up.
        seed: The seed of the games and of both agents' random choices.
        sprt: An `Sprt`, or True for the default one, to stop as soon as the result is clear.
            Stopping early exaggerates the score, so the intervals are then wider.
        trajectories: An NPZ file in which to save every decision.
        faults: What to do about an agent that raises or plays an illegal action. It forfeits that
            game, and play goes on. At the end "raise" raises the first error, and "forfeit" logs
            it.
        replays: A folder in which to save the first games as replays.
        replay_games: How many games to save there. Each takes the next free number.
        overwrite: Whether to replace `trajectories` if that file exists.

    Returns:
        The agent's score from 0 to 1 with its 95% interval, the counts behind it, and any faults.

    Raises:
        InputError: An argument is not valid, or a file cannot be written or already exists.
        Exception: An agent's first error, unless `faults` is "forfeit". The whole result is its
            attribute `salle_result`.
    """
    game, seed, pairs = load_game(game), check_seed(seed), pairs_in(games)
    require_choice("faults", faults, ("raise", "forfeit"))
    if not isinstance(sprt, Sprt | bool | None):
        raise InputError(f"sprt is True, False or a salle.eval.Sprt, not {sprt!r}.")
    test = Sprt() if sprt is True else sprt or None
    players = load(agent, game), load(opponent, game)
    collector = None if replays is None else Collector(replays, replay_games)
    path = None if trajectories is None else Path(trajectories)
    with recording(game, path, overwrite) if path else nullcontext() as recorder:
        names = [player.name for player in players]
        played = play_match(
            game, players, names, pairs, seed, test, recorder, collector, recorder is not None
        )
        result: MatchResult = {**played.summary, **provenance(game, seed)}
        if recorder:
            recorder.save(played.results, result)
    if collector:
        result["replays"] = collector.save(game, names, seed, played.results)
    if played.errors and faults == "raise":
        error = played.errors[0]
        error.add_note(in_words(result["faults"][0]))
        vars(error)["salle_result"] = result
        raise error
    for fault in result["faults"]:
        _log.warning(in_words(fault))
    return result


def play_match(
    game: Game,
    players: tuple[Agent, Agent],
    names: Sequence[str],
    pairs: int,
    seed: int,
    test: Sprt | None = None,
    recorder: Recorder | None = None,
    collector: Collector | None = None,
    keep_all: bool = True,
) -> Played:
    """One match between loaded agents. It depends on its arguments alone.

    Without `keep_all`, a long match returns the results of its first games only.
    """
    faults = FaultLog(game, names, seed)

    def play(first: int, count: int) -> Array:
        count = min(count, pairs - first)
        # Unwatched games are faster, so the collector leaves as soon as it has enough.
        listeners = [recorder, collector if collector and first < collector.pairs else None]
        record = _together([listener for listener in listeners if listener])
        return play_pairs(
            game, players, count, seed, first_pair=first, record=record, on_fault=faults
        )

    look = max(_LEAST_LOOK, _FIRST_LOOK // effort_of(game))
    results = play(0, look if test or recorder else collector.pairs if collector else _PART)
    if recorder:
        recorder.check_room(len(results), pairs)
    if test:
        verdict, counted = test.decide(scores_of(results).mean(axis=1))
        while verdict == UNDECIDED and len(results) < pairs:
            # Games are far cheaper in batches, so it plays ahead and drops what it did not need.
            more = play(len(results), max(look, len(results) // 2))
            results = np.concatenate([results, more])
            verdict, counted = test.decide(scores_of(results).mean(axis=1))
        totals = summarise(game, results[:counted], estimate_at_any_time)
        stopped: EarlyStop = {"sprt": test.report(verdict, results.size)}
        pairs, results = counted, results[:counted]
    else:
        tally, kept = Tally(game), [results]
        tally.add(results)
        for first in range(len(results), pairs, _PART):
            tally.add(part := play(first, _PART))
            kept += [part] if keep_all else []
        totals, results, stopped = tally.summary(), np.concatenate(kept), {}

    found = faults.among(pairs)
    summary: Pairing = {
        "agent": names[0],
        "opponent": names[1],
        **totals,
        **stopped,
        "faults": [report for _, report in found],
    }
    return Played(summary, results, [error for error, _ in found])


def _together(listeners: list[Callable[[Moves], None]]) -> Callable[[Moves], None] | None:
    def record(moves: Moves) -> None:
        for listener in listeners:
            listener(moves)

    return record if listeners else None


def pairs_in(games: int) -> int:
    if not isinstance(games, int | np.integer) or not 0 < games <= MAX_GAMES:
        raise InputError(f"--games must be a whole number from 1 to {MAX_GAMES:,}, not {games}.")
    return (int(games) + 1) // 2


def summarise(
    game: Game, results: Array, interval: Callable[[Doubles], Estimate] = estimate
) -> MatchTotals:
    """The first agent's result, from those of `play_pairs`."""
    tally, scores = Tally(game), scores_of(results)
    tally.add(results)
    sides = {name: interval(scores[:, side]) for side, name in enumerate(game.sides)}
    return {**tally.summary(), **interval(scores.mean(axis=1)), "sides": sides}
