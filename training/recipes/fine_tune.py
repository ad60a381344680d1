"""Short runs in memory that fit a trained network to new rules, handicaps or a fixed opponent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from salle.agents.agent import Agent
from salle.agents.neural.features import FeatureExtractor
from salle.agents.neural.network import Network
from salle.envs.batching import Batch
from salle.envs.game import Game
from salle.training.devices import device_named
from salle.training.hyperparameters import COLDEST, Hyperparameters
from salle.training.loop import drive_in_memory
from salle.training.ppo.learner import PPO
from salle.training.recipes.bans import Handicap, with_flags
from salle.training.runs.run import Budget, Run


class Adapted(NamedTuple):
    network: Network
    steps: int


def adapt(
    network: Network,
    handicaps: Sequence[Handicap],
    budget: Budget,
    seed: int,
    *,
    opponent: Agent | None = None,
    device: str = "auto",
) -> Adapted:
    """One copy of the network plays both sides under all the handicaps, so both sides adapt.

    Whatever it gains or loses in general skill, it does so for both, and that cancels in a score.
    """
    warm = Hyperparameters.for_game(handicaps[0].game, is_warm=True)
    settings = replace(warm, anchor=0.0)
    flags = dict.fromkeys(each.flag for each in handicaps if each.flag)
    adapted = with_flags(network, list(flags))
    run = Run(
        games=[each.game for each in handicaps],
        trainer="ppo",
        settings=replace(settings, last_temperature=COLDEST) if opponent else settings,
        budget=budget,
        seed=seed,
        network=adapted.to(device_named(device)),
        opponents=[opponent] if opponent else [],
    )
    drive_in_memory(_HandicappedPPO(run, handicaps))
    run.network.temperature.fill_(run.settings.last_temperature)  # a short run may stop above it
    return Adapted(adapted.cpu(), run.steps)


class _HandicappedPPO(PPO):
    def __init__(self, run: Run, handicaps: Sequence[Handicap]):
        self._handicaps = handicaps
        super().__init__(run)

    def _stage(
        self, game: Game, own: int | None, size: int, seed: int
    ) -> tuple[Batch, FeatureExtractor]:
        handicap = Handicap(game) if own is None else self._handicaps[own]
        assert isinstance(self.network, Network)
        return handicap.batch(size, seed), handicap.extractor(self.network)
