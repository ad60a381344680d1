"""Users' own players as agents."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent, OutsideAgent
from salle.envs.errors import InputError, suggest
from salle.envs.game import Game


def adopt(player: Any, game: Game, name: str | None = None) -> Agent:
    name = name or type(player).__name__
    if isinstance(player, type):
        raise InputError(f"{player.__name__} is a class. Give an instance of it.")
    if not callable(getattr(player, "act", None)):
        raise InputError(f"{name} is no agent: it must be an object with act(observation).")
    return OutsideAgent(name, game, player)


def import_object(spec: str) -> Any:
    """What `module:object` names."""
    module, _, attributes = spec.partition(":")
    sys.path.append(str(Path.cwd()))  # an installed command does not look there by itself
    try:
        found = import_module(module)
    except (ModuleNotFoundError, TypeError) as error:
        raise InputError(f"{spec}: cannot be imported ({error}).") from None
    finally:
        sys.path.remove(str(Path.cwd()))
    for name in attributes.split("."):
        if not hasattr(found, name):
            public = [known for known in dir(found) if not known.startswith("_")]
            raise InputError(f"{spec}: there is no '{name}'. {suggest(name, public)}")
        found = getattr(found, name)
    return found
