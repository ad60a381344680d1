"""Abilities and staples, added to a finished scenario. Both sides get a like share of them."""

from typing import Any

from salle.envs.generation.draws import Draws

Table = dict[str, Any]

# A name, and the options for each key. N is a small number.
_POWERS: dict[str, Table] = {
    "second wind": {"when": "used", "do": "heal N", "uses": (1, 2)},
    "first aid": {"when": "used", "target": "ally", "do": "heal N", "uses": (1, 2, 3)},
    "fire bolt": {
        "when": "used",
        "target": "foe",
        "range": (0, 1, 2),
        "do": "injure 1",
        "uses": (1, 2),
    },
    "hex": {"when": "used", "target": "foe", "range": (1, 2), "do": "bonus -6", "energy": (0, 1)},
    "flash": {"when": "used", "target": "foe", "do": "inflict Unready for 1", "uses": (1, 2)},
    "tangle": {
        "when": "used",
        "target": "foe",
        "range": 1,
        "do": "inflict Immobile for N",
        "energy": 1,
    },
    "war cry": {"when": "used", "target": "ally", "range": 1, "do": "bonus +4; devastating +1"},
    "aegis": {"when": "used", "target": ("self", "ally"), "do": "block N", "energy": 1},
    "frenzy": {"when": "used", "do": "gain Off-Hand for 3; bonus +N", "uses": 1},
    "douse": {"when": "used", "do": "light -2", "uses": 2},
    "venom": {"when": "hits", "do": ("injure 1", "inflict Inhibited for N"), "uses": (1, 2)},
    "smite": {
        "when": "hits",
        "if": "action is Close-Range",
        "do": "devastating +1",
        "energy": (1, 2),
    },
    "backstab": {
        "when": "hits",
        "if": ("target is Knocked", "target is Unready"),
        "do": "devastating +N",
    },
    "leech": {"when": "hits", "do": "heal 1", "uses": (1, 2)},
    "thorns": {"when": "is hit", "if": "action is Close-Range", "do": "injure 1", "uses": (1, 2)},
    "iron skin": {"when": "is hit", "do": "block 1", "uses": (1, 2)},
    "rage": {"when": "is hit", "do": ("bonus +4", "devastating +1")},
    "bloodlust": {"when": "defeats", "do": ("heal 1", "energy +1; bonus +4")},
    "last stand": {"when": "is defeated", "do": ("heal 1", "injure 1"), "uses": 1},
    "desperation": {
        "when": "turn starts",
        "if": "injuries >= N",
        "do": ("bonus +4", "devastating +1"),
    },
    "regeneration": {
        "when": "turn ends",
        "if": ("injuries >= 2", "action is Rest"),
        "do": "heal 1",
        "uses": (1, 2),
    },
}


def add_abilities(draws: Draws, rules: Table, is_mirrored: bool) -> None:
    named = [
        [
            each
            for each in rules["characters"].values()
            if each["side"] == side and "profile" not in each
        ]
        for side in ("red", "blue")
    ]
    for name in draws.several(_POWERS, draws.between(1, 5) * all(named)):
        ability = {
            key: draws.pick(given) if isinstance(given, tuple) else given
            for key, given in _POWERS[name].items()
        }
        amount = str(draws.between(1, 2))
        for key in ability.keys() & {"if", "do"}:
            ability[key] = ability[key].replace("N", amount)
        rules.setdefault("abilities", {})[name] = ability
        is_an_item, first = ability["when"] == "used" and draws.chance(40), draws.between(0, 9)
        for side in named:
            owner = side[(first if is_mirrored else draws.between(0, 9)) % len(side)]
            if is_an_item and len(owner.get("pockets", ())) < 2:
                item = f"flask of {name}"
                rules.setdefault("items", {})[item] = {"kind": "gear", "abilities": [name]}
                owner["pockets"] = [*owner.get("pockets", ()), item]
            else:
                owner["abilities"] = [*owner.get("abilities", ()), name]


def add_staples(draws: Draws, rules: Table, is_mirrored: bool) -> None:
    if draws.chance(40):
        rules.setdefault("rulings", {})["sight_range"] = draws.between(1, 3)
    if draws.chance(50):
        bow = {"range": draws.between(1, 3)} | (
            {"uses": draws.between(2, 6)} if draws.chance(60) else {}
        )
        rules.setdefault("items", {})["bow"] = bow
    if draws.chance(25):
        rules["tie_break"] = "less injured"
    opens = draws.pick(({"locked": False}, {"locked": False}, {"starts": "open"}))
    for edge in rules.get("edges", {}).values():
        # A sturdier door is there to delay a dash.
        if (
            edge.get("kind") == "door"
            and "defence" not in edge
            and (is_mirrored or draws.chance(70))
        ):
            edge |= opens
    for hazard in rules.get("hazards", {}).values():
        if draws.chance(40):
            hazard["trigger"] = ["Stay"]
    _vary_entrances(draws, rules, is_mirrored)
    if not any(side in rules for side in ("red", "blue")) and draws.chance(60):
        floors = [name for name, zone in rules["zones"].items() if "terrain" not in zone]
        middle = [name for name in floors if not name.startswith(("west ", "east "))]
        hold = {"zone": middle[len(middle) // 2], "turns": draws.between(3, 6)}
        rules |= {"red": {"hold": hold}, "blue": {"hold": hold}}
        rules["description"] = rules["description"].partition(":")[0] + f": hold the {hold['zone']}"


def _vary_entrances(draws: Draws, rules: Table, is_mirrored: bool) -> None:
    """The last entry of each side comes late, hidden or hurt."""
    way: Table = draws.pick(
        ({"arrives": draws.between(2, 4)}, {"starts_hidden": True}, {"injuries": 1}, {})
    )
    for side in ("red", "blue"):
        *others, last = (each for each in rules["characters"].values() if each["side"] == side)
        is_fit = "profile" not in last or "injuries" not in way
        if others and is_fit and (is_mirrored or draws.chance(70)):
            last |= way
