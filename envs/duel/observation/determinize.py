"""From a view back to a whole position, with what the seat cannot see dealt afresh."""

from salle.envs.core.chance import roll
from salle.envs.core.kernels import NOBODY
from salle.envs.duel.engine.flow import ask
from salle.envs.duel.engine.piles import add, fits_the_call, take
from salle.envs.duel.observation.view import SeatView, View, surely_discarded
from salle.envs.duel.state import Pile, Rules, State, other
from salle.envs.duel.terms import (
    MAX_MEMBERS,
    NO_CARD,
    UNDECLARED,
    Range,
    Stage,
    Stream,
)
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Bytes, Shorts, assign

_STAGES, _RANGES = len(Stage), len(Range)


@kernel
def sample_one(views: Array, rules: Array, states: Array) -> None:
    sample(views[0], rules[0], states[0])


@rule
def sample(view: View, rules: Rules, state: State) -> None:
    """Fill a blank, seeded state with a position in which the seat would have this view.

    The foe has not yet declared a missile move, and is taken to know all the discards.
    """
    facts = view.facts
    me, foe = state.fighters[facts.seat], state.fighters[other(facts.seat)]
    assign(state.board, facts.board)
    state.result.first_side = NOBODY
    state.result.length = facts.board.passes + (
        facts.me.status.has_initiative or facts.foe.status.has_initiative
    )
    assign(me.status, facts.me.status)
    assign(foe.status, facts.foe.status)
    assign(state.usages[facts.seat], view.usages[0])
    assign(state.usages[other(facts.seat)], view.usages[1])
    me.table, foe.table = facts.me.table, facts.foe.table
    me.declared, foe.declared = facts.declared, UNDECLARED
    for kind in range(rules.kinds):
        me.known[kind], foe.known[kind] = view.known[kind], view.exposed[kind]
        me.known_discards[kind] = surely_discarded(view, rules, kind)
    _fill(me.hand, view.hand, rules)
    _fill(me.played, view.my_played, rules)
    _fill(foe.hand, view.known, rules)
    _fill(foe.played, view.foe_played, rules)
    _fill(state.discards, me.known_discards, rules)
    _fill(state.deck, view.unseen, rules)

    if foe.status.face_down:
        foe.table = _face_down_card(view, rules, state)
    _deal_up_to(state, foe.hand, facts.foe.hand_size)
    _deal_up_to(state, state.discards, facts.discards_size)
    for index in range(state.discards.count):
        foe.known_discards[state.discards.cards[index]] += 1
    ask(state, rules)


@rule
def _fill(pile: Pile, counts: Shorts | Bytes, rules: Rules) -> None:
    for kind in range(rules.kinds):
        for _ in range(counts[kind]):
            add(pile, kind)


@rule
def _deal_up_to(state: State, pile: Pile, size: int) -> None:
    while pile.count < size:
        key = int(state.deck.count)
        add(pile, take(state.deck, roll(state.chance, Stream.BELIEF, key, state.deck.count)))


@rule
def could_be_face_down(view: View, rules: Rules, kind: int) -> bool:
    """Whether the foe's card on the table could be of this kind, from all that is known."""
    status = view.facts.foe.status
    return fits_the_call(rules, status, other(view.facts.seat), kind) and (
        view.known[kind] > 0 or not status.deduced
    )


@rule
def _face_down_card(view: View, rules: Rules, state: State) -> int:
    """Take one of the cards that fit, each as likely as it is to be with the foe at all."""
    known, unseen = state.fighters[other(view.facts.seat)].hand, state.deck
    weights = max(1, int(unseen.count)), view.facts.foe.hand_size + 1 - known.count
    total = 0
    for kind in range(rules.kinds):
        if could_be_face_down(view, rules, kind):
            total += view.known[kind] * weights[0] + view.unseen[kind] * weights[1]
    left = roll(state.chance, Stream.BELIEF, 0, total)
    for pile, weight in ((known, weights[0]), (unseen, weights[1])):
        for index in range(pile.count):
            if could_be_face_down(view, rules, pile.cards[index]):
                left -= weight
                if left < 0:
                    return take(pile, index)
    return NO_CARD  # not reached for a view that came from a game


@kernel
def is_consistent(views: Array, all_rules: Array) -> bool:
    """Whether the view's cards add up, as `sample` relies on. It may come from a user."""
    view, rules = views[0], all_rules[0]
    facts, foe = view.facts, view.facts.foe
    if not _is_in_range(view, rules):
        return False
    hidden_with_foe = foe.hand_size + foe.status.face_down - _total(view.known)
    hidden_discards, candidates = int(facts.discards_size), 0
    for kind in range(rules.kinds):
        discarded = surely_discarded(view, rules, kind)
        if discarded < 0:
            return False
        hidden_discards -= discarded
        if could_be_face_down(view, rules, kind):
            candidates += view.known[kind] + view.unseen[kind] * hidden_with_foe
    return bool(
        min(hidden_with_foe, hidden_discards, facts.deck_size) >= 0
        and _total(view.unseen) == hidden_with_foe + hidden_discards + facts.deck_size
        and (candidates != 0 or not foe.status.face_down)
    )


@rule
def _is_in_range(view: View, rules: Rules) -> bool:
    facts = view.facts
    planes = view.hand, view.known, view.unseen, view.exposed, view.my_played, view.foe_played
    for plane in planes:
        for kind in range(len(plane)):
            if not 0 <= plane[kind] <= rules.copies[kind]:
                return False
    return (
        0 <= facts.seat <= 1
        and _seat_is_in_range(facts.me, rules, facts.seat)
        and _seat_is_in_range(facts.foe, rules, other(facts.seat))
        and 0 <= facts.board.stage < _STAGES
        and 0 <= facts.board.distance < _RANGES
    )


@rule
def _seat_is_in_range(seen: SeatView, rules: Rules, seat: int) -> bool:
    members = rules.sheets[seat * MAX_MEMBERS].members
    return NO_CARD <= seen.table < rules.kinds and 0 <= seen.status.fallen < members


@rule
def _total(plane: Shorts) -> int:
    total = 0
    for count in plane:
        total += count
    return total
