"""The Resources phase: rests, recovery from social defeat, and who is Alert next turn."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, within
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import tell
from salle.envs.skirmish.engine.social.defeat import recover_from_sway
from salle.envs.skirmish.engine.stealth.alarms import spread_alarms, update_alertness
from salle.envs.skirmish.engine.stealth.witnesses import end_calm, notice_threats, startle
from salle.envs.skirmish.engine.world.hazards import can_breathe
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import Happening, Keyword, Move, Relief


@rule
def recover(state: State, rules: Rules, log: Log) -> None:
    if state.board.swayed and recover_from_sway(state, rules, log):
        refresh(state, rules)
    notice_threats(state, rules, log)
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        status, moment = character.status, character.moment
        if within(state.board.standing, seat):
            if moment.resting and (moment.assailed or moment.imperilled):
                tell(state, log, Happening.FIZZLE, seat, Move.REST, 0, 0)
            elif moment.resting:
                _rest(state, rules, log, seat)
            if status.unready:
                startle(state, rules, seat, enemies_of(state, seat))
        if not (moment.soothed and within(state.board.standing, max(0, status.calmed_by))):
            end_calm(status)
        status.calm_left = max(0, status.calm_left - 1)
        status.unready, status.suspicion = False, max(0, status.suspicion - 1)
        memory = character.memory
        memory.unready_towards = memory.unready_towards & memory.overlooks | memory.surprised_by
        memory.surprised_by = 0
        if moment.assailed:
            memory.assailed_on = state.board.turn
    spread_alarms(state, rules)
    for seat in range(rules.count.characters):
        update_alertness(state, rules, log, seat)


@rule
def relief_for(state: State, rules: Rules, seat: int) -> int:
    """The first thing that a Rest would restore."""
    status = state.characters[seat].status
    is_breathing = can_breathe(state, rules, seat) and not status.holding_breath
    if status.drowned and is_breathing:
        return Relief.DROWNING_INJURIES.value
    if status.breath_spent and is_breathing:
        return Relief.BREATH.value
    if status.run_spent:
        return Relief.RUN.value
    is_tired = status.energy < rules.sheets[seat].max_energy
    return Relief.ENERGY.value if is_tired and not status.holding_breath else Relief.NOTHING.value


@rule
def _rest(state: State, rules: Rules, log: Log, seat: int) -> None:
    character, relief = state.characters[seat], relief_for(state, rules, seat)
    status = character.status
    if relief == Relief.DROWNING_INJURIES:
        status.injuries, status.drowned = status.injuries - status.drowned, 0
    elif relief == Relief.BREATH:
        status.breath_spent = False
    elif relief == Relief.RUN:
        status.run_spent = False
    elif relief == Relief.ENERGY:
        gained = 1 + has(character.form.keywords, Keyword.ENERGETIC)
        status.energy = min(rules.sheets[seat].max_energy, status.energy + gained)
    tell(state, log, Happening.REST, seat, relief, status.energy, 0)
