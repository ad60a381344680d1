"""The parts of the skirmish's agents that the rest of Salle asks for."""

from typing import TYPE_CHECKING

from salle.agents.family import AgentFamily, Bots
from salle.agents.search import SearchAgent

if TYPE_CHECKING:
    from salle.agents.levels import Recipe
    from salle.agents.neural.features import FeatureExtractor


def _bots() -> Bots:
    from salle.agents.skirmish.bots import BOTS

    return BOTS


def _search() -> type[SearchAgent]:
    from salle.agents.skirmish.search.agent import Search

    return Search


def _feature_extractor() -> type["FeatureExtractor"]:
    from salle.agents.skirmish.features import SkirmishFeatureExtractor

    return SkirmishFeatureExtractor


def _levels_recipe() -> "Recipe":
    from salle.agents.levels.skirmish import RECIPE

    return RECIPE


SKIRMISH_AGENTS = AgentFamily(_bots, _search, _feature_extractor, _levels_recipe)
