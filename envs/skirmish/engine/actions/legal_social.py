"""Which social attacks a character can make, and on whom."""

from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, is_empty, lowest, meet, plus, within
from salle.envs.skirmish.engine.actions.legal_attacks import foes_in_sight, is_of
from salle.envs.skirmish.engine.combat.attack_profile import AttackProfile
from salle.envs.skirmish.engine.sides import allies_of, side_of
from salle.envs.skirmish.engine.sight import is_unready, seen_by
from salle.envs.skirmish.engine.social.modifiers import social_cover
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import ALL_IN_RANGE, NONE, Keyword


@rule
def appeals_open_to(state: State, rules: Rules, seat: int, manner: int, one_will_do: bool) -> Bits:
    """The social attacks that can be made in this manner, and have a target."""
    banned = rules.sides[side_of(state, seat)].banned_attacks
    untried, appeals = state.characters[seat].form.attacks & rules.social_attacks & ~banned, 0
    while untried and not (appeals and one_will_do):
        attack, untried = lowest(untried), untried & (untried - 1)
        is_too_late = state.board.refund and is_of(rules, attack, Keyword.PARRY)
        if within(rules.attacks[attack].manners, manner) and not is_too_late:
            appeals |= bit(attack) if hearers_of(state, rules, seat, attack, manner) else 0
    return appeals


@inline_rule
def hearers_of(state: State, rules: Rules, seat: int, attack: int, manner: int) -> Bits:
    """Whom a social attack can be aimed at."""
    hearers = foes_in_sight(state, rules, seat)
    if state.board.swayed and not is_of(rules, attack, Keyword.UNDAMAGING):
        hearers |= _swayed_in_sight(state, rules, seat)
    return _reached(state, rules, seat, attack, manner, hearers)


@inline_rule
def _reached(state: State, rules: Rules, seat: int, attack: int, manner: int, among: Bits) -> Bits:
    hearers = among & ~state.board.senseless
    if not is_of(rules, attack, Keyword.LONG_RANGE):
        hearers &= state.occupants[state.characters[seat].status.zone]
    is_choosy = is_of(rules, attack, Keyword.PREVENT_ALARM | Keyword.SURPRISE | Keyword.DISGUISE)
    if is_choosy or not is_empty(rules.attacks[attack].only_against):
        for hearer in range(rules.count.characters):
            if within(hearers, hearer) and not _suits(state, rules, seat, attack, manner, hearer):
                hearers &= ~bit(hearer)
    return hearers


@rule
def _swayed_in_sight(state: State, rules: Rules, seat: int) -> Bits:
    """Those who are out of the fight by a social defeat, and whom another could still change."""
    swayed = state.board.swayed & ~state.board.standing & seen_by(state, seat)
    for other in range(rules.count.characters):
        if (
            within(swayed & allies_of(state, seat), other)
            and state.characters[other].status.recovered
        ):
            swayed &= ~bit(other)
    return 0 if rules.rulings.changes_sides else int(swayed)


@rule
def _suits(state: State, rules: Rules, seat: int, attack: int, manner: int, hearer: int) -> bool:
    if is_of(rules, attack, Keyword.PREVENT_ALARM) and not can_be_calmed(state, hearer):
        return False
    if is_of(rules, attack, Keyword.SURPRISE) and is_unready(state, hearer, seat):
        return False
    memory = state.characters[hearer].memory
    is_past_fooling = within(memory.duped_by | memory.alarmed_by_fight, seat)
    if is_of(rules, attack, Keyword.DISGUISE) and is_past_fooling:
        return False
    only_against = rules.attacks[attack].only_against
    cover = social_cover(state, rules, hearer, seat, plus(rules.verbs[manner], 0))
    return is_empty(only_against) or meet(only_against, cover)


@rule
def can_be_calmed(state: State, seat: int) -> bool:
    """Until the end of its first turn of being Alert."""
    character = state.characters[seat]
    is_in_time = (
        character.status.newly_alert or character.moment.roused or not character.status.alert
    )
    return is_in_time and not character.moment.provoked


@rule
def crowd_of(state: State, rules: Rules, seat: int, attack: int, manner: int) -> Bits:
    """The enemies whom an attack on a zone, or on all in range, takes in: those who stand."""
    if is_of(rules, attack, Keyword.PARRY):
        return 0
    return hearers_of(state, rules, seat, attack, manner) & foes_in_sight(state, rules, seat)


@rule
def bystanders_of(state: State, rules: Rules, seat: int, attack: int, manner: int) -> Bits:
    """The allies whom an attack on all in range takes in. A sneak would be given away by it."""
    allies = allies_of(state, seat) & seen_by(state, seat) & state.board.standing
    allies &= ~(state.characters[seat].form.fellows | state.board.sneaking)
    return _reached(state, rules, seat, attack, manner, allies)


@rule
def audience_of(
    state: State, rules: Rules, blow: AttackProfile, target: int, audience: int
) -> Bits:
    """One target if `audience` is NONE, and otherwise a zone's enemies or all in range."""
    if audience == NONE:
        return int(bit(target))
    crowd = crowd_of(state, rules, blow.seat, blow.attack, blow.manner)
    if audience != ALL_IN_RANGE:
        return int(crowd & state.occupants[audience])
    return crowd | bystanders_of(state, rules, blow.seat, blow.attack, blow.manner)
