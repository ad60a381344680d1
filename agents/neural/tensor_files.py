"""Tensors with a JSON description, in safetensors files. Nothing is ever unpickled."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from salle.envs.errors import InputError
from salle.envs.files.output import write_atomically
from salle.version import VERSION

_KEY = "salle"
_HUGE = 1e12  # no training gives this, but a flipped bit does


def write_tensors(
    path: Path, kind: str, version: int, tensors: dict[str, Tensor], about: dict[str, Any]
) -> None:
    header = {"kind": kind, "format": version, "version": VERSION, **about}
    # They are cloned because safetensors refuses tied weights.
    stored = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    write_atomically(path, save(stored, {_KEY: json.dumps(header)}))


def read_tensors(path: Path, kind: str, version: int) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """A file of any format up to `version`. Bringing an earlier one up to date is the caller's."""
    try:
        # The default backend opens the path twice, and a run may replace the file in between.
        with safe_open(path, "pt", backend="pread") as file:
            about = json.loads((file.metadata() or {}).get(_KEY, "{}"))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.") from None
    except (SafetensorError, OSError, ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: damaged, or not a safetensors file ({error}). Salle never opens pickles, "
            "such as .pt and .zip models."
        ) from None
    found = about.get("kind") if isinstance(about, dict) else None
    if found != kind:
        raise InputError(f"{path}: {f'a {found}, ' if found else ''}not a Salle {kind}.")
    if about.get("format") not in range(1, version + 1):
        raise InputError(
            f"{path}: has format {about.get('format')!r}, from Salle {about.get('version')}. "
            f"Salle {VERSION} reads up to format {version}."
        )
    if not all((tensor.double().abs() < _HUGE).all() for tensor in tensors.values()):
        raise InputError(f"{path}: damaged: some of its weights are not numbers.")
    return tensors, about
