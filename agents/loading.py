"""Finding an agent by name, by file or in a user's module."""

import re
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent, RandomAgent
from salle.agents.external.user_objects import adopt, import_object
from salle.agents.levels import LEVELS, level_file
from salle.agents.registry import AGENT_FAMILIES
from salle.envs.errors import InputError, suggest
from salle.envs.game import Game
from salle.envs.registry import GameSource, load_game

POLICY_FILE = "policy.safetensors"
SEARCH = "search"

AgentSource = Any  # a name, a path, an Agent, or a user's own player


def bot_names(game: GameSource) -> list[str]:
    """List the scripted bots of a game.

    Args:
        game: The rules, in any form that `load_game` takes.

    Returns:
        The names that `load` takes for them, with "random" first. The trained levels and "search"
        are not among them.

    Raises:
        InputError: The rules are not valid.
    """
    return ["random", *AGENT_FAMILIES[load_game(game).family].bots()]


def load(agent: AgentSource, game: GameSource, seed: int | None = None) -> Agent:
    """Find or make an agent for a game.

    Args:
        agent: A bot's name; a level ("novice", "adept" or "master"); "search" or "search:N"; a
            policy file or a run folder; an `Agent`; a player of your own, which is a function of a
            view, an object with `act`, or a MaskablePPO model; or "module:object", which imports
            one. A policy stored under the name of a level or of "search" takes precedence.
        game: The rules, in any form that `load_game` takes.
        seed: The seed of the agent's own random choices. None draws a fresh one.

    Returns:
        The agent. An `Agent` for these rules is returned as it is, and `seed` is ignored. One for
        other rules of the same game is made again for these.

    Raises:
        InputError: The agent is unknown, cannot be read, or cannot play this game.
    """
    game = load_game(game)
    if isinstance(agent, Agent):
        return agent if agent.game is game else _for_other_rules(agent, game, seed)
    if not isinstance(agent, str | Path):
        return adopt(agent, game, seed=seed)
    family = AGENT_FAMILIES[game.family]
    if isinstance(agent, str) and agent in bot_names(game):
        return family.bots().get(agent, RandomAgent)(agent, game, seed)
    path = Path(agent)
    if not _is_stored(path) and (named := re.fullmatch(rf"{SEARCH}(?::(-?\d+))?", str(agent))):
        return family.search()(str(agent), game, seed, int(named[1]) if named[1] else None)
    if agent in LEVELS and not _is_stored(path):
        path = level_file(game.family, agent)
    if re.fullmatch(r"[\w.]+:[\w.]+", str(agent)) and not path.exists():
        player = import_object(str(agent))
        is_ours = isinstance(player, Agent)
        return load(player, game, seed) if is_ours else adopt(player, game, str(agent), seed)
    if path.is_dir():
        path /= POLICY_FILE
    if path.exists() or path.suffix or len(path.parts) > 1:
        from salle.agents.neural.policy import load_policy  # torch takes seconds to import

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
