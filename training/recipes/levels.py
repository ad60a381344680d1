"""`make_levels`: training the shipped opponents afresh, or three for a user's own rules."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from salle.agents.levels import LEVELS, Stage, level_file
from salle.agents.neural.policy import Policy, load_policy, save_policy
from salle.agents.registry import AGENT_FAMILIES
from salle.envs.errors import InputError, require_choice
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.envs.registry import GameSource, load_game
from salle.training.api import train
from salle.training.results import LevelRecord, LevelResult, TrainingResult
from salle.training.runs.folders import checkpoint_in, file_stem
from salle.training.settings import Settings

_logger = logging.getLogger("salle")


def make_levels(
    game: GameSource,
    levels: str | Sequence[str] = LEVELS,
    *,
    out: str | Path = "runs/levels",
    scale: float = 1.0,
    overwrite: bool = False,
    device: str = "auto",
    progress: bool = False,
) -> dict[str, LevelResult]:
    """Train a novice, an adept and a master.

    Each level has a run folder beside its file, from which a repeated call carries on. The shipped
    files are not replaced.

    Args:
        game: The text "duel" or "skirmish" makes the shipped levels afresh, which takes hours. Any
            other rules that `load_game` takes get levels of their own, in minutes.
        levels: Any of "novice", "adept" and "master". By default all three are made.
        out: The folder in which each is written, as NAME-LEVEL.safetensors.
        scale: What the steps of training are multiplied by.
        overwrite: Whether to start afresh, and replace the levels that are in `out`.
        device: The torch device. "auto" takes a GPU if there is one.
        progress: Whether to show progress on stderr.

    Returns:
        For each level, its file and the work that went into it.

    Raises:
        InputError: The rules, a level or the scale is not valid, or `out` cannot be used or has
            levels of that name for other rules.
        RunError: Training diverged.
    """
    is_shipped, game = isinstance(game, str) and game in AGENT_FAMILIES, load_game(game)
    levels = [levels] if isinstance(levels, str) else levels
    for level in levels:
        require_choice("level", level, LEVELS)
    if not 0 < scale < math.inf:
        raise InputError(f"--scale must be above 0, not {scale}.")
    name = game.family if is_shipped else _name_for(game)
    files = {level: level_file(name, level, Path(out)) for level in levels}
    # A file with a run folder is that run's own, and is brought up to date as it carries on.
    Outputs((f for f in files.values() if not checkpoint_in(f.with_suffix("")).exists()), overwrite)
    options: dict[str, Any] = {"device": device, "progress": progress, "overwrite": overwrite}
    made: dict[str, LevelResult] = {}
    for level, file in files.items():
        _logger.info("Making %s", level)
        runs: list[TrainingResult] = []
        for index, stage in enumerate(_stages(game, level, is_shipped)):
            folder = file.with_suffix("") / (f"stage-{index + 1}" if index else "")
            games = [load_game(each) for each in stage.games] if is_shipped else [game]
            earlier = [run["policy"] for run in runs]
            runs.append(_train(games, stage, scale, folder, earlier, options))
        # The rule sets would take up more of the file than the weights do.
        record: LevelRecord = {
            "trainer": runs[0]["trainer"],
            "sparring": max(run["sparring"] for run in runs),
            "seed": runs[0]["seed"],
            "steps": sum(run["steps"] for run in runs),
        }
        network = load_policy(Path(runs[-1]["policy"]), game, level).network
        save_policy(file, network, game.family, record)
        seconds = sum(run["seconds"] for run in runs)
        made[level] = {**record, "policy": str(file), "seconds": seconds}
    return made


def _name_for(game: Game) -> str:
    """Apart from the shipped levels' own, whose runs these must not carry on."""
    name = file_stem(game)
    return f"edited-{name}" if name in AGENT_FAMILIES else name


def _stages(game: Game, level: str, is_shipped: bool) -> Sequence[Stage]:
    recipe = AGENT_FAMILIES[game.family].levels_recipe()
    if is_shipped:
        return recipe.stages[level]
    if level == LEVELS[-1]:
        return [Stage((), recipe.own_master_steps, {})]
    stages = recipe.stages[level]
    return [each._replace(settings={**each.settings, "generated": 0}) for each in stages]


def _train(
    games: list[Game],
    stage: Stage,
    scale: float,
    folder: Path,
    earlier: Sequence[str],
    options: dict[str, Any],
) -> TrainingResult:
    """`earlier` has the policy of each stage so far."""
    resume = checkpoint_in(folder).exists() and not options["overwrite"]
    opponents = [earlier[each - 1] if isinstance(each, int) else each for each in stage.opponents]
    return train(
        games,
        out=folder,
        steps=math.ceil(stage.steps * scale),
        settings=Settings(**stage.settings),
        resume=resume,
        init=None if resume or not earlier else _start(games[0], earlier, stage.undone),
        opponent=() if resume else opponents,
        **options,
    )


def _start(game: Game, earlier: Sequence[str], undone: float) -> Policy:
    last = load_policy(Path(earlier[-1]), game, earlier[-1])
    if not undone:
        return last
    before = load_policy(Path(earlier[-2]), game, earlier[-2]).network.state_dict()
    for name, weights in last.network.state_dict().items():
        weights.lerp_(before[name], undone)
    return last.for_game(game)
