"""Carrying out declared attacks, whether on the spot, at the end of a Charge or of a fall."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, within
from salle.envs.skirmish.engine.actions.legal_attacks import can_strike_with, is_of
from salle.envs.skirmish.engine.combat.attack_profile import AttackProfile, blow_of, range_to
from salle.envs.skirmish.engine.combat.attack_roll import spread, strike, strike_barrier
from salle.envs.skirmish.engine.combat.guards import intercept, intercept_one_of
from salle.envs.skirmish.engine.combat.troopers import next_band
from salle.envs.skirmish.engine.sight import tell
from salle.envs.skirmish.engine.stealth.witnesses import witness_attack
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    FIRST_BARRIER,
    MAX_REPEATS,
    NONE,
    Fate,
    Happening,
    Keyword,
    Move,
)


@rule
def with_orders_to(state: State, rules: Rules, verb: int) -> Bits:
    """Those whose order has this verb, and is still to be carried out."""
    seats = 0
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        seats |= bit(seat) if order.live and order.verb == verb else 0
    return seats


@rule
def note_approaches(state: State, rules: Rules) -> None:
    """Close attacks that are only declared also open their makers to the Immobile."""
    attackers = with_orders_to(state, rules, Move.ATTACK)
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        if within(attackers, seat):
            here = state.occupants[character.status.zone]
            for target in character.order.targets:
                if NONE < target < FIRST_BARRIER and within(here, target):
                    state.characters[target].flux.approached |= bit(seat)


@rule
def is_within_reach(state: State, blow: AttackProfile, target: int) -> bool:
    """The Immobile strike at close range only an ally, a grabber or an assailant."""
    character = state.characters[blow.seat]
    if target >= FIRST_BARRIER:
        return True
    other = state.characters[target]
    if within(character.memory.overlooks, target):
        return False
    if blow.charging:
        return character.status.zone in (other.status.zone, other.flux.began)
    if other.status.side == character.status.side:
        return True
    if has(blow.keywords, Keyword.CLOSE_RANGE) and has(character.form.keywords, Keyword.IMMOBILE):
        return (character.flux.approached | character.form.grabbers) & other.form.fellows != 0
    return True


@rule
def make_attacks(state: State, rules: Rules, log: Log, verb: int) -> None:
    """Roll the attacks of all who have this verb and a target in reach."""
    waiting = with_orders_to(state, rules, verb)
    for seat in range(rules.count.characters):
        if within(waiting, seat) and not _can_begin(state, rules, seat):
            waiting &= ~bit(seat)
    while waiting:
        band = next_band(state, rules, waiting, False)
        _attack_as_ordered(state, rules, log, band)
        waiting &= ~band


@rule
def _can_begin(state: State, rules: Rules, seat: int) -> bool:
    order = state.characters[seat].order
    blow = blow_of(state, rules, seat, order.attack, order.weapon, order.verb)
    form = state.characters[seat].form
    if is_of(rules, order.attack, Keyword.ESCAPE) and not form.grabbers:
        return False
    still_knows = within(form.attacks, order.attack)
    if still_knows and can_strike_with(state, rules, blow):
        for target in order.targets:
            if target != NONE and is_within_reach(state, blow, target):
                return True
    return False


@rule
def _attack_as_ordered(state: State, rules: Rules, log: Log, band: Bits) -> None:
    lead = lowest(band)
    order = state.characters[lead].order
    for nth in range(MAX_REPEATS + 1):
        if nth < MAX_REPEATS:
            attack, weapon, target, penalty = order.attack, order.weapon, order.targets[nth], 0
        else:
            attack, weapon, target = BASIC_ATTACK, order.off_hand_weapon, order.off_hand_target
            penalty = rules.rulings.off_hand_penalty
        if target != NONE:
            blow = blow_of(state, rules, lead, attack, weapon, order.verb)
            # What gave an extra attack may have been lost since it was declared.
            has_off_hand = has(blow.keywords, Keyword.OFF_HAND)
            is_due = nth < blow.repeats if nth < MAX_REPEATS else has_off_hand
            can_strike = is_due and can_strike_with(state, rules, blow)
            if can_strike and is_within_reach(state, blow, target):
                _aim(state, rules, log, blow, band, target, -penalty)
    stands = has(
        blow_of(state, rules, lead, order.attack, order.weapon, order.verb).keywords, Keyword.STAND
    )
    for seat in range(lead, rules.count.characters):
        if within(band, seat):
            own = state.characters[seat].order
            own.live = False
            if stands and state.characters[seat].status.knocked:
                state.characters[seat].status.knocked = False
                tell(state, log, Happening.STAND, seat, 0, 0, 0)
            use_up(state, rules, log, seat, own.weapon)
            use_up(state, rules, log, seat, own.off_hand_weapon)


@rule
def _aim(
    state: State, rules: Rules, log: Log, blow: AttackProfile, band: Bits, named: int, modifier: int
) -> None:
    is_grappling = is_of(rules, blow.attack, Keyword.ESCAPE | Keyword.THROW)
    has_left = blow.charging and range_to(state, rules, blow.seat, named) != 0
    target = named if is_grappling or has_left else intercept(state, rules, log, blow.seat, named)
    if target >= FIRST_BARRIER:
        strike_barrier(state, rules, log, blow, band, target, modifier)
        return
    victims = spread(state, rules, blow, target, bit(named) if named < FIRST_BARRIER else 0)
    if target == named and victims != bit(named):
        others = intercept_one_of(state, rules, log, blow.seat, victims & ~bit(named))
        victims = others | bit(named)
    strike(state, rules, log, blow, band, victims, modifier)


@rule
def use_up(state: State, rules: Rules, log: Log, seat: int, weapon: int) -> None:
    if weapon < 0 or state.items[weapon].holder != seat:
        return
    kind, charges = rules.kinds[rules.kind_of[weapon]], state.charges[weapon]
    if kind.uses:
        charges.attacks = min(kind.uses, charges.attacks + 1)
    if has(kind.keywords, Keyword.ONE_USE) or (kind.uses and charges.attacks == kind.uses):
        if not state.items[weapon].expended:
            tell(state, log, Happening.EXPEND, seat, weapon, 0, 0)
        state.items[weapon].expended = True


@rule
def coup_de_grace(state: State, rules: Rules, log: Log, seat: int) -> None:
    order = state.characters[seat].order
    body, order.live = order.targets[0], False
    if intercept(state, rules, log, seat, body) == body:
        state.characters[body].status.fate = Fate.DEAD
        tell(state, log, Happening.COUP_DE_GRACE, seat, body, 0, 0)
        state.characters[seat].noise.fought = True
        witness_attack(state, rules, log, bit(seat), body)
