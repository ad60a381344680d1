"""Finding an agent by name, by file or in a user's module."""

import re
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent, OutsideAgent, RandomAgent
from salle.envs.errors import InputError, suggest
from salle.envs.game import Game
from salle.envs.games import GameSource, load_game

POLICY_FILE = "policy.safetensors"
YARDSTICK = "tactician"  # every game has this bot, and it is the strongest

AgentSource = Any  # a name, a path, an Agent, or an object with act()


def _bots(game: Game) -> Mapping[str, Callable[[str, Game, int | None], Agent]]:
    return import_module(f"salle.agents.{game.family}.bots").BOTS  # type: ignore[no-any-return]


def bot_names(game: GameSource) -> list[str]:
    return ["random", *_bots(load_game(game))]


def load(agent: AgentSource, game: GameSource, seed: int | None = None) -> Agent:
    """An agent for a game: a bot's name, a policy file, a run folder or `module:object`.

    An agent that was made for other rules is made again for these.
    """
    game = load_game(game)
    if isinstance(agent, Agent):
        return agent if agent.game is game else _for_other_rules(agent, game, seed)
    if not isinstance(agent, str | Path):
        return _outside(type(agent).__name__, agent, game)
    if isinstance(agent, str) and agent in bot_names(game):
        return _bots(game).get(agent, RandomAgent)(agent, game, seed)
    path = Path(agent)
    if re.fullmatch(r"[\w.]+:[\w.]+", str(agent)) and not path.exists():
        return _outside(str(agent), _import(str(agent)), game)
    if path.is_dir():
        path /= POLICY_FILE
    if path.exists() or path.suffix or len(path.parts) > 1:
        from salle.agents.policy import load_policy  # torch takes seconds to import

        return load_policy(path, game, str(agent), seed)
    raise InputError(
        f"Unknown agent '{agent}'. {suggest(str(agent), bot_names(game))} "
        "A policy file, a run folder or module:object will do too."
    )


def _for_other_rules(agent: Agent, game: Game, seed: int | None) -> Agent:
    if agent.game.settings == game.settings:
        return agent
    if agent.game.family != game.family:
        raise InputError(f"{agent.name} plays the {agent.game.family}, not the {game.family}.")
    return agent.for_game(game, seed)


def _outside(name: str, player: Any, game: Game) -> Agent:
    if isinstance(player, Agent):
        return load(player, game)
    if isinstance(player, type):
        raise InputError(f"{player.__name__} is a class. Give an instance of it.")
    if not callable(getattr(player, "act", None)):
        raise InputError(f"{name} is no agent: it must be an object with act(observation).")
    return OutsideAgent(name, game, player)


def _import(spec: str) -> Any:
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
