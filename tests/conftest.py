import os
from contextlib import ExitStack

import pytest

from salle.envs import load_game
from tests.browser import chromium, serving, watched_page

if "PYTEST_XDIST_WORKER" in os.environ:  # there is a worker for each core, and idle threads spin
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def duel():
    return load_game("duel")


@pytest.fixture(scope="session")
def tavern():
    return load_game("skirmish")


@pytest.fixture
def in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def tiny():
    """Settings under which a round of training is 256 steps."""
    from salle.training import Settings

    return Settings(num_envs=32, num_steps=8, minibatch=128, width=32)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The folder of a short real run, shared by tests that only read it."""
    from salle.training import train

    folder = tmp_path_factory.mktemp("trained")
    train("duel", steps=400_000, out=folder)
    return folder


@pytest.fixture
def serve():
    """Serves an app until the test ends, and gives its address."""
    with ExitStack() as servers:
        yield lambda app: servers.enter_context(serving(app))


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with watched_page(browser) as opened:
        yield opened
