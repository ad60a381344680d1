"""`train_seeds`: the same run from several seeds, to show how much of a result is luck."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs
from salle.envs.registry import GameSource, load_game
from salle.training.api import listed, train
from salle.training.results import SeedsResult
from salle.training.runs.curve_files import curve_files
from salle.training.runs.folders import (
    CURVE_FILE,
    PLOT_FILE,
    check_folder,
    checkpoint_in,
    default_folder,
)

MAX_SEEDS = 100
FORMAT = 1
_RESULT_FILE = "seeds.json"
_logger = logging.getLogger("salle")


def train_seeds(
    game: GameSource | Sequence[GameSource],
    seeds: int,
    *,
    out: str | Path | None = None,
    seed: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> SeedsResult:
    """Train from several seeds in turn, and write their learning curves together.

    Args:
        game: The rules, as `train` takes them.
        seeds: The number of runs. Each has the whole budget.
        out: The folder for the curves and the result. Each run is in its subfolder seed-N.
        seed: The first seed, which defaults to 0. The others follow it.
        resume: Whether to carry on the runs in `out`, and make those that have not begun. Repeat
            the other arguments.
        overwrite: Whether to replace the runs that are in `out`.
        **options: The other arguments of `train`.

    Returns:
        The files that were written, and the result of each run.

    Raises:
        InputError: An argument is not valid, or `out` already holds such runs.
        RunError: Training diverged.
    """
    if not (isinstance(seeds, int) and 1 <= seeds <= MAX_SEEDS):
        raise InputError(f"--seeds must be a whole number from 1 to {MAX_SEEDS}, not {seeds}.")
    games = [load_game(each) for each in listed(game)]
    first = check_seed(seed or 0)
    folder = Path(out) if out else default_folder(games, resume, f"seed-{first}")
    if checkpoint_in(folder).exists():
        raise InputError(f"{folder} holds a single run. Give another --out for --seeds.")
    folders = {each: folder / f"seed-{each}" for each in range(first, first + seeds)}
    resumes = {
        each: resume and (each == first or checkpoint_in(own).is_file())
        for each, own in folders.items()
    }
    for each, own in folders.items():
        check_folder(own, resumes[each], overwrite)
    outputs = Outputs(
        (folder / name for name in (CURVE_FILE, PLOT_FILE, _RESULT_FILE)), overwrite or resume
    )
    if resume and not (options.get("minutes") or options.get("steps") or all(resumes.values())):
        raise InputError("Some seeds have not begun, so repeat the whole command, with its budget.")
    runs = []
    for each, own in folders.items():
        _logger.info("Seed %d", each)
        given = options | {"init": None} if resumes[each] else options
        runs.append(
            train(games, out=own, seed=each, resume=resumes[each], overwrite=overwrite, **given)
        )
        if any(runs[-1][key] != runs[0][key] for key in ("settings", "budget", "opponents")):
            raise InputError(
                f"{own} has other options than {folders[first]}. To resume several seeds, repeat "
                "the whole command."
            )
    result: SeedsResult = {
        "format": FORMAT,
        "out": str(folder),
        "curves": str(folder / CURVE_FILE),
        "plot": str(folder / PLOT_FILE),
        "scores": [
            run["curve"][-1]["score"]
            for run in runs
            if run["curve"] and run["curve"][-1]["progress"] == 1
        ],
        "settings": runs[0]["settings"],
        "runs": runs,
    }
    files = curve_files({run["seed"]: run["curve"] for run in runs})
    files[_RESULT_FILE] = json.dumps(result, indent=1)
    outputs.write({folder / name: text for name, text in files.items()})
    return result
