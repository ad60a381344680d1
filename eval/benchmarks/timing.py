"""A measured figure, and how two workloads are compared."""

from collections.abc import Callable
from statistics import median

from salle.envs.game import Game
from salle.eval.benchmarks.results import Figure
from salle.eval.benchmarks.workloads import Workload, batch_engine, side_by_side
from salle.eval.intervals import Estimate

Measure = Callable[[Game, float, int], list[Figure]]  # of a game, with turns of seconds, and rounds


def figure(what: str, value: float, unit: str) -> Figure:
    return {"what": what, "value": value, "unit": unit}


def score_of(what: str, score: Estimate) -> Figure:
    return {**figure(what, score["score"], ""), "low": score["low"], "high": score["high"]}


def race(what: str, ours: Workload, peer: Workload, seconds: float, rounds: int) -> list[Figure]:
    """Taking turns exposes both to the same load. The figure is the median ratio."""
    rates = [(ours(seconds), peer(seconds)) for _ in range(rounds)]
    ratios = [own.steps / theirs.steps for own, theirs in rates]
    own_turns, peer_turns = zip(*rates, strict=True)
    measured: Figure = {
        **figure(what, median(ratios), "x"),
        "ratios": ratios,
        "steps_per_second": median(each.steps for each in own_turns),
        "games_per_second": median(each.games or 0 for each in own_turns) or None,
        "peer_steps_per_second": median(each.steps for each in peer_turns),
        "peer_games_per_second": median(each.games or 0 for each in peer_turns) or None,
    }
    return [measured]


def large_batch(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = batch_engine(game, 4096), batch_engine(game, 256)
    return race(f"{game.name} batch engine, 4,096 games / 256", *pair, seconds, rounds)


def threads(rows: int, game: Game, seconds: float, rounds: int) -> list[Figure]:
    """The same rows, and so the same games, in two threads and in one."""
    halves = [batch_engine(game, rows, first_row) for first_row in (0, rows)]
    pair = side_by_side(halves), batch_engine(game, 2 * rows)
    return race(f"{game.name} batch engine, two threads / one", *pair, seconds, rounds)
