"""Files that released versions wrote must keep opening. Never edit a sample: add a folder."""

import json
import shutil
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
import torch

from salle import agents
from salle.envs import Position, load_game
from salle.eval import study
from salle.eval.replays import load_replay, replay, transcript
from salle.training import train
from salle.training.runs.checkpoints import load_checkpoint

SAMPLES = Path(__file__).with_name("samples")
RULES = {"duel": "duel.toml", "skirmish": "scenario.toml"}


@pytest.fixture(params=sorted(SAMPLES.glob("format-*")), ids=lambda p: p.name)
def samples(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "samples")


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    return whole == part


@pytest.mark.parametrize("family", RULES)
def test_rules_keep_every_value(family, samples):
    written = tomllib.loads((samples / RULES[family]).read_text("utf-8"))
    kept = {key: written[key] for key in written.keys() - {"format", "extends", "deck"}}
    assert holds(load_game(samples / RULES[family]).in_full, kept)


def test_a_deck_keeps_its_cards(samples):
    deck = load_game(samples / "duel.toml").deck
    assert sum(card.count for card in deck) == 52
    assert [card.value for card in deck if card.title == "Coup de Jarnac"] == [6]


@pytest.mark.parametrize("family", RULES)
def test_a_policy_plays_as_it_did(family, samples):
    game = load_game(samples / RULES[family])
    expected = json.loads((samples / "expected.json").read_text())[family]["probabilities"]
    now = agents.load(samples / family, game).probabilities(Position.new(game, 0).observe())
    by_name = {name: now[game.action_names.index(name)] for name in expected}
    assert by_name == pytest.approx(expected, abs=1e-3)


def test_an_advised_policy_plays_as_it_did():
    game, folder = load_game(SAMPLES / "format-1/duel.toml"), SAMPLES / "training-2"
    expected = json.loads((folder / "expected.json").read_text())
    now = agents.load(folder, game).probabilities(Position.new(game, 0).observe())
    by_name = {name: now[game.action_names.index(name)] for name in expected}
    assert by_name == pytest.approx(expected, abs=1e-3)


def test_a_checkpoint_resumes(samples):
    run = train(samples / "duel.toml", out=samples / "duel", resume=True, steps=2304)
    assert (run["steps"], run["curve"][0]["steps"]) == (2304, 0)
    assert all(point["low"] <= point["score"] < point["high"] for point in run["curve"])


@pytest.mark.parametrize("folder", ["format-1/duel", "training-2"])
def test_a_checkpoint_of_each_format_keeps_its_settings(folder):
    games = [load_game(SAMPLES / "format-1/duel.toml")]
    run = load_checkpoint(SAMPLES / folder / "checkpoint.safetensors", games, torch.device("cpu"))
    usual = {"ent_coef": 0.12, "gae_lambda": 0.5, "vf_coef": 4.0, "max_grad_norm": 0.5}
    assert holds(asdict(run.settings), usual | {"num_envs": 32, "num_steps": 8})


def test_a_study_resumes_and_its_report_has_all_that_it_had(samples):
    old = json.loads((samples / "duel/report.json").read_text("utf-8"))
    new = study(old["rules"], out=samples / "duel", games=10, resume=True)
    assert new["scores"] == old["scores"]
    assert old.keys() <= new.keys()
    assert old["findings"][0].keys() <= new["findings"][0].keys()


@pytest.mark.parametrize("family", RULES)
def test_a_replay_opens(family, samples):
    stored = load_replay(samples / family / "replay.json")
    replay(samples / family / "replay.json", out=samples / "game.html")
    assert stored["players"][0] in (samples / "game.html").read_text("utf-8")


@pytest.mark.parametrize("file", ["format-1/duel", "format-1/skirmish", "replay-2"])
def test_a_replay_tells_the_story_that_it_was_saved_with(file):
    steps = json.loads((path := SAMPLES / file / "replay.json").read_text("utf-8"))["steps"]
    told = [text for step in steps for tone, text in step["told"][2] if tone != "detail"]
    shown = [line.strip("- ") for line in transcript(load_replay(path)).splitlines()]
    assert shown[-len(told) :] == told


def test_a_duel_that_is_now_told_in_other_words_is_still_the_same_game():
    assert not replay(SAMPLES / "format-1/duel/replay.json", verify=True).get("difference")
