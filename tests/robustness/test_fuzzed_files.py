"""A mangled file is read, or refused with a message. SALLE_FUZZ multiplies the number tried."""

import copy
import json
import os
import random
import shutil
import struct
import tomllib
import warnings
from pathlib import Path

import pytest
import tomlkit
import torch

from salle import agents
from salle.envs import InputError, Position, load_game
from salle.eval.replays import load_replay
from salle.eval.replays.files import replay_text
from salle.training import train
from salle.training.runs.checkpoints import load_checkpoint

SAMPLES = Path(__file__).parents[1] / "samples/format-1"
TRIES = 100 * int(os.environ.get("SALLE_FUZZ", "1"))
ODD = [0, -1, 1, 2**31, 2**70, -(2**70), 0.5, 1e308, True, "", " ", "none", "\0", "x" * 5000]
ODD += ["+1 vs", "../..", [], [[]], [0], ["x"], [{}], {}, {"": {}}, {"x": 1}, float("nan")]


def mangled_bytes(data, luck):
    start = luck.randrange(len(data))
    end = min(len(data), start + luck.choice([1, 1, 2, 8, 200, len(data)]))
    other = luck.randrange(len(data))
    patches = [b"", luck.randbytes(end - start), data[other : other + 30], data[start:end] * 2]
    patches += [b'"', b"\n", b"9" * 30, b"[" * 2000, b",", b"-"]
    return data[:start] + luck.choice(patches) + data[end:]


def mangled_data(data, luck, odd=ODD):
    """One entry, at some depth, is dropped or given an odd value or a neighbour's."""
    data = copy.deepcopy(data)
    holder = data
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = luck.choice(keys)
        if not (isinstance(holder[key], dict | list) and holder[key] and luck.random() < 0.85):
            break
        holder = holder[key]
    if luck.random() < 0.15:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(luck.choice([*odd, holder[luck.choice(keys)]]))
    return data


def mangled_description(data, luck):
    [size] = struct.unpack("<Q", data[:8])
    header = json.loads(data[8 : 8 + size])
    about = mangled_data(json.loads(header["__metadata__"]["salle"]), luck, [*ODD, None])
    text = json.dumps(header | {"__metadata__": {"salle": json.dumps(about)}}).encode()
    return struct.pack("<Q", len(text)) + text + data[8 + size :]


def play(game, agent="random"):
    position, player = Position.new(game, 0, record=True), agents.load(agent, game, 0)
    for _ in range(10):
        if not position.over:
            position.step(player.act(position.observe()))
    position.transcript()


def fuzz(file, mangle, use):
    original, refused = file.read_bytes(), 0
    for seed in range(TRIES):
        file.write_bytes(mangle(original, random.Random(seed)))
        try:
            with warnings.catch_warnings(action="ignore"):
                use()
        except InputError as error:
            refused += 1
            assert file.parent.name in str(error), seed  # noqa: PT017
        except Exception as error:
            error.add_note(f"With seed {seed}.")
            raise
    assert refused > TRIES // 20


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "mangled")


def mangled_toml(data, luck):
    return tomlkit.dumps(mangled_data(tomllib.loads(data.decode()), luck)).encode()


@pytest.mark.parametrize("mangle", [mangled_bytes, mangled_toml])
@pytest.mark.parametrize("name", ["duel.toml", "scenario.toml"])
def test_rules(name, mangle, folder):
    fuzz(folder / name, mangle, lambda: play(load_game(folder / name)))


def test_a_deck(folder):
    fuzz(folder / "cards.csv", mangled_bytes, lambda: play(load_game(folder / "duel.toml")))


@pytest.mark.parametrize("mangle", [mangled_bytes, mangled_description])
@pytest.mark.parametrize("family", ["duel", "skirmish"])
def test_a_policy(family, mangle, folder):
    game, file = load_game(family), folder / family / "policy.safetensors"
    fuzz(file, mangle, lambda: play(game, file))


def test_a_checkpoint(folder, tmp_path):
    game, file = load_game(SAMPLES / "duel.toml"), folder / "duel/checkpoint.safetensors"

    def resume():
        run = load_checkpoint(file, [game], torch.device("cpu"))
        if run.settings != whole.settings or run.steps != whole.steps or run.curve != whole.curve:
            train(game, out=file.parent, resume=True, steps=run.steps + 1)

    whole = load_checkpoint(file, [game], torch.device("cpu"))
    fuzz(file, mangled_description, resume)


def resealed(data, luck):
    """With a checksum that fits, as a buggy tool might write it."""
    replay = mangled_data(json.loads(data), luck, [*ODD, None])
    replay.pop("checksum", None)
    return replay_text(replay).encode()


@pytest.mark.parametrize("mangle", [mangled_bytes, resealed])
@pytest.mark.parametrize("family", ["duel", "skirmish"])
def test_a_replay(family, mangle, folder):
    file = folder / family / "replay.json"
    fuzz(file, mangle, lambda: load_replay(file))
