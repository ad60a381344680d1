"""How the skirmish's levels are trained."""

from salle.agents.levels import Recipe, Stage

_SCENARIOS = (
    "alley",
    "gatehouse",
    "docks",
    "rooftops",
    "heist",
    "ballroom",
    "bathhouse",
    "siege",
    "mill",
)
_GAMES = (*["skirmish"] * 8, *(f"skirmish:{name}" for name in _SCENARIOS))
# It keeps closer to the advice than the defaults do.
_GUIDED = {"advice_prior": 0.5, "advice_lapses": 0.0, "unadvised": 0.25}
_MIXED = _GUIDED | {"generated": 0.55}
# It has much left to learn, so it is not as gentle as a start from trained weights usually is.
_BOLDER = _GUIDED | {
    "generated": 0.3,
    "learning_rate": 1.5e-3,
    "first_temperature": 0.7,
    "gae_lambda": 0.7,
    "minibatch": 2048,
    "ent_coef": 0.02,
    "advice_prior": 0.25,
    "unadvised": 0.15,
}
_STEADIER = _GUIDED | {
    "generated": 0.6,
    "learning_rate": 1.2e-3,
    "first_temperature": 0.7,
    "gae_lambda": 0.8,
    "minibatch": 4096,
    "unadvised": 0.1,
    "weight_decay": 0.05,
}
_FINER = _STEADIER | {
    "generated": 0.4,
    "learning_rate": 1e-3,
    "ent_coef": 0.02,
    "advice_prior": 0.4,
}
# Self-play moves round a circle of styles, and forgets how to meet those that it has left. So the
# last stages play frozen opponents. The first of them finds the style that beats self-play's own.
_COLDEST = {"last_temperature": 0.04}
_LEAGUE = _GUIDED | {
    "learning_rate": 8e-4,
    "gae_lambda": 0.8,
    "unadvised": 0.05,
    "weight_decay": 0.05,
}

RECIPE = Recipe(
    stages={
        "novice": (Stage(_GAMES, 100_000, _MIXED | {"last_temperature": 1.3}),),
        "adept": (Stage(_GAMES, 400_000, _MIXED | {"last_temperature": 0.7}),),
        "master": (
            Stage(_GAMES, 16_000_000, _MIXED | {"width": 128}),
            Stage((*["skirmish"] * 12, *_GAMES), 15_000_000, _BOLDER),
            Stage(_GAMES, 22_000_000, _STEADIER),
            Stage((*["skirmish"] * 12, *_GAMES), 26_000_000, _FINER),
            Stage(("skirmish",), 7_300_000, _GUIDED | _COLDEST, opponents=(4,)),
            Stage(
                (*["skirmish"] * 12, *_GAMES),
                13_000_000,
                _LEAGUE | _COLDEST | {"generated": 0.5, "minibatch": 2048},
                opponents=(4,),
                undone=0.35,  # the counter has forgotten much about the other scenarios
            ),
            Stage(
                (*["skirmish"] * 6, *["skirmish:siege"] * 2, *_GAMES),
                20_000_000,
                _LEAGUE | {"generated": 0.55, "last_temperature": 0.1},
                opponents=(4, 6, "tactician"),
            ),
        ),
    },
    own_master_steps=5_000_000,
)
