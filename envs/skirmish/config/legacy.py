"""Keeps the meaning of a file that was written before there was stealth or social combat.

Such a file may have coined a name or a keyword that the library has taken since. It is known by
having none of the keys that came with those rules. What it meant is put into keys that say so, and
so lasts when the scenario is printed.
"""

from collections.abc import Iterator
from typing import Any

from salle.envs.files.layers import Layer
from salle.envs.files.text import plain

LATER_NAMES = {
    "profiles": ("thief", "courtier"),
    "items": ("finery", "livery", "towel", "jewel"),
    "traits": ("stealthy", "silver tongue", "orator", "watchful"),
    "attacks": ("prevent alarm", "distract", "social parry", "social surprise", "disguise"),
}

_FIRST_SCENARIOS = ("library", "alley", "docks", "gatehouse", "rooftops", "siege", "tavern")
_FIRST_LABELS = ("skirmish", *(f"skirmish:{name}" for name in _FIRST_SCENARIOS))
_OF_SHEETS = "concealed beat yells familiarity prefers counts_as generation species"
_LATER_IN_ENTRIES = {
    "characters": _OF_SHEETS,
    "profiles": _OF_SHEETS,
    "items": "social_defence conceal disguise",
    "traits": "social_defence",
    "attacks": "manners",
    "zones": "off_limits",
}
_LATER_IN_TABLES = {
    "red": "peaceful",
    "blue": "peaceful",
    "rulings": """attack_allies hide_bonus sneak_bonus hide_in_plain_sight small_bonus big_penalty
        steal_penalty alert_bonus alert_turns alert_torn_shirt fight_noise loud_noise social_defeat
        crowd_penalty appearance_modifier mismatch_penalty suspicion_penalty most_disguise""",
}
_LATER_VALUES = (
    ("characters", "starts", "calm"),
    ("profiles", "starts", "calm"),
    ("edges", "kind", "gap"),
)


def may_be_old(layers: list[Layer]) -> bool:
    """Whether the last layer is a file that, with all that it extends, has no later key."""
    own = [layer for layer in layers if layer.label not in _FIRST_LABELS]
    is_file = len(layers) > 1 and layers[-1].label not in ("--set", *_FIRST_LABELS)
    return is_file and not any(_has_later_key(layer.data) for layer in own)


def keep_meaning(
    own: dict[str, Any], base: dict[str, Any], layers: list[Layer], depth: int
) -> Iterator[tuple[tuple[str, str], str]]:
    """Add keys to `own`, which is the layer at `depth` spelt as in `base`. Yields the warnings."""
    for table, names in LATER_NAMES.items():
        for name, entry in _entries(own, table):
            older = base[table].get(name, {})
            if name not in names or "replace" in entry or not _is_whole(table, name, entry, layers):
                continue
            if not _is_in_any(layers[1:depth], table, name):
                own[table][name] = entry | {"replace": True}
                if lost := ", ".join(key for key in older if key not in entry):
                    problem = f"takes the place of the library's, and so lacks its {lost}."
                    fix = "Write replace = true if that is meant, or false to change the library's."
                    yield (table, name), f"{problem} {fix}"
    for name, entry in _entries(own, "attacks"):
        is_own = entry.get("replace") or "social" not in _words(base["attacks"].get(name, {}))
        if is_own and "social" in _words(entry):
            own["attacks"][name] = entry | {"manners": []}


def _is_whole(table: str, name: str, entry: dict[str, Any], layers: list[Layer]) -> bool:
    """Whether an entry could have been of any use with nothing under it."""
    if table != "attacks":
        return table != "items" or "kind" in entry
    return entry.get("standard") is True or any(
        plain(name) in _words(teacher, "teaches")
        for layer in layers
        for teachers in ("items", "traits")
        for _, teacher in _entries(layer.data, teachers)
    )


def _is_in_any(layers: list[Layer], table: str, name: str) -> bool:
    names = (other for layer in layers for other, _ in _entries(layer.data, table))
    return plain(name) in map(plain, names)


def _has_later_key(data: dict[str, Any]) -> bool:
    return (
        "objects" in data
        or any(
            isinstance(data.get(table), dict) and data[table].keys() & keys.split()
            for table, keys in _LATER_IN_TABLES.items()
        )
        or any(
            entry.keys() & keys.split()
            for table, keys in _LATER_IN_ENTRIES.items()
            for _, entry in _entries(data, table)
        )
        or any(
            value in _words(entry, key)
            for table, key, value in _LATER_VALUES
            for _, entry in _entries(data, table)
        )
    )


def _entries(data: dict[str, Any], table: str) -> list[tuple[str, dict[str, Any]]]:
    entries = data[table].items() if isinstance(data.get(table), dict) else ()
    return [(str(name), entry) for name, entry in entries if isinstance(entry, dict)]


def _words(entry: dict[str, Any], key: str = "keywords") -> list[str]:
    """The value has not been validated yet."""
    given = entry.get(key, [])
    return [plain(str(word)) for word in (given if isinstance(given, list) else [given])]
