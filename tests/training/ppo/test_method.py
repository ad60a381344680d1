"""The parts of the trainer that are on top of plain PPO."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from scipy.stats import binomtest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from salle import agents
from salle.agents.neural.network import masked_probabilities
from salle.agents.neural.tensor_files import read_tensors, write_tensors
from salle.agents.threads import torch_threads
from salle.envs import FIRST_HELD_OUT, InputError, RulesWarning, batch, load_game
from salle.eval import match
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
    train(games, steps=10 * 256, settings=replace(tiny, rule_sets=2))
    assert len(played) == 20
    assert Counter(played) == pytest.approx({(name, 16): 4 for name in games}, abs=1)


def test_generated_games_take_their_share_and_none_is_held_out(tiny, monkeypatch):
    collect, played = Rollout.collect, []

    def counted(self, *arguments):
        played.append(self.games.game.name)
        return collect(self, *arguments)

    monkeypatch.setattr(Rollout, "collect", counted)
    settings = replace(tiny, num_envs=8, num_steps=32, rule_sets=1, generated=0.75)
    train("duel", steps=40 * 256, settings=settings)
    numbers = {int(name.removeprefix("duel:generated-")) for name in played if name != "duel"}
    assert played.count("duel") == 10
    assert len(numbers) > 3  # they give way to new ones
    assert max(numbers) < FIRST_HELD_OUT


def test_a_game_is_advised_or_not_from_start_to_finish(trained, duel):
    policy = agents.load(trained, duel)
    rollout = Rollout(batch(duel, 400, seed=0), policy._perceive, 2, seed=0, unadvised=0.25)
    rollout.collect(policy._unfolded, 1.0)
    is_advised = rollout.samples(np.arange(800)).advice.flatten(1).any(1).view(2, 400)
    assert is_advised[0].float().mean().item() == pytest.approx(0.75, abs=0.06)
    assert (is_advised[0] == is_advised[1]).float().mean() > 0.98  # but for games that ended


def test_the_advice_lapses_for_single_decisions(trained, duel):
    policy = agents.load(trained, duel)
    rollout = Rollout(batch(duel, 800, seed=0), policy._perceive, 2, seed=0, advice_lapses=0.25)
    rollout.collect(policy._unfolded, 1.0)
    has_lapsed = ~rollout.samples(np.arange(1600)).advice.flatten(1).any(1).view(2, 800)
    assert has_lapsed.float().mean().item() == pytest.approx(0.25, abs=0.04)
    assert has_lapsed.all(0).float().mean().item() == pytest.approx(0.25**2, abs=0.03)


@pytest.mark.slow
def test_the_default_finds_a_tactic_that_the_advice_thinks_worthless():
    """Unarmed, a fighter has +8 to be Friendly. The bot never drops a weapon."""
    clothed = {f"characters.{side} duellist.items": ["sword", "jerkin"] for side in ("red", "blue")}
    game = load_game("skirmish:alley", {"rulings.appearance_modifier": 8, **clothed})
    policy = train(game, steps=1_500_000)["out"]
    assert match(game, policy, "tactician", 400)["score"] > 0.8  # about 0.67 without the tactic


@pytest.mark.slow
def test_the_default_learns_to_pick_up_what_the_advice_would_leave_lying():
    changes = {
        "items.whetstone": {"kind": "gear", "bonus": 5, "devastating": 1},
        "profiles.swordsman.social_defence": 20,
        **{f"zones.{end} end.items": ["whetstone"] for end in ("west", "east")},
    }
    game = load_game("skirmish:alley", changes)
    policy = train(game, steps=1_500_000)["out"]
    assert match(game, policy, "tactician", 200)["score"] > 0.9


def test_a_rollout_records_the_odds_that_it_played_by(trained, duel):
    policy = agents.load(trained, duel)
    rollout = Rollout(batch(duel, 500, seed=0), policy._perceive, 8, seed=0)
    rollout.collect(policy._unfolded, 1.0)
    samples = rollout.samples(rollout.judged)
    odds = masked_probabilities(policy._unfolded(*samples[:2])[0], samples.masks)
    chosen = odds.gather(1, samples.actions[:, None])[:, 0]
    torch.testing.assert_close(samples.log_probabilities.exp(), chosen, atol=1e-4, rtol=1e-3)
    assert chosen.mean().item() == pytest.approx(odds.square().sum(1).mean().item(), abs=0.015)


def test_a_rollout_stops_at_its_deadline(trained, duel):
    policy = agents.load(trained, duel)
    rollout = Rollout(batch(duel, 4, seed=0), policy._perceive, 100, seed=0)
    rollout.collect(policy._unfolded, 1.0, deadline=0)
    assert rollout.decisions == 4


def test_the_log_has_the_real_sizes_and_the_curve_has_intervals(tiny):
    run = train("duel", steps=2048, settings=tiny)
    log = EventAccumulator(f"{run['out']}/tensorboard").Reload()

    def logged(name):
        return np.array([each.value for each in log.Scalars(name)])

    assert logged("train/batch_size")[1:].mean() == pytest.approx(256, abs=5)
    assert logged("train/minibatch_size")[1:].mean() == pytest.approx(128, abs=3)
    assert 0 < logged("train/clip_fraction").mean() < 0.5
    assert -1 < logged("train/explained_variance")[-1] < 1
    assert logged("score/tactician_low") == pytest.approx([each["low"] for each in run["curve"]])
    for point in run["curve"]:
        wilson = binomtest(round(point["score"] * 200), point["games"]).proportion_ci(
            0.95, "wilson"
        )
        assert (point["low"], point["high"]) == pytest.approx(wilson, abs=0.005)


def test_threads_play_different_games_and_repeat_themselves(tiny, monkeypatch):
    monkeypatch.setattr("salle.training.ppo.learner.cores", lambda: 3)
    monkeypatch.setattr("salle.training.ppo.learner._FEWEST_CELLS", 1)
    collect, dealt = Rollout.collect, []

    def watched(self, *arguments):
        dealt.append((len(self.games), self.games.observation[0].tobytes()))
        return collect(self, *arguments)

    def weights(threads):
        with torch_threads(threads):
            return load_file(train("duel", steps=1024, settings=tiny)["policy"])["second"]

    monkeypatch.setattr(Rollout, "collect", watched)
    alone = weights(1)
    assert [size for size, _ in dealt[:3]] == [11, 11, 10]
    assert len({first for _, first in dealt[:3]}) == 3
    assert torch.equal(weights(2), alone)


def test_a_policy_that_is_never_advised_needs_no_advice(tiny):
    run = train("duel", steps=512, settings=replace(tiny, unadvised=1))
    assert not agents.load(run["out"], "duel").network.takes_advice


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
    later = ("first_temperature", "anchor", "anchor_rate", "anchor_games", "rule_sets")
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
