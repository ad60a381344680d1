"""The types of what `export` returns. Each is a plain dict."""

from typing import Any

from typing_extensions import TypedDict


class ExportCheck(TypedDict):
    """How closely the exported graph agrees with torch."""

    onnxruntime: str  # the version that ran it
    positions: int  # that were compared
    largest_difference: float  # in any probability or value


class ExportStamp(TypedDict):
    """What the model file says of itself."""

    kind: str  # "onnx policy"
    format: int  # of the files' layout
    version: str  # of Salle
    game: str  # the name of the rules


class ExportOrigin(ExportStamp):
    """What the description file and the result share."""

    agent: str  # the name of the policy
    seed: int  # of the games that the sample positions come from
    opset: int  # the version of ONNX's operators
    ir_version: int  # the version of ONNX's file format
    check: ExportCheck | None  # None if onnxruntime is not installed


class ExportResult(ExportOrigin):
    """What `export` returns."""

    model: str  # the path of the ONNX file
    description: str  # the path of the JSON file that names the columns and actions
    samples: str  # the path of the NPZ file of sample positions
    bytes: int  # the size of the model
    columns: int  # the length of an observation
    actions: int  # the length of a mask
    rules: dict[str, Any]  # in full, as `load_game` takes them
