"""The parts that abilities have in a turn: its start, the Block phase, and its end."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, assign
from salle.envs.skirmish.bitsets import Keywords, has, plus, union, within
from salle.envs.skirmish.engine.abilities.effects import fire
from salle.envs.skirmish.engine.abilities.readiness import Occasion, plainly
from salle.envs.skirmish.engine.combat.effects import land_effects
from salle.envs.skirmish.engine.combat.wounds import owed
from salle.envs.skirmish.engine.derived_stats import injuries_left, refresh
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import expose, tell
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Fate, Happening, Keyword, Move, Trigger


@rule
def start_turn(state: State, rules: Rules, log: Log) -> None:
    for zone in range(rules.count.zones):
        state.lighting[zone].passing = 0
    for seat in range(rules.count.characters):
        _let_time_pass(state, rules, log, seat)
    refresh(state, rules)
    for seat in range(rules.count.characters):
        if within(state.board.standing, seat):
            fire(state, rules, log, seat, plainly(Trigger.TURN_STARTS.value, NONE))
    land_effects(state, rules, log)


@rule
def _let_time_pass(state: State, rules: Rules, log: Log, seat: int) -> None:
    effects, character = state.effects[seat], state.characters[seat]
    is_standing = character.status.fate == Fate.STANDING
    assign(effects.now, effects.soon)
    effects.soon.words[:] = 0
    effects.verb = effects.attack = effects.assailant = effects.heaviest = 0
    for index in range(rules.count.lasting):
        if effects.lasting[index] == 1 and is_standing:
            tell(state, log, Happening.WORN_OFF, seat, index, 0, 0)
        effects.lasting[index] = max(0, effects.lasting[index] - 1)
        if effects.lasting[index] and has(rules.lasting[index], Keyword.UNREADY) and is_standing:
            character.status.unready = True
            character.memory.unready_towards |= enemies_of(state, seat)


@rule
def note_actions(state: State, rules: Rules) -> None:
    """A refund wipes the orders, and the end of the turn may still ask what they were."""
    for seat in range(rules.count.characters):
        order, effects = state.characters[seat].order, state.effects[seat]
        if order.live:
            effects.verb, effects.attack = order.verb, order.attack + 1


@rule
def action_of(rules: Rules, verb: int, attack: int) -> Keywords:
    keywords = plus(rules.verbs[verb], 0)
    return keywords if attack == NONE else union(keywords, rules.attacks[attack].boost.keywords)


@rule
def ward_off(state: State, rules: Rules, log: Log) -> None:
    """Blocks come before Torn Shirt, so that no shirt is torn for nothing."""
    for seat in range(rules.count.characters):
        moment = state.characters[seat].moment
        if within(state.board.standing, seat):
            moment.borne.injuries += _block(state, log, seat, owed(moment, Move.BLOCK_INJURY))


@rule
def _block(state: State, log: Log, seat: int, injuries: int) -> int:
    boon = state.effects[seat].now
    blocked = min(boon.block, injuries)
    if blocked > 0:
        boon.block -= blocked
        tell(state, log, Happening.WARD, seat, 0, blocked, 0)
    return max(0, blocked)


@rule
def after_injuries(state: State, rules: Rules, log: Log, stood: Bits) -> None:
    """`stood` are those who were on their feet before the Block phase."""
    survivors = state.board.standing
    for seat in range(rules.count.characters):
        fate, victor = state.characters[seat].status.fate, state.effects[seat].assailant - 1
        if within(stood, seat) and Fate.STANDING < fate <= Fate.DYING:
            if victor != NONE and within(survivors, victor):
                fire(state, rules, log, victor, plainly(Trigger.DEFEATS.value, seat))
            fire(state, rules, log, seat, plainly(Trigger.IS_DEFEATED.value, victor))
    _afflict(state, rules, log)


@rule
def end_turn(state: State, rules: Rules, log: Log) -> None:
    for seat in range(rules.count.characters):
        if within(state.board.standing, seat):
            action = action_of(rules, state.effects[seat].verb, state.effects[seat].attack - 1)
            fire(state, rules, log, seat, Occasion(Trigger.TURN_ENDS.value, NONE, action, NONE))
    _afflict(state, rules, log)


@rule
def _afflict(state: State, rules: Rules, log: Log) -> None:
    """The injuries that abilities deal. Neither the damage cap nor Torn Shirt applies."""
    for seat in range(rules.count.characters):
        character, effects = state.characters[seat], state.effects[seat]
        status, due, effects.afflicted = character.status, effects.afflicted, 0
        if due and status.fate == Fate.STANDING:
            taken = min(due - _block(state, log, seat, due), injuries_left(state, rules, seat))
            status.injuries, most = status.injuries + taken, rules.sheets[seat].max_injuries
            if taken:
                tell(state, log, Happening.INJURY, seat, most, taken, status.injuries)
            if status.injuries == most:
                status.fate = Fate.DEFEATED
                character.moment.guarding = status.clinging = False
                expose(state, rules, log, seat)
                tell(state, log, Happening.DEFEAT, seat, 0, 0, status.fate)
    land_effects(state, rules, log)
