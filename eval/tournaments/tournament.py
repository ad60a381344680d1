"""`tournament`: every agent against every other."""

import logging
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from salle.agents.agent import Agent
from salle.agents.arena import scores_of
from salle.agents.loading import AgentSource, bot_names, load
from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.envs.records import Doubles
from salle.envs.registry import GameSource, load_game
from salle.eval.matches.faults import in_words, merged
from salle.eval.matches.match import pairs_in, play_match
from salle.eval.matches.results import Pairing
from salle.eval.provenance import provenance
from salle.eval.tournaments.results import TournamentResult
from salle.eval.tournaments.standings import standings
from salle.eval.workers import workers_at

Entrants = Iterable[AgentSource] | Mapping[str, AgentSource]

_log = logging.getLogger(__name__)


def tournament(
    game: GameSource,
    agents: Entrants | None = None,
    games: int = 2000,
    seed: int = 0,
    out: str | Path | None = None,
    scheduler: str | None = None,
    *,
    overwrite: bool = False,
) -> TournamentResult:
    """Play a match between every two agents, all on the same seed, and rate them.

    An agent that raises or plays an illegal action only forfeits that game, so look at the result's
    "faults". If play is interrupted, the finished pairings are written as partial-* files, and are
    the exception's attribute `salle_result`.

    Args:
        game: The rules, in any form that `load_game` takes.
        agents: A list of agents in any form that `salle.agents.load` takes, or a dict that names
            them. By default they are the game's bots.
        games: The number of games in each pairing. An odd number is rounded up.
        seed: The seed of every match.
        out: A folder for the result as JSON, CSV and HTML. By default nothing is written.
        scheduler: The address of a Dask cluster to play on.
        overwrite: Whether to replace files of those names in `out`.

    Returns:
        The ratings, the cross-table, the Nash mixture, any cycles, and each match.

    Raises:
        InputError: An argument is not valid, there are fewer than two different agents, `out`
            cannot be written or already has such files, or the cluster cannot be reached.
        RunError: The Nash mixture could not be found.
    """
    from salle.eval.tournaments import output  # Jinja is slow to import

    game, seed, pairs = load_game(game), check_seed(seed), pairs_in(games)
    entrants = _enter(game, bot_names(game) if agents is None else agents)
    names = list(entrants)
    paths = [] if out is None else output.paths_in(Path(out))
    outputs = Outputs(paths, overwrite)
    # In this order, whatever has been played so far links all the agents that it involves.
    pairings = [(first, second) for second in range(len(names)) for first in range(second)]
    done: dict[tuple[int, int], tuple[Pairing, Doubles]] = {}

    def conclude() -> TournamentResult:
        summaries = [summary for summary, _ in done.values()]
        result: TournamentResult = {
            "agents": names,
            "games": 2 * pairs,
            "complete": len(done) == len(pairings),
            **standings(game, names, {pairing: scores for pairing, (_, scores) in done.items()}),
            "pairings": summaries,
            "faults": merged([fault for summary in summaries for fault in summary["faults"]]),
            **provenance(game, seed),
        }
        for fault in result["faults"]:
            _log.warning(in_words(fault))
        return result

    jobs = [
        partial(_meet, game, {name: entrants[name] for name in (names[a], names[b])}, pairs, seed)
        for a, b in pairings
    ]
    try:
        with workers_at(scheduler) as workers:
            for pairing, outcome in zip(pairings, workers.finish(jobs), strict=True):
                done[pairing] = outcome
                told = "{agent} scores {score:.3f} against {opponent}".format(**outcome[0])
                _log.info("%d/%d  %s", len(done), len(pairings), told)
    except BaseException as stop:
        if done:
            vars(stop)["salle_result"] = kept = conclude()
            where = ""
            if out is not None:
                where = f", as {output.write_partial(game, kept, Path(out))}* in {out}"
            stop.add_note(f"{len(done)} of {len(pairings)} pairings are kept{where}.")
        raise
    result = conclude()
    if paths:
        outputs.write(dict(zip(paths, output.contents(game, result), strict=True)))
    return result


def _meet(game: Game, two: dict[str, Agent], pairs: int, seed: int) -> tuple[Pairing, Doubles]:
    first, second = two.values()
    played = play_match(game, (first, second), list(two), pairs, seed)
    return played.summary, scores_of(played.results)


def _enter(game: Game, agents: Entrants) -> dict[str, Agent]:
    """Load everyone before any game is played. Different agents of one name are numbered."""
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise InputError(f"A tournament takes a list of agents, or a dict of them, not {agents!r}.")
    entrants: dict[str, Agent] = {}
    if isinstance(agents, Mapping):
        entrants = {str(name): load(source, game) for name, source in agents.items()}
    else:
        sources: list[AgentSource] = []
        for source in agents:
            agent = load(source, game)
            if any(_is_same(source, earlier) for earlier in sources):
                warnings.warn(f"{agent.name} is named twice, and plays once.", stacklevel=3)
                continue
            name, number = agent.name, 1
            while name in entrants:
                name = f"{agent.name} #{(number := number + 1)}"
            sources.append(source)
            entrants[name] = agent
    if len(entrants) < 2:
        raise InputError(f"A tournament needs at least two different agents, not {len(entrants)}.")
    return entrants


def _is_same(source: AgentSource, other: AgentSource) -> bool:
    if isinstance(source, str | Path) and isinstance(other, str | Path):
        return Path(source) == Path(other)
    return source is other
