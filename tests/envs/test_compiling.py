import os
import subprocess
import sys

import numba

from salle.envs.compiling import rule

PROGRAM = """
from salle.envs.compiling import kernel
from callee import answer

@kernel
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from salle.envs.compiling import rule\n\n@rule\ndef answer():\n    return {}\n"


def run(folder, cache):
    environment = os.environ | {"SALLE_CACHE_DIR": str(cache), "NUMBA_DISABLE_JIT": "0"}
    command = [sys.executable, "-B", "program.py"]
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
