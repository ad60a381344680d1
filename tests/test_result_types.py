"""Real results have exactly the keys that their types declare, and are plain JSON."""

import json
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest
from pydantic import TypeAdapter, ValidationError

import salle.eval
from salle import agents, training
from salle.eval.benchmarks import registry, timing, workloads
from salle.eval.exact import exact_exploitability
from salle.training.runs.curve import interval
from tests.eval.design.commands.conftest import known_tallies as known_tallies

SAMPLE = Path(__file__).parent / "samples/format-1/duel"


def conforms(result, kind):
    plain = json.loads(json.dumps(result))
    assert plain == result
    assert TypeAdapter(kind).validate_python(plain, strict=True, extra="forbid") == plain


def stored_report():
    """With the keys that are written today."""
    report = json.loads((SAMPLE / "report.json").read_text("utf-8"))
    del report["training"]["imitation"]
    for point in report["training"]["curve"]:
        point["low"], point["high"] = interval(point["score"], point["games"])
    for finding in report["findings"]:
        finding |= {"played_by": "", "causes": [], "fix": None, "is_explained": False}
    for tactic in report["tactics"]:
        tactic |= {"hidden_by": None, "trial": None}
    lists = {key: [] for key in ("doubts", "outcomes", "harm", "first_turn")}
    return report | lists | {"played_by": "", "budget_needed": None}


def broken(view):
    raise ValueError("no idea")


def test_the_types_are_imported_without_torch():
    code = "import sys, salle.agents, salle.envs, salle.eval; salle.eval.StudyResult; "
    subprocess.run([sys.executable, "-c", code + "sys.exit('torch' in sys.modules)"], check=True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda report: report.pop("seed"),
        lambda report: report.update(extra=1),
        lambda report: report["findings"][0].pop("try"),
        lambda report: report["guide"]["lessons"][0]["tree"].update(extra=1),
        lambda report: report["training"].update(steps="1"),
    ],
)
def test_a_missing_extra_or_mistyped_key_is_noticed_at_any_depth(spoil):
    spoil(report := stored_report())
    with pytest.raises(ValidationError):
        conforms(report, salle.eval.StudyResult)


@pytest.mark.usefixtures("known_tallies")
def test_study(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("salle.eval.design.findings.player_strength.ENOUGH_GAMES", 0)
    conforms(stored_report(), salle.eval.StudyResult)
    settings = replace(tiny, width=None)  # a study starts from a level, which has its own
    result = salle.eval.study("duel", steps=1, games=2, settings=settings, out=tmp_path)
    assert any("key" in each and each["weak_players"] for each in result["findings"])
    conforms(result, salle.eval.StudyResult)


def test_match_and_replay(tmp_path):
    result = salle.eval.match(
        "duel", "greedy", broken, 4, sprt=True, faults="forfeit", replays=tmp_path, replay_games=1
    )
    assert result["faults"]
    conforms(result, salle.eval.MatchResult)
    conforms(salle.eval.match("duel", "greedy", "random", 2), salle.eval.MatchResult)
    for options in ({}, {"out": tmp_path / "game.txt", "verify": True}):
        conforms(salle.eval.replay(result["replays"][0], **options), salle.eval.ReplayResult)


def test_tournament():
    result = salle.eval.tournament("duel", ["random", "greedy", broken], games=4)
    conforms(result, salle.eval.TournamentResult)


def test_train(tiny, tmp_path):
    conforms(training.train("duel", steps=1, settings=tiny, out=tmp_path), training.TrainingResult)


def test_make_levels(tmp_path):
    made = training.make_levels("duel", "novice", out=tmp_path, scale=1e-9)
    conforms(made, dict[str, training.LevelResult])


def test_exploit():
    conforms(exact_exploitability("duel:pocket", "random"), salle.eval.ExactResult)
    result = salle.eval.exploit("duel:pocket", "random", steps=1, games=2, exact=True)
    assert "exact" in result
    conforms(result, salle.eval.ExploitResult)


@pytest.mark.skipif(not find_spec("onnxscript"), reason="needs the export extra")
def test_export(monkeypatch, tmp_path):
    """Tracing the graph takes many seconds, and has no part in the result's keys."""
    monkeypatch.setattr("salle.agents.onnx.graph.to_onnx", lambda *_: b"model")
    monkeypatch.setattr("salle.agents.onnx.exporting.find_spec", lambda _: None)
    conforms(agents.export("novice", "duel", tmp_path), agents.ExportResult)


def test_bench(monkeypatch):
    def measure(game, seconds, rounds):
        engine, score = workloads.batch_engine(game, 4), {"score": 0.5, "low": 0.4, "high": 0.6}
        raced = timing.race("race", engine, engine, seconds, rounds)
        return [
            timing.figure("time", 1.0, "s"),
            timing.score_of("score", score) | {"steps": 1},
            *raced,
        ]

    monkeypatch.setitem(registry._MEASURES, "start", ("duel", measure))
    conforms(salle.eval.bench("start", seconds=0.01, rounds=1), salle.eval.BenchResult)


COMMANDS = {
    "check": (("duel", "max_worth=0.2"), "CheckResult"),
    "compare": (("duel", "duel:mismatch"), "CompareResult"),
    "sweep": (("duel", "fighter.hit_points=8,12"), "SweepResult"),
    "tune": (("duel", "fighter.hit_points=8,12"), "TuneResult"),
}


@pytest.mark.usefixtures("known_tallies")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_designers_command(command, tmp_path):
    arguments, kind = COMMANDS[command]
    options = {"trials": 1} if command == "tune" else {}
    result = getattr(salle.eval, command)(*arguments, steps=1, seed=3, out=tmp_path, **options)
    conforms(result, getattr(salle.eval, kind))
    assert result["seed"] == 3
    assert json.loads((tmp_path / f"{command}.json").read_text("utf-8")) == result


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unknown_option_is_refused_before_any_work(command, tmp_path):
    with pytest.raises(TypeError, match=rf"{command}\(\) got an unexpected .* 'minuets'"):
        getattr(salle.eval, command)(*COMMANDS[command][0], minuets=1, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
