"""Salle as a user gets it. Slow, and needs a package index: `make release` runs it."""

import json
import os
import stat
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = {"salle": "salle", **{n: f"salle/{n}" for n in ("envs", "agents", "training", "eval")}}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def shipped_files():
    """Of the last commit, which is what a git URL installs."""
    names = run("git", "ls-tree", "-r", "--name-only", "HEAD", *PACKAGES, cwd=ROOT).splitlines()
    return {f"{PACKAGES[top]}/{rest}" for top, rest in (name.split("/", 1) for name in names)}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"


@pytest.fixture(scope="module")
def wheel(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("git", "clone", "--quiet", ROOT, folder / "source")
    run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, folder / "source")
    return next(folder.glob("*.whl"))


@pytest.fixture(params=["wheel", "git"])
def installed(request, python, wheel):
    """The folder of the package, which cannot be written to, and is not."""
    source = wheel if request.param == "wheel" else f"git+{ROOT.as_uri()}"
    run(python, "-m", "pip", "install", "--constraint", ROOT / "constraints.txt", source)
    site = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip())
    paths = [site, *site.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    yield site / "salle"
    assert {*site.rglob("*")} == {*paths[1:]}  # for the superuser, whom modes do not stop
    for path in paths:
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    run(python, "-m", "pip", "uninstall", "--yes", "salle")


def test_the_wheel_has_every_file(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name for name in names if name.startswith("salle/")} == shipped_files()


def test_a_study_runs_among_the_users_own_folders(installed, python, tmp_path):
    assert all((installed.parent / name).is_file() for name in shipped_files())
    home = tmp_path / "r\N{LATIN SMALL LETTER E WITH GRAVE}gles du jeu"
    for name in ("envs", "agents", "training", "eval"):
        (home / name).mkdir(parents=True)
        (home / name / "__init__.py").write_text("raise SystemExit('the wrong package')")
    # As on a console that knows nothing of Unicode.
    plain = {"PYTHONIOENCODING": "ascii", "PYTHONPATH": str(home)}
    options = {"cwd": home, "env": os.environ | plain}
    salle = python.with_name("salle")

    line = "study duel --steps 20000 --games 200 --json"
    report = json.loads(run(salle, *line.split(), **options))
    assert report["scores"]["greedy"]["score"] > 0.6
    assert "tactician" in (home / report["out"] / "report.html").read_text("utf-8")
    match = run(salle, "match", "skirmish:alley", "master", "random", "--json", **options)
    assert json.loads(match)["score"] > 0.8

    for extra, line in {
        "export": "export duel master",
        "bench": "bench pgx",
        "cluster": "tournament duel --scheduler 127.0.0.1:0",
    }.items():
        done = subprocess.run([salle, *line.split()], capture_output=True, text=True, **options)
        assert (done.returncode, f'pip install ".[{extra}]"' in done.stderr) == (2, True)
