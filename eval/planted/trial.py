"""Studying each rule set of the benchmark, and marking what the study found."""

import json
from pathlib import Path
from typing import Any

from salle.envs.files.output import write_atomically
from salle.envs.game import Game
from salle.envs.jit.decorators import working_time
from salle.envs.playbook import playbook_of
from salle.envs.registry import load_game, variant
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.results import Finding
from salle.eval.design.findings.text import IDLE, SERIOUS, findings_of, same_matter
from salle.eval.design.studies import study
from salle.eval.planted.cases import Case

_SECOND_SEED = 1
_CHECKING_SHARE = 0.3  # of a study's time, for a fix


def try_case(case: Case, out: Path, quick: bool, scale: float, longer: float) -> dict[str, Any]:
    """`scale` multiplies the usual budget. A result that is already in `out` is read instead."""
    game, folder = load_game(case.source), out / f"{case.name}{'-quick' * quick}"
    if (file := folder / "marks.json").exists():
        return json.loads(file.read_text("utf-8"))  # type: ignore[no-any-return]
    playbook, started = playbook_of(game), working_time()
    minutes = scale * playbook.study_minutes
    own = scale * playbook.quick_minutes if quick else minutes
    findings = study(case.source, quick=quick, minutes=own, out=folder, overwrite=True)["findings"]
    marks: dict[str, Any] = {"case": case.name, "seconds": working_time() - started}
    if case.verdicts:
        marks["found"] = found = case.found_in(findings)
        if found and found["try"] and not quick:
            marks["mended"] = _is_mended(game, found, _CHECKING_SHARE * minutes)
    else:
        alarms = [each for each in findings if each["verdict"] in SERIOUS]
        marks["alarms"] = [each["subject"] for each in alarms]
        marks["false_alarms"] = _unconfirmed(game, alarms, longer * minutes) if alarms else []
    write_atomically(file, json.dumps(marks, indent=1))
    return marks


def _afresh(game: Game, findings: list[Finding], minutes: float) -> Pipeline:
    """By new players, with all the time spent on these few."""
    parts = WorkBudget(60 * minutes, timed=True).divided(5, 95)
    pipeline = Pipeline(experiments := Experiments.untrained(game, _SECOND_SEED))
    experiments.survey(next(parts))
    keys = {each.get("key") for each in findings}
    pipeline.prove([each for each in experiments.candidates if each.key in keys], next(parts))
    return pipeline


def _unconfirmed(game: Game, alarms: list[Finding], minutes: float) -> list[str]:
    again = [
        each for each in findings_of(_afresh(game, alarms, minutes)) if each["verdict"] in SERIOUS
    ]
    return [each["subject"] for each in alarms if not same_matter(each, again)]


def _is_mended(game: Game, finding: Finding, minutes: float) -> bool:
    """Whether the figure itself is within its bar, whatever its interval."""
    pipeline = _afresh(variant(game, finding["try"]), [finding], minutes)
    if not pipeline.balance:
        return False
    if "key" not in finding:
        name, even = ("cut_off", 0) if finding["kind"] == "length" else (finding["kind"], 0.5)
        return abs(pipeline.balance[name]["score"] - even) <= finding["bar"]
    tactic = next((each for each in pipeline.tactics if each.key == finding["key"]), None)
    if not (tactic and (worth := pipeline.worth(tactic))):
        return finding["subject"] not in pipeline.experiments.playbook.subjects  # it is gone
    return worth["effect"] <= finding["bar"] and not (
        finding["verdict"] in IDLE and tactic.is_unused
    )
