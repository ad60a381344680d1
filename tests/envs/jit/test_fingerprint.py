"""The compile cache's key changes with all that a kernel can reach, and with nothing else."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import pytest

import salle
from salle.envs.jit.fingerprint import fingerprint

KERNEL = """
import rules
from rules import first

def entry(number):
    return first(number) + rules.second(number)
"""
RULES = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from salle.envs.jit.decorators import inline_rule, rule
from stand_ins import twice

LIMIT, TABLE, HELP = 3, np.array([1, 2]), "some help"

class Line(IntEnum):
    LOW = 1

class Pair(NamedTuple):
    left: int
    right: int

@rule
def first(number, extra=4):
    "What it does."
    return deep(number) + extra  # and why

@rule
def deep(number):
    return min(number, LIMIT) + TABLE[0] + Line.LOW + Pair(5, 6).left + twice(number)

@rule
def second(number):
    return number * 7

@rule
def unused(number):
    return number * 8
"""
STAND_INS = """
from numba.extending import overload

def twice(number):
    return 2 * number

@overload(twice)
def _compiled_twice(number):
    return lambda number: number + number
"""
SOURCES = {"entry": KERNEL, "rules": RULES, "stand_ins": STAND_INS}


@pytest.fixture
def key_after(tmp_path_factory, monkeypatch):
    def key(old="", new=""):
        assert any(old in source for source in SOURCES.values())
        folder = tmp_path_factory.mktemp("sources")
        for name, source in SOURCES.items():
            (folder / f"{name}.py").write_text(source.replace(old, new))
        monkeypatch.syspath_prepend(folder)
        try:
            return fingerprint(importlib.import_module("entry").entry, (), None)
        finally:
            for name in SOURCES:
                del sys.modules[name]

    return key


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("min(", "max("),
        ("= 3,", "= 9,"),
        ("= 3,", "= 3.0,"),
        ("[1, 2]", "[9, 2]"),
        ("LOW = 1", "LOW = 9"),
        ("left: int\n    right: int", "right: int\n    left: int"),
        ("extra=4", "extra=9"),
        ("* 7", "* 9"),
        ("@rule\ndef deep", "@inline_rule\ndef deep"),
        ("number + number", "number - number"),
    ],
)
def test_a_change_that_a_kernel_can_reach_changes_its_key(key_after, old, new):
    assert key_after(old, new) != key_after()


@pytest.mark.parametrize(
    ("old", "new"),
    [("some help", "other help"), ("What it does", "Why"), ("# and why", "\n\n"), ("* 8", "* 9")],
)
def test_any_other_change_does_not(key_after, old, new):
    assert key_after(old, new) == key_after()


def test_the_order_of_a_named_tuples_fields_is_part_of_the_key():
    def key(*fields):
        weights = NamedTuple("Weights", [(name, float) for name in fields])(1.0, 2.0)
        return fingerprint(lambda weights: weights.kill, (numba.typeof(weights),), None)

    assert key("kill", "guard") == key("kill", "guard") != key("guard", "kill")


KEYS = """
from salle.agents.duel import bots as duel_bots
from salle.agents.skirmish import bots as skirmish_bots
from salle.envs import load_game
from salle.envs.jit.fingerprint import fingerprint

for game, bots in (("duel", duel_bots), ("skirmish", skirmish_bots)):
    for kernel in (load_game(game).row_kernels.step_rows, bots._weigh):
        print(fingerprint(kernel.py_func, (), None))
"""


def test_an_edited_rule_recompiles_only_its_own_game_and_a_help_text_nothing(tmp_path):
    package = tmp_path / "salle"
    for name in ("", "envs", "agents"):
        source = getattr(salle, name, salle).__path__[0]
        shutil.copytree(source, package / name, ignore=shutil.ignore_patterns("*.safetensors"))

    def keys(folder, hash_seed):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "NUMBA_DISABLE_JIT": "0"}
        command = [sys.executable, "-c", KEYS]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()

    def edit(path, old, new):
        text = Path(package, path).read_text("utf-8")
        assert old in text
        Path(package, path).write_text(text.replace(old, new), "utf-8")

    before = keys(package / "envs/duel/rules", "1")  # there, the installed Salle is imported
    for game in ("duel", "skirmish"):
        edit(f"envs/{game}/display/help_text.py", " the ", " a ")
    assert keys(tmp_path, "2") == before
    edit("envs/skirmish/engine/flow.py", "state.board.turn += 1", "state.board.turn += 2")
    after = keys(tmp_path, "3")
    assert after[:2] == before[:2]
    assert after[2] != before[2]
