import json
import subprocess
import sys
from pathlib import Path

import pytest

from salle.cli import main
from salle.eval import match
from tests.helpers import DUELS, SCENARIOS

pytestmark = pytest.mark.usefixtures("in_tmp")


@pytest.fixture
def salle(capsys):
    def run(line, *more, status=0):
        assert main([*line.split(), *more]) == status
        return capsys.readouterr()

    return run


def test_help_loads_no_engine():
    command = [sys.executable, "-X", "importtime", "-m", "salle", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "salle study duel" in result.stdout
    assert not any(name in result.stderr for name in ("numba", "torch", "pydantic"))


def test_match_prints_what_the_function_returns(salle):
    printed = salle("match duel greedy random --games 40 --seed 3 --json --out here").out
    assert json.loads(printed) == match("duel", "greedy", "random", games=40, seed=3)
    assert json.loads(Path("here/match.json").read_text()) == json.loads(printed)
    words = salle("match duel greedy random --games 40 --seed 3").out
    assert f"greedy scores {json.loads(printed)['score']:.3f}" in words


def test_set_reaches_the_rules(salle):
    result = json.loads(salle("match duel random random --json --set max_passes=1").out)
    assert (result["mean_length"], result["rules"]["max_passes"]) == (1, 1)


def test_rules_lists_the_games_and_prints_one_that_loads_again(salle):
    listed = [line.split()[0] for line in salle("rules").out.splitlines()]
    assert listed == [*DUELS, "skirmish", *SCENARIOS]
    Path("mine.toml").write_text(salle("rules duel:ambush").out)
    assert salle("rules mine.toml --json").out == salle("rules duel:ambush --json").out


def test_rules_writes_a_starting_point_but_not_over_one(salle):
    salle("rules duel --out mine")
    cards = Path("mine/cards.csv")
    cards.write_text(cards.read_text().replace("name", "name,artist", 1))
    assert "salle: note: mine" in salle("rules mine/rules.toml").err
    assert "already exists" in salle("rules duel --out mine", status=2).err
    assert "artist" in cards.read_text()


def test_study_keeps_stdout_for_the_result(salle):
    printed = salle("study duel --steps 1 --games 20 --json")
    assert json.loads(printed.out) == json.loads(Path("runs/duel/report.json").read_text())
    assert "against tactician" in printed.err
    assert "report.html" in salle("study duel --games 20 --resume").out


def test_train_takes_several_games_and_an_opponent(salle):
    run = json.loads(salle("train duel duel:brawl --steps 1 --opponent greedy --json").out)
    assert (run["games"], run["opponents"]) == (["duel", "duel:brawl"], ["greedy"])
    assert "scores" in salle("match duel:armoured", run["out"], "random", "--games", "4").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules wrong.toml", "wrong.toml: fighter.skil: unknown key. Did you mean 'skill'?"),
        ("study wrong.toml", "wrong.toml: fighter.skil"),
        ("study duel --games 0", "--games must be"),
        ("study duel --minutes -1", "--minutes must be"),
        ("train duel --steps 1 --out wrong.toml", "cannot be used as a run folder"),
        ("match duel random randon", "Did you mean 'random'?"),
        ("match duel random random --seed -1", "A seed is"),
        ("match duel random random --out wrong.toml", "cannot be written"),
        ("rules --set max_passes=3", "Name a GAME"),
        ("bench bach", "Did you mean 'batch'?"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(salle, line, message):
    Path("wrong.toml").write_text("format = 1\n[fighter]\nskil = 1")
    printed = salle(line, status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
