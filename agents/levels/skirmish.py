"""What the skirmish's levels train on: the scenarios, variations on them, and random fights."""

import copy
from itertools import combinations
from random import Random
from typing import Any

from salle.agents.levels import Polish, Recipe
from salle.envs.game import Game
from salle.envs.registry import load_game

# Not the siege: a game of it takes as long as a hundred of the others.
_COPIES = {
    "tavern": 4,
    "alley": 1,
    **dict.fromkeys(("gatehouse", "docks", "rooftops", "heist", "ballroom", "bathhouse"), 2),
}
_FIGHTS = 7
_MORE_TAVERNS, _MORE_FIGHTS = 28, range(_FIGHTS, _FIGHTS + 4)
_PROFILES = ("swordsman", "bruiser", "archer", "duellist", "knight", "champion", "sailor", "thief")
_TRAITS = ("veteran", "wrestling", "drop kick", "cleaving", "mighty", "acrobat", "stealthy")
_LOOT = ("sword", "bow", "great axe", "spear", "shield", "stool", "fire pot")
_HAZARDS = ("fire", "slippery footing", "caltrops", "smoke")
_EDGES = ("open", "open", "door", "climb", "drop")


def training_mix() -> list[Game]:
    scenarios = {load_game(f"skirmish:{name}"): copies for name, copies in _COPIES.items()}
    return [
        *(game for game, copies in scenarios.items() for _ in range(copies)),
        *(_variation(game, Random(seed)) for seed, game in enumerate(scenarios)),
        *(_fight(Random(seed)) for seed in range(_FIGHTS)),
    ]


def _polishing_mix() -> list[Game]:
    games = training_mix()
    return [*[games[0]] * _MORE_TAVERNS, *games, *(_fight(Random(seed)) for seed in _MORE_FIGHTS)]


def _variation(game: Game, rng: Random) -> Game:
    """With other light, a side room, and a new trait on each side."""
    rules = copy.deepcopy(game.settings)
    floors = [name for name, zone in rules["zones"].items() if "terrain" not in zone]
    for name in rng.sample(floors, 2):
        rules["zones"][name]["light"] = rng.randint(-3, 2)
    rules["zones"]["side room"] = _zone(rng) | {"exits": rng.sample(floors, rng.randint(1, 2))}
    for side in game.sides:
        character = rng.choice([c for c in rules["characters"].values() if c["side"] == side])
        character["traits"] = sorted({*character.get("traits", []), rng.choice(_TRAITS)})
    return load_game(rules)


def _fight(rng: Random) -> Game:
    """Equal teams on a random map."""
    names = [f"zone {number}" for number in range(rng.randint(3, 7))]
    links = {(rng.choice(names[:end][-2:]), names[end]): "open" for end in range(1, len(names))}
    spare = [link for link in combinations(names, 2) if link not in links]
    links |= {link: rng.choice(_EDGES) for link in rng.sample(spare, min(2, len(spare)))}
    edges = {" to ".join(link): {"between": [*link], "kind": kind} for link, kind in links.items()}
    zones = {name: _zone(rng) if name in names[1:-1] else {} for name in names}
    team: list[dict[str, Any]] = [
        {"profile": profile} for profile in rng.choices(_PROFILES, k=rng.randint(1, 4))
    ]
    if len(team) < 3 and rng.random() < 0.6:
        team.append({"profile": rng.choice(("soldier", "watchman")), "count": 3})
    characters = {
        f"{side} {number}": member | {"side": side, "zone": zone}
        for side, zone in (("red", names[0]), ("blue", names[-1]))
        for number, member in enumerate(team)
    }
    rules = {"zones": zones, "edges": edges, "characters": characters}
    return load_game({"extends": "skirmish:library", **rules})


def _zone(rng: Random) -> dict[str, Any]:
    return {
        "light": rng.choice((0, 0, -3, -1, 2)),
        "hazards": rng.sample(_HAZARDS, rng.random() < 0.3),
        "items": rng.sample(_LOOT, rng.random() < 0.3),
    }


_PUPIL = {"imitation": 1.0, "sparring": 0.0, "rule_sets": 3}
_GENTLE = {
    "learning_rate": 8e-4,
    "first_temperature": 0.4,
    "gae_lambda": 0.5,
    "kept": 1.0,
    "rule_sets": 2,
    "anchor": 0.0,
}
_GENTLER = _GENTLE | {"learning_rate": 6e-4, "first_temperature": 0.3}
RECIPE = Recipe(
    training_mix,
    steps={"novice": 400_000, "adept": 1_500_000, "master": 36_000_000},
    settings={
        "novice": _PUPIL,
        "adept": _PUPIL,
        "master": {"rule_sets": 3, "minibatch": 4096, "learning_rate": 2e-3, "width": 192},
    },
    polish=(
        Polish(_polishing_mix, 10_000_000, _GENTLE, ("tactician",)),
        Polish(_polishing_mix, 7_000_000, _GENTLER, ("tactician", "archer", "defender")),
    ),
)
