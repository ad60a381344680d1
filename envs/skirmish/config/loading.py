"""From the layers of a scenario file to settings, with a way to say which file is at fault."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from salle.envs.abilities.schema import with_amounts
from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.layers import FORMAT, Layer, merge
from salle.envs.files.text import plain
from salle.envs.files.validation import dotted, find_name, validate
from salle.envs.skirmish.config.abilities import Ability
from salle.envs.skirmish.config.schema import (
    EVERYONE,
    NOTHING,
    STANDARD,
    ScenarioSchema,
    bodily_among,
)
from salle.envs.skirmish.config.warbands import fielded

LIBRARY = "skirmish:library"

_READ_ELSEWHERE = ("format", "extends", "goals")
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
    "abilities",
    "builds",
)
_RESERVED = {"characters": (NOTHING, EVERYONE), "zones": (NOTHING,), "items": (NOTHING,)}
_ITEM_TABLES = {"weapon": "weapon", "armour": "armour", "armor": "armour", "mount": "mount"}
_REPLACEABLE = ("characters", "profiles", "items", "traits", "hazards", "attacks")
_AS_A_SKILL = 'A trait or gear adds to it with needs = ["{}"] and bonus = N.'
_MISPLACED = {  # the tables in which a key may be tried, the keys, and what to write instead
    ("characters profiles items traits", "stealth hide sneak"): _AS_A_SKILL.format("Stealth"),
    ("characters profiles items traits", "social"): _AS_A_SKILL.format("Social"),
    ("characters profiles", "gender sex"): "Put Male or Female among its keywords.",
    ("characters profiles", "peaceful"): "It is for a whole side, in [red] or [blue].",
    ("characters profiles", "alert calm"): 'Write starts = "alert" or "calm".',
    ("items", "concealed hidden"): "A character lists what it hides, in concealed = [...].",
    ("zones items", "bell objects"): "Write [objects.NAME], with a zone and perhaps bell = N.",
    ("characters profiles", "hidden"): "Write starts_hidden = true.",
    ("items", "ammo ammunition"): "Write uses = N.",
    ("hazards", "lingers lingering"): 'Add "Stay" to its trigger.',
    ("zones", "sound"): "It belongs to an entry of [edges].",
    ("red blue", "off_limits"): 'Each zone names the side, as in off_limits = "red".',
    ("traits", "keywords"): "A trait has grants, for its bearer, and adds, for attacks.",
}
_INSTEAD = {
    (table, key): f"unknown key. {advice}"
    for (tables, keys), advice in _MISPLACED.items()
    for table in tables.split()
    for key in keys.split()
}

Key = tuple[str, ...]  # the path to a value in a file


class Source:
    """A scenario's settings, and the layers that they came from."""

    def __init__(self, layers: list[Layer]):
        self._layers = layers
        self._older: dict[Key, list[str]] = {}  # for an entry, those of the layers under its own
        self._origins: dict[Key, Key] = {}  # of characters that a build has placed
        data: dict[str, Any] = {}
        for layer in layers:
            own = {key: value for key, value in layer.data.items() if key not in _READ_ELSEWHERE}
            if layer.label != "--set":
                own.setdefault("description", "")
            _check_layout(own, layer.label)
            own = self._respelt(own, data, layer.label)
            data = with_amounts(_laid_over(data, own), Ability, layer.label)
            self.settings = validate(ScenarioSchema, data, layer.label, also=_READ_ELSEWHERE)
        self.in_full = {"format": FORMAT, "extends": LIBRARY, **data}
        self.settings, self._origins = fielded(self)
        self.abilities = dict(self.settings.abilities)
        self.inline: dict[Key, str] = {}  # the name of each item's or trait's own ability
        for table in ("items", "traits"):
            for name, entry in getattr(self.settings, table).items():
                if entry.own_ability:
                    if plain(name) in map(plain, self.abilities):
                        problem = "its own ability takes its name, which another ability has."
                        raise self.error((table, name), problem)
                    self.abilities[name], self.inline[table, name] = entry.own_ability, name

    def key_of_ability(self, name: str) -> Key:
        return next((key for key in self.inline if key[1] == name), ("abilities", name))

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

    def is_in_library(self, table: str, name: str) -> bool:
        return name in self._layers[0].data.get(table, {})

    def where(self, key: Key) -> str:
        """`file: key`, for the last layer that sets the key, or failing that its table."""
        key = (*self._origins.get(key[:2], key[:2]), *key[2:])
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
        if plain(name) == NOTHING and what not in ("zone", "profile", "manner"):
            return "For nothing, write []."
        for table in ("items", "traits", "hazards", "attacks", "profiles"):
            if what not in ("zone", "manner") and plain(name) in map(
                plain, getattr(self.settings, table)
            ):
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


def _laid_over(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Key by key, but for the entries with `replace = true`, which they keep for printing."""
    data = merge(base, own)
    for table in _REPLACEABLE:
        for name, entry in own.get(table, {}).items():
            if entry.get("replace") is True:
                data[table][name] = entry
            elif entry.get("replace") is False and base.get(table, {}).get(name, {}).get("replace"):
                data[table][name]["replace"] = True
    for name, attack in own.get("attacks", {}).items():
        if "manners" not in attack and _drops_social(attack):
            data["attacks"][name].pop("manners", None)  # they went with the inherited keywords
    return data


def _drops_social(attack: dict[str, Any]) -> bool:
    """The entry has not been validated yet."""
    given = attack.get("keywords", "social")
    keywords = [str(each) for each in (given if isinstance(given, list) else [given])]
    return "social" not in map(plain, keywords) or bool(bodily_among(keywords))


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
            keys = entries if isinstance(entries, dict) else ()
            yield from (((table, k), _INSTEAD[table, k]) for k in keys if (table, k) in _INSTEAD)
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
            elif misplaced := [key for key in entry if (table, key) in _INSTEAD]:
                yield (table, name, misplaced[0]), _INSTEAD[table, misplaced[0]]
            elif (table, plain(str(name))) == ("profiles", STANDARD) and entry.get("replace"):
                yield (table, name, "replace"), "the standard profile can only be changed."
            elif unset := [key for key, value in entry.items() if value is None]:
                yield (table, name, unset[0]), "cannot be None. Leave the key out."
