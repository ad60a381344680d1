"""Random abilities, for both fighters or for cards of the shared deck, so that they are fair."""

from typing import Any

from salle.envs.duel.generated.decks import Deck
from salle.envs.generation.draws import Draws

Table = dict[str, Any]

_NAMES = (
    "flourish",
    "redoublement",
    "sang-froid",
    "prise de fer",
    "balestra",
    "inquartata",
    "coupé",
    "remise",
    "appel",
    "derobement",
    "volte",
    "stesso tempo",
)
_SPOILS = ("draw 1", "rip off 1", "foe discards 1", "tire foe 1", "see hand", "heal {}")
_RECKLESS = "wound self 1; value +{}"
_EFFECTS = {
    "attacks": ("value +{}", "damage +{}", "ignore dodge", "ignore armour", _RECKLESS),
    "defends": ("value +{}", "damage -{}", "draw 1", "take initiative"),
    "hits": ("damage +{}", "damage +{}", "ignore armour", "disarm", *_SPOILS),
    "parries": ("wound foe {}", "take initiative", "disarm", *_SPOILS),
    "is parried": ("wound foe 1", "draw 1", "wound self 1", "see hand"),
    "is wounded": ("wound foe 1", "take initiative", "draw 1", "heal 1"),
    "pass ends": ("heal {}", "draw 1", "take initiative", "tire foe 1"),
    "duel starts": ("see hand", "foe discards 1", "wound foe {}", "tire foe 1"),
}  # fmt: skip
_TRIGGERS = dict(zip(_EFFECTS, (5, 3, 5, 4, 1, 2, 2, 1), strict=True))
_OF_THE_FIGHTER = ("after {}", "after {}", "hit points <= {low}", "hand >= 3", "not hand >= 2")
_OF_THE_CARDS = ("card is {}", "foe's card is {}", "suits match", "not suits match")
_SUBJECTS = ("feint", "riposte", "dodge", "upper", "middle", "lower")


def add_abilities(draws: Draws, rules: Table, deck: Deck) -> None:
    abilities, fighter = rules.setdefault("abilities", {}), rules["fighter"]
    cards = [card for card in rules.get("deck", ()) if "value" in card and "effect" not in card]
    for name in draws.several(_NAMES, draws.pick((1, 2, 3, 4, 6, 8))):
        when = draws.weighted(_TRIGGERS)
        is_a_cards = when != "duel starts" and (
            draws.chance(60) or len(fighter.get("abilities", ())) >= 4
        )
        abilities[name] = _ability(draws, when, deck, is_a_cards)
        if not is_a_cards:
            fighter.setdefault("abilities", []).append(name)
        elif "deck" in rules:
            # Cards of one name must be alike, so those with an ability take another.
            for card in draws.several(cards, draws.between(1, 4)):
                cards.remove(card)
                card |= {"name": f"{card['suit']} {card['line']} {card['value']} {name}"}
                card |= {"abilities": [name]}
        else:
            card = {"suit": draws.pick(("Rapiers", "Roses")), "line": draws.pick(_SUBJECTS[-3:])}
            card |= {"value": draws.between(2, 5), "count": draws.between(1, 4)}
            rules.setdefault("cards", {})[f"Master's {name}"] = card | {"abilities": [name]}


def _ability(draws: Draws, when: str, deck: Deck, is_a_cards: bool) -> Table:
    amount = draws.between(1, max(1, deck.top_value // (2 if is_a_cards else 3)))
    ability: Table = {"when": when, "do": draws.pick(_EFFECTS[when]).format(amount)}
    if when != "duel starts" and draws.chance(35 if is_a_cards else 85):
        forms = _OF_THE_FIGHTER + _OF_THE_CARDS * (when != "pass ends")
        ability["if"] = draws.pick(forms).format(draws.pick(_SUBJECTS), low=deck.top_value)
    # Healing without end would make a duel that nobody can win.
    if not is_a_cards and (when == "pass ends" or "heal" in ability["do"] or draws.chance(30)):
        ability["uses"] = draws.between(1, 3)
    return ability
