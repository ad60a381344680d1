"""What a designer has changed in the rules that they started from, and how to take each back."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from salle.envs.idle_overrides import Key, leaves, nested
from salle.envs.ladders import Ladder, dotted_key, ladder, setting, together

_NEW_ENTRY = 2  # the length of a key such as items.grenade


class Edit(NamedTuple):
    text: str  # such as "items.sword.bonus = 6"
    undone: dict[str, Any]  # the rules in full, without it
    way_back: Callable[[], Ladder]  # it loads rules, so it waits until it is wanted


def edits_between(
    old: Mapping[str, Any],
    new: Mapping[str, Any],
    counts: Callable[[Key], bool],
    value_in: Callable[[dict[str, Any], Key], Any],
) -> Iterator[Edit]:
    """Each changed key that `counts`, and the keys of one table together.

    `value_in` gives what some rules come to at a key, even if they leave it out.
    """
    before, after = leaves(old), leaves(new)
    tables: dict[Key, list[Key]] = defaultdict(list)
    for key, value in after.items():
        if before.get(key) != value and counts(key):
            tables[key[:-1]].append(key)

    def edit(keys: Sequence[Key]) -> Edit:
        kept = {
            key: before[key] if key in keys else value
            for key, value in after.items()
            if key not in keys or key in before
        }
        emptied: dict[Key, Any] = {key[:-1]: {} for key in keys if len(key) > 1}
        undone = nested(kept | emptied)
        text = " and ".join(shown_setting(key, after[key]) for key in keys)

        def way_back() -> Ladder:
            return together([way_to(key, after[key], value_in(undone, key)) for key in keys])

        return Edit(text, undone, way_back)

    for table, keys in tables.items():
        is_new = len(table) == _NEW_ENTRY and table[1] not in old.get(table[0], {})
        if is_new and table[0] in old:  # a ban shows what a whole new thing does
            continue
        yield from (edit([key]) for key in keys)
        if table and len(keys) > 1:
            yield edit(keys)


def way_to(key: Key, now: Any, end: Any) -> Ladder:
    """In steps if both are numbers."""
    if end is None:  # --set cannot take a key away
        return []
    if all(type(each) in (int, float) for each in (now, end)):
        return ladder(*key, now=now, end=end)
    return [[setting(*key, to=end)]]


def shown_setting(key: Key, value: Any) -> str:
    return f"{dotted_key(key)} = {json.dumps(value, ensure_ascii=False)}"
