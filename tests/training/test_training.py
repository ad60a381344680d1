import json
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from salle.agents.neural.tensor_files import read_tensors
from salle.envs import InputError, load_game
from salle.envs.errors import RunError
from salle.eval import match
from salle.training import train
from salle.training.ppo.learner import PPO
from salle.training.runs.checkpoints import FORMAT, load_checkpoint, save_checkpoint

pytestmark = pytest.mark.usefixtures("in_tmp")
TRAINERS = ["ppo", "sb3"]
CPU = torch.device("cpu")


def weights(run):
    return load_file(run["policy"])


def equal(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[k], second[k]) for k in first)


def stored(folder):
    return read_tensors(folder / "checkpoint.safetensors", "checkpoint", FORMAT)


def test_self_play_learns(trained):
    assert match("duel", trained, "greedy", games=2000)["low"] > 0.55


@pytest.mark.slow
def test_stock_maskable_ppo_learns_and_writes_the_same_kind_of_file(trained):
    run = train("duel", trainer="sb3", steps=300_000)
    assert match("duel", run["policy"], "random", games=1000)["low"] > 0.85
    assert weights(run).keys() == load_file(trained / "policy.safetensors").keys()


@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_budget_of_steps_gives_the_same_policy_for_a_seed(trainer, tiny):
    first, again, other = (
        train("duel", trainer=trainer, steps=1024, seed=seed, settings=tiny) for seed in (1, 1, 2)
    )
    assert first["steps"] == 1024
    assert equal(weights(first), weights(again))
    assert not equal(weights(first), weights(other))


@pytest.mark.parametrize("trainer", TRAINERS)
def test_one_run_learns_from_a_mix_of_decks_and_bans(trainer, tiny, duel):
    smaller = load_game("duel:pistols", {"cards.Roses Dodge.count": 0})
    banning = duel.intervene(0, ban=["riposte"])
    plain, mixed = (
        weights(train(games, trainer=trainer, steps=1000, settings=tiny))
        for games in (duel, [duel, smaller, banning])
    )
    assert (mixed["scalars"].any(dim=1) & ~plain["scalars"].any(dim=1)).any()
    assert not torch.equal(mixed["planes"][1], plain["planes"][1])


def test_training_in_bfloat16_stays_near_float32(tiny):
    low, full = (
        weights(train("duel", steps=256, settings=replace(tiny, low_precision=flag)))["second"]
        for flag in (True, False)
    )
    assert not torch.equal(low, full)
    assert torch.allclose(low, full, atol=0.03)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_gpu_is_used_and_its_run_resumes_on_the_cpu(trainer, tiny):
    run = train("duel", trainer=trainer, steps=512, settings=tiny, out="run")
    assert run["device"].startswith("cuda")
    assert train("duel", steps=1024, out="run", resume=True, device="cpu")["steps"] == 1024


def test_init_starts_from_a_policys_weights(trained, tiny):
    run = train(
        "duel:brawl", init=trained, steps=256, settings=replace(tiny, learning_rate=0.0, width=None)
    )
    warm_again = {"temperature": torch.tensor(0.4)}
    assert equal(weights(run), load_file(trained / "policy.safetensors") | warm_again)


def test_torchs_threads_are_as_they_were_after_a_run(tiny):
    threads = torch.get_num_threads()
    train("duel", steps=256, settings=tiny)
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize("trainer", TRAINERS)
def test_tensorboard_gets_the_losses_and_the_curve(trainer, tiny):
    run = train("duel", trainer=trainer, steps=512, settings=tiny)
    log = EventAccumulator(f"{run['out']}/tensorboard").Reload()
    assert [event.step for event in log.Scalars("train/entropy")] == [256, 512]
    logged = [event.value for event in log.Scalars("score/tactician")]
    assert logged == pytest.approx([point["score"] for point in run["curve"]])


def test_a_run_is_never_overwritten_unasked(tiny, in_tmp):
    first, second = (train("duel", steps=256, settings=tiny, seed=seed) for seed in (1, 2))
    assert [run["out"].split("runs")[1][1:] for run in (first, second)] == ["duel", "duel-2"]
    before, notes = weights(first), in_tmp / first["out"] / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(InputError, match="already holds a run"):
        train("duel", steps=256, out=first["out"])
    with pytest.raises(InputError, match="Unknown agent"):
        train("duel", steps=256, out=first["out"], overwrite=True, opponent="nobody")
    assert equal(weights(first), before)
    train("duel", steps=256, settings=tiny, seed=2, out=first["out"], overwrite=True)
    assert equal(weights(first), weights(second))
    assert notes.read_text() == "mine"


def test_two_processes_cannot_share_a_folder(tiny, in_tmp):
    with FileLock(in_tmp / ".lock"), pytest.raises(InputError, match="Another process"):
        train("duel", steps=256, settings=tiny, out=in_tmp)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_checkpoint_holds_the_whole_run(trainer, trained, tiny, duel, in_tmp):
    shutil.copy(trained / "policy.safetensors", "rival.safetensors")
    opponents = ["greedy", "rival.safetensors"]
    train(duel, trainer=trainer, steps=512, settings=tiny, opponent=opponents, out="run")
    (in_tmp / "rival.safetensors").unlink()
    run = load_checkpoint(in_tmp / "run/checkpoint.safetensors", [duel], CPU)
    assert [agent.name for agent in run.opponents] == opponents
    assert len(run.snapshots) == (trainer == "sb3")
    save_checkpoint(in_tmp / "checkpoint.safetensors", run)
    (tensors, about), (tensors_again, about_again) = stored(in_tmp / "run"), stored(in_tmp)
    assert about == about_again
    assert equal(tensors, tensors_again)
    assert tensors["optimiser/second/momentum"].any()

    updates = tensors["optimiser/value/step"]
    assert 1024 <= train(duel, out="run", resume=True, steps=1024)["steps"] < 1024 + 256
    assert 1.5 * updates < stored(in_tmp / "run")[0]["optimiser/value/step"] < 2.5 * updates


def test_ctrl_c_saves_the_run_and_resume_carries_on_its_schedule(tiny, monkeypatch, in_tmp):
    improve, asked = PPO.improve, []

    def interrupted_once(self, seconds_left):
        asked.append(self.run.progress)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return improve(self, seconds_left)

    monkeypatch.setattr(PPO, "improve", interrupted_once)
    with pytest.raises(KeyboardInterrupt, match="--resume"):
        train("duel", steps=1024, settings=tiny)
    assert stored(in_tmp / "runs/duel")[1]["steps"] == 512
    assert train("duel", resume=True)["steps"] == 1024
    assert asked == [0, 0.25, 0.5, 0.5, 0.75]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_run_resumes_from_its_last_checkpoint(in_tmp):
    program = (
        "from salle.training import Settings, train\n"
        "tiny = Settings(num_envs=32, num_steps=8, minibatch=128, checkpoint_seconds=0)\n"
        "train('duel', minutes=10, settings=tiny, out='.')"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            # Reading all the while that it writes also shows that no half file is ever there.
            while not (in_tmp / "policy.safetensors").exists() or stored(in_tmp)[1]["steps"] < 5000:
                assert process.poll() is None
                time.sleep(0.005)
        finally:
            process.send_signal(signal.SIGKILL)
    before = stored(in_tmp)[1]
    run = train("duel", out=in_tmp, resume=True, steps=before["steps"] + 256)
    assert run["steps"] == before["steps"] + 256
    assert run["seconds"] > before["seconds"]
    assert run["curve"][:-1] == before["curve"]


def test_divergence_stops_the_run_and_keeps_the_last_checkpoint(tiny, in_tmp):
    with pytest.raises(RunError, match="diverged"):
        train("duel", steps=2048, out=".", settings=replace(tiny, vf_coef=1e300))
    assert stored(in_tmp)[1]["steps"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "duel:brawl"}, "trained on other rules"),
        ({"trainer": "sb3"}, "started with trainer ppo"),
        ({"seed": 5}, "started with seed 0"),
        ({"opponent": "greedy"}, "other opponents"),
        ({"init": "run"}, "--init"),
        ({"out": "elsewhere"}, "no checkpoint to resume"),
    ],
)
def test_a_resume_that_does_not_match_is_refused(tiny, options, message):
    train("duel", steps=256, settings=tiny, out="run")
    with pytest.raises(InputError, match=message):
        train(**{"game": "duel", "out": "run", "resume": True} | options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minutes": 0}, "above 0"),
        ({"minutes": float("nan")}, "above 0"),
        ({"minutes": 1, "steps": 5}, "not both"),
        ({"trainer": "pop"}, "Did you mean 'ppo'"),
        ({"device": "abacus"}, "cannot be used"),
        ({"init": "tactician"}, "has no weights"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(options, message, in_tmp):
    with pytest.raises(InputError, match=message):
        train("duel", **options)
    assert not list(in_tmp.iterdir())


def test_the_result_is_plain_data_that_records_its_rules(tiny):
    run = train(load_game("duel", ["fighter.skill=3"]), steps=256, settings=tiny)
    assert json.loads(json.dumps(run))["rules"][0]["fighter"]["skill"] == 3
