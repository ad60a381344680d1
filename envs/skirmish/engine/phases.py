"""The steps of a turn, each of which runs once the choices before it are in."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import bit, plus, union, within
from salle.envs.skirmish.engine.abilities.turns import after_injuries, note_actions, ward_off
from salle.envs.skirmish.engine.abilities.using import use_abilities
from salle.envs.skirmish.engine.combat.attack_profile import blow_of
from salle.envs.skirmish.engine.combat.declared_attacks import (
    coup_de_grace,
    make_attacks,
    note_approaches,
    with_orders_to,
)
from salle.envs.skirmish.engine.combat.effects import land_effects, take_falls
from salle.envs.skirmish.engine.combat.parries import is_parrying, roll_parries
from salle.envs.skirmish.engine.combat.wounds import suffer_injuries
from salle.envs.skirmish.engine.derived_stats import refresh, uncover
from salle.envs.skirmish.engine.sight import reveal, tell, tell_of_order
from salle.envs.skirmish.engine.social.attacks import make_appeals
from salle.envs.skirmish.engine.stealth.concealment import keep_concealed
from salle.envs.skirmish.engine.stealth.noise import cause_disturbances, ring
from salle.envs.skirmish.engine.stealth.rolls import keep_hidden
from salle.envs.skirmish.engine.stealth.witnesses import commit_to_violence, notice_threats
from salle.envs.skirmish.engine.world.doors import work_doors
from salle.envs.skirmish.engine.world.equipping import equip_everyone
from salle.envs.skirmish.engine.world.hazards import (
    breathe,
    descend,
    fling_into_hazards,
    meet_hazards,
)
from salle.envs.skirmish.engine.world.inventory import draw_to_strike, kind_of, make_free_shifts
from salle.envs.skirmish.engine.world.movement import move_everyone
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Aim, Happening, Move
from salle.envs.skirmish.verbs import is_moving, is_sleight, is_social, is_stealthy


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
        if not (is_stealthy(order.verb) or state.board.refund):
            changed |= character.status.sneaking != 0
            reveal(state, rules, log, seat)
        if order.live and not is_sleight(order.verb):
            changed |= _bring_out_gear(state, rules, log, seat)
        is_hostile = order.ability != NONE and rules.abilities[order.ability].aim == Aim.FOE
        if order.live and (is_hostile or (order.attack != NONE and not is_social(order.verb))):
            changed |= commit_to_violence(state, rules, log, seat)
    if rules.count.abilities:
        note_actions(state, rules)
    if make_free_shifts(state, rules, log) or changed:
        refresh(state, rules)
    if not state.board.refund:  # the parallel form goes through a refund even when nobody has one
        keep_concealed(state, rules, log)
    notice_threats(state, rules, log)


@rule
def _bring_out_gear(state: State, rules: Rules, log: Log, seat: int) -> bool:
    """What an order uses is concealed no longer. True if anything was."""
    character, changed = state.characters[seat], False
    order = character.order
    for item in (order.weapon, order.gear, order.swap, order.second):
        if item >= 0 and state.items[item].concealed:
            state.items[item].concealed, changed = False, True
            tell(state, log, Happening.UNCOVER, state.items[item].holder, item, 0, 0)
    if order.attack != NONE and not is_social(order.verb):
        changed |= character.form.conceals_gear != 0
        uncover(state, rules, log, seat)
    return changed


@rule
def parry_step(state: State, rules: Rules, log: Log) -> None:
    _draw_weapons(state, rules, log, True)
    if roll_parries(state, rules, log):
        land_effects(state, rules, log)


@rule
def attack_step(state: State, rules: Rules, log: Log) -> None:
    """All that is done standing still. Every attack is rolled before any effect lands."""
    _draw_weapons(state, rules, log, False)
    is_quiet = True
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if order.live and not is_moving(order.verb):
            is_violent = order.verb == Move.ATTACK or order.verb == Move.COUP_DE_GRACE
            is_quiet &= order.ability == NONE
            zone = rules.zones[state.characters[seat].status.zone]
            is_quiet &= not (is_violent or is_social(order.verb) or zone.hazards)
            _begin_action(state, rules, log, seat)
    if is_quiet:
        return
    if rules.count.abilities:
        use_abilities(state, rules, log)
    make_appeals(state, rules, log)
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
        if order.attack != NONE:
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
    """Stand and Equip, moves, Charges and the answers of the Immobile, then disturbances."""
    changed = False
    if state.board.refund and not _has_anyone_declared(state, rules):
        return  # the parallel form goes through a refund even when nobody has one
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order = character.order
        if order.live and order.verb == Move.STAND:
            character.status.knocked, changed = False, True
            tell(state, log, Happening.STAND, seat, 0, 0, 0)
        order.live &= order.verb != Move.STAND and order.verb != Move.FOLLOW
    if equip_everyone(state, rules, log) or changed:
        refresh(state, rules)
    if rules.doors:
        work_doors(state, rules, log)
    changed = with_orders_to(state, rules, Move.RUN) != 0  # one that is stopped has still tired
    move_everyone(state, rules, log)
    keep_hidden(state, rules, log)
    for seat in range(rules.count.characters * (rules.has_lingering and not state.board.refund)):
        if state.characters[seat].status.zone == state.characters[seat].flux.began:
            meet_hazards(state, rules, log, seat, plus(rules.staying, 0), False)
            changed = True
    if with_orders_to(state, rules, Move.CHARGE) | with_orders_to(state, rules, Move.ATTACK):
        make_attacks(state, rules, log, Move.CHARGE)
        make_attacks(state, rules, log, Move.ATTACK)
        changed = True
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        changed |= character.flux.falling > 0
        if character.order.live and character.order.verb == Move.RING:
            ring(state, rules, log, seat)
        if character.order.live:
            character.order.live = False
            tell_of_order(state, log, Happening.FIZZLE, seat)
    if changed:
        take_falls(state, rules, log)
        land_effects(state, rules, log)
    keep_concealed(state, rules, log)
    cause_disturbances(state, rules, log)


@rule
def _has_anyone_declared(state: State, rules: Rules) -> bool:
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if order.verb != Move.WAIT or order.yells:
            return True
    return False


@rule
def block_step(state: State, rules: Rules, log: Log) -> None:
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        if character.order.block != NONE:
            shirt = kind_of(rules, character.form.shirt)
            keywords = union(rules.verbs[Move.BLOCK_INJURY.value], shirt.keywords)
            meet_hazards(state, rules, log, seat, union(keywords, character.form.keywords), False)
    stood = state.board.standing
    if rules.count.abilities:
        ward_off(state, rules, log)
    if suffer_injuries(state, rules, log):
        land_effects(state, rules, log)
    if rules.count.abilities:
        after_injuries(state, rules, log, stood)
