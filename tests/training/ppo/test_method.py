"""The parts of the trainer that are on top of plain PPO."""

from collections import Counter
from dataclasses import replace

import pytest
import torch

from salle import agents
from salle.agents.neural.tensor_files import read_tensors, write_tensors
from salle.envs import InputError, RulesWarning, batch, load_game
from salle.training import train
from salle.training.ppo.rollout import Rollout
from salle.training.runs.checkpoints import FORMAT

pytestmark = pytest.mark.usefixtures("in_tmp")


def test_many_rule_sets_take_turns(tiny, monkeypatch):
    games = ["duel", "duel:brawl", "duel:armoured", "duel:pistols", "duel:ambush"]
    collect, played = Rollout.collect, []

    def counted(self, *arguments):
        played.append((self.games.game.name, len(self.games)))
        return collect(self, *arguments)

    monkeypatch.setattr(Rollout, "collect", counted)
    train(games, steps=9 * 256, settings=replace(tiny, rule_sets=2))  # and one round ahead
    assert len(played) == 20
    assert Counter(played) == pytest.approx({(name, 16): 4 for name in games}, abs=1)


def test_only_the_largest_advantages_are_kept(trained, duel):
    policy = agents.load(trained, duel)

    def sizes(kept):
        rollout = Rollout(batch(duel, 64, seed=0), policy._perceive, 16, seed=0)
        return rollout.collect(policy._unfolded, 0.5, 1, kept)[0].advantages.abs().sort().values

    every, some = sizes(1.0), sizes(0.25)
    assert len(some) == pytest.approx(len(every) / 4, abs=2)
    assert torch.equal(some, every[-len(some) :])


@pytest.mark.slow
def test_the_anchor_holds_a_policy_near_its_past_once_enough_games_are_played(trained, tiny, duel):
    games = batch(duel, 200, seed=0)
    seen = games.observation, games.action_mask
    before = agents.load(trained, duel).probabilities_batch(*seen)
    held = replace(tiny, first_temperature=0.1, learning_rate=2e-4, anchor=20.0, anchor_rate=0.0)

    def drift(anchor_games):
        settings = replace(held, anchor_games=anchor_games, width=None)
        run = train(duel, init=trained, steps=10_000, settings=settings)
        return abs(agents.load(run["out"], duel).probabilities_batch(*seen) - before).mean()

    assert drift(1) < drift(10**9) / 2


def test_a_checkpoint_without_the_later_settings_resumes(tiny, in_tmp):
    train("duel", steps=2048, settings=tiny, out=".")
    path = in_tmp / "checkpoint.safetensors"
    tensors, about = read_tensors(path, "checkpoint", FORMAT)
    assert about.pop("episodes") > 0
    later = ("first_temperature", "anchor", "anchor_rate", "anchor_games", "kept", "rule_sets")
    for name in later:
        del about["settings"][name]
    write_tensors(path, "checkpoint", FORMAT, tensors, about)
    assert train("duel", steps=2304, out=".", resume=True)["steps"] == 2304


def test_a_run_on_a_built_in_game_that_has_changed_resumes_on_its_own_rules(tiny):
    train(load_game("duel", ["fighter.hit_points=9"]), steps=256, settings=tiny, out=".")
    with pytest.raises(InputError, match="trained on other rules"):
        train(load_game("duel", ["fighter.hit_points=8"]), steps=512, out=".", resume=True)
    with pytest.warns(RulesWarning, match="carries on with those"):
        run = train("duel", steps=512, out=".", resume=True)
    assert (run["games"], run["rules"][0]["fighter"]["hit_points"]) == (["duel"], 9)
