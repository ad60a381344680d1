"""Repeating the quick look whenever the rules are saved."""

import logging
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from salle.envs.errors import InputError
from salle.envs.files.layers import Overrides
from salle.envs.registry import comes_with_salle, load_game, variant
from salle.eval.design.movement import Movement, movement
from salle.eval.design.results import StudyResult
from salle.eval.design.studies import study
from salle.eval.intervals import Estimate

_PAUSE, _IDLE_FACTOR = 0.5, 10  # seconds; and times as long as reading the rules takes
_logger = logging.getLogger("salle")


class Look(NamedTuple):
    report: StudyResult
    moved: dict[str, Movement] | None  # since the look before; None for the first


def watch(file: str | Path, overrides: Overrides = (), **options: Any) -> Iterator[Look]:
    """It never ends. Each report replaces the one before. Rules with an error are waited out."""
    if comes_with_salle(str(file)):
        raise InputError(f"--watch needs a rules file of your own, and {file} is not one.")
    seen, before = _read(file, overrides), None
    load_game(file, overrides)
    while True:
        try:
            with warnings.catch_warnings(action="always"):
                report = study(file, overrides=overrides, quick=True, **options)
        except InputError as error:
            if before is None:
                raise
            _logger.error("salle: %s", error)
        else:
            options |= {"out": report["out"], "overwrite": True}
            yield Look(report, before and what_moved(before, report))
            before = report
        _logger.info("Watching %s. Press Ctrl-C to stop.", file)
        seen = _next_reading(file, overrides, seen)


def _read(file: str | Path, overrides: Overrides) -> object:
    """Loading them notices a change in any file that they draw on, such as a deck."""
    try:
        return variant(file, overrides).in_full
    except InputError as error:
        return str(error)


def _next_reading(file: str | Path, overrides: Overrides, seen: object) -> object:
    pause = _PAUSE
    while True:
        time.sleep(pause)
        started = time.monotonic()
        if (now := _read(file, overrides)) != seen:
            return now
        pause = max(_PAUSE, _IDLE_FACTOR * (time.monotonic() - started))


def what_moved(old: StudyResult, new: StudyResult) -> dict[str, Movement]:
    """The figures that have surely changed, and those of tactics that have come or gone."""
    before, after = _figures(old), _figures(new)
    had, has = ({_name(each) for each in report["tactics"]} for report in (old, new))
    movements = {name: movement(before.get(name), after.get(name)) for name in before | after}
    return {name: each for name, each in movements.items() if each["moved"] or name in had ^ has}


def _figures(report: StudyResult) -> dict[str, Estimate]:
    worths = {_name(each): each["worth"] or each["screened"] for each in report["tactics"]}
    return report["balance"] | {
        name: {"score": each["effect"], "low": each["low"], "high": each["high"]}
        for name, each in worths.items()
        if each
    }


def _name(tactic: Any) -> str:
    side = f" for {tactic['side']}" * bool(tactic["side"])
    hidden = f" with {tactic['hidden_by']} banned" * bool(tactic["hidden_by"])
    return f"worth of {tactic['subject']}{side}{hidden}"
