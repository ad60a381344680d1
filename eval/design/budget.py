"""Sharing a budget of minutes or of steps among the stages of a piece of work."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from salle.envs.jit.decorators import working_time
from salle.eval.workers import Workers

if TYPE_CHECKING:
    from salle.training.runs.run import Budget

Output = TypeVar("Output")

_PLAYING_COST = 0.4  # of a decision in a game, as against one in training


class OutOfTimeError(Exception):
    """The whole of the work is out of time, and not just one part of it."""


class WorkBudget:
    """So many seconds, or else so many steps of training, which makes the work reproducible.

    A part is a share of what is left, so that a stage which runs over is paid for by later ones.
    """

    def __init__(self, amount: float, timed: bool, parent: "WorkBudget | None" = None):
        self.amount, self.timed, self._parent = amount, timed, parent
        self._started, self._used = working_time(), 0.0
        self._is_strict = False

    @classmethod
    def of(cls, budget: "Budget") -> "WorkBudget":
        return cls(budget.steps or 60 * (budget.minutes or 0), timed=not budget.steps)

    @classmethod
    def given(cls, steps: int | None, minutes: float | None, usual_minutes: float) -> "WorkBudget":
        """From a user's options."""
        from salle.training.runs.run import Budget  # slow to import

        return cls.of(Budget.of(steps, minutes) or Budget(minutes=usual_minutes))

    @property
    def spent(self) -> float:
        return self._used + (working_time() - self._started) * self.timed

    @property
    def left(self) -> float:
        return max(0.0, self.amount - self.spent)

    def hold_to_time(self) -> None:
        """From now on, its parts stop when its time is up, whatever they have left undone."""
        self._is_strict = self.timed

    def check_time(self) -> None:
        if self._is_strict and not self.left:
            raise OutOfTimeError
        if self._parent:
            self._parent.check_time()

    def part(self, share: float) -> "WorkBudget":
        return WorkBudget(self.left * share, self.timed, self)

    def divided(self, *weights: float) -> Iterator["WorkBudget"]:
        """Parts in these proportions. Each starts when it is asked for."""
        for index, weight in enumerate(weights):
            yield self.part(weight and weight / sum(weights[index:]))

    def share_among(
        self, jobs: Sequence[Callable[["WorkBudget"], Output]], workers: Workers
    ) -> Iterator[Output]:
        """Their results, in order. Jobs that are done side by side each have that time in full."""
        if not workers.is_remote:
            for job, part in zip(jobs, self.divided(*[1] * len(jobs)), strict=True):
                self.check_time()
                yield job(part)
            return
        turns = math.ceil(len(jobs) / workers.width) if self.timed else len(jobs)
        each = self.left / max(1, turns)
        for output in workers.finish([partial(_within, job, each, self.timed) for job in jobs]):
            self.charge(steps=each)
            yield output

    def for_training(self) -> "Budget":
        """All that is left, for training."""
        from salle.training.runs.run import Budget  # slow to import

        if self.timed:
            return Budget(minutes=max(self.left, 1e-3) / 60)
        return Budget(steps=max(1, math.ceil(self.left)))

    def charge(self, steps: float = 0, decisions: float = 0) -> None:
        """For training and for play. Time needs no telling."""
        if not self.timed:
            self.deduct(steps + decisions * _PLAYING_COST)

    def deduct(self, amount: float) -> None:
        self._used += amount
        if self._parent:
            self._parent.deduct(amount)


def _within(job: Callable[[WorkBudget], Output], amount: float, timed: bool) -> Output:
    """The clock starts on the worker."""
    return job(WorkBudget(amount, timed))
