"""A cross-table as a game of its own, in which each player picks an agent."""

from collections import deque
from itertools import permutations

import numpy as np

from salle.envs.errors import RunError
from salle.envs.records import Bools, Doubles
from salle.eval.intervals import CONFIDENCE, side_of_even
from salle.eval.tournaments.ratings import Samples

_TINY = 1e-9


def nash_mixture(table: Doubles) -> Doubles:
    """The mixture of rows against which no row scores above 0.5; of several, the most even.

    That one, of greatest entropy, is unique, and shares a weight equally among copies of an agent.
    """
    from scipy import linalg, optimize  # slow to import

    edges, size = (table - table.T) / 2, len(table)
    # In some equilibrium each agent is either played or strictly worse. That shows who can be.
    found = optimize.linprog(
        c=[*np.zeros(size), -1],
        A_ub=np.block([[edges, np.zeros((size, 1))], [edges - np.eye(size), np.ones((size, 1))]]),
        b_ub=np.zeros(2 * size),
        A_eq=[[*np.ones(size), 0]],
        b_eq=[1],
    )
    if not found.success:
        raise RunError(f"The table's Nash mixture could not be found: {found.message}")
    played = found.x[:size] > -edges @ found.x[:size]
    weights, others = found.x[:size][played], edges[~played][:, played]
    free = linalg.null_space(np.vstack([edges[played][:, played], np.ones(played.sum())]), _TINY)

    def unevenness(shift: Doubles) -> tuple[float, Doubles]:
        moved = np.maximum(weights + free @ shift, _TINY)
        return float(moved @ np.log(moved)), free.T @ (np.log(moved) + 1)

    if free.size:
        limits = np.vstack([np.eye(len(weights)), -others])
        unbeaten = optimize.LinearConstraint(limits @ free, -limits @ weights)
        start, options = np.zeros(free.shape[1]), {"ftol": 1e-13, "maxiter": 500}
        best = optimize.minimize(
            unevenness, start, jac=True, method="SLSQP", constraints=unbeaten, options=options
        )
        evened = weights + free @ best.x
        weights = evened if (limits @ evened).min() > -_TINY else weights
    mixture = np.zeros(size)
    mixture[played] = np.maximum(weights, 0)
    return np.asarray(mixture / mixture.sum())


def clear_wins(samples: Samples, agents: int) -> Bools:
    """Whether each row beats each column, with 95% confidence in all the entries together."""
    beats = np.zeros((agents, agents), bool)
    for (first, second), scores in samples.items():
        side = side_of_even(scores, (1 - CONFIDENCE) / len(samples))
        beats[first, second], beats[second, first] = side > 0, side < 0
    return beats


def cycles(beats: Bools) -> list[tuple[int, ...]]:
    """Rings in which each beats the next: all of three, and the shortest through any other win."""
    found = {
        (a, b, c)
        for a, b, c in permutations(range(len(beats)), 3)
        if a < min(b, c) and beats[a, b] and beats[b, c] and beats[c, a]
    }
    longer = set()
    for winner, loser in np.argwhere(beats).tolist():
        if len(ring := _shortest_path(beats, loser, winner)) > 3:
            first = ring.index(min(ring))
            longer.add((*ring[first:], *ring[:first]))
    return [*sorted(found), *sorted(longer, key=lambda ring: (len(ring), ring))]


def _shortest_path(beats: Bools, start: int, end: int) -> list[int]:
    paths, waiting = {start: [start]}, deque([start])
    while waiting and end not in paths:
        here = waiting.popleft()
        for beaten in np.flatnonzero(beats[here]).tolist():
            if beaten not in paths:
                paths[beaten] = [*paths[here], beaten]
                waiting.append(beaten)
    return paths.get(end, [])
