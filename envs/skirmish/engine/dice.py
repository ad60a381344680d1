"""The skirmish's rolls. Each is keyed by its turn and its maker."""

from salle.envs.core.chance import roll, turn_key
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import lowest, size_of
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import DIE, Stream


@rule
def throw(state: State, stream: int, seat: int, faces: int) -> int:
    """Counted from 0. A die with one face is not rolled."""
    if faces <= 1:
        return 0
    character = state.characters[seat]
    character.rolls += 1
    return roll(state.chance, stream, turn_key(state.board.turn, seat, character.rolls), faces)


@rule
def d20(state: State, stream: int, seat: int) -> int:
    return throw(state, stream, seat, DIE) + 1


@rule
def draw_lots(state: State, seats: Bits) -> int:
    for _ in range(throw(state, Stream.LOT, lowest(seats), size_of(seats))):
        seats &= seats - 1
    return lowest(seats)


@rule
def chances(bonus: int, defence: int) -> int:
    """How many faces of the die succeed."""
    return max(0, min(DIE, DIE + 1 + bonus - defence))
