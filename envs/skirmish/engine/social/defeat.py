"""Social defeat, changing sides, and recovery."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import bit, within
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.sight import expose, tell
from salle.envs.skirmish.engine.social.modifiers import is_weakened
from salle.envs.skirmish.engine.stealth.witnesses import provoke
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Fate, Happening, Move


@rule
def succumb(state: State, rules: Rules, log: Log, seat: int) -> None:
    """For a character whose last injury was social."""
    character = state.characters[seat]
    status, moment = character.status, character.moment
    status.injuries, status.social_injuries = status.injuries - status.social_injuries, 0
    changes_sides = rules.rulings.changes_sides != 0
    if changes_sides and within(state.board.members[status.side], moment.swayer):
        return  # it is on the victor's side already
    is_won_back = status.sway and (changes_sides or side_of(state, moment.swayer) == status.side)
    if is_won_back and not status.recovered:
        moment.disillusioned = True
        return
    status.sway, status.victor, moment.disillusioned = moment.manner, moment.swayer, False
    turns = changes_sides and not is_won_back
    tell(state, log, Happening.SWAYED, seat, moment.swayer, turns, moment.manner)
    if turns:
        _change_sides(state, rules, log, seat)
    else:
        status.fate = Fate.SWAYED
    moment.guarding = False


@rule
def _change_sides(state: State, rules: Rules, log: Log, seat: int) -> None:
    """Friend and foe swap, so nothing that held between it and either of them lasts."""
    expose(state, rules, log, seat)
    character = state.characters[seat]
    character.status.side = 1 - character.status.side
    provoke(state, seat)
    for other in range(rules.count.characters):
        _forget(state, seat, other)
        _forget(state, other, seat)
        if state.characters[other].status.calmed_by == seat:
            provoke(state, other)
        status = state.characters[other].status
        if other == seat or status.holding == seat:
            status.holding = NONE


@rule
def _forget(state: State, seat: int, other: int) -> None:
    memory, others = state.characters[seat].memory, ~bit(other)
    memory.overlooks &= others
    memory.unready_towards &= others
    memory.alarmed &= others
    memory.ever_alarmed &= others
    memory.alarmed_by_fight &= others
    memory.surprised_by &= others
    memory.duped_by &= others
    memory.of[other].alarm_until = 0


@rule
def recover_from_sway(state: State, rules: Rules, log: Log) -> bool:
    """All who have cause recover together. True if anyone did."""
    board, recovering = state.board, 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        may_recover = within(board.swayed, seat) and not character.status.recovered
        if may_recover and (character.moment.disillusioned or _has_fear_faded(state, rules, seat)):
            recovering |= bit(seat)
    for seat in range(rules.count.characters):
        if within(recovering, seat):
            status = state.characters[seat].status
            status.sway, status.victor, status.recovered = 0, NONE, True
            status.fate = Fate.STANDING
            tell(state, log, Happening.WON_BACK, seat, 0, 0, 0)
            if status.side != rules.sheets[seat].side:
                _change_sides(state, rules, log, seat)
    return recovering != 0


@rule
def _has_fear_faded(state: State, rules: Rules, seat: int) -> bool:
    status = state.characters[seat].status
    is_down = not within(state.board.standing & ~state.board.swayed, status.victor)
    return status.sway == Move.SCARY and (is_down or is_weakened(state, rules, status.victor))
