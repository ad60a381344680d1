"""The cards that differ from those of the deck that a designer started from."""

from collections.abc import Iterator
from functools import partial

from salle.envs.duel.config.deck import CardRow
from salle.envs.duel.game import Duel
from salle.envs.edits import Edit, way_to
from salle.envs.ladders import Ladder, together

_NUMBERS = ("value", "count")


def card_edits(stock: Duel, game: Duel) -> Iterator[Edit]:
    """None for a deck that is mostly new. A card's name may have changed with its value."""
    gone = [card for card in stock.deck if card.as_table() not in game.settings["deck"]]
    if 2 * len(gone) > len(stock.deck):
        return
    for index, card in enumerate(game.deck):
        if card.as_table() in stock.settings["deck"]:
            continue
        kin = [each for each in gone if (each.suit, each.line) == (card.suit, card.line)]
        old = min(kin, key=partial(_distance, card), default=None)
        rows = list(game.settings["deck"])
        rows[index : index + 1] = [old.as_table()] if old else []
        text = f"{card.title} in place of {old.title}" if old else f"the new card {card.title}"
        if old and old.title == card.title:
            text = f"the changes to {card.title}"
        gone = [each for each in gone if each is not old]
        yield Edit(text, game.settings | {"deck": rows}, partial(_way_back, card, old))


def _distance(card: CardRow, other: CardRow) -> tuple[bool, int]:
    return card.effect != other.effect, abs(card.value - other.value)


def _way_back(card: CardRow, old: CardRow | None) -> Ladder:
    if not old:
        return []
    return together(
        [
            way_to(("cards", card.title, key), getattr(card, key), getattr(old, key))
            for key in _NUMBERS
        ]
    )
