"""Finding an agent by name, by file or in a user's module."""

import re
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent, RandomAgent
from salle.agents.levels import LEVELS, level_file
from salle.agents.outside import adopt, import_object
from salle.envs.errors import InputError, suggest
from salle.envs.game import Game
from salle.envs.games import GameSource, load_game

POLICY_FILE = "policy.safetensors"
YARDSTICK = "tactician"  # every game has this bot, and it is the strongest of the scripted ones
SEARCH = "search"

AgentSource = Any  # a name, a path, an Agent, or a user's own player


def _bots(game: Game) -> Mapping[str, Callable[[str, Game, int | None], Agent]]:
    return import_module(f"salle.agents.{game.family}.bots").BOTS  # type: ignore[no-any-return]


def bot_names(game: GameSource) -> list[str]:
    """The scripted bots."""
    return ["random", *_bots(load_game(game))]


def load(agent: AgentSource, game: GameSource, seed: int | None = None) -> Agent:
    """An agent for a game: a bot or level, a policy file, a run folder or `module:object`.

    An agent that was made for other rules is made again for these.
    """
    game = load_game(game)
    if isinstance(agent, Agent):
        return agent if agent.game is game else _for_other_rules(agent, game, seed)
    if not isinstance(agent, str | Path):
        return adopt(agent, game, seed=seed)
    if isinstance(agent, str) and agent in bot_names(game):
        return _bots(game).get(agent, RandomAgent)(agent, game, seed)
    path = Path(agent)
    if not _is_stored(path) and (named := re.fullmatch(rf"{SEARCH}(?::(-?\d+))?", str(agent))):
        search = import_module(f"salle.agents.{game.family}.search").Search
        return search(str(agent), game, seed, named[1] and int(named[1]))  # type: ignore[no-any-return]
    if agent in LEVELS and not _is_stored(path):
        path = level_file(game.family, agent)
    if re.fullmatch(r"[\w.]+:[\w.]+", str(agent)) and not path.exists():
        player = import_object(str(agent))
        is_ours = isinstance(player, Agent)
        return load(player, game, seed) if is_ours else adopt(player, game, str(agent), seed)
    if path.is_dir():
        path /= POLICY_FILE
    if path.exists() or path.suffix or len(path.parts) > 1:
        from salle.agents.policy import load_policy  # torch takes seconds to import

        return load_policy(path, game, str(agent), seed)
    raise InputError(
        f"Unknown agent '{agent}'. {suggest(str(agent), [*bot_names(game), SEARCH, *LEVELS])} "
        "A policy file, a run folder or module:object will do too."
    )


def _is_stored(path: Path) -> bool:
    """A user's own policy keeps its name when Salle comes to use that name too."""
    return path.is_file() or (path / POLICY_FILE).is_file()


def _for_other_rules(agent: Agent, game: Game, seed: int | None) -> Agent:
    if agent.game.settings == game.settings:
        return agent
    if agent.game.family != game.family:
        raise InputError(f"{agent.name} plays the {agent.game.family}, not the {game.family}.")
    return agent.for_game(game, seed)
