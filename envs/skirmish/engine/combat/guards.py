"""Guard: whom it stops, what it intercepts, and its refund."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, within
from salle.envs.skirmish.engine.dice import draw_lots
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import is_unready, only_if_they_see, seen_by, tell
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_BARRIER, FIRST_ITEM, HELD_DOWN, NONE, Happening
from salle.envs.skirmish.verbs import is_social


@rule
def guards_against(state: State, rules: Rules, seat: int, among: Bits) -> Bits:
    """The enemies, among these characters, whose Guard holds against this one."""
    guards, foes = 0, among & enemies_of(state, seat)
    for foe in range(rules.count.characters):
        character = state.characters[foe]
        if within(foes, foe) and character.moment.guarding:
            is_able = not has(character.form.keywords, HELD_DOWN)
            is_fooled = within(character.memory.overlooks | character.memory.duped_by, seat)
            guards |= bit(foe) if is_able and not (is_fooled or is_unready(state, foe, seat)) else 0
    return guards


@rule
def _beside(state: State, rules: Rules, thing: int) -> Bits:
    """The characters in the zone of a character, a barrier or an item on the ground."""
    if thing < FIRST_BARRIER:
        return int(state.occupants[state.characters[thing].status.zone])
    if thing >= FIRST_ITEM:
        return int(state.occupants[state.items[thing - FIRST_ITEM].zone])
    beside = 0
    for zone in range(rules.count.zones):
        if within(rules.barriers[thing - FIRST_BARRIER].ends, zone):
            beside |= state.occupants[zone]
    return beside


@rule
def _shielding(state: State, rules: Rules, seat: int, thing: int) -> Bits:
    """The guards who would take the place of this target of a character's."""
    guards = guards_against(state, rules, seat, _beside(state, rules, thing) & seen_by(state, seat))
    if is_social(state.characters[seat].order.verb):
        guards &= ~state.board.senseless
    if not guards or (thing < FIRST_BARRIER and within(guards, thing)):
        return 0
    for guard in range(rules.count.characters):
        if within(guards, guard) and not _shields(state, guard, thing):
            guards &= ~bit(guard)
    return guards


@rule
def intercept_one_of(state: State, rules: Rules, log: Log, seat: int, targets: Bits) -> Bits:
    """An attack on several is redirected once at most. Returns whom it then falls on."""
    shielded = 0
    for target in range(rules.count.characters):
        if within(targets, target) and _shielding(state, rules, seat, target):
            shielded |= bit(target)
    if not shielded:
        return targets
    spared = draw_lots(state, shielded)
    return int(targets & ~bit(spared) | bit(intercept(state, rules, log, seat, spared)))


@rule
def intercept(state: State, rules: Rules, log: Log, seat: int, thing: int) -> int:
    """What a character's action meets: a guard who shields its target, or else that target."""
    guards = _shielding(state, rules, seat, thing)
    if not guards:
        return thing
    guard = draw_lots(state, guards)
    state.characters[guard].moment.triggered = True
    tell(state, log, Happening.INTERCEPT, guard, thing, 0, seat)
    only_if_they_see(state, log, seat)
    only_if_they_see(state, log, thing if thing < FIRST_BARRIER else guard)
    return guard


@rule
def _shields(state: State, guard: int, thing: int) -> bool:
    shielded = state.characters[guard].moment.shielding
    if shielded in (NONE, thing):
        return True
    are_characters = max(shielded, thing) < FIRST_BARRIER
    return are_characters and within(state.characters[shielded].form.fellows, thing)


@rule
def is_refunded(state: State, rules: Rules, seat: int) -> bool:
    moment = state.characters[seat].moment
    was_spared = rules.rulings.refund_if_attacked or not moment.assailed
    return moment.guarding and was_spared and not moment.triggered
