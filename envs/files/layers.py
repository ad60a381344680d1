"""A rule set is a stack of layers: a built-in game, the files that extend it, then overrides."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from salle.envs.errors import InputError, suggest
from salle.envs.files.text import read_text
from salle.envs.files.workbooks import WORKBOOK_SUFFIXES

FORMAT = 1
MAX_DEPTH = 16
MAX_ENTRIES = 1000  # in one table or list
DEFAULT_BASE = "duel"

Overrides = Mapping[str, Any] | Iterable[str]

_SKIRMISH_TABLES = ("zones", "characters", "edges", "red", "blue", "profiles", "traits", "hazards")
_ODD_SPACES = re.compile(r"[\u00a0\u2007\u202f]")
_KEY_PART = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|([^."'=][^.=]*?))\s*([.=])""")


class Layer(NamedTuple):
    label: str  # how messages name it
    folder: Path  # what the paths in it are relative to
    data: dict[str, Any]


def read_layers(
    source: str | Path | Mapping[str, Any],
    built_in: Mapping[str, Path],
    generate: Callable[[str], dict[str, Any] | None],
) -> list[Layer]:
    """The layers of a game, a file or a file's contents. The first is a family's own file.

    `generate` gives the contents for the name of a generated game, and None for any other text.
    """
    layers: list[Layer] = []
    seen: set[Path] = set()
    while True:
        if isinstance(source, Mapping):
            layer = Layer("rules", Path(), {"format": FORMAT, **_as_toml(source)})
        elif isinstance(source, str) and (data := _generated(source, generate, layers)):
            layer = Layer(source, Path(), {"format": FORMAT, **_as_toml(data)})
        else:
            path, label = _locate(source, built_in, layers[0] if layers else None)
            data = _as_toml(_read_own(path)) if label in built_in else read_toml(path)
            layer = Layer(label, path.parent, data)
            if path.resolve() in seen:
                raise InputError(f"{layers[0].label}: extends: '{source}' leads round in a circle.")
            seen.add(path.resolve())
        _check_format(layer)
        _check_sizes(layer)
        layers.insert(0, layer)
        if layer.label in built_in and "extends" not in layer.data:
            return layers
        if len(layers) > MAX_DEPTH:
            raise InputError(f"{layers[-1].label}: extends: more than {MAX_DEPTH} files deep.")
        _check_base_is_named(layer)
        source = layer.data.pop("extends", DEFAULT_BASE)
        if not isinstance(source, str):
            raise InputError(f"{layer.label}: extends: must be a game's name or a path, in quotes.")


def _generated(
    name: str, generate: Callable[[str], dict[str, Any] | None], above: list[Layer]
) -> dict[str, Any] | None:
    try:
        return generate(name)
    except InputError as error:
        where = f"{above[0].label}: extends: " if above else ""
        raise InputError(f"{where}{error}") from None


def _check_sizes(layer: Layer) -> None:
    """Before validation, which would take many seconds over a huge table."""
    waiting: list[tuple[str, Any]] = [("", layer.data)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict | list) and len(value) > MAX_ENTRIES:
            where = ": ".join(filter(None, [layer.label, key[:100]]))
            raise InputError(f"{where}: has {len(value):,} entries; the limit is {MAX_ENTRIES:,}.")
        if isinstance(value, dict):
            waiting += [(f"{key[:100]}.{name}".lstrip("."), each) for name, each in value.items()]
        elif isinstance(value, list):
            waiting += [(key, each) for each in value]


def _check_base_is_named(layer: Layer) -> None:
    tables = [key for key in layer.data if key in _SKIRMISH_TABLES]
    if tables and "extends" not in layer.data:
        raise InputError(
            f"{layer.label}: extends: missing, and [{tables[0]}] is for a skirmish. Above the "
            'first [table], write extends = "skirmish:library" for a new map, or '
            'extends = "skirmish:NAME" to change a shipped scenario.'
        )


def _locate(source: str | Path, built_in: Mapping[str, Path], by: Layer | None) -> tuple[Path, str]:
    if isinstance(source, str) and source in built_in:
        return built_in[source], source
    path = by.folder / source if by else Path(source)
    where = f"{by.label}: extends: " if by else ""
    if _is_file(path / "rules.toml"):
        raise InputError(f"{where}{path} is a folder. Did you mean '{path / 'rules.toml'}'?")
    if path.suffix.lower() in (".csv", ".tsv", *WORKBOOK_SUFFIXES):
        raise InputError(
            f'{where}{path} is a table, not rules. Name it in a file: deck = "{source}"'
        )
    if not path.suffix and "/" not in str(source) and not _is_file(path):
        raise InputError(
            f"{where}'{source}' is neither a built-in game nor a file. "
            + suggest(str(source), built_in)
        )
    if by and not _is_file(path):
        raise InputError(f"{where}{path}: there is no such file.")
    return path, str(path) if str(path) not in built_in else f"./{path}"


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


@cache
def _read_own(path: Path) -> dict[str, Any]:
    """Callers must copy it. Salle's own files are UTF-8, so they need not wait for a detector."""
    return _parse(path, path.read_text("utf-8"))


def read_toml(path: Path) -> dict[str, Any]:
    return _parse(path, read_text(path))


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip()[:100] if found else ""
        hint = (
            ' Text goes in straight quotes: "like this".' if "Invalid value" in str(error) else ""
        )
        if _ODD_SPACES.search(line):
            hint = " The line has a no-break space. Type an ordinary one."
        shown = f": {line!r}" if line else ""
        raise InputError(f"{path}: not valid TOML: {error}{shown}.{hint}") from None


def _check_format(layer: Layer) -> None:
    version = layer.data.pop("format", None)
    if version is None:
        raise InputError(f"{layer.label}: format: missing. Start the file with: format = {FORMAT}")
    if type(version) is not int or version != FORMAT:
        newer = type(version) is int and version > FORMAT
        hint = " The file needs a newer Salle." if newer else ""
        hint = " Write it without quotes." if version == str(FORMAT) else hint
        raise InputError(f"{layer.label}: format: must be {FORMAT}, not {version!r}.{hint}")


def override_layer(overrides: Overrides) -> Layer:
    """The layer made by `KEY=VALUE` texts, or by a mapping from dotted keys to values."""
    data: dict[str, Any] = {}
    if isinstance(overrides, Mapping):
        pairs = [(_split(f"{key}=")[0], _as_toml(value)) for key, value in overrides.items()]
    else:
        texts = [overrides] if isinstance(overrides, str) else overrides
        pairs = [(keys, typed_value(text)) for keys, text in map(_split, texts)]
    for keys, value in pairs:
        if keys[0] in ("format", "extends"):
            raise InputError(f"--set: {keys[0]}: can only be given in a file.")
        for key in reversed(keys):
            value = {key: value}
        data = merge(data, value)
    return Layer("--set", Path(), data)


def _split(text: str) -> tuple[list[str], str]:
    keys, position = [], 0
    while part := _KEY_PART.match(text, position):
        keys.append(part[1] or part[2] or part[3])
        position = part.end()
        if part[4] == "=":
            return keys, text[position:].strip()
    raise InputError(f"--set: expected KEY=VALUE, such as fighter.hit_points=20, not '{text}'.")


def typed_value(text: str) -> Any:
    """A TOML value. Shells eat quotes, so a bare word, or a list of them, is taken as text."""
    try:
        [value] = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        if text.startswith("[") and text.endswith("]"):
            return [item.strip() for item in text[1:-1].split(",")]
        return {"true": True, "false": False}.get(text.lower(), text)
    return value


def _as_toml(value: Any) -> Any:
    """Python's and NumPy's near relations of the types that a file can hold."""
    if isinstance(value, Mapping):
        return {key: _as_toml(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_toml(inner) for inner in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return str(value) if isinstance(value, Path) else value


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key; any other value replaces the old one."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_tables else value
    return merged


def blame(layers: list[Layer], *dotted_keys: str) -> str:
    """`file: key` for the last layer that sets one of the keys."""
    for layer in reversed(layers):
        for dotted in dotted_keys:
            table: Any = layer.data
            for key in dotted.split("."):
                table = table.get(key) if isinstance(table, Mapping) else None
            if table is not None:
                return f"{layer.label}: {dotted}"
    return f"{layers[-1].label}: {dotted_keys[0]}"
