"""The steps of a turn, each of which runs once the choices before it are in."""

from salle.envs.compiling import rule
from salle.envs.events import Log
from salle.envs.skirmish.attacking import (
    coup_de_grace,
    make_attacks,
    note_approaches,
    with_orders_to,
)
from salle.envs.skirmish.blows import blow_of
from salle.envs.skirmish.effects import end_broken_grabs, is_moving, land_effects, take_falls
from salle.envs.skirmish.equipping import equip_everyone
from salle.envs.skirmish.forms import refresh
from salle.envs.skirmish.movement import move_everyone
from salle.envs.skirmish.parries import is_parrying, roll_parries
from salle.envs.skirmish.perils import breathe, descend, fling_into_hazards, meet_hazards
from salle.envs.skirmish.rulebook import Rules
from salle.envs.skirmish.sets import bit, union, within
from salle.envs.skirmish.sight import tell
from salle.envs.skirmish.slots import draw_to_strike, make_free_shifts
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Happening, Move
from salle.envs.skirmish.wounds import suffer_injuries


@rule
def start_step(state: State, rules: Rules, log: Log) -> None:
    """Free draws, then falling and sinking, then breath."""
    if make_free_shifts(state, rules, log):
        refresh(state, rules)
    moved = 0
    for seat in range(rules.count.characters):
        state.characters[seat].flux.began = NONE
        moved |= bit(seat) if descend(state, rules, log, seat) else 0
    if moved:
        refresh(state, rules)
        make_attacks(state, rules, log, Move.CHARGE)  # a Driver is a Charge straight down
        take_falls(state, rules, log)
    changed = moved != 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        if within(state.board.standing, seat):
            changed |= character.status.holding_breath + character.status.drowning_turns > 0
            breathe(state, rules, log, seat)
            if within(moved, seat):
                fling_into_hazards(state, rules, log, seat)
            changed |= character.status.holding_breath + character.status.drowning_turns > 0
    if changed:
        land_effects(state, rules, log)


@rule
def reveal_step(state: State, rules: Rules, log: Log) -> None:
    """The declarations are shown, and the free choices that came with them take effect."""
    changed = False
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order = character.order
        if order.releases:
            tell(state, log, Happening.RELEASE, seat, character.status.holding, 0, 0)
            character.status.holding, order.releases, changed = NONE, False, True
        if order.live:
            character.moment.guarding = False  # a refund that is taken ends the Guard
    if make_free_shifts(state, rules, log) or changed:
        refresh(state, rules)


@rule
def parry_step(state: State, rules: Rules, log: Log) -> None:
    _draw_weapons(state, rules, log, True)
    if roll_parries(state, rules, log):
        refresh(state, rules)


@rule
def attack_step(state: State, rules: Rules, log: Log) -> None:
    """All that is done standing still. Every attack is rolled before any effect lands."""
    _draw_weapons(state, rules, log, False)
    is_quiet = True
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if order.live and not is_moving(order.verb):
            is_violent = order.verb == Move.ATTACK or order.verb == Move.COUP_DE_GRACE
            zone = rules.zones[state.characters[seat].status.zone]
            is_quiet &= not (is_violent or zone.hazards)
            _begin_action(state, rules, log, seat)
    if is_quiet:
        return
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if order.live and order.verb == Move.COUP_DE_GRACE:
            coup_de_grace(state, rules, log, seat)
    note_approaches(state, rules)
    make_attacks(state, rules, log, Move.ATTACK)
    make_attacks(state, rules, log, Move.ATTACK)  # the Immobile answer what they were not named in
    land_effects(state, rules, log)


@rule
def _draw_weapons(state: State, rules: Rules, log: Log, to_parry: bool) -> None:
    drawn = False
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if order.live and is_parrying(state, rules, seat) == to_parry:
            drawn |= draw_to_strike(state, rules, log, seat, order.weapon)
    if drawn:
        refresh(state, rules)


@rule
def _begin_action(state: State, rules: Rules, log: Log, seat: int) -> None:
    character = state.characters[seat]
    order, moment = character.order, character.moment
    if rules.zones[character.status.zone].hazards:
        keywords = union(rules.verbs[order.verb], character.form.keywords)
        if order.verb == Move.ATTACK:
            keywords = blow_of(state, rules, seat, order.attack, order.weapon, order.verb).keywords
        meet_hazards(state, rules, log, seat, keywords, False)
    if order.verb == Move.GUARD:
        moment.guarding, moment.shielding, order.live = True, order.targets[0], False
        tell(state, log, Happening.GUARD, seat, moment.shielding, 0, 0)
    elif order.verb == Move.REST:
        moment.resting, order.live = True, False
    elif is_parrying(state, rules, seat):
        order.live = False


@rule
def movement_step(state: State, rules: Rules, log: Log) -> None:
    """Stand and Equip, then moves, then Charges and the answers of the Immobile."""
    changed = False
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order = character.order
        if order.live and order.verb == Move.STAND:
            character.status.knocked, changed = False, True
            tell(state, log, Happening.STAND, seat, 0, 0, 0)
        order.live &= order.verb != Move.STAND and order.verb != Move.FOLLOW
    if equip_everyone(state, rules, log) or changed:
        refresh(state, rules)
    changed = with_orders_to(state, rules, Move.RUN) != 0  # one that is stopped has still tired
    move_everyone(state, rules, log)
    if with_orders_to(state, rules, Move.CHARGE) | with_orders_to(state, rules, Move.ATTACK):
        make_attacks(state, rules, log, Move.CHARGE)
        make_attacks(state, rules, log, Move.ATTACK)
        changed = True
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        changed |= character.flux.falling > 0
        if character.order.live:
            character.order.live = False
            tell(state, log, Happening.FIZZLE, seat, character.order.verb, 0, 0)
    if changed:
        take_falls(state, rules, log)
        land_effects(state, rules, log)


@rule
def block_step(state: State, rules: Rules, log: Log) -> None:
    if suffer_injuries(state, rules, log):
        end_broken_grabs(state, rules, log)
        refresh(state, rules)
