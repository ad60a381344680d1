"""`bench`: the project's figures of speed and strength."""

import logging
import platform
from collections.abc import Sequence

from salle.agents.threads import cores
from salle.envs.errors import InputError, require_choice
from salle.envs.optional_imports import require_extra
from salle.envs.registry import load_game
from salle.eval.benchmarks import duel, skirmish
from salle.eval.benchmarks.results import BenchResult, Machine, NamedFigure
from salle.version import VERSION

QUICK = (
    *("start", "batch", "pgx", "rlcard", "threads", "pettingzoo", "self-play", "sb3"),
    *("large-batch", "smax", "magent", "vector", "float16", "skirmish-large-batch"),
    *("skirmish-batch", "skirmish-threads", "skirmish-pettingzoo", "skirmish-scale", "heist-batch"),
)
_MEASURES = {
    name: (game, measure)
    for game, measures in (("duel", duel.MEASURES), ("skirmish", skirmish.MEASURES))
    for name, measure in measures.items()
}
_PEER_MODULES = {
    "batch": "pyspiel",
    "pettingzoo": "rlcard",
    "magent": "magent2",
    "smax": "jaxmarl",
    "pgx": "pgx",
    "rlcard": "rlcard",
    "skirmish-batch": "pyspiel",
    "skirmish-pettingzoo": "shimmy",
}
_logger = logging.getLogger("salle")


def bench(names: str | Sequence[str] = QUICK, seconds: float = 1.5, rounds: int = 5) -> BenchResult:
    """Measure figures of speed and strength on this machine, which should be otherwise idle.

    Args:
        names: A figure to measure, or a list of them. By default they are the quick ones. "all"
            adds those that train and study, which take far longer.
        seconds: The length of a turn, where Salle and a peer are timed by turns.
        rounds: The number of turns that each takes.

    Returns:
        The figures, and a description of the machine.

    Raises:
        InputError: A name is unknown, a number is not above 0, or a figure needs a peer from the
            `bench` extra that is not installed.
        RunError: A command that was being timed failed.
    """
    names = [names] if isinstance(names, str) else list(names)
    names = list(_MEASURES) if "all" in names else names
    if not 0 < seconds < float("inf") or rounds < 1:
        raise InputError("--seconds and --rounds must be above 0.")
    for name in names:
        require_choice("figure", name, [*_MEASURES, "all"])
        if name in _PEER_MODULES:
            require_extra(f"'{name}'", "bench", _PEER_MODULES[name])
    figures: list[NamedFigure] = []
    for name in names:
        _logger.info("Measuring %s", name)
        game, measure = _MEASURES[name]
        figures += [{"name": name, **each} for each in measure(load_game(game), seconds, rounds)]
    machine: Machine = {
        "system": platform.platform(),
        "cores": cores(),
        "python": platform.python_version(),
    }
    return {"version": VERSION, "machine": machine, "rounds": rounds, "figures": figures}
