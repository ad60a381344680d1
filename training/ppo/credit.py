"""What a rollout needs from a way of crediting its decisions with what followed them."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from salle.envs.records import Floats, Ints

OPEN = -1  # the successor of what nothing has followed yet
FINAL = -2  # and of what the end of its game followed


class Judgement(NamedTuple):
    """Its arrays have an entry for each decision, which means nothing for those not `judged`."""

    judged: Ints
    advantages: Floats
    returns: Floats  # what the values should have been


class Credit(ABC):
    """It numbers the decisions in one batch of games from 0, in the order that it is told them."""

    @abstractmethod
    def note_decisions(self, rows: Ints, values: Floats) -> None:
        """The network has decided in these rows of the batch, which has not yet been stepped."""

    @abstractmethod
    def note_step(self) -> None:
        """The batch has been stepped."""

    @abstractmethod
    def judge(self, gae_lambda: float) -> Judgement:
        """Generalised advantage estimation, undiscounted."""

    @abstractmethod
    def keep_open_decisions(self, most: int) -> Ints:
        """Forget the judged decisions. Returns the old numbers of the rest, in their new order.

        There is always room for one decision a seat.
        """
