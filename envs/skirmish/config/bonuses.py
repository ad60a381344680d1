"""Bonuses as a rule book writes them: 2, "+2 vs Soft", "-1 vs Non-Blind", "Armour 4"."""

import re
from typing import Any, NamedTuple

from salle.envs.files.text import plain

LARGEST = 50

_AMOUNT = r"(?P<sign>[+\-\u2212\u2013]?)\s*(?P<size>[0-9]{1,9})"
_NUMBER_FIRST = re.compile(rf"{_AMOUNT}(?:\s*(?:vs\.?|versus|against)\s+(?P<against>.+))?", re.I)
_NAME_FIRST = re.compile(rf"(?P<name>[^\W\d].*?)\s+{_AMOUNT}")
_NEGATED = re.compile(r"non[\s\-\u2010-\u2015]+(.+)", re.I)
_SEVERAL = re.compile(r"[,;/&+]|\s(and|or|vs)\s|\s[0-9]+$", re.I)


class Bonus(NamedTuple):
    amount: int
    against: str | None = None  # a keyword; None is "vs All"
    negated: bool = False
    name: str | None = None  # of a defence bonus that does not add to another of that name


def parse(given: Any, may_be_named: bool) -> Bonus:
    text = " ".join(str(given).split()) if type(given) in (int, str) else ""
    found = _NUMBER_FIRST.fullmatch(text) or (may_be_named and _NAME_FIRST.fullmatch(text))
    if not found or not text.isprintable():
        named = ', "Armour 4"' if may_be_named else ""
        raise ValueError(
            f'{given!r} is no bonus. Write a whole number{named}, "+2 vs Soft", or a list of those'
        )
    amount = int(found["size"]) * (1 if found["sign"] in ("", "+") else -1)
    if abs(amount) > LARGEST:
        raise ValueError(f"a bonus is from -{LARGEST} to {LARGEST}, not {amount}")
    against, name = found.groupdict().get("against"), found.groupdict().get("name")
    if _SEVERAL.search(against or name or ""):
        raise ValueError(f"{given!r} has several parts. Write a list, with one keyword in each")
    if name and amount < 0:
        return Bonus(amount)
    if against is None or plain(against) == "all":
        return Bonus(amount, name=name)
    negation = _NEGATED.fullmatch(against)
    return Bonus(amount, negation[1] if negation else against, bool(negation))


def parse_all(given: Any, may_be_named: bool = False) -> list[Bonus]:
    listed = given if isinstance(given, list) else [given]
    bonuses = [parse(each, may_be_named) for each in listed]
    plain_amounts = [bonus.amount for bonus in bonuses if not (bonus.against or bonus.name)]
    for sign in (1, -1):
        if (total := sum(max(0, sign * amount) for amount in plain_amounts)) > LARGEST:
            raise ValueError(f"bonuses add up to {sign * total}, and the most is {sign * LARGEST}")
    return bonuses
