"""Moving cards between piles, and what each player can be sure of afterwards."""

from salle.envs.core.chance import roll, turn_key
from salle.envs.core.kernels import NOBODY
from salle.envs.duel.state import Pile, Rules, State, Status, other, skill_gap
from salle.envs.duel.terms import FIRST_CARD, NO_CARD, Effect, Happened, Stream
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.records import assign


@rule
def add(pile: Pile, kind: int) -> None:
    pile.cards[pile.count] = kind
    pile.count += 1


@rule
def take(pile: Pile, index: int) -> int:
    kind = int(pile.cards[index])
    pile.count -= 1
    pile.cards[index] = pile.cards[pile.count]
    return kind


@rule
def find(pile: Pile, kind: int) -> int:
    for index in range(pile.count):
        if pile.cards[index] == kind:
            return index
    return NO_CARD


@rule
def remove(pile: Pile, kind: int) -> None:
    take(pile, find(pile, kind))


@rule
def value_of(rules: Rules, kind: int) -> int:
    return 0 if kind == NO_CARD else rules.cards[kind].value


@rule
def take_from_deck(state: State, log: Log) -> int:
    """The next card, from the shuffled discards if the deck is empty; NO_CARD if both are."""
    if state.deck.count == 0:
        if state.discards.count == 0:
            return NO_CARD
        emit(log, Happened.RESHUFFLE, NOBODY, NO_CARD, state.discards.count, 0)
        assign(state.deck, state.discards)
        state.discards.count = 0
        for seat in range(2):
            state.fighters[seat].known_discards[:] = 0
    state.cards_drawn += 1
    index = roll(state.chance, Stream.DECK, int(state.cards_drawn), state.deck.count)
    return take(state.deck, index)


@rule
def discard_openly(state: State, kind: int) -> None:
    if kind != NO_CARD:
        add(state.discards, kind)
        for seat in range(2):
            state.fighters[seat].known_discards[kind] += 1


@rule
def draw(state: State, rules: Rules, log: Log, seat: int, count: int) -> None:
    """Draw into the hand. The more skilled player adds the difference to any draw."""
    if count == 0:
        return
    for _ in range(count + max(0, skill_gap(state, rules, seat))):
        kind = take_from_deck(state, log)
        if kind == NO_CARD:
            return
        add(state.fighters[seat].hand, kind)
        emit(log, Happened.DRAW, seat, kind, 0, 0)


@rule
def _discard_face_down(state: State, log: Log, seat: int, kind: int) -> None:
    fighter = state.fighters[seat]
    remove(fighter.hand, kind)
    add(state.discards, kind)
    fighter.known_discards[kind] += 1
    emit(log, Happened.DISCARD, seat, kind, 0, 0)


@rule
def discard(state: State, rules: Rules, log: Log, seat: int, kind: int) -> None:
    """Discard one card. For all the opponent can tell, it was any of those they knew."""
    _discard_face_down(state, log, seat, kind)
    known = state.fighters[other(seat)].known
    for candidate in range(rules.kinds):
        known[candidate] = max(0, int(known[candidate]) - 1)
    _recall_the_table(state, seat)


@rule
def discard_hand(state: State, rules: Rules, log: Log, seat: int) -> None:
    """Discard every card. Those the opponent knew are surely in the discards now."""
    fighter, watcher = state.fighters[seat], state.fighters[other(seat)]
    while fighter.hand.count > 0:
        _discard_face_down(state, log, seat, fighter.hand.cards[fighter.hand.count - 1])
    for kind in range(rules.kinds):
        if watcher.known[kind] > 0:
            may_be_on_table = fits_the_call(rules, fighter.status, seat, kind)
            watcher.known_discards[kind] += watcher.known[kind] - (1 if may_be_on_table else 0)
            watcher.known[kind] = 0
    _recall_the_table(state, seat)


@rule
def fits_the_call(rules: Rules, status: Status, seat: int, kind: int) -> bool:
    """Whether the seat has a face-down card that, from what was announced, may be of this kind."""
    card = rules.cards[kind]
    return (
        status.face_down != 0
        and card.line == status.called_line
        and (status.has_initiative != 0 or card.effect == Effect.STOP_HIT)
        and not rules.banned[seat, FIRST_CARD + kind]
    )


@rule
def deduce_the_table(state: State, rules: Rules, seat: int) -> None:
    """An opponent who knew the whole hand can name the card just laid if only one kind fits."""
    fighter, known = state.fighters[seat], state.fighters[other(seat)].known
    if known[fighter.table] > 0 and known.sum() > fighter.hand.count:
        fitting = 0
        for kind in range(rules.kinds):
            fitting += known[kind] > 0 and fits_the_call(rules, fighter.status, seat, kind)
        fighter.status.deduced = fitting == 1


@rule
def _recall_the_table(state: State, seat: int) -> None:
    """A card that is known to be on the table stays known, whatever leaves the hand."""
    fighter, known = state.fighters[seat], state.fighters[other(seat)].known
    if fighter.status.deduced:
        known[fighter.table] = max(1, known[fighter.table])


@rule
def show(state: State, seat: int, kind: int) -> None:
    """The opponent sees a card leave the seat's hand."""
    known = state.fighters[other(seat)].known
    known[kind] = max(0, int(known[kind]) - 1)


@rule
def play_openly(state: State, seat: int, kind: int) -> None:
    """Every card that is played goes on its player's fatigue pile."""
    fighter = state.fighters[seat]
    remove(fighter.hand, kind)
    add(fighter.played, kind)
    show(state, seat, kind)
    _recall_the_table(state, seat)


@rule
def rip_off(state: State, log: Log, thief: int, count: int, first_pick: int = 0) -> None:
    victim = state.fighters[other(thief)]
    for nth in range(min(count, victim.hand.count)):
        key = turn_key(state.board.passes, thief, first_pick + nth)
        kind = take(victim.hand, roll(state.chance, Stream.RIP_OFF, key, victim.hand.count))
        show(state, other(thief), kind)
        add(state.fighters[thief].hand, kind)
        victim.known[kind] += 1
        emit(log, Happened.RIP_OFF, thief, kind, 0, 0)


@rule
def intuition(state: State, log: Log, seat: int, kind: int) -> None:
    play_openly(state, seat, kind)
    emit(log, Happened.INTUITION, seat, kind, 0, 0)
    look_at_hand(state, log, seat)


@rule
def look_at_hand(state: State, log: Log, seat: int) -> None:
    known, hand = state.fighters[seat].known, state.fighters[other(seat)].hand
    known[:] = 0
    for index in range(hand.count):
        known[hand.cards[index]] += 1
        emit(log, Happened.SEEN, seat, hand.cards[index], 0, 0)
