"""The agents of each game, by the name of its family."""

from salle.agents.duel.family import DUEL_AGENTS
from salle.agents.skirmish.family import SKIRMISH_AGENTS

AGENT_FAMILIES = {"duel": DUEL_AGENTS, "skirmish": SKIRMISH_AGENTS}
BASELINE_BOT = "tactician"  # every game has this bot, and it is the strongest of the scripted ones
