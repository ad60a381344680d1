"""Run an exported policy with only NumPy and onnxruntime.

    salle export duel master --out opponent
    python examples/onnx_opponent.py opponent/policy.onnx

Copy `Opponent` into your game. Here it is given the sample positions that the export wrote.
An observation is a dict with an entry for each of the graph's inputs. In a real game, its "advice"
comes from `salle.agents.advice`.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime

FORMAT = 2
TOLERANCE = 1e-3


class Opponent:
    def __init__(self, model, seed=None):
        self.description = json.loads(Path(model).with_suffix(".json").read_text("utf-8"))
        if self.description["format"] > FORMAT:
            raise ValueError(f"{model} has format {self.description['format']}, which is too new.")
        self._session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
        self._generator = np.random.default_rng(seed)

    def probabilities(self, observation):
        inputs = {
            name: np.asarray([observation[name]], about["type"])
            for name, about in self.description["inputs"].items()
        }
        return self._session.run(["probabilities"], inputs)[0][0]

    def act(self, observation):
        """A sample, not the likeliest action: an opponent who never mixes is easy to read."""
        odds = self.probabilities(observation).astype(float)
        return int(self._generator.choice(len(odds), p=odds / odds.sum()))


def main():
    parser = argparse.ArgumentParser(description="Run an exported policy on its sample positions.")
    parser.add_argument("model", type=Path, help="the .onnx file")
    model = parser.parse_args().model
    try:
        opponent = Opponent(model, seed=0)
        samples = dict(np.load(model.with_name(opponent.description["samples"])))
    except (OSError, ValueError) as error:
        parser.error(str(error))

    gaps = []
    for row, expected in enumerate(samples["probabilities"]):
        observation = {name: samples[name][row] for name in opponent.description["inputs"]}
        odds, action = opponent.probabilities(observation), opponent.act(observation)
        gaps.append(np.abs(odds - expected).max())
        print(f"Position {row}: {opponent.description['actions'][action]} ({odds[action]:.0%})")
    print(f"The largest difference from Salle's own probabilities is {np.max(gaps):.1g}.")
    return 0 if np.max(gaps) <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
