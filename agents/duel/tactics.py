"""A fencer who counts cards and weighs each exchange before choosing."""

import numpy as np

from salle.agents.duel.outlook import Outlook, Temper, pairs_for, weigh_harms
from salle.envs.compiling import rule
from salle.envs.duel.sampling import could_be_face_down
from salle.envs.duel.state import Rules, other
from salle.envs.duel.terms import (
    FIRST_CARD,
    NO_CARD,
    Decision,
    Desperation,
    Effect,
    Line,
    Move,
    Range,
)
from salle.envs.duel.view import SeatView, View
from salle.envs.records import Floats, Mask

_ALWAYS, _NEVER = 1e6, -1e6
_LONGEST_PLAN = 6  # missile rounds


@rule
def score_actions(
    view: View, rules: Rules, outlook: Outlook, temper: Temper, mask: Mask, scores: Floats
) -> None:
    """Score the legal actions, which start at 0."""
    decision = view.facts.decision
    if decision == Decision.ATTACK:
        _score_attacks(view, rules, outlook, temper, mask, scores)
    elif decision == Decision.DEFEND or decision == Decision.ANSWER:
        _score_guards(view, rules, outlook, temper, mask, scores)
    elif decision == Decision.DISCARD:
        _score_discards(view, rules, outlook, temper, scores)
    elif decision == Decision.INTUITION:
        scores[Move.WAIT.value] = _NEVER if _unknown_cards(view, rules) > 0 else _ALWAYS
    elif decision == Decision.DISENGAGE:
        scores[Move.FLEE.value] = _ALWAYS if _should_flee(view, rules, temper) else _NEVER
    elif decision == Decision.MISSILES:
        scores[Move.CLOSE.value] = _ALWAYS if _should_close(view, rules) else _NEVER


@rule
def _unknown_cards(view: View, rules: Rules) -> int:
    """How many of the foe's cards, a face-down one included, could be anything unseen."""
    foe = view.facts.foe
    return int(foe.hand_size + foe.status.face_down - view.known[: rules.kinds].sum())


@rule
def _should_flee(view: View, rules: Rules, temper: Temper) -> bool:
    me, foe = view.facts.me, view.facts.foe
    health = np.sqrt(me.hit_points_left + me.sheet.reserve) - np.sqrt(
        foe.hit_points_left + foe.sheet.reserve
    )
    logit = temper.courage + temper.per_health * health + 0.5 * (me.sheet.skill - foe.sheet.skill)
    return bool(np.tanh(logit / 2) < rules.flee_reward)


@rule
def _score_attacks(
    view: View, rules: Rules, outlook: Outlook, temper: Temper, mask: Mask, scores: Floats
) -> None:
    scores[Move.PASS_INITIATIVE.value] = -temper.initiative
    for line in range(Line.LOWER.value, Line.UPPER.value + 1):
        foreseen = False
        for kind in range(rules.kinds):
            if mask[FIRST_CARD + kind] and rules.cards[kind].line == line:
                if not foreseen:
                    _foresee_guard(view, rules, outlook, temper, line)
                    foreseen = True
                scores[FIRST_CARD + kind] = _blow_value(view, rules, outlook, kind, False)
    may_flee = not rules.banned[view.facts.seat, Move.FLEE.value]
    for kind in range(rules.kinds):
        if mask[FIRST_CARD + kind] and rules.cards[kind].line == Line.NONE:
            if rules.cards[kind].effect == Effect.INTUITION:
                wanted = _unknown_cards(view, rules) > 0
            else:
                wanted = may_flee and _should_flee(view, rules, temper)
            scores[FIRST_CARD + kind] = _ALWAYS if wanted else _NEVER


@rule
def _foresee_guard(view: View, rules: Rules, outlook: Outlook, temper: Temper, line: int) -> None:
    """Fill `odds` with the guard that the foe will put up in a line, and `harms` to match."""
    me, foe = view.facts.me, view.facts.foe
    weigh_harms(outlook, temper, me.sheet, foe.sheet, foe.hit_points_left, line, temper.dealt)
    outlook.odds[:] = 0
    unknown = _unknown_cards(view, rules)
    if foe.hand_size == 0:
        unknown = foe.sheet.new_draw + max(0, foe.sheet.skill - me.sheet.skill)
    if _may_be_desperate(rules, foe):
        sound = outlook.sound_guards[line]
        unguarded = _best_of(view, rules, outlook, foe, line, unknown, sound, True, 1.0)
        drawn = _desperate_draw(rules, foe, me)
        bare = _best_of(view, rules, outlook, foe, line, drawn, rules.kinds, False, unguarded)
    else:
        bare = _best_of(view, rules, outlook, foe, line, unknown, rules.kinds, True, 1.0)
    outlook.odds[NO_CARD] = bare


@rule
def _may_be_desperate(rules: Rules, seat: SeatView) -> bool:
    return rules.rulings.desperate_defence != Desperation.NEVER and not seat.status.desperate_spent


@rule
def _desperate_draw(rules: Rules, seat: SeatView, opponent: SeatView) -> int:
    return rules.rulings.desperate_draw + max(0, seat.sheet.skill - opponent.sheet.skill)


@rule
def _best_of(
    view: View,
    rules: Rules,
    outlook: Outlook,
    holder: SeatView,
    line: int,
    cards: int,
    guards: int,
    with_known: bool,
    odds: float,
) -> float:
    """Share `odds` among the first `guards` kinds, by which is the best of some unseen `cards`.

    Returns the share left over, in which none of them is held.
    """
    pool = int(view.unseen[: rules.kinds].sum())
    for rank in range(guards):
        kind = outlook.guards[line, rank]
        card = rules.cards[kind]
        if card.effect != Effect.DODGE and (card.line == Line.NONE or holder.status.disarmed):
            continue
        absent = 0.0 if with_known and view.known[kind] > 0 else 1.0
        for _ in range(view.unseen[kind]):
            absent *= max(0, pool - cards) / pool
            pool -= 1
        outlook.odds[kind] += odds * (1 - absent)
        odds *= absent
    return odds


@rule
def _blow_value(view: View, rules: Rules, outlook: Outlook, blow: int, stop_hit: bool) -> float:
    pairs = pairs_for(outlook, view.facts.seat, stop_hit)
    value = -float(outlook.worth[blow])
    for guard in range(NO_CARD, rules.kinds):
        result = outlook.harms[pairs.harm[blow, guard]] + pairs.position[blow, guard]
        value += outlook.odds[guard] * (result + outlook.worth[guard])
    return value


@rule
def _score_guards(
    view: View, rules: Rules, outlook: Outlook, temper: Temper, mask: Mask, scores: Floats
) -> None:
    facts = view.facts
    line = facts.foe.status.called_line
    _value_guards(view, rules, outlook, temper)
    scores[Move.TAKE_THE_HIT.value] = outlook.values[NO_CARD]
    for kind in range(rules.kinds):
        scores[FIRST_CARD + kind] = outlook.values[kind]
    if mask[Move.DESPERATE_DEFENCE.value]:
        scores[Move.DESPERATE_DEFENCE.value] = _desperate_value(view, rules, outlook, line)
    if facts.decision == Decision.DEFEND and not facts.board.stop_hit_spent:
        _score_stop_hits(view, rules, outlook, temper, mask, scores)


@rule
def _value_guards(view: View, rules: Rules, outlook: Outlook, temper: Temper) -> None:
    """Fill `values` with the worth of each guard against the cards that the blow could be."""
    me, foe = view.facts.me, view.facts.foe
    line = foe.status.called_line
    weigh_harms(outlook, temper, foe.sheet, me.sheet, me.hit_points_left, line, temper.taken)
    pairs = pairs_for(outlook, other(view.facts.seat), view.facts.decision == Decision.ANSWER)
    held = _unknown_cards(view, rules) / max(1, int(view.unseen[: rules.kinds].sum()))
    outlook.values[:] = 0
    total = 1e-12
    for blow in range(rules.kinds):
        weight = 1.0 if blow == foe.table else 0.0
        if foe.table == NO_CARD and could_be_face_down(view, rules, blow):
            weight = (view.known[blow] + view.unseen[blow] * held) * outlook.likelihood[blow]
        if weight > 0:
            total += weight
            for guard in range(NO_CARD, rules.kinds):
                result = outlook.harms[pairs.harm[blow, guard]] + pairs.position[blow, guard]
                outlook.values[guard] -= weight * result
    for guard in range(NO_CARD, rules.kinds):
        outlook.values[guard] = outlook.values[guard] / total - outlook.worth[guard]


@rule
def _desperate_value(view: View, rules: Rules, outlook: Outlook, line: int) -> float:
    me = view.facts.me
    drawn = _desperate_draw(rules, me, view.facts.foe)
    outlook.odds[:] = 0
    outlook.odds[NO_CARD] = _best_of(view, rules, outlook, me, line, drawn, rules.kinds, False, 1.0)
    share = min(drawn, me.max_hand) / max(1, int(view.unseen[: rules.kinds].sum()))
    value = float(outlook.odds[NO_CARD] * outlook.values[NO_CARD])
    for kind in range(rules.kinds):
        value += outlook.odds[kind] * outlook.values[kind]
        value += (view.unseen[kind] * share - view.hand[kind]) * outlook.worth[kind]
    return value


@rule
def _score_stop_hits(
    view: View, rules: Rules, outlook: Outlook, temper: Temper, mask: Mask, scores: Floats
) -> None:
    """A stop-hit is a free blow, after which the best of the other defences is still to come."""
    fallback = float(outlook.values[NO_CARD])
    for action in range(len(mask)):
        is_card = action >= FIRST_CARD
        if mask[action] and not (is_card and _is_stop_hit(rules, action - FIRST_CARD)):
            fallback = max(fallback, scores[action])
    for kind in range(rules.kinds):
        if mask[FIRST_CARD + kind] and _is_stop_hit(rules, kind):
            _foresee_guard(view, rules, outlook, temper, rules.cards[kind].line)
            scores[FIRST_CARD + kind] = fallback + _blow_value(view, rules, outlook, kind, True)


@rule
def _is_stop_hit(rules: Rules, kind: int) -> bool:
    return rules.cards[kind].effect == Effect.STOP_HIT


@rule
def _score_discards(
    view: View, rules: Rules, outlook: Outlook, temper: Temper, scores: Floats
) -> None:
    """Let the poorest card go, but not the way out of a lost fight."""
    for kind in range(rules.kinds):
        is_way_out = rules.cards[kind].effect == Effect.DISENGAGE
        needed = is_way_out and _should_flee(view, rules, temper)
        scores[FIRST_CARD + kind] = _NEVER if needed else -float(outlook.worth[kind])


@rule
def _odds_to_hit(rules: Rules, shooter: SeatView, distance: int) -> float:
    needed = rules.difficulty[distance] - shooter.sheet.dexterity - shooter.sheet.missile_skill
    hits = 0
    for die in range(1, 7):
        hits += min(6, max(0, 7 - (needed - die)))
    return hits / 36


@rule
def _should_close(view: View, rules: Rules) -> bool:
    """Try every plan of rounds in which to close, against a foe who shoots as often as they can."""
    me, foe, board = view.facts.me, view.facts.foe, view.facts.board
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
                lead += loaded * _odds_to_hit(rules, me, distance)
                loaded = not loaded
            if foe.sheet.has_missile:
                lead -= foe_loaded * _odds_to_hit(rules, foe, distance)
                foe_loaded = not foe_loaded
            drifts = (board.missile_rounds + ahead + 1) % rules.rulings.closing_rounds == 0
            distance -= closes + drifts + (not foe.sheet.has_missile)
        if lead > best:
            best, closes_now = lead, plan & 1 == 1
    return closes_now
