from dataclasses import replace

import numpy as np
import pytest
import torch

from salle import agents
from salle.agents.levels import level_file
from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import Network
from salle.agents.neural.policy import FORMAT, Policy, describe
from salle.agents.neural.tensor_files import write_tensors
from salle.envs import InputError, Position, batch, load_game
from salle.eval import match, study
from salle.eval.html.charts import learning_curve
from salle.training import Settings, train
from salle.training.ppo.opponent_pool import OpponentPool
from tests.helpers import SCENARIOS, random_actions

SMALL = replace(Settings.for_game("skirmish"), num_envs=16, num_steps=16, minibatch=128, width=32)


def test_an_untrained_network_follows_the_advice_and_beats_random_play(tavern):
    untrained = Policy("untrained", tavern, Network.untrained(tavern, 32, seed=0))
    assert match(tavern, untrained, "random", games=40)["low"] > 0.8


def test_an_untrained_network_expects_the_healthier_side_to_win(tavern):
    untrained = Policy("untrained", tavern, Network.untrained(tavern, 32, seed=0))
    seen = Position.new(tavern, 0).observe()
    even = untrained.value(seen)
    seen["observation"][tavern.layout.slices["theirs.health"]] -= 0.5
    assert (even, untrained.value(seen)) == pytest.approx((0, 0.5), abs=0.05)


@pytest.mark.parametrize("name", ["skirmish:alley", "skirmish:gatehouse", "skirmish:generated-1"])
def test_compiled_features_agree_with_torch(name):
    games, luck = batch(name, 8, seed=0), np.random.default_rng(0)
    perceive = feature_extractor_for(games.game)
    for _ in range(40):
        plain = perceive.in_torch(torch.from_numpy(games.observation))
        torch.testing.assert_close(perceive(games.observation).parts(), plain.parts())
        games.step(random_actions(games.action_mask, luck))


def test_a_round_gives_each_seat_eight_decisions_at_any_size():
    for name in ("skirmish:alley", "skirmish", "skirmish:siege"):
        settings, seats = Settings.for_game(name), len(load_game(name).seats)
        assert settings.num_steps == 8 * seats
        assert settings.num_envs * settings.num_steps == pytest.approx(18_432, rel=0.03)


@pytest.mark.parametrize("name", SCENARIOS)
def test_one_policy_plays_every_scenario(name):
    policy, seen = agents.load("novice", name), Position.new(name, 0).observe()
    probabilities = policy.probabilities(seen)
    assert probabilities.sum() == pytest.approx(1)
    assert not probabilities[seen["action_mask"] == 0].any()
    assert match(name, policy, "random", games=2)["games"] == 2


def test_reordering_the_map_changes_no_probability(tavern):
    zones = dict(reversed(tavern.settings["zones"].items()))
    other = load_game(tavern.settings | {"zones": zones})
    assert other.action_names != tavern.action_names
    policies, twin = (
        [agents.load("novice", game) for game in (tavern, other)],
        Position.new(other, 0),
    )
    position, luck = Position.new(tavern, 0), np.random.default_rng(0)
    for _ in range(40):
        by_name = [
            dict(zip(each.game.action_names, policy.probabilities(each.observe()), strict=True))
            for each, policy in zip((position, twin), policies, strict=True)
        ]
        assert by_name[0] == pytest.approx(by_name[1], abs=1e-4)
        action = random_actions(position.observe()["action_mask"][None], luck)[0]
        position.step(action)
        twin.step(other.action_names.index(tavern.action_names[action]))


def test_a_policy_that_lacks_a_column_loads_with_no_weight_on_it(tavern, tmp_path):
    network = agents.load("novice", tavern).network
    about, tensors = describe(network, "skirmish"), dict(network.state_dict())
    characters = about["network"]["tables"][0]
    characters["columns"] = characters["columns"][1:]
    for name in ("columns", "raw_keys"):
        tensors[f"characters_table.{name}"] = tensors[f"characters_table.{name}"][1:]
    write_tensors(tmp_path / "old.safetensors", "policy", FORMAT, tensors, about)
    loaded = agents.load(tmp_path / "old.safetensors", tavern).network.characters_table.columns
    assert not loaded[0].any()
    assert torch.equal(loaded[1:], network.characters_table.columns[1:])


def test_a_policy_is_refused_by_the_other_game():
    with pytest.raises(InputError, match="plays the skirmish, not the duel"):
        agents.load(level_file("skirmish", "novice"), "duel")


@pytest.mark.parametrize("trainer", ["ppo", "sb3"])
def test_either_trainer_repeats_itself_on_two_scenarios_and_resumes(trainer, tmp_path):
    games = ["skirmish:alley", "skirmish:rooftops"]

    def weights(folder, **options):
        run = train(games, out=tmp_path / folder, trainer=trainer, **options)
        return run, agents.load(run["out"], games[0]).network.characters_table.columns

    (run, first), (_, second) = (weights(name, steps=600, settings=SMALL) for name in "ab")
    assert first.any()
    assert torch.equal(first, second)
    longer, later = weights("a", steps=run["steps"] + 1, resume=True)
    assert longer["steps"] > run["steps"]
    assert not torch.equal(later, first)


def test_training_copes_with_steps_in_which_only_bots_move(tmp_path):
    settings = replace(SMALL, num_envs=2, num_steps=64, sparring=1.0)
    assert train("skirmish:gatehouse", out=tmp_path, steps=300, settings=settings)["steps"] >= 300


def test_sparring_plays_the_bots_rows_and_favours_the_bot_that_wins(tavern):
    games, luck = batch(tavern, 64, seed=0), np.random.default_rng(0)
    bots = [agents.load(name, tavern) for name in ("random", "tactician")]
    sparring = OpponentPool(games, bots, share=0.5, seed=0)
    for _ in range(1500):
        actions = np.full(64, -1)
        rows = sparring.play(actions)
        assert np.array_equal(rows, np.flatnonzero(actions == -1))
        assert set(range(32, 64)) <= set(rows)
        actions[rows] = random_actions(games.action_mask[rows], luck)
        games.step(actions)
    assert sparring.scores[1] > sparring.scores[0] + 0.1


def test_a_study_reports_on_sides_targets_and_zones(tmp_path):
    settings = replace(SMALL, width=None)  # a study starts from a level, which has its own
    report = study("skirmish:rooftops", steps=1, games=20, out=tmp_path, settings=settings)
    played, page = report["self_play"], (tmp_path / "report.html").read_text()
    assert (list(played["sides"]), played["first_mover"]) == (["red", "blue"], None)
    assert {row["kind"] for row in played["usage"]} >= {"move", "zone", "character", "item"}
    assert all(text in page for text in ("wrestler", "chapel roof", "-- Turn 1 --"))
    assert "sparred" not in page


def test_a_large_battle_with_no_time_for_the_curve_goes_without(tmp_path):
    run = train("skirmish:siege", minutes=1e-4, out=tmp_path, settings=SMALL)
    assert run["curve"] == []
    assert run["steps"] > 0
    assert learning_curve(run["curve"]) is None
