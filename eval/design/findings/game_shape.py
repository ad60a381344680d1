"""What kind of game it is: whether a lead lasts, and where the blows land."""

import numpy as np

from salle.envs.core.chance import derive
from salle.envs.position import Position
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.findings.results import Battlefield, Comebacks
from salle.eval.intervals import estimate

BEHIND = 0.25  # an expected score


def comebacks(survey: ObservedPlay) -> Comebacks | None:
    """Among the games that somebody won, by the player's own estimates of the score."""
    rewards = survey.played.results["reward"]
    won = np.flatnonzero((rewards != 0) & (np.diff(survey.starts) > 0))
    if not len(won):
        return None
    for_winner = survey.value * (1 - 2 * survey.side) * np.sign(rewards)[survey.game]
    courses = [for_winner[survey.starts[game] : survey.starts[game + 1]] for game in won]
    return {
        "behind": BEHIND,
        "from_behind": estimate(np.array([each.min() < 2 * BEHIND - 1 for each in courses], float)),
        "half_way_leader": estimate(
            np.array([each[len(each) // 2] > 0 for each in courses], float)
        ),
    }


def battlefield(survey: ObservedPlay, games: int) -> Battlefield:
    """For each place: its share of all the harm, and how much of that the loser suffered."""
    playbook = survey.playbook
    places, links = playbook.places()
    harm = np.zeros((len(places), 2))  # to the side that went on to lose, and to the winner
    rewards = survey.played.results["reward"]
    decided = np.flatnonzero(rewards)[:games]
    for game in map(int, decided):
        position = Position(playbook.game, derive(survey.seed, game, 0), record=True)
        position.start()
        for action in survey.actions_of(game):
            position.events.clear()
            position.step(action)
            for place, side, amount in playbook.harm(position, position.events):
                harm[place, int((rewards[game] > 0) == (side == 0))] += amount
    totals = harm.sum(axis=1)
    return {
        "games": len(decided),
        "unit": playbook.harm_unit,
        "links": [list(link) for link in links],
        "places": [
            {
                "name": place.name,
                "x": place.x,
                "y": place.y,
                "share": total / max(1, totals.sum()),
                "by_winner": lost / total if total else None,
            }
            for place, total, lost in zip(places, totals, harm[:, 0], strict=True)
        ],
    }
