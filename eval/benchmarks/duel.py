"""The duel's figures."""

import importlib
import tempfile
from functools import partial
from statistics import median

from salle.agents.registry import BASELINE_BOT
from salle.envs.adapters.pettingzoo_env import TurnEnv
from salle.envs.game import Game
from salle.eval.benchmarks import levels, peers, workloads
from salle.eval.benchmarks.commands import cost_of, growth, study_cost
from salle.eval.benchmarks.results import Figure
from salle.eval.benchmarks.timing import Measure, figure, large_batch, race, score_of, threads
from salle.eval.matches.match import match

_TRAINING_TURN = 10  # a trainer's turn is this many times longer, as it has costs of starting up


def _batch(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game), peers.open_spiel("leduc_poker")
    return race("Batch engine / OpenSpiel leduc_poker", *pair, seconds, rounds)


def _pgx(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game), peers.pgx_batch("leduc_holdem")
    ours, peer = map(workloads.on_one_core, pair)
    return race("Batch engine / Pgx leduc_holdem", ours, peer, seconds, rounds)


def _rlcard(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game), peers.rlcard_loop("leduc-holdem")
    return race("Batch engine / RLCard leduc-holdem", *pair, seconds, rounds)


def _pettingzoo(game: Game, seconds: float, rounds: int) -> list[Figure]:
    leduc_holdem = importlib.import_module("pettingzoo.classic.rlcard_envs.leduc_holdem")

    ours, peer = map(workloads.pettingzoo_loop, (TurnEnv(game), leduc_holdem.env()))
    return race("PettingZoo loop / leduc_holdem", ours, peer, seconds, rounds)


def _training(trainer: str, what: str) -> Measure:
    def measure(game: Game, seconds: float, rounds: int) -> list[Figure]:
        train, peer = workloads.trainer(game, trainer), peers.tutorial_ppo(game)
        label = f"{what} / tutorial MaskablePPO"
        return race(label, lambda turn: train(turn * _TRAINING_TURN), peer, seconds, rounds)

    return measure


def _start(game: Game, seconds: float, rounds: int) -> list[Figure]:
    figures = []
    for arguments in (["match", game.name, "random", "random"], ["--help"]):
        cost_of(*arguments)
        took = median(cost_of(*arguments).seconds for _ in range(rounds))
        figures.append(figure(f"salle {' '.join(arguments)}", took, "s"))
    return figures


def _strength(game: Game, seconds: float, rounds: int) -> list[Figure]:
    from salle.training import train

    figures = []
    for seed in range(3):
        with tempfile.TemporaryDirectory() as folder:
            run = train(game, minutes=1, seed=seed, out=folder, device="cpu")
            result = match(game, folder, BASELINE_BOT, games=40_000, seed=seed)
        what = f"One minute of training against {BASELINE_BOT}, seed {seed}"
        figures.append(score_of(what, result) | {"steps": run["steps"]})
    return figures


def _growth(game: Game, seconds: float, rounds: int) -> list[Figure]:
    return [
        *growth("match", game.name, "tactician", "greedy", "--games", amount=200_000),
        *growth("train", game.name, "--device", "cpu", "--steps", amount=500_000),
    ]


MEASURES: dict[str, Measure] = {
    "start": _start,
    "study": lambda game, *_: study_cost(game),
    "growth": _growth,
    "batch": _batch,
    "large-batch": large_batch,
    "pgx": _pgx,
    "rlcard": _rlcard,
    "threads": partial(threads, workloads.BATCH_SIZE),
    "pettingzoo": _pettingzoo,
    "self-play": _training("ppo", "Self-play training"),
    "sb3": _training("sb3", "--trainer sb3"),
    "strength": _strength,
    "master": levels.against_bots,
    "master-held-out": levels.in_held_out_games,
}
