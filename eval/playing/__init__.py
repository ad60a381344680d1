"""A person against an agent: the games, hints and reviews that a page or a terminal shows."""

from salle.eval.playing.session import Session
from salle.eval.playing.sitting import Sitting, StaleMoveError

__all__ = ["Session", "Sitting", "StaleMoveError"]
