"""A policy, with its feature extractor, as an ONNX graph."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import masked_probabilities
from salle.agents.neural.policy import Policy

OPSET = 18
IR_VERSION = 8  # the lowest that has this opset; a runtime refuses any that is newer than itself
INPUTS = ("observation", "action_mask", "advice")  # the last only for a policy that takes it
OUTPUTS = ("probabilities", "value")


class WholePolicy(nn.Module):
    """From observations and masks to probabilities and values, with the weights as constants."""

    def __init__(self, policy: Policy):
        super().__init__()
        self._perceive = feature_extractor_for(policy.game)
        self._unfolded = policy.network.unfold(self._perceive)

    def forward(
        self, observation: Tensor, action_mask: Tensor, advice: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        logits, values = self._unfolded(self._perceive.in_torch(observation), advice)
        legal = (action_mask.float() != 0).float()
        # Runtimes approximate the softmax, and may leave a masked action just above 0.
        return masked_probabilities(logits, legal) * legal, values.clamp(-1, 1)


def to_onnx(policy: WholePolicy, example: tuple[Tensor, ...], about: dict[str, str]) -> bytes:
    """The example needs two rows or more, or its size would be taken for the only one."""
    with _quiet():
        program = torch.onnx.export(
            policy.eval(),
            example,
            dynamo=True,
            input_names=INPUTS[: len(example)],
            output_names=OUTPUTS,
            dynamic_shapes=[{0: torch.export.Dim("batch")}] * len(example),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    values = *graph.input, *graph.output, *graph.value_info, *graph.initializer
    for part in (graph, *graph.node, *values):
        del part.metadata_props[:]  # stack traces with this machine's paths, in fields of IR 10
    model.ir_version = IR_VERSION
    for key, value in about.items():
        model.metadata_props.add(key=key, value=value)
    return bytes(model.SerializeToString())


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter's warnings are about its own workings, and a user can do nothing about them."""
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
