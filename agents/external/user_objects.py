"""Users' own players as agents."""

import inspect
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent
from salle.agents.external.outside_agent import OutsideAgent, has_method
from salle.agents.external.strategies import MixedOutsideAgent, Strategy, only_parameter
from salle.agents.external.with_memory import CopiedAgent, RecurrentAgent
from salle.envs.errors import InputError, suggest
from salle.envs.game import Game


def adopt(player: Any, game: Game, name: str | None = None, seed: int | None = None) -> Agent:
    """A function of a view, an object that acts or gives probabilities, or a MaskablePPO model."""
    if isinstance(player, type):
        raise InputError(f"{player.__name__} is a class. Give an instance of it.")
    name = name or (player.__name__ if inspect.isroutine(player) else type(player).__name__)
    if has_method(player, "initial_state"):
        return RecurrentAgent(name, game, player, seed)
    agent = _forgetful(player, game, name, seed)
    if isinstance(agent, OutsideAgent) and has_method(player, "reset"):
        return CopiedAgent(agent, player, seed)
    return agent


def _forgetful(player: Any, game: Game, name: str, seed: int | None) -> Agent:
    if only_parameter(getattr(player, "probabilities", None)) is not None:
        return MixedOutsideAgent(name, game, player, seed)
    if has_method(player, "act") or has_method(player, "act_batch"):
        return OutsideAgent(name, game, player, seed)
    if any(kind.__module__.startswith("stable_baselines3.") for kind in type(player).__mro__):
        from salle.agents.external.sb3_model import Sb3Model  # torch takes seconds to import

        return Sb3Model(name, game, player, seed)
    if only_parameter(player) is not None:
        return Strategy(name, game, player, seed)
    raise InputError(
        f"{name} is no agent: it must be an object with act(observation) or "
        "act_batch(observations, masks), a function strategy(view) of one argument, or a "
        "MaskablePPO model."
    )


def import_object(spec: str) -> Any:
    """What `module:object` names."""
    module, _, attributes = spec.partition(":")
    sys.path.append(str(Path.cwd()))  # an installed command does not look there by itself
    try:
        found = import_module(module)
    except (ModuleNotFoundError, TypeError) as error:
        hint = " Leave out the .py." if module.endswith(".py") else ""
        raise InputError(f"{spec}: cannot be imported ({error}).{hint}") from None
    finally:
        sys.path.remove(str(Path.cwd()))
    for name in attributes.split("."):
        if not hasattr(found, name):
            public = [known for known in dir(found) if not known.startswith("_")]
            raise InputError(f"{spec}: there is no '{name}'. {suggest(name, public)}")
        found = getattr(found, name)
    return found
