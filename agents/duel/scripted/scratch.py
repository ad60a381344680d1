"""A scripted fencer's working memory: its options, and the outcomes that it has worked out."""

from typing import Annotated

from salle.agents.duel.scripted.ability_value import (
    Prospects,
    gain_with_abilities,
    is_in_play,
    size_up,
)
from salle.agents.duel.scripted.pair_table import GUARDS, HARMS, PairTable, pairs_index, weigh_harms
from salle.envs.duel.observation.view import View
from salle.envs.duel.state import Rules, other, protection_at
from salle.envs.duel.terms import MAX_ACTIONS, MAX_CARDS, NO_CARD
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Bits, Floats, Mask, Record, Shorts

# Rows of outcomes: room for all that the default duel needs, and for much that abilities add.
_USUAL_ROWS, _REMEMBERED = 4096, 32_768


class Exchange(Record):
    """The circumstances of the blows that are being weighed."""

    striking: bool  # the blows are this fencer's own
    line: int
    pairs: int
    stop_hit: bool
    striker: Prospects  # these two are filled in only where there are abilities
    target: Prospects
    first_row: int
    key: Bits  # all that the outcomes depend on, but for the blow


class Outcomes(Record):
    key: Bits
    gains: Annotated[Floats, GUARDS]  # of a blow for its striker, against each guard


class Scratch(Record):
    """For one thread and one `PairTable`."""

    seen: View
    # How many cards are unseen, and how many of the foe's, a face-down one too, are known or not.
    unseen: int
    known: int
    unknown: int
    mask: Annotated[Mask, MAX_ACTIONS]
    # The legal actions in rising order, and the score of each.
    options: int
    actions: Annotated[Shorts, MAX_ACTIONS]
    scores: Annotated[Floats, MAX_ACTIONS]
    # By guard.
    odds: Annotated[Floats, GUARDS]
    values: Annotated[Floats, GUARDS]
    exchange: Exchange
    harms_key: Bits
    harms: Annotated[Floats, HARMS]
    outcomes: Annotated[list[Outcomes], _REMEMBERED]


@inline_rule
def consider(
    rules: Rules, pair_table: PairTable, scratch: Scratch, striking: bool, line: int, stop_hit: bool
) -> None:
    """Say which blows `outcomes_of` will be asked about."""
    facts, exchange = scratch.seen.facts, scratch.exchange
    striker, target = (facts.me, facts.foe) if striking else (facts.foe, facts.me)
    seat = 0 if pair_table.mirrored else facts.seat if striking else other(facts.seat)
    exchange.striking, exchange.line, exchange.pairs = striking, line, pairs_index(seat, stop_hit)
    health = min(int(target.hit_points_left), 2 * int(pair_table.top_value) + 1)  # past one blow
    key = (health * 4 + int(exchange.pairs)) * 2 + striking
    exchange.first_row = key * int(rules.kinds) % _USUAL_ROWS
    key = key << 8 | int(protection_at(target.sheet.armour, line))
    key = key << 8 | int(target.sheet.members)
    exchange.key = key << 2 | int(striker.sheet.strength < target.sheet.strength) << 1 | 1
    if rules.ability_count:
        exchange.stop_hit = stop_hit
        own = size_up(scratch.seen, rules, pair_table, 1 - striking, True, exchange.striker)
        theirs = size_up(scratch.seen, rules, pair_table, int(striking), False, exchange.target)
        exchange.key = (exchange.key ^ own ^ theirs >> 1) | 1
        exchange.first_row = (exchange.key >> 1) % (_REMEMBERED - MAX_CARDS)


@inline_rule
def outcomes_of(rules: Rules, pair_table: PairTable, scratch: Scratch, blow: int) -> Outcomes:
    outcomes = scratch.outcomes[scratch.exchange.first_row + blow]
    key = scratch.exchange.key << 8 | int(blow)
    if outcomes.key != key:
        outcomes.key = key
        _work_out(rules, pair_table, scratch, blow, outcomes.gains)
    return outcomes


@rule
def _work_out(
    rules: Rules, pair_table: PairTable, scratch: Scratch, blow: int, gains: Floats
) -> None:
    facts, exchange = scratch.seen.facts, scratch.exchange
    if scratch.harms_key != exchange.key:
        scratch.harms_key = exchange.key
        striker, target = (facts.me, facts.foe) if exchange.striking else (facts.foe, facts.me)
        weight = float(pair_table.dealt if exchange.striking else pair_table.taken)
        left = target.hit_points_left
        weigh_harms(
            pair_table, striker.sheet, target.sheet, left, exchange.line, weight, scratch.harms
        )
    pairs = pair_table.pairs[exchange.pairs]
    for guard in range(rules.kinds + 1):
        gains[guard] = scratch.harms[pairs.harm[blow, guard]] + pairs.position[blow, guard]
    for column in range((rules.kinds + 1) * (rules.ability_count > 0)):
        guard, sides = (
            column if column < rules.kinds else NO_CARD,
            (exchange.striker, exchange.target),
        )
        if is_in_play(rules, pair_table, sides[0], blow) or is_in_play(
            rules, pair_table, sides[1], guard
        ):
            gains[column] = gain_with_abilities(
                rules,
                pair_table,
                scratch.seen,
                sides[0],
                sides[1],
                blow,
                guard,
                exchange.stop_hit != 0,
                float(gains[column]),
            )
