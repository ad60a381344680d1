"""A game that shows each of the first findings, as a replay."""

from collections.abc import Sequence

import numpy as np

from salle.envs.display.presenter import Json
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.findings.results import Finding
from salle.eval.replays import record_replay
from salle.training.runs.folders import EXAMPLE_FILES

_NOTES = {
    "length": "A game that is cut off.",
    "side": "A quick win for {subject}.",
    "first_mover": "A quick win for the side that this favours.",
    "used": "It opens where {subject} first comes into play.",
    "passed over": "It opens where a player could have used {subject}, and did not.",
    "idle": "A usual game, in which {subject} plays no part.",
    "passive": "A win for a side that has {subject}.",
}


def add_examples(
    experiments: Experiments, survey: ObservedPlay, findings: Sequence[Finding]
) -> list[Json]:
    """Record a replay for each finding, and name it there as `example`."""
    tactics, replays = {each.key: each for each in experiments.candidates}, []
    for number, finding in enumerate(findings):
        if tactic := tactics.get(finding.get("key", "")):
            row, start = tactic.example
            shows = "used" if tactic.uses else "passed over" if tactic.chances else "idle"
            shows = "passive" if tactic.rate is None else shows
        else:
            row, start, shows = _lopsided(survey, finding), 0, finding["kind"]
        note = _NOTES[shows].format(subject=finding["subject"])
        actions = survey.actions_of(row)
        replay = record_replay(
            experiments.game, survey.seed, actions, row=row, judge=experiments.policy, note=note
        )
        finding["example"] = {"file": EXAMPLE_FILES[number], "start": start}
        replays.append(replay)
    return replays


def _lopsided(survey: ObservedPlay, finding: Finding) -> int:
    """A game of the kind that the finding is about, and shorter than most of them."""
    results = survey.played.results
    if finding["kind"] == "length":
        fits = results["truncated"] != 0
    else:
        is_side = finding["kind"] == "side"
        side = (
            survey.playbook.game.side_index(finding["subject"])
            if is_side
            else results["first_side"]
        )
        fits = results["reward"] * (1 - 2 * side) * finding["effect"] > 0
    rows = np.flatnonzero(fits) if fits.any() else np.arange(survey.games)
    return int(rows[np.argsort(np.diff(survey.starts)[rows], kind="stable")[len(rows) // 8]])
