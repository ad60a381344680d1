"""The types of what training returns. Each is a plain dict, and none needs torch."""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class CurvePoint(TypedDict):
    """One point of a learning curve."""

    steps: int  # decisions played in training so far
    seconds: float  # spent on training so far
    progress: float  # the share of the budget used, from 0 to 1
    games: int  # played to measure this point
    score: float  # against `tactician`, in the first rule set
    low: float  # the ends of its 95% interval
    high: float


class TrainingBudget(TypedDict):
    """How long a run was told to last. Exactly one of the two is set."""

    steps: int | None
    minutes: float | None


class _Work(TypedDict):
    games: list[str]  # the names of the rule sets
    trainer: str  # "ppo" or "sb3"
    opponents: list[str]  # empty in self-play
    sparring: float  # the share of self-play games in which a bot took one side
    seed: int
    steps: int  # decisions played, over all resumptions
    seconds: float  # spent on training, over all resumptions
    curve: list[CurvePoint]


class RunSummary(_Work):
    """What a policy file records of the run that made it."""

    rules: list[dict[str, Any]]  # each rule set in full, as `load_game` takes it


class TrainingRecord(_Work):
    """The result of `train` without its rules, as a study reports it."""

    out: str  # the run folder
    policy: str  # the policy file in it
    device: str  # the torch device that was used
    processes: int  # that shared the run
    steps_per_second: float
    budget: TrainingBudget
    settings: NotRequired[dict[str, Any]]  # every field of `Settings`; old reports lack it
    version: str  # of Salle


class TrainingResult(TrainingRecord):
    """What `train` returns."""

    rules: list[dict[str, Any]]  # each rule set in full, as `load_game` takes it


class SeedsResult(TypedDict):
    """What `train_seeds` returns."""

    format: int  # of the result's layout
    out: str  # the folder that holds a run folder for each seed
    curves: str  # the CSV file of all their learning curves
    plot: str  # the SVG file of their mean, with a band from the lowest to the highest
    scores: list[float]  # the last point of each curve, unless its games took too long
    settings: dict[str, Any]  # every field of `Settings`, as it was used
    runs: list[TrainingResult]


class LevelRecord(TypedDict):
    """What a level's policy file records of its training."""

    trainer: str  # this and the next two are those of its first run
    sparring: float
    seed: int
    steps: int  # over all its runs


class LevelResult(LevelRecord):
    """What `make_levels` returns for each level."""

    policy: str  # the file that was written
    seconds: float  # over all its runs


CounterStage = TypedDict(
    "CounterStage",
    {
        "from": str,  # the name of the policy that it started from, or "nothing"
        "trial_score": float,  # against the target, in the games that choose among the stages
        "steps": int,
        "seconds": float,
    },
)


class CounterTraining(TypedDict):
    """How `exploit` trained its counter."""

    steps: int  # over all the stages
    seconds: float
    chosen: str  # the stage whose policy did best, and is the counter
    stages: dict[str, CounterStage]  # "fresh", "warm" and "further"
