"""Credit that follows the seat, however the seats' decisions interleave.

Each decision is linked to the same seat's next one in that game, or to the game's reward for its
side. A decision with neither yet is open: it waits for the next rollout rather than borrow a value
from a seat that knows other things.
"""

from salle.envs.core.kernels import NOBODY
from salle.envs.jit.decorators import kernel
from salle.envs.records import Bools, Floats, Ints

OPEN = -1
FINAL = -2


@kernel
def link_decisions(first: int, seats: Ints, latest: Ints, successors: Ints) -> None:
    """Record a new decision in each game whose seat is not NOBODY.

    `latest` holds each game's open decision for each seat.
    """
    new = first
    for game in range(len(seats)):
        if seats[game] != NOBODY:
            previous = latest[game, seats[game]]
            if previous != OPEN:
                successors[previous] = new
            latest[game, seats[game]] = new
            successors[new] = OPEN
            new += 1


@kernel
def link_endings(
    done: Bools, by_side: Floats, sides: Ints, latest: Ints, successors: Ints, rewards: Floats
) -> None:
    """Give the last decision of every seat in each finished game its side's reward."""
    for game in range(len(done)):
        if done[game]:
            for seat in range(len(sides)):
                last = latest[game, seat]
                if last != OPEN:
                    successors[last] = FINAL
                    rewards[last] = by_side[game, sides[seat]]
                    latest[game, seat] = OPEN


@kernel
def estimate_advantages(
    successors: Ints,
    rewards: Floats,
    values: Floats,
    turns: Ints | None,
    gae_lambda: float,
    advantages: Floats,
) -> None:
    """Generalised advantage estimation along the links, undiscounted. Open decisions get 0.

    Choices in one turn are parts of one order, so credit does not fade between them.
    """
    for index in range(len(successors) - 1, -1, -1):
        successor = successors[index]
        if successor == OPEN:
            advantages[index] = 0
        elif successor == FINAL:
            advantages[index] = rewards[index] - values[index]
        else:
            td_error = values[successor] - values[index]
            decay = gae_lambda
            if turns is not None:
                decay = 1.0 if turns[index] == turns[successor] else gae_lambda
            advantages[index] = td_error + decay * advantages[successor]
