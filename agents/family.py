"""The record by which a game names the parts of its agents."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from salle.agents.agent import Agent
from salle.agents.search import SearchAgent
from salle.envs.game import Game
from salle.envs.records import Array

if TYPE_CHECKING:
    from salle.agents.levels import Recipe
    from salle.agents.neural.features import FeatureExtractor

Bots = Mapping[str, Callable[[str, Game, int | None], Agent]]  # each takes a name, game and seed
CompiledMatches = Callable[[Game, tuple[Agent, Agent], int, int, int, Array], Array | None]


class AgentFamily(NamedTuple):
    """Each part is a function that imports it, so that bots can play without loading torch."""

    bots: Callable[[], Bots]
    search: Callable[[], type[SearchAgent]]
    feature_extractor: Callable[[], type["FeatureExtractor"]]
    levels_recipe: Callable[[], "Recipe"]
    # A loop that plays the family's own bots faster than the arena does, with the same results.
    compiled_matches: Callable[[], CompiledMatches] | None = None
