"""The parts of the duel's agents that the rest of Salle asks for."""

from typing import TYPE_CHECKING

from salle.agents.family import AgentFamily, Bots, CompiledMatches
from salle.agents.search import SearchAgent

if TYPE_CHECKING:
    from salle.agents.levels import Recipe
    from salle.agents.neural.features import FeatureExtractor


def _bots() -> Bots:
    from salle.agents.duel.bots import BOTS

    return BOTS


def _search() -> type[SearchAgent]:
    from salle.agents.duel.search.agent import Search

    return Search


def _feature_extractor() -> type["FeatureExtractor"]:
    from salle.agents.duel.features import DuelFeatureExtractor

    return DuelFeatureExtractor


def _levels_recipe() -> "Recipe":
    from salle.agents.levels.duel import RECIPE

    return RECIPE


def _compiled_matches() -> CompiledMatches:
    from salle.agents.duel.compiled_matches import play_bots

    return play_bots


DUEL_AGENTS = AgentFamily(_bots, _search, _feature_extractor, _levels_recipe, _compiled_matches)
