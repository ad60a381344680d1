"""The movement step: past guards, through barriers, over edges and into hazards."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, union, within
from salle.envs.skirmish.engine.actions.legal_attacks import (
    attacks_open_to,
    best_in_hand,
    quarry_of,
)
from salle.envs.skirmish.engine.actions.legal_moves import (
    can_set_out,
    can_step,
    check_on,
    move_keywords,
    partner_of,
)
from salle.envs.skirmish.engine.combat.attack_profile import blow_of
from salle.envs.skirmish.engine.combat.attack_roll import strike, strike_barrier
from salle.envs.skirmish.engine.combat.declared_attacks import use_up, with_orders_to
from salle.envs.skirmish.engine.combat.effects import land_effects
from salle.envs.skirmish.engine.combat.guards import guards_against
from salle.envs.skirmish.engine.combat.troopers import next_band
from salle.envs.skirmish.engine.derived_stats import uncover
from salle.envs.skirmish.engine.dice import d20
from salle.envs.skirmish.engine.fortune import surprise_of, tally
from salle.envs.skirmish.engine.sight import relocate, seen_by, tell, tell_travel
from salle.envs.skirmish.engine.stealth.concealment import keep_concealed
from salle.envs.skirmish.engine.stealth.witnesses import notice_threats, witness_entry
from salle.envs.skirmish.engine.world.doors import can_open, swing
from salle.envs.skirmish.engine.world.hazards import go_over_the_edge, meet_hazards
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    FIRST_BARRIER,
    NONE,
    Happening,
    Keyword,
    Move,
    Stake,
    Stream,
    Terrain,
    Way,
)
from salle.envs.skirmish.verbs import is_moving

_LEAVING, _BARRIER, _ENTERING, _ARRIVING = range(4)  # the parts of one edge's crossing


@rule
def move_everyone(state: State, rules: Rules, log: Log) -> None:
    """All cross their first edge together, and then the runners their second."""
    _set_out(state, rules, log)
    for leg in range(2):
        for part in range(_ARRIVING + 1):
            movers = _still_moving(state, rules, log, leg)
            if not movers:
                break
            if part == _ENTERING:
                movers = _stop_at_barriers(state, rules, log, movers)
                movers = _make_checks(state, rules, log, movers)
            if part == _ARRIVING:
                _arrive(state, rules, log, movers, leg)
            elif not _meet_obstacles(state, rules, log, movers, part):
                continue
            land_effects(state, rules, log)
            if part == _ARRIVING:
                _be_seen_arriving(state, rules, log, movers)


@rule
def _be_seen_arriving(state: State, rules: Rules, log: Log, movers: Bits) -> None:
    for seat in range(rules.count.characters):
        if within(movers, seat):
            witness_entry(state, rules, seat)
    if with_orders_to(state, rules, Move.RUN):  # who may be out of sight again by the turn's end
        keep_concealed(state, rules, log)
        notice_threats(state, rules, log)


@rule
def is_interrupted(state: State, rules: Rules, seat: int) -> bool:
    """Any attempt to attack the Immobile cancels their move, even a Charge that is yet to come."""
    character = state.characters[seat]
    if not has(character.form.keywords, Keyword.IMMOBILE):
        return False
    chargers = with_orders_to(state, rules, Move.CHARGE)
    for other in range(rules.count.characters):
        if within(chargers, other):
            for target in state.characters[other].order.targets:
                if target == seat:
                    return True
    return character.moment.assailed != 0


@rule
def _set_out(state: State, rules: Rules, log: Log) -> None:
    stopped = 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order, status = character.order, character.status
        character.flux.began = status.zone
        if order.live and is_moving(order.verb):
            if is_interrupted(state, rules, seat) or not can_set_out(state, seat, order.verb):
                stopped |= bit(seat)
            elif order.verb == Move.RUN:
                status.run_spent = status.energy == 0
                status.energy = max(0, status.energy - 1)
    _stop(state, rules, log, stopped, Happening.FIZZLE, NONE)


@rule
def _stop(state: State, rules: Rules, log: Log, seats: Bits, why: int, obstacle: int) -> None:
    for seat in range(rules.count.characters):
        if within(seats, seat):
            order = state.characters[seat].order
            order.live = False
            tell(state, log, why, seat, order.verb, 0, obstacle)


@rule
def _still_moving(state: State, rules: Rules, log: Log, leg: int) -> Bits:
    movers = unable = 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order = character.order
        if order.live and (order.verb == Move.RUN or (leg == 0 and is_moving(order.verb))):
            heading = character.flux.heading = order.further if leg else order.zone
            is_able = can_step(state, rules, seat, character.status.zone, heading, order.verb)
            if is_able and can_set_out(state, seat, order.verb):
                movers |= bit(seat)
            else:
                unable |= bit(seat)
    _stop(state, rules, log, unable, Happening.FIZZLE, NONE)
    return movers


@rule
def _meet_obstacles(state: State, rules: Rules, log: Log, movers: Bits, part: int) -> bool:
    """The free attacks on the guards of one zone, or on a barrier. True if there were any."""
    met = False
    while movers:
        band = next_band(state, rules, movers, True)
        lead, movers = lowest(band), movers & ~band
        character = state.characters[lead]
        if part == _BARRIER:
            barrier = _barrier_ahead(state, rules, lead)
            if barrier != NONE and _can_smash(state, rules, lead):
                uncover(state, rules, log, lead)
                weapon = best_in_hand(state, rules, lead, BASIC_ATTACK, barrier)
                blow = blow_of(state, rules, lead, BASIC_ATTACK, weapon, Move.MOVE)
                strike_barrier(state, rules, log, blow, band, barrier, 0)
                met = True
        else:
            zone = character.status.zone if part == _LEAVING else character.flux.heading
            guards = guards_against(state, rules, lead, state.occupants[zone])
            if guards & ~character.flux.passed:
                _challenge(state, rules, log, band, guards & ~character.flux.passed)
                met = True
    return met


@rule
def _can_smash(state: State, rules: Rules, seat: int) -> bool:
    is_able = not has(state.characters[seat].form.keywords, Keyword.IMMOBILE)
    return is_able and within(attacks_open_to(state, rules, seat), BASIC_ATTACK)


@rule
def _challenge(state: State, rules: Rules, log: Log, band: Bits, guards: Bits) -> None:
    """One free attack on each guard or group of guards. All must be Escapes that hit."""
    lead, holding_firm = lowest(band), 0
    order = state.characters[lead].order
    attack, weapon = order.challenge, order.challenge_weapon
    if attack == NONE:  # it could not see the guard coming, so it was not asked
        can_escape = within(attacks_open_to(state, rules, lead), rules.escape)
        attack = rules.escape if can_escape else BASIC_ATTACK
        weapon = best_in_hand(state, rules, lead, attack, lowest(guards))
    if weapon != NONE:
        uncover(state, rules, log, lead)
    blow, unmet = blow_of(state, rules, lead, attack, weapon, Move.MOVE), guards
    open_to = quarry_of(state, rules, lead) | ~seen_by(state, lead)
    if has(blow.keywords, Keyword.ESCAPE):
        open_to = ~state.characters[lead].memory.unready_towards
    while unmet:
        guard = lowest(unmet)
        unmet &= ~state.characters[guard].form.fellows
        is_tried = weapon != NONE and within(open_to, guard)
        hit = is_tried and strike(state, rules, log, blow, band, bit(guard), 0) != 0
        if not (hit and has(blow.keywords, Keyword.ESCAPE)):
            holding_firm |= bit(guard)
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        character.moment.triggered |= within(guards, seat)
        if within(band, seat):
            character.flux.passed |= guards
            use_up(state, rules, log, seat, character.order.challenge_weapon)
    if holding_firm:
        _stop(state, rules, log, band, Happening.STOPPED, lowest(holding_firm))


@rule
def _barrier_ahead(state: State, rules: Rules, seat: int) -> int:
    character = state.characters[seat]
    barrier = rules.zones[character.status.zone].passages[character.flux.heading].barrier
    is_clear = barrier == NONE or within(state.board.broken, barrier)
    return NONE if is_clear or can_open(state, rules, seat, barrier) else FIRST_BARRIER + barrier


@rule
def _stop_at_barriers(state: State, rules: Rules, log: Log, movers: Bits) -> Bits:
    for seat in range(rules.count.characters):
        if within(movers, seat) and _barrier_ahead(state, rules, seat) != NONE:
            barrier = _barrier_ahead(state, rules, seat)
            _stop(state, rules, log, bit(seat), Happening.STOPPED, barrier)
            movers &= ~bit(seat)
    return movers


@rule
def _make_checks(state: State, rules: Rules, log: Log, movers: Bits) -> Bits:
    for seat in range(rules.count.characters):
        if within(movers, seat):
            character = state.characters[seat]
            origin, zone = character.status.zone, character.flux.heading
            bonus, difficulty = check_on(state, rules, seat, origin, zone)
            if difficulty:
                die = d20(state, Stream.CHECK, seat)
                tally(state, rules, Stake.CHECK, seat, surprise_of(die, bonus, difficulty))
                passage = rules.zones[origin].passages[zone]
                kind = Happening.JUMP if passage.gap else Happening.SWIM
                kind = Happening.CLIMB if passage.way == Way.CLIMB else kind
                tell(state, log, kind, seat, die, bonus, difficulty)
                if die + bonus < difficulty:
                    character.order.live = False
                    movers &= ~bit(seat)
    return movers


@rule
def _arrive(state: State, rules: Rules, log: Log, movers: Bits, leg: int) -> None:
    for seat in range(rules.count.characters):
        if within(movers, seat):
            character = state.characters[seat]
            verb, origin, zone = character.order.verb, character.status.zone, character.flux.heading
            keywords = move_keywords(state, rules, seat, origin, zone, verb)
            if verb == Move.CHARGE:
                attack, weapon = character.order.attack, character.order.weapon
                blow = blow_of(state, rules, seat, attack, weapon, Move.ATTACK)
                keywords = union(keywords, blow.keywords)
            passage = rules.zones[origin].passages[zone]
            climbs, door = passage.way == Way.CLIMB, passage.barrier
            # A sneak shuts the door behind it.
            if door != NONE and verb != Move.SNEAK and not within(state.board.broken, door):
                swing(state, rules, log, seat, door)
            for nth in range(2):
                traveller = partner_of(state, seat) if nth else seat
                if traveller != NONE:
                    kind = Happening.MOVE if traveller == seat else Happening.TOWED
                    tell_travel(state, log, kind, traveller, zone, verb)
                    relocate(state, rules, traveller, zone)
                    meet_hazards(state, rules, log, traveller, keywords, False)
                    if not climbs:
                        go_over_the_edge(state, rules, traveller, origin)
            character.status.clinging = climbs and rules.zones[zone].terrain == Terrain.AIR
            character.order.live = verb == Move.CHARGE or (verb == Move.RUN and leg == 0)
