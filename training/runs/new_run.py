"""Starting a run: its first network, and the settings that suit it."""

import copy
from dataclasses import replace
from typing import Any, NamedTuple

import torch

from salle.agents.agent import Agent
from salle.agents.loading import AgentSource, bot_names, load
from salle.agents.neural.network import Network
from salle.agents.neural.own_network import NetworkSource, OwnNetwork
from salle.agents.neural.policy import OwnPolicy, Policy
from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.training.hyperparameters import Hyperparameters
from salle.training.runs.run import Budget, Run

DEFAULT_MINUTES = 3.0


class Start(NamedTuple):
    init: AgentSource | None
    network: NetworkSource | None
    device: torch.device


def new_run(
    games: list[Game],
    trainer: str | None,
    chosen: dict[str, Any],
    budget: Budget | None,
    seed: int | None,
    opponents: list[Agent],
    start: Start,
) -> Run:
    seed = check_seed(seed or 0)
    settings = Hyperparameters.for_game(games[0], is_warm=start.init is not None)
    if trainer == "sb3":
        if start.network is not None:
            raise InputError("Only the trainer ppo takes a network of your own.")
        settings.changed(chosen)
        for name in (
            "advice_prior",
            "advice_lapses",
            "unadvised",
            "generated",
            "sparring",
            "anchor",
        ):
            _refuse(chosen, name, "only the trainer ppo has this setting")
        opponents = opponents or [load(name, games[0]) for name in bot_names(games[0])]
    network: Network | OwnNetwork
    if start.network is None:
        network, settings = _salles(games[0], settings, chosen, seed, start.init)
    else:
        network, settings = _users(games, settings, chosen, seed, start.init, start.network)
    budget = budget or Budget(minutes=DEFAULT_MINUTES)
    return Run(games, trainer or "ppo", settings, budget, seed, network.to(start.device), opponents)


def _salles(
    game: Game, usual: Hyperparameters, chosen: dict[str, Any], seed: int, init: AgentSource | None
) -> tuple[Network, Hyperparameters]:
    settings = usual.changed(chosen)
    if init is None:
        network = Network.untrained(game, settings.width, seed)
    elif isinstance(agent := load(init, game), Policy):
        network = copy.deepcopy(agent.network).requires_grad_()
    elif isinstance(agent, OwnPolicy):
        raise InputError(
            f"To start from {agent.name}, give its folder, and its class as --network."
        )
    else:
        raise InputError(
            f"--init needs a policy file or a run folder; {agent.name} has no weights."
        )
    if chosen.get("width", width := network.shape.width) != width:
        raise InputError(
            f"width={chosen['width']}: the network to start from has a width of {width}."
        )
    if 1 in (settings.unadvised, settings.advice_lapses):  # then it needs none in play either
        network.advice.data.zero_()
    return network, replace(settings, width=width)


def _users(
    games: list[Game],
    usual: Hyperparameters,
    chosen: dict[str, Any],
    seed: int,
    init: AgentSource | None,
    source: NetworkSource,
) -> tuple[OwnNetwork, Hyperparameters]:
    network = OwnNetwork.of(source, games[0], seed)
    if not any(each.requires_grad for each in network.parameters()):
        raise InputError(f"{network.class_name} has no weights to train.")
    if init is not None:
        agent = load(init, games[0], network=source)
        assert isinstance(agent, OwnPolicy)
        network.load_state_dict(agent.network.state_dict())
    for game in games[1:]:
        network.check(game)
    for name in ("width", "weight_decay"):
        _refuse(chosen, name, "only Salle's own network has this setting")
    if not network.fits_any_rules:
        _refuse(chosen, "generated", "sizes differ between games, so forward must take `game`")
    settings = usual.for_own_network(network.takes_advice).changed(chosen)
    return network, settings


def _refuse(chosen: dict[str, Any], name: str, reason: str) -> None:
    if chosen.get(name):
        raise InputError(f"{name}={chosen[name]}: {reason}.")
