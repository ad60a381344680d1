"""`compare`: what a change of rules does to the balance, and to the tactics that matter."""

import json
import logging
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.files.output import require_writable, write_atomically
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.edited_tactics import first_level
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.goals import require_subjects
from salle.eval.intervals import Estimate
from salle.eval.matches.match import provenance
from salle.eval.workers import workers_at

_PLACES = 3  # for the tactics of each rule set
_HABIT_SHIFT, _MOST_HABITS = 0.1, 8  # a change in a rate of use that is worth telling
_logger = logging.getLogger("salle")

Pair = tuple[Candidate | None, Candidate | None]


def compare(
    old: GameSource,
    new: GameSource,
    *,
    tactics: Sequence[str] = (),
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    device: str = "auto",
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Fit players to each, and measure the same things in both.

    Those are the balance, and the worth of the named `tactics`, or else of each one's strongest.
    """
    games, seed = (load_game(old), load_game(new)), check_seed(seed)
    if games[0].family != games[1].family:
        raise InputError(f"{games[0].name} and {games[1].name} are not rules of the same game.")
    playbooks = list(map(playbook_of, games))
    require_subjects(tactics, [name for each in playbooks for name in each.subjects], "--tactic")
    budget = WorkBudget.given(steps, minutes, playbooks[0].study_minutes)
    if out:
        require_writable(out)
    parts, pipelines = budget.divided(*(12, 3, 0 if tactics else 10) * 2, 25, 25), []
    level = first_level(*games)
    with workers_at(scheduler) as workers:
        for which, game in zip(("old", "new"), games, strict=True):
            _logger.info("Training a player for the %s rules", which)
            pipelines.append(Pipeline(Experiments.trained(game, next(parts), seed, device, level)))
            pipelines[-1].experiments.survey(next(parts))
            screening = next(parts)
            if not tactics:
                pipelines[-1].screen(screening)
        pairs = _paired(pipelines, [_chosen(each, tactics) for each in pipelines])
        for index, pipeline in enumerate(pipelines):
            pipeline.prove([each for pair in pairs if (each := pair[index])], next(parts), workers)
    before, after = pipelines
    result = {
        "balance": [
            {"measure": name} | _movement(before.balance.get(name), after.balance.get(name))
            for name in dict.fromkeys([*before.balance, *after.balance])
        ],
        "tactics": [_worths(pipelines, pair) for pair in pairs],
        "habits": sorted(_habits(pipelines), key=lambda row: -abs(row["change"]))[:_MOST_HABITS],
        "old": before.summary() | {"game": games[0].name, "rules": games[0].settings},
        "new": after.summary(),
        **provenance(games[1], seed),
    }
    if out:
        write_atomically(Path(out, "compare.json"), json.dumps(result, indent=1))
    return result


def _chosen(pipeline: Pipeline, subjects: Sequence[str]) -> list[Candidate]:
    if subjects:
        return [each for subject in subjects for each in pipeline.experiments.named(subject)]
    return shortlist(pipeline.experiments.candidates, pipeline.screening, strong=_PLACES, idle=0)


def _paired(pipelines: Sequence[Pipeline], chosen: Sequence[Sequence[Candidate]]) -> list[Pair]:
    old, new = (each.experiments for each in pipelines)
    pairs: list[Pair] = [(each, new.counterpart(each, old)) for each in chosen[0]]
    taken = [pair[1] for pair in pairs]
    return pairs + [(old.counterpart(each, new), each) for each in chosen[1] if each not in taken]


def _worths(pipelines: Sequence[Pipeline], pair: Pair) -> dict[str, Any]:
    sides = list(zip(pipelines, pair, strict=True))
    names = dict.fromkeys(pipeline.experiments.name_of(each) for pipeline, each in sides if each)
    worths = (pipeline.worth_as_score(each) if each else None for pipeline, each in sides)
    verdicts = [each and pipeline.row(each)["verdict"] for pipeline, each in sides]
    return {"tactic": ", now ".join(names), "verdicts": verdicts} | _movement(*worths)


def _habits(pipelines: Sequence[Pipeline]) -> Iterator[dict[str, Any]]:
    old, new = (each.experiments for each in pipelines)
    for tactic in (each for each in old.candidates if not each.taboo):
        if counterpart := new.counterpart(tactic, old):
            movement = _movement(tactic.use, counterpart.use)
            if movement["moved"] and abs(movement["change"]) >= _HABIT_SHIFT:
                yield {"tactic": new.name_of(counterpart)} | movement


def _movement(old: Estimate | None, new: Estimate | None) -> dict[str, Any]:
    """The two are taken as independent. Shared seeds can only make that cautious."""
    if not (old and new):
        return {"old": old, "new": new, "change": None, "low": None, "high": None, "moved": None}
    change = new["score"] - old["score"]
    low = change - math.hypot(new["score"] - new["low"], old["high"] - old["score"])
    high = change + math.hypot(new["high"] - new["score"], old["score"] - old["low"])
    moved = low > 0 or high < 0
    return {"old": old, "new": new, "change": change, "low": low, "high": high, "moved": moved}
