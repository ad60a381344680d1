"""Pydantic models for designers' files, with errors in a designer's words."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from salle.envs.errors import InputError, nearest, suggest
from salle.envs.files.text import plain

MAX_NAME = 80

Model = TypeVar("Model", bound=BaseModel)

_KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "string": "text",
    "array": "a list",
    "object": "a table",
}


class TomlTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


def whole(low: int, high: int, description: str | None = None, **options: Any) -> Any:
    return Field(ge=low, le=high, description=description, **options)


def _check_name(name: str) -> str:
    name = " ".join(name.split())
    shown = name.replace("\u200c", "").replace("\u200d", "")  # joiners, as in Persian and emoji
    if not (shown and len(name) <= MAX_NAME and shown.isprintable()):
        raise ValueError(f"a name has 1 to {MAX_NAME} printable characters")
    return name


Name = Annotated[str, AfterValidator(_check_name)]
Names = Annotated[list[Name], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


def loosely(*words: str, **synonyms: str) -> BeforeValidator:
    """Accept the words of a `Literal` in any letter case, with or without spaces and hyphens."""
    by_plain = {plain(word): word for word in words} | synonyms
    return BeforeValidator(
        lambda given: by_plain.get(plain(given), given) if isinstance(given, str) else given
    )


def find_name(where: str, what: str, name: str, known: Sequence[str]) -> str:
    """The known name that `name` spells, exactly or failing that loosely."""
    if name in known:
        return name
    alike = [option for option in known if plain(option) == plain(name)]
    if len(alike) != 1:
        raise InputError(f"{where}: unknown {what} '{name}'. {suggest(name, known)}")
    return alike[0]


def validate(model: type[Model], data: Any, where: str, also: Sequence[str] = ()) -> Model:
    """Validate, or raise one `InputError`. `also` are top-level keys that are read elsewhere."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # A misspelt key also shows up as a missing one; the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    path = [key for key in error["loc"] if key != "[key]"]
    schema = model.model_json_schema()
    schema["properties"] = {key: {"type": "string"} for key in also} | schema["properties"]
    if error["type"] == "extra_forbidden":
        allowed = list(_schema_at(schema, path[:-1])["properties"])
        problem = "unknown key. " + _suggest_key(path, allowed, schema)
    elif error["type"] == "missing":
        problem = f"missing. It must be {_allowed(_schema_at(schema, path))}."
        problem += _suggest_entry(path[:-1], data)
    elif error["type"] == "value_error":
        problem = f"{error['ctx']['error']}."
    elif error["type"] == "literal_error":
        given = str(error["input"])
        problem = f"'{given}' is unknown. {suggest(given, _schema_at(schema, path)['enum'])}"
    else:
        problem = f"must be {_allowed(_schema_at(schema, path))}, not {_shown(error['input'])}."
    raise InputError(": ".join(filter(None, [where, dotted(path), problem])))


def dotted(path: Sequence[str | int]) -> str:
    keys = [str(key) for key in path if not isinstance(key, int)]
    return ".".join(key if re.fullmatch(r"[\w-]+", key) else f'"{key}"' for key in keys)


def _suggest_key(path: Sequence[str | int], allowed: list[str], root: dict[str, Any]) -> str:
    """After a misspelling, the likeliest slip is the right key in the wrong table."""
    key = str(path[-1])
    homes = [
        f"in [{name}]"
        for name in root["properties"]
        if key in _schema_at(root, [name]).get("properties", {})
    ]
    if len(path) > 2 and len(homes) > 1:  # a common key, so its home is anyone's guess
        homes = []
    if key in root["properties"]:
        homes = ["at the top, above the first [table]"]
    return (f"It belongs {homes[0]}. " if homes else "") + suggest("" if homes else key, allowed)


def _suggest_entry(path: Sequence[str | int], data: Any) -> str:
    """An incomplete new entry is often an old one misspelt."""
    if len(path) != 2 or not isinstance(data.get(path[0]), Mapping):
        return ""
    guess = nearest(str(path[1]), set(data[path[0]]) - {path[1]}, cutoff=0.6)
    return f" Or did you mean '{guess}'?" if guess else ""


def _schema_at(root: dict[str, Any], path: Sequence[str | int]) -> dict[str, Any]:
    def resolved(schema: dict[str, Any]) -> dict[str, Any]:
        schema = schema.get("anyOf", schema.get("allOf", [schema]))[0]
        return dict(root["$defs"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema)

    schema = root
    for key in path:
        inner = schema.get("items") or schema.get("properties", {}).get(key)
        schema = resolved(inner or schema["additionalProperties"])
    return schema


def _allowed(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "one of " + ", ".join(schema["enum"])
    kind = _KINDS[schema["type"]]
    if "minimum" in schema:
        return f"{kind} from {schema['minimum']} to {schema['maximum']}"
    fewest, most = schema.get("minItems", 0), schema.get("maxItems")
    if most is not None:
        return f"{kind} of {most if fewest == most else f'{fewest} to {most}'} entries"
    return kind


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "a table" if isinstance(value, Mapping) else repr(value)[:MAX_NAME]


def limits_of(model: type[BaseModel], key: str) -> tuple[int, int]:
    """The least and the most of a key that was declared by `whole`."""
    least, most = model.model_fields[key].metadata
    return least.ge, most.le
