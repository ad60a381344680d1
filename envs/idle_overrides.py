"""Finding the overrides that change nothing in play, by building the rules again without each."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.layers import Layer, merge
from salle.envs.files.text import plain
from salle.envs.files.validation import dotted
from salle.envs.game import Game

Key = tuple[str, ...]
Values = Mapping[Key, Any]

LABEL = "--set"
_MOST_REBUILDS = 24  # with more keys than this, whole tables are left out at a time
_MOST_NAMED = 8


def leaves(table: Mapping[str, Any], path: Key = ()) -> dict[Key, Any]:
    """The values of nested tables, each by its whole key."""
    found: dict[Key, Any] = {}
    for name, value in table.items():
        key = (*path, str(name))
        found |= leaves(value, key) if isinstance(value, Mapping) and value else {key: value}
    return found


def nested(values: Values) -> dict[str, Any]:
    tables = (reduce(lambda inner, name: {name: inner}, key[::-1], values[key]) for key in values)
    return reduce(merge, tables, {})


def is_about(note: str, key: Key) -> bool:
    """Whether a loader's warning names this override, a part of it, or a table that it is in."""
    label, _, rest = note.partition(": ")
    named, own = (plain(each.replace('"', "")) + "." for each in (rest.split(": ")[0], dotted(key)))
    return label == LABEL and (named.startswith(own) or own.startswith(named))


class Overridden:
    """A game, with its overrides and the means to build it with others."""

    def __init__(
        self,
        game: Game,
        values: Values,
        build: Callable[[Layer], Game],
        are_alike: Callable[[Game, Game], bool],
    ):
        self._are_alike = are_alike
        self._game, self._values, self._build = game, values, build

    def idle(self) -> dict[Key, str]:
        """A message for each override that changes nothing, unless it repeats the present value."""
        with warnings.catch_warnings(action="ignore", category=RulesWarning):
            return {
                key: f"{LABEL}: {dotted(table)}: has no effect{cause}"
                for table, without in self._dispensable()
                if (cause := self._cause(table, without)) and not self._answers_a_warning(table)
                for key in self._within(table)
            }

    def _dispensable(self) -> Iterator[tuple[Key, Game]]:
        """The keys or tables without which the engine's record is the same, and those rules."""
        keys = [key for key in self._values if key[0] not in ("goals", "costs")]
        keys = [key for key in keys if key[-1] not in self._game.shown_keys]
        while len(keys) > _MOST_REBUILDS and (depth := max(map(len, keys)) - 1):
            keys = list(dict.fromkeys(key[:depth] for key in keys))
        tried: set[Key] = set()
        for key in keys:
            # A new entry is not valid without some of its keys, so then all of it is left out.
            for table in (key[:depth] for depth in range(len(key), 0, -1)):
                if table in tried:
                    break
                if without := self._rebuilt(self._outside(table)):
                    tried.add(table)
                    if self._are_alike(without, self._game):
                        yield table, without
                    break

    def _cause(self, key: Key, without: Game) -> str | None:
        """None if there is nothing wrong: it gives a name, or says what is so already."""
        game, before = self._game, _spelt_out(without)
        if _spelt_out(game) == before or game.entries_in_play() != without.entries_in_play():
            return None
        in_play = game.entries_in_play().get(key[0])
        if key[1:] and in_play is not None and plain(key[1]) not in map(plain, in_play):
            guess = nearest(key[1], in_play, cutoff=0.7)
            hint = f"Did you mean '{guess}'?" if guess else f"In play: {_listed(in_play)}."
            return f", since nothing in {game.name} uses '{key[1]}'. {hint}"
        if self._is_read(key) or self._may_be_inherited(key, before):
            return None
        alike = [each for each in leaves(game.settings) if each[1:] and each[-1] == key[-1]]
        others = [dotted(each[:-1]) for each in alike if _plain(each) != _plain(key)]
        hint = f" It is also set in {_listed(others)}." if 0 < len(others) <= _MOST_NAMED else ""
        return f" in {game.name}, where it is overridden or nothing needs it.{hint}"

    def _is_read(self, key: Key) -> bool:
        """Whether another number there would change the record, so that this one is in force."""
        value = self._values.get(key)
        if not isinstance(value, int | float):
            return False
        others = [not value] if isinstance(value, bool) else [value + 1, value - 1]
        games = (self._rebuilt({**self._values, key: other}) for other in others)
        return any(game and not self._are_alike(game, self._game) for game in games)

    def _may_be_inherited(self, key: Key, before: Values) -> bool:
        """Whether a word or a list, where the rules gave none, is that of another table."""
        value = self._values.get(key)
        if isinstance(value, int | float) or before.get(key := _plain(key)) is not None:
            return False
        value = _spelt_out(self._game).get(key)
        return any(each[-1] == key[-1] and before[each] == value for each in before)

    def _answers_a_warning(self, table: Key) -> bool:
        """Whether it says what was meant, as `manners = []` does, where the loader would ask."""
        return bool(self._warnings(self._outside(table)) - self._warnings(self._values))

    def _warnings(self, values: Values) -> set[str]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            self._rebuilt(values)
        return {str(each.message) for each in caught}

    def _outside(self, table: Key) -> Values:
        return {key: value for key, value in self._values.items() if key[: len(table)] != table}

    def _within(self, table: Key) -> list[Key]:
        return [key for key in self._values if key[: len(table)] == table]

    def _rebuilt(self, values: Values) -> Game | None:
        with suppress(InputError):
            return self._build(Layer(LABEL, Path(), nested(values)))
        return None


def _spelt_out(game: Game) -> dict[Key, Any]:
    """The settings with their defaults, whatever the spelling."""
    values = leaves(game.parsed.model_dump())
    return {_plain(key): _plain(value) for key, value in values.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    return plain(value) if isinstance(value, str) else value


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def superseded(given: Sequence[Layer], values: Values) -> dict[Key, str]:
    """A message for each key that was given one value, and then another."""
    return {
        key: f"{LABEL}: {dotted(key)}: is given twice, and only the last value counts."
        for layer in given
        for key, value in leaves(layer.data).items()
        if values.get(key, value) != value
    }
