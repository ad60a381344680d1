"""What the duel's levels train on: the built-in variants, and decks such as a designer makes."""

from random import Random
from typing import Any

from salle.agents.levels import LEVELS, Recipe
from salle.envs.game import Game
from salle.envs.registry import load_game, variant

_COPIES = {"duel": 14} | {
    f"duel:{name}": 1 for name in ("armoured", "mismatch", "ambush", "brawl", "pistols", "pocket")
}
_EDITED = 10
_EFFECTS = (
    "none",
    "none",
    "feint",
    "riposte",
    "stop-hit",
    "disarm",
    "lock-hilts",
    "draw",
    "rip-off",
)
_EDITS: dict[str, tuple[Any, ...]] = {
    "fighter.hit_points": (10, 12, 20, 24),
    "fighter.max_hand": (4, 5, 7),
    "fighter.new_draw": (3, 5),
    "fighter.fatigue": (5, 6, 12),
    "fighter.armour": (["buff coat"], ["helmet"]),
    "player_0.skill": (1,),
    "player_1.strength": (8, 13),
    "rulings.desperate_defence": ("per_initiative", "never"),
    "rulings.desperate_draw": (2, 4),
    "rulings.disarm_needs_line": (False,),
}


def training_mix() -> list[Game]:
    built_in = [game for name, copies in _COPIES.items() for game in [load_game(name)] * copies]
    return built_in + [_edited(Random(seed)) for seed in range(_EDITED)]


def _edited(rng: Random) -> Game:
    deck = [_edited_card(dict(card), rng) for card in load_game("duel").settings["deck"]]
    changes = {key: rng.choice(_EDITS[key]) for key in rng.sample(list(_EDITS), 2)}
    return variant({"extends": "duel", "deck": deck}, changes)


def _edited_card(card: dict[str, Any], rng: Random) -> dict[str, Any]:
    if rng.random() < 0.2:
        card["count"] = max(0, card.get("count", 1) + rng.choice((-1, 1)))
    if "line" in card and rng.random() < 0.15:
        card["value"] = max(1, card["value"] + rng.choice((-1, 1, 2)))
    if "line" in card and rng.random() < 0.1:
        card["effect"] = rng.choice(_EFFECTS)
        card["amount"] = rng.randint(1, 2) if card["effect"] in ("draw", "rip-off") else 0
    return card


_SETTINGS = {"rule_sets": 2, "width": 192, "learning_rate": 3e-3, "anchor_games": 2_000_000}
RECIPE = Recipe(
    training_mix,
    steps={"novice": 150_000, "adept": 600_000, "master": 50_000_000},
    settings=dict.fromkeys(LEVELS, _SETTINGS),
)
