"""The stealth rolls: who rolls against whom, what lasts, and who is told of a failure."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import Keywords, bit, lowest, within
from salle.envs.skirmish.engine.actions.legal_moves import can_set_out
from salle.envs.skirmish.engine.combat.guards import intercept
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.dice import d20, draw_lots
from salle.envs.skirmish.engine.fortune import surprise_of, tally
from salle.envs.skirmish.engine.roll_terms import itemise_stealth
from salle.envs.skirmish.engine.sides import enemies_of, side_of
from salle.envs.skirmish.engine.sight import (
    confide,
    expose,
    light_in,
    look_around,
    only_if_they_see,
    seen_by,
    tell,
    watchers_of,
)
from salle.envs.skirmish.engine.stealth.difficulty import (
    Attempt,
    attempt_of,
    attentive,
    bonus_before,
    hardest,
    inescapable,
    is_searched_for,
    observers_of,
    owner_of,
    skill_at,
    watchfulness,
)
from salle.envs.skirmish.engine.stealth.theft import can_conceal, can_steal, conceal, steal
from salle.envs.skirmish.engine.stealth.witnesses import is_alarming, startle, witness_theft
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_ITEM, NONE, Happening, Move, Stake, Stream
from salle.envs.skirmish.verbs import is_sleight, is_stealthy

_SUSPICIOUS_FOR = 2  # turns, counting the one of the failure


@rule
def roll_stealth(state: State, rules: Rules, log: Log) -> None:
    """For those who have declared a stealth action, before anyone moves."""
    waiting, board = 0, state.board
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if order.live and is_stealthy(order.verb):
            waiting |= bit(seat)
    if not board.refund:
        board.outwitted = board.outwitted_openly = 0
        board.last_outwitted[0] = board.last_outwitted[1] = NONE
    while waiting:
        seat = _sneakiest(state, rules, waiting, True)
        waiting &= ~bit(seat)
        if is_sleight(state.characters[seat].order.verb):
            _try_sleight(state, rules, log, seat)
        else:
            _try_hiding(state, rules, log, seat)
        if not waiting:
            refresh(state, rules)


@rule
def keep_hidden(state: State, rules: Rules, log: Log) -> None:
    """After movement, against whoever has come nearer or into sight. They share observers anew."""
    board = state.board
    waiting, board.outwitted = board.sneaking & board.standing, board.outwitted_openly
    while waiting:
        seat = _sneakiest(state, rules, waiting, False)
        waiting &= ~bit(seat)
        attempt = _attempt(state, rules, seat, False)
        observers = observers_of(state, attempt) & ~watchers_of(state, seat, attempt.zone)
        observers &= ~_spot_without_a_roll(state, rules, log, seat, observers)
        _evade(state, rules, log, attempt, observers)
        if not waiting:
            look_around(state, rules)


@rule
def _outwit(state: State, seat: int, observer: int) -> None:
    if observer != NONE:
        board, group = state.board, state.characters[observer].form.fellows
        board.outwitted |= group
        board.outwitted_openly |= 0 if state.characters[seat].status.sneaking else group
        board.last_outwitted[side_of(state, seat)] = observer


@rule
def _attempt(state: State, rules: Rules, seat: int, as_declared: bool) -> Attempt:
    """Once a Conceal or a Steal is done, a character who was hidden stays so as if by Hide."""
    character = state.characters[seat]
    if as_declared:
        order = character.order
        return attempt_of(state, rules, seat, order.verb, order.gear, order.zone)
    verb = Move.SNEAK if character.stealth.verb == Move.SNEAK else Move.HIDE
    return attempt_of(state, rules, seat, verb, NONE, NONE)


@rule
def _sneakiest(state: State, rules: Rules, waiting: Bits, as_declared: bool) -> int:
    """Of equals, the one that has beaten the harder observer keeps it."""
    best, most = 0, (0, 0)
    while waiting:
        seat, waiting = lowest(waiting), waiting & (waiting - 1)
        attempt = _attempt(state, rules, seat, as_declared)
        light = max(light_in(state, rules, attempt.zone), light_in(state, rules, attempt.heading))
        skill = (
            skill_at(state, rules, attempt, Keywords(0, 0)) - light,
            state.characters[seat].stealth.beaten + 0,
        )
        if not observers_of(state, attempt) and attempt.verb != Move.STEAL:
            return seat  # it takes no observer from anyone, so its place needs no lot
        if not best or skill > most:
            best, most = 0, skill
        best |= bit(seat) if skill == most else 0
    return draw_lots(state, best)


@rule
def _best_observer(
    state: State, rules: Rules, attempt: Attempt, observers: Bits
) -> tuple[int, int]:
    """Whom to roll against and the face needed, or NONE and 0."""
    taken, last = state.board.outwitted, state.board.last_outwitted[side_of(state, attempt.seat)]
    observers = attentive(state, observers)
    if observers & ~taken:
        observers &= ~taken
    elif last != NONE and within(observers, last):
        observers = bit(last)
    if attempt.verb == Move.STEAL and owner_of(state, attempt.item) != NONE:
        observers |= attentive(state, bit(owner_of(state, attempt.item)))
    best, needed = hardest(state, rules, attempt, observers)
    if not best:
        return NONE, 0
    return one_of(state, best), needed


@rule
def one_of(state: State, observers: Bits) -> int:
    """By lot, unless they are in one place and so would tell the same allies."""
    first = state.characters[lowest(observers)]
    is_one_place = observers & ~state.occupants[first.status.zone] == 0
    return lowest(observers) if is_one_place else draw_lots(state, observers)


@rule
def roll_against(state: State, rules: Rules, log: Log, attempt: Attempt, observer: int) -> int:
    """The face of the die."""
    die = d20(state, Stream.STEALTH, attempt.seat)
    if log.enabled:
        bonus = bonus_before(state, rules, attempt, observer)
        defence = watchfulness(state, rules, attempt, observer)
        confide(state, log, Happening.STEALTH_ROLL, attempt.seat, die, bonus, defence)
        only_if_they_see(state, log, observer)
        itemise_stealth(state, rules, log, attempt, observer)
    return die


@rule
def _roll(
    state: State, rules: Rules, log: Log, attempt: Attempt, observer: int, needed: int
) -> bool:
    seat, stealth = attempt.seat, state.characters[attempt.seat].stealth
    die = roll_against(state, rules, log, attempt, observer)
    tally(state, rules, Stake.STEALTH, seat, surprise_of(die, 0, needed))
    stealth.rolled, stealth.beaten = True, needed if die >= needed else 0
    if within(seen_by(state, seat), observer):
        stealth.beaten_as_known = stealth.beaten
    return die >= needed


@rule
def _try_hiding(state: State, rules: Rules, log: Log, seat: int) -> None:
    character, attempt = state.characters[seat], _attempt(state, rules, seat, True)
    if character.form.grabbers or (
        attempt.verb == Move.SNEAK and not can_set_out(state, seat, Move.SNEAK)
    ):
        return
    tell(state, log, Happening.STEALTH, seat, attempt.verb, 0, 0)
    watchers, enemies = watchers_of(state, seat, attempt.zone), enemies_of(state, seat)
    if not character.status.sneaking:
        character.stealth.beaten = character.stealth.beaten_as_known = 0
    character.status.sneaking, character.order.live = True, attempt.verb == Move.SNEAK
    character.stealth.verb, character.stealth.gear = attempt.verb, NONE
    for enemy in range(rules.count.characters):
        if within(enemies & ~watchers, enemy):  # no roll is due until they come into sight
            state.characters[enemy].memory.overlooks |= bit(seat)
    observers = observers_of(state, attempt)
    observers &= ~_spot_without_a_roll(state, rules, log, seat, observers)
    if observers & watchers:  # those who see it now are not covered by an earlier roll
        character.stealth.beaten = 0
    _evade(state, rules, log, attempt, observers)


@rule
def _evade(state: State, rules: Rules, log: Log, attempt: Attempt, observers: Bits) -> None:
    """Roll until it is hidden from all who have not been told of it."""
    seat, stealth = attempt.seat, state.characters[attempt.seat].stealth
    while observers:
        observer, needed = _best_observer(state, rules, attempt, observers)
        is_searched = not stealth.rolled and is_searched_for(state, attempt, observers)
        must_roll = observer != NONE and (needed > stealth.beaten or is_searched)
        if not must_roll or _roll(state, rules, log, attempt, observer, needed):
            _hide_from(state, rules, seat, observers)
            _outwit(state, seat, observer)
            return
        observers &= ~spot(state, rules, log, seat, observer)


@rule
def _hide_from(state: State, rules: Rules, seat: int, observers: Bits) -> None:
    for observer in range(rules.count.characters):
        if within(observers, observer):
            memory = state.characters[observer].memory
            memory.overlooks |= bit(seat)
            memory.unready_towards |= bit(seat)


@rule
def _spot_without_a_roll(state: State, rules: Rules, log: Log, seat: int, observers: Bits) -> Bits:
    """By those from whom it cannot hide. Returns all who now know."""
    told, spotters = 0, inescapable(state, rules, seat, observers)
    while spotters:
        spotter = lowest(spotters)
        told |= spot(state, rules, log, seat, spotter)
        spotters &= ~state.occupants[state.characters[spotter].status.zone]
    return told


@rule
def spot(state: State, rules: Rules, log: Log, seat: int, spotter: int) -> Bits:
    """The spotter tells its allies in its own and the next zones. Returns all who now know."""
    zone, place = state.characters[spotter].status.zone, state.characters[seat].status.zone
    told, earshot = 0, rules.zones[zone].neighbours | bit(zone)
    for other in range(rules.count.characters):
        character = state.characters[other]
        is_near = within(earshot, character.status.zone)
        if is_near and within(enemies_of(state, seat) & state.board.standing | bit(spotter), other):
            told |= bit(other)
            _notice(state, rules, other, seat, place)
    tell(state, log, Happening.SPOTTED, spotter, seat, 0, 0)
    only_if_they_see(state, log, seat)
    return told


@rule
def _notice(state: State, rules: Rules, observer: int, seat: int, zone: int) -> None:
    memory = state.characters[observer].memory
    if within(memory.overlooks, seat):
        memory.overlooks &= ~bit(seat)
        memory.unready_towards &= ~bit(seat)
    memory.of[seat].zone, memory.of[seat].seen_on = zone, state.board.turn
    state.characters[observer].status.suspicion = _SUSPICIOUS_FOR
    if within(seen_by(state, observer), seat) and is_alarming(state, rules, seat):
        startle(state, rules, observer, bit(seat))


@rule
def _try_sleight(state: State, rules: Rules, log: Log, seat: int) -> None:
    character, attempt = state.characters[seat], _attempt(state, rules, seat, True)
    stealth, item, is_theft = character.stealth, attempt.item, attempt.verb == Move.STEAL
    if character.form.grabbers or not (
        _can_go_on_stealing(state, rules, log, seat, item)
        if is_theft
        else can_conceal(state, rules, seat, item)
    ):
        return
    if (stealth.verb, stealth.gear) != (attempt.verb, item):
        stealth.beaten = stealth.beaten_as_known = 0
    stealth.verb, stealth.gear, character.order.live = attempt.verb, item, False
    observers = observers_of(state, attempt)
    observer, needed = _best_observer(state, rules, attempt, observers)
    is_searched = is_searched_for(state, attempt, observers)
    must_roll = observer != NONE and (needed > stealth.beaten or is_searched)
    if must_roll and not _roll(state, rules, log, attempt, observer, needed):
        _get_caught(state, rules, log, attempt, observer)
        return
    _outwit(state, seat, observer)
    if is_theft:
        steal(state, rules, log, seat, item)
    else:
        conceal(state, rules, log, seat, item)
    refresh(state, rules)


@rule
def _can_go_on_stealing(state: State, rules: Rules, log: Log, seat: int, item: int) -> bool:
    if not can_steal(state, rules, seat, item):
        return False
    holder = state.items[item].holder
    thing = FIRST_ITEM + item if holder == NONE else holder
    return intercept(state, rules, log, seat, thing) == thing


@rule
def _get_caught(state: State, rules: Rules, log: Log, attempt: Attempt, observer: int) -> None:
    spot(state, rules, log, attempt.seat, observer)
    if attempt.verb == Move.STEAL:
        expose(state, rules, log, attempt.seat)
        tell(state, log, Happening.STEAL, attempt.seat, attempt.item, NONE, 0)
        witness_theft(state, rules, log, attempt.seat)
        owner = owner_of(state, attempt.item)
        if owner != NONE and rules.sheets[owner].side != side_of(state, attempt.seat):
            state.characters[owner].moment.disillusioned |= within(state.board.swayed, owner)
