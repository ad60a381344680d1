from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import torch

from salle import agents
from salle.envs import InputError, load_game
from salle.training import Settings, train
from salle.training.runs.checkpoints import load_checkpoint

pytestmark = pytest.mark.usefixtures("in_tmp")
FEW = {"num_envs": 4, "num_steps": 4}


def used(game, settings, **options):
    run = train(game, steps=1, settings=settings, out="run", overwrite=True, **options)
    stored = load_checkpoint(
        Path(run["out"], "checkpoint.safetensors"), [load_game(game)], torch.device("cpu")
    )
    return stored.settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("learning_rate", -1e-3),
        ("learning_rate", float("nan")),
        ("gae_lambda", 5),
        ("minibatch", 0),
        ("num_envs", 2.5),
        ("num_steps", -1),
        ("unadvised", 2),
        ("sparring", 60),
        ("first_temperature", 0),
        ("vf_coef", float("inf")),
        ("width", 10**6),
        ("clip", "wide"),
    ],
)
def test_a_value_that_cannot_be_trained_with_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"^{name}="):
        Settings(**{name: value})


def test_what_is_not_given_comes_from_the_game():
    given = FEW | {"learning_rate": 1e-3}
    settings = replace(Settings(learning_rate=np.float32(1e-3)), num_envs=np.int64(4), num_steps=4)
    expected = asdict(Settings.for_game("skirmish:alley")) | given
    assert asdict(used("skirmish:alley", settings)) == pytest.approx(expected)


@pytest.mark.parametrize("settings", [Settings(**FEW), replace(Settings.for_game("duel"), **FEW)])
def test_a_start_from_trained_weights_is_gentle_and_records_their_width(settings):
    warm, usual = used("duel", settings, init="master"), Settings.for_game("duel")
    assert (warm.learning_rate, warm.first_temperature) == (usual.learning_rate / 4, 0.4)
    assert warm.width == agents.load("master", "duel").network.shape.width


def test_a_given_value_holds_in_a_warm_start_too():
    assert used("duel", Settings(**FEW, learning_rate=5e-3), init="master").learning_rate == 5e-3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"settings": Settings(width=512), "init": "master"}, "width=512: .* width of 1\\d\\d"),
        ({"settings": Settings(sparring=0.5), "trainer": "sb3"}, "sparring=0.5: only .* ppo"),
        ({"settings": {"width": 64}}, "is a salle.training.Settings"),
    ],
)
def test_a_setting_that_would_not_be_used_is_refused(options, cause, in_tmp):
    with pytest.raises(InputError, match=cause):
        train("duel", steps=1, **options)
    assert not list(in_tmp.iterdir())


def test_a_resumed_run_keeps_its_settings():
    steps = train("duel", steps=1, settings=Settings(**FEW), out="run")["steps"]
    again = {"steps": steps + 1, "out": "run", "resume": True}
    with pytest.raises(InputError, match="started with num_envs 4"):
        train("duel", settings=Settings(num_envs=8), **again)
    assert train("duel", settings=Settings(num_envs=4), **again)["steps"] == 2 * steps
