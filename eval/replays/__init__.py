"""Replays: recording a game, its file, and the ways to show it."""

from salle.eval.replays.files import load_replay, save_replay
from salle.eval.replays.html import embed_replay, replay_page, viewer_assets
from salle.eval.replays.outputs import replay
from salle.eval.replays.recording import record_replay
from salle.eval.replays.transcripts import transcript

__all__ = [
    "embed_replay",
    "load_replay",
    "record_replay",
    "replay",
    "replay_page",
    "save_replay",
    "transcript",
    "viewer_assets",
]
