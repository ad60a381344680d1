import csv
import json
import sys
from dataclasses import fields
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from torch import nn

from salle import agents
from salle.cli import main
from salle.envs import InputError, batch, load_game
from salle.eval import match
from salle.training import Settings, train, train_seeds

SMALL = Settings(num_envs=32, num_steps=8, minibatch=128)


class Plain(nn.Module):
    def __init__(self, game, width=64):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(game.layout.size, width), nn.Dropout(0.1), nn.ReLU())
        self.logits, self.value = nn.Linear(width, len(game.action_names)), nn.Linear(width, 1)
        self.unused, self.tied = nn.BatchNorm1d(2), self.value

    def forward(self, observation):
        hidden = self.body(observation)
        return self.logits(hidden), self.value(hidden)


class AnyRules(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.trust, self.value = nn.Parameter(torch.ones(())), nn.LazyLinear(1)
        self.scalars = load_game(game.family).layout.scalars  # every rule set begins with these

    def forward(self, observation, advice, game):
        assert game.layout.scalars[: len(self.scalars)] == self.scalars
        return self.trust * advice[:, 0], self.value(observation[:, : len(self.scalars)])


def probabilities(agent):
    games = batch(agent.game, 8, 0)
    return agent.probabilities_batch(games.observation, games.action_mask)


def test_it_learns_by_self_play_and_loads_only_with_its_class(tmp_path):
    run = train("duel", network=Plain, steps=150_000, out=tmp_path)
    agent = agents.load(tmp_path, "duel", network=Plain)
    assert match("duel", agent, "random", games=400)["low"] > 0.7
    assert run["curve"][-1]["score"] > run["curve"][0]["score"]
    with pytest.raises(InputError, match=r"your own Plain.*never imports"):
        agents.load(tmp_path, "duel")
    with pytest.raises(InputError, match="do not fit this Plain"):
        agents.load(tmp_path, "duel", network=lambda game: Plain(game, 8))
    with pytest.raises(InputError, match="Salle's own network"):
        agents.load(run_of_ours(tmp_path / "ours"), "duel", network=Plain)


def run_of_ours(folder):
    return train("duel", steps=1, settings=SMALL, out=folder)["out"]


def test_a_seed_fixes_it_and_the_callers_module_and_luck_are_left_alone(tmp_path, duel):
    def trained(name, network):
        train(duel, network=network, steps=1000, settings=SMALL, out=tmp_path / name)
        return probabilities(agents.load(tmp_path / name, duel, network=network))

    mine = Plain(duel)
    before, luck = mine.logits.weight.clone(), torch.get_rng_state()
    assert np.array_equal(trained("a", Plain), trained("b", Plain))
    trained("c", mine)
    assert torch.equal(mine.logits.weight, before)
    assert torch.equal(torch.get_rng_state(), luck)
    assert mine.training


def test_it_resumes_and_starts_from_an_earlier_run(tmp_path):
    first = train("skirmish:alley", network=Plain, steps=500, settings=SMALL, out=tmp_path / "a")
    with pytest.raises(InputError, match="--network to resume"):
        train("skirmish:alley", steps=1500, out=tmp_path / "a", resume=True)
    more = train("skirmish:alley", network=Plain, steps=1500, out=tmp_path / "a", resume=True)
    assert more["steps"] > first["steps"]
    assert more["curve"][0] == first["curve"][0]
    frozen = Settings(num_envs=32, learning_rate=0)
    options = {"network": Plain, "init": tmp_path / "a", "settings": frozen, "seed": 1}
    train("skirmish:alley", steps=1, out=tmp_path / "b", **options)
    a, b = (agents.load(tmp_path / name, "skirmish:alley", network=Plain) for name in "ab")
    assert torch.equal(a.network.module.logits.weight, b.network.module.logits.weight)


def test_one_that_takes_the_game_and_the_advice_plays_any_rules(tmp_path):
    settings = Settings(num_envs=16, generated=0.5, rule_sets=1)
    train(["duel", "duel:pocket"], network=AnyRules, steps=2000, settings=settings, out=tmp_path)
    agent = agents.load(tmp_path, "duel", network=AnyRules)
    assert match("duel:generated-3", agent, "random", games=200)["low"] > 0.5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"network": nn.Linear(545, 57)}, r"values of shape \(3,\), not \(3, 57\)"),
        ({"network": nn.Linear(5, 57)}, "but it raised RuntimeError"),
        ({"network": 3}, "network is a torch module"),
        ({"network": Plain, "trainer": "sb3"}, "Only the trainer ppo"),
        ({"network": Plain, "settings": Settings(width=8)}, "width=8"),
        ({"network": Plain, "settings": Settings(generated=0.5)}, "must take `game`"),
        ({"network": Plain, "game": ["duel", "duel:pocket"]}, "In duel:pocket"),
    ],
)
def test_what_cannot_be_trained_is_refused_before_any_file_is_made(in_tmp, options, words):
    with pytest.raises(InputError, match=words):
        train(**{"game": "duel", "steps": 1} | options)
    assert list(in_tmp.iterdir()) == []


def test_the_command_takes_a_network_settings_and_seeds(in_tmp, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", sys.modules[__name__])
    (in_tmp / "small.toml").write_text("num_envs = 32\nnum_steps = 8\nclip = 0.3\n", "utf-16")
    command = "train duel --steps 600 --seeds 2 --seed 4 --network mine:Plain --json"
    command += " --settings small.toml --setting clip=0.1 --setting learning_rate=1e-4"
    assert main(command.split()) == 0
    result = json.loads(capsys.readouterr().out)
    assert result == json.loads((in_tmp / "runs/duel/seeds.json").read_text())
    assert {*result["settings"]} == {each.name for each in fields(Settings)}
    assert [result["settings"][name] for name in ("num_envs", "clip")] == [32, 0.1]
    rows = list(csv.DictReader((in_tmp / result["curves"]).read_text("utf-8-sig").splitlines()))
    points = [(run["seed"], point["score"]) for run in result["runs"] for point in run["curve"]]
    assert [(int(row["seed"]), float(row["score"])) for row in rows] == points
    assert {seed for seed, _ in points} == {4, 5}
    assert ElementTree.parse(result["plot"]).find("{*}polygon") is not None
    assert main(["match", "duel", "runs/duel/seed-5@mine:Plain", "random", "--games", "4"]) == 0


def test_seeds_that_were_stopped_carry_on_and_are_never_replaced_unasked(tmp_path):
    options = {"steps": 300, "settings": SMALL, "out": tmp_path}
    [first] = train_seeds("duel", 1, **options)["runs"]
    with pytest.raises(InputError, match="already holds a run"):
        train_seeds("duel", 2, **options)
    runs = train_seeds("duel", 2, resume=True, **options)["runs"]
    assert (runs[0]["curve"], runs[1]["seed"]) == (first["curve"], 1)


@pytest.mark.parametrize(
    ("text", "change", "words"),
    [
        ("learning_rat = 1", "clip=1", r"s\.toml: Unknown setting.*'learning_rate'"),
        ("clip = -1", "clip=1", r"s\.toml: clip=-1"),
        ("format = 2", "clip=1", "format: must be 1"),
        ("clip = 0,1", "clip=1", "not valid TOML"),
        ("", "clip", "expected KEY=VALUE"),
        ("", "width=wide", "--setting: width='wide'"),
        ("", "width=true", "--setting: width=True"),
    ],
)
def test_a_bad_setting_is_refused_with_its_place(tmp_path, text, change, words):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        Settings.read(tmp_path / "s.toml", [change])
