"""A scene as its difference from the one before. The viewer's patches.js reads the same form."""

from typing import Any


def difference(old: Any, new: Any) -> Any:
    """Tables, and lists of tables, give only the entries that changed. All else is replaced."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: difference(old[key], new[key]) for key in new if new[key] != old[key]}
    is_list = isinstance(old, list) and isinstance(new, list) and len(old) == len(new)
    if is_list and all(isinstance(entry, dict) for entry in new):
        return difference(*({str(at): entry for at, entry in enumerate(x)} for x in (old, new)))
    return new


def patched(old: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    if isinstance(old, list):
        return [patched(e, patch[str(at)]) if str(at) in patch else e for at, e in enumerate(old)]
    if isinstance(old, dict):
        return old | {key: patched(old.get(key), change) for key, change in patch.items()}
    return patch
