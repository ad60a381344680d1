"""What abilities do. No effect sets off another ability.

Effects on hands, Max Hand and the initiative wait for the end of the pass, when no card is left
face down on the table.
"""

from salle.envs.core.chance import roll, turn_key
from salle.envs.core.kernels import NOBODY
from salle.envs.duel.engine.abilities import among, firing, of_card, ready
from salle.envs.duel.engine.damage import disarm, heal, wound
from salle.envs.duel.engine.piles import discard, draw, look_at_hand, rip_off
from salle.envs.duel.state import (
    Rules,
    State,
    attacker_of,
    gear_of,
    hit_points_left,
    max_hand,
    other,
)
from salle.envs.duel.terms import NO_CARD, Deed, Happened, Stream, Trigger
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits

_PICKS = 256  # keys for each ability's random picks from a hand


@rule
def fire(
    state: State, rules: Rules, log: Log, seat: int, trigger: int, card: int, foes_card: int
) -> Bits:
    """Set off a seat's abilities, and its card's. Returns them, for those that alter a blow."""
    if not rules.triggered_by[trigger]:
        return 0
    usage, at_hand = (
        state.usages[seat],
        gear_of(state, rules, seat).abilities | of_card(rules, card),
    )
    for index in range(rules.ability_count * (trigger == Trigger.PASS_ENDS)):
        if rules.abilities[index].trigger == Trigger.PASS_ENDS:
            at_hand |= int(usage.due[index] > 0) << index
            usage.due[index] = 0
    hit_points, hand = hit_points_left(state, rules, seat), state.fighters[seat].hand.count
    foe_disarmed = state.fighters[other(seat)].status.disarmed != 0
    at_hand &= ready(rules, seat, usage, hit_points, hand, foe_disarmed)
    fired = firing(rules, at_hand, trigger, card, foes_card)
    for index in range(rules.ability_count):
        if among(fired, index):
            ability, waits = rules.abilities[index], False
            usage.spent[index] += ability.uses > 0
            emit(log, Happened.ABILITY, seat, index, 0, 0)
            for effect in ability.effects[: ability.effect_count]:
                _do_at_once(state, rules, log, seat, trigger, effect.deed, effect.amount)
                waits |= effect.deed >= Deed.DRAW
            usage.due[index] = min(2, usage.due[index] + waits)  # a pass has two exchanges at most
    return fired


@rule
def note_played(state: State, rules: Rules, seat: int, kind: int) -> None:
    if rules.ability_count and kind != NO_CARD:
        usage = state.usages[seat]
        usage.last_card = kind + 1
        for index in range(rules.ability_count):
            if among(of_card(rules, kind) & rules.triggered_by[Trigger.PASS_ENDS.value], index):
                usage.due[index] = 1


@rule
def _do_at_once(
    state: State, rules: Rules, log: Log, seat: int, trigger: int, deed: int, amount: int
) -> None:
    if deed == Deed.HEAL:
        heal(state, rules, log, seat, amount)
    elif deed == Deed.WOUND_FOE or deed == Deed.WOUND_SELF:
        victim = seat if deed == Deed.WOUND_SELF else other(seat)
        # A duel must not be over before anyone has had a choice.
        room = hit_points_left(state, rules, victim) - (trigger == Trigger.DUEL_STARTS)
        if room > 0:
            wound(state, rules, log, victim, min(amount, room), False)
    elif deed == Deed.DISARM:
        disarm(state, rules, log, other(seat))


@rule
def fire_for_both(state: State, rules: Rules, log: Log, trigger: int) -> int:
    """Then do all that has waited. The attacker goes first. Returns who takes the initiative."""
    order, taker = (attacker_of(state), other(attacker_of(state))), NOBODY
    for seat in order:
        fire(state, rules, log, seat, trigger, NO_CARD, NO_CARD)
    for seat in order:
        usage = state.usages[seat]
        for index in range(rules.ability_count):
            ability = rules.abilities[index]
            for effect in ability.effects[: ability.effect_count * (usage.due[index] > 0)]:
                amount = effect.amount * usage.due[index]
                _do_later(state, rules, log, seat, index, effect.deed, amount)
                taker = seat if effect.deed == Deed.TAKE_INITIATIVE else taker
            usage.due[index] = 0
    return taker


@rule
def _do_later(
    state: State, rules: Rules, log: Log, seat: int, ability: int, deed: int, amount: int
) -> None:
    foe = other(seat)
    hand, first_pick = state.fighters[foe].hand, _PICKS * (ability + 1)
    if deed == Deed.DRAW:
        draw(state, rules, log, seat, amount)
    elif deed == Deed.RIP_OFF:
        rip_off(state, log, seat, amount, first_pick + hand.count)
    elif deed == Deed.FOE_DISCARDS:
        for _ in range(min(amount, hand.count)):
            key = turn_key(state.board.passes, seat, first_pick + hand.count)
            kind = hand.cards[roll(state.chance, Stream.DISCARD, key, hand.count)]
            discard(state, rules, log, foe, kind)
    elif deed == Deed.TIRE_FOE:
        state.fighters[foe].status.fatigue_lost += min(amount, max_hand(state, rules, foe) - 1)
        emit(log, Happened.FATIGUE, foe, NO_CARD, max_hand(state, rules, foe), 0)
    elif deed == Deed.SEE_HAND:
        look_at_hand(state, log, seat)
