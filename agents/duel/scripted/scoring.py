"""A fencer who counts cards and weighs each exchange before choosing."""

import numpy as np

from salle.agents.duel.scripted.pair_table import Guards, PairTable
from salle.agents.duel.scripted.scratch import Scratch, consider, outcomes_of
from salle.agents.duel.simd import LANES, add_scaled, dot
from salle.envs.duel.observation.determinize import could_be_face_down
from salle.envs.duel.observation.view import SeatView, View
from salle.envs.duel.state import Rules, other
from salle.envs.duel.terms import (
    FIRST_CARD,
    MAX_CARDS,
    MAX_MEMBERS,
    NO_CARD,
    Decision,
    Desperation,
    Effect,
    Line,
    Move,
    Range,
)
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Floats, Shorts

ALWAYS, NEVER = 1e6, -1e6
_LONGEST_PLAN = 6  # missile rounds


@rule
def score_tactically(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    """Score the options, which start at 0."""
    view = scratch.seen
    decision, foe = view.facts.decision, view.facts.foe
    scratch.unseen, scratch.known = _total(view.unseen), _total(view.known)
    scratch.unknown = foe.hand_size + foe.status.face_down - scratch.known
    if decision == Decision.ATTACK:
        _score_attacks(rules, pair_table, scratch)
    elif decision == Decision.DEFEND or decision == Decision.ANSWER:
        _score_guards(rules, pair_table, scratch)
    elif decision == Decision.DISCARD:
        _score_discards(rules, pair_table, scratch)
    elif decision == Decision.INTUITION:
        _insist(scratch, Move.WAIT, scratch.unknown <= 0)
    elif decision == Decision.DISENGAGE:
        _insist(scratch, Move.FLEE, _should_flee(view, rules, pair_table))
    elif decision == Decision.MISSILES:
        _insist(scratch, Move.CLOSE, _should_close(view, rules))


@rule
def _insist(scratch: Scratch, action: int, wanted: bool) -> None:
    for option in range(scratch.options):
        if scratch.actions[option] == action:
            scratch.scores[option] = ALWAYS if wanted else NEVER


@inline_rule
def _total(counts: Shorts) -> int:
    total = np.int16(0)  # in 16 bits, this is a few vector instructions
    for kind in range(MAX_CARDS):
        total = np.int16(total + counts[kind])
    return int(total)


@inline_rule
def _clear(row: Floats, blocks: int) -> None:
    for guard in range(blocks * LANES):
        row[guard] = 0


@rule
def _should_flee(view: View, rules: Rules, pair_table: PairTable, escapes: float = 1.0) -> bool:
    """`escapes` is the chance of getting away alive."""
    me, foe = view.facts.me, view.facts.foe
    health = np.sqrt(me.hit_points_left + me.sheet.reserve) - np.sqrt(
        foe.hit_points_left + foe.sheet.reserve
    )
    logit = (
        pair_table.courage
        + pair_table.per_health * health
        + 0.5 * (me.sheet.skill - foe.sheet.skill)
    )
    return bool(np.tanh(logit / 2) < escapes * rules.flee_reward - (1 - escapes))


@rule
def _score_attacks(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    view, lines = scratch.seen, 0  # a bit for each line in which there is a blow
    for option in range(scratch.options):
        action = scratch.actions[option]
        kind = action - FIRST_CARD
        if action == Move.FLEE:
            left, top = view.facts.me.hit_points_left, max(1, pair_table.top_value)
            escapes = (
                1.0 if view.facts.foe.status.disarmed else min(1.0, max(0.0, left / top - 0.75))
            )
            wanted = _should_flee(view, rules, pair_table, escapes)
            scratch.scores[option] = ALWAYS / 2 if wanted else NEVER  # a Disengage is safer
        elif action < FIRST_CARD:
            scratch.scores[option] = -pair_table.initiative if action == Move.PASS_INITIATIVE else 0
        elif rules.cards[kind].line != Line.NONE:
            lines |= 1 << rules.cards[kind].line
        else:
            if rules.cards[kind].effect == Effect.INTUITION:
                wanted = scratch.unknown > 0
            else:
                may_flee = not rules.banned[view.facts.seat, Move.FLEE.value]
                wanted = may_flee and _should_flee(view, rules, pair_table)
            scratch.scores[option] = ALWAYS if wanted else NEVER
    for line in range(Line.LOWER.value, Line.UPPER.value + 1):
        if lines >> line & 1:
            spent = _foresee_guard(rules, pair_table, scratch, line, False)
            for option in range(scratch.options):
                kind = scratch.actions[option] - FIRST_CARD
                if kind >= 0 and rules.cards[kind].line == line:
                    scratch.scores[option] = spent + _blow_value(rules, pair_table, scratch, kind)


@rule
def _foresee_guard(
    rules: Rules, pair_table: PairTable, scratch: Scratch, line: int, stop_hit: bool
) -> float:
    """Fill `odds` with the guard that the foe will put up in a line. Returns that card's worth."""
    me, foe = scratch.seen.facts.me, scratch.seen.facts.foe
    consider(rules, pair_table, scratch, True, line, stop_hit)
    _clear(scratch.odds, pair_table.blocks)
    unknown = int(scratch.unknown)
    if foe.hand_size == 0:
        unknown = foe.sheet.new_draw + max(0, foe.sheet.skill - me.sheet.skill)
    guards = _guards_of(pair_table, foe, line)
    if _may_be_desperate(rules, foe):
        bare = _best_held(pair_table, scratch, guards, guards.sound, unknown)
        bare = _best_of(
            pair_table, scratch, guards, guards.count, _desperate_draw(rules, foe, me), bare
        )
    else:
        bare = _best_held(pair_table, scratch, guards, guards.count, unknown)
    scratch.odds[rules.kinds] = bare
    return dot(scratch.odds, pair_table.worth, pair_table.blocks)


@rule
def _guards_of(pair_table: PairTable, seat: SeatView, line: int) -> Guards:
    return pair_table.unarmed_guards[line] if seat.status.disarmed else pair_table.guards[line]


@rule
def _may_be_desperate(rules: Rules, seat: SeatView) -> bool:
    return rules.rulings.desperate_defence != Desperation.NEVER and not seat.status.desperate_spent


@rule
def _desperate_draw(rules: Rules, seat: SeatView, opponent: SeatView) -> int:
    return rules.rulings.desperate_draw + max(0, seat.sheet.skill - opponent.sheet.skill)


@rule
def _best_held(
    pair_table: PairTable, scratch: Scratch, guards: Guards, ranks: int, unknown: int
) -> float:
    """As `_best_of` for the foe's hand, in which no guard below a known one is the best."""
    if scratch.known > 0:
        for rank in range(ranks):
            if scratch.seen.known[guards.kinds[rank]] > 0:
                none_better = _best_of(pair_table, scratch, guards, rank, unknown, 1.0)
                scratch.odds[guards.kinds[rank]] += none_better
                return 0.0
    return _best_of(pair_table, scratch, guards, ranks, unknown, 1.0)


@rule
def _best_of(
    pair_table: PairTable, scratch: Scratch, guards: Guards, ranks: int, cards: int, odds: float
) -> float:
    """Share `odds` among the first `ranks` guards, by which is the best of some unseen `cards`.

    Returns the share left over, in which none of them is held.
    """
    pool = int(scratch.unseen)
    hands_among = pair_table.ways[max(0, min(cards, pool))]
    per_hand = np.float32(odds / hands_among[pool])
    lacking = hands_among[pool] * per_hand
    unseen, shares = scratch.seen.unseen, scratch.odds
    for rank in range(ranks):
        kind = guards.kinds[rank]
        pool -= unseen[kind]
        lacking_this_too = hands_among[pool] * per_hand
        shares[kind] += lacking - lacking_this_too
        lacking = lacking_this_too
    return float(lacking)


@rule
def _blow_value(rules: Rules, pair_table: PairTable, scratch: Scratch, blow: int) -> float:
    gained = dot(
        scratch.odds, outcomes_of(rules, pair_table, scratch, blow).gains, pair_table.blocks
    )
    return float(gained - pair_table.worth[blow])


@rule
def _score_guards(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    facts = scratch.seen.facts
    _value_guards(rules, pair_table, scratch)
    for option in range(scratch.options):
        action = scratch.actions[option]
        if action >= FIRST_CARD:
            scratch.scores[option] = scratch.values[action - FIRST_CARD]
        elif action == Move.DESPERATE_DEFENCE:
            scratch.scores[option] = _desperate_value(rules, pair_table, scratch)
        elif action == Move.TAKE_THE_HIT:
            scratch.scores[option] = scratch.values[rules.kinds]
    if facts.decision == Decision.DEFEND and not facts.board.stop_hit_spent:
        _score_stop_hits(rules, pair_table, scratch)


@rule
def _value_guards(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    """Fill `values` with the worth of each guard against the cards that the blow could be."""
    view, foe, blocks = scratch.seen, scratch.seen.facts.foe, pair_table.blocks
    line = foe.status.called_line
    consider(rules, pair_table, scratch, False, line, view.facts.decision == Decision.ANSWER)
    losses, total = scratch.odds, 1e-12
    _clear(losses, blocks)
    if foe.table != NO_CARD:
        total += 1
        add_scaled(losses, 1.0, outcomes_of(rules, pair_table, scratch, foe.table).gains, blocks)
    else:
        held = scratch.unknown / max(1, scratch.unseen)
        for index in range(pair_table.blows[line].count):
            blow = pair_table.blows[line].cards[index]
            if could_be_face_down(view, rules, blow):
                weight = (view.known[blow] + view.unseen[blow] * held) * pair_table.likelihood[blow]
                total += weight
                add_scaled(
                    losses, weight, outcomes_of(rules, pair_table, scratch, blow).gains, blocks
                )
    _clear(scratch.values, blocks)
    add_scaled(scratch.values, -1 / total, losses, blocks)
    add_scaled(scratch.values, -1.0, pair_table.worth, blocks)


@rule
def _desperate_value(rules: Rules, pair_table: PairTable, scratch: Scratch) -> float:
    view, me, foe = scratch.seen, scratch.seen.facts.me, scratch.seen.facts.foe
    drawn, guards = (
        _desperate_draw(rules, me, foe),
        _guards_of(pair_table, me, foe.status.called_line),
    )
    _clear(scratch.odds, pair_table.blocks)
    scratch.odds[rules.kinds] = _best_of(pair_table, scratch, guards, guards.count, drawn, 1.0)
    share = min(drawn, me.max_hand) / max(1, scratch.unseen)
    blocks = min(pair_table.blocks, MAX_CARDS // LANES)
    gained = share * dot(view.unseen, pair_table.worth, blocks) - dot(
        view.hand, pair_table.worth, blocks
    )
    return gained + dot(scratch.odds, scratch.values, pair_table.blocks)


@rule
def _score_stop_hits(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    """A stop-hit is a free blow, after which the best of the other defences is still to come."""
    fallback = float(scratch.values[rules.kinds])
    for option in range(scratch.options):
        if not _is_stop_hit(rules, scratch.actions[option]):
            fallback = max(fallback, scratch.scores[option])
    for option in range(scratch.options):
        if _is_stop_hit(rules, scratch.actions[option]):
            kind = scratch.actions[option] - FIRST_CARD
            spent = _foresee_guard(rules, pair_table, scratch, rules.cards[kind].line, True)
            scratch.scores[option] = (
                fallback + spent + _blow_value(rules, pair_table, scratch, kind)
            )


@rule
def _is_stop_hit(rules: Rules, action: int) -> bool:
    return action >= FIRST_CARD and rules.cards[action - FIRST_CARD].effect == Effect.STOP_HIT


@rule
def _score_discards(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    """Let the poorest card go, but not the way out of a lost fight."""
    for option in range(scratch.options):
        kind = scratch.actions[option] - FIRST_CARD
        if kind >= 0:
            is_way_out = rules.cards[kind].effect == Effect.DISENGAGE
            needed = is_way_out and _should_flee(scratch.seen, rules, pair_table)
            scratch.scores[option] = NEVER if needed else -float(pair_table.worth[kind])


@rule
def _odds_to_hit(rules: Rules, shooter: SeatView, distance: int) -> float:
    needed = rules.difficulty[distance] - shooter.sheet.dexterity - shooter.sheet.missile_skill
    hits = 0
    for die in range(1, 7):
        hits += min(6, max(0, 7 - (needed - die)))
    return hits / 36


@rule
def _odds_by_range(rules: Rules, shooter: SeatView) -> tuple[float, float, float, float]:
    return (
        0.0,
        _odds_to_hit(rules, shooter, Range.SHORT.value),
        _odds_to_hit(rules, shooter, Range.MEDIUM.value),
        _odds_to_hit(rules, shooter, Range.LONG.value),
    )


@rule
def _should_close(view: View, rules: Rules) -> bool:
    """Try every plan of rounds in which to close, against a foe who shoots as often as they can."""
    me, foe, board = view.facts.me, view.facts.foe, view.facts.board
    mine, theirs = _odds_by_range(rules, me), _odds_by_range(rules, foe)
    seat = view.facts.seat
    reload = rules.gear[seat * MAX_MEMBERS + me.status.fallen].reload + 0
    foes_reload = rules.gear[other(seat) * MAX_MEMBERS + foe.status.fallen].reload + 0
    reload = reload if me.sheet.has_missile else 1
    drifts = 0  # a bit for each round ahead in which the range shortens by itself
    for ahead in range(_LONGEST_PLAN):
        drifts |= ((board.missile_rounds + ahead + 1) % rules.rulings.closing_rounds == 0) << ahead
    best, closes_now = NEVER, False
    for plan in range(1 << _LONGEST_PLAN):
        distance = min(int(board.distance), Range.LONG.value)
        wait = 0 if me.status.loaded else reload - view.usages[0].reloading
        foes_wait = 0 if foe.status.loaded else foes_reload - view.usages[1].reloading
        lead = 0.0
        for ahead in range(_LONGEST_PLAN):
            if distance <= Range.MELEE:
                break
            closes = (plan >> ahead) & 1
            if not closes:
                lead += (wait == 0) * mine[distance]
                wait = wait - 1 if wait else reload
            if foe.sheet.has_missile:
                lead -= (foes_wait == 0) * theirs[distance]
                foes_wait = foes_wait - 1 if foes_wait else foes_reload
            distance -= closes + (drifts >> ahead & 1) + (not foe.sheet.has_missile)
        if lead > best:
            best, closes_now = lead, plan & 1 == 1
    return closes_now
