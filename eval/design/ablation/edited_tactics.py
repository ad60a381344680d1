"""Which tactics a designer's own edits have touched. Those are tested and told first."""

from collections.abc import Sequence

from salle.envs.playbook import playbook_of
from salle.eval.design.ablation.candidates import UNUSED_RATE, Candidate, nominate
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.paired_games import FEWEST_GAMES
from salle.eval.design.ablation.players import Player
from salle.eval.design.budget import WorkBudget

_ALIVE_RATE = 3 * UNUSED_RATE


def mark_new(
    candidates: Sequence[Candidate], survey: ObservedPlay, bot: Player | None, budget: WorkBudget
) -> None:
    """Against the nearest built-in game: what it lacks, defines otherwise, or has a use for.

    Only a bot can show the last, since it is the same player under both rules.
    """
    own = survey.playbook
    if own.stock.plays_like(own.game):
        return
    alive = set()
    if bot and not own.is_from_scratch:
        games = max(FEWEST_GAMES, survey.games // 3)
        before = nominate(ObservedPlay.of(playbook_of(own.stock), bot, games, survey.seed, budget))
        alive = {
            each.option.subject
            for each in before
            if (each.rate or 0) >= _ALIVE_RATE and each.uses >= games * _ALIVE_RATE
        }
    for candidate in (each for each in candidates if not each.taboo):
        option = candidate.option
        is_killed = candidate.is_unused and option.subject in alive and not option.is_core
        candidate.is_new = (option.kind, option.subject) in own.additions or is_killed
