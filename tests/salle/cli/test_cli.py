import json
import subprocess
import sys
from pathlib import Path

import pytest

from salle.cli import main
from salle.eval import match, tournament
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


def test_a_match_between_bots_loads_no_slow_library():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "salle",
        "match",
        "duel",
        "random",
        "greedy",
    ]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not any(name in imported for name in ("torch", "scipy.optimize", "jinja2"))


def test_match_stops_early_and_saves_trajectories(salle):
    words = salle("match duel greedy random --sprt --h1 0.6 --trajectories games.npz").out
    assert "Better: greedy scores above 0.5" in words
    assert Path("games.npz").is_file()
    assert "Not better: random" in salle("match duel random greedy --sprt").out
    assert "Undecided: greedy" in salle("match duel greedy greedy --sprt --games 10").out


def test_tournament_prints_what_the_function_returns(salle):
    line = "tournament duel:mismatch random greedy tactician --games 60 --seed 2"
    result = json.loads(salle(line, "--json").out)
    assert result == tournament("duel:mismatch", ["random", "greedy", "tactician"], 60, 2)
    words = salle(line, "--out", "here").out
    assert f"{result['table']['greedy']['tactician']['score']:.3f}" in words
    assert f"{result['table']['greedy']['tactician']['sides']['player_0']['score']:.3f}" in words
    assert "Nash mixture: tactician 100.0%" in words
    assert json.loads(Path("here/tournament.json").read_text()) == result


@pytest.fixture
def own_module(monkeypatch, in_tmp):
    (in_tmp / "own.py").write_text(
        "def broken(view):\n    print('thinking')\n    return 1 / 0\n"
        "def cheat(view):\n    return 'win'\n"
        "def impatient(view):\n    raise KeyboardInterrupt\n"
    )
    monkeypatch.delitem(sys.modules, "own", raising=False)


@pytest.mark.usefixtures("own_module")
@pytest.mark.parametrize("command", ["match", "tournament"])
@pytest.mark.parametrize(
    ("name", "status", "cause"), [("broken", 1, "own.py, line 3"), ("cheat", 2, "play 'win'")]
)
def test_a_fault_is_reported_and_the_result_still_printed(salle, command, name, status, cause):
    printed = salle(f"{command} duel greedy own:{name} --games 4 --seed 7 --json", status=status)
    (fault,) = json.loads(printed.out)["faults"]
    assert all(part in printed.err for part in (cause, "seed 7", fault["position"]))


@pytest.mark.usefixtures("own_module")
def test_an_interrupted_tournament_prints_what_it_has(salle):
    printed = salle("tournament duel greedy random own:impatient --games 4", status=130)
    assert "(unfinished)" in printed.out
    assert "1 of 3 pairings are kept" in printed.err


def test_set_reaches_the_rules(salle):
    result = json.loads(salle("match duel random random --json --set max_passes=1").out)
    assert (result["mean_length"], result["rules"]["max_passes"]) == (1, 1)


def test_rules_lists_the_games_and_prints_one_that_loads_again(salle):
    listed = [line.split()[0] for line in salle("rules").out.splitlines()]
    assert listed == [*DUELS, "skirmish", *SCENARIOS, "duel:generated-N", "skirmish:generated-N"]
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
        ("train duel --steps 1 --out wrong.toml", "cannot be written"),
        ("match duel random randon", "Did you mean 'random'?"),
        ("match duel random random --seed -1", "A seed is"),
        ("match duel random random --out wrong.toml", "cannot be written"),
        ("match duel random random --h1 0.6", "--h1 goes with --sprt"),
        ("match duel random random --sprt --h0 0.6", "0 < --h0 < --h1 < 1"),
        ("match duel random random --sprt --beta nan", "between 0 and 0.5"),
        ("match duel random random --trajectories .", "is a folder"),
        ("match duel random random --trajectories wrong.toml/a.npz", "cannot be written"),
        ("match duel random mine.py:play", "Leave out the .py"),
        ("tournament duel random", "at least two"),
        ("tournament duel random greedy tactican", "Did you mean 'tactician'?"),
        ("tournament duel --games 0", "--games must be"),
        ("tournament duel --out wrong.toml", "cannot be written"),
        ("rules --set max_passes=3", "Name a GAME"),
        ("bench bach", "Did you mean 'batch'?"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(salle, line, message):
    Path("wrong.toml").write_text("format = 1\n[fighter]\nskil = 1")
    printed = salle(line, status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_export_writes_a_level_as_onnx(capsys, in_tmp):
    pytest.importorskip("onnxruntime")
    assert main(["export", "duel:pocket", "novice", "--out", "foe.onnx"]) == 0
    assert "agrees with torch" in capsys.readouterr().out
    assert {path.name for path in in_tmp.iterdir()} == {"foe.onnx", "foe.json", "foe.samples.npz"}
