"""`study`: find the tactics that matter, what causes them and what mends them, and report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError
from salle.envs.files.layers import Overrides, override_layer
from salle.envs.idle_overrides import leaves
from salle.envs.jit.decorators import working_time
from salle.envs.ladders import setting
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.results import StudyResult
from salle.eval.matches.match import pairs_in
from salle.eval.workers import workers_at

_FOR_ANY_STUDY = ("out", "overwrite", "seed", "progress", "device")


def study(
    game: GameSource,
    *,
    overrides: Overrides = (),
    quick: bool = False,
    minutes: float | None = None,
    steps: int | None = None,
    games: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    **training: Any,
) -> StudyResult:
    """Find the tactics that matter, prove each by banning it, try fixes, and write a report.

    Bots take a quick look first. Their findings stand wherever trained players have no time to do
    better, or turn out weaker. Read the result's "doubts" before its "findings".

    Args:
        game: The rules, in any form that `load_game` takes.
        overrides: Changes to them, as `load_game` takes them. A fix's command repeats these.
        quick: Whether to stop after the quick look, and train nothing.
        minutes: The time for the whole study. The default is 3.5 in the duel and 7.5 in the
            skirmish, and for a quick look 0.5 and 0.8.
        steps: The steps of the first training instead, with the other stages in proportion. Unlike
            `minutes`, it gives the same result each time on one machine. A quick look does the
            work that it would do in such a study.
        games: The number of games against each bot. By default it follows from the budget.
        resume: Whether to carry on an interrupted study from its last finished stage.
        scheduler: The address of a Dask cluster on which to adapt to the bans.
        **training: Other options of `salle.training.train`, such as `out` and `seed`. Here `init`
            defaults to a shipped level; give "nothing" to start from random weights.

    Returns:
        The report, which is also in the run folder as report.json and report.html. The trained
        policy is beside it, if there is one.

    Raises:
        InputError: An argument is not valid, the folder already holds a run or is in use, or the
            cluster cannot be reached.
        RunError: Training diverged.
    """
    # These are slow to import, and `match` needs none of them.
    from salle.eval.design.study_stages import Study
    from salle.training.runs import folders
    from salle.training.runs.run import Budget

    started = working_time()
    overrides = overrides if isinstance(overrides, str | Mapping) else list(overrides)
    rules = load_game(game, overrides)
    if minutes is None and steps is None and not resume:
        playbook = playbook_of(rules)
        minutes = playbook.quick_minutes if quick else playbook.study_minutes
    budget = Budget.of(steps, minutes)
    if games is not None:
        pairs_in(games)
    if quick:
        _refuse_training(training | {"games": games, "resume": resume, "scheduler": scheduler})
    out, overwrite = training.pop("out", None), training.pop("overwrite", False)
    folder = Path(out) if out else folders.default_folder([rules], resume)
    with (
        workers_at(scheduler) as workers,
        folders.working_folder(folder, resume, overwrite) as work,
    ):
        stages = Study(rules, folder, work, _as_typed(game, overrides), started, training)
        if quick:
            assert budget
            return stages.quick(budget)
        return stages.full(budget, games, resume, workers)


def _refuse_training(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        if value and name not in _FOR_ANY_STUDY:
            raise InputError(f"--quick trains nothing, so it cannot go with --{name}.")


def _as_typed(source: GameSource, overrides: Overrides) -> Sequence[str]:
    """The rules as a command line names them. Empty if they are in no file."""
    if not isinstance(source, str | Path):
        return []
    changes = leaves(override_layer(overrides).data)
    texts = (
        overrides
        if isinstance(overrides, list)
        else [setting(*key, to=changes[key]) for key in changes]
    )
    name = f"./{source}" if str(source).startswith("-") else str(source)
    return [name, *(word for each in texts for word in ("--set", each))]
