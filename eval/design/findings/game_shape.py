"""What kind of game it is: whether a lead lasts, and where the blows land."""

from collections import Counter, defaultdict

import numpy as np

from salle.envs.playbook import Harm, Playbook
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.paired_games import ENOUGH_GAMES
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.results import Battlefield, Comebacks, HarmShare
from salle.eval.intervals import estimate

BEHIND = 0.25  # an expected score
_MOST_REPLAYED = 1000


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


def harm_in(survey: ObservedPlay, budget: WorkBudget) -> tuple[Battlefield, list[HarmShare]]:
    """Where it is done, and by what, in as many of the games as there is time to play again."""
    by_game: list[list[Harm]] = []
    for game in range(min(survey.games, _MOST_REPLAYED)):
        if game >= ENOUGH_GAMES and not budget.left:
            break
        budget.check_time()
        budget.charge(decisions=int(survey.starts[game + 1] - survey.starts[game]))
        by_game.append(list(survey.playbook.harm(survey.story_of(game))))
    return _battlefield(survey, by_game), _shares(survey.playbook, by_game)


def _battlefield(survey: ObservedPlay, by_game: list[list[Harm]]) -> Battlefield:
    """For each place: its share of all the harm, and how much of that the loser suffered."""
    playbook = survey.playbook
    places, links = playbook.places()
    harm = np.zeros((len(places), 3))  # to the side that went on to lose, to the winner, in draws
    for reward, harms in zip(survey.played.results["reward"], by_game, strict=False):
        for each in (each for each in harms if each.place is not None):
            is_first = playbook.game.side_of_seat[each.victim] == 0
            harm[each.place, int((reward > 0) == is_first) if reward else 2] += each.amount
    return {
        "games": len(by_game),
        "unit": playbook.harm_unit,
        "links": [list(link) for link in links],
        "places": [
            {
                "name": place.name,
                "x": place.x,
                "y": place.y,
                "share": own.sum() / max(1, harm.sum()),
                "by_winner": own[0] / own[:2].sum() if own[:2].any() else None,
            }
            for place, own in zip(places, harm, strict=True)
        ],
    }


def _shares(playbook: Playbook, by_game: list[list[Harm]]) -> list[HarmShare]:
    game, names = playbook.game, playbook.characters
    dealt, taken, by_means = (defaultdict[str, float](float) for _ in range(3))
    for each in (each for harms in by_game for each in harms):
        amount = each.amount / len(by_game)
        taken[names[each.victim]] += amount
        by_means[each.means] += amount
        if each.dealer is not None:
            dealt[names[each.dealer]] += amount
    characters: list[HarmShare] = [
        {
            "kind": "character",
            "name": name,
            "side": game.sides[game.side_of_seat[names.index(name)]],
            "count": count,
            "dealt": dealt[name],
            "taken": taken[name],
        }
        for name, count in Counter(names).items()
    ]
    return characters + [
        {"kind": "means", "name": name, "side": None, "count": 1, "dealt": amount, "taken": None}
        for name, amount in sorted(by_means.items(), key=lambda each: -each[1])
    ]
