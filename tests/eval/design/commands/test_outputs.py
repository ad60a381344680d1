"""What the designer's commands write, and what they leave alone."""

from pathlib import Path

import pytest

from salle.cli import main
from salle.envs import load_game
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.commands import tuning

pytestmark = pytest.mark.usefixtures("known_tallies", "in_tmp")

TUNE = "tune duel fighter.hit_points=4,6 --trials 1 --steps 1"
LINES = {
    "check duel --set fighter.hit_points=4 --steps 1": ["check.json"],
    "compare duel --set fighter.hit_points=4 --tactic dodge --steps 1": ["compare.json"],
    "sweep duel fighter.hit_points=4,6 --tactic dodge --steps 1": [
        "sweep.json",
        "sweep.csv",
        "sweep.html",
    ],
    TUNE: ["tune.json", "best-trial.toml", "rules.toml"],
}


def names_in(folder):
    return sorted(each.name for each in Path(folder).iterdir())


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_a_file_is_replaced_only_when_asked(line, monkeypatch, capsys):
    for name in LINES[line]:
        (mine := Path(name, name)).parent.mkdir()
        mine.write_text("mine")
        with monkeypatch.context() as patch:
            patch.setattr(Experiments, "survey", None)  # it is refused before any work
            assert main(f"{line} --out {name}".split()) == 2
        assert "--overwrite" in capsys.readouterr().err
        assert (names_in(name), mine.read_text()) == ([name], "mine")
    assert main(f"{line} --out {name} --overwrite".split()) == 0
    assert mine.read_text("utf-8") != "mine"


def test_only_rules_that_pass_are_written_as_tuned_and_no_search_is_lost(monkeypatch, capsys):
    assert main(TUNE.split()) == 0
    assert names_in("runs/tuned") == ["rules.toml", "tune.json"]

    assert main(f"{TUNE} --goal sides=0.8..0.9".split()) == 1
    assert names_in("runs/tuned-2") == ["best-trial.toml", "tune.json"]
    assert load_game("runs/tuned-2/best-trial.toml").goals == {"sides": [0.8, 0.9]}

    monkeypatch.setattr("salle.eval.design.ablation.pipeline.Pipeline.prove", lambda *_: None)
    capsys.readouterr()
    assert main(TUNE.split()) == 1
    assert names_in("runs/tuned-3") == ["best-trial.toml", "tune.json"]
    assert "salle check runs/tuned-3/best-trial.toml --steps " in capsys.readouterr().out


def test_a_tuning_that_is_stopped_in_its_check_keeps_the_best_trial(monkeypatch, capsys):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(tuning, "checked", stop)
    assert main(TUNE.split()) == 130
    assert names_in("runs/tuned") == ["best-trial.toml"]
    assert "best-trial.toml" in capsys.readouterr().err


def test_a_tuning_with_no_time_for_a_trial_leaves_nothing(monkeypatch, capsys):
    monkeypatch.setattr(Experiments, "has_time_for", lambda *_: False)
    assert main(TUNE.split()) == 1
    assert "No trial could be finished. Give about --steps " in capsys.readouterr().err
    assert names_in(".") == []
