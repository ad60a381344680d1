"""A whole run in one file, written atomically."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from salle.agents.agent import Agent
from salle.agents.loading import load
from salle.agents.policy import Policy, align_rows, describe, restore_network, stored_shape
from salle.agents.tensor_files import read_tensors, write_tensors
from salle.envs.errors import InputError, RulesWarning
from salle.envs.game import Game
from salle.envs.games import built_in_games, load_game
from salle.training.run import Budget, Run
from salle.training.settings import Settings

FORMAT = 1


def save_checkpoint(path: Path, run: Run) -> None:
    family = run.games[0].family
    tensors = _prefixed("network", run.network.state_dict())
    for name, parameter in run.network.named_parameters():
        tensors |= _prefixed(f"optimiser/{name}", run.optimiser.state.get(parameter, {}))
    about = describe(run.network, family) | run.summary()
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
    path: Path, games: list[Game], device: torch.device, at_hand: Sequence[Agent] = ()
) -> Run:
    """`at_hand` supplies, by name, opponents that were Python objects and so were not stored."""
    tensors, about = read_tensors(path, "checkpoint", FORMAT)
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

    try:
        games = _rules_to_resume(path, about, games)
        run = Run(
            games=games,
            trainer=about["trainer"],
            settings=Settings(**about["settings"]),
            budget=Budget(**about["budget"]),
            seed=about["seed"],
            network=restore_network(path, _under("network", tensors), about, games[0]).to(device),
            opponents=agents("opponents"),
            snapshots=agents("snapshots"),
            steps=about["steps"],
            seconds=about["seconds"],
            curve=about["curve"],
            episodes=about.get("episodes", 0),
        )
    except (KeyError, TypeError) as error:
        raise InputError(f"{path}: damaged: it does not hold a whole run ({error}).") from None
    stored = stored_shape(about)
    for name, parameter in run.network.named_parameters():
        for key, value in _under(f"optimiser/{name}", tensors).items():
            aligned = (
                align_rows(path, name, value, stored, run.network.shape) if value.ndim else value
            )
            run.optimiser.state[parameter][key] = aligned.to(device)
    return run


def _rules_to_resume(path: Path, about: dict[str, Any], games: list[Game]) -> list[Game]:
    """A built-in game may have changed since, and the user then has no way to name the old one."""
    # Loading the stored rules again fills in any keys that they were written without.
    stored = [load_game(rules) for rules in about["rules"]]
    if [game.settings for game in stored] == [game.settings for game in games]:
        return games
    names = ", ".join(about["games"])
    other = f"{path.parent} was trained on other rules ({names}, as they were then)"
    if [game.name for game in games] != about["games"] or not all(map(_is_built_in, games)):
        raise InputError(
            f"{other}. Give the same games and --set, or start a new run with --init {path.parent}."
        )
    warnings.warn(f"{other}, and carries on with those.", RulesWarning, stacklevel=2)
    for game, name in zip(stored, about["games"], strict=True):
        game.name = name
    return stored


def _is_built_in(game: Game) -> bool:
    return game.name in built_in_games() and game.settings == load_game(game.name).settings


def _prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def _under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.rpartition("/")[2]: tensor
        for name, tensor in tensors.items()
        if name.rpartition("/")[0] == prefix
    }
