"""A policy as the judge of who is ahead."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from salle.agents.loading import AgentSource, load
from salle.envs.errors import InputError
from salle.envs.game import Game, Observation
from salle.envs.records import Doubles, Floats, Mask

if TYPE_CHECKING:
    from salle.agents.neural.policy import Policy

STRONGEST = "master"  # of the agents that can estimate a score


def load_judge(game: Game, judge: AgentSource = STRONGEST) -> "Policy":
    """The default is the shipped level, even if the user has a run of that name."""
    from salle.agents.neural.policy import Policy, load_level  # torch takes seconds to import

    agent = load_level(STRONGEST, game) if judge == STRONGEST else load(judge, game)
    if not isinstance(agent, Policy):
        raise InputError(f"{agent.name} cannot estimate a score. Name a level or a policy.")
    return agent


def scores_at(judge: "Policy", observations: Sequence[Observation]) -> Doubles:
    """From 0 to 1, for the side of each observer. It is surest when that seat is to act."""
    return np.asarray((judge.value_batch(*stacked(observations)).astype(float) + 1) / 2)


def stacked(observations: Sequence[Observation]) -> tuple[Floats, Mask]:
    rows = np.stack([each["observation"] for each in observations])
    return rows, np.stack([each["action_mask"] for each in observations])
