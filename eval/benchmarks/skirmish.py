"""The skirmish's figures."""

import importlib
import tempfile
from functools import partial
from statistics import median

from salle.agents.loading import bot_names
from salle.envs.adapters.pettingzoo_env import TurnEnv
from salle.envs.game import Game
from salle.envs.registry import load_game
from salle.eval.benchmarks import levels, workloads
from salle.eval.benchmarks.commands import cost_of, study_cost
from salle.eval.benchmarks.results import Figure
from salle.eval.benchmarks.timing import Measure, figure, race, score_of, threads
from salle.eval.matches.match import match

_ROWS = 256  # more of these states and observations than this spill out of a processor's cache


def _batch(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game, _ROWS), workloads.open_spiel("hanabi")
    return race("tavern batch engine / OpenSpiel hanabi", *pair, seconds, rounds)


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
