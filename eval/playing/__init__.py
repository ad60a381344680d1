"""A person against an agent: the games, hints and reviews that a page or a terminal shows."""

from salle.eval.playing.human_game import HumanGame, StaleMoveError
from salle.eval.playing.session import Session

__all__ = ["HumanGame", "Session", "StaleMoveError"]
