"""What a tournament's matches add up to."""

from collections.abc import Mapping, Sequence

import numpy as np

from salle.envs.game import Game
from salle.envs.records import Doubles
from salle.eval.intervals import estimate, side_of_even
from salle.eval.tournaments.nash import clear_wins, cycles, nash_mixture
from salle.eval.tournaments.ratings import ratings
from salle.eval.tournaments.results import NashShare, SidedEstimate, Standings

# By pairing, the first agent's score on each seed and side.
Scores = Mapping[tuple[int, int], Doubles]

_FALSE_ALARM = 0.01  # the chance of saying that equal sides differ


def standings(game: Game, names: Sequence[str], scores: Scores) -> Standings:
    """The best agent comes first. While pairings are missing, there is no Nash mixture."""
    samples = {pairing: each.mean(axis=1) for pairing, each in scores.items()}
    rated = ratings(samples)
    order = sorted(range(len(rated)), key=lambda agent: -round(rated[agent]["elo"], 6))

    def against(agent: int) -> dict[int, Doubles]:
        """Made when needed, since the scores of a long tournament are large."""
        return {
            other: scores[agent, other] if agent < other else 1 - scores[other, agent][:, ::-1]
            for other in order
            if (min(agent, other), max(agent, other)) in scores
        }

    table = {
        names[agent]: {names[other]: _cell(game, each) for other, each in against(agent).items()}
        for agent in order
    }
    nash: dict[str, NashShare] | None = None
    if len(scores) == len(names) * (len(names) - 1) // 2:
        means = np.full((len(names), len(names)), 0.5)
        for (first, second), each in samples.items():
            means[first, second], means[second, first] = each.mean(), 1 - each.mean()
        weights = nash_mixture(means)
        nash = {
            names[agent]: {
                "weight": float(weights[agent]),
                **estimate(_against_mixture(against(agent), weights)),
            }
            for agent in order
        }
    return {
        "ratings": [
            {"agent": names[agent], **rated[agent], "overall": _overall(game, against(agent))}
            for agent in order
        ],
        "table": table,
        "nash": nash,
        "cycles": [
            [names[agent] for agent in ring] for ring in cycles(clear_wins(samples, len(names)))
        ],
        "first_side": estimate(np.mean(list(map(_first_side, scores.values())), axis=0)),
        "sides_differ": _sides_differ(scores),
    }


def _cell(game: Game, scores: Doubles) -> SidedEstimate:
    sides = {name: estimate(scores[:, side]) for side, name in enumerate(game.sides)}
    return {**estimate(scores.mean(axis=1)), "sides": sides}


def _overall(game: Game, scores: Mapping[int, Doubles]) -> SidedEstimate:
    return _cell(game, np.mean(list(scores.values()), axis=0))


def _against_mixture(scores: Mapping[int, Doubles], weights: Doubles) -> Doubles:
    edges = [weights[other] * (each.mean(axis=1) - 0.5) for other, each in scores.items()]
    return np.asarray(0.5 + np.sum(edges, axis=0))


def _first_side(scores: Doubles) -> Doubles:
    """The score of the first side on each seed, whoever played it."""
    return np.asarray((scores[:, 0] + 1 - scores[:, 1]) / 2)


def _sides_differ(scores: Scores) -> bool:
    """Over all the games, or in any one pairing, since agents may suit different sides."""
    samples = list(map(_first_side, scores.values()))
    samples.append(np.mean(samples, axis=0))
    return any(side_of_even(each, _FALSE_ALARM / len(samples)) for each in samples)
