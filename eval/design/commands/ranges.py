"""A setting with the values that it may take, as `sweep` and `tune` are given it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.registry import variant
from salle.eval.design.commands.options import as_texts

SettingRanges = Mapping[str, Any] | Sequence[str] | str

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?|[-+]?\.\d+)\s*"
_SPAN = re.compile(rf"{_NUMBER}\.\.{_NUMBER}")
_KEY = re.compile(r"""((?:"[^"]*"|'[^']*'|[^=])+)=(.*)""", re.DOTALL)
_VALUE = re.compile(r"""(?:"[^"]*"|\[[^\]]*\]|\{[^}]*\}|[^,])+""")
_MOST_STEPS = 100  # whole numbers in a span that is to be listed


class SettingRange(NamedTuple):
    key: str
    values: Sequence[str] = ()  # each as --set takes it
    span: tuple[float, float] | None = None  # or else all from one number to another

    @property
    def is_whole(self) -> bool:
        return bool(self.span) and all(isinstance(end, int) for end in self.span or ())

    @property
    def ends(self) -> Sequence[str]:
        return list(map(str, self.span)) if self.span else self.values

    def listed(self) -> Sequence[str]:
        if not self.span:
            return self.values
        if not self.is_whole or self.span[1] - self.span[0] >= _MOST_STEPS:
            raise InputError(f"{self.key}: list the values to try, with commas between them.")
        return list(map(str, range(int(self.span[0]), int(self.span[1]) + 1)))

    def at(self, value: Any) -> str:
        return f"{self.key}={value}"


def read_ranges(game: Game, given: SettingRanges) -> list[SettingRange]:
    """From KEY=a,b,c and KEY=least..most, or a mapping to such texts or to lists of values."""
    if isinstance(given, Mapping):
        ranges = [_range(key, values) for key, values in given.items()]
    else:
        ranges = [_range(*_split(text)) for text in as_texts(given, "The settings to vary")]
    if not ranges or len({each.key for each in ranges}) < len(ranges):
        raise InputError("Name one or more settings to vary, each of them once.")
    for each in ranges:
        for value in each.ends:
            variant(game, [each.at(value)])
    return ranges


def _split(text: str) -> tuple[str, str]:
    if not (found := _KEY.fullmatch(text)):
        raise InputError(f"Expected KEY=a,b,c or KEY=least..most, not '{text}'.")
    return found[1].strip(), found[2]


def _range(key: str, values: Any) -> SettingRange:
    if isinstance(values, Mapping) or not isinstance(values, Iterable):
        listed = []
    elif not isinstance(values, str):
        listed = [json.dumps(value, default=lambda number: number.item()) for value in values]
    elif found := _SPAN.fullmatch(values):
        least, most = (float(end) if "." in end else int(end) for end in found.groups())
        if least >= most:
            raise InputError(f"{key}: in {values}, the first number must be the smaller.")
        return SettingRange(key, span=(least, most))
    else:
        listed = [value.strip() for value in _VALUE.findall(values) if value.strip()]
    if len(set(listed)) < 2:
        raise InputError(f"{key}: give two or more values, as a,b,c or as least..most.")
    return SettingRange(key, list(dict.fromkeys(listed)))
