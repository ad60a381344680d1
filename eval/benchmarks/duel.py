"""The duel's figures."""

import importlib
import tempfile
from statistics import median

from salle.agents.loading import YARDSTICK
from salle.envs.game import Game
from salle.envs.multi_agent import TurnEnv
from salle.eval.benchmarks import workloads
from salle.eval.benchmarks.commands import cost_of
from salle.eval.benchmarks.racing import Figure, Measure, figure, race
from salle.eval.matches import match

_TRAINING_TURN = 10  # a trainer's turn is this many times longer, as it has costs of starting up


def _batch(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game), workloads.open_spiel("leduc_poker")
    return race("Batch engine / OpenSpiel leduc_poker", *pair, seconds, rounds, 10)


def _pettingzoo(game: Game, seconds: float, rounds: int) -> list[Figure]:
    leduc_holdem = importlib.import_module("pettingzoo.classic.rlcard_envs.leduc_holdem")

    ours, peer = map(workloads.pettingzoo_loop, (TurnEnv(game), leduc_holdem.env()))
    return race("PettingZoo loop / leduc_holdem", ours, peer, seconds, rounds, 5)


def _training(trainer: str, what: str, target: float) -> Measure:
    def measure(game: Game, seconds: float, rounds: int) -> list[Figure]:
        train, peer = workloads.trainer(game, trainer), workloads.tutorial_ppo(game)
        label = f"{what} / tutorial MaskablePPO"
        return race(label, lambda turn: train(turn * _TRAINING_TURN), peer, seconds, rounds, target)

    return measure


def _start(game: Game, seconds: float, rounds: int) -> list[Figure]:
    figures = []
    for arguments, target in ((["match", game.name, "random", "random"], 2), (["--help"], 0.5)):
        cost_of(*arguments)
        took = median(cost_of(*arguments).seconds for _ in range(rounds))
        figures.append(figure(f"salle {' '.join(arguments)}", took, "s", target, at_most=True))
    return figures


def _strength(game: Game, seconds: float, rounds: int) -> list[Figure]:
    from salle.training import train

    figures = []
    for seed in range(3):
        with tempfile.TemporaryDirectory() as folder:
            run = train(game, minutes=1, seed=seed, out=folder, device="cpu")
            result = match(game, folder, YARDSTICK, games=40_000, seed=seed)
        what = f"One minute of training against {YARDSTICK}, seed {seed}"
        detail = {"low": result["low"], "high": result["high"], "steps": run["steps"]}
        figures.append(figure(what, result["score"], "", 0.55) | detail)
    return figures


def _study(game: Game, seconds: float, rounds: int) -> list[Figure]:
    cost = cost_of("study", game.name, "--device", "cpu", compile_afresh=True)
    what = f"salle study {game.name}"
    figures = [figure(f"{what}, compiling included", cost.seconds, "s", 300, at_most=True)]
    if cost.gigabytes is not None:
        figures.append(figure(f"{what}, peak memory", cost.gigabytes, "GB", 2, at_most=True))
    return figures


MEASURES: dict[str, Measure] = {
    "start": _start,
    "study": _study,
    "batch": _batch,
    "pettingzoo": _pettingzoo,
    "self-play": _training("ppo", "Self-play training", 80),
    "sb3": _training("sb3", "--trainer sb3", 15),
    "strength": _strength,
}
