"""How characters enter a skirmish: at its start or later, in the open or hidden."""

from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.records import assign
from salle.envs.skirmish.bitsets import bit, within
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Fate, Happening, Move


@rule
def enter(state: State, rules: Rules, seat: int, turn: int) -> None:
    """As its sheet has it, whatever has happened so far."""
    character, sheet = state.characters[seat], rules.sheets[seat]
    memory, enemies = character.memory, rules.sides[1 - sheet.side].members
    assign(character.status, sheet.start)
    memory.unready_towards = memory.overlooks | (enemies if sheet.start.unready else 0)
    memory.ever_alarmed = memory.alarmed = enemies if sheet.start.alert else 0
    for other in range(rules.count.characters):
        until = turn - 1 + rules.rulings.alert_turns
        memory.of[other].alarm_until = until * within(memory.alarmed, other)


@rule
def lie_in_wait(state: State, rules: Rules, seat: int) -> None:
    character = state.characters[seat]
    character.status.sneaking = True
    character.stealth.verb, character.stealth.gear = Move.HIDE, NONE
    for other in range(rules.count.characters):
        if state.characters[other].status.side != character.status.side:
            state.characters[other].memory.overlooks |= bit(seat)
            state.characters[other].memory.unready_towards |= bit(seat)


@rule
def bring_on(state: State, rules: Rules, log: Log) -> None:
    """Everyone knows the scenario, and so when and where they come."""
    for seat in range(rules.count.characters):
        sheet = rules.sheets[seat]
        if sheet.arrives == state.board.turn:
            if within(rules.latecomers, seat):
                enter(state, rules, seat, state.board.turn)
                emit(log, Happening.ARRIVE, seat, sheet.start.zone, 0, 0)
                for other in range(rules.count.characters):
                    known = state.characters[other].memory.of[seat]
                    known.fate, known.seen_on = Fate.STANDING, state.board.turn - 1
            if within(rules.lurkers, seat):
                lie_in_wait(state, rules, seat)
