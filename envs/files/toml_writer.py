"""Rules as commented TOML, for a designer to start from."""

from collections.abc import Mapping
from typing import Any, get_args

import tomlkit
from pydantic import BaseModel

from salle.envs.files.goals import Goals


def to_toml(data: Mapping[str, Any], model: type[BaseModel]) -> str:
    document = tomlkit.document()
    _fill(document, data, model)
    return tomlkit.dumps(document)


def _model_of(key: str, field: Any, parent: Any) -> Any:
    if field:
        return field.annotation
    if parent is None or not (get_args(parent) or key == "goals"):
        return None
    return Goals if key == "goals" and not get_args(parent) else get_args(parent)[-1]


def _fill(table: Any, data: Mapping[str, Any], model: Any) -> None:
    """`model` is the table's model, or the type of a dict of models."""
    fields = getattr(model, "model_fields", None)
    for key, value in sorted(data.items(), key=lambda entry: isinstance(entry[1], Mapping)):
        field = fields.get(key) if fields else None
        if isinstance(value, Mapping):
            item: Any = tomlkit.table()
            _fill(item, value, _model_of(key, field, model))
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            item = tomlkit.array()
            item.extend(value)
            item.multiline(True)
        else:
            item = tomlkit.item(value)
            if field and field.description:
                item.comment(field.description)
        table.add(key, item)
