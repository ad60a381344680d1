"""A picture of the table from one seat."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from salle.envs.duel.display.named_view import Card, DuelView, Fighter
from salle.envs.records import Array

WIDTH, HEIGHT = 720, 544
_CARD_WIDTH, _CARD_HEIGHT = 84, 116
_MARGIN = 20
_FELT, _INK, _FAINT, _PAPER, _BACK = "#1f3d34", "#f4efe2", "#a9bdb4", "#fbf7ec", "#6b2737"
_GOLD, _HEALTH, _LOST = "#e8b84a", "#7fbf7f", "#12261f"
_SUIT_COLOURS = ("#22406e", "#a8243a", "#2d6a3e", "#7a4f12")
_LINES = ("upper", "middle", "lower")


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


def draw(view: DuelView, suits: Sequence[str]) -> Array:
    image = Image.new("RGB", (WIDTH, HEIGHT), _FELT)
    table = _Table(ImageDraw.Draw(image), suits)
    known = view.known[: view.foe.hand_size]
    table.fighter(view.foe, top=12)
    table.hand([*known, *[None] * (view.foe.hand_size - len(known))], top=56, playable=[])
    table.centre(view, top=214)
    table.hand(view.hand, top=372, playable=list(view.actions.values()))
    table.fighter(view.me, top=498)
    return np.array(image)


class _Table:
    def __init__(self, canvas: ImageDraw.ImageDraw, suits: Sequence[str]):
        self.canvas = canvas
        self.suits = suits

    def fighter(self, fighter: Fighter, top: int) -> None:
        colour = _GOLD if fighter.has_initiative else _INK
        self.canvas.text((_MARGIN, top), fighter.name, colour, _font(17))
        left, width = 110, 160
        filled = width * fighter.hit_points // fighter.full_hit_points
        self.canvas.rectangle((left, top + 4, left + width, top + 17), _LOST)
        if filled:
            self.canvas.rectangle((left, top + 4, left + filled, top + 17), _HEALTH)
        figures = (
            f"{fighter.hit_points}/{fighter.full_hit_points}     Max Hand {fighter.max_hand}     "
            f"fatigue {len(fighter.played)}/{fighter.fatigue}"
        )
        self.canvas.text((left + width + 10, top + 2), figures, _INK, _font(14))
        self.canvas.text((_MARGIN, top + 21), ", ".join(fighter.conditions), _GOLD, _font(13))

    def hand(self, cards: Sequence[Card | None], top: int, playable: list[int]) -> None:
        room = WIDTH - 2 * _MARGIN - _CARD_WIDTH
        pitch = min(_CARD_WIDTH + 8, room // max(1, len(cards) - 1))
        for index, card in enumerate(cards):
            raised = card is not None and card.action in playable
            self.card(card, _MARGIN + index * pitch, top - 8 * raised, raised)

    def centre(self, view: DuelView, top: int) -> None:
        self.canvas.text((_MARGIN, top), view.heading, _INK, _font(16))
        if view.decision:
            moves = [name for name in view.actions if name not in map(str, view.hand)]
            prompt = "\n".join([f"{view.me.name} to choose: {view.decision}", *moves])
            self.canvas.text((_MARGIN, top + 30), prompt, _FAINT, _font(14), spacing=6)
        for fighter, left in ((view.foe, 390), (view.me, 550)):
            if fighter.called_line:
                self.card(fighter.table, left, top, False)
                call = f"{fighter.name} calls {fighter.called_line}"
                self.canvas.text((left + _CARD_WIDTH // 2, top - 12), call, _GOLD, _font(14), "mm")

    def card(self, card: Card | None, left: int, top: int, raised: bool) -> None:
        box = (left, top, left + _CARD_WIDTH, top + _CARD_HEIGHT)
        outline, width = (_GOLD, 3) if raised else (_LOST, 1)
        self.canvas.rounded_rectangle(box, 7, _BACK if card is None else _PAPER, outline, width)
        if card is None:
            inner = (left + 7, top + 7, box[2] - 7, box[3] - 7)
            self.canvas.rounded_rectangle(inner, 4, outline=_GOLD)
            return
        colour = _SUIT_COLOURS[self.suits.index(card.suit)]
        self.canvas.text((left + 8, top + 7), card.suit[:11], colour, _font(12))
        if card.line:
            self.canvas.text((left + 8, top + 26), str(card.value), colour, _font(32))
            self.canvas.text((left + 8, top + 68), card.line, colour, _font(13))
            for index, line in enumerate(_LINES):
                mark = (box[2] - 28, top + 31 + 11 * index, box[2] - 9, top + 37 + 11 * index)
                self.canvas.rectangle(mark, colour if line == card.line else None, colour)
        if card.effect:
            text = f"{card.effect.capitalize()} {card.amount or ''}"
            self.canvas.text((left + 8, top + (92 if card.line else 50)), text, "black", _font(14))
