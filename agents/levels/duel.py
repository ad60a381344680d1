"""How the duel's levels are trained."""

from salle.agents.levels import Recipe, Stage

_VARIANTS = ("armoured", "mismatch", "ambush", "brawl", "pistols", "pocket")
_GAMES = (*["duel"] * 10, *(f"duel:{name}" for name in _VARIANTS))
_MIXED = {"generated": 0.5, "rule_sets": 2}

RECIPE = Recipe(
    stages={
        "novice": (Stage(_GAMES, 100_000, _MIXED | {"last_temperature": 1.0}),),
        "adept": (Stage(_GAMES, 400_000, _MIXED | {"last_temperature": 0.8}),),
        "master": (
            Stage(_GAMES, 24_000_000, _MIXED | {"learning_rate": 3e-3}),
            Stage(_GAMES, 30_000_000, _MIXED | {"learning_rate": 2e-3, "first_temperature": 0.6}),
        ),
    },
    own_master_steps=10_000_000,
)
