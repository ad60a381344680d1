"""Studying each rule set of the benchmark, and marking what the study found."""

import json
from pathlib import Path
from typing import Any

from salle.envs.files.output import write_atomically
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import load_game
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.results import Finding
from salle.eval.design.findings.text import SERIOUS, findings_of
from salle.eval.design.studies import study
from salle.eval.planted.cases import Case
from salle.training.runs.folders import checkpoint_in

_SECOND_SEED = 1


def try_case(case: Case, out: Path, scale: float = 1.0, longer: float = 2.0) -> dict[str, Any]:
    """`scale` multiplies the usual budget. A result that is already in `out` is read instead."""
    game, folder = load_game(case.source), out / case.name
    if (file := folder / "marks.json").exists():
        return json.loads(file.read_text("utf-8"))  # type: ignore[no-any-return]
    minutes = scale * playbook_of(game).study_minutes
    resume = checkpoint_in(folder).exists()
    findings = study(game, minutes=minutes, out=folder, resume=resume)["findings"]
    marks: dict[str, Any] = {"case": case.name, "minutes": minutes}
    if case.verdicts:
        marks["found"] = case.found_in(findings)
    else:
        alarms = [each for each in findings if each["verdict"] in SERIOUS]
        marks["alarms"] = [each["subject"] for each in alarms]
        marks["false_alarms"] = _unconfirmed(game, alarms, longer * minutes) if alarms else []
    write_atomically(file, json.dumps(marks, indent=1))
    return marks


def _unconfirmed(game: Game, alarms: list[Finding], minutes: float) -> list[str]:
    """By a new player, with all the time spent on training and on these few."""
    parts = WorkBudget(60 * minutes, timed=True).divided(35, 3, 62)
    pipeline = Pipeline(experiments := Experiments.trained(game, next(parts), _SECOND_SEED))
    experiments.survey(next(parts))
    keys = {each.get("key") for each in alarms}
    pipeline.prove([each for each in experiments.candidates if each.key in keys], next(parts))
    again = findings_of(pipeline, pipeline.balance) if pipeline.balance else []
    confirmed = {(each["subject"], each["verdict"]) for each in again}
    return [
        each["subject"] for each in alarms if (each["subject"], each["verdict"]) not in confirmed
    ]
