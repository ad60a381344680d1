"""Bots and trained policies. Torch is imported only when a policy is loaded."""

from salle.agents.advisor import advice
from salle.agents.agent import Agent, MixedAgent
from salle.agents.loading import AgentSource, bot_names, load
from salle.agents.onnx.exporting import export
from salle.agents.onnx.results import ExportResult

__all__ = [
    "Agent",
    "AgentSource",
    "ExportResult",
    "MixedAgent",
    "advice",
    "bot_names",
    "export",
    "load",
]
