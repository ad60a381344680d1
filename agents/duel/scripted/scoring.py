"""A fencer who counts cards and weighs each exchange before choosing."""

import numpy as np

from salle.agents.duel.scripted.pair_table import Guards, Outlook
from salle.agents.duel.scripted.scratch import Reckoning, consider, outcomes_of
from salle.agents.duel.simd import LANES, add_scaled, dot
from salle.envs.duel.observation.determinize import could_be_face_down
from salle.envs.duel.observation.view import SeatView, View
from salle.envs.duel.state import Rules
from salle.envs.duel.terms import (
    FIRST_CARD,
    MAX_CARDS,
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

_ALWAYS, _NEVER = 1e6, -1e6
_LONGEST_PLAN = 6  # missile rounds


@rule
def score_tactically(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    """Score the options, which start at 0."""
    view = mind.seen
    decision, foe = view.facts.decision, view.facts.foe
    mind.unseen, mind.known = _total(view.unseen), _total(view.known)
    mind.unknown = foe.hand_size + foe.status.face_down - mind.known
    if decision == Decision.ATTACK:
        _score_attacks(rules, outlook, mind)
    elif decision == Decision.DEFEND or decision == Decision.ANSWER:
        _score_guards(rules, outlook, mind)
    elif decision == Decision.DISCARD:
        _score_discards(rules, outlook, mind)
    elif decision == Decision.INTUITION:
        _insist(mind, Move.WAIT, mind.unknown <= 0)
    elif decision == Decision.DISENGAGE:
        _insist(mind, Move.FLEE, _should_flee(view, rules, outlook))
    elif decision == Decision.MISSILES:
        _insist(mind, Move.CLOSE, _should_close(view, rules))


@rule
def _insist(mind: Reckoning, action: int, wanted: bool) -> None:
    for option in range(mind.options):
        if mind.actions[option] == action:
            mind.scores[option] = _ALWAYS if wanted else _NEVER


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
def _should_flee(view: View, rules: Rules, outlook: Outlook) -> bool:
    me, foe = view.facts.me, view.facts.foe
    health = np.sqrt(me.hit_points_left + me.sheet.reserve) - np.sqrt(
        foe.hit_points_left + foe.sheet.reserve
    )
    logit = outlook.courage + outlook.per_health * health + 0.5 * (me.sheet.skill - foe.sheet.skill)
    return bool(np.tanh(logit / 2) < rules.flee_reward)


@rule
def _score_attacks(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    view, lines = mind.seen, 0  # a bit for each line in which there is a blow
    for option in range(mind.options):
        action = mind.actions[option]
        kind = action - FIRST_CARD
        if action < FIRST_CARD:
            mind.scores[option] = -outlook.initiative if action == Move.PASS_INITIATIVE else 0
        elif rules.cards[kind].line != Line.NONE:
            lines |= 1 << rules.cards[kind].line
        else:
            if rules.cards[kind].effect == Effect.INTUITION:
                wanted = mind.unknown > 0
            else:
                may_flee = not rules.banned[view.facts.seat, Move.FLEE.value]
                wanted = may_flee and _should_flee(view, rules, outlook)
            mind.scores[option] = _ALWAYS if wanted else _NEVER
    for line in range(Line.LOWER.value, Line.UPPER.value + 1):
        if lines >> line & 1:
            spent = _foresee_guard(rules, outlook, mind, line, False)
            for option in range(mind.options):
                kind = mind.actions[option] - FIRST_CARD
                if kind >= 0 and rules.cards[kind].line == line:
                    mind.scores[option] = spent + _blow_value(rules, outlook, mind, kind)


@rule
def _foresee_guard(
    rules: Rules, outlook: Outlook, mind: Reckoning, line: int, stop_hit: bool
) -> float:
    """Fill `odds` with the guard that the foe will put up in a line. Returns that card's worth."""
    me, foe = mind.seen.facts.me, mind.seen.facts.foe
    consider(outlook, mind, rules.kinds, True, line, stop_hit)
    _clear(mind.odds, outlook.blocks)
    unknown = int(mind.unknown)
    if foe.hand_size == 0:
        unknown = foe.sheet.new_draw + max(0, foe.sheet.skill - me.sheet.skill)
    guards = _guards_of(outlook, foe, line)
    if _may_be_desperate(rules, foe):
        bare = _best_held(outlook, mind, guards, guards.sound, unknown)
        bare = _best_of(outlook, mind, guards, guards.count, _desperate_draw(rules, foe, me), bare)
    else:
        bare = _best_held(outlook, mind, guards, guards.count, unknown)
    mind.odds[rules.kinds] = bare
    return dot(mind.odds, outlook.worth, outlook.blocks)


@rule
def _guards_of(outlook: Outlook, seat: SeatView, line: int) -> Guards:
    return outlook.unarmed_guards[line] if seat.status.disarmed else outlook.guards[line]


@rule
def _may_be_desperate(rules: Rules, seat: SeatView) -> bool:
    return rules.rulings.desperate_defence != Desperation.NEVER and not seat.status.desperate_spent


@rule
def _desperate_draw(rules: Rules, seat: SeatView, opponent: SeatView) -> int:
    return rules.rulings.desperate_draw + max(0, seat.sheet.skill - opponent.sheet.skill)


@rule
def _best_held(
    outlook: Outlook, mind: Reckoning, guards: Guards, ranks: int, unknown: int
) -> float:
    """As `_best_of` for the foe's hand, in which no guard below a known one is the best."""
    if mind.known > 0:
        for rank in range(ranks):
            if mind.seen.known[guards.kinds[rank]] > 0:
                none_better = _best_of(outlook, mind, guards, rank, unknown, 1.0)
                mind.odds[guards.kinds[rank]] += none_better
                return 0.0
    return _best_of(outlook, mind, guards, ranks, unknown, 1.0)


@rule
def _best_of(
    outlook: Outlook, mind: Reckoning, guards: Guards, ranks: int, cards: int, odds: float
) -> float:
    """Share `odds` among the first `ranks` guards, by which is the best of some unseen `cards`.

    Returns the share left over, in which none of them is held.
    """
    pool = int(mind.unseen)
    hands_among = outlook.ways[max(0, min(cards, pool))]
    per_hand = np.float32(odds / hands_among[pool])
    lacking = hands_among[pool] * per_hand
    unseen, shares = mind.seen.unseen, mind.odds
    for rank in range(ranks):
        kind = guards.kinds[rank]
        pool -= unseen[kind]
        lacking_this_too = hands_among[pool] * per_hand
        shares[kind] += lacking - lacking_this_too
        lacking = lacking_this_too
    return float(lacking)


@rule
def _blow_value(rules: Rules, outlook: Outlook, mind: Reckoning, blow: int) -> float:
    gained = dot(mind.odds, outcomes_of(rules, outlook, mind, blow).gains, outlook.blocks)
    return float(gained - outlook.worth[blow])


@rule
def _score_guards(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    facts = mind.seen.facts
    _value_guards(rules, outlook, mind)
    for option in range(mind.options):
        action = mind.actions[option]
        if action >= FIRST_CARD:
            mind.scores[option] = mind.values[action - FIRST_CARD]
        elif action == Move.DESPERATE_DEFENCE:
            mind.scores[option] = _desperate_value(rules, outlook, mind)
        elif action == Move.TAKE_THE_HIT:
            mind.scores[option] = mind.values[rules.kinds]
    if facts.decision == Decision.DEFEND and not facts.board.stop_hit_spent:
        _score_stop_hits(rules, outlook, mind)


@rule
def _value_guards(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    """Fill `values` with the worth of each guard against the cards that the blow could be."""
    view, foe, blocks = mind.seen, mind.seen.facts.foe, outlook.blocks
    line = foe.status.called_line
    consider(outlook, mind, rules.kinds, False, line, view.facts.decision == Decision.ANSWER)
    losses, total = mind.odds, 1e-12
    _clear(losses, blocks)
    if foe.table != NO_CARD:
        total += 1
        add_scaled(losses, 1.0, outcomes_of(rules, outlook, mind, foe.table).gains, blocks)
    else:
        held = mind.unknown / max(1, mind.unseen)
        for index in range(outlook.blows[line].count):
            blow = outlook.blows[line].cards[index]
            if could_be_face_down(view, rules, blow):
                weight = (view.known[blow] + view.unseen[blow] * held) * outlook.likelihood[blow]
                total += weight
                add_scaled(losses, weight, outcomes_of(rules, outlook, mind, blow).gains, blocks)
    _clear(mind.values, blocks)
    add_scaled(mind.values, -1 / total, losses, blocks)
    add_scaled(mind.values, -1.0, outlook.worth, blocks)


@rule
def _desperate_value(rules: Rules, outlook: Outlook, mind: Reckoning) -> float:
    view, me, foe = mind.seen, mind.seen.facts.me, mind.seen.facts.foe
    drawn, guards = _desperate_draw(rules, me, foe), _guards_of(outlook, me, foe.status.called_line)
    _clear(mind.odds, outlook.blocks)
    mind.odds[rules.kinds] = _best_of(outlook, mind, guards, guards.count, drawn, 1.0)
    share = min(drawn, me.max_hand) / max(1, mind.unseen)
    blocks = min(outlook.blocks, MAX_CARDS // LANES)
    gained = share * dot(view.unseen, outlook.worth, blocks) - dot(view.hand, outlook.worth, blocks)
    return gained + dot(mind.odds, mind.values, outlook.blocks)


@rule
def _score_stop_hits(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    """A stop-hit is a free blow, after which the best of the other defences is still to come."""
    fallback = float(mind.values[rules.kinds])
    for option in range(mind.options):
        if not _is_stop_hit(rules, mind.actions[option]):
            fallback = max(fallback, mind.scores[option])
    for option in range(mind.options):
        if _is_stop_hit(rules, mind.actions[option]):
            kind = mind.actions[option] - FIRST_CARD
            spent = _foresee_guard(rules, outlook, mind, rules.cards[kind].line, True)
            mind.scores[option] = fallback + spent + _blow_value(rules, outlook, mind, kind)


@rule
def _is_stop_hit(rules: Rules, action: int) -> bool:
    return action >= FIRST_CARD and rules.cards[action - FIRST_CARD].effect == Effect.STOP_HIT


@rule
def _score_discards(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    """Let the poorest card go, but not the way out of a lost fight."""
    for option in range(mind.options):
        kind = mind.actions[option] - FIRST_CARD
        if kind >= 0:
            is_way_out = rules.cards[kind].effect == Effect.DISENGAGE
            needed = is_way_out and _should_flee(mind.seen, rules, outlook)
            mind.scores[option] = _NEVER if needed else -float(outlook.worth[kind])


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
    drifts = 0  # a bit for each round ahead in which the range shortens by itself
    for ahead in range(_LONGEST_PLAN):
        drifts |= ((board.missile_rounds + ahead + 1) % rules.rulings.closing_rounds == 0) << ahead
    best, closes_now = _NEVER, False
    for plan in range(1 << _LONGEST_PLAN):
        distance = min(int(board.distance), Range.LONG.value)
        loaded, foe_loaded = me.status.loaded != 0, foe.status.loaded != 0
        lead = 0.0
        for ahead in range(_LONGEST_PLAN):
            if distance <= Range.MELEE:
                break
            closes = (plan >> ahead) & 1
            if not closes:
                lead += loaded * mine[distance]
                loaded = not loaded
            if foe.sheet.has_missile:
                lead -= foe_loaded * theirs[distance]
                foe_loaded = not foe_loaded
            distance -= closes + (drifts >> ahead & 1) + (not foe.sheet.has_missile)
        if lead > best:
            best, closes_now = lead, plan & 1 == 1
    return closes_now
