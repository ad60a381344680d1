"""Work on a Dask cluster of real processes, on loopback."""

import functools
import json
import re
import socket
import sys
import threading
import time
from pathlib import Path

import distributed
import psutil
import pytest
import torch
from distributed.cli import dask_worker

import salle.eval
from salle.cli import main
from salle.envs import InputError, load_game
from salle.envs.errors import RunError
from salle.eval import tournament, workers
from salle.eval.design.budget import WorkBudget

pytestmark = pytest.mark.slow
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "processes": True}
SHORT = {"fighter.hit_points": 6}
SABOTEUR = """
import os, pathlib, psutil

def strategy(view):
    fuse = pathlib.Path({fuse!r})
    if fuse.exists():
        fuse.rename(fuse.with_name("blown"))
        psutil.Process(os.getpid()).kill()
    return next(iter(view.actions))
"""


@pytest.fixture(scope="module")
def address():
    """Two workers, each with the options that the manual gives `dask worker`."""
    manual = (Path(__file__).parents[2] / "docs/scaling.md").read_text("utf-8")
    line = re.search(r"^dask worker (.*)", manual, re.MULTILINE)[1]
    given = dask_worker.main.make_context("worker", line.split()).params
    options = {"threads_per_worker": given["nthreads"], "memory_limit": given["memory_limit"]}
    with distributed.LocalCluster(n_workers=2, **LOOPBACK, **options) as cluster:
        yield cluster.scheduler_address


def test_a_worker_has_the_machines_memory_and_its_share_of_the_cores(address):
    def count_cores(cores):
        import salle.eval.workers

        salle.eval.workers.cores = cores

    job = functools.partial(lambda _: torch.get_num_threads(), torch.zeros(1))
    with workers.workers_at(address) as cluster:
        limits = [each["memory_limit"] for each in cluster._workers().values()]
        assert min(limits) > 0.8 * distributed.system.MEMORY_LIMIT
        cluster._client.run(count_cores, lambda: 6)
        try:
            assert list(cluster.finish([job])) == [3]
        finally:
            cluster._client.run(count_cores, workers.cores)


def test_workers_paused_for_want_of_memory_are_not_waited_for(monkeypatch):
    def swell():
        sys.ballast = b"x" * (850_000_000 - psutil.Process().memory_info().rss)
        time.sleep(1)

    monkeypatch.setattr(workers, "_LOOK_EVERY", 0.2)
    options = {"n_workers": 1, "threads_per_worker": 1, "memory_limit": "1GB"}
    with (
        distributed.LocalCluster(**LOOPBACK, **options) as small,
        workers.workers_at(small.scheduler_address) as cluster,
        pytest.raises(RunError, match=r"paused .* 1\.0 GB.*--memory-limit"),
    ):
        list(cluster.finish([swell, swell]))


@pytest.mark.parametrize("game", ["duel", "skirmish:alley"])
def test_a_tournament_has_the_same_results_as_at_home(game, address):
    entry = game, ["random", "tactician", "novice", "search:8"], 20, 3
    at_home = tournament(*entry)  # first, so that the workers find the engine compiled
    assert tournament(*entry, scheduler=address) == at_home


def test_killing_a_worker_loses_nothing(address, in_tmp, capsys):
    (in_tmp / "saboteur.py").write_text(SABOTEUR.format(fuse=str(in_tmp / "fuse")))
    line = "tournament duel greedy tactician saboteur:strategy --games 10 --json"
    assert main(line.split()) == 0
    at_home = json.loads(capsys.readouterr().out)
    (in_tmp / "fuse").touch()
    assert main([*line.split(), "--scheduler", address]) == 0
    assert (in_tmp / "blown").exists()
    assert json.loads(capsys.readouterr().out) == at_home
    del sys.modules["saboteur"]


def test_a_studys_adaptations_are_done_there_and_kept(address, tmp_path, monkeypatch):
    game = load_game("duel", SHORT)
    # So that none can be made here.
    monkeypatch.setattr("salle.eval.design.ablation.experiments.adapt", None)
    report = salle.eval.study(game, steps=150_000, games=20, out=tmp_path, scheduler=address)
    assert len(report["adaptation_steps"]) == 5
    assert "adaptation 2" in json.loads((tmp_path / "journal.json").read_text())["stages"]


def test_sweep_and_tune_share_out_their_values(address, tmp_path):
    game, varied = load_game("duel", SHORT), "player_0.hit_points=1,30"
    swept = salle.eval.sweep(game, varied, tactics=["dodge"], steps=300_000, scheduler=address)
    frail, tough = (point["balance"]["side"]["score"] for point in swept["points"])
    assert frail < 0.5 < tough
    options = {"trials": 5, "steps": 400_000, "out": tmp_path, "scheduler": address}
    tuned = salle.eval.tune(game, varied, ["sides=0.6..1"], **options)
    assert (tuned["best"], len(tuned["trials"])) == (["player_0.hit_points=30"], 5)


def test_jobs_side_by_side_each_get_the_time_but_share_the_steps(address):
    with workers.workers_at(address) as cluster:
        cluster._client.wait_for_workers(2)
        timed, counted = (
            list(WorkBudget(1200, timed).share_among([lambda part: part.amount] * 3, cluster))
            for timed in (True, False)
        )
    assert (timed, counted) == (pytest.approx([600] * 3, abs=10), [400] * 3)


def test_what_cannot_go_to_a_worker_is_said_so(address, monkeypatch):
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent"):
        tournament("duel", ["random", lambda view: lock], 2, scheduler=address)
    monkeypatch.setattr(workers, "VERSION", "0.0")
    with pytest.raises(InputError, match=r"but this is Salle 0\.0"):
        tournament("duel", ["random", "greedy"], 2, scheduler=address)


def test_a_worker_on_another_python_is_sent_no_code(address, monkeypatch):
    with workers.workers_at(address) as joined_later:
        monkeypatch.setattr("platform.python_version", lambda: "3.99.1")
        monkeypatch.setattr(workers, "_packed", lambda job: b"never unpacked")
        with pytest.raises(InputError, match=r"but this is .* on Python 3\.99"):
            list(joined_later.finish([print]))
    monkeypatch.setattr(distributed.Client, "submit", None)
    with pytest.raises(InputError, match=r"runs Python 3\.\d+, but this is Python 3\.99"):
        tournament("duel", ["random", "greedy"], 2, scheduler=address)


def test_a_scheduler_that_is_not_there_or_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        own = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="cannot reach Dask"):
            tournament("duel", games=2, scheduler=own)
        monkeypatch.setattr("salle.envs.optional_imports.find_spec", lambda name: None)
        with pytest.raises(InputError, match=r'pip install ".\[cluster\]"'):
            tournament("duel", games=2, scheduler=own)
