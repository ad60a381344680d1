"""The Gymnasium entry points. They stand above `envs`, which cannot look an opponent up by name."""

from typing import Any

from salle import agents
from salle.envs.games import GameSource, load_family
from salle.envs.single_agent import SideEnv


def duel(
    rules: GameSource | None = None, opponent: agents.AgentSource = "tactician", **options: Any
) -> SideEnv:
    game = load_family("duel", rules)
    return SideEnv(game, agents.load(opponent, game), **options)


duel.metadata = SideEnv.metadata  # type: ignore[attr-defined]  # gymnasium.make looks for it here
