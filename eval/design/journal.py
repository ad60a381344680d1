"""The finished stages of a study, kept so that an interrupted one can carry on."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError
from salle.envs.files.output import write_atomically
from salle.eval.design.budget import WorkBudget
from salle.eval.workers import HERE, Workers

FORMAT = 1

Work = Callable[[WorkBudget], Any]


class Journal:
    """Results are plain data. Without a path, nothing is kept."""

    def __init__(self, path: Path | None = None, subject: str = ""):
        """Stages that were kept for another `subject`, such as an earlier policy, are dropped."""
        self._path, self._subject = path, subject
        self._stages: dict[str, dict[str, Any]] = _read(path, subject) if path else {}

    def stage(self, name: str, budget: WorkBudget, work: Work) -> Any:
        return self.stages({name: work}, budget)[0]

    def stages(
        self, works: Mapping[str, Work], budget: WorkBudget, workers: Workers = HERE
    ) -> list[Any]:
        """Stages that do not depend on each other, with equal shares."""
        budget.deduct(sum(self._stages[name]["spent"] for name in works if name in self._stages))
        due, before = [name for name in works if name not in self._stages], budget.spent
        results = budget.share_among([works[name] for name in due], workers)
        for name, result in zip(due, results, strict=True):
            spent, before = budget.spent - before, budget.spent
            self._stages[name] = {"result": json.loads(json.dumps(result)), "spent": spent}
            if self._path:
                kept = {"format": FORMAT, "subject": self._subject, "stages": self._stages}
                write_atomically(self._path, json.dumps(kept))
        return [self._stages[name]["result"] for name in works]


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
