"""`bench`: the project's figures, each beside its target."""

import importlib.util
import logging
import os
import platform
import tempfile
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from salle.agents.loading import YARDSTICK
from salle.envs.errors import InputError, require_choice
from salle.envs.game import Game
from salle.envs.games import load_game
from salle.envs.multi_agent import TurnEnv
from salle.eval.benchmarks import workloads
from salle.eval.benchmarks.commands import cost_of
from salle.eval.benchmarks.workloads import Workload
from salle.eval.matches import match
from salle.version import VERSION

Figure = dict[str, Any]

QUICK = ("start", "batch", "pettingzoo", "self-play", "sb3")
_PEER_MODULES = {"batch": "pyspiel", "pettingzoo": "rlcard"}
_TRAINING_TURN = 10  # a trainer's turn is this many times longer, as it has costs of starting up
_logger = logging.getLogger("salle")


def bench(names: Sequence[str] = QUICK, seconds: float = 1.5, rounds: int = 5) -> dict[str, Any]:
    """Measure the named figures, or "all". Salle and a peer take `rounds` turns of `seconds`."""
    names = list(_MEASURES) if "all" in names else names
    if not 0 < seconds < float("inf") or rounds < 1:
        raise InputError("--seconds and --rounds must be above 0.")
    for name in names:
        require_choice("figure", name, [*_MEASURES, "all"])
        if name in _PEER_MODULES and not importlib.util.find_spec(_PEER_MODULES[name]):
            raise InputError(
                f"'{name}' needs its peer. In Salle's folder, run: pip install -e \".[bench]\""
            )
    game, figures = load_game("duel"), []
    for name in names:
        _logger.info("Measuring %s", name)
        figures += [{"name": name, **figure} for figure in _MEASURES[name](game, seconds, rounds)]
    machine = {
        "system": platform.platform(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
    }
    return {"version": VERSION, "machine": machine, "rounds": rounds, "figures": figures}


def _figure(what: str, value: float, unit: str, target: float, at_most: bool = False) -> Figure:
    met = value <= target if at_most else value >= target
    return {"what": what, "value": value, "unit": unit, "target": target, "met": met}


def _race(
    what: str, ours: Workload, peer: Workload, seconds: float, rounds: int, target: float
) -> list[Figure]:
    """Taking turns exposes both to the same load. The figure is the median ratio."""
    rates = [(ours(seconds), peer(seconds)) for _ in range(rounds)]
    ratios = [own / theirs for own, theirs in rates]
    detail = {
        "steps_per_second": median(own for own, _ in rates),
        "peer_steps_per_second": median(theirs for _, theirs in rates),
        "ratios": ratios,
    }
    return [_figure(what, median(ratios), "x", target) | detail]


def _batch(game: Game, seconds: float, rounds: int) -> list[Figure]:
    pair = workloads.batch_engine(game), workloads.open_spiel("leduc_poker")
    return _race("Batch engine / OpenSpiel leduc_poker", *pair, seconds, rounds, 10)


def _pettingzoo(game: Game, seconds: float, rounds: int) -> list[Figure]:
    leduc_holdem = importlib.import_module("pettingzoo.classic.rlcard_envs.leduc_holdem")

    ours, peer = map(workloads.pettingzoo_loop, (TurnEnv(game), leduc_holdem.env()))
    return _race("PettingZoo loop / leduc_holdem", ours, peer, seconds, rounds, 5)


def _training(trainer: str, what: str, target: float) -> Callable[[Game, float, int], list[Figure]]:
    def measure(game: Game, seconds: float, rounds: int) -> list[Figure]:
        train, peer = workloads.trainer(game, trainer), workloads.tutorial_ppo(game)
        label = f"{what} / tutorial MaskablePPO"
        return _race(
            label, lambda turn: train(turn * _TRAINING_TURN), peer, seconds, rounds, target
        )

    return measure


def _start(game: Game, seconds: float, rounds: int) -> list[Figure]:
    figures = []
    for arguments, target in ((["match", game.name, "random", "random"], 2), (["--help"], 0.5)):
        cost_of(*arguments)
        took = median(cost_of(*arguments).seconds for _ in range(rounds))
        figures.append(_figure(f"salle {' '.join(arguments)}", took, "s", target, at_most=True))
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
        figures.append(_figure(what, result["score"], "", 0.55) | detail)
    return figures


def _study(game: Game, seconds: float, rounds: int) -> list[Figure]:
    cost = cost_of("study", game.name, "--device", "cpu", compile_afresh=True)
    what = f"salle study {game.name}"
    figures = [_figure(f"{what}, compiling included", cost.seconds, "s", 300, at_most=True)]
    if cost.gigabytes is not None:
        figures.append(_figure(f"{what}, peak memory", cost.gigabytes, "GB", 2, at_most=True))
    return figures


_MEASURES: dict[str, Callable[[Game, float, int], list[Figure]]] = {
    "start": _start,
    "study": _study,
    "batch": _batch,
    "pettingzoo": _pettingzoo,
    "self-play": _training("ppo", "Self-play training", 80),
    "sb3": _training("sb3", "--trainer sb3", 15),
    "strength": _strength,
}
