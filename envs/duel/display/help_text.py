"""What a card or a shot does, in a sentence."""

from typing import TYPE_CHECKING

from salle.envs.display.presenter import counted
from salle.envs.duel.display.named_view import Card
from salle.envs.duel.state import Rules

if TYPE_CHECKING:
    from salle.envs.duel.game import Duel

_TITLES = {"lock hilts": "Lock Hilts"}


def effect_of(card: Card) -> str:
    return (card.effect or "").replace("lock-hilts", "lock hilts")


def effect_title(card: Card) -> str:
    effect = effect_of(card)
    return f"{_TITLES.get(effect, effect.capitalize())} {card.amount or ''}".strip() or (
        "Ability" * bool(card.abilities)
    )


def effect_in_words(card: Card, rules: Rules) -> str:
    return " ".join([_printed_in_words(card, rules), *card.abilities]).strip()


def _printed_in_words(card: Card, rules: Rules) -> str:
    margin, prize = rules.rulings.disarm_margin, counted(rules.rulings.lock_hilts_rip_off, "card")
    cards = counted(card.amount, "card")
    return {
        "": "",
        "feint": "As an attack, it keeps the initiative even if parried, unless by a Riposte.",
        "riposte": "As a defence, any parry with it wins the initiative.",
        "stop-hit": "As a defence, it strikes first; the attack must then still be met.",
        "disarm": f"It never wounds, but disarms if it is {margin} above the other card.",
        "draw": f"Draw {counted(card.amount, 'more card')}, unless you are wounded in this pass.",
        "rip-off": f"Take {cards} from the other hand, unless you are wounded in this pass.",
        "lock hilts": "As a defence in line, it stops any blow. The stronger fighter then "
        f"takes the initiative and {prize}.",
        "dodge": f"It stops any blow, and wins the initiative if that was in {card.suit}.",
        "intuition": "Look at the other hand, without using up the pass.",
        "disengage": "Instead of attacking, start afresh with a new cut, or flee.",
    }[effect_of(card)]


def shot_in_words(game: "Duel", extra: int = 0) -> str:
    more = f", {extra:+}" * bool(extra)
    return (
        f"A card from the deck is the damage{more}. If it is of {game.settings['suits'][0]}, a "
        "second card is added."
    )
