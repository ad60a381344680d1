"""The Parry phase."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.actions.legal_attacks import is_of
from salle.envs.skirmish.engine.combat.attack_profile import blow_of
from salle.envs.skirmish.engine.combat.attack_roll import note_effects, roll_to_hit
from salle.envs.skirmish.engine.combat.declared_attacks import (
    is_within_reach,
    note_approaches,
    use_up,
    with_orders_to,
)
from salle.envs.skirmish.engine.combat.troopers import next_band
from salle.envs.skirmish.engine.sight import tell_of_order
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Happening, Keyword, Move
from salle.envs.skirmish.verbs import is_social


@rule
def is_parrying(state: State, rules: Rules, seat: int) -> bool:
    order = state.characters[seat].order
    is_attacking = order.live and (order.verb == Move.ATTACK or is_social(order.verb))
    return is_attacking and is_of(rules, order.attack, Keyword.PARRY)


@rule
def roll_parries(state: State, rules: Rules, log: Log) -> bool:
    """Cancel the actions of those who are parried. True if anyone's run of parries changed."""
    parriers = _find_parriers(state, rules)
    hitters, waiting, changed = 0, parriers, parriers != 0
    while waiting:
        band = next_band(state, rules, waiting, False)
        lead, waiting = lowest(band), waiting & ~band
        order = state.characters[lead].order
        blow = blow_of(state, rules, lead, order.attack, order.weapon, order.verb)
        if roll_to_hit(state, rules, log, blow, band, order.targets[0], 0) >= 0:
            hitters |= band
    cancelled = _untangle(state, rules, hitters) if hitters else 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order = character.order
        changed |= character.status.parries + character.status.parried > 0
        is_foiled = within(cancelled, seat) and order.live and order.verb != Move.STAND
        character.status.parried = character.status.parried + 1 if is_foiled else 0
        character.status.parries = character.status.parries + 1 if within(parriers, seat) else 0
        if within(parriers, seat):
            use_up(state, rules, log, seat, order.weapon)
            state.characters[order.targets[0]].moment.assailed |= not within(cancelled, seat)
    _note_weapon_effects(state, rules, hitters & ~cancelled)
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if within(cancelled, seat) and order.live and order.verb != Move.STAND:
            order.live = False
            tell_of_order(state, log, Happening.PARRIED, seat)
    return changed


@rule
def _note_weapon_effects(state: State, rules: Rules, parriers: Bits) -> None:
    while parriers:
        band = next_band(state, rules, parriers, False)
        lead, parriers = lowest(band), parriers & ~band
        order = state.characters[lead].order
        blow = blow_of(state, rules, lead, order.attack, order.weapon, order.verb)
        if not blow.manner:
            note_effects(state, rules, blow, order.targets[0], order.targets[0])


@rule
def _find_parriers(state: State, rules: Rules) -> Bits:
    """Those who declined, or whose target is out of an Immobile reach, are left out."""
    parriers = 0
    for seat in range(rules.count.characters):
        if is_parrying(state, rules, seat):
            parriers |= bit(seat)
    if not parriers:
        return 0
    note_approaches(state, rules)
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if within(parriers, seat):
            blow = blow_of(state, rules, seat, order.attack, order.weapon, order.verb)
            if order.targets[0] == NONE or not is_within_reach(state, blow, order.targets[0]):
                parriers &= ~bit(seat)
                order.live = False
    for seat in range(rules.count.characters):
        state.characters[seat].flux.approached = 0
    return parriers


@rule
def _untangle(state: State, rules: Rules, hitters: Bits) -> Bits:
    """Who is cancelled. A parry counts once no other that may yet count is aimed at its maker."""
    cancelled, undecided = 0, hitters
    while undecided:
        counting = undecided & ~_parried_by(state, rules, undecided)
        if not counting:  # only cycles are left
            return cancelled | undecided
        cancelled |= _parried_by(state, rules, counting)
        undecided &= ~(counting | cancelled)
    return cancelled


@rule
def _parried_by(state: State, rules: Rules, parriers: Bits) -> Bits:
    """Their targets, with the whole of any group attack that a target is part of."""
    targets, waiting = 0, parriers
    while waiting:
        band = next_band(state, rules, waiting, False)
        targets |= bit(state.characters[lowest(band)].order.targets[0])
        waiting &= ~band
    waiting = with_orders_to(state, rules, Move.ATTACK) | with_orders_to(state, rules, Move.CHARGE)
    for manner in range(Move.FRIENDLY.value, Move.DECEPTIVE.value + 1):
        waiting |= with_orders_to(state, rules, manner)
    parried = targets
    while waiting:
        band = next_band(state, rules, waiting, False)
        parried |= band if band & targets else 0
        waiting &= ~band
    return parried
