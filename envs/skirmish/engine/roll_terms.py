"""The parts of a roll's bonus and defence, for the log alone. A test holds them to their sums."""

from salle.envs.events import LOG_CAPACITY, Log, emit, restrict
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import meet, within
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    bonus_against,
    cover_of,
    defence_from,
    parry_penalty,
    range_penalty,
    social_defence_against,
    weapon_kind,
)
from salle.envs.skirmish.engine.derived_stats import knocked_penalty, water_penalty
from salle.envs.skirmish.engine.social.modifiers import social_cover, social_modifiers
from salle.envs.skirmish.engine.stealth.difficulty import (
    Attempt,
    bonus_before,
    skill_at,
    watchfulness,
)
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_BARRIER, Happening, Term

_ROOM = LOG_CAPACITY // 4  # past this, the log is kept for what happens


@rule
def _term(log: Log, seat: int, term: int, amount: int, which: int) -> None:
    """It is known to whoever knows of the roll."""
    if amount:
        audience = log.audiences[log.count - 1]
        emit(log, Happening.TERM, seat, term, amount, which)
        restrict(log, audience)


@rule
def itemise_attack(
    state: State,
    rules: Rules,
    log: Log,
    blow: AttackProfile,
    target: int,
    attackers: int,
    modifier: int,
) -> None:
    if log.count > _ROOM:
        return
    seat, form = blow.seat + 0, state.characters[blow.seat].form
    if blow.manner:
        cover = social_cover(state, rules, target, seat, blow.keywords)
        impression = social_modifiers(state, rules, seat, blow.keywords, target)
        _term(log, seat, Term.IMPRESSION.value, impression, 0)
    else:
        cover = cover_of(state, rules, target, seat)
        _term(log, seat, Term.WATER.value, -water_penalty(state, rules, seat), 0)
        if rules.count.abilities:
            _term(log, seat, Term.ABILITY.value, state.effects[seat].now.bonus + 0, 0)
    style, arm = rules.attacks[blow.attack].boost, weapon_kind(rules, blow.weapon)
    _term(log, seat, Term.ATTACK.value, bonus_against(style.bonuses, cover), blow.attack + 0)
    _term(log, seat, Term.GEAR.value, bonus_against(rules.kinds[arm].boost.bonuses, cover), arm)
    for index in range(form.boost_count):
        kind = form.boosts[index] + 0
        bonus = bonus_against(rules.kinds[kind].boost.bonuses, cover)
        _term(log, seat, Term.GEAR.value, bonus * within(blow.boosts, index), kind)
    _term(log, seat, Term.GROUP.value, attackers // 2, 0)
    _term(log, seat, Term.CROWD.value if blow.manner else Term.OFF_HAND.value, modifier + 0, 0)
    _term(log, seat, Term.PARRIES.value, -parry_penalty(state, rules, blow, target), 0)
    _term(log, seat, Term.RANGE.value, -range_penalty(state, rules, blow, target), 0)
    _term(log, seat, Term.KNOCKED.value, -knocked_penalty(state, rules, seat), 0)
    defence = defence_from(state, rules, blow, target) + 0
    if blow.manner:
        calm = social_defence_against(state, rules, target, blow.keywords, False)
        _itemise_social_defence(state, log, seat, target, calm, defence)
    elif target >= FIRST_BARRIER:
        _term(log, seat, Term.DEFENCE.value, defence, 0)
    else:
        usual, wet = state.characters[target].form.defence + 0, water_penalty(state, rules, target)
        _term(log, seat, Term.DEFENCE.value, usual, 0)
        _term(log, seat, Term.FOUNDERING.value, -wet, 0)
        _term(log, seat, Term.WARDS.value, defence - usual + wet, 0)


@rule
def _itemise_social_defence(
    state: State, log: Log, seat: int, target: int, calm: int, defence: int
) -> None:
    usual = state.characters[target].form.social_defence + 0
    _term(log, seat, Term.SOCIAL_DEFENCE.value, usual, 0)
    _term(log, seat, Term.WARDS.value, calm - usual, 0)
    _term(log, seat, Term.ALERT.value, defence - calm, 0)


@rule
def itemise_stealth(state: State, rules: Rules, log: Log, attempt: Attempt, observer: int) -> None:
    if log.count > _ROOM:
        return
    seat, form = attempt.seat + 0, state.characters[attempt.seat].form
    cover = social_cover(state, rules, observer, seat, attempt.keywords)
    knocked = knocked_penalty(state, rules, seat)
    _term(log, seat, Term.ACTION.value, attempt.bonus + knocked, 0)
    _term(log, seat, Term.KNOCKED.value, -knocked, 0)
    for index in range(form.boost_count):
        kind = rules.kinds[form.boosts[index]]
        if kind.subtle and meet(kind.needs, attempt.keywords):
            bonus = bonus_against(kind.boost.bonuses, cover)
            _term(log, seat, Term.GEAR.value, bonus, form.boosts[index] + 0)
    place = bonus_before(state, rules, attempt, observer) - skill_at(state, rules, attempt, cover)
    _term(log, seat, Term.LIGHT_AND_RANGE.value, place, 0)
    calm = social_defence_against(state, rules, observer, attempt.keywords, False)
    defence = watchfulness(state, rules, attempt, observer)
    _itemise_social_defence(state, log, seat, observer + 0, calm, defence)
