import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import pytest
from numba.core import codegen

from salle.envs.duel.engine import piles
from salle.envs.jit.decorators import rule
from salle.envs.jit.numba_hooks import require_hooks
from salle.envs.jit.numba_linking import RULES
from salle.envs.skirmish.engine.combat import wounds

PROGRAM = """
from salle.envs.jit.decorators import kernel
from callee import answer

@kernel
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""
RACER = """
import json, sys
from salle.envs.jit.decorators import kernel

@kernel
def double(number):
    return 2 * number

print(double(json.loads(sys.argv[1])), sum(double.stats.cache_hits.values()))
"""
CALLEE = "from salle.envs.jit.decorators import rule\n\n@rule\ndef answer():\n    return {}\n"


def run(folder, cache, *arguments):
    environment = os.environ | {"SALLE_CACHE_DIR": str(cache), "NUMBA_DISABLE_JIT": "0"}
    command = [sys.executable, "-B", "program.py", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=True
    )


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    printed = []
    for answer in (1, 1, 2):
        (tmp_path / "callee.py").write_text(CALLEE.format(answer))
        printed.append(run(tmp_path, tmp_path / "cache").stdout.split())
    assert printed == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "callee.py").write_text(CALLEE.format(7))
    result = run(tmp_path, tmp_path / "program.py" / "cache")
    assert result.stdout.split() == ["7", "0"]
    assert "SALLE_CACHE_DIR" in result.stderr


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "callee.py").write_text(CALLEE.format(7))
    run(tmp_path, tmp_path / "cache")
    [entry] = tmp_path.glob("cache/*/*.nbc")
    entry.write_bytes(entry.read_bytes()[:100])
    printed = [run(tmp_path, tmp_path / "cache").stdout.split() for _ in range(2)]
    assert printed == [["7", "0"], ["7", "1"]]


def test_two_first_runs_at_once_keep_each_signature_with_its_own_code(tmp_path):
    (tmp_path / "program.py").write_text(RACER)
    with ThreadPoolExecutor(2) as pool:
        first = list(pool.map(partial(run, tmp_path, tmp_path / "cache"), ["3", "2.5"]))
    again = [run(tmp_path, tmp_path / "cache", number) for number in ("3", "2.5")]
    printed = [each.stdout.split() for each in (*first, *again)]
    assert printed == [["6", "0"], ["5.0", "0"], ["6", "1"], ["5.0", "1"]]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_only_costs_time(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    (tmp_path / "program.py").write_text(limit + PROGRAM)
    (tmp_path / "callee.py").write_text(CALLEE.format(7))
    result = run(tmp_path, tmp_path / "cache")
    assert result.stdout.split() == ["7", "0"]
    assert "SALLE_CACHE_DIR" in result.stderr
    assert not [path for path in tmp_path.glob("cache/**/*") if path.is_file()]


def test_a_rule_takes_keywords_and_defaults_and_suits_plain_numba_too():
    @rule
    def digits(hundreds, tens=2, units=3):
        return 100 * hundreds + 10 * tens + units

    calls = numba.njit(lambda: (digits(1), digits(1, units=9), digits(units=4, hundreds=7)))
    assert calls() == (123, 129, 724)


def test_environments_and_bots_do_not_load_torch():
    program = (
        "import sys, salle.envs, salle.eval, gymnasium\n"
        "gymnasium.make('salle/Duel-v0').reset()\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize("hook", ["_optimize_final_module", "_finalize_final_module"])
def test_a_private_hook_that_numba_has_dropped_is_named(hook, monkeypatch):
    for each in codegen.JITCodeLibrary.__mro__:
        if hook in vars(each):
            monkeypatch.delattr(each, hook)
    with pytest.raises(ImportError, match=f"{hook}, which Numba {numba.__version__} does not"):
        require_hooks()


def test_rules_in_subpackages_index_forward_as_their_game_says():
    assert RULES[wounds.can_tear_shirt].forward_indices
    assert not RULES[piles.add].forward_indices
