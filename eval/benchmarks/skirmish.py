"""The skirmish's figures."""

import importlib
import tempfile
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from salle.agents.agent import RandomAgent
from salle.agents.loading import bot_names
from salle.envs.adapters.pettingzoo_env import TurnEnv
from salle.envs.batching import Batch
from salle.envs.game import Game
from salle.envs.registry import load_game
from salle.eval.benchmarks import levels, peers, workloads
from salle.eval.benchmarks.commands import cost_of, study_cost
from salle.eval.benchmarks.results import Figure
from salle.eval.benchmarks.timing import Measure, figure, large_batch, race, score_of, threads
from salle.eval.matches.match import match

_ROWS = 256  # more of these states and observations than this spill out of a processor's cache
_COUNTED_STEPS = 500  # about a whole game


def _batch(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game), peers.open_spiel("hanabi")
    return race("tavern batch engine / OpenSpiel hanabi", *pair, seconds, rounds)


def _whole_orders(
    name: str, peer: Callable[[], workloads.Workload], game: Game, seconds: float, rounds: int
) -> list[Figure]:
    """A step of these peers is a whole order, where one of ours is a part."""
    ours, theirs = map(workloads.on_one_core, (workloads.batch_engine(game, _ROWS), peer()))
    [measured] = race(f"tavern batch engine / {name}", ours, theirs, seconds, rounds)
    measured["orders_per_second"] = measured["steps_per_second"] * _orders_a_step(game)
    return [measured]


def _orders_a_step(game: Game) -> float:
    """In random play. An order has one first choice, not counting the free drops before it."""
    games, agent = Batch(game, _ROWS, 0), RandomAgent("random", game, seed=0)
    is_free, orders = np.isin(game.action_names, ("drop", "release", "yell")), 0
    for _ in range(_COUNTED_STEPS):
        actions = agent.act_batch(games.observation, games.action_mask)
        is_verb = game.decisions_of(games.observation) == list(game.decisions).index("verb")
        orders += int(np.count_nonzero(is_verb & ~is_free[actions]))
        games.step(actions)
    return float(orders / (_COUNTED_STEPS * _ROWS))


def _vector(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.vector_engine(game, _ROWS), workloads.batch_engine(game, _ROWS)
    return race("tavern decisions through vector / through the batch", *pair, seconds, rounds)


def _float16(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game, dtype=np.float16), workloads.batch_engine(game)
    return race("tavern batch engine, float16 / float32", *pair, seconds, rounds)


def _pettingzoo(game: Game, seconds: float, rounds: int) -> list[Figure]:
    hanabi = importlib.import_module("pettingzoo.classic.hanabi.hanabi")

    ours, peer = map(workloads.pettingzoo_loop, (TurnEnv(game), hanabi.env()))
    return race("tavern PettingZoo loop / hanabi", ours, peer, seconds, rounds)


def _scale(game: Game, seconds: float, rounds: int) -> list[Figure]:
    siege = load_game("skirmish:siege")
    small, large = (workloads.batch_engine(each, _ROWS) for each in (game, siege))
    what = "Cost of a decision, siege / tavern"
    return race(what, small, large, seconds, rounds)


def _heist(game: Game, seconds: float, rounds: int) -> list[Figure]:
    games = load_game("skirmish:heist"), game
    heist, tavern = (workloads.batch_engine(each, _ROWS) for each in games)
    return race("Batch engine, heist / tavern", heist, tavern, seconds, rounds)


def _start(game: Game, seconds: float, rounds: int) -> list[Figure]:
    arguments = ["match", game.name, "tactician", "random", "--games", "2"]
    what = f"salle {' '.join(arguments)}"
    first = cost_of(*arguments, compile_afresh=True).seconds
    cost_of(*arguments)
    later = median(cost_of(*arguments).seconds for _ in range(rounds))
    return [
        figure(f"{what}, compiling", first, "s"),
        figure(what, later, "s"),
    ]


def _strength(scenario: str, _: Game, seconds: float, rounds: int) -> list[Figure]:
    from salle.training import train

    game, figures = load_game(f"skirmish:{scenario}"), []
    for seed in range(3):
        with tempfile.TemporaryDirectory() as folder:
            run = train(game, minutes=5, seed=seed, out=folder, device="cpu")
            for bot in bot_names(game):
                what = f"Five minutes of training in {scenario} from seed {seed}, against {bot}"
                result = match(game, folder, bot, games=1000)
                figures.append(score_of(what, result) | {"steps": run["steps"]})
    return figures


MEASURES: dict[str, Measure] = {
    "skirmish-start": _start,
    "skirmish-study": lambda game, *_: study_cost(game),
    "skirmish-batch": _batch,
    "smax": partial(_whole_orders, "SMAX 3m", lambda: peers.smax_batch("3m", _ROWS)),
    "magent": partial(_whole_orders, "MAgent2 battle", peers.magent_battle),
    "vector": _vector,
    "float16": _float16,
    "skirmish-large-batch": large_batch,
    "skirmish-threads": partial(threads, _ROWS),
    "skirmish-pettingzoo": _pettingzoo,
    "skirmish-scale": _scale,
    "heist-batch": _heist,
    "skirmish-strength": partial(_strength, "tavern"),
    "heist-strength": partial(_strength, "heist"),
    "ballroom-strength": partial(_strength, "ballroom"),
    "held-out-strength": levels.trained_in_held_out_games,
    "skirmish-master": levels.against_bots,
    "skirmish-master-habits": levels.against_habits,
    "skirmish-master-held-out": levels.in_held_out_games,
}
