"""Finding an agent by name, by file or in a user's module."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from salle.agents.agent import Agent, MixedAgent, RandomAgent
from salle.agents.external.user_objects import adopt, import_object
from salle.agents.levels import LEVELS, level_file
from salle.agents.levels.blend import Blend
from salle.agents.registry import AGENT_FAMILIES
from salle.envs.errors import InputError, suggest
from salle.envs.game import Game
from salle.envs.registry import GameSource, load_game

if TYPE_CHECKING:
    from salle.agents.neural.own_network import NetworkSource

POLICY_FILE = "policy.safetensors"
SEARCH = "search"
_AT_STRENGTH = re.compile(r"(|.*[-/\\])master(\.safetensors)?:(?![^\W\d])([^:/\\]*)")
_WITH_NETWORK = re.compile(r"(.+)@([\w.]+:[\w.]+)")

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


def load(
    agent: AgentSource,
    game: GameSource,
    seed: int | None = None,
    *,
    network: "NetworkSource | None" = None,
) -> Agent:
    """Find or make an agent for a game.

    Args:
        agent: A bot's name; a level ("novice", "adept" or "master"); a strength between the first
            and the last, such as "master:0.3"; "search" or "search:N"; a policy file or a run
            folder; an `Agent`; a player of your own, which is a function of a
            view, an object with `act` or `act_batch`, or a MaskablePPO model; or "module:object",
            which imports one. A policy stored under the name of a level or of "search" takes
            precedence.
        game: The rules, in any form that `load_game` takes.
        seed: The seed of the agent's own random choices. None draws a fresh one.
        network: For a run that trained a network of your own: what `train` was given as `network`.
            "FOLDER@module:Class", as the `agent`, says the same in one text.

    Returns:
        The agent. An `Agent` for these rules is returned as it is, and `seed` is ignored. One for
        other rules of the same game is made again for these.

    Raises:
        InputError: The agent is unknown, cannot be read, or cannot play this game.
    """
    game = load_game(game)
    if network is not None:
        return _with_own_network(agent, game, seed, network)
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
    if (named := _WITH_NETWORK.fullmatch(str(agent))) and not path.exists():
        own = _with_own_network(named[1], game, seed, named[2])
        own.name = named[0]
        return own
    if (named := _AT_STRENGTH.fullmatch(str(agent))) and not _is_stored(path):
        return _at_strength(named, game, seed)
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


def _with_own_network(
    agent: AgentSource, game: Game, seed: int | None, network: "NetworkSource"
) -> Agent:
    from salle.agents.neural.policy import load_own_policy  # torch takes seconds to import

    if not isinstance(agent, str | Path):
        raise InputError(f"A network goes with a policy file or a run folder, not with {agent!r}.")
    path = Path(agent, POLICY_FILE) if Path(agent).is_dir() else Path(agent)
    return load_own_policy(path, game, str(agent), seed, network)


def _at_strength(named: re.Match[str], game: Game, seed: int | None) -> Agent:
    """The two files that `make_levels` wrote for a user's rules can be named in the same way."""
    prefix, suffix, typed = named.groups("")
    if not (re.fullmatch(r"\d+\.?\d*|\.\d+", typed) and float(typed) <= 1):
        raise InputError(f"{named[0]}: a strength is a number from 0 to 1, such as master:0.3.")
    weak, strong = (load(f"{prefix}{level}{suffix}", game) for level in (LEVELS[0], LEVELS[-1]))
    assert isinstance(weak, MixedAgent)
    assert isinstance(strong, MixedAgent)
    return Blend(named[0], weak, strong, float(typed), seed)


def _is_stored(path: Path) -> bool:
    """A user's own policy keeps its name when Salle comes to use that name too."""
    return path.is_file() or (path / POLICY_FILE).is_file()


def _for_other_rules(agent: Agent, game: Game, seed: int | None) -> Agent:
    if agent.game.settings == game.settings:
        return agent
    if agent.game.family != game.family:
        raise InputError(f"{agent.name} plays the {agent.game.family}, not the {game.family}.")
    return agent.for_game(game, seed)
