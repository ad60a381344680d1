"""Settings that should make part of a scenario weaker (a `way` of -1) or stronger (1)."""

import re
from collections.abc import Mapping
from typing import Any

from salle.envs.playbook import setting
from salle.envs.skirmish.config.schema import Rulings, ScenarioSchema
from salle.envs.skirmish.terms import MANNERS, Move

_STEP = 3  # on a d20
_SMALLER = {"devastating": 0, "multi_attack": 1, "multi_target": 1}  # each with its least
_RULINGS = {  # each with the sign of its effect on the verb
    Move.HIDE: ("hide_bonus", 1),
    Move.SNEAK: ("sneak_bonus", 1),
    Move.STEAL: ("steal_penalty", -1),
    Move.CONCEAL: ("small_bonus", 1),
    **dict.fromkeys(MANNERS, ("alert_bonus", -1)),
}
_ALLOWED = Rulings.model_json_schema()["properties"]
_NUMBER = re.compile(r"[-+]?\d+")


def for_verb(settings: ScenarioSchema, verb: Move, way: int) -> list[str]:
    if verb not in _RULINGS:
        return []
    name, sign = _RULINGS[verb]
    now, allowed = getattr(settings.rulings, name), _ALLOWED[name]
    moved = min(max(now + sign * way * _STEP, allowed["minimum"]), allowed["maximum"])
    return [setting("rulings", name, to=moved)] * (moved != now)


def for_entry(table: str, name: str, entry: Mapping[str, Any], way: int) -> list[str]:
    """For an item, a trait or an attack."""
    for key, least in _SMALLER.items():
        if way < 0 and entry.get(key, least) > least:
            return [setting(table, name, key, to=(entry[key] + least) // 2)]
    key = (
        "defence"
        if abs(_total(entry.get("defence"))) > abs(_total(entry.get("bonus")))
        else "bonus"
    )
    if entry.get("kind") in ("armour", "clothing"):
        key = "defence"
    terms = _listed(entry.get(key))
    if key == "bonus" and not any(isinstance(term, int) for term in terms):
        terms.insert(0, 0)
    # A bonus against something is left alone, unless it is the one that is far out.
    largest = max(terms or [0], key=lambda term: abs(_total(term)) - _STEP * (" vs " in str(term)))
    terms = terms or [0]
    amount = _total(largest)
    # One that is far out is brought half way back.
    moved = amount + way * max(_STEP, -way * amount // 2)
    moved = max(0, moved) if key == "defence" and amount >= 0 else moved
    if isinstance(largest, str):
        terms[terms.index(largest)] = _NUMBER.sub(
            f"{moved:+}" if largest[0] in "+-" else str(moved), largest, 1
        )
    else:
        terms[terms.index(largest)] = moved
    return [setting(table, name, key, to=terms if len(terms) > 1 else terms[0])]


def might(entry: Mapping[str, Any]) -> float:
    """A rough rank among weapons, or among armours. A bonus against something counts half."""
    terms = [*_listed(entry.get("bonus")), *_listed(entry.get("defence"))]
    bonus = sum(_total(term) / (2 if " vs " in str(term).lower() else 1) for term in terms)
    blows = (1 + entry.get("devastating", 0)) * entry.get("multi_attack", 1)
    return float((12 + bonus) * blows)


def _listed(bonus: Any) -> list[Any]:
    return [] if bonus is None else list(bonus) if isinstance(bonus, list) else [bonus]


def _total(bonus: Any) -> int:
    numbers = (_NUMBER.search(str(term)) for term in _listed(bonus))
    return sum(int(number[0]) for number in numbers if number)
