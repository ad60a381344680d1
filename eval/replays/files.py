"""A replay's file, and the checks that tell a damaged one."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from salle.envs.display.presenter import Json, Tone, presenter_class
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs
from salle.envs.registry import FAMILIES
from salle.eval.replays.reading import frames
from salle.eval.replays.recording import FORMAT, KIND, VIEWERS

MAX_BYTES = 100_000_000

_Score = Annotated[float, Field(ge=0, le=1)] | None
_Told = list[tuple[Tone, str]]


class _Step(BaseModel):
    decision: int
    told: tuple[_Told | None, _Told | None, _Told]
    changes: tuple[Json | None, Json | None, Json]
    moves: list[tuple[Annotated[int, Field(ge=0, le=1)], str, str, str | None]]
    estimates: tuple[_Score, _Score]


class _Replay(BaseModel):
    version: str
    family: str
    game: str
    sides: tuple[str, str]
    players: tuple[str, str]
    note: str
    judge: str | None
    score: _Score
    seed: int
    row: Annotated[int, Field(ge=0, lt=2**63)]
    seats: list[int]
    actions: list[int]
    rules: Json
    setting: Json
    steps: Annotated[list[_Step], Field(min_length=1)]


def save_replay(path: str | Path, replay: Json, overwrite: bool = False) -> None:
    """Write a replay as JSON, with a checksum, so that an edited file will not load.

    Args:
        path: The file.
        replay: A replay from `record_replay` or `load_replay`.
        overwrite: Whether to replace a file that exists.

    Raises:
        InputError: The file cannot be written, or exists and `overwrite` is not set.
    """
    Outputs([Path(path)], overwrite).write({Path(path): replay_text(replay)})


def replay_text(replay: Json) -> str:
    """One entry a line, with a checksum of them all."""
    entries = replay | {"checksum": _checksum(replay)}
    lines = (f"{_compact(key)}: {_compact(value)}" for key, value in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load_replay(path: str | Path) -> Json:
    """Read and check a replay file.

    Args:
        path: The file.

    Returns:
        The replay as plain data, which the other functions of `salle.eval.replays` take.

    Raises:
        InputError: The file cannot be read, is not a replay, is damaged or edited, or comes from a
            newer Salle.
    """
    path = Path(path)
    replay = _read(path)
    if not isinstance(replay, dict) or replay.get("kind") != KIND:
        raise InputError(f"{path}: not a Salle replay.")
    if isinstance(replay.get("format"), int) and replay["format"] > FORMAT:
        raise InputError(
            f"{path}: a replay of format {replay['format']}, but this Salle reads only up to "
            f"{FORMAT}. It comes from a newer one."
        )
    checksum = replay.pop("checksum", None)
    if fault := _fault_in(replay, checksum):
        raise InputError(f"{path}: the replay is damaged: {fault}.")
    return replay


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', error)}).") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than any replay, at over {MAX_BYTES:,} bytes.")
    try:
        return json.loads(data, parse_float=_plain_number)  # a tool may write an index as 1.0
    except (ValueError, RecursionError):
        if KIND.encode() in data or not data.strip():
            problem = "the replay is damaged: it is cut short, or is no longer valid JSON"
            raise InputError(f"{path}: {problem}.") from None
        raise InputError(f"{path}: not a Salle replay.") from None


def _fault_in(replay: Json, checksum: Any) -> str | None:
    try:
        _Replay.model_validate(replay)
    except ValidationError as error:
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
    if replay.get("format") not in range(1, FORMAT + 1) or checksum != _checksum(replay):
        return "it has changed since it was saved, for its checksum does not match"
    if replay["family"] not in FAMILIES:
        return f"there is no game called {replay['family']!r}"
    try:
        for viewer in VIEWERS:
            for frame in frames(replay, viewer):
                presenter_class(replay["family"]).scene_in_words(replay["setting"], frame.scene)
    except (AttributeError, LookupError, TypeError, ValueError):
        return "its scenes do not fit together"
    return None


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _checksum(replay: Json) -> str:
    """It does not depend on the layout, nor on whether a tool has rewritten 1.0 as 1."""
    plain = json.loads(json.dumps(replay), parse_float=_plain_number)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def _plain_number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
