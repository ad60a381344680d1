"""Bots and trained policies. Torch is imported only when a policy is loaded."""

from salle.agents.agent import Agent, MixedAgent
from salle.agents.loading import AgentSource, bot_names, load
from salle.agents.onnx.exporting import export
from salle.agents.onnx.results import ExportResult

__all__ = ["Agent", "AgentSource", "ExportResult", "MixedAgent", "bot_names", "export", "load"]
