"""Changes to try on a rule set, in rising size."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from salle.envs.abilities.phrases import MOST_AMOUNT
from salle.envs.abilities.schema import MAX_USES, AbilityKeys

Settings = Sequence[str]  # each as KEY=VALUE, for --set
Ladder = Sequence[Settings]  # changes of one kind; each rung goes further than the one before

_MOST_RUNGS = 8
_FEW_USES = 4


def setting(*path: str, to: Any) -> str:
    """KEY=VALUE, as --set takes it."""
    is_word = isinstance(to, str) and to.isidentifier()
    return f"{dotted_key(path)}={to if is_word else json.dumps(to, ensure_ascii=False)}"


def dotted_key(path: Sequence[str]) -> str:
    keys = (f"'{key}'" if '"' in key else f'"{key}"' if {*key} & {*".='"} else key for key in path)
    return ".".join(keys)


def steps_to(now: Any, end: Any) -> list[Any]:
    """Evenly from a number to another, without the first. Whole numbers stay whole."""
    digits = None if isinstance(now, int) and isinstance(end, int) else 2
    shares = (rung / _MOST_RUNGS for rung in range(1, _MOST_RUNGS + 1))
    values = dict.fromkeys(round(now + share * (end - now), digits) for share in shares)
    return [value for value in values if value != now]


def ladder(*path: str, now: float, end: float) -> Ladder:
    return [[setting(*path, to=value)] for value in steps_to(now, end)]


def together(ladders: Sequence[Ladder]) -> Ladder:
    """All of them climbed at once, and at such speeds that they end together."""
    ladders = [each for each in ladders if each]
    rungs = max(map(len, ladders), default=0)
    return [
        [one for each in ladders for one in each[-(-rung * len(each) // rungs) - 1]]
        for rung in range(1, rungs + 1)
    ]


def fewer_uses(*path: str, now: int | None) -> Ladder:
    return ladder(*path, "uses", now=now or _FEW_USES + 1, end=1)


def ability_ladders(ability: AbilityKeys, path: Sequence[str], way: int) -> Iterator[Ladder]:
    """`way` is -1 to weaken it, and 1 to strengthen it. `path` leads to its keys."""
    for index, effect in enumerate(ability.effects):
        if effect.has_amount and effect.form != "wound self N":
            size, sign = abs(effect.amount), -1 if effect.amount < 0 else 1
            end = 1 if way < 0 else min(MOST_AMOUNT, 2 * size + 2)
            phrases = (str(effect._replace(amount=sign * each)) for each in steps_to(size, end))
            yield [
                [setting(*path, "do", to=[*ability.do[:index], each, *ability.do[index + 1 :]])]
                for each in phrases
            ]
    if way < 0:
        yield fewer_uses(*path, now=ability.uses)
    elif ability.uses:
        yield ladder(*path, "uses", now=ability.uses, end=min(MAX_USES, ability.uses + _FEW_USES))
