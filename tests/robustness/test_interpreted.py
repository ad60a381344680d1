"""With NUMBA_DISABLE_JIT=1 Salle plays as it does compiled, and its own faults are its own."""

import json
import os
import subprocess
import sys

import pytest
import torch

from salle import agents
from salle.agents.duel.features import DuelFeatureExtractor
from salle.eval import match
from salle.training import train
from salle.training.runs.checkpoints import load_checkpoint

PROGRAM = """
import json, sys
from salle.eval import match
print(json.dumps([match(*each, games=4, seed=1) for each in json.loads(sys.argv[1])]))
"""


@pytest.mark.slow
def test_interpreted_matches_have_the_same_results():
    matches = [("duel", "master", "greedy"), ("skirmish:alley", "master", "greedy")]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, json.dumps(matches)],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    compiled = [match(*each, games=4, seed=1) for each in matches]
    assert json.loads(done.stdout) == json.loads(json.dumps(compiled))


def test_a_fault_of_salles_is_not_blamed_on_a_file(duel, tiny, tmp_path, monkeypatch):
    def fail(*_):
        raise TypeError("Salle's own")

    train(duel, steps=256, settings=tiny, out=tmp_path)
    monkeypatch.setattr(DuelFeatureExtractor, "__init__", fail)
    with pytest.raises(TypeError, match="Salle's own"):
        agents.load(tmp_path, duel)
    with pytest.raises(TypeError, match="Salle's own"):
        load_checkpoint(tmp_path / "checkpoint.safetensors", [duel], torch.device("cpu"))
