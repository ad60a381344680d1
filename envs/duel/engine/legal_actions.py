"""What each seat is being asked, and which actions answer it."""

from salle.envs.core.kernels import RUNNING
from salle.envs.duel.state import Rules, State, attacker_of, max_hand, sheet_of
from salle.envs.duel.terms import FIRST_CARD, Decision, Desperation, Effect, Line, Move, Stage
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Mask


@rule
def must_discard(state: State, rules: Rules, seat: int) -> bool:
    return state.fighters[seat].hand.count > max_hand(state, rules, seat)


@rule
def stage_seen(state: State, seat: int) -> int:
    """The attacker is not shown that the defender is weighing an Intuition.

    In lockstep the defender is asked in every pass, so there is nothing to hide.
    """
    stage = int(state.board.stage)
    hidden = stage == Stage.INTUITION and seat == attacker_of(state) and not state.lockstep
    return Stage.ATTACK.value if hidden else stage


@rule
def decision_for(state: State, rules: Rules, seat: int) -> Decision:
    if state.result.ending != RUNNING:
        return Decision.NONE
    if must_discard(state, rules, 0) or must_discard(state, rules, 1):
        return Decision.DISCARD if state.pending[seat] else Decision.NONE
    stage = stage_seen(state, seat)
    if stage == Stage.ATTACK and seat == attacker_of(state):
        return Decision.ATTACK
    if not state.pending[seat]:
        return Decision.NONE
    if stage == Stage.DEFEND:
        return Decision.DEFEND
    if stage == Stage.ANSWER:
        return Decision.ANSWER
    if stage == Stage.INTUITION:
        return Decision.INTUITION
    return Decision.DISENGAGE if stage == Stage.DISENGAGE else Decision.MISSILES


@rule
def holds_an_attack(state: State, rules: Rules, seat: int) -> bool:
    hand = state.fighters[seat].hand
    for index in range(hand.count):
        kind = hand.cards[index]
        if rules.cards[kind].line != Line.NONE and not rules.banned[seat, FIRST_CARD + kind]:
            return True
    return False


@rule
def legal_actions(state: State, rules: Rules, seat: int, mask: Mask) -> int:
    """Fill the mask and count its actions. There is always one, whatever is banned."""
    for action in range(len(mask)):
        mask[action] = 0
    decision = decision_for(state, rules, seat)
    status = state.fighters[seat].status
    if decision == Decision.ATTACK:
        count = _offer(rules, seat, mask, Move.FLEE.value) if rules.free_flight else 0
        if not holds_an_attack(state, rules, seat):
            return count + _allow(mask, Move.PASS_INITIATIVE.value)
        count += _offer_cards(state, rules, seat, decision, mask)
        if status.fatigue_lost > 0 and not state.board.just_passed:
            count += _offer(rules, seat, mask, Move.PASS_INITIATIVE.value)
        return count
    if decision == Decision.DEFEND or decision == Decision.ANSWER:
        count = _offer_cards(state, rules, seat, decision, mask)
        if count == 0:
            count = _allow(mask, Move.TAKE_THE_HIT.value)
        if rules.rulings.desperate_defence != Desperation.NEVER and not status.desperate_spent:
            count += _offer(rules, seat, mask, Move.DESPERATE_DEFENCE.value)
        return count
    if decision == Decision.INTUITION:
        return _offer_cards(state, rules, seat, decision, mask) + _allow(mask, Move.WAIT.value)
    count = 0
    if decision == Decision.DISCARD:
        hand = state.fighters[seat].hand
        for index in range(hand.count):
            count += _allow(mask, FIRST_CARD + hand.cards[index])
    elif decision == Decision.DISENGAGE:
        count += _offer(rules, seat, mask, Move.RE_ENGAGE.value)
        count += _offer(rules, seat, mask, Move.FLEE.value)
    elif decision == Decision.MISSILES:
        count += _offer(rules, seat, mask, Move.CLOSE.value)
        if sheet_of(state, rules, seat).has_missile:
            count += _offer(rules, seat, mask, (Move.FIRE if status.loaded else Move.RELOAD).value)
    return count if count > 0 else _allow(mask, Move.WAIT.value)


@inline_rule
def _offer_cards(state: State, rules: Rules, seat: int, decision: Decision, mask: Mask) -> int:
    fighter = state.fighters[seat]
    banned = rules.banned[seat]
    may_disengage = not (banned[Move.RE_ENGAGE.value] and banned[Move.FLEE.value])
    count = 0
    for index in range(fighter.hand.count):
        kind = fighter.hand.cards[index]
        card = rules.cards[kind]
        lined = card.line != Line.NONE
        if decision == Decision.ATTACK:
            disengages = card.effect == Effect.DISENGAGE and may_disengage
            playable = lined or card.effect == Effect.INTUITION or disengages
        elif decision == Decision.INTUITION:
            playable = card.effect == Effect.INTUITION
        else:
            playable = card.effect == Effect.DODGE or (lined and not fighter.status.disarmed)
        if playable:
            count += _offer(rules, seat, mask, FIRST_CARD + kind)
    return count


@rule
def _offer(rules: Rules, seat: int, mask: Mask, action: int) -> int:
    return 0 if rules.banned[seat, action] else _allow(mask, action)


@rule
def _allow(mask: Mask, action: int) -> int:
    """Set a bit of the mask. Returns 1 if it is new, so that copies of a card count once."""
    is_new = 1 - int(mask[action])
    mask[action] = 1
    return is_new
