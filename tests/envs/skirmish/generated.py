"""Valid scenarios that lean on the edges: odd maps, crowds, and everything in the library."""

import warnings
from copy import deepcopy

import numpy as np

from salle.envs import RulesWarning, load_game
from salle.envs.skirmish.config.abilities import Ability
from tests.envs.random_abilities import random_ability

OWN = {
    "items": {
        "whip": {"kind": "weapon", "keywords": ["Disarm", "Long-Range"], "multi_target": 3},
        "net": {"kind": "weapon", "keywords": ["Grab", "Undamaging"], "bonus": 3},
        "cleaver": {"kind": "weapon", "keywords": ["Sever", "KO"], "multi_attack": 2},
        "anvil": {"kind": "gear", "keywords": ["Heavy"]},
    },
    "attacks": {"bite": {"keywords": ["Wrestle", "Knock"], "standard": True}},
}


def generated_scenario(seed):
    luck, library = np.random.default_rng(seed), load_game("skirmish").settings

    def pick(*options):
        return options[luck.integers(len(options))]

    def some(names, most):
        return [str(name) for name in luck.choice(list(names), luck.integers(most + 1))]

    kinds = library["items"] | OWN["items"]
    portable = [name for name, item in kinds.items() if item["kind"] != "mount"]
    floors = [f"floor {index}" for index in range(pick(1, 2, 4))]
    zones = {
        name: {"hazards": some(library["hazards"], 1), "items": some(kinds, 2)} for name in floors
    }
    zones[floors[-1]]["airless"] = pick(False, False, True)
    edges = {
        f"way {index}": {
            "between": floors[index : index + 2],
            "kind": pick("open", "open", "door", "wall", "climb", "drop", "gap"),
            "blocks_sight": pick(True, False),
        }
        for index in range(len(floors) - 1)
    }
    if pick(True, False):
        zones["pool"] = {"terrain": "water", "below": "depths"}
        zones["depths"] = {"terrain": "underwater"}
        edges["current"] = {"between": [floors[0], "pool"], "difficulty": 8}
    if pick(True, False):
        zones["low air"] = {"terrain": "air", "below": floors[-1]}
        zones["high air"] = {"terrain": "air", "below": "low air"}
        zones["ledge"] = {"exits": ["high air"]}
        edges["rope"] = {"between": ["ledge", floors[0]], "kind": "climb", "height": 2}
    characters = {
        f"{side} {index}": {
            "side": side,
            "zone": pick(*zones, floors[0], floors[0]),
            "profile": (profile := pick("standard", "standard", "trooper")),
            "count": pick(2, 5) if profile == "trooper" else 1,
            "items": some(portable, 5) + some(["horse", "griffin"], 1) * pick(0, 1),
            "pack": some(portable, 1) * (profile != "trooper"),
            "traits": some(library["traits"], 3),
            "starts": pick("alert", "alert", "newly alert", "unready"),
        }
        for side in ("red", "blue")
        for index in range(pick(1, 2))
    }
    rulings = {
        "damage_cap": pick(True, True, False),
        "group_attacks": pick(True, True, False),
        "parry": pick("informed", "blind"),
        "refund_if_attacked": pick(True, False),
    }
    for character in characters.values():
        character["yells"] = pick(True, False)
        character["starts"] = pick(character["starts"], "calm")
        if pick(True, False):
            character |= {
                "pockets": ["dagger"],
                "concealed": ["dagger"],
                "items": character["items"][:4],
            }
    for zone in zones.values():
        zone |= {"light": pick(-4, -2, 0, 3), "off_limits": pick("none", "none", "red")}
        zone["armour_off_limits"] = zone["light"] == 3
    rulings |= {
        "social_defeat": pick("removes", "turns"),
        "attack_allies": pick(False, False, True),
        "hide_in_plain_sight": pick(False, False, True),
    }
    rules = {
        "extends": "skirmish:library",
        "max_turns": pick(3, 15),
        "red": {"banned": pick([], [], ["escape", "move"], ["attack", "torn shirt", "sword"])},
        "blue": {
            "hold_out": pick(0, 0, 3),
            "kill": pick([], ["red 0"]),
            "peaceful": pick(False, True),
        },
        "zones": zones,
        "edges": edges,
        "objects": {"gong": {"zone": floors[0], "bell": pick(0, 10)}},
        "characters": characters,
        "rulings": rulings,
    }
    rules |= deepcopy(OWN)
    if seed % 2:
        _add_abilities_and_staples(rules, pick)
    with warnings.catch_warnings(action="ignore", category=RulesWarning):
        return load_game(rules)


def _add_abilities_and_staples(rules, pick):
    keywords = ("Knocked", "Unready", "Fly", "Immobile", "Long-Range", "Off-Hand", "Soft", "Scary")
    names, abilities = {"KEYWORD": keywords, "ZONE": tuple(rules["zones"])}, {}
    keys = {"target": ("self", "ally", "foe"), "range": (0, 1, 32), "energy": (0, 1)}

    def some_abilities():
        chosen = [f"trick {len(abilities) + at}" for at in range(pick(0, 1, 3))]
        for name in chosen:
            triggers = pick(["used"], Ability.TRIGGERS, Ability.TRIGGERS)
            abilities[name] = random_ability(Ability, pick, names, triggers, **keys)
        return chosen

    for character in rules["characters"].values():
        character |= {"abilities": some_abilities(), "starts_hidden": pick(True, False, False)}
        character |= {
            "arrives": pick(1, 1, 2, 3),
            "injuries": pick(0, 2) * (character["count"] == 1),
        }
    for name in ("dagger", "sword", "mail", "jewel"):
        rules["items"][name] = {"abilities": some_abilities()}
    rules["items"]["whip"] |= {"range": pick(0, 1), "uses": pick(1, 3)}
    rules["items"]["dagger"] |= {"range": 1, "uses": 2}
    for edge in rules["edges"].values():
        if edge.get("kind") in ("open", "door", "wall"):
            edge |= {"kind": "door", "locked": pick(True, False), "key": pick("none", "dagger")}
            edge["starts"] = pick("open", "shut")
    rules["rulings"] |= pick({}, {"sight_range": 0}, {"sight_range": 1}, {"sight_range": 1})
    rules["red"] |= {"hold": {"zone": rules["characters"]["red 0"]["zone"], "turns": 3}}
    rules["red"]["hold"]["turns"] = min(rules["max_turns"], pick(3, 9))
    rules["blue"]["needs"] = pick("any", "all")
    rules["hazards"] = {"smoke": {"trigger": ["Stay"]}, "caltrops": {"trigger": ["Stay", "Use"]}}
    rules |= {"abilities": abilities, "tie_break": pick("nobody", "less injured")}
