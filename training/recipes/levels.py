"""`make_levels`: training the shipped opponents afresh."""

import logging
import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from salle.agents.levels import LEVELS, Polish, level_file
from salle.agents.neural.policy import load_policy, save_policy
from salle.agents.registry import AGENT_FAMILIES
from salle.envs.errors import InputError, require_choice
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.training.api import train
from salle.training.hyperparameters import Hyperparameters
from salle.training.results import LevelRecord, LevelResult, TrainingResult
from salle.training.runs.folders import checkpoint_in
from salle.training.settings import Settings

_logger = logging.getLogger("salle")


def make_levels(
    family: str,
    levels: str | Sequence[str] = LEVELS,
    *,
    out: str | Path = "runs/levels",
    scale: float = 1.0,
    overwrite: bool = False,
    device: str = "auto",
    progress: bool = False,
) -> dict[str, LevelResult]:
    """Train a game's levels afresh, by the recipe of the shipped ones.

    Each level has a run folder beside its file, from which a repeated call carries on. The shipped
    files are not replaced.

    Args:
        family: Either "duel" or "skirmish".
        levels: Any of "novice", "adept" and "master". By default all three are made.
        out: The folder in which each is written, as FAMILY-LEVEL.safetensors.
        scale: What the recipe's steps of training are multiplied by.
        overwrite: Whether to replace a level in `out` that no run folder there made.
        device: The torch device. "auto" takes a GPU if there is one.
        progress: Whether to show progress on stderr.

    Returns:
        For each level, its file and the work that went into it.

    Raises:
        InputError: The family, a level or the scale is not valid, or `out` cannot be used.
        RunError: Training diverged.
    """
    require_choice("game", family, list(AGENT_FAMILIES))
    levels = [levels] if isinstance(levels, str) else list(levels)
    for level in levels:
        require_choice("level", level, LEVELS)
    if not 0 < scale < math.inf:
        raise InputError(f"--scale must be above 0, not {scale}.")
    files = {level: level_file(family, level, Path(out)) for level in levels}
    # A file with a run folder is that run's own, and is brought up to date as it carries on.
    Outputs((f for f in files.values() if not checkpoint_in(f.with_suffix("")).exists()), overwrite)
    recipe = AGENT_FAMILIES[family].levels_recipe()
    made: dict[str, LevelResult] = {}
    games = recipe.training_mix()
    options: dict[str, Any] = {"device": device, "progress": progress}
    for level, file in files.items():
        _logger.info("Making %s", level)
        folder = file.with_suffix("")
        # In full, so that a polishing run takes nothing from the defaults for a warm start.
        settings = Settings(**asdict(Hyperparameters.for_game(games[0])) | recipe.settings[level])
        runs = [_train(games, folder, recipe.steps[level] * scale, settings=settings, **options)]
        for polish in recipe.polish if level == LEVELS[-1] else ():
            runs.append(_polished(runs[-1]["policy"], polish, settings, scale, **options))
        # The rule sets would take up more of the file than the weights do.
        record: LevelRecord = {
            "trainer": runs[0]["trainer"],
            "imitation": runs[0]["imitation"],
            "sparring": runs[0]["sparring"],
            "seed": runs[0]["seed"],
            "steps": sum(run["steps"] for run in runs),
        }
        network = load_policy(Path(runs[-1]["policy"]), games[0], level).network
        save_policy(file, network, family, record)
        seconds = sum(run["seconds"] for run in runs)
        made[level] = {**record, "policy": str(file), "seconds": seconds}
    return made


def _polished(
    policy: str, polish: Polish, settings: Settings, scale: float, **options: Any
) -> TrainingResult:
    options["settings"] = replace(settings, imitation=0.0, **polish.settings)
    folder, steps = Path(policy).parent / "polish", polish.steps * scale
    return _train(
        polish.training_mix(), folder, steps, policy, opponent=polish.opponents, **options
    )


def _train(
    games: list[Game], folder: Path, steps: float, init: str | None = None, **options: Any
) -> TrainingResult:
    resume = checkpoint_in(folder).exists()
    options |= {"resume": resume, "init": None if resume else init}
    return train(games, out=folder, steps=math.ceil(steps), **options)
