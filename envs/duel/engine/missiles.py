"""The missile rounds before the fighters meet."""

from salle.envs.core.chance import roll, turn_key
from salle.envs.core.kernels import NOBODY
from salle.envs.duel.engine.ability_effects import fire
from salle.envs.duel.engine.damage import is_down, penetrates, remove_the_fallen, wound
from salle.envs.duel.engine.passes import spend_time
from salle.envs.duel.engine.piles import discard_openly, take_from_deck, value_of
from salle.envs.duel.state import Rules, State, gear_of, other, protection_at, sheet_of
from salle.envs.duel.terms import (
    NO_CARD,
    UNDECLARED,
    Happened,
    Line,
    Move,
    Range,
    Spared,
    Stage,
    Stream,
    Trigger,
)
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule

_SUIT_THAT_DRAWS_AGAIN = 0  # Rapiers, in the default deck


@rule
def declare(state: State, rules: Rules, log: Log, seat: int, move: int) -> None:
    """Choose in secret. The round is played once both have."""
    state.fighters[seat].declared = move
    if state.fighters[other(seat)].declared != UNDECLARED:
        _missile_round(state, rules, log)


@rule
def _quickness(state: State, rules: Rules, seat: int) -> int:
    sheet = sheet_of(state, rules, seat)
    return sheet.new_draw + sheet.handiness


@rule
def _missile_round(state: State, rules: Rules, log: Log) -> None:
    board = state.board
    board.missile_rounds += 1
    emit(log, Happened.MISSILE_ROUND, NOBODY, board.distance, board.missile_rounds, 0)
    lead = _quickness(state, rules, 0) - _quickness(state, rules, 1)
    first = 0 if lead >= 0 else 1
    for seat in (first, other(first)):
        in_time = lead == 0 or not is_down(state, rules, seat)
        if state.fighters[seat].declared == Move.FIRE and in_time:
            _fire(state, rules, log, seat)
    bands = 1 if board.missile_rounds % rules.rulings.closing_rounds == 0 else 0
    for seat in range(2):
        fighter = state.fighters[seat]
        if not is_down(state, rules, seat):
            if fighter.declared == Move.RELOAD:
                _reload(state, rules, log, seat)
            elif fighter.declared == Move.CLOSE:
                bands += 1
                emit(log, Happened.CLOSE, seat, NO_CARD, 0, 0)
        fighter.declared = UNDECLARED
        fighter.status.wounded = False
    board.distance = max(0, board.distance - bands)
    if board.distance == Range.MELEE:
        board.stage = Stage.DEAL
    remove_the_fallen(state, rules, log)
    spend_time(state, rules, log, rules.rulings.round_passes)


@rule
def _reload(state: State, rules: Rules, log: Log, seat: int) -> None:
    usage = state.usages[seat]
    to_go = gear_of(state, rules, seat).reload - usage.reloading - 1
    state.fighters[seat].status.loaded = to_go <= 0
    usage.reloading = usage.reloading + 1 if to_go > 0 else 0
    emit(log, Happened.RELOAD, seat, NO_CARD, to_go, 0)


@rule
def _fire(state: State, rules: Rules, log: Log, seat: int) -> None:
    state.fighters[seat].status.loaded = gear_of(state, rules, seat).reload == 0
    sheet = sheet_of(state, rules, seat)
    total = sheet.dexterity + sheet.missile_skill
    for die in range(2):
        key = turn_key(state.board.missile_rounds, seat, die)
        total += 1 + roll(state.chance, Stream.SHOT, key, 6)
    difficulty = rules.difficulty[state.board.distance]
    emit(log, Happened.SHOT, seat, NO_CARD, total, difficulty)
    if total >= difficulty:
        _shot_lands(state, rules, log, seat)


@rule
def _shot_lands(state: State, rules: Rules, log: Log, seat: int) -> None:
    first = take_from_deck(state, log)
    emit(log, Happened.SHOT_CARD, seat, first, 0, 0)
    follows_up = first != NO_CARD and rules.cards[first].suit == _SUIT_THAT_DRAWS_AGAIN
    second = NO_CARD
    if follows_up:
        second = take_from_deck(state, log)
        emit(log, Happened.FOLLOW_UP, seat, second, value_of(rules, second), 0)
    discard_openly(state, first)
    discard_openly(state, second)
    damage = value_of(rules, first) + value_of(rules, second)
    damage += gear_of(state, rules, seat).missile_damage
    if damage <= 0:
        emit(log, Happened.NO_WOUND, other(seat), Spared.NO_FORCE.value, 0, 0)
        return
    lined = first != NO_CARD and rules.cards[first].line != Line.NONE
    line = int(rules.cards[first].line) if lined else Line.MIDDLE.value
    target = other(seat)
    sheet = sheet_of(state, rules, target)
    armour = sheet.armour if state.board.distance == Range.LONG else sheet.proved
    if penetrates(state, rules, log, target, protection_at(armour, line), follows_up):
        wound(state, rules, log, target, damage, False)
        fire(state, rules, log, target, Trigger.IS_WOUNDED, NO_CARD, NO_CARD)
