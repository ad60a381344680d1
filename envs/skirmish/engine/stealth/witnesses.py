"""What seeing a threat, an attack or a theft does to those who see it."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.sides import allies_of, enemies_of, side_of
from salle.envs.skirmish.engine.sight import seen_by, sees_zone, tell, watchers_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State, Status
from salle.envs.skirmish.terms import FIRST_BARRIER, NONE, Happening, Move, Slot


@rule
def startle(state: State, rules: Rules, seat: int, causes: Bits) -> None:
    """Give a character first-hand cause for alarm about these. It is Alert from the next turn."""
    memory, until = state.characters[seat].memory, state.board.turn + rules.rulings.alert_turns
    causes &= ~memory.duped_by
    while causes:
        cause, causes = lowest(causes), causes & (causes - 1)
        memory.of[cause].alarm_until = until


@rule
def _startle_by_fight(state: State, rules: Rules, seat: int, causes: Bits) -> None:
    memory = state.characters[seat].memory
    startle(state, rules, seat, causes)
    memory.alarmed_by_fight |= causes & ~memory.duped_by


@rule
def commit_to_violence(state: State, rules: Rules, log: Log, seat: int) -> bool:
    """A normal attack on an enemy makes its maker Alert as it is declared. True if it was not."""
    character, victims = state.characters[seat], 0
    order, status = character.order, character.status
    for target in order.targets:
        victims |= bit(target) if NONE < target < FIRST_BARRIER else 0
    if order.off_hand_target != NONE:
        victims |= bit(order.off_hand_target)
    victims &= enemies_of(state, seat)
    _stop_believing(state, log, seat, victims)
    _startle_by_fight(state, rules, seat, victims)
    character.memory.alarmed |= victims
    character.memory.ever_alarmed |= victims
    is_threat = victims != 0 or order.targets[0] == NONE  # a Parry may name its target later
    if status.alert or status.calmed_by != NONE or not is_threat:
        return False
    status.alert = character.moment.roused = True
    tell(state, log, Happening.ALERT, seat, 0, 0, 0)
    return True


@rule
def is_alarming(state: State, rules: Rules, seat: int) -> bool:
    """Whether the mere sight of a character alarms its enemies."""
    character = state.characters[seat]
    trespasses = within(rules.sides[side_of(state, seat)].off_limits, character.status.zone)
    is_overdressed = character.form.armoured & rules.zones[character.status.zone].armour_off_limits
    return trespasses or character.form.brandishing | is_overdressed != 0


@rule
def notice_threats(state: State, rules: Rules, log: Log) -> None:
    alarming, standing = 0, state.board.standing
    for seat in range(rules.count.characters):
        if within(standing, seat):
            alarming |= bit(seat) if is_alarming(state, rules, seat) else 0
            if state.characters[seat].form.has_prize:
                witness_theft(state, rules, log, seat)
    for seat in range(rules.count.characters):
        if within(standing, seat):
            startle(state, rules, seat, alarming & seen_by(state, seat) & enemies_of(state, seat))
    for side in range(2):
        if rules.sides[side].prize != NONE:
            _miss_the_prize(state, rules, side)


@rule
def _miss_the_prize(state: State, rules: Rules, side: int) -> None:
    """Those who see a prize elsewhere, or its place without it, remember that it has moved."""
    now, start = state.items[rules.sides[side].prize], rules.items[rules.sides[side].prize]
    if (now.holder, now.zone) == (start.holder, start.zone):
        return
    for seat in range(rules.count.characters):
        if _shows_to(state, seat, now.holder, now.zone, now.concealed or now.slot == Slot.PACK) or (
            _shows_to(
                state, seat, start.holder, start.zone, start.concealed or start.slot == Slot.PACK
            )
        ):
            state.characters[seat].memory.prizes_moved |= bit(side)


@rule
def _shows_to(state: State, seat: int, holder: int, zone: int, is_stowed: bool) -> bool:
    if holder == NONE:
        return sees_zone(state, seat, zone)
    return holder == seat or (within(seen_by(state, seat), holder) and not is_stowed)


@rule
def witness_attack(state: State, rules: Rules, log: Log, band: Bits, target: int) -> None:
    """A normal attack, by attackers who are in plain view.

    Their own side is alerted only by an attack on an enemy, or guards could stay Alert for ever by
    hitting the furniture.
    """
    lead, is_character = lowest(band), target < FIRST_BARRIER
    enemies, victim = enemies_of(state, lead), bit(target) if is_character else 0
    watchers = state.in_sight[state.characters[lead].status.zone] | band | victim
    for seat in range(rules.count.characters):
        if not within(watchers & (state.board.standing | state.board.swayed), seat):
            continue
        character = state.characters[seat]
        if within(enemies, seat):
            _see_through(state, rules, log, seat, band)
            character.memory.alarmed_by_fight |= band
        else:
            _stop_believing(state, log, seat, victim if within(band, seat) else 0)
            _startle_by_fight(state, rules, seat, victim & enemies)
        if seat == target:
            provoke(state, seat)
        if character.status.sway:
            character.moment.disillusioned |= _is_betrayed(state, rules, seat, band, target)


@rule
def _is_betrayed(state: State, rules: Rules, seat: int, band: Bits, target: int) -> bool:
    status, home = state.characters[seat].status, rules.sheets[seat].side
    if target >= FIRST_BARRIER:
        return False
    if target == seat:
        return side_of(state, lowest(band)) != home
    is_friend = status.sway == Move.FRIENDLY
    return is_friend and within(band, status.victor) and side_of(state, target) == home


@rule
def witness_theft(state: State, rules: Rules, log: Log, thief: int) -> None:
    watchers = watchers_of(state, thief, state.characters[thief].status.zone)
    for seat in range(rules.count.characters):
        if within(watchers & state.board.standing & ~allies_of(state, thief), seat):
            _see_through(state, rules, log, seat, bit(thief))


@rule
def witness_entry(state: State, rules: Rules, seat: int) -> None:
    """A character has come into a zone. If it is one of its objectives, nobody stays calm."""
    zone = state.characters[seat].status.zone
    if within(rules.sides[side_of(state, seat)].goals, zone):
        watchers = watchers_of(state, seat, zone) & enemies_of(state, seat)
        for other in range(rules.count.characters):
            if within(watchers, other):
                provoke(state, other)


@rule
def provoke(state: State, seat: int) -> None:
    """End any Prevent Alarm on a character, and let none take hold in this turn."""
    character = state.characters[seat]
    character.moment.provoked, character.moment.soothed = True, False
    character.status.alert |= character.moment.quieted
    end_calm(character.status)


@rule
def end_calm(status: Status) -> None:
    status.calmed_by, status.calm_beaten, status.calm_left = NONE, 0, 0


@rule
def _see_through(state: State, rules: Rules, log: Log, seat: int, culprits: Bits) -> None:
    _stop_believing(state, log, seat, culprits)
    startle(state, rules, seat, culprits)
    provoke(state, seat)


@rule
def _stop_believing(state: State, log: Log, seat: int, wearers: Bits) -> None:
    memory = state.characters[seat].memory
    if memory.duped_by & wearers:
        tell(state, log, Happening.UNMASKED, seat, lowest(memory.duped_by & wearers), 0, 0)
        memory.duped_by &= ~wearers
