"""`export`: a policy as files that any program can run, without torch."""

import io
import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from salle.agents.advisor import Advisor
from salle.agents.agent import MixedAgent, sample
from salle.agents.loading import AgentSource, load
from salle.agents.onnx.columns import describe_columns
from salle.agents.onnx.results import ExportCheck, ExportOrigin, ExportResult, ExportStamp
from salle.envs.batching import Batch
from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError, RunError
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.envs.optional_imports import require_extra
from salle.envs.records import Floats, Mask
from salle.envs.registry import GameSource, load_game
from salle.version import VERSION

FORMAT = 2  # format 1 never had advice
KIND = "onnx policy"
MODEL_FILE = "policy.onnx"
TOLERANCE = 1e-3  # rounding leaves about a hundredth of this

_GAMES, _LOOKS, _STEPS_BETWEEN = 25, 40, 5  # 1,000 positions, from all stages of a game
_SAMPLES = 50
_STRAYING = 0.3  # the share of random moves in those games, so that rare positions turn up too


def export(
    agent: AgentSource, game: GameSource, out: str | Path, seed: int = 0, *, overwrite: bool = False
) -> ExportResult:
    """Write a policy as ONNX, with a description and sample positions beside it.

    The graph has one rule set built in, so export it again when the rules change.

    Args:
        agent: A level, a policy file, a run folder or a loaded policy.
        game: The rules, in any form that `load_game` takes.
        out: A folder, or a file that ends in .onnx.
        seed: The seed of the games that the samples and the check are drawn from.
        overwrite: Whether to replace files of the same names.

    Returns:
        The paths and sizes of what was written, and the outcome of the check.

    Raises:
        InputError: The agent has no network, the `export` extra is not installed, or `out` cannot
            be written or already has files of the same names.
        RunError: The graph disagrees with torch, and nothing was written. This is checked only if
            onnxruntime is installed.
    """
    game, seed = load_game(game), check_seed(seed)
    policy = load(agent, game)

    import torch  # takes seconds

    from salle.agents.neural.policy import Policy
    from salle.agents.onnx.graph import IR_VERSION, OPSET, WholePolicy, to_onnx

    if not isinstance(policy, Policy):
        raise InputError(
            f"{policy.name} has no network of Salle's to export. Name a level such as master, a "
            "policy file or a run folder."
        )
    require_extra("Export", "export", "onnx", "onnxscript")
    paths = _paths(Path(out))
    outputs = Outputs(paths.values(), overwrite)

    observations, masks = _positions(policy, seed)
    given, advisor = {"observation": observations, "action_mask": masks}, Advisor(game)
    if policy.network.takes_advice:
        given["advice"] = advisor(observations, masks)
    whole, inputs = WholePolicy(policy), tuple(map(torch.from_numpy, given.values()))
    stamp: ExportStamp = {"kind": KIND, "format": FORMAT, "version": VERSION, "game": game.name}
    model = to_onnx(whole, inputs, {key: str(value) for key, value in stamp.items()})
    positions = {
        **given,
        "probabilities": policy.probabilities_batch(observations, masks),
        "value": whole(*inputs)[1].numpy(),
    }
    check = _check(model, positions) if find_spec("onnxruntime") else None

    about: ExportOrigin = {
        **stamp,
        "agent": policy.name,
        "seed": seed,
        "opset": OPSET,
        "ir_version": IR_VERSION,
        "check": check,
    }
    beside = {part: paths[part].name for part in ("model", "samples")}
    description = {**about, **beside, **_describe(game, advisor.features * ("advice" in given))}
    outputs.write(
        {
            paths["description"]: json.dumps(description, indent=1) + "\n",
            paths["model"]: model,
            paths["samples"]: _pack_samples(positions),
        }
    )
    return {
        **about,
        "model": str(paths["model"]),
        "description": str(paths["description"]),
        "samples": str(paths["samples"]),
        "bytes": len(model),
        "columns": game.layout.size,
        "actions": len(game.action_names),
        "rules": game.settings,
    }


def _paths(out: Path) -> dict[str, Path]:
    model = out if out.suffix.lower() == ".onnx" else out / MODEL_FILE
    return {
        "model": model,
        "description": model.with_suffix(".json"),
        "samples": model.with_suffix(".samples.npz"),
    }


def _positions(policy: MixedAgent, seed: int) -> tuple[Floats, Mask]:
    games, rng = Batch(policy.game, _GAMES, seed), np.random.default_rng(seed)
    observations, masks = [], []
    for step in range(_LOOKS * _STEPS_BETWEEN):
        if step % _STEPS_BETWEEN == 0:
            observations.append(games.observation.copy())
            masks.append(games.action_mask.copy())
        chosen = policy.act_batch(games.observation, games.action_mask, rng.random(_GAMES))
        strays = sample(games.action_mask, rng.random(_GAMES))
        games.step(np.where(rng.random(_GAMES) < _STRAYING, strays, chosen))
    order = rng.permutation(_GAMES * _LOOKS)
    return np.concatenate(observations)[order], np.concatenate(masks)[order]


def _check(model: bytes, positions: dict[str, Any]) -> ExportCheck:
    import onnxruntime

    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    outputs = session.run(names, {each.name: positions[each.name] for each in session.get_inputs()})
    gaps = [np.abs(output - positions[name]) for name, output in zip(names, outputs, strict=True)]
    largest = float(np.max([gap.max() for gap in gaps]))
    if not largest <= TOLERANCE:
        raise RunError(
            f"Under onnxruntime {onnxruntime.__version__}, the exported policy differs from torch "
            f"by {largest:.2g}. Nothing was written."
        )
    return {
        "onnxruntime": onnxruntime.__version__,
        "positions": len(gaps[0]),
        "largest_difference": largest,
    }


def _pack_samples(positions: dict[str, Any]) -> bytes:
    packed = io.BytesIO()
    samples = {name: rows[:_SAMPLES] for name, rows in positions.items()}
    np.savez_compressed(packed, format=FORMAT, **samples)
    return packed.getvalue()


def _describe(game: Game, advice: tuple[str, ...]) -> dict[str, Any]:
    def tensor(dtype: str, widths: list[int], meaning: str) -> dict[str, Any]:
        return {"type": dtype, "shape": ["batch", *widths], "meaning": meaning}

    columns, actions = [game.layout.size], [len(game.action_names)]
    meaning = "What tactician thinks of each action. salle.agents.advice works it out."
    advised = tensor("float32", [len(advice), *actions], meaning) | {"features": advice}
    return {
        "inputs": {
            "observation": tensor(
                "float32",
                columns,
                "What the seat to act knows. A column is (fact - offset) / unit.",
            ),
            "action_mask": tensor("int8", actions, "1 for each legal action, and 0 for the rest."),
            **({"advice": advised} if advice else {}),
        },
        "outputs": {
            "probabilities": tensor(
                "float32", actions, "Exactly 0 if illegal. Sample from them: good play is mixed."
            ),
            "value": tensor("float32", [], "The reward, from -1 to 1, that the seat can expect."),
        },
        "seats": game.seats,
        "actions": game.action_names,
        "columns": describe_columns(game),
        "rules": game.settings,
    }
