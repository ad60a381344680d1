"""From the layers of a scenario file to settings, with a way to say which file is at fault."""

import warnings
from collections.abc import Iterable
from typing import Any

from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.layers import FORMAT, Layer, merge
from salle.envs.files.text import plain
from salle.envs.files.validation import dotted, find_name, validate
from salle.envs.skirmish.settings import Settings

LIBRARY = "skirmish:library"

_READ_ELSEWHERE = ("format", "extends")
_NAMED_TABLES = (
    "characters",
    "zones",
    "edges",
    "profiles",
    "items",
    "traits",
    "hazards",
    "attacks",
)

Key = tuple[str, ...]  # the path to a value in a file


class Source:
    """A scenario's settings, and the layers that they came from."""

    def __init__(self, layers: list[Layer]):
        self._layers = layers
        data: dict[str, Any] = {}
        for layer in layers:
            own = {key: value for key, value in layer.data.items() if key not in _READ_ELSEWHERE}
            if layer.label != "--set":
                own.setdefault("description", "")
            data = merge(data, self._respelt(own, data, layer.label))
            self.settings = validate(Settings, data, layer.label, also=_READ_ELSEWHERE)
        self.in_full = {"format": FORMAT, "extends": LIBRARY, **data}

    @staticmethod
    def _respelt(own: dict[str, Any], base: dict[str, Any], label: str) -> dict[str, Any]:
        """`items.Great-Axe` changes the great axe, and does not make a second item."""
        for table in _NAMED_TABLES:
            if isinstance(own.get(table), dict):
                spellings = {plain(name): name for name in base.get(table, {})}
                entries: dict[str, Any] = {}
                for given, entry in own[table].items():
                    name = spellings.setdefault(plain(str(given)), given)
                    if name in entries:
                        raise InputError(f"{label}: {dotted([table, given])}: is given twice.")
                    entries[name] = entry
                own[table] = entries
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
        return name if name in known else find_name(self.where(key), what, name, known)

    def check_limit(self, key: Key, what: str, count: int, most: int) -> None:
        if count > most:
            raise self.error(key, f"there are {count} {what}, and the most is {most}.")

    def warn_of_misspelt(self, table: str, used: Iterable[str]) -> None:
        """A misspelt name makes a new entry that nothing uses, where an old one was to change."""
        names, used = list(getattr(self.settings, table)), set(used)
        for index, name in enumerate(names):
            is_idle = name not in used and name not in self._layers[0].data[table]
            if is_idle and (guess := nearest(name, names[:index], cutoff=0.75)):
                self.warn((table, name), f"is new, and nothing uses it. Did you mean '{guess}'?")
