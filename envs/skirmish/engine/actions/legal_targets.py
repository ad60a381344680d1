"""The zones, attacks, characters and barriers that each choice of an order offers."""

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, is_empty, lowest, within
from salle.envs.skirmish.engine.abilities.using import targets_for
from salle.envs.skirmish.engine.actions.legal_attacks import (
    attacks_open_to,
    barriers_of,
    can_attack,
    can_wield,
    foes_in_sight,
    is_of,
    landings_from,
    quarry_of,
    targets_of,
)
from salle.envs.skirmish.engine.actions.legal_moves import can_set_out, can_step, ends_of_run
from salle.envs.skirmish.engine.actions.legal_social import hearers_of
from salle.envs.skirmish.engine.combat.attack_profile import AttackProfile, blow_of
from salle.envs.skirmish.engine.combat.guards import guards_against
from salle.envs.skirmish.engine.sides import allies_of
from salle.envs.skirmish.engine.sight import seen_by
from salle.envs.skirmish.engine.world.hazards import ground_under
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import BASIC_ATTACK, NONE, UNARMED, Decision, Fate, Keyword, Move
from salle.envs.skirmish.verbs import is_social, is_walking


@rule
def destinations(state: State, rules: Rules, seat: int, verb: int, one_will_do: bool) -> Bits:
    """The zones that a Move, Sneak, Run or Charge can go to first."""
    status = state.characters[seat].status
    if not can_set_out(state, seat, verb) or (verb == Move.RUN and status.run_spent):
        return 0
    zones, untried = 0, rules.zones[status.zone].neighbours
    while untried and not (zones and one_will_do):
        zone, untried = lowest(untried), untried & (untried - 1)
        is_open = can_step(state, rules, seat, status.zone, zone, verb)
        if is_open and (is_walking(verb) or _leads_on(state, rules, seat, verb, zone)):
            zones |= bit(zone)
    return zones


@rule
def _leads_on(state: State, rules: Rules, seat: int, verb: int, zone: int) -> bool:
    if verb == Move.RUN:
        return ends_of_run(state, rules, seat, zone) != 0
    if seen_by(state, seat) != bit(seat):
        for attack in range(rules.count.attacks):
            if can_attack(state, rules, seat, attack, zone):
                return True
    return False


@rule
def attacks_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    attacks, character = 0, state.characters[seat]
    for attack in range(rules.count.attacks):
        if decision == Decision.CHARGE_ATTACK:
            is_legal = can_attack(state, rules, seat, attack, character.order.zone)
        else:
            is_legal = (
                within(attacks_open_to(state, rules, seat), attack)
                and is_empty(rules.attacks[attack].only_against)
                and not is_of(rules, attack, Keyword.PARRY | Keyword.THROW)
                and (not character.form.grabbers or is_of(rules, attack, Keyword.WRESTLE))
                and can_wield(state, rules, seat, attack, UNARMED)
                and (is_of(rules, attack, Keyword.ESCAPE) or quarry_of(state, rules, seat) != 0)
            )
        attacks |= bit(attack) if is_legal else 0
    return attacks


@rule
def declared_blow(state: State, rules: Rules, seat: int, off_hand: bool) -> AttackProfile:
    order = state.characters[seat].order
    if off_hand:
        return blow_of(state, rules, seat, BASIC_ATTACK, order.off_hand_weapon, order.verb)
    return blow_of(state, rules, seat, order.attack, order.weapon, order.verb)


@rule
def characters_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    character = state.characters[seat]
    here = state.occupants[character.status.zone]
    allies = allies_of(state, seat)
    off_hand, order = decision == Decision.OFF_HAND_TARGET, character.order
    if decision == Decision.TARGET and order.ability != NONE:
        return targets_for(state, rules, seat, order.ability)
    if decision == Decision.PARRY and is_social(order.verb):
        return hearers_of(state, rules, seat, order.attack, order.verb)
    if off_hand or decision == Decision.TARGET or decision == Decision.PARRY:
        blow = declared_blow(state, rules, seat, off_hand)
        return targets_of(state, rules, blow, character.order.zone)
    if decision == Decision.SHIELD:
        return int(here & allies & ~(bit(seat) | state.board.sneaking))
    if decision == Decision.DRIVE:
        ground, _ = ground_under(rules, character.status.zone)
        return int(quarry_of(state, rules, seat) & state.occupants[ground])
    bodies = 0
    if decision == Decision.BODY:
        for other in range(rules.count.characters):
            fate = state.characters[other].status.fate
            bodies |= bit(other) if Fate.STANDING < fate < Fate.DEAD else 0
    return int(bodies & here & ~allies)


@rule
def zones_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    order = state.characters[seat].order
    if decision == Decision.DESTINATION:
        return destinations(state, rules, seat, order.verb, False)
    if decision == Decision.LEAD:
        return destinations(state, rules, seat, Move.MOVE, False)
    if decision == Decision.FURTHER:
        return ends_of_run(state, rules, seat, order.zone)
    if decision == Decision.LANDING:
        return landings_from(state, rules, seat, scene_of_attack(state, seat))
    return 0


@rule
def scene_of_attack(state: State, seat: int) -> int:
    """The zone in which a declared attack is expected to meet its target."""
    order = state.characters[seat].order
    if order.verb == Move.CHARGE:
        return order.zone
    return int(state.characters[order.targets[0]].status.zone)


@rule
def barriers_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    if decision == Decision.TARGET and state.characters[seat].order.ability == NONE:
        return barriers_of(state, rules, declared_blow(state, rules, seat, False))
    barriers, zone = 0, state.characters[seat].status.zone
    if decision == Decision.SHIELD:
        for barrier in range(rules.count.barriers):
            barriers |= bit(barrier) if within(rules.barriers[barrier].ends, zone) else 0
    return barriers & ~state.board.broken


@rule
def faces_a_guard(state: State, rules: Rules, seat: int) -> bool:
    """Whether a character can see a guard on the way that it has declared."""
    character = state.characters[seat]
    on_the_way = state.occupants[character.status.zone] | state.occupants[character.order.zone]
    if character.order.further != NONE:
        on_the_way |= state.occupants[character.order.further]
    return guards_against(state, rules, seat, on_the_way & foes_in_sight(state, rules, seat)) != 0
