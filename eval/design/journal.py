"""The finished stages of a study, kept so that an interrupted one can carry on."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError
from salle.envs.storage import write_atomically
from salle.eval.design.allowance import Allowance

FORMAT = 1


class Journal:
    """Results are plain data. Without a path, nothing is kept."""

    def __init__(self, path: Path | None = None, subject: str = ""):
        """Stages that were kept for another `subject`, such as an earlier policy, are dropped."""
        self._path, self._subject = path, subject
        self._stages: dict[str, dict[str, Any]] = _read(path, subject) if path else {}

    def stage(self, name: str, allowance: Allowance, work: Callable[[Allowance], Any]) -> Any:
        if name in self._stages:
            allowance.deduct(self._stages[name]["spent"])
        else:
            result = json.loads(json.dumps(work(allowance)))
            self._stages[name] = {"result": result, "spent": allowance.spent}
            if self._path:
                kept = {"format": FORMAT, "subject": self._subject, "stages": self._stages}
                write_atomically(self._path, json.dumps(kept))
        return self._stages[name]["result"]


def _read(path: Path, subject: str) -> dict[str, dict[str, Any]]:
    if not path.exists():
        return {}
    try:
        kept = json.loads(path.read_bytes())
        if kept["format"] != FORMAT:
            raise ValueError(f"format {kept['format']}")
        stages = {
            name: {"result": stage["result"], "spent": float(stage["spent"])}
            for name, stage in kept["stages"].items()
        }
        return stages if kept["subject"] == subject else {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{path}: damaged, or from a newer Salle. Delete it to measure again; "
            "the trained player is kept."
        ) from None
