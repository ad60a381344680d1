"""A whole run in one file, written atomically."""

import shlex
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import torch
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor

from salle.agents.agent import Agent
from salle.agents.loading import load
from salle.agents.neural.network import Network
from salle.agents.neural.own_network import NetworkSource
from salle.agents.neural.policy import (
    Policy,
    align_rows,
    describe,
    restore_network,
    restore_own_network,
    stored_shape,
)
from salle.agents.neural.tensor_files import read_tensors, write_tensors
from salle.envs.errors import InputError, RulesWarning
from salle.envs.game import Game
from salle.envs.registry import comes_with_salle, load_game
from salle.training.hyperparameters import Hyperparameters
from salle.training.runs.curve import interval
from salle.training.runs.run import Budget, Run

FORMAT = 2
_FORMAT_1_SETTINGS = {  # the names that format 2 changed
    "games": "num_envs",
    "horizon": "num_steps",
    "entropy": "ent_coef",
    "trace_decay": "gae_lambda",
    "value_weight": "vf_coef",
    "max_gradient": "max_grad_norm",
}
_DROPPED_SINCE_FORMAT_1 = ("imitation", "kept")

_Amount = Annotated[float, Field(ge=0, lt=2**63)]
_Count = Annotated[int, Field(ge=0, lt=2**64, strict=True)]


class _Point(BaseModel, strict=True):
    steps: _Count
    seconds: _Amount
    progress: Annotated[float, Field(ge=0, le=1)]
    games: Annotated[_Count, Field(ge=1)]
    score: Annotated[float, Field(ge=0, le=1)]


class _Agent(BaseModel, strict=True):
    name: str


class _Record(BaseModel, strict=True):
    """What a resumed run computes with."""

    games: list[str]
    rules: list[dict[str, Any]]
    trainer: Literal["ppo", "sb3"]
    seed: _Count
    steps: _Count
    seconds: _Amount
    episodes: _Count = 0
    curve: list[_Point]
    opponents: list[_Agent]
    snapshots: list[_Agent]
    budget: dict[str, _Amount | None]
    settings: dict[str, bool | _Amount | None]


def save_checkpoint(path: Path, run: Run) -> None:
    family = run.games[0].family
    tensors = _prefixed("network", run.network.state_dict())
    for name, parameter in run.network.named_parameters():
        tensors |= _prefixed(f"optimiser/{name}", run.optimiser.state.get(parameter, {}))
    about: dict[str, Any] = {**describe(run.network, family), **run.summary()}
    about["episodes"] = run.episodes
    about |= {"settings": asdict(run.settings), "budget": asdict(run.budget)}
    for group, agents in (("opponents", run.opponents), ("snapshots", run.snapshots)):
        about[group] = [{"name": agent.name} for agent in agents]
        for index, agent in enumerate(agents):
            if isinstance(agent, Policy):  # its own file may have moved or changed by then
                about[group][index] |= describe(agent.network, family)
                tensors |= _prefixed(f"{group}/{index}", agent.network.state_dict())
    write_tensors(path, "checkpoint", FORMAT, tensors, about)


def load_checkpoint(
    path: Path,
    games: list[Game],
    device: torch.device,
    at_hand: Sequence[Agent] = (),
    source: NetworkSource | None = None,
) -> Run:
    """`at_hand` supplies, by name, opponents that were Python objects and so were not stored.

    `source` makes the network, if that is a user's.
    """
    tensors, about = read_tensors(path, "checkpoint", FORMAT)
    if about["format"] == 1 and isinstance(settings := about.get("settings"), dict):
        kept = [key for key in settings if key not in _DROPPED_SINCE_FORMAT_1]
        about["settings"] = {_FORMAT_1_SETTINGS.get(key, key): settings[key] for key in kept}
    _check_record(path, about)
    for point in about["curve"] if about["format"] == 1 else ():
        point["low"], point["high"] = interval(point["score"], point["games"])
    by_name = {agent.name: agent for agent in at_hand}

    def agents(group: str) -> list[Agent]:
        return [
            Policy(
                entry["name"],
                games[0],
                restore_network(path, _under(f"{group}/{index}", tensors), entry, games[0]),
            )
            if "network" in entry
            else load(by_name.get(entry["name"], entry["name"]), games[0])
            for index, entry in enumerate(about[group])
        ]

    games = _rules_to_resume(path, about, games)
    stored = path, _under("network", tensors), about, games[0]
    network = restore_network(*stored) if source is None else restore_own_network(*stored, source)
    run = Run(
        games=games,
        trainer=about["trainer"],
        settings=Hyperparameters().changed(about["settings"]),
        budget=Budget(**about["budget"]),
        seed=about["seed"],
        network=network.to(device),
        opponents=agents("opponents"),
        snapshots=agents("snapshots"),
        steps=about["steps"],
        seconds=about["seconds"],
        curve=about["curve"],
        episodes=about.get("episodes", 0),
    )
    for name, parameter in network.named_parameters():
        for key, value in _under(f"optimiser/{name}", tensors).items():
            if value.ndim and isinstance(network, Network):
                value = align_rows(path, name, value, stored_shape(about), network.shape)
            run.optimiser.state[parameter][key] = value.to(device)
    return run


def _check_record(path: Path, about: dict[str, Any]) -> None:
    try:
        _Record.model_validate(about)
        Hyperparameters().changed(about["settings"])
        if not Budget.of(**about["budget"]):
            raise ValueError("it has no budget")
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
        raise InputError(f"{path}: damaged: it does not hold a whole run ({reason}).") from None
    except (ValueError, TypeError) as error:
        reason = str(error).rstrip(".")
        raise InputError(f"{path}: damaged: it does not hold a whole run ({reason}).") from None


def _rules_to_resume(path: Path, about: dict[str, Any], games: list[Game]) -> list[Game]:
    """A built-in game may have changed since, and the user then has no way to name the old one."""
    # Loading the stored rules again fills in any keys that they were written without.
    try:
        stored = [load_game(rules) for rules in about["rules"]]
    except InputError as error:
        raise InputError(f"{path}: damaged: {error}") from None
    if [game.settings for game in stored] == [game.settings for game in games]:
        return games
    names = ", ".join(about["games"])
    other = f"{path.parent} was trained on other rules ({names}, as they were then)"
    if [game.name for game in games] != about["games"] or not all(map(_is_built_in, games)):
        raise InputError(
            f"{other}. Give the same games and --set, replace it with --overwrite, or train on "
            f"from it with --init {shlex.quote(str(path.parent))}"
        )
    warnings.warn(f"{other}, and carries on with those.", RulesWarning, stacklevel=2)
    for game, name in zip(stored, about["games"], strict=True):
        game.name = name
    return stored


def _is_built_in(game: Game) -> bool:
    return comes_with_salle(game.name) and game.settings == load_game(game.name).settings


def _prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def _under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.rpartition("/")[2]: tensor
        for name, tensor in tensors.items()
        if name.rpartition("/")[0] == prefix
    }
