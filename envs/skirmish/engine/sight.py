"""Who sees whom, and what they remember."""

from salle.envs.events import Log, emit, restrict
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.sides import allies_of, home_of, side_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import BRIGHTEST, MAX_ZONES, NONE, Happening
from salle.envs.skirmish.verbs import is_sleight


@rule
def survey(state: State, rules: Rules) -> None:
    """Work out the range between all zones, along edges that do not block sight."""
    for origin in range(rules.count.zones):
        ranges = state.sight[origin]
        for zone in range(rules.count.zones):
            ranges[zone] = 0 if zone == origin else NONE
        frontier, distance, state.zones_in_sight[origin] = bit(origin), 0, 0
        while frontier:
            found, distance = 0, distance + 1
            state.zones_in_sight[origin] |= frontier
            for zone in range(rules.count.zones):
                if within(frontier, zone) and distance <= rules.rulings.sight_range:
                    found |= seen_next(rules, zone, state.board.broken)
            frontier = 0
            for zone in range(rules.count.zones):
                if within(found, zone) and ranges[zone] == NONE:
                    ranges[zone] = distance
                    frontier |= bit(zone)


@rule
def seen_next(rules: Rules, origin: int, broken: Bits) -> Bits:
    seen = rules.zones[origin].neighbours
    for zone in range(rules.count.zones):
        passage = rules.zones[origin].passages[zone]
        smashed = passage.barrier != NONE and within(broken, passage.barrier)
        if passage.blocks_sight and not smashed:
            seen &= ~bit(zone)
    return seen


@rule
def seen_by(state: State, seat: int) -> Bits:
    """The characters that a character sees, itself included."""
    character = state.characters[seat]
    return int(state.in_sight[character.status.zone] & ~character.memory.overlooks | bit(seat))


@rule
def light_in(state: State, rules: Rules, zone: int) -> int:
    light = rules.zones[zone].light + 0
    if rules.count.abilities:
        light += state.lighting[zone].lasting + state.lighting[zone].passing
    return min(BRIGHTEST, max(-BRIGHTEST, light))


@rule
def watchers_of(state: State, seat: int, zone: int) -> Bits:
    """Those who would see a character, were it in this zone."""
    watchers = unchecked = int(state.in_sight[zone])
    while unchecked and state.characters[seat].status.sneaking:
        other, unchecked = lowest(unchecked), unchecked & (unchecked - 1)
        watchers &= ~bit(other) if within(state.characters[other].memory.overlooks, seat) else -1
    return watchers


@rule
def reveal(state: State, rules: Rules, log: Log, seat: int) -> None:
    """End a character's stealth. Whoever is Unready towards it stays so for the turn."""
    character = state.characters[seat]
    character.stealth.verb = character.stealth.beaten = character.stealth.beaten_as_known = 0
    if character.status.sneaking:
        character.status.sneaking = False
        for other in range(rules.count.characters):
            state.characters[other].memory.overlooks &= ~bit(seat)
        tell(state, log, Happening.EMERGE, seat, 0, 0, 0)


@rule
def expose(state: State, rules: Rules, log: Log, seat: int) -> None:
    """Reveal a character against its will, so that it surprises nobody."""
    if state.characters[seat].status.sneaking:
        for other in range(rules.count.characters):
            memory = state.characters[other].memory
            memory.unready_towards &= ~(memory.overlooks & bit(seat))
        reveal(state, rules, log, seat)


@rule
def sees_zone(state: State, seat: int, zone: int) -> bool:
    return bool(state.sight[state.characters[seat].status.zone, zone] != NONE)


@rule
def sees_barrier(state: State, rules: Rules, seat: int, barrier: int) -> bool:
    for zone in range(rules.count.zones):
        if within(rules.barriers[barrier].ends, zone) and sees_zone(state, seat, zone):
            return True
    return False


@rule
def is_unready(state: State, seat: int, towards: int) -> bool:
    character = state.characters[seat]
    if character.status.sway and side_of(state, towards) != home_of(state, seat):
        return True
    return within(character.memory.unready_towards, towards)


@rule
def look_around(state: State, rules: Rules) -> None:
    for origin in range(rules.count.zones):
        # Unlimited sight is the same from any of the zones that it joins, so the first will do.
        zones = state.zones_in_sight[origin]
        first = lowest(zones) if rules.rulings.sight_range == MAX_ZONES else origin
        state.in_sight[origin] = 0 if first == origin else state.in_sight[first]
        while zones and first == origin:
            state.in_sight[origin] |= state.occupants[lowest(zones)]
            zones &= zones - 1
    for seat in range(rules.count.characters):
        _remember(state, rules, seat)


@rule
def _remember(state: State, rules: Rules, seat: int) -> None:
    memory, seen = state.characters[seat].memory, seen_by(state, seat)
    for other in range(rules.count.characters):
        if within(seen, other):
            status = state.characters[other].status
            memory.of[other].zone, memory.of[other].seen_on = status.zone, state.board.turn
            memory.of[other].injuries, memory.of[other].fate = status.injuries, status.fate
            memory.of[other].side = status.side
    zones = state.zones_in_sight[state.characters[seat].status.zone]
    while zones:
        memory.zone_seen_on[lowest(zones)], zones = state.board.turn, zones & (zones - 1)
    for barrier in range(rules.count.barriers if state.board.broken != memory.broken else 0):
        is_news = within(state.board.broken ^ memory.broken, barrier)
        if is_news and sees_barrier(state, rules, seat, barrier):
            memory.broken ^= bit(barrier)


@rule
def relocate(state: State, rules: Rules, seat: int, zone: int) -> None:
    """Those who saw the character at the start of the step also see where it goes."""
    status = state.characters[seat].status
    watchers = watchers_of(state, seat, status.zone)
    for other in range(rules.count.characters):
        if within(watchers, other):
            state.characters[other].memory.of[seat].zone = zone
    status.zone, status.clinging = zone, False


@rule
def tell(
    state: State, log: Log, kind: int, seat: int, subject: int, amount: int, detail: int
) -> None:
    """Record an event for those who can see the character."""
    if log.enabled:
        emit(log, kind, seat, subject, amount, detail)
        restrict(log, watchers_of(state, seat, state.characters[seat].status.zone) | bit(seat))


@rule
def confide(
    state: State, log: Log, kind: int, seat: int, subject: int, amount: int, detail: int
) -> None:
    """Record an event that the character's enemies do not notice."""
    if log.enabled:
        emit(log, kind, seat, subject, amount, detail)
        restrict(log, seen_by(state, seat) & allies_of(state, seat))


@rule
def tell_of_order(state: State, log: Log, kind: int, seat: int) -> None:
    """Record what became of a character's order, for those who were shown it."""
    verb = state.characters[seat].order.verb
    if is_sleight(verb):
        confide(state, log, kind, seat, verb, 0, 0)
    else:
        tell(state, log, kind, seat, verb, 0, 0)


@rule
def only_if_they_see(state: State, log: Log, other: int) -> None:
    """Keep the latest event from those who cannot see another character that it shows."""
    if log.enabled:
        watchers = watchers_of(state, other, state.characters[other].status.zone)
        restrict(log, log.audiences[log.count - 1] & watchers)


@rule
def tell_travel(state: State, log: Log, kind: int, seat: int, zone: int, amount: int) -> None:
    """Record a change of zone, before it is made, for those who can see either end."""
    if log.enabled:
        emit(log, kind, seat, zone, amount, 0)
        leaving = watchers_of(state, seat, state.characters[seat].status.zone)
        restrict(log, leaving | watchers_of(state, seat, zone) | bit(seat))
