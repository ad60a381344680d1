"""`compare`: what a change of rules does to the balance, and to the tactics that matter."""

import logging
from collections.abc import Iterator, Sequence
from typing import Unpack

from salle.envs.errors import InputError
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.commands.differences import require_difference
from salle.eval.design.commands.goals import tactics_named
from salle.eval.design.commands.options import DesignOptions, Invocation
from salle.eval.design.commands.results import CompareResult, UseMovement, WorthMovement
from salle.eval.design.movement import Movement, movement
from salle.eval.design.shortfall import ROUGH_GAMES, needed
from salle.eval.provenance import provenance

_PLACES = 3  # for the tactics of each rule set
_HABIT_SHIFT, _MOST_HABITS = 0.1, 8  # a change in a rate of use that is worth telling
_logger = logging.getLogger("salle")

Pair = tuple[Candidate | None, Candidate | None]


def compare(
    old: GameSource,
    new: GameSource,
    *,
    tactics: str | Sequence[str] = (),
    **options: Unpack[DesignOptions],
) -> CompareResult:
    """Train players for two rule sets of one game, and measure the same things in both.

    If the budget is too small to measure it all, "budget_needed" estimates one that would do.
    With no time to measure both rule sets, nothing is compared and no file is written.

    Args:
        old: The rules before a change, in any form that `load_game` takes.
        new: The rules after it.
        tactics: The name of a tactic whose worth is wanted, or a list of them. By default they are
            the strongest under each rule set.
        **options: Any of `minutes`, `steps`, `seed`, `out`, `overwrite`, `device` and `scheduler`,
            as `DesignOptions` describes them. The default time is a study's.

    Returns:
        How the balance, the worth of those tactics and the players' habits moved.

    Raises:
        InputError: The rules are not valid, are of different games or do not differ in play, a
            tactic is unknown, an option is not valid, or a file is in the way.
        TypeError: A keyword is unknown.
    """
    call = Invocation("compare", options)
    games = load_game(old), load_game(new)
    if games[0].family != games[1].family:
        raise InputError(f"{games[0].name} and {games[1].name} are not rules of the same game.")
    playbooks = list(map(playbook_of, games))
    known = [name for each in playbooks for name in each.subjects]
    tactics = tactics_named(tactics, list(dict.fromkeys(known)), "--tactic")
    require_difference(*games)
    weights = *(6, 2, 0 if tactics else 8) * 2, 34, 34
    with call.working(playbooks[0].study_minutes) as (budget, workers):
        parts, pipelines = budget.divided(*weights), []
        for which, game in zip(("old", "new"), games, strict=True):
            _logger.info("Training a player for the %s rules", which)
            trained = Experiments.trained(game, next(parts), call.seed, call.device)
            pipelines.append(Pipeline(trained))
            pipelines[-1].experiments.survey(next(parts))
            screening = next(parts)
            if not tactics:
                pipelines[-1].screen(screening)
        pairs = _paired(pipelines, [_chosen(each, tactics) for each in pipelines])
        for index, pipeline in enumerate(pipelines):
            pipeline.prove([each for pair in pairs if (each := pair[index])], next(parts), workers)
    before, after = pipelines
    is_measured = bool(before.adaptations and after.adaptations)
    is_whole = is_measured and bool(tactics or (before.screening and after.screening))
    result: CompareResult = {
        "balance": [],
        "tactics": [],
        "habits": [],
        "old": {**before.summary(), "game": games[0].name, "rules": games[0].settings},
        "new": after.summary(),
        "budget_needed": None,
        **provenance(games[1], call.seed),
    }
    if not is_whole:
        bans = max(len(pairs), 0 if tactics else _PLACES + 1)
        amounts = [each.cost_of_proof(bans, ROUGH_GAMES) / weights[-1] for each in pipelines]
        if not tactics:
            amounts += [
                each.experiments.cost_of_screening(ROUGH_GAMES) / weights[2] for each in pipelines
            ]
        result["budget_needed"] = needed(max(amounts) * sum(weights), budget)
    if is_measured:
        result["balance"] = [
            {"measure": name, **movement(before.balance.get(name), after.balance.get(name))}
            for name in dict.fromkeys([*before.balance, *after.balance])
        ]
        result["tactics"] = [_worths(pipelines, pair) for pair in pairs] + [
            {"tactic": subject, "verdicts": [None, None], **movement(None, None)}
            for subject in tactics
            if not any(each.experiments.named(subject) for each in pipelines)
        ]
        result["habits"] = sorted(_habits(pipelines), key=lambda row: -_shift(row))[:_MOST_HABITS]
        call.save(result)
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


def _worths(pipelines: Sequence[Pipeline], pair: Pair) -> WorthMovement:
    sides = list(zip(pipelines, pair, strict=True))
    names = dict.fromkeys(pipeline.experiments.name_of(each) for pipeline, each in sides if each)
    worths = (pipeline.worth_as_score(each) if each else None for pipeline, each in sides)
    verdicts = [pipeline.row(each)["verdict"] if each else None for pipeline, each in sides]
    return {"tactic": ", now ".join(names), "verdicts": verdicts, **movement(*worths)}


def _habits(pipelines: Sequence[Pipeline]) -> Iterator[UseMovement]:
    old, new = (each.experiments for each in pipelines)
    for tactic in (each for each in old.candidates if not each.taboo):
        if counterpart := new.counterpart(tactic, old):
            change = movement(tactic.use, counterpart.use)
            if change["moved"] and _shift(change) >= _HABIT_SHIFT:
                yield {"tactic": new.name_of(counterpart), **change}


def _shift(use: Movement) -> float:
    return abs(use["change"] or 0.0)
