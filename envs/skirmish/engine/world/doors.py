"""Doors that open and shut. An open one is among `Board.broken`, but is not fully damaged."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.sight import survey, tell
from salle.envs.skirmish.engine.world.inventory import slot_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_BARRIER, NONE, USE, Happening, Slot


@rule
def can_open(state: State, rules: Rules, seat: int, barrier: int) -> bool:
    """Whether it is a door that is unlocked, or whose key is carried outside a pack."""
    door, form = rules.barriers[barrier], state.characters[seat].form
    for item in form.items[: form.item_count * (door.key != 0)]:
        slot = slot_of(state, seat, item)
        if rules.kind_of[item] == door.key and slot != NONE and slot != Slot.PACK:
            return True
    return door.unlocked != 0


@rule
def doors_at_hand(state: State, rules: Rules, seat: int) -> Bits:
    """Those that a character could open or shut. Anyone can shut a door."""
    doors = untried = rules.doors
    while untried:
        index, untried = lowest(untried), untried & (untried - 1)
        door = rules.barriers[index]
        works = within(state.board.broken, index) or can_open(state, rules, seat, index)
        is_whole = state.damage[index] < door.max_injuries
        if not (works and is_whole and within(door.ends, state.characters[seat].status.zone)):
            doors &= ~bit(index)
    return int(doors)


@rule
def work_doors(state: State, rules: Rules, log: Log) -> None:
    """As the movement step begins. Several hands on one door move it once."""
    was_open = state.board.broken
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order, door = character.order, character.order.targets[0] - FIRST_BARRIER
        if order.live and order.verb == USE and door >= 0 and not character.form.grabbers:
            has_moved = within(was_open ^ state.board.broken, door)
            order.live = not (has_moved or within(doors_at_hand(state, rules, seat), door))
            if not (order.live or has_moved):
                swing(state, rules, log, seat, door)


@rule
def swing(state: State, rules: Rules, log: Log, seat: int, door: int) -> None:
    """It is told while the door is open, so that those on both sides learn who did it."""
    shuts = within(state.board.broken, door)
    if shuts:
        tell(state, log, Happening.DOOR, seat, FIRST_BARRIER + door, False, 0)
    state.board.broken ^= bit(door)
    survey(state, rules)
    refresh(state, rules)
    if not shuts:
        tell(state, log, Happening.DOOR, seat, FIRST_BARRIER + door, True, 0)
