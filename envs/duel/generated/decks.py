"""A random deck: a whole new one, or the usual one with some cards changed."""

from collections import Counter
from typing import Any, NamedTuple

from salle.envs.generation.draws import Draws

Table = dict[str, Any]

_SUITS = ("Rapiers", "Roses", "Crowns", "Masks", "Cups", "Coins", "Thorns", "Stars")
_LINES = ("upper", "middle", "lower")
_EFFECTS = ("feint", "riposte", "stop-hit", "disarm", "lock-hilts", "draw", "rip-off")
_UNLINED = {"dodge": (0, 4, 7, 11, 11, 15), "intuition": (0, 2, 4, 6), "disengage": (0, 2, 4, 6)}
_SIZES = {(18, 30): 3, (31, 60): 8, (61, 100): 3}  # before the cards that have no line
_NEW_CARDS = ("Coup de Jarnac", "Passata Sotto", "Botta Segreta")
_FEWEST_IF_CHANGED = 40


class Deck(NamedTuple):
    keys: Table  # of the rules file
    phrase: str  # for a description
    fewest_cards: int
    top_value: int


def draw_deck(draws: Draws) -> Deck:
    kind = draws.weighted({"usual": 1, "changed": 3, "new": 8})
    if kind == "new":
        return _new_deck(draws)
    keys = {"cards": _changes(draws)} if kind == "changed" else {}
    return Deck(keys, "a changed deck" if keys else "the usual deck", _FEWEST_IF_CHANGED, 6)


def _effect(draws: Draws, effect: str) -> Table:
    amount = {"amount": draws.pick((1, 1, 1, 2, 2, 3))} if effect in ("draw", "rip-off") else {}
    return {"effect": effect} | amount


def _changes(draws: Draws) -> Table:
    suits = _SUITS[:2]
    plain = [f"{suit} {line} {value}" for suit in suits for line in _LINES for value in (5, 6)]
    others = [f"{suit} {line} 1 Feint" for suit in suits for line in _LINES]
    others += [f"{suit} {effect.title()}" for suit in suits for effect in _UNLINED]
    cards: Table = {}
    for name in draws.several(plain, draws.between(0, 4)):
        value = {"value": draws.pick((2, 3, 4, 7, 8, 9))}
        cards[name] = value if draws.chance(50) else _effect(draws, draws.pick(_EFFECTS))
    for name in draws.several(others, draws.between(1, 4)):
        cards[name] = {"count": draws.pick((0, 2, 2, 4))}
    for name in draws.several(_NEW_CARDS, draws.between(0, 3)):
        card = {"suit": draws.pick(suits), "line": draws.pick(_LINES), "value": draws.between(1, 9)}
        cards[name] = card | _effect(draws, draws.pick(_EFFECTS)) | {"count": draws.between(1, 3)}
    return cards


def _new_deck(draws: Draws) -> Deck:
    suits = draws.several(_SUITS, draws.pick((1, 2, 2, 2, 3, 4)))
    lines = draws.several(_LINES, draws.pick((2, 3, 3, 3, 3)))
    lines += lines[: draws.chance(20)]  # a line that is commoner than the others
    size, top = draws.between(*draws.weighted(_SIZES)), draws.pick((3, 4, 5, 6, 6, 6, 8, 10, 13))
    copies = draws.pick((1, 1, 2, 3)) if size > 40 else 1
    mix = {effect: draws.between(1, 4) for effect in draws.several(_EFFECTS, draws.between(2, 8))}
    share, favours_low = draws.between(20, 75), draws.chance(65)
    cards = Counter[tuple[tuple[str, Any], ...]]()
    for index in range(size // copies):
        value = draws.between(1, top)
        card: Table = {
            "suit": suits[index // len(lines) % len(suits)],
            "line": lines[index % len(lines)],
        }
        card |= {"value": value}
        if draws.chance(2 * share * (top - value) // (top - 1) if favours_low else share):
            card |= _effect(draws, draws.weighted(mix))
        cards[tuple(card.items())] += copies
    for effect, percents in _UNLINED.items():
        for index in range(size * draws.pick(percents) // 100):
            cards[("suit", suits[index % len(suits)]), ("effect", effect)] += 1
    deck: list[Table] = [dict(card) | {"count": count} for card, count in cards.items()]
    deck.sort(
        key=lambda card: (suits.index(card["suit"]), card.get("line", ""), card.get("value") or 0)
    )
    phrase = f"{cards.total()} cards in {len(suits)} suit{'s' * (len(suits) > 1)}"
    return Deck({"suits": suits, "deck": deck}, phrase, cards.total(), top)
