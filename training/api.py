"""`train`: from a user's arguments to a finished run."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from salle.agents.agent import Agent
from salle.agents.loading import POLICY_FILE, AgentSource, load
from salle.agents.neural.own_network import NetworkSource
from salle.envs.errors import InputError, require_choice
from salle.envs.registry import GameSource, load_game
from salle.training.devices import device_named
from salle.training.learner import Learner
from salle.training.loop import drive, drive_in_memory
from salle.training.ppo.learner import PPO
from salle.training.process_group import ProcessGroup, process_group_for
from salle.training.results import TrainingResult
from salle.training.runs.checkpoints import load_checkpoint
from salle.training.runs.folders import (
    check_folder,
    checkpoint_in,
    claim,
    default_folder,
    set_aside_study,
    working_folder,
)
from salle.training.runs.new_run import Start, new_run
from salle.training.runs.run import Budget, Run
from salle.training.settings import Settings
from salle.version import VERSION

TRAINERS = ("ppo", "sb3")


def train(
    game: GameSource | Sequence[GameSource],
    *,
    out: str | Path | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    trainer: str | None = None,
    opponent: AgentSource | Sequence[AgentSource] = (),
    init: AgentSource | None = None,
    resume: bool = False,
    overwrite: bool = False,
    device: str = "auto",
    settings: Settings | None = None,
    network: NetworkSource | None = None,
    progress: bool = False,
    distributed: bool = False,
) -> TrainingResult:
    """Train one policy, and write it to a run folder with a checkpoint and a TensorBoard log.

    Args:
        game: The rules, in any form that `load_game` takes, or a list of rule sets of one game.
        out: The run folder. By default it is the first unused of runs/NAME, runs/NAME-2 and so on
            or, with `resume`, the last one used.
        minutes: How long to train. With neither this nor `steps`, a new run takes 3 minutes.
        steps: How many decisions to train on instead, rounded up to a whole round. Only this kind
            of budget gives the same policy each time on one machine.
        seed: The seed of the first weights and of all the games. A new run defaults to 0.
        trainer: "ppo", which is Salle's own and the default, or "sb3" for MaskablePPO.
        opponent: An agent or a list of agents to train against. By default "ppo" plays itself, and
            "sb3" plays all the bots.
        init: A level or a policy whose weights the run starts from. Training is then gentler by
            default, so that the policy keeps what it knows.
        resume: Whether to carry on the run in `out`. Whatever is left out then comes from its
            checkpoint, and a budget is the new total, not an addition.
        overwrite: Whether to replace a run that is already in `out`. The old run stays there until
            the new one has finished. If that is stopped, give `resume` as well to carry it on.
        device: The torch device. "auto" takes a CUDA GPU if there is one that works.
        settings: Changes to the hyperparameters. Whatever is not given comes from the game.
        network: A torch module of your own to train a copy of, a class or function that makes one
            from the `Game`, or "module:Class". Its `forward(observation)` takes a row for each
            decision, and returns a logit for each action and a value. Give it again to resume.
        progress: Whether to show progress on stderr.
        distributed: Whether the processes that torchrun started, or those of your own process
            group, share the run. Each of them must make this call.

    Returns:
        Where the policy is, how much work was done, and the learning curve.

    Raises:
        InputError: An argument is not valid or does not fit the run being resumed, or `out` already
            holds a run or is in use.
        RunError: Training diverged. The folder keeps its last good checkpoint.
    """
    games = [load_game(each) for each in listed(game)]
    if len({each.family for each in games}) != 1:
        raise InputError("Name one or more games of a single family.")
    if trainer is not None:
        require_choice("trainer", trainer, TRAINERS)
    budget = Budget.of(steps, minutes)
    opponents = [load(each, games[0]) for each in listed(opponent)]
    if not isinstance(settings, Settings | None):
        raise InputError(f"settings is a salle.training.Settings, not {settings!r}.")
    chosen = settings.chosen(games[0]) if settings else {}
    if resume and init is not None:
        raise InputError("--init starts a new run, so it cannot go with --resume.")
    own_device = device_named(device)
    with process_group_for(distributed) as processes:
        folder = processes.broadcast(Path(out) if out else default_folder(games, resume))
        if processes.is_leader:
            check_folder(folder, resume, overwrite)
        if resume:
            run = load_checkpoint(
                checkpoint_in(folder, overwrite), games, own_device, opponents, network
            )
            _check_same(folder, run, opponents, {"trainer": trainer, "seed": seed, **chosen})
            run.budget = budget or run.budget
        else:
            start = Start(init, network, own_device)
            run = new_run(games, trainer, chosen, budget, seed, opponents, start)
        _join(run, processes)
        learner = _learner(run)
        if processes.is_leader:
            with working_folder(folder, resume, overwrite) as work, claim(work):
                check_folder(work, resume, overwrite=False)  # now that no other process can race
                if run.progress < 1:
                    set_aside_study(work)
                drive(learner, work, progress)
        else:
            drive_in_memory(learner)
    return {
        "out": str(folder),
        "policy": str(folder / POLICY_FILE),
        "device": str(learner.device),
        "processes": processes.size,
        "steps_per_second": run.steps / run.seconds,
        "budget": {"steps": run.budget.steps, "minutes": run.budget.minutes},
        "settings": asdict(run.settings),
        "version": VERSION,
        **run.summary(),
    }


def listed(one_or_many: Any) -> list[Any]:
    if one_or_many is None:
        return []
    return list(one_or_many) if isinstance(one_or_many, list | tuple) else [one_or_many]


def _join(run: Run, processes: ProcessGroup) -> None:
    if processes.size > 1 and run.trainer != "ppo":
        raise InputError("Only --trainer ppo can be spread over processes.")
    outline = [game.settings for game in run.games], run.settings, run.budget, run.seed, run.steps
    if processes.broadcast(outline) != outline:
        raise InputError(
            f"Process {processes.rank} has other rules, options or checkpoint than the first."
        )
    # Processors of different makes may draw first weights that differ in the last bit.
    weights = {name: each.cpu() for name, each in run.network.state_dict().items()}
    run.network.load_state_dict(processes.broadcast(weights))
    run.processes = processes


def _check_same(folder: Path, run: Run, opponents: list[Agent], given: dict[str, Any]) -> None:
    if opponents and [each.name for each in opponents] != run.summary()["opponents"]:
        raise InputError(f"{folder} has other opponents. Leave out --opponent to resume it.")
    stored = {"trainer": run.trainer, "seed": run.seed, **asdict(run.settings)}
    for name, value in given.items():
        if value is not None and value != stored[name]:
            raise InputError(
                f"{folder} was started with {name} {stored[name]}, and cannot be resumed "
                f"with {value}."
            )


def _learner(run: Run) -> Learner:
    if run.trainer == "sb3":
        from salle.training.sb3.learner import StockMaskablePPO  # slow to import

        return StockMaskablePPO(run)
    return PPO(run)
