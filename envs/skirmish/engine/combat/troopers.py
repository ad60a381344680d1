"""Group attacks and group targets."""

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.actions.legal_attacks import is_of
from salle.envs.skirmish.engine.combat.attack_profile import weapon_kind
from salle.envs.skirmish.engine.combat.wounds import severity
from salle.envs.skirmish.engine.sight import is_unready
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_BARRIER, MAX_REPEATS, NONE, Keyword


@rule
def next_band(state: State, rules: Rules, waiting: Bits, on_the_way: bool) -> Bits:
    """The first of those waiting to attack, with the troopers who must join it.

    `on_the_way` is for the free attack on an obstacle, and not the declared one.
    """
    lead = lowest(waiting)
    band, size = bit(lead), 1
    others = waiting & state.characters[lead].form.fellows & ~band
    if others and rules.rulings.group_attacks:
        for seat in range(lead + 1, rules.count.characters):
            if size == rules.rulings.group_size or not within(others, seat):
                continue
            if on_the_way:
                joins = _same_way(state, rules, lead, seat)
            else:
                joins = _same_attack(state, rules, lead, seat)
            if joins:
                band, size = band | bit(seat), size + 1
    return int(band)


@rule
def _same_way(state: State, rules: Rules, first: int, second: int) -> bool:
    one, other = state.characters[first], state.characters[second]
    return (
        one.flux.heading == other.flux.heading
        and one.flux.passed == other.flux.passed
        and one.order.challenge == other.order.challenge
        and _same_kind(rules, one.order.challenge_weapon, other.order.challenge_weapon)
    )


@rule
def _same_attack(state: State, rules: Rules, first: int, second: int) -> bool:
    one, other = state.characters[first].order, state.characters[second].order
    if is_of(rules, one.attack, Keyword.PARRY) and one.targets[0] != other.targets[0]:
        return False  # a Parry is aimed at one trooper's action, not at the group
    for repeat in range(MAX_REPEATS):
        if not _same_target(state, one.targets[repeat], other.targets[repeat]):
            return False
    return (
        (one.verb, one.attack, one.zone, one.landing, one.audience)
        == (other.verb, other.attack, other.zone, other.landing, other.audience)
        and _same_kind(rules, one.weapon, other.weapon)
        and _same_kind(rules, one.gear, other.gear)
        and _same_kind(rules, one.off_hand_weapon, other.off_hand_weapon)
        and _same_target(state, one.off_hand_target, other.off_hand_target)
    )


@rule
def _same_kind(rules: Rules, first: int, second: int) -> bool:
    return weapon_kind(rules, first) == weapon_kind(rules, second)


@rule
def _same_target(state: State, first: int, second: int) -> bool:
    if first == NONE or second == NONE or max(first, second) >= FIRST_BARRIER:
        return first == second
    return within(state.characters[first].form.fellows, second)


@rule
def group_facing(state: State, member: int, attacker: int) -> Bits:
    """The identical troopers who are also just as ready for this attacker."""
    group = unchecked = state.characters[member].form.fellows
    while unchecked:
        seat, unchecked = lowest(unchecked), unchecked & (unchecked - 1)
        if is_unready(state, seat, attacker) != is_unready(state, member, attacker):
            group &= ~bit(seat)
    return group


@rule
def untouched_in_group(state: State, rules: Rules, member: int, attacker: int) -> int:
    """This trooper, or the next identical one, that no attack has filled. NONE if all are."""
    group = group_facing(state, member, attacker)
    for offset in range(rules.count.characters):
        seat = (member + offset) % rules.count.characters
        character = state.characters[seat]
        if within(group, seat) and not (severity(character.moment.worst) or character.flux.struck):
            return seat
    return NONE
