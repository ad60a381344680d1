"""Looking again with the leading tactic banned for both sides, for what it was hiding."""

from dataclasses import replace
from typing import Any

from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import variant
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Moments, Tallies
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.shortlist import by_promise
from salle.eval.design.budget import WorkBudget
from salle.training.recipes.bans import Handicap

_PLACES = 2
_SURVEY_SHARE = 0.15


def look_again(
    experiments: Experiments, screening: Tallies, budget: WorkBudget
) -> list[dict[str, Any]]:
    """As plain data, for `uncovered`. Only the designer's own things are suspected."""

    def excess(tactic: Candidate) -> float:
        return screening.get(tactic.key, Moments()).mean / tactic.option.bar

    singles = [each for each in experiments.candidates if not (each.taboo or each.option.is_core)]
    leader = max(singles, key=excess, default=None)
    if not leader or excess(leader) < 1:
        return []
    subject = leader.option.subject
    suspects = {
        each.option.subject
        for each in singles
        if each.is_new and each.option.is_thing and each.option.part_of != subject
    } - {each.option.subject for each in singles if excess(each) >= 1}
    if not suspects or not (game := without_for_all(experiments.game, subject)):
        return []
    again = Experiments(game, experiments.player, experiments.seed_for("second look"))
    again.pace = experiments.pace
    again.survey(budget.part(_SURVEY_SHARE), novelty=False)
    again.candidates = [each for each in again.candidates if each.option.subject in suspects]
    tallies = again.screen(budget.part(1))
    return [
        {"hidden_by": subject, "key": each.key, "sides": each.sides, "tally": tallies[each.key]}
        | {"counts": (each.chances, each.uses, each.games)}
        for each in by_promise(again.candidates, tallies, hope=0.0)[:_PLACES]
        if tallies[each.key].mean >= each.option.bar
    ]


def uncovered(game: Game, found: list[dict[str, Any]]) -> dict[Candidate, Moments]:
    """The tactics that `look_again` found, each with its screening."""
    if not (found and (base := without_for_all(game, found[0]["hidden_by"]))):
        return {}
    usual = Handicap(base, flag=f"without {found[0]['hidden_by']}")
    return {
        replace(tactic, is_new=True, hidden_by=each["hidden_by"], usual=usual): Moments(
            *each["tally"]
        )
        for each in found
        for option in playbook_of(base).options
        if (tactic := Candidate(option, tuple(each["sides"]), *each["counts"])).key == each["key"]
    }


def without_for_all(game: Game, subject: str) -> Game | None:
    """None if the rules cannot be played so."""
    options = (each for each in playbook_of(game).options if each.subject == subject)
    try:
        for changes in (changes for each in options for changes in each.without.values()):
            game = variant(game, changes)
    except InputError:
        return None
    return game
