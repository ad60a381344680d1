import shutil
from itertools import pairwise
from pathlib import Path

import pytest
import torch

from salle import agents
from salle.agents.levels import LEVELS, level_file
from salle.agents.neural.tensor_files import read_tensors
from salle.agents.registry import AGENT_FAMILIES
from salle.envs import InputError, built_in_games, load_game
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
BEYOND_MASTER = "skirmish:siege"


@pytest.mark.parametrize("rules", RULES, ids=lambda each: Path(each).stem)
def test_master_loads_and_finishes_its_games_under_any_rules(rules):
    assert match(rules, "master", "random", games=2)["games"] == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [each for each in RULES if each != BEYOND_MASTER], ids=lambda each: Path(each).stem
)
def test_master_surely_beats_random_play_everywhere_but_in_the_siege(rules):
    games = 2000 if load_game(rules).family == "duel" else 40
    assert match(rules, "master", "random", games)["low"] > 0.5


@pytest.mark.parametrize("family", FAMILIES)
def test_the_shipped_files_are_as_long_in_training_as_the_recipe_says(family):
    recipe = AGENT_FAMILIES[family].levels_recipe()
    for level, steps in recipe.steps.items():
        steps += sum(polish.steps for polish in recipe.polish) * (level == "master")
        about = read_tensors(level_file(family, level), "policy", 1)[1]
        assert steps <= about["training"]["steps"] < steps + 60_000


def test_the_edited_examples_are_not_in_the_training_mix():
    def essence(game):
        return game.rules.tobytes()

    stages = [AGENT_FAMILIES[family].levels_recipe() for family in FAMILIES]
    stages += [polish for recipe in stages for polish in recipe.polish]
    taught = {essence(game) for stage in stages for game in stage.training_mix()}
    assert essence(load_game("duel")) in taught
    assert len(EDITED) == 10
    assert not taught & {essence(load_game(path)) for path in EDITED}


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
        (["duel:brawl"], {}, "Did you mean 'duel'"),
        (["duel", ["mastre"]], {}, "Did you mean 'master'"),
        (["duel"], {"scale": 0}, "above 0"),
    ],
)
def test_a_bad_request_is_refused(arguments, options, message, in_tmp):
    with pytest.raises(InputError, match=message):
        make_levels(*arguments, **options)
    assert not list(in_tmp.iterdir())
