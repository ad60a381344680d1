"""Using an ability as a turn's action."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.abilities.effects import carry_out
from salle.envs.skirmish.engine.abilities.readiness import at_hand, holds, plainly, source_of
from salle.envs.skirmish.engine.actions.legal_attacks import quarry_of, within_range
from salle.envs.skirmish.engine.combat.declared_attacks import use_up, with_orders_to
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.sides import allies_of
from salle.envs.skirmish.engine.sight import expose, seen_by
from salle.envs.skirmish.engine.stealth.witnesses import witness_attack
from salle.envs.skirmish.engine.world.inventory import kind_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import INNATE, NONE, USE, Aim, Trigger


@rule
def targets_for(state: State, rules: Rules, seat: int, index: int) -> Bits:
    ability, targets = rules.abilities[index], bit(seat)
    if ability.aim == Aim.FOE:
        targets = quarry_of(state, rules, seat)
    elif ability.aim == Aim.ALLY:
        # Naming a sneak would give it away.
        allies = allies_of(state, seat) & state.board.standing & ~state.board.sneaking
        targets = allies & seen_by(state, seat) & ~bit(seat)
    untried = targets = targets & within_range(state, rules, seat, ability.range)
    while untried:
        other, untried = lowest(untried), untried & (untried - 1)
        if not holds(state, rules, seat, ability, plainly(Trigger.USED.value, other)):
            targets &= ~bit(other)
    return int(targets)


@rule
def usable(state: State, rules: Rules, seat: int) -> Bits:
    untried = found = at_hand(state, rules, seat, Trigger.USED.value)
    while untried:
        index, untried = lowest(untried), untried & (untried - 1)
        is_spent = source_of(state, rules, seat, index, NONE) == NONE
        if is_spent or not targets_for(state, rules, seat, index):
            found &= ~bit(index)
    return found


@rule
def use_abilities(state: State, rules: Rules, log: Log) -> None:
    """All that can be are used together, before any attack. The rest come to nothing."""
    users, waiting = 0, with_orders_to(state, rules, USE)
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        order = character.order
        if within(waiting, seat) and order.ability != NONE:
            is_able = source_of(state, rules, seat, order.ability, NONE) != NONE
            is_able &= not character.form.grabbers
            if is_able and within(targets_for(state, rules, seat, order.ability), order.targets[0]):
                users |= bit(seat)
    for seat in range(rules.count.characters):
        if within(users, seat):
            _use(state, rules, log, seat)
    if users:
        refresh(state, rules)


@rule
def _use(state: State, rules: Rules, log: Log, seat: int) -> None:
    character = state.characters[seat]
    order, status = character.order, character.status
    ability, target, order.live = rules.abilities[order.ability], order.targets[0], False
    source = source_of(state, rules, seat, order.ability, NONE)
    if ability.aim == Aim.FOE:
        expose(state, rules, log, target)
    status.energy = max(status.energy, ability.energy)  # it was paid before any was drained
    carry_out(state, rules, log, seat, order.ability, source, target)
    if source != INNATE and not kind_of(rules, source).weapon:
        use_up(state, rules, log, seat, source)
    if ability.aim == Aim.FOE:
        character.noise.fought = state.characters[target].moment.assailed = True
        witness_attack(state, rules, log, bit(seat), target)
