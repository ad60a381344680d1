"""What a scripted fencer makes of any two cards, worked out once for a rule set.

Everything is valued in hit points, from the side of the one who strikes.
"""

from enum import IntEnum
from functools import cache
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from salle.agents.duel.simd import LANES, blocks_for
from salle.envs.abilities.schema import MAX_ABILITIES
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.engine.abilities import firing
from salle.envs.duel.engine.card_outcomes import Meeting
from salle.envs.duel.engine.piles import add
from salle.envs.duel.state import Pile, Rules, Sheet, other, protection_at
from salle.envs.duel.terms import (
    MAX_CARD_VALUE,
    MAX_CARDS,
    MAX_MEMBERS,
    NO_CARD,
    Check,
    Deed,
    Effect,
    Line,
    Trigger,
)
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Bits, Floats, Ints, Record, Shorts, zeros

MAX_VALUE = MAX_CARD_VALUE
GUARDS = MAX_CARDS + LANES  # every kind, then no card at all, then padding
HARMS = 2 * (MAX_VALUE + 1)
# About how often each trigger follows the playing of a card.
_ODDS_OF_TRIGGER = {
    Trigger.ATTACKS: 0.55,
    Trigger.DEFENDS: 0.45,
    Trigger.HITS: 0.3,
    Trigger.PARRIES: 0.2,
    Trigger.IS_PARRIED: 0.2,
    Trigger.IS_WOUNDED: 0.2,
    Trigger.PASS_ENDS: 1.0,
    Trigger.DUEL_STARTS: 0.0,
}
_TRIGGERS = len(Trigger)
_WORTH_KEEPING = 0.5  # of the promise of a card's abilities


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
    disarm: np.float64
    drawn: np.float64
    ripped: np.float64
    longest_reach: int  # more hit points than any one exchange can take
    most_healed: int  # in any one exchange
    worth_of_spoils: Annotated[Floats, MAX_ABILITIES]  # an ability's effects on cards and weapons
    promise: Annotated[Floats, MAX_ABILITIES]  # all its effects, by the odds of its trigger
    most_wounded: int  # likewise, by abilities alone
    # By a card and the foe's, each counted from NO_CARD: the abilities whose conditions they meet.
    fitting: Annotated[Ints, MAX_CARDS + 1, MAX_CARDS + 1]
    followers: Bits  # the abilities that ask about the last card
    follow: Annotated[Ints, MAX_CARDS]  # by card, those of them that name it
    spoilt: Annotated[Ints, MAX_CARDS]  # and those of these that want any other card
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
    for name in (
        "dealt",
        "taken",
        "kill",
        "initiative",
        "courage",
        "per_health",
        "disarm",
        "drawn",
        "ripped",
    ):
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
    _weigh_abilities(rules[0], pair_table)
    _weigh_pairs(rules, pair_tables)
    pair_table.mirrored = pair_table.pairs[0::2].tobytes() == pair_table.pairs[1::2].tobytes()
    for line in (Line.LOWER, Line.MIDDLE, Line.UPPER):
        _rank_guards(rules[0], pair_table, line)
    return pair_tables


def _weigh_abilities(rules: Rules, pair_table: PairTable) -> None:
    abilities = np.asarray(rules.abilities)[: rules.ability_count]
    totals, count, table = abilities["totals"], len(abilities), pair_table
    spoils = {
        Deed.DISARM: table.disarm / 2,  # it may win the initiative, which is counted apart
        Deed.DRAW: table.drawn,
        Deed.RIP_OFF: table.drawn + table.ripped,
        Deed.FOE_DISCARDS: table.ripped,
        Deed.TIRE_FOE: 1.5 * table.drawn,
        Deed.SEE_HAND: table.drawn / 2,
    }
    rest = {
        Deed.VALUE: 1.2 * table.dealt,
        Deed.DAMAGE: table.dealt,
        Deed.IGNORE_DODGE: 2 * table.dealt,
        Deed.IGNORE_ARMOUR: table.dealt
        * any(map(any, np.asarray(rules.sheets)["armour"].tolist())),
        Deed.HEAL: table.taken,
        Deed.WOUND_FOE: table.dealt,
        Deed.WOUND_SELF: -table.taken,
        Deed.TAKE_INITIATIVE: table.initiative / 2,
    }
    table.worth_of_spoils[:count] = totals[:, list(spoils)] @ list(spoils.values())
    is_guard = abilities["trigger"] == Trigger.DEFENDS  # where less damage is the gain
    worth = table.worth_of_spoils[:count] + totals[:, list(rest)] @ list(rest.values())
    worth -= is_guard * totals[:, Deed.DAMAGE] * (table.dealt + table.taken / 2)
    table.promise[:count] = worth * [
        _ODDS_OF_TRIGGER[Trigger(each)] for each in abilities["trigger"]
    ]
    has = rules.abilities_of_card[: rules.kinds, None] >> np.arange(count) & 1
    share = _WORTH_KEEPING / (1 + abilities["condition_count"])
    table.worth[: rules.kinds] += has @ (share * table.promise[:count])
    for index, ability in enumerate(rules.abilities[:count]):
        for condition in ability.conditions[: ability.condition_count]:
            if condition.check == Check.AFTER:
                named = (condition.cards != 0) << np.int64(index)
                table.followers |= 1 << index
                table.follow[:] |= named
                table.spoilt[:] |= named * condition.negated
    harms = (
        totals[:, [Deed.VALUE, Deed.DAMAGE, Deed.WOUND_FOE, Deed.WOUND_SELF]].clip(0).sum(axis=1)
    )
    table.longest_reach = min(1000, 2 * int(table.top_value) + 1 + np.sort(harms)[-3:].sum())
    wounds = np.sort(totals[:, [Deed.WOUND_FOE, Deed.WOUND_SELF]].sum(axis=1))
    table.most_wounded = min(1000, wounds[-3:].sum())
    table.most_healed = totals[:, Deed.HEAL].max(initial=0)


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
def _weigh_pairs(rules: Array, pair_tables: Array) -> None:
    for card in range(NO_CARD, rules[0].kinds if rules[0].ability_count else NO_CARD):
        for foes_card in range(NO_CARD, rules[0].kinds):
            for trigger in range(_TRIGGERS):
                fired = firing(rules[0], rules[0].triggered_by[trigger], trigger, card, foes_card)
                pair_tables[0].fitting[card + 1, foes_card + 1] |= fired
    for striker in range(2):
        for stop_hit in (False, True):
            pairs = pair_tables[0].pairs[pairs_index(striker, stop_hit)]
            for blow in range(rules[0].kinds):
                for column in range(rules[0].kinds + 1):
                    guard = column if column < rules[0].kinds else NO_CARD
                    cards = card_outcomes.as_printed(rules[0], blow, guard, stop_hit)
                    rating = card_outcomes.damage_rating(rules[0], cards)
                    follows_up = card_outcomes.follows_up(rules[0], cards, rating)
                    pairs.harm[blow, column] = 2 * rating + follows_up
                    pairs.position[blow, column] = position_after(
                        rules[0], pair_tables[0], striker, cards, False, False
                    )


@rule
def position_after(
    rules: Rules, pair_table: PairTable, striker: int, cards: Meeting, taken: bool, kept: bool
) -> float:
    """All but the damage. An ability may have `taken` the initiative, or `kept` it."""
    own, theirs = rules.sheets[striker * MAX_MEMBERS], rules.sheets[other(striker) * MAX_MEMBERS]
    striker_disarmed = card_outcomes.guard_disarms(rules, cards) and not own.brawling
    suit_draw = 0 if cards.stop_hit else 1
    matched = card_outcomes.suits_match(rules, cards.blow, cards.guard)
    value = _cards_won(
        rules, pair_table, cards.blow, 0 if matched else suit_draw, own.skill - theirs.skill
    )
    if card_outcomes.damage_rating(rules, cards) == 0:
        value -= _cards_won(
            rules, pair_table, cards.guard, suit_draw * matched, theirs.skill - own.skill
        )
    if card_outcomes.blow_disarms(rules, cards) and not theirs.brawling:
        value += pair_table.disarm
    if striker_disarmed:
        value -= pair_table.disarm
    if cards.stop_hit:
        return float(value + pair_table.initiative / 2 * (int(kept) - int(taken)))
    if taken or kept:
        return float(value - pair_table.initiative * taken)
    if card_outcomes.locks_hilts(rules, cards):
        loses = 1 / (1 + np.exp(0.55 * (own.strength - theirs.strength)))  # near the dice's odds
        spoils = pair_table.ripped * rules.rulings.lock_hilts_rip_off
        return float(value - loses * pair_table.initiative + (1 - 2 * loses) * spoils)
    if striker_disarmed or card_outcomes.guard_wins_initiative(rules, cards):
        value -= pair_table.initiative
    return value


@rule
def _cards_won(
    rules: Rules, pair_table: PairTable, kind: int, suit_draw: int, skill_gap: int
) -> float:
    drawn = suit_draw + card_outcomes.printed(rules, kind, Effect.DRAW)
    if drawn > 0:
        drawn += max(0, skill_gap)
    ripped = card_outcomes.printed(rules, kind, Effect.RIP_OFF)
    return float(pair_table.drawn * drawn + pair_table.ripped * ripped)


@rule
def _odds_of(pair_table: PairTable, value: int) -> float:
    return float(pair_table.at_least[value] - pair_table.at_least[value + 1])


@rule
def harm_of(
    pair_table: PairTable,
    striker: Sheet,
    target: Sheet,
    hit_points: int,
    protection: int,
    damage: int,
    follows_up: bool,
) -> float:
    """What a blow that has landed can be expected to do, in hit points."""
    holds = 1.0 - pair_table.at_least[protection + 1] if protection > 0 else 0.0
    lethal = hit_points + float(pair_table.kill) / target.members
    if not follows_up:
        return float((1 - holds) * (max(0, damage) if damage < hit_points else lethal))
    penalty, harm = 1 if striker.strength < target.strength else 0, 0.0
    for value in range(pair_table.top_value + 1):
        dealt = max(0, damage + max(0, value - penalty))
        harm += _odds_of(pair_table, value) * (dealt if dealt < hit_points else lethal)
    return float((1 - holds * holds) * harm)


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
    for index in range(2, 2 * pair_table.top_value + 2):
        harms[index] = weight * harm_of(
            pair_table, striker, target, hit_points, protection, index // 2, index % 2 == 1
        )
