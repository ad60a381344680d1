"""The finished stages of a study, kept so that an interrupted one can carry on."""

import copy
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError
from salle.envs.files.output import write_atomically
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.eval.workers import HERE, Workers

FORMAT = 2  # the stages of format 1 were others, so they are measured again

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
        """Stages that do not depend on each other, with equal shares. None where time ran out."""
        budget.deduct(sum(self._stages[name]["spent"] for name in works if name in self._stages))
        due, before = [name for name in works if name not in self._stages], budget.spent
        results = budget.share_among([works[name] for name in due], workers)
        with suppress(OutOfTimeError):
            for name, result in zip(due, results, strict=True):
                spent, before = budget.spent - before, budget.spent
                self.keep(name, result, spent)
        return list(map(self.kept, works))

    def keep(self, name: str, result: Any, spent: float = 0.0) -> None:
        self._stages[name] = {"result": json.loads(json.dumps(result)), "spent": spent}
        if self._path:
            kept = {"format": FORMAT, "subject": self._subject, "stages": self._stages}
            write_atomically(self._path, json.dumps(kept))

    def kept(self, name: str) -> Any:
        return copy.deepcopy(self._stages[name]["result"]) if name in self._stages else None


def _read(path: Path, subject: str) -> dict[str, dict[str, Any]]:
    if not path.exists():
        return {}
    try:
        kept = json.loads(path.read_bytes())
        if kept["format"] not in (1, FORMAT):
            raise ValueError(f"format {kept['format']}")
        stages = {
            name: {"result": stage["result"], "spent": float(stage["spent"])}
            for name, stage in kept["stages"].items()
        }
        return stages if (kept["format"], kept["subject"]) == (FORMAT, subject) else {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{path}: damaged, or from a newer Salle. Delete it to measure again; "
            "the trained player is kept."
        ) from None
