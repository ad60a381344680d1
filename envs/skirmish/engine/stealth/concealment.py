"""Keeping an item concealed from each better observer who sees its carrier."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import lowest
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import confide, only_if_they_see, tell, watchers_of
from salle.envs.skirmish.engine.stealth.difficulty import attempt_of, attentive, hardest
from salle.envs.skirmish.engine.stealth.rolls import one_of, roll_against, spot
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Happening, Move


@rule
def keep_concealed(state: State, rules: Rules, log: Log) -> None:
    carriers, is_any_found = state.board.concealing & state.board.standing, False
    while carriers:
        seat, carriers = lowest(carriers), carriers & (carriers - 1)
        character = state.characters[seat]
        watchers = watchers_of(state, seat, character.status.zone) & state.board.standing
        watchers = attentive(state, watchers & enemies_of(state, seat))
        for item in character.form.items[: character.form.item_count]:
            if watchers and state.items[item].concealed:
                is_any_found |= _look_over(state, rules, log, seat, item, watchers)
    if is_any_found:
        refresh(state, rules)


@rule
def _look_over(state: State, rules: Rules, log: Log, seat: int, item: int, watchers: Bits) -> bool:
    """True if the item is found."""
    attempt = attempt_of(state, rules, seat, Move.CONCEAL, item, NONE)
    best, needed = hardest(state, rules, attempt, watchers)
    if needed <= state.concealment[item]:
        return False
    observer = one_of(state, best)
    confide(state, log, Happening.LOOKED_OVER, seat, item, 0, observer)
    only_if_they_see(state, log, observer)
    if roll_against(state, rules, log, attempt, observer) >= needed:
        state.concealment[item] = needed
        return False
    state.items[item].concealed = False
    spot(state, rules, log, seat, observer)
    tell(state, log, Happening.UNCOVER, seat, item, 0, 0)
    return True
