"""What a trainer must do, and what it is given to do it with."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from salle.agents.agent import Agent
from salle.agents.arena import effort_of
from salle.agents.loading import load
from salle.agents.threads import torch_within_cores
from salle.envs.core.chance import derive
from salle.envs.game import Game
from salle.training.devices import working_on
from salle.training.runs.run import Run

_MOST_CELLS = 1 << 25  # of observations kept for one round, so that a large scenario fits in memory


class Learner(ABC):
    """Improves a run's network. All that must survive a kill is kept in the run, not here."""

    def __init__(self, run: Run):
        self.run = run
        self.games = run.games
        self.settings = run.settings
        self.network = run.network
        self.optimiser = run.optimiser
        self.device: torch.device = run.network.scalars.device
        self.games_each = min(self.share_of(game, len(self.games)) for game in self.games)
        self.prepare()

    def share_of(self, game: Game, rule_sets: int) -> int:
        """How many of these games to play at once, in a round of so many rule sets."""
        affordable = _MOST_CELLS // (game.layout.size * (self.settings.num_steps + len(game.seats)))
        games = (
            min(self.settings.num_envs, affordable)
            if effort_of(game) > 1
            else self.settings.num_envs
        )
        return max(2, games // rule_sets)

    @abstractmethod
    def prepare(self) -> None: ...

    @contextmanager
    def running(self) -> Iterator[None]:
        """The context in which `improve` is called."""
        with torch_within_cores(), working_on(self.device):
            yield

    @abstractmethod
    def improve(self, progress: float) -> tuple[int, dict[str, float]]:
        """One round of play and learning, at a point from 0 to 1 of the run.

        Returns the number of decisions that the network made, and figures to log.
        """

    def seed_for(self, purpose: str, index: int = 0, shared: bool = False) -> int:
        """Different after a resume, so that the same games are not played again.

        It is also different in each process of a run, unless it is `shared`.
        """
        keys = [zlib.crc32(purpose.encode()), index, self.run.steps]
        keys += [] if shared or self.run.processes.is_leader else [self.run.processes.rank]
        return int(derive(self.run.seed, *keys)) % 2**32

    def opponents_for(self, game: Game) -> list[Agent]:
        return [load(agent, game) for agent in (*self.run.opponents, *self.run.snapshots)]
