"""What a trainer must do, and what it is given to do it with."""

import math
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


class Learner(ABC):
    """Improves a run's network. All that must survive a kill is kept in the run, not here."""

    def __init__(self, run: Run):
        self.run = run
        self.games = run.games
        self.settings = run.settings
        self.network = run.network
        self.optimiser = run.optimiser
        self.device: torch.device = run.network.temperature.device
        self.prepare()

    def share_of(self, game: Game, rule_sets: int, most_cells: int) -> tuple[int, int]:
        """The games and the steps of one rule set in a round of so many.

        Every seat gets as many decisions as in the run's first rule set, so more seats mean fewer
        games. So do more observations than can be kept.
        """
        settings, seats = self.settings, len(game.seats)
        steps = math.ceil(settings.num_steps * seats / len(self.games[0].seats))
        games = settings.num_envs * settings.num_steps // steps
        if effort_of(game) > 1:
            games = min(games, most_cells // (game.layout.size * (steps + seats)))
        return max(2, games // rule_sets), steps

    @abstractmethod
    def prepare(self) -> None: ...

    @contextmanager
    def running(self) -> Iterator[None]:
        """The context in which `improve` is called."""
        with torch_within_cores(), working_on(self.device):
            yield

    @abstractmethod
    def improve(self, seconds_left: float) -> tuple[int, dict[str, float]]:
        """One round of play and learning, cut short if it would outlast the run.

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
