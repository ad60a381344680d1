"""From the layers of a scenario file to settings, with a way to say which file is at fault."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.layers import FORMAT, Layer, merge
from salle.envs.files.text import plain
from salle.envs.files.validation import dotted, find_name, validate
from salle.envs.skirmish.settings import EVERYONE, NOTHING, Settings

LIBRARY = "skirmish:library"

_READ_ELSEWHERE = ("format", "extends")
_NAMED_TABLES = (
    "characters",
    "zones",
    "edges",
    "objects",
    "profiles",
    "items",
    "traits",
    "hazards",
    "attacks",
)
_RESERVED = {"characters": (NOTHING, EVERYONE), "zones": (NOTHING,), "items": (NOTHING,)}
_ITEM_TABLES = {"weapon": "weapon", "armour": "armour", "armor": "armour", "mount": "mount"}

Key = tuple[str, ...]  # the path to a value in a file


class Source:
    """A scenario's settings, and the layers that they came from."""

    def __init__(self, layers: list[Layer]):
        self._layers = layers
        self._older: dict[Key, list[str]] = {}  # for an entry, those of the layers under its own
        data: dict[str, Any] = {}
        for layer in layers:
            own = {key: value for key, value in layer.data.items() if key not in _READ_ELSEWHERE}
            if layer.label != "--set":
                own.setdefault("description", "")
            _check_layout(own, layer.label)
            data = merge(data, self._respelt(own, data, layer.label))
            self.settings = validate(Settings, data, layer.label, also=_READ_ELSEWHERE)
        self.in_full = {"format": FORMAT, "extends": LIBRARY, **data}

    def _respelt(self, own: dict[str, Any], base: dict[str, Any], label: str) -> dict[str, Any]:
        """`items.Great-Axe` changes the great axe, and does not make a second item."""
        for table in _NAMED_TABLES:
            if isinstance(own.get(table), dict):
                older = base.get(table, {})
                own[table] = entries = _spelt_as(older, own[table], label, (table,))
                names = list(older)
                for name, entry in entries.items():
                    self._older.setdefault((table, name), names)
                    if isinstance(entry, dict) and isinstance(entry.get("slots"), dict):
                        known, key = older.get(name, {}).get("slots", ()), (table, name, "slots")
                        slots = _spelt_as(known, entry["slots"], label, key)
                        entries[name] = entry | {"slots": slots}
        return own

    def where(self, key: Key) -> str:
        """`file: key`, for the last layer that sets the key, or failing that its table."""
        for length in range(len(key), 0, -1):
            for layer in reversed(self._layers):
                table: Any = layer.data
                for part in key[:length]:
                    entries = table.items() if isinstance(table, dict) else ()
                    table = next((v for k, v in entries if plain(str(k)) == plain(part)), None)
                if table is not None and (length == len(key) or layer is not self._layers[0]):
                    return f"{layer.label}: {dotted(key)}"
        return f"{self._layers[-1].label}: {dotted(key)}"

    def error(self, key: Key, problem: str) -> InputError:
        """For a fault of the whole scenario, which the library by itself never has."""
        return InputError(f"{self.where(key).replace(LIBRARY, self._layers[-1].label)}: {problem}")

    def warn(self, key: Key, problem: str) -> None:
        warnings.warn(f"{self.where(key)}: {problem}", RulesWarning, stacklevel=2)

    def find(self, key: Key, what: str, name: str, known: Iterable[str]) -> str:
        known = list(known)
        if name in known:
            return name
        if plain(name) not in map(plain, known) and (hint := self._hint(what, name)):
            raise InputError(f"{self.where(key)}: unknown {what} '{name}'. {hint}")
        return find_name(self.where(key), what, name, known)

    def _hint(self, what: str, name: str) -> str | None:
        """For an unknown name that is no misspelling."""
        if "," in name:
            return "Several names go in a list, each in its own quotes."
        if plain(name) == NOTHING and what not in ("zone", "profile"):
            return "For nothing, write []."
        for table in ("items", "traits", "hazards", "attacks", "profiles"):
            if what != "zone" and plain(name) in map(plain, getattr(self.settings, table)):
                return f"That is one of the [{table}]."
        return None

    def check_limit(self, key: Key, what: str, count: int, most: int) -> None:
        if count > most:
            raise self.error(key, f"there are {count} {what}, and the most is {most}.")

    def warn_of_misspelt(self, table: str, used: Iterable[str]) -> None:
        """A misspelt name makes a new entry that nothing uses, where an old one was to change."""
        used = set(used)
        for name in getattr(self.settings, table):
            older = () if name in used else self._older.get((table, name), ())
            if guess := nearest(name, older, cutoff=0.75):
                self.warn((table, name), f"is new, and nothing uses it. Did you mean '{guess}'?")


def _spelt_as(known: Iterable[str], table: dict[str, Any], label: str, key: Key) -> dict[str, Any]:
    spellings = {plain(str(name)): name for name in known}
    entries: dict[str, Any] = {}
    for given, entry in table.items():
        name = spellings.setdefault(plain(str(given)), given)
        if name in entries:
            raise InputError(f"{label}: {dotted([*key, given])}: is given twice.")
        entries[name] = entry
    return entries


def _check_layout(data: dict[str, Any], label: str) -> None:
    for key, problem in _slips_of_layout(data):
        raise InputError(f"{label}: {dotted(key)}: {problem}")


def _slips_of_layout(data: dict[str, Any]) -> Iterator[tuple[Key, str]]:
    """The mistakes for which "unknown key" or "must be a table" would not show the way."""
    for table, entries in data.items():
        if kind := _ITEM_TABLES.get(str(table).removesuffix("s")):
            yield (table,), f'unknown key. Write [items.NAME], with kind = "{kind}".'
        if table not in _NAMED_TABLES:
            continue
        form = f"Write each entry as [{table}.NAME], in single brackets, with its keys below."
        if not isinstance(entries, dict):
            yield (table,), f"must be a table. {form}"
            continue
        for name, entry in entries.items():
            if not isinstance(entry, dict):
                yield (table, name), f"must be a table. {form}"
            elif plain(str(name)) in _RESERVED.get(table, ()):
                yield (table, name), "this word has a meaning in objectives. Choose another name."
            elif table == "traits" and "keywords" in entry:
                problem = "unknown key. A trait has grants, for its bearer, and adds, for attacks."
                yield (table, name, "keywords"), problem
            elif unset := [key for key, value in entry.items() if value is None]:
                yield (table, name, unset[0]), "cannot be None. Leave the key out."
