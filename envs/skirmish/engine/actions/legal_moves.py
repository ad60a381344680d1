"""Where a character can go, and what going there is."""

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import Keywords, bit, has, lowest, size_of, union, within
from salle.envs.skirmish.engine.actions.legal_attacks import victim_of
from salle.envs.skirmish.engine.derived_stats import is_wet, knocked_penalty
from salle.envs.skirmish.engine.world.doors import can_open
from salle.envs.skirmish.engine.world.hazards import stays_aloft
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import AIRBORNE, NONE, SLOWED, Keyword, Move, Terrain, Way
from salle.envs.skirmish.verbs import is_walking


@rule
def partner_of(state: State, seat: int) -> int:
    """Who moves along with a character: its victim or its grabber. NONE if nobody does."""
    grabbers = state.characters[seat].form.grabbers
    return lowest(grabbers) if grabbers else victim_of(state, seat)


@rule
def is_tangled(state: State, seat: int) -> bool:
    """Only a grabber and its victim, with nobody else involved, can move."""
    grabbers, victim = state.characters[seat].form.grabbers, victim_of(state, seat)
    if grabbers:
        holder = state.characters[lowest(grabbers)]
        return size_of(grabbers) > 1 or victim != NONE or holder.form.grabbers != 0
    if victim == NONE:
        return False
    held = state.characters[victim]
    return size_of(held.form.grabbers) > 1 or held.status.holding != NONE


@rule
def can_set_out(state: State, seat: int, verb: int) -> bool:
    character = state.characters[seat]
    if verb == Move.MOVE:
        return not is_tangled(state, seat)
    if verb == Move.SNEAK:
        return not has(character.form.keywords, Keyword.IMMOBILE) and victim_of(state, seat) == NONE
    return not has(character.form.keywords, SLOWED) and victim_of(state, seat) == NONE


@rule
def closed_to(state: State, rules: Rules, seat: int) -> Bits:
    """The zones banned to its side, and those off its beat while it is on that and off guard."""
    status, beat = state.characters[seat].status, rules.sheets[seat].beat
    keeps_to_it = within(beat, status.zone) and not (status.alert or status.sway)
    return rules.sides[status.side].banned_zones | (~beat if keeps_to_it else 0)


@rule
def can_step(state: State, rules: Rules, seat: int, origin: int, zone: int, verb: int) -> bool:
    """Whether a character may try an edge. `origin` may be the middle zone of a Run."""
    character, way = state.characters[seat], rules.zones[origin].passages[zone].way
    keywords = character.form.keywords
    if way == Way.CLOSED or within(closed_to(state, rules, seat), zone):
        return False
    swims = is_wet(rules, origin) or is_wet(rules, zone)
    if not is_walking(verb) and swims and not has(keywords, Keyword.SWIM):
        return False
    barrier = rules.zones[origin].passages[zone].barrier
    is_shut = barrier != NONE and not within(character.memory.broken, barrier)
    if verb == Move.SNEAK and is_shut and not can_open(state, rules, seat, barrier):
        return False
    if stays_aloft(state, seat, Keyword.FLY):
        return True
    if way == Way.SHEER or (way == Way.CLIMB and partner_of(state, seat) != NONE):
        return False
    in_air = rules.zones[origin].terrain == Terrain.AIR
    if way == Way.LEAP_UP:
        return has(keywords, Keyword.JUMP) and not in_air and not has(keywords, Keyword.IMMOBILE)
    if not in_air or stays_aloft(state, seat, Keyword.GLIDE):
        return True
    if origin == character.status.zone and character.status.clinging:
        return True
    return verb == Move.RUN and has(keywords, Keyword.JUMP)


@rule
def ends_of_run(state: State, rules: Rules, seat: int, middle: int) -> Bits:
    """Nobody runs on after a fall, or back to where they began."""
    origin = state.characters[seat].status.zone
    leaps = rules.zones[origin].passages[middle].way == Way.LEAP_DOWN
    if leaps and not stays_aloft(state, seat, AIRBORNE):
        return 0
    ends, untried = 0, rules.zones[middle].neighbours & ~bit(origin)
    while untried:
        zone, untried = lowest(untried), untried & (untried - 1)
        ends |= bit(zone) if can_step(state, rules, seat, middle, zone, Move.RUN) else 0
    return ends


@rule
def check_on(state: State, rules: Rules, seat: int, origin: int, zone: int) -> tuple[int, int]:
    """The bonus and the difficulty of an edge's climb, jump or swim check; 0 if none."""
    form, passage = state.characters[seat].form, rules.zones[origin].passages[zone]
    penalty = knocked_penalty(state, rules, seat)
    if passage.way == Way.CLIMB:
        is_easy = has(form.keywords, Keyword.CLIMB) or stays_aloft(state, seat, Keyword.FLY)
        glides_down = passage.height > 0 and stays_aloft(state, seat, Keyword.GLIDE)
        return form.climb - penalty, 0 if is_easy or glides_down else passage.difficulty + 0
    if passage.gap:
        is_easy = has(form.keywords, Keyword.JUMP) or stays_aloft(state, seat, AIRBORNE)
        return -penalty, 0 if is_easy else passage.difficulty + 0
    bonus = form.swim + rules.rulings.swim_bonus * has(form.keywords, Keyword.SWIM)
    return bonus - penalty, passage.difficulty + 0


@rule
def move_keywords(
    state: State, rules: Rules, seat: int, origin: int, zone: int, verb: int
) -> Keywords:
    keywords = union(rules.verbs[verb], state.characters[seat].form.keywords)
    core, way = keywords.core, rules.zones[origin].passages[zone].way
    in_air = Terrain.AIR.value in (rules.zones[origin].terrain + 0, rules.zones[zone].terrain + 0)
    leaves_ground = way == Way.LEAP_DOWN or (in_air and way != Way.CLIMB)
    if stays_aloft(state, seat, AIRBORNE if leaves_ground else Keyword.FLY.value):
        return Keywords(core & ~Keyword.WALK.value | Keyword.FLY.value, keywords.other)
    core |= Keyword.JUMP.value if leaves_ground or rules.zones[origin].passages[zone].gap else 0
    core |= Keyword.CLIMB.value if way == Way.CLIMB else 0
    core |= Keyword.SWIM.value if is_wet(rules, zone) else 0
    return Keywords(core, keywords.other)
