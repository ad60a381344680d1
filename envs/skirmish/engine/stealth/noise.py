"""Cause A Disturbance: who hears footsteps, a fight, talk, a yell or a bell."""

from salle.envs.events import Log, emit, restrict
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import Keywords, bit, has, lowest, within
from salle.envs.skirmish.engine.combat.attack_profile import social_defence_against
from salle.envs.skirmish.engine.dice import d20
from salle.envs.skirmish.engine.sides import allies_of, enemies_of, side_of
from salle.envs.skirmish.engine.sight import confide, seen_by, sees_zone, tell
from salle.envs.skirmish.engine.stealth.alarms import alarms_of, hear_of
from salle.envs.skirmish.engine.stealth.difficulty import light_bonus
from salle.envs.skirmish.engine.stealth.witnesses import is_alarming
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_BARRIER, NONE, Happening, Keyword, Move, Stream
from salle.envs.skirmish.verbs import is_quiet


@rule
def bell_for(state: State, rules: Rules, seat: int) -> int:
    """The loudest unbroken bell in a character's zone, or NONE."""
    best, bells = NONE, rules.bells & ~state.board.broken
    while bells:
        bell, bells = lowest(bells), bells & (bells - 1)
        is_here = within(rules.barriers[bell].ends, state.characters[seat].status.zone)
        if is_here and (best == NONE or rules.barriers[bell].bell > rules.barriers[best].bell):
            best = bell
    return best


@rule
def ring(state: State, rules: Rules, log: Log, seat: int) -> None:
    """It comes to nothing if the ringer has been calmed or grabbed, or the bell broken."""
    character, bell = state.characters[seat], bell_for(state, rules, seat)
    if bell != NONE and character.status.alert and not character.form.grabbers:
        character.noise.bell, character.noise.loud = rules.barriers[bell].bell, True
        character.order.live = False
        for other in range(rules.count.characters):
            if within(state.in_sight[character.status.zone], other):
                state.characters[other].memory.bell_until = (
                    state.board.turn + rules.rulings.alert_turns
                )
        tell(state, log, Happening.RING, seat, FIRST_BARRIER + bell, 0, 0)


@rule
def cause_disturbances(state: State, rules: Rules, log: Log) -> None:
    noisy = 0
    for seat in range(rules.count.characters):
        if within(state.board.standing, seat) and _is_noisy(state, rules, log, seat):
            noisy |= bit(seat)
    while noisy:
        zone = state.characters[lowest(noisy)].status.zone
        makers, noisy = noisy & state.occupants[zone], noisy & ~state.occupants[zone]
        _disturb(state, rules, log, zone, makers)
    for seat in range(rules.count.characters):
        state.characters[seat].noise.words[:] = 0


@rule
def _is_noisy(state: State, rules: Rules, log: Log, seat: int) -> bool:
    character = state.characters[seat]
    noise, status, order = character.noise, character.status, character.order
    if status.sneaking:
        return False
    noise.loud |= has(character.form.keywords, Keyword.LOUD) and order.verb != Move.WAIT
    if status.calmed_by == NONE and (order.yells or _yells_by_habit(state, rules, seat)):
        noise.loud = True
        tell(state, log, Happening.YELL, seat, 0, 0, 0)
    return noise.fought + noise.spoke + noise.loud + noise.bell > 0 or not is_quiet(order.verb)


@rule
def has_anyone_to_call(state: State, rules: Rules, seat: int) -> bool:
    """Whether an ally is out of sight, or in sight and off guard."""
    seen = seen_by(state, seat)
    friends = seen & allies_of(state, seat) & state.board.standing & ~bit(seat)
    while friends and state.characters[lowest(friends)].status.alert:
        friends &= friends - 1
    return bool(friends | rules.sides[side_of(state, seat)].members & ~seen)


@rule
def _yells_by_habit(state: State, rules: Rules, seat: int) -> bool:
    if not rules.sheets[seat].yells or state.board.refund:
        return False
    is_banned = within(rules.sides[side_of(state, seat)].banned_moves, Move.YELL)
    if is_banned or not has_anyone_to_call(state, rules, seat):
        return False
    faced = seen_by(state, seat) & ~state.characters[seat].memory.unready_towards
    return (
        faced & enemies_of(state, seat) & state.board.standing & alarms_of(state, rules, seat) != 0
    )


@rule
def _disturb(state: State, rules: Rules, log: Log, zone: int, makers: Bits) -> None:
    """Everyone whose number the die misses hears, so a bell can rouse a whole house."""
    subjects, din, loud, bell = makers, 0, 0, 0
    for seat in range(rules.count.characters):
        if within(makers, seat):
            noise = state.characters[seat].noise
            din = max(din, rules.rulings.fight_noise * (noise.fought | noise.spoke))
            loud, bell = max(loud, rules.rulings.loud_noise * noise.loud), max(bell, noise.bell)
            subjects |= alarms_of(state, rules, seat) if _cries_out(state, seat) else 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        is_joined = rules.zones[zone].muffling[character.status.zone] != NONE
        if not (is_joined and _is_unaware(state, rules, seat, subjects)):
            continue
        can_hear = not has(character.form.keywords, Keyword.DEAF)
        needed = _needed(state, rules, zone, seat) + din + (loud + bell) * can_hear
        if _die_of(state, log, zone, lowest(makers)) < needed:
            _hear(state, rules, log, seat, zone, makers)
            if bell:
                character.memory.bell_until = state.board.turn + rules.rulings.alert_turns


@rule
def _die_of(state: State, log: Log, zone: int, maker: int) -> int:
    """A zone has one roll a turn, which also serves for any noise in the refund."""
    if not within(state.board.disturbed, zone):
        state.board.disturbed |= bit(zone)
        state.noise_dice[zone] = d20(state, Stream.NOISE, maker)
        if log.enabled:
            emit(log, Happening.DISTURBANCE, NONE, zone, state.noise_dice[zone], 0)
            restrict(log, 0)
    return int(state.noise_dice[zone])


@rule
def _cries_out(state: State, seat: int) -> bool:
    noise = state.characters[seat].noise
    return noise.fought + noise.loud + noise.bell > 0


@rule
def _is_unaware(state: State, rules: Rules, seat: int, subjects: Bits) -> bool:
    """Whether a noise would tell of an enemy that it neither sees nor has an alarm about."""
    character = state.characters[seat]
    news = subjects & enemies_of(state, seat) & ~(seen_by(state, seat) | character.memory.duped_by)
    if not (news and within(state.board.standing, seat)) or character.moment.distracted:
        return False
    while news and character.memory.of[lowest(news)].alarm_until > state.board.turn:
        news &= news - 1
    return news != 0


@rule
def _needed(state: State, rules: Rules, zone: int, listener: int) -> int:
    """Being Alert is no help, since a listener has no alarm about those whom it would hear."""
    character, stealth = state.characters[listener], Keywords(Keyword.STEALTH.value, 0)
    needed = social_defence_against(state, rules, listener, stealth, False)
    if sees_zone(state, listener, zone):
        needed -= light_bonus(state, rules, zone, listener)
    return int(needed - rules.zones[zone].muffling[character.status.zone])


@rule
def _hear(state: State, rules: Rules, log: Log, seat: int, zone: int, makers: Bits) -> None:
    """Enemies give away their place, and allies who cry out pass on their alarms.

    An enemy is alarming to hear if it fights, or would be alarming to see. Otherwise a guest could
    not cross a ballroom without rousing the house.
    """
    turn, enemies = state.board.turn, enemies_of(state, seat)
    confide(state, log, Happening.HEARD, seat, zone, 0, 0)
    for maker in range(rules.count.characters):
        if within(makers & enemies, maker):
            fought = state.characters[maker].noise.fought != 0
            is_threat = fought or is_alarming(state, rules, maker)
            until = (turn + rules.rulings.alert_turns) * is_threat
            hear_of(state, seat, maker, until, fought, zone, turn)
        elif within(makers, maker) and _cries_out(state, maker):
            alarms = alarms_of(state, rules, maker) & enemies
            while alarms:
                intruder, alarms = lowest(alarms), alarms & (alarms - 1)
                memory = state.characters[maker].memory
                known, fought = memory.of[intruder], within(memory.alarmed_by_fight, intruder)
                hear_of(state, seat, intruder, known.alarm_until, fought, known.zone, known.seen_on)
