"""A game that shows each of the first findings, as a replay."""

from collections.abc import Iterator, Sequence

import numpy as np

from salle.envs.display.presenter import Json
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.budget import WorkBudget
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


class _Watched(list[int]):
    """Actions whose replay stops when time is up. That of a large battle takes minutes."""

    budget: WorkBudget

    def __iter__(self) -> Iterator[int]:
        for action in super().__iter__():
            self.budget.check_time()
            yield action


def add_examples(
    experiments: Experiments,
    survey: ObservedPlay,
    findings: Sequence[Finding],
    replays: list[Json],
    budget: WorkBudget,
) -> None:
    """Record a replay for each finding that the survey shows, and name it there as `example`."""
    tactics = {each.key: each for each in experiments.candidates}
    judge = experiments.policy if experiments.learns else None
    for finding in findings:
        finding.pop("example", None)  # a quick look's, which is not kept
    for finding in findings:
        if finding.get("hidden_by") or finding["played_by"] != experiments.player.name:
            continue
        if tactic := tactics.get(finding.get("key", "")):
            row, start = tactic.example
            shows = "used" if tactic.uses else "passed over" if tactic.chances else "idle"
            shows = "passive" if tactic.rate is None else shows
        else:
            row, start, shows = _lopsided(survey, finding), 0, finding["kind"]
        note = _NOTES[shows].format(subject=finding["subject"])
        actions = _Watched(survey.actions_of(row))
        actions.budget = budget
        replay = record_replay(
            experiments.game, survey.seed, actions, row=row, judge=judge, note=note
        )
        finding["example"] = {"file": EXAMPLE_FILES[len(replays)], "start": start}
        replays.append(replay)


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
