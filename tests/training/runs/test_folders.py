"""A run folder loses nothing, and never holds a report beside another policy."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from salle.envs import InputError, RulesWarning, load_game
from salle.eval import exploit, study
from salle.training import train
from salle.training.ppo.learner import PPO
from salle.training.runs.folders import claim

pytestmark = pytest.mark.usefixtures("in_tmp")
QUICK = {"fighter.hit_points": 4}

OF_A_RUN = (
    "policy.safetensors",
    "checkpoint.safetensors",
    "learning-curve.csv",
    "learning-curve.svg",
)


def files_in(folder):
    visible = (path for path in Path(folder).iterdir() if path.is_file() and path.name[0] != ".")
    return {path.name: path.read_bytes() for path in visible}


@pytest.fixture(scope="module")
def finished_study(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    study(load_game("duel", QUICK), steps=256, games=4, out=folder, settings=tiny, init="nothing")
    return folder


@pytest.fixture
def old(finished_study):
    """The files of a study in ./run, with one of the user's own."""
    shutil.copytree(finished_study, "run")
    Path("run/notes.txt").write_text("mine")
    return files_in("run")


def test_the_old_run_stays_until_its_replacement_has_finished(old, tiny, monkeypatch):
    improve = PPO.improve

    def stopped(learner, progress):
        if progress > 0:
            raise KeyboardInterrupt
        return improve(learner, progress)

    with monkeypatch.context() as patch:
        patch.setattr(PPO, "improve", stopped)
        with pytest.raises(KeyboardInterrupt, match="--resume with --overwrite"):
            train("duel:brawl", steps=512, settings=tiny, out="run", overwrite=True)
    assert files_in("run") == old
    assert train(load_game("duel", QUICK), out="run", resume=True)["steps"] == 256
    assert files_in("run")["report.json"] == old["report.json"]

    run = train("duel:brawl", out="run", resume=True, overwrite=True)
    assert (run["steps"], Path(run["policy"])) == (512, Path("run/policy.safetensors"))
    assert files_in("run").keys() == {"notes.txt", *OF_A_RUN}
    assert [path.name for path in Path("run").iterdir() if path.is_dir()] == ["tensorboard"]
    with pytest.raises(InputError, match="not both"):
        train("duel:brawl", out="run", resume=True, overwrite=True)


def test_the_old_study_stays_until_the_new_report_is_whole(old, tiny, monkeypatch):
    options = {"steps": 256, "games": 4, "out": "run", "overwrite": True, "init": "nothing"}
    with monkeypatch.context() as patch:
        patch.setattr("salle.eval.design.findings.report.render", None)
        with pytest.raises(TypeError):
            study("duel:pocket", settings=tiny, **options)
    assert files_in("run") == old
    report = study("duel:pocket", settings=tiny, **options)
    assert json.loads(files_in("run")["report.json"]) == report
    assert (report["game"], report["out"]) == ("duel:pocket", "run")
    assert ".replacement" not in json.dumps(report)


def test_training_on_sets_a_study_aside_with_the_policy_that_it_is_about(old):
    train(load_game("duel", QUICK), out="run", resume=True, steps=512)
    now, aside = files_in("run"), files_in("run/earlier-study")
    assert now.keys() == {"notes.txt", *OF_A_RUN}
    assert now["policy.safetensors"] != old["policy.safetensors"]
    assert aside == {name: old[name] for name in old.keys() - {"notes.txt", *OF_A_RUN[1:]}}


def test_a_counter_takes_the_place_of_a_whole_run(old, tiny, monkeypatch):
    with pytest.raises(InputError, match="--overwrite"):
        exploit("duel:pocket", "random", steps=1, games=2, out="run")
    assert files_in("run") == old
    exploit("duel:pocket", "random", steps=1, games=2, out="run", overwrite=True)
    assert files_in("run").keys() == {"policy.safetensors", "exploit.json", "notes.txt"}


def test_a_resumed_study_is_of_its_runs_rules(old):
    with pytest.warns(RulesWarning, match="carries on with those"):
        report = study("duel", out="run", games=6, resume=True)
    assert report["rules"]["fighter"]["hit_points"] == 4
    assert report["training"]["steps"] == 256


@pytest.mark.parametrize("name", ["report.html", "tactics.csv"])
def test_a_study_of_a_plain_run_leaves_the_users_file_alone(name, tiny):
    train("duel", steps=256, settings=tiny, out="run")
    Path("run", name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} already exists"):
        study("duel", out="run", resume=True)
    assert Path("run", name).read_text() == "mine"


def test_a_run_on_a_generated_game_is_found_by_its_name(tiny):
    first = train("duel:generated-3", steps=256, settings=tiny)
    again = train("duel:generated-3", steps=512, resume=True)
    assert Path(first["out"]) == Path(again["out"]) == Path("runs/duel-generated-3")


def test_a_default_folder_is_the_next_free_one(tiny):
    Path("runs/duel").mkdir(parents=True)
    Path("runs/duel/notes.txt").write_text("mine")
    assert Path(train("duel", steps=256, settings=tiny)["out"]) == Path("runs/duel-2")
    Path("runs/duel-3").write_text("a file")
    assert Path(train("duel", resume=True)["out"]) == Path("runs/duel-2")


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_without_flock_two_runs_still_cannot_share_a_folder(code, monkeypatch):
    def missing(*_):
        raise OSError(code, "no locks here")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", missing)
    with claim(Path("run")), pytest.raises(InputError, match="Another process"), claim(Path("run")):
        pass
    with claim(Path("run")):
        assert Path("run/.claimed").exists()
