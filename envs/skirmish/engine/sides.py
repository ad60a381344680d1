"""Who is on which side. A social defeat can change that."""

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import within
from salle.envs.skirmish.state import State


@rule
def side_of(state: State, seat: int) -> int:
    return int(state.characters[seat].status.side)


@rule
def allies_of(state: State, seat: int) -> Bits:
    """Itself and the defeated included."""
    return int(state.board.members[side_of(state, seat)])


@rule
def enemies_of(state: State, seat: int) -> Bits:
    return int(state.board.members[1 - side_of(state, seat)])


@rule
def home_of(state: State, seat: int) -> int:
    """The side that it began on."""
    return side_of(state, seat) ^ within(state.result.turned, seat)
