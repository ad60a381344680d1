"""What an agent would do in someone's place. It is shown only that seat's observations."""

import heapq
from collections.abc import Sequence
from math import prod

from salle.agents.agent import Agent, MixedAgent
from salle.envs.display.presenter import Presenter
from salle.envs.position import Position

Move = tuple[int, ...]  # the choices that make it up

HINTED_MOVES = 3
_MOST_BRANCHES = 24
_NEGLIGIBLE = 0.005


class Leanings:
    """How likely an agent is to make each move. One with no probabilities is sure of its pick."""

    def __init__(self, agent: Agent, presenter: Presenter, position: Position, seat: int):
        self._agent, self._presenter, self._position, self._seat = agent, presenter, position, seat
        self._known: dict[Move, dict[int, float]] = {}

    def chance_of(self, move: Sequence[int]) -> float:
        """Of a whole move, or of any that begins so."""
        return prod(self._after(tuple(move[:at])).get(move[at], 0.0) for at in range(len(move)))

    def favourites(self, most: int) -> list[Move]:
        """The likeliest whole moves, in order."""
        found: list[Move] = []
        frontier: list[tuple[float, Move]] = [(-1.0, ())]
        while frontier and len(found) < most:
            unlikeliness, start = heapq.heappop(frontier)
            if found and (-unlikeliness < _NEGLIGIBLE or len(self._known) > _MOST_BRANCHES):
                break
            following = self._after(start)
            for action, chance in following.items():
                heapq.heappush(frontier, (unlikeliness * chance, (*start, action)))
            if not following:
                found.append(start)
        return found

    def _after(self, start: Move) -> dict[int, float]:
        if start not in self._known:
            observation = self._presenter.next_choice(self._position, self._seat, start)
            if observation is None:
                self._known[start] = {}
            elif isinstance(self._agent, MixedAgent):
                chances = self._agent.probabilities(observation).tolist()
                self._known[start] = {action: p for action, p in enumerate(chances) if p > 0}
            else:
                self._known[start] = {self._agent.act(observation): 1.0}
        return self._known[start]
