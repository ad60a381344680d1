"""The order of play: from one action to the next question."""

from salle.envs.core.kernels import NOBODY, RUNNING
from salle.envs.duel.engine import exchange, missiles, passes, piles
from salle.envs.duel.engine.ability_effects import note_played
from salle.envs.duel.engine.legal_actions import must_discard
from salle.envs.duel.state import Rules, State, attacker_of, other, sheet_of
from salle.envs.duel.terms import (
    FIRST_CARD,
    NO_CARD,
    UNDECLARED,
    Effect,
    Move,
    Range,
    Stage,
    Trigger,
)
from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import assign


@rule
def start(state: State, rules: Rules, log: Log) -> None:
    """Set up a duel in a blank state."""
    assign(state.deck, rules.deck)
    state.result.first_side = NOBODY
    state.board.stage = Stage.DEAL
    for seat in range(2):
        fighter = state.fighters[seat]
        fighter.table = NO_CARD
        fighter.declared = UNDECLARED
        if sheet_of(state, rules, seat).has_missile:
            fighter.status.loaded = True
            state.board.stage = Stage.MISSILES
            state.board.distance = Range.LONG
    _play_on(state, rules, log)


@rule
def apply(state: State, rules: Rules, log: Log, seat: int, action: int) -> None:
    """Play a legal action of a pending seat."""
    kind = action - FIRST_CARD if action >= FIRST_CARD else NO_CARD
    stage = state.board.stage
    if must_discard(state, rules, seat):
        piles.discard(state, rules, log, seat, kind)
    elif stage == Stage.MISSILES:
        missiles.declare(state, rules, log, seat, action)
    elif stage == Stage.INTUITION:
        if kind != NO_CARD:
            piles.intuition(state, log, seat, kind)
            note_played(state, rules, seat, kind)
        state.board.stage = Stage.ATTACK
    elif action == Move.DESPERATE_DEFENCE:
        exchange.desperate_defence(state, rules, log, seat)
    elif stage == Stage.DEFEND:
        exchange.defend(state, rules, log, seat, kind)
    elif stage == Stage.ANSWER:
        exchange.answer_stop_hit(state, rules, log, seat, kind)
    elif action == Move.PASS_INITIATIVE:
        passes.pass_initiative(state, rules, log, seat)
    elif action == Move.RE_ENGAGE:
        passes.re_engage(state, rules, log, seat)
    elif action == Move.FLEE and stage == Stage.ATTACK:
        exchange.run_away(state, rules, log, seat)
    elif action == Move.FLEE:
        passes.flee(state, rules, log, seat)
    elif rules.cards[kind].effect == Effect.INTUITION:
        piles.intuition(state, log, seat, kind)
        note_played(state, rules, seat, kind)
    elif rules.cards[kind].effect == Effect.DISENGAGE:
        passes.disengage(state, log, seat, kind)
        note_played(state, rules, seat, kind)
    else:
        exchange.attack(state, rules, log, seat, kind)
    _play_on(state, rules, log)


@rule
def _play_on(state: State, rules: Rules, log: Log) -> None:
    """Play the stages that ask nothing of anybody."""
    while not ask(state, rules):
        if state.board.stage == Stage.DEAL:
            passes.deal(state, rules, log)
        elif state.board.stage == Stage.CUT:
            state.result.first_side = passes.cut(state, rules, log)
            passes.give_initiative(state, log, state.result.first_side)
            state.board.stage = Stage.OPEN_PASS
            if rules.ability_count:
                passes.settle_abilities(state, rules, log, Trigger.DUEL_STARTS)
                state.fighters[0].status.wounded = state.fighters[1].status.wounded = False
        else:
            passes.open_pass(state, rules, log)


@rule
def ask(state: State, rules: Rules) -> bool:
    """Mark the seats that must act, from public facts alone. False if play goes on by itself."""
    state.pending[0] = state.pending[1] = False
    if state.result.ending != RUNNING:
        return True
    attacker = attacker_of(state)
    for seat in (attacker, other(attacker)):
        if must_discard(state, rules, seat):
            state.pending[seat] = True
            return True
    stage = state.board.stage
    if stage == Stage.MISSILES:
        for seat in range(2):
            state.pending[seat] = state.fighters[seat].declared == UNDECLARED
    elif stage == Stage.INTUITION or stage == Stage.DEFEND:
        state.pending[other(attacker)] = True
    elif stage == Stage.ATTACK or stage == Stage.DISENGAGE or stage == Stage.ANSWER:
        state.pending[attacker] = True
    else:
        return False
    return True
