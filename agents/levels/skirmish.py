"""How the skirmish's levels are trained."""

from salle.agents.levels import Recipe, Stage

_SCENARIOS = ("alley", "gatehouse", "docks", "rooftops", "heist", "ballroom", "bathhouse", "siege")
_GAMES = (*["skirmish"] * 8, *(f"skirmish:{name}" for name in _SCENARIOS))
_MIXED = {"generated": 0.55}

RECIPE = Recipe(
    stages={
        "novice": (Stage(_GAMES, 100_000, _MIXED | {"last_temperature": 1.3}),),
        "adept": (Stage(_GAMES, 1_000_000, _MIXED | {"last_temperature": 0.6}),),
        "master": (Stage(_GAMES, 16_000_000, _MIXED | {"width": 128}),),
    },
    fitting_steps=5_000_000,
)
