"""Carrying out social attacks, and what the special ones do."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, size_of, within
from salle.envs.skirmish.engine.actions.legal_social import audience_of, can_be_calmed
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    attack_bonus,
    blow_of,
    defence_from,
)
from salle.envs.skirmish.engine.combat.attack_roll import note_attempt, strike
from salle.envs.skirmish.engine.combat.guards import intercept_one_of
from salle.envs.skirmish.engine.combat.troopers import next_band
from salle.envs.skirmish.engine.sides import allies_of
from salle.envs.skirmish.engine.sight import tell
from salle.envs.skirmish.engine.social.modifiers import crowd_penalty
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, VOICE, Happening, Keyword
from salle.envs.skirmish.verbs import is_social


@rule
def make_appeals(state: State, rules: Rules, log: Log) -> None:
    waiting = 0
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        waiting |= bit(seat) if order.live and is_social(order.verb) else 0
    while waiting:
        band = next_band(state, rules, waiting, False)
        lead, waiting = lowest(band), waiting & ~band
        order = state.characters[lead].order
        blow = blow_of(state, rules, lead, order.attack, VOICE, order.verb)
        named = audience_of(state, rules, blow, order.targets[0], order.audience)
        if named and within(state.characters[lead].form.attacks, order.attack):
            for _ in range(blow.repeats):
                _address(state, rules, log, blow, band, named)
            for seat in range(lead, rules.count.characters):
                state.characters[seat].order.live &= not within(band, seat)


@rule
def _address(
    state: State, rules: Rules, log: Log, blow: AttackProfile, band: Bits, named: Bits
) -> None:
    modifier = -crowd_penalty(rules, blow.targets, named)
    bystanders = named & allies_of(state, blow.seat) & state.board.standing
    victims = intercept_one_of(state, rules, log, blow.seat, named & ~bystanders) | bystanders
    if has(blow.keywords, Keyword.PREVENT_ALARM):
        victims &= ~_keep_calm(state, rules, blow, band, victims, modifier)
    hit = strike(state, rules, log, blow, band, victims, modifier)
    for victim in range(rules.count.characters):
        if within(hit, victim):
            _take_effect(state, rules, log, blow, band, victim, modifier)


@rule
def _needed(
    state: State, rules: Rules, blow: AttackProfile, band: Bits, target: int, modifier: int
) -> int:
    bonus = attack_bonus(state, rules, blow, target) + size_of(band) // 2 + modifier
    return max(1, defence_from(state, rules, blow, target) - bonus)


@rule
def _keep_calm(
    state: State, rules: Rules, blow: AttackProfile, band: Bits, victims: Bits, modifier: int
) -> Bits:
    """Those whom an earlier Prevent Alarm goes on holding: it is recent, and no harder."""
    held = 0
    for victim in range(rules.count.characters):
        character = state.characters[victim]
        calmer = character.status.calmed_by
        if not (within(victims, victim) and calmer != NONE and within(band, calmer)):
            continue
        needed = _needed(state, rules, blow, band, victim, modifier)
        if character.status.calm_left and needed <= character.status.calm_beaten:
            character.moment.soothed, held = True, held | bit(victim)
            note_attempt(state, blow, band, victim)
    return held


@rule
def _take_effect(
    state: State,
    rules: Rules,
    log: Log,
    blow: AttackProfile,
    band: Bits,
    victim: int,
    modifier: int,
) -> None:
    character, seat = state.characters[victim], blow.seat
    status, moment, memory = character.status, character.moment, character.memory
    if has(blow.keywords, Keyword.PREVENT_ALARM) and can_be_calmed(state, victim):
        status.calmed_by, status.calm_left = seat, rules.rulings.calm_turns
        status.calm_beaten = _needed(state, rules, blow, band, victim, modifier)
        moment.quieted |= status.alert
        moment.soothed, status.alert = True, False
        tell(state, log, Happening.CALMED, victim, seat, 0, 0)
    if has(blow.keywords, Keyword.DISTRACT):
        moment.distracted = True
        tell(state, log, Happening.DISTRACTED, victim, seat, 0, 0)
    if has(blow.keywords, Keyword.SURPRISE):
        memory.surprised_by |= band
        tell(state, log, Happening.SURPRISED, victim, seat, 0, 0)
    wearers = band & ~memory.alarmed_by_fight
    if has(blow.keywords, Keyword.DISGUISE) and wearers:
        memory.duped_by |= wearers
        memory.alarmed &= ~wearers
        for wearer in range(rules.count.characters):
            memory.of[wearer].alarm_until *= not within(wearers, wearer)
        tell(state, log, Happening.DUPED, victim, seat, 0, 0)
