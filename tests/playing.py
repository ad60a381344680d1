"""Games as a person plays them, for the tests of playing and watching."""

import random
from functools import cache

from salle.eval.playing import Session

# Markup for HTML, a script element, a template and a terminal.
HOSTILE = "</script><img src=x onerror=alert(1)>{{7*7}}[red]"
HOSTILE_DUEL = {
    "format": 1,
    "description": HOSTILE,
    "suits": [f"suit {HOSTILE}"],
    "deck": [
        {"suit": f"suit {HOSTILE}", "line": line, "value": 5, "count": 9, "name": line + HOSTILE}
        for line in ("upper", "middle", "lower")
    ],
    "fighter": {"hit_points": 6, "weapon": HOSTILE},
    "weapons": {HOSTILE: {"reach": 3, "weight": 2, "brawling": False}},
}
HOSTILE_SKIRMISH = {
    "format": 1,
    "extends": "skirmish:library",
    "description": HOSTILE,
    "blue": {"hold_out": 2},
    "items": {f"item {HOSTILE}": {"kind": "weapon", "bonus": 9}},
    "characters": {
        f"{side} {HOSTILE}": {"side": side, "zone": HOSTILE, "items": [f"item {HOSTILE}"]}
        for side in ("red", "blue")
    },
    "zones": {HOSTILE: {}, "yard": {}},
    "edges": {f"door {HOSTILE}": {"between": [HOSTILE, "yard"], "kind": "door"}},
}


def questions(session, seed=0):
    """Each question of a game. After each, one of its first few options is played."""
    luck = random.Random(seed)
    while question := session.state()["question"]:
        yield question
        option = luck.choice(question["options"][:4])
        session.human_game.move(option["actions"], len(question["fellows"]) + 1)


def play_out(session):
    for _ in questions(session):
        pass
    return session.human_game


@cache
def replay_of(game):
    """Shared between tests, so not to be changed."""
    return play_out(Session(game, "adept", seed=3)).replay
