import shutil
from itertools import pairwise
from pathlib import Path

import pytest
import torch

from salle import agents
from salle.agents.levels import LEVELS, Stage, level_file
from salle.agents.levels.duel import RECIPE
from salle.agents.neural.policy import FORMAT
from salle.agents.neural.tensor_files import read_tensors
from salle.agents.registry import AGENT_FAMILIES
from salle.envs import InputError, batch, built_in_games, load_game
from salle.eval import match
from salle.training import make_levels

FAMILIES = ["duel", "skirmish"]
EDITED = sorted((Path(__file__).parents[2] / "examples/edited").glob("*.toml"))


@pytest.mark.slow
@pytest.mark.parametrize(("family", "games"), [("duel", 1000), ("skirmish", 400)])
def test_each_level_beats_the_one_below(family, games):
    for weaker, stronger in pairwise(["random", *LEVELS]):
        assert match(family, stronger, weaker, games)["low"] > 0.5, stronger


def test_the_levels_take_under_ten_megabytes():
    files = [level_file(family, level) for family in FAMILIES for level in LEVELS]
    assert sum(file.stat().st_size for file in files) < 10e6


RULES = [*built_in_games(), *EDITED]


@pytest.mark.parametrize("rules", RULES, ids=lambda each: Path(each).stem)
def test_master_loads_and_finishes_its_games_under_any_rules(rules):
    assert match(rules, "master", "random", games=2)["games"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES, ids=lambda each: Path(each).stem)
def test_master_surely_beats_random_play_everywhere(rules):
    games = 2000 if load_game(rules).family == "duel" else 40
    assert match(rules, "master", "random", games)["low"] > 0.5


@pytest.mark.parametrize("family", FAMILIES)
def test_the_shipped_files_are_as_long_in_training_as_the_recipe_says(family):
    recipe = AGENT_FAMILIES[family].levels_recipe()
    for level, stages in recipe.stages.items():
        steps = sum(stage.steps for stage in stages)
        about = read_tensors(level_file(family, level), "policy", FORMAT)[1]
        assert steps <= about["training"]["steps"] < steps + 25_000 * len(stages)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_levels_are_told_to_train_only_on_built_in_games(family):
    stages = AGENT_FAMILIES[family].levels_recipe().stages.values()
    named = {game for each in stages for stage in each for game in stage.games}
    assert family in named
    assert named <= set(built_in_games())


@pytest.mark.parametrize("family", FAMILIES)
def test_a_chosen_strength_lies_between_novice_and_master(family):
    games = batch(family, 50, seed=0)
    novice, master, none, some, full = (
        agents.load(name, games.game).probabilities_batch(games.observation, games.action_mask)
        for name in ("novice", "master", "master:0", "master:.3", "master:1.0")
    )
    assert abs(novice - master).max() > 0.1
    for found, expected in (none, novice), (full, master), (some, 0.7 * novice + 0.3 * master):
        assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(("family", "games"), [("duel", 2000), ("skirmish", 400)])
def test_a_greater_strength_wins_more(family, games):
    assert match(family, "master:0.5", "novice", games)["low"] > 0.5
    assert match(family, "master", "master:0.5", games)["low"] > 0.5


@pytest.mark.parametrize("typed", ["1.5", "-0.1", "30%", "0,3", "", "30"])
def test_a_strength_out_of_range_is_refused(typed):
    with pytest.raises(InputError, match="a number from 0 to 1"):
        agents.load(f"master:{typed}", "duel")


def test_a_users_rules_get_levels_of_their_own(in_tmp):
    Path("mine.toml").write_text('format = 1\nextends = "duel"\nfighter.hit_points = 9\n')
    made = make_levels("mine.toml", scale=1e-6)
    assert [each["policy"] for each in made.values()] == [
        f"runs/levels/mine-{level}.safetensors" for level in LEVELS
    ]
    about = read_tensors(Path("runs/levels/mine-master/policy.safetensors"), "policy", FORMAT)[1]
    assert [rules["fighter"]["hit_points"] for rules in about["training"]["rules"]] == [9]
    assert match("mine.toml", f"{made['master']['policy']}:0.5", "random", 2)["games"] == 2
    edited = load_game("mine.toml", ["fighter.hit_points=8"])
    with pytest.raises(InputError, match=r"other rules.*--overwrite"):
        make_levels(edited, "novice", scale=1e-6)
    assert list(make_levels(edited, "novice", scale=1e-6, overwrite=True)) == ["novice"]


def test_a_users_own_run_keeps_its_name(trained, in_tmp):
    shipped = agents.load("master", "duel").network.second
    (in_tmp / "master").mkdir()
    assert torch.equal(agents.load("master", "duel").network.second, shipped)
    shutil.copy(trained / "policy.safetensors", "master")
    own = agents.load(trained, "duel").network.second
    assert torch.equal(agents.load("master", "duel").network.second, own)


def test_a_level_is_made_afresh_and_a_second_call_carries_on(tmp_path):
    first = make_levels("duel", ["novice"], out=tmp_path, scale=0.01)["novice"]
    longer = make_levels("duel", ["novice"], out=tmp_path, scale=0.2)["novice"]
    assert longer["steps"] > first["steps"]
    assert longer["seconds"] > first["seconds"]
    assert match("duel", tmp_path / "duel-novice.safetensors", "random", 2)["games"] == 2


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["duell"], {}, "Did you mean 'duel'"),
        (["duel", ["mastre"]], {}, "Did you mean 'master'"),
        (["duel"], {"scale": 0}, "above 0"),
    ],
)
def test_a_bad_request_is_refused(arguments, options, message, in_tmp):
    with pytest.raises(InputError, match=message):
        make_levels(*arguments, **options)
    assert not list(in_tmp.iterdir())


def test_a_stage_can_play_earlier_ones_and_start_between_the_last_two(in_tmp, monkeypatch):
    small = {"num_envs": 32, "num_steps": 8, "minibatch": 128}
    stages = (
        Stage(("duel",), 256, small),
        Stage(("duel",), 256, small, opponents=(1,)),
        Stage(("duel",), 256, small | {"learning_rate": 0}, (2, "greedy"), undone=0.25),
    )
    monkeypatch.setitem(RECIPE.stages, "novice", stages)
    made = make_levels("duel", "novice", out=".")
    (first, _), (second, _), (third, about) = (
        read_tensors(Path("duel-novice", stage, "policy.safetensors"), "policy", FORMAT)
        for stage in ("", "stage-2", "stage-3")
    )
    assert not torch.equal(first["second"], second["second"])
    assert torch.allclose(third["second"], 0.25 * first["second"] + 0.75 * second["second"])
    [earlier, bot] = about["training"]["opponents"]
    assert (Path(earlier).parent.name, bot) == ("stage-2", "greedy")
    assert make_levels("duel", "novice", out=".") == made
