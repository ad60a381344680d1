"""The order of play: from one choice to the next question."""

from salle.envs.core.kernels import NOBODY, RUNNING
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.records import assign
from salle.envs.skirmish.bitsets import lowest, within
from salle.envs.skirmish.engine import phases
from salle.envs.skirmish.engine.abilities.turns import end_turn, start_turn, ward_off
from salle.envs.skirmish.engine.actions.legal_items import first_start_decision
from salle.envs.skirmish.engine.actions.legal_targets import faces_a_guard
from salle.envs.skirmish.engine.actions.orders import choose
from salle.envs.skirmish.engine.arrivals import bring_on, enter
from salle.envs.skirmish.engine.combat.guards import is_refunded
from salle.envs.skirmish.engine.combat.parries import is_parrying
from salle.envs.skirmish.engine.combat.wounds import can_tear_shirt
from salle.envs.skirmish.engine.derived_stats import is_wet, refresh
from salle.envs.skirmish.engine.end_of_turn import recover
from salle.envs.skirmish.engine.objectives import judge
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.sight import seen_by, survey, tell
from salle.envs.skirmish.engine.stealth.rolls import roll_stealth
from salle.envs.skirmish.engine.visible_stats import take_bearings
from salle.envs.skirmish.engine.world.movement import is_interrupted
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import MAX_ZONES, NONE, Decision, Fate, Happening, Move, Stage
from salle.envs.skirmish.verbs import is_moving


@rule
def set_up(state: State, rules: Rules) -> None:
    """Put everything where the scenario says, in a blank state. Everyone knows where that is."""
    state.result.first_side, state.board.reckoned = NOBODY, 0
    state.board.broken = rules.open_doors
    for item in range(rules.count.items):
        assign(state.items[item], rules.items[item])
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        assign(character.order, rules.blank_order)
        assign(character.shown, rules.blank_order)
        character.moment.shielding, character.memory.broken = NONE, rules.open_doors
        character.memory.overlooks = 0
        enter(state, rules, seat, 1)
        if within(rules.latecomers, seat):
            character.status.fate, character.status.alert = Fate.EXPECTED, False
        for other in range(rules.count.characters):
            known, start = character.memory.of[other], rules.sheets[other].start
            known.zone, known.injuries, known.side = start.zone, start.injuries, start.side
            known.fate = Fate.EXPECTED.value * within(rules.latecomers, other)
    survey(state, rules)


@rule
def start(state: State, rules: Rules, log: Log) -> None:
    set_up(state, rules)
    _open_turn(state, rules, log)
    _play_on(state, rules, log)


@rule
def apply(state: State, rules: Rules, log: Log, seat: int, action: int) -> None:
    """Play a legal action of a pending seat."""
    choose(state, rules, seat, action)
    is_done = state.characters[seat].order.decision == Decision.NOTHING
    state.pending[seat] = not (is_done or state.lockstep)
    for other in range(rules.count.characters):
        if state.pending[other]:
            return
    state.board.steps += 1
    _play_on(state, rules, log)


@rule
def _play_on(state: State, rules: Rules, log: Log) -> None:
    board = state.board
    while state.result.ending == RUNNING and not _ask(state, rules):
        if board.stage == Stage.START:
            phases.start_step(state, rules, log)
        elif board.stage == Stage.DECLARE:
            phases.reveal_step(state, rules, log)
        elif board.stage == Stage.PARRY:
            if not board.refund:
                phases.parry_step(state, rules, log)
            phases.attack_step(state, rules, log)
            roll_stealth(state, rules, log)
        elif board.stage == Stage.MOVEMENT:
            phases.movement_step(state, rules, log)
            if rules.count.abilities:
                ward_off(state, rules, log)
        else:
            phases.block_step(state, rules, log)
        if board.stage != Stage.BLOCK:
            _open(state, rules, board.stage + 1)
        elif not board.refund and _open_refund(state, rules, log):
            _open(state, rules, Stage.DECLARE)
        else:
            if rules.count.abilities:
                end_turn(state, rules, log)
            recover(state, rules, log)
            judge(state, rules, log)
            if state.result.ending == RUNNING:
                _open_turn(state, rules, log)
            else:
                refresh(state, rules)
    take_bearings(state, rules)


@rule
def _open_turn(state: State, rules: Rules, log: Log) -> None:
    state.board.turn += 1
    state.board.refund, state.board.disturbed = False, 0
    emit(log, Happening.TURN, NOBODY, 0, state.board.turn, 0)
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        character.moment.words[:] = 0
        character.moment.shielding, character.rolls, character.stealth.rolled = NONE, 0, False
    if rules.latecomers | rules.lurkers:
        bring_on(state, rules, log)
    if rules.count.abilities:
        start_turn(state, rules, log)
    else:
        refresh(state, rules)
    _open(state, rules, Stage.START)


@rule
def _open_refund(state: State, rules: Rules, log: Log) -> bool:
    state.board.refund = state.lockstep and _is_veiled(state, rules)
    for seat in range(rules.count.characters):
        if is_refunded(state, rules, seat):
            state.board.refund = True
            tell(state, log, Happening.REFUND, seat, 0, 0, 0)
    return state.board.refund != 0


@rule
def _open(state: State, rules: Rules, stage: int) -> None:
    state.board.stage, state.board.steps = stage, 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        if stage <= Stage.DECLARE:
            assign(character.order, rules.blank_order)
        assign(character.shown, character.order)
        character.flux.words[:] = 0
    for seat in range(rules.count.characters):
        state.characters[seat].order.decision = opening_decision(state, rules, seat)


@rule
def opening_decision(state: State, rules: Rules, seat: int) -> Decision:
    """The first thing that a character is asked in this stage."""
    stage, order = state.board.stage, state.characters[seat].order
    if not within(state.board.standing, seat):
        return Decision.NOTHING
    if stage == Stage.START:
        return first_start_decision(state, rules, seat, Decision.JETTISON)
    if stage == Stage.DECLARE and (not state.board.refund or is_refunded(state, rules, seat)):
        return Decision.VERB
    if stage == Stage.PARRY and is_parrying(state, rules, seat) and order.targets[0] == NONE:
        return Decision.PARRY
    if stage == Stage.MOVEMENT and _is_let_go_first(state, rules, seat):
        return Decision.LEAD
    if stage == Stage.MOVEMENT and order.live and is_moving(order.verb):
        is_asked = faces_a_guard(state, rules, seat) and not is_interrupted(state, rules, seat)
        return Decision.CHALLENGE if is_asked else Decision.NOTHING
    if stage == Stage.BLOCK and can_tear_shirt(state, rules, seat):
        return Decision.BLOCK
    return Decision.NOTHING


@rule
def _is_let_go_first(state: State, rules: Rules, seat: int) -> bool:
    """Whether a victim that has waited may lead its grabber somewhere."""
    character = state.characters[seat]
    if not character.form.grabbers or character.order.verb != Move.WAIT or state.board.refund:
        return False
    if within(rules.sides[side_of(state, seat)].banned_moves, Move.MOVE):
        return False
    order = state.characters[lowest(character.form.grabbers)].order
    return order.live and order.verb == Move.FOLLOW and not character.status.unready


@rule
def _ask(state: State, rules: Rules) -> bool:
    """Mark the seats that must act. False if the stage is over."""
    asked = False
    for seat in range(rules.count.characters):
        state.pending[seat] = state.characters[seat].order.decision != Decision.NOTHING
        asked |= state.pending[seat] != 0
    if asked or not state.lockstep:
        return asked
    # In lockstep a stage lasts as long as it could, so that its length tells nothing. It is left
    # out only when all can see that nobody has anything to choose.
    board = state.board
    is_empty = board.refund and board.stage == Stage.PARRY
    has_begun = board.steps > 0 or (_is_veiled(state, rules) and not is_empty)
    state.pending[0] = has_begun and board.steps < rules.most_steps[board.stage]
    return bool(state.pending[0])


@rule
def _is_veiled(state: State, rules: Rules) -> bool:
    """Whether anyone may be out of anyone's sight, or be asked about a concealed item."""
    if state.board.stage == Stage.START:
        for seat in range(rules.count.characters):
            status = state.characters[seat].status
            may_sink = is_wet(rules, status.zone) and rules.zones[status.zone].below != NONE
            if within(state.board.standing, seat) and (status.newly_alert or may_sink):
                return True
    everyone = rules.sides[0].members | rules.sides[1].members
    for seat in range(rules.count.characters if rules.rulings.sight_range < MAX_ZONES else 1):
        if seen_by(state, seat) != everyone:
            return True
    return state.board.sneaking != 0
