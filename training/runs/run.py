"""A training run: everything that a checkpoint holds."""

import math
from dataclasses import dataclass, field

from salle.agents.agent import Agent
from salle.agents.neural.network import Network
from salle.agents.neural.own_network import OwnNetwork
from salle.agents.neural.policy import OwnPolicy, Policy
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.training.hyperparameters import Hyperparameters
from salle.training.optimiser import Optimiser
from salle.training.process_group import ALONE, ProcessGroup
from salle.training.results import CurvePoint, RunSummary


@dataclass(frozen=True)
class Budget:
    """Exactly one is set. A budget of steps gives the same policy each time on one machine."""

    steps: int | None = None
    minutes: float | None = None

    @classmethod
    def of(cls, steps: int | None, minutes: float | None) -> "Budget | None":
        """From a user's options, checked. None if neither is given."""
        if steps is None and minutes is None:
            return None
        if steps is not None and minutes is not None:
            raise InputError("Give --steps or --minutes, not both.")
        for name, amount in (("steps", steps), ("minutes", minutes)):
            if amount is not None and not 0 < amount < math.inf:
                raise InputError(f"--{name} must be above 0, not {amount}.")
        return cls(None if steps is None else math.ceil(steps), minutes)


@dataclass
class Run:
    games: list[Game]
    trainer: str
    settings: Hyperparameters
    budget: Budget
    seed: int
    network: Network | OwnNetwork
    opponents: list[Agent]
    snapshots: list[Agent] = field(default_factory=list)  # past selves, played as opponents too
    steps: int = 0
    seconds: float = 0.0
    curve: list[CurvePoint] = field(default_factory=list)
    episodes: int = 0  # games finished in training
    processes: ProcessGroup = ALONE  # not kept: a run may be resumed by more processes or fewer

    def __post_init__(self) -> None:
        self.optimiser = Optimiser(self.network, self.settings.weight_decay)

    @property
    def progress(self) -> float:
        if self.budget.steps:
            return min(1.0, self.steps / self.budget.steps)
        return min(1.0, self.seconds / 60 / (self.budget.minutes or 1))

    def policy(self, name: str = "policy") -> Policy | OwnPolicy:
        if isinstance(self.network, OwnNetwork):
            return OwnPolicy(name, self.games[0], self.network)
        return Policy(name, self.games[0], self.network)

    def summary(self) -> RunSummary:
        """The work done and how, as plain data."""
        return {
            "games": [game.name for game in self.games],
            "rules": [game.settings for game in self.games],
            "trainer": self.trainer,
            "opponents": [agent.name for agent in self.opponents],
            # How often it met the bots, which its scores against them should be read with.
            "sparring": self.settings.sparring * (not self.opponents),
            "seed": self.seed,
            "steps": self.steps,
            "seconds": self.seconds,
            "curve": self.curve,
        }
