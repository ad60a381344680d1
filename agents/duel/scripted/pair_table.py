"""What a scripted fencer makes of any two cards, worked out once for a rule set.

Everything is valued in hit points, from the side of the one who strikes.
"""

from enum import IntEnum
from functools import cache
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from salle.agents.duel.simd import LANES, blocks_for
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.engine.piles import add
from salle.envs.duel.state import Pile, Rules, Sheet, other, protection_at
from salle.envs.duel.terms import MAX_CARDS, MAX_MEMBERS, NO_CARD, Effect, Line
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Floats, Record, Shorts, zeros

MAX_VALUE = 99
GUARDS = MAX_CARDS + LANES  # every kind, then no card at all, then padding
HARMS = 2 * (MAX_VALUE + 1)


class BotWeights(NamedTuple):
    """What a fencer cares about."""

    dealt: float  # a point of damage to the foe
    taken: float  # a point of damage to oneself
    kill: float  # on top of the damage
    initiative: float
    disarm: float
    drawn: float  # a card drawn
    ripped: float  # a card taken from the foe
    # What it costs to give a card up.
    card: float
    per_value: float
    dodge: float
    stop_hit: float
    riposte: float
    per_amount: float
    suspicion: float  # how strongly a face-down card is expected to be high
    # The odds of winning, as a logit; it flees when they are worth less than fleeing.
    courage: float
    per_health: float


class Style(IntEnum):
    RANDOM = 0
    GREEDY = 1
    TACTICAL = 2


class Pairs(Record):
    """For one seat's blows of one sort (attacks or stop-hits), by blow and guard."""

    harm: Annotated[Shorts, MAX_CARDS, GUARDS]  # an index for what `weigh_harms` fills
    position: Annotated[Floats, MAX_CARDS, GUARDS]  # all but the damage


class Guards(Record):
    """The kinds that can be put up in a line, from the best to the worst."""

    count: int
    sound: int  # how many of them are better than defending desperately
    kinds: Annotated[Shorts, MAX_CARDS]


class PairTable(Record):
    """It never changes, so threads can share it. Only a tactical one has more than its style."""

    style: int
    # The parts of the bot's weights that the tables do not hold.
    dealt: np.float64
    taken: np.float64
    kill: np.float64
    initiative: np.float64
    courage: np.float64
    per_health: np.float64
    blocks: int  # in a row of guards
    top_value: int
    mirrored: bool  # both seats have the same pairs
    worth: Annotated[Floats, GUARDS]  # of keeping each kind
    likelihood: Annotated[Floats, MAX_CARDS]  # that a kind in hand is chosen as a blow
    at_least: Annotated[Floats, MAX_VALUE + 2]  # the odds that a turned-up card reaches a value
    blows: Annotated[list[Pile], len(Line)]  # the kinds in each line
    guards: Annotated[list[Guards], len(Line)]
    unarmed_guards: Annotated[list[Guards], len(Line)]
    ways: Annotated[Floats, MAX_CARDS + 1, MAX_CARDS + 1]  # to pick so many cards of so many
    pairs: Annotated[list[Pairs], 4]


@rule
def pairs_index(striker: int, stop_hit: bool) -> int:
    return 2 * stop_hit + striker


def plain_pair_table(style: Style) -> Array:
    pair_tables = zeros(PairTable)
    pair_tables[0].style = style
    return pair_tables


def build_pair_table(rules: Array, bot_weights: BotWeights) -> Array:
    pair_tables = plain_pair_table(Style.TACTICAL)
    pair_table, kinds = pair_tables[0], int(rules[0].kinds)
    for name in ("dealt", "taken", "kill", "initiative", "courage", "per_health"):
        pair_table[name] = getattr(bot_weights, name)
    pair_table.blocks = blocks_for(kinds + 1)
    pair_table.ways[:] = _ways()
    cards, copies = np.asarray(rules[0].cards)[:kinds], rules[0].copies[:kinds]
    effect, lined = cards["effect"], cards["line"] != Line.NONE
    pair_table.worth[:kinds] = (
        lined * (bot_weights.card + bot_weights.per_value * cards["value"])
        + bot_weights.per_amount * cards["amount"]
        + bot_weights.dodge * (effect == Effect.DODGE)
        + bot_weights.stop_hit * (effect == Effect.STOP_HIT)
        + bot_weights.riposte * (effect == Effect.RIPOSTE)
    )
    pair_table.top_value = top = cards["value"].max()
    pair_table.likelihood[:kinds] = np.exp(
        bot_weights.suspicion * (cards["value"] / max(1, top) - 1)
    )
    reaches = cards["value"][:, None] >= np.arange(len(pair_table.at_least))
    pair_table.at_least[:] = copies @ reaches / copies.sum()
    _weigh_pairs(rules, bot_weights, pair_tables)
    pair_table.mirrored = pair_table.pairs[0::2].tobytes() == pair_table.pairs[1::2].tobytes()
    for line in (Line.LOWER, Line.MIDDLE, Line.UPPER):
        _rank_guards(rules[0], pair_table, line)
    return pair_tables


@cache
def _ways() -> Floats:
    sizes = range(MAX_CARDS + 1)
    return np.array([[float(comb(pool, picked)) for pool in sizes] for picked in sizes], np.float32)


def _rank_guards(rules: Rules, pair_table: PairTable, line: Line) -> None:
    kinds, pairs, sheet = rules.kinds, pair_table.pairs[0], rules.sheets[0]
    cards, harms = np.asarray(rules.cards)[:kinds], np.zeros(HARMS, np.float32)
    in_line, dodges = cards["line"] == line, cards["effect"] == Effect.DODGE
    for kind in np.flatnonzero(in_line).tolist():
        add(pair_table.blows[line], kind)
    blows = rules.copies[:kinds] * pair_table.likelihood[:kinds] * in_line
    weigh_harms(pair_table, sheet, sheet, 999, line, 1.0, harms)
    losses = harms[pairs.harm[:kinds, :kinds]] + pairs.position[:kinds, :kinds]
    cost = blows @ losses / max(blows.sum(), 1e-9) + pair_table.worth[:kinds]
    sound = in_line | dodges
    # The last keys only make the order independent of the deck's rows.
    order = np.lexsort((*(cards[name] for name in cards.dtype.names or ()), cost.round(4), ~sound))
    armed = dodges | (cards["line"] != Line.NONE)
    for guards, usable in (
        (pair_table.guards[line], armed),
        (pair_table.unarmed_guards[line], dodges),
    ):
        guards.count, guards.sound = usable.sum(), (usable & sound).sum()
        guards.kinds[: guards.count] = order[usable[order]]


@kernel
def _weigh_pairs(rules: Array, bot_weights: BotWeights, pair_tables: Array) -> None:
    for striker in range(2):
        for stop_hit in (False, True):
            pairs = pair_tables[0].pairs[pairs_index(striker, stop_hit)]
            for blow in range(rules[0].kinds):
                for column in range(rules[0].kinds + 1):
                    guard = column if column < rules[0].kinds else NO_CARD
                    rating = card_outcomes.damage_rating(rules[0], blow, guard, stop_hit)
                    mismatched = not card_outcomes.suits_match(rules[0], blow, guard)
                    follows_up = mismatched and rating >= rules[0].rulings.follow_up_rating
                    pairs.harm[blow, column] = 2 * rating + follows_up
                    pairs.position[blow, column] = _position(
                        rules[0], bot_weights, striker, blow, guard, stop_hit
                    )


@rule
def _position(
    rules: Rules, bot_weights: BotWeights, striker: int, blow: int, guard: int, stop_hit: bool
) -> float:
    own, theirs = rules.sheets[striker * MAX_MEMBERS], rules.sheets[other(striker) * MAX_MEMBERS]
    striker_disarmed = card_outcomes.guard_disarms(rules, blow, guard) and not own.brawling
    suit_draw = 0 if stop_hit else 1
    matched = card_outcomes.suits_match(rules, blow, guard)
    value = _cards_won(
        rules, bot_weights, blow, 0 if matched else suit_draw, own.skill - theirs.skill
    )
    if card_outcomes.damage_rating(rules, blow, guard, stop_hit) == 0:
        value -= _cards_won(
            rules, bot_weights, guard, suit_draw * matched, theirs.skill - own.skill
        )
    if card_outcomes.blow_disarms(rules, blow, guard, stop_hit) and not theirs.brawling:
        value += bot_weights.disarm
    if striker_disarmed:
        value -= bot_weights.disarm
    if stop_hit:
        return value
    if card_outcomes.locks_hilts(rules, blow, guard, stop_hit):
        loses = 1 / (
            1 + np.exp(0.55 * (own.strength - theirs.strength))
        )  # close to the dice's odds
        spoils = bot_weights.ripped * rules.rulings.lock_hilts_rip_off
        return float(value - loses * bot_weights.initiative + (1 - 2 * loses) * spoils)
    if striker_disarmed or card_outcomes.guard_wins_initiative(rules, blow, guard):
        value -= bot_weights.initiative
    return value


@rule
def _cards_won(
    rules: Rules, bot_weights: BotWeights, kind: int, suit_draw: int, skill_gap: int
) -> float:
    drawn = suit_draw + card_outcomes.printed(rules, kind, Effect.DRAW)
    if drawn > 0:
        drawn += max(0, skill_gap)
    return bot_weights.drawn * drawn + bot_weights.ripped * card_outcomes.printed(
        rules, kind, Effect.RIP_OFF
    )


@rule
def _odds_of(pair_table: PairTable, value: int) -> float:
    return float(pair_table.at_least[value] - pair_table.at_least[value + 1])


@rule
def weigh_harms(
    pair_table: PairTable,
    striker: Sheet,
    target: Sheet,
    hit_points: int,
    line: int,
    weight: float,
    harms: Floats,
) -> None:
    """Fill `harms` with the worth of each damage rating, without a follow-up and with one."""
    protection = protection_at(target.armour, line)
    holds = 1.0 - pair_table.at_least[protection + 1] if protection > 0 else 0.0
    penalty = 1 if striker.strength < target.strength else 0
    lethal = hit_points + float(pair_table.kill) / target.members
    for rating in range(1, pair_table.top_value + 1):
        followed_up = 0.0
        for value in range(pair_table.top_value + 1):
            damage = rating + max(0, value - penalty)
            followed_up += _odds_of(pair_table, value) * (damage if damage < hit_points else lethal)
        harms[2 * rating] = weight * (1 - holds) * (rating if rating < hit_points else lethal)
        harms[2 * rating + 1] = weight * (1 - holds * holds) * followed_up
