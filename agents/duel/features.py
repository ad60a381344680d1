"""Card counting for the network: the odds that follow from the unseen and the known cards.

A network given only the counts needs many times the training to find these for itself. They are
facts about the cards, and what they are worth is left to be learned.
"""

from enum import IntEnum

import numpy as np
import torch
from torch import Tensor

from salle.agents.duel.features_compiled import Deck, FeatureColumns, count_cards
from salle.agents.duel.simd import LANES, blocks_for
from salle.agents.neural.features import FeatureExtractor, Features
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.observation import ability_columns
from salle.envs.duel.observation.encoding import CODES, SCALAR_NAMES, always_zero, usual_and_unit
from salle.envs.duel.terms import FIRST_CARD, NO_CARD, Effect, Line, spelled
from salle.envs.game import Game
from salle.envs.jit.decorators import INTERPRETED, kernel
from salle.envs.records import Array, Floats

_LINES = (Line.LOWER, Line.MIDDLE, Line.UPPER)
_COUNTS = (*map(spelled, _LINES), "dodges", "value")
_SUMMARIES = (
    *(f"{pile}.{count}" for pile in ("unseen", "known") for count in _COUNTS),
    "unseen.in_line",
    "foe.unknown_cards",
    "foe.table.expected_value",
)
_READ = {
    "hand": "hand",
    "known": "known",
    "unseen": "unseen",
    "called": "foe.called=lower",
    "is_attack": "foe.status.has_initiative",
    "foes_cards": "foe.hand_size",
}
_PROSPECTS = (
    # Of a card as a blow: the odds that the foe holds no guard that does each thing,
    "blow.not_foiled",
    "blow.not_met",
    "blow.not_turned",
    # and that a desperate defence finds none.
    "blow.not_foiled_desperately",
    "blow.not_met_desperately",
    "blow.not_turned_desperately",
    "blow.value_if_not_foiled",
    "line_held",
    # Of a card as a guard: the odds of each result, over the cards that the blow could be.
    "guard.foils",
    "guard.meets",
    "guard.turns",
    "guard.damage",
    "guard.suit_matches",
    "guard.disarms",
)


class Clash(IntEnum):
    """What a guard does to a blow."""

    FOILS = 0  # neither a wound nor a disarm gets through
    MEETS = 1  # it is in line, or a Dodge
    TURNS = 2  # it wins the initiative
    DAMAGE = 3
    SUIT_MATCHES = 4
    DISARMS = 5  # 1 if the striker is disarmed, -1 if the target is


_HELD_AGAINST = Clash.TURNS + 1  # the first three are the ones that a striker fears


@kernel
def _tabulate(rules: Array, table: Floats) -> None:
    for blow in range(rules[0].kinds):
        for guard in range(rules[0].kinds):
            cards = card_outcomes.as_printed(rules[0], blow, guard, False)
            rating = card_outcomes.damage_rating(rules[0], cards)
            disarmed = card_outcomes.blow_disarms(rules[0], cards)
            results = table[blow, guard]
            results[Clash.FOILS.value] = rating == 0 and not disarmed
            results[Clash.MEETS.value] = cards.dodges or card_outcomes.in_line(
                rules[0], blow, guard
            )
            results[Clash.TURNS.value] = card_outcomes.guard_wins_initiative(rules[0], cards)
            results[Clash.DAMAGE.value] = rating / 4
            results[Clash.SUIT_MATCHES.value] = card_outcomes.suits_match(rules[0], blow, guard)
            disarms = card_outcomes.guard_disarms(rules[0], cards)
            results[Clash.DISARMS.value] = int(disarms) - int(disarmed)


def _scale(name: str) -> tuple[float, float]:
    usual, unit = usual_and_unit(name)
    return float(usual), float(unit)


class DuelFeatureExtractor(FeatureExtractor):
    all_scalars = (
        *_SUMMARIES,
        *(f"best.{name}" for name in _PROSPECTS),
        *(name for name in SCALAR_NAMES if name not in CODES),
        *ability_columns.FEATURES,
    )
    all_planes = ("hand", "me.banned", "foe.banned", *ability_columns.PLANES)
    prospects = _PROSPECTS

    def __init__(self, game: Game):
        super().__init__(game)

        def tensor(values: object) -> Tensor:
            return torch.as_tensor(np.asarray(values, np.float32))

        rules, slices = game.rules[0], game.layout.slices
        blank = always_zero(rules) | ({*ability_columns.FEATURES} - {*slices})
        self.scalars = [name for name in self.all_scalars if name not in blank]
        self.planes = [
            name
            for name in self.all_planes
            if name in slices and (rules.banned.any() or not name.endswith("banned"))
        ]
        copied = [slices[name] for name in (*self.scalars, *self.planes) if name in slices]
        columns = np.r_[tuple(copied)].astype(np.int64)
        self._copied = tensor(columns).long()

        cards = np.asarray(rules.cards)[: rules.kinds]
        table = np.zeros((len(cards), len(cards), len(Clash)), np.float32)
        _tabulate(game.rules, table)
        table *= (cards["line"] != Line.NONE)[:, None, None]
        self._fears = tensor(table[:, :, :_HELD_AGAINST].transpose(1, 2, 0).reshape(len(cards), -1))
        self._results = tensor(table.transpose(0, 2, 1).reshape(len(cards), -1))
        lines = [cards["line"] == line for line in _LINES]
        counted = np.stack([*lines, cards["effect"] == Effect.DODGE, cards["value"] / 4], axis=1)
        self._counted = tensor(counted)
        whole_deck = rules.copies[: len(cards)] @ counted / rules.deck.count
        self._whole_deck = tensor(whole_deck)
        self._lines, self._values = self._counted[:, : len(_LINES)], self._counted[:, -1]
        self._stop_hits = tensor(cards["effect"] == Effect.STOP_HIT)
        self._kinds = tensor(range(len(cards)))
        self._may_play_face_up = "foe.plays_face_up" not in blank
        self._desperate_draw = int(rules.rulings.desperate_draw)
        self._slots = min(len(cards), int(np.asarray(rules.sheets)["max_hand"].max()))
        self._ranks = tensor([np.arange(1, self._slots + 1)])

        blocks = blocks_for(len(cards)) * LANES

        def padded(by_kind: Array) -> Floats:
            widths = [(0, 0)] * (by_kind.ndim - 1) + [(0, blocks - len(cards))]
            return np.ascontiguousarray(np.pad(by_kind, widths), np.float32)

        self._deck = Deck(
            fears=padded(table[:, :, :_HELD_AGAINST].transpose(0, 2, 1)),
            results=padded(table.transpose(1, 2, 0)),
            counted=padded(counted.T),
            stop_hits=padded(cards["effect"] == Effect.STOP_HIT),
            whole_deck=np.asarray(whole_deck, np.float32),
            copied=columns,
            kinds=len(cards),
            desperate_draw=self._desperate_draw,
        )
        self._columns = FeatureColumns(
            **{field: slices[name].start for field, name in _READ.items()},
            shown=slices["foe.table"].start if self._may_play_face_up else -1,
            foes_cards_scale=_scale("foe.hand_size"),
            shown_scale=_scale("foe.table"),
        )

    def blank(self, size: int) -> Features:
        return Features(
            inputs=torch.empty(size, len(_SUMMARIES) + len(_PROSPECTS) + len(self._copied)),
            options=torch.empty(size, self._slots, dtype=torch.int64),
            prospects=torch.empty(size, len(_PROSPECTS), self._slots),
        )

    def _write(self, observations: Floats, into: Features) -> None:
        if INTERPRETED:  # the vector instructions exist only in compiled code
            made = self.in_torch(torch.tensor(observations))
            for part, values in zip(into.parts(), made.parts(), strict=True):
                part.copy_(values)
            return
        piles = np.zeros((3, len(self._deck.stop_hits)), np.float32)
        parts = (part.zero_().numpy() for part in into.parts())
        count_cards(observations, self._deck, self._columns, piles, *parts)

    def in_torch(self, observations: Tensor) -> Features:
        slices = self.layout.slices
        hand, known, unseen = (
            observations[:, slices[name]] for name in ("hand", "known", "unseen")
        )
        first_line = slices["foe.called=lower"].start
        called = observations[:, first_line : first_line + len(_LINES)]
        foes_cards = self._fact(observations, "foe.hand_size")
        unknown = (foes_cards - known.sum(1, keepdim=True)).clamp_(min=0)
        shares = unseen / unseen.sum(1, keepdim=True).clamp_(min=1)

        # What the face-down card may be. Fencers lead with their higher cards.
        is_attack = observations[:, slices["foe.status.has_initiative"]]
        fits = (called @ self._lines.T) * torch.maximum(is_attack, self._stop_hits)
        blow = torch.addcmul(known, shares, unknown + 1) * fits * (0.5 + self._values)
        if self._may_play_face_up:
            shown = self._fact(observations, "foe.table")
            blow = torch.where(shown == NO_CARD, blow, (shown == self._kinds).float())
        blow = blow / blow.sum(1, keepdim=True).clamp_(min=1e-9)

        kinds, in_use = self._kinds_in(hand)

        def for_the_hand(by_kind: Tensor) -> Tensor:
            by_kind = torch.unflatten(by_kind, 1, (-1, hand.shape[1]))
            return by_kind.gather(2, kinds[:, None].expand(-1, by_kind.shape[1], -1))

        lacking = (1 - for_the_hand(shares @ self._fears)).clamp_(min=1e-9).log_()
        none_held = (lacking * unknown[:, None]).exp_() * (for_the_hand(known @ self._fears) == 0)
        as_blow = [
            none_held,
            (lacking * self._desperate_draw).exp_(),
            none_held[:, :1] * self._values[kinds][:, None],
            for_the_hand(hand @ self._lines @ self._lines.T) / 4,
        ]
        prospects = torch.cat([*as_blow, for_the_hand(blow @ self._results)], 1) * in_use[:, None]

        surplus = (shares @ self._counted - self._whole_deck) * 8
        summaries = [
            surplus,
            known @ self._counted,
            (surplus[:, : len(_LINES)] * called).sum(1, keepdim=True),
            unknown / 2,
            blow @ self._values[:, None],
            prospects.amax(2),
        ]
        inputs = torch.cat([*summaries, observations.index_select(1, self._copied)], 1)
        return Features(inputs, kinds + FIRST_CARD, prospects)

    def _fact(self, observations: Tensor, name: str) -> Tensor:
        usual, unit = usual_and_unit(name)
        return observations[:, self.layout.slices[name]] * unit + usual

    def _kinds_in(self, hand: Tensor) -> tuple[Tensor, Tensor]:
        """The kinds in each hand, and which slots they fill. None for a hand too large to fit."""
        running = (hand > 0).cumsum(1, dtype=hand.dtype)
        if torch.compiler.is_compiling():  # for ONNX, which has no search. Counting is slower
            kinds = (running[:, None] < self._ranks[:, :, None]).sum(2)
        else:
            kinds = torch.searchsorted(running, self._ranks.expand(len(hand), -1).contiguous())
        in_use = (kinds < hand.shape[1]) & (running[:, -1:] <= self._slots)
        return kinds * in_use, in_use
