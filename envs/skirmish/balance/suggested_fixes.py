"""Changes that should make part of a scenario weaker (a `way` of -1) or stronger (1)."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from salle.envs.idle_overrides import Key
from salle.envs.ladders import (
    Ladder,
    ability_ladders,
    fewer_uses,
    ladder,
    setting,
    steps_to,
    together,
)
from salle.envs.skirmish.config.abilities import Ability
from salle.envs.skirmish.config.keywords import includes
from salle.envs.skirmish.config.schema import Rulings
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import MANNERS, Move

_FAR_OUT, _REACH = 3, 12  # on a d20
_POTENT = ("Long-Range", "Kill", "KO", "Sever", "Knock")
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


def for_verb(game: Skirmish, verb: Move, way: int) -> Iterator[Ladder]:
    if verb in _RULINGS:
        name, sign = _RULINGS[verb]
        now, allowed = getattr(game.parsed.rulings, name), _ALLOWED[name]
        end = min(max(now + sign * way * _REACH, allowed["minimum"]), allowed["maximum"])
        yield ladder("rulings", name, now=now, end=end)


def for_entry(game: Skirmish, table: str, name: str, way: int) -> Iterator[Ladder]:
    """For an item, a trait or an attack."""
    path, entry = (table, name), game.settings[table][name]
    is_weapon = entry.get("kind") == "weapon"
    usual = "defence" if entry.get("kind") in ("armour", "clothing") else "bonus"
    numbers = [
        _bonus_ladder((*path, key), _listed(entry.get(key)), way)
        for key in ("bonus", "defence", "social_defence")
        if key in entry or (key == usual and (way > 0 or is_weapon or table == "attacks"))
    ]
    numbers += [
        ladder(*path, key, now=entry[key], end=least)
        for key, least in _SMALLER.items()
        if way < 0 and key in entry
    ]
    yield from numbers
    if ability := getattr(getattr(game.parsed, table)[name], "own_ability", None):
        yield from for_ability(game, ability, path, way)
    if way > 0:
        return
    keywords = _listed(entry.get("keywords"))
    if is_weapon and not includes(keywords, "One-Use"):
        yield [[setting(*path, "keywords", to=[*keywords, "One-Use"])]]
        yield fewer_uses(*path, now=entry.get("uses"))
    for key in ("keywords", "adds"):
        own = _listed(entry.get(key))
        for potent in (each for each in own if includes(_POTENT, each)):
            yield [[setting(*path, key, to=[each for each in own if each != potent])]]
    if sum(map(bool, numbers)) > 1:
        yield together(numbers)


def for_ability(game: Skirmish, ability: Ability, path: Key, way: int) -> Iterator[Ladder]:
    ladders = list(ability_ladders(ability, path, way))
    yield from ladders
    if way > 0:
        return
    # A cost that somebody could never pay would remove the ability, and not mend it.
    affordable = int(game.rules[0]["sheets"]["max_energy"][: len(game.seats)].min())
    yield ladder(*path, "energy", now=ability.energy, end=max(ability.energy, affordable))
    if ability.range:
        yield (nearer := ladder(*path, "range", now=ability.range, end=0))
        *smaller, rarer = ladders
        yield together([*smaller[:1], rarer, nearer])


def _bonus_ladder(key: Key, terms: list[Any], way: int) -> Ladder:
    """It moves the largest term. A bonus against something is left alone, unless it is far out."""
    if key[-1] == "bonus" and not any(isinstance(term, int) for term in terms):
        terms = [0, *terms]
    terms = terms or [0]
    largest = max(terms, key=lambda term: abs(_total(term)) - _FAR_OUT * (" vs " in str(term)))
    now, place = _total(largest), terms.index(largest)
    end = max(now, 0) + _FAR_OUT if way > 0 else min(now, -_FAR_OUT * (key[-1] == "bonus"))

    def rung(amount: int) -> list[str]:
        term: int | str = amount
        if isinstance(largest, str):
            term = _NUMBER.sub(f"{amount:+}" if largest[0] in "+-" else str(amount), largest, 1)
        changed = [*terms[:place], term, *terms[place + 1 :]]
        return [setting(*key, to=changed if len(changed) > 1 else term)]

    return list(map(rung, steps_to(now, end)))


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
