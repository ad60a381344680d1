"""The card counting of `features`, compiled. On a CPU it is five times as fast as torch."""

from typing import NamedTuple

import numpy as np

from salle.agents.duel.simd import LANES, dot
from salle.envs.duel.terms import FIRST_CARD, NO_CARD
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Floats, Ints

_LINES, _FEARS = 3, 3
_TINY = 1e-9


class Deck(NamedTuple):
    """The last axis of each table is by kind of card, and padded to whole blocks."""

    fears: Floats  # for each kind as a blow: what each guard does to it
    results: Floats  # for each kind as a guard: what it does to each blow
    counted: Floats  # the lines, then Dodges, then values
    stop_hits: Floats
    whole_deck: Floats  # the mean of each row of `counted`
    copied: Ints  # the columns that the network is shown as they are
    kinds: int
    desperate_draw: int


class FeatureColumns(NamedTuple):
    hand: int
    known: int
    unseen: int
    called: int
    is_attack: int
    foes_cards: int
    shown: int  # -1 if no card is ever played face up
    foes_cards_scale: tuple[float, float]  # the usual value and the unit
    shown_scale: tuple[float, float]


@kernel
def count_cards(
    observations: Floats,
    deck: Deck,
    at: FeatureColumns,
    piles: Floats,
    inputs: Floats,
    options: Ints,
    prospects: Floats,
) -> None:
    """`piles` is three padded rows to work in. The three outputs start as zeros."""
    shares, known, blow = piles[0], piles[1], piles[2]
    blocks, counts = piles.shape[1] // LANES, len(deck.counted)
    for index in range(len(observations)):
        row, out = observations[index], inputs[index]
        unknown = _weigh_piles(row, deck, at, shares, known, blow)
        _fill_slots(row, deck, at, piles, unknown, options[index], prospects[index])
        for count in range(counts):
            out[count] = (dot(shares, deck.counted[count], blocks) - deck.whole_deck[count]) * 8
            out[counts + count] = dot(known, deck.counted[count], blocks)
        first = 2 * counts
        for line in range(_LINES):
            out[first] += out[line] * row[at.called + line]
        out[first + 1] = unknown / 2
        out[first + 2] = dot(blow, deck.counted[counts - 1], blocks)
        first += 3
        for prospect in range(prospects.shape[1]):
            best = prospects[index, prospect, 0]
            for slot in range(1, prospects.shape[2]):
                best = max(best, prospects[index, prospect, slot])
            out[first + prospect] = best
        first += prospects.shape[1]
        for column in range(len(deck.copied)):
            out[first + column] = row[np.uint64(deck.copied[column])]


@rule
def _weigh_piles(
    row: Floats, deck: Deck, at: FeatureColumns, shares: Floats, known: Floats, blow: Floats
) -> int:
    """The odds of each unseen card and of each as the blow. Returns the foe's unknown cards."""
    unseen_cards = known_cards = weight = 0.0
    for kind in range(deck.kinds):
        known[kind] = row[at.known + kind]
        known_cards += known[kind]
        unseen_cards += row[at.unseen + kind]
    held = row[at.foes_cards] * at.foes_cards_scale[1] + at.foes_cards_scale[0]
    unknown = max(0, round(held - known_cards))
    shown = (
        NO_CARD if at.shown < 0 else round(row[at.shown] * at.shown_scale[1] + at.shown_scale[0])
    )
    each = np.float32(1 / max(1.0, unseen_cards))
    for kind in range(deck.kinds):
        shares[kind] = row[at.unseen + kind] * each
        fits = np.float32(0)
        for line in range(_LINES):
            fits += row[at.called + line] * deck.counted[line, kind]
        fits *= max(row[at.is_attack], deck.stop_hits[kind])
        chance = (
            (known[kind] + shares[kind] * (unknown + 1)) * fits * (0.5 + deck.counted[-1, kind])
        )
        blow[kind] = chance if shown == NO_CARD else 1.0 * (shown == kind)
        weight += blow[kind]
    each = np.float32(1 / max(_TINY, weight))
    for kind in range(deck.kinds):
        blow[kind] *= each
    return int(unknown)


@rule
def _fill_slots(
    row: Floats,
    deck: Deck,
    at: FeatureColumns,
    piles: Floats,
    unknown: int,
    options: Ints,
    out: Floats,
) -> None:
    """A slot for each kind in the hand, or none for a hand too large to fit."""
    blocks, slots = piles.shape[1] // LANES, 0
    for kind in range(deck.kinds):
        if row[at.hand + kind] > 0:
            if slots < len(options):
                options[slots] = kind
            slots += 1
    for slot in range(slots if slots <= len(options) else 0):
        kind = options[slot]
        for fear in range(_FEARS):
            lacking = max(_TINY, 1 - dot(piles[0], deck.fears[kind, fear], blocks))
            if dot(piles[1], deck.fears[kind, fear], blocks) == 0:
                out[fear, slot] = lacking**unknown
            out[_FEARS + fear, slot] = lacking**deck.desperate_draw
        out[2 * _FEARS, slot] = out[0, slot] * deck.counted[-1, kind]
        for other in options[:slots]:
            for line in range(_LINES):
                alike = deck.counted[line, kind] * deck.counted[line, other]
                out[2 * _FEARS + 1, slot] += alike * row[at.hand + other] / 4
        for result in range(deck.results.shape[1]):
            out[2 * _FEARS + 2 + result, slot] = dot(piles[2], deck.results[kind, result], blocks)
    for slot in range(len(options)):
        options[slot] = FIRST_CARD + options[slot] * (slots <= len(options))
