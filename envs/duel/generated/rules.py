"""From a number to the whole rules of a duel."""

from typing import Any

from salle.envs.duel.generated.abilities import add_abilities
from salle.envs.duel.generated.decks import draw_deck
from salle.envs.duel.generated.fighters import Fighters
from salle.envs.generation.draws import Draws

_RULINGS: dict[str, tuple[Any, ...]] = {
    "desperate_defence": ("per_initiative", "per_initiative", "never"),
    "desperate_draw": (1, 2, 4, 5),
    "disarm_needs_line": (False,),
    "disarm_margin": (0, 1, 3),
    "lock_hilts_rip_off": (1, 3),
    "follow_up_rating": (1, 3, 4),
    "face_up_gap": (1, 3),
    "flee_reward": (-1.0, -0.75, -0.25),
    "cut_bonus": (0, 2),
    "cut_ties": (0, 1),
}


def generate(number: int) -> dict[str, Any]:
    deck = draw_deck(Draws(number, "duel deck"))
    fighters = Fighters(Draws(number, "duel fighters"), deck)
    draws = Draws(number, "duel rulings")
    changed = draws.several(_RULINGS, draws.pick((0, 0, 1, 2, 3, 4)))
    rulings = {key: draws.pick(_RULINGS[key]) for key in changed}
    if Draws(number, "duel flight").chance(10):
        rulings["flight"] = "any"
    missiles = {}
    if any("missile_weapon" in table for table in fighters.tables.values()) and draws.chance(40):
        short, step = draws.between(14, 18), draws.between(1, 3)
        missiles = {"long": short + 2 * step, "medium": short + step, "short": short}
        missiles["closing_rounds"] = draws.between(1, 3)
    rules: dict[str, Any] = {
        "extends": "duel",
        "description": f"{fighters.phrase}, with {deck.phrase}",
        "max_passes": draws.pick((100, 200, 200, 200, 300)),
        **deck.keys,
        **fighters.tables,
        "rulings": rulings,
        "missiles": missiles,
    }
    if (draws := Draws(number, "duel abilities")).chance(50):
        add_abilities(draws, rules, deck)
    return {key: value for key, value in rules.items() if value}
