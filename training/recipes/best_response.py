"""Training a counter to one agent: a fresh start, a warm one, then more of the better."""

import logging
import math
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent
from salle.agents.arena import play_pairs, scores_of
from salle.agents.levels import LEVELS
from salle.agents.loading import POLICY_FILE, load
from salle.agents.neural.policy import Policy, load_policy
from salle.envs.core.chance import derive
from salle.training.api import train
from salle.training.hyperparameters import COLDEST
from salle.training.results import CounterStage, CounterTraining
from salle.training.runs.folders import check_folder
from salle.training.runs.run import Budget
from salle.training.settings import Settings

_SHARES = {"fresh": 0.2, "warm": 0.2, "further": 0.6}  # of the budget
_TRIALS = 1 << 43  # a key that keeps the trials' games apart from a match's on this seed
_logger = logging.getLogger("salle")


def train_counter(
    target: Agent, budget: Budget, folder: Path, trial_pairs: int, seed: int, **options: Any
) -> tuple[Policy, CounterTraining]:
    """The policy that did best in trial games, and how it was made. Each stage has a subfolder.

    The warm start is from the target's own weights, or else from the strongest shipped level.
    """
    game = target.game
    for name in _SHARES:
        check_folder(folder / name, resume=False, overwrite=options["overwrite"])
    stages: dict[str, CounterStage] = {}

    def stage(name: str, init: Agent | None) -> None:
        start = init.name if init else "nothing"
        _logger.info(
            "Training a counter from %s (%.0f%% of the budget)", start, 100 * _SHARES[name]
        )
        run = train(
            game,
            out=folder / name,
            steps=budget.steps and math.ceil(budget.steps * _SHARES[name]),
            minutes=budget.minutes and budget.minutes * _SHARES[name],
            seed=int(derive(seed, len(stages))),
            opponent=target,
            init=init,
            settings=Settings(last_temperature=COLDEST),
            **options,
        )
        results = play_pairs(game, (policy(name), target), trial_pairs, derive(seed, _TRIALS))
        score = float(scores_of(results).mean())
        stages[name] = {
            "from": start,
            "trial_score": score,
            "steps": run["steps"],
            "seconds": run["seconds"],
        }

    def policy(name: str) -> Policy:
        return load_policy(folder / name / POLICY_FILE, game, f"the {name} counter")

    def leader() -> str:
        return max(stages, key=lambda name: stages[name]["trial_score"])

    stage("fresh", None)
    stage("warm", target if isinstance(target, Policy) else load(LEVELS[-1], game))
    stage("further", policy(leader()))
    return policy(leader()), {
        "steps": sum(each["steps"] for each in stages.values()),
        "seconds": sum(each["seconds"] for each in stages.values()),
        "chosen": leader(),
        "stages": stages,
    }
