"""The duel for someone who has not read its rules."""

from collections.abc import Mapping

from salle.envs.display.presenter import capital, counted
from salle.envs.duel.display.named_view import Card
from salle.envs.duel.state import Rules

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


def guide(rules: Rules, has_missiles: bool, abilities: Mapping[str, str]) -> list[tuple[str, str]]:
    missiles = (
        "Missiles",
        "The duel starts at a distance. In each round both choose in secret to fire, reload or "
        "close in. Cards are dealt when the fighters meet.",
    )
    return [
        ("The aim", "Bring the other fighter down to 0 hit points before the same befalls you."),
        *[missiles] * has_missiles,
        (
            "Attacking",
            "Whoever has the initiative lays a card face down and calls its line: upper, middle "
            "or lower. Its value stays hidden.",
        ),
        (
            "Defending",
            "Answer with a card. One in the same line and at least as high parries, and a higher "
            "one also takes the initiative. Otherwise the blow lands: for the difference if you "
            "were in line, and for its full value if not.",
        ),
        (
            "Suits",
            "If the two cards share a suit, the defender draws a card. If not, the attacker does, "
            f"and a blow of {rules.rulings.follow_up_rating} or more adds a card from the deck to "
            "its damage.",
        ),
        (
            "Fatigue",
            "Each card that you play fills your fatigue bar. When it is full, the most cards that "
            "you may hold (Max Hand) falls by one.",
        ),
        ("Special cards", "Some have an effect, such as Feint. Each choice says what it does."),
        *((capital(name), sentence) for name, sentence in abilities.items()),
    ]
