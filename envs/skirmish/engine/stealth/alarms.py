"""How alarms spread and lapse. A character has one for each intruder."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import tell
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Happening


@rule
def alarms_of(state: State, rules: Rules, seat: int) -> Bits:
    """Those about whom a character has an alarm that will last into the next turn."""
    memory, alarms = state.characters[seat].memory, 0
    for other in range(rules.count.characters):
        alarms |= bit(other) if memory.of[other].alarm_until > state.board.turn else 0
    return alarms


@rule
def hear_of(
    state: State, seat: int, intruder: int, until: int, of_a_fight: bool, zone: int, seen_on: int
) -> None:
    """An alarm brings the turn on which it will lapse, and the intruder's last known place."""
    memory = state.characters[seat].memory
    known = memory.of[intruder]
    if not within(memory.duped_by, intruder):
        known.alarm_until = max(known.alarm_until, until)
        memory.alarmed_by_fight |= bit(intruder) if of_a_fight else 0
        if seen_on > known.seen_on:
            known.zone, known.seen_on = zone, seen_on


@rule
def spread_alarms(state: State, rules: Rules) -> None:
    """Each is passed to allies in the same and the next zones, all at once."""
    for intruder in range(rules.count.characters):
        enemies = enemies_of(state, intruder) & state.board.standing
        if _has_news(state, rules, intruder, enemies):
            told = _gather_rumours(state, rules, intruder, enemies)
            for seat in range(rules.count.characters):
                zone = state.characters[seat].status.zone
                near = told & (rules.zones[zone].neighbours | bit(zone)) * within(enemies, seat)
                while near:
                    rumour, near = state.rumours[lowest(near)], near & (near - 1)
                    until, of_a_fight = rumour.alarm_until, rumour.of_a_fight != 0
                    hear_of(state, seat, intruder, until, of_a_fight, rumour.zone, rumour.seen_on)


@rule
def _has_news(state: State, rules: Rules, intruder: int, enemies: Bits) -> bool:
    """False if they all know the same, as in an open fight."""
    first = state.characters[lowest(enemies) if enemies else 0].memory
    while enemies:
        memory, enemies = state.characters[lowest(enemies)].memory, enemies & (enemies - 1)
        known, usual = memory.of[intruder], first.of[intruder]
        if (known.alarm_until, known.seen_on) != (usual.alarm_until, usual.seen_on):
            return True
        if within(memory.alarmed_by_fight ^ first.alarmed_by_fight, intruder):
            return True
    return False


@rule
def _gather_rumours(state: State, rules: Rules, intruder: int, tellers: Bits) -> Bits:
    """Returns the zones in which someone has word of the intruder to pass on."""
    zones = 0
    for seat in range(rules.count.characters):
        status, known = state.characters[seat].status, state.characters[seat].memory.of[intruder]
        has_word = known.alarm_until > state.board.turn and status.calmed_by == NONE
        if within(tellers, seat) and has_word:
            rumour = state.rumours[status.zone]
            if not within(zones, status.zone):
                rumour.alarm_until = rumour.seen_on = NONE
                rumour.of_a_fight = False
                zones |= bit(status.zone)
            rumour.of_a_fight |= within(state.characters[seat].memory.alarmed_by_fight, intruder)
            rumour.alarm_until = max(rumour.alarm_until, known.alarm_until)
            if known.seen_on > rumour.seen_on:
                rumour.zone, rumour.seen_on = known.zone, known.seen_on
    return zones


@rule
def update_alertness(state: State, rules: Rules, log: Log, seat: int) -> None:
    character = state.characters[seat]
    status, was_alert = character.status, character.status.alert != 0
    memory = character.memory
    memory.alarmed = alarms_of(state, rules, seat)
    memory.ever_alarmed |= memory.alarmed
    memory.alarmed_by_fight &= memory.alarmed
    is_able = within(state.board.standing, seat) and status.calmed_by == NONE
    status.alert = is_able and memory.alarmed != 0
    status.newly_alert = status.alert and (character.moment.roused or not was_alert)
    if is_able and (status.alert != 0) != was_alert:
        tell(state, log, Happening.LAPSE if was_alert else Happening.ALERT, seat, 0, 0, 0)
