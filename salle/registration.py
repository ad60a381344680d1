"""The Gymnasium entry points. They stand above `envs`, which cannot look an opponent up by name."""

from typing import Any

from salle import agents
from salle.envs.adapters.gymnasium_env import SideEnv
from salle.envs.game import Game
from salle.envs.registry import GameSource, load_family


def duel(
    rules: GameSource | None = None, opponent: agents.AgentSource = "tactician", **options: Any
) -> SideEnv:
    return _against(load_family("duel", rules), opponent, options)


def skirmish(
    rules: GameSource | None = None, opponent: agents.AgentSource = "tactician", **options: Any
) -> SideEnv:
    return _against(load_family("skirmish", rules), opponent, options)


def _against(game: Game, opponent: agents.AgentSource, options: dict[str, Any]) -> SideEnv:
    return SideEnv(game, opponent, load_agent=agents.load, **options)


# gymnasium.make looks for it here.
duel.metadata = skirmish.metadata = SideEnv.metadata  # type: ignore[attr-defined]
