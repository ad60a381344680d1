"""Builds against builds, the search within a budget, and the goal that bounds them."""

import csv
import json
import warnings

import pytest

from salle.cli import main
from salle.envs import InputError, load_game
from salle.eval import check, match, matchups, tune
from salle.eval.builds.ring import roster_of

SIZES = {"builds": {f"{points} points": {"hit_points": points} for points in (8, 16, 24)}}
SHOP = {
    "fighter": {"hit_points": 8},
    "abilities": {
        "steal": {"when": "hits", "do": "damage +5", "cost": 1},
        "trinket": {"when": "duel starts", "do": "heal 1", "cost": 6},
    },
    "costs": {"hit_points": 1},
}
BANDS = {
    "extends": "skirmish:alley",
    "profiles": {"swordsman": {"cost": 5}, "watchman": {"cost": 2}},
    "items": {"sword": {"cost": 1}},
    "builds": {
        "lone": {"characters": {"hero": {"profile": "swordsman"}}},
        "<b>mob": {
            "characters": {
                "hero": {"profile": "swordsman"},
                "thug": {"profile": "watchman", "count": 3},
            }
        },
    },
}


def test_the_table_agrees_with_matches_of_the_same_fighters():
    result = matchups(SIZES, games=4000)
    assert [each["agent"] for each in result["ratings"]] == ["24 points", "16 points", "8 points"]
    assert result["nash"]["24 points"]["weight"] == 1
    direct = match({"player_0": {"hit_points": 8}}, "tactician", "tactician", games=20_000, seed=9)
    cell = result["table"]["8 points"]["16 points"]["sides"]["player_0"]
    assert cell["low"] < direct["sides"]["player_0"]["score"] < cell["high"]


def test_a_seats_own_keys_do_not_leak_into_a_build():
    handicapped = SIZES | {"player_0": {"hit_points": 1, "banned": ["dodge"]}}
    assert matchups(handicapped, games=50)["table"] == matchups(SIZES, games=50)["table"]


def test_a_cost_is_the_sum_of_all_that_a_build_has():
    costs = {
        "weapons": {"sabre": {"cost": 2, "abilities": ["Steal"]}},
        "armours": {"helmet": {"cost": 3}},
    }
    roster = roster_of(load_game(SHOP | costs))
    assert roster.cost({"weapon": "Sabre", "armour": "helmet", "hit_points": 10}) == 2 + 1 + 3 + 10
    assert roster.cost({"count": 2, "allies": {"second": {"hit_points": 1}}}) == 8 + 8 + 1
    roster = roster_of(load_game(BANDS))
    assert [roster.cost(build) for build in roster.builds.values()] == [6, 12]


def test_a_search_finds_the_bargain_and_the_swindle():
    rules = SHOP | {"builds": {"dupe": {"abilities": ["trinket"]}, "giant": {"hit_points": 30}}}
    result = matchups(rules, games=1000, budget=14)
    search, best = result["search"], result["builds"][result["ratings"][0]["agent"]]
    assert (best["entry"], best["cost"]) == ({"abilities": ["steal"], "hit_points": 13}, 14)
    assert (search["settled"], search["over_budget"]) == (True, ["giant"])
    assert "dupe" not in search["worth_playing"]
    verdicts = {each["option"]: each["verdict"] for each in search["prices"]}
    assert verdicts == {"steal": "too cheap", "hit_points": "fair", "trinket": "too dear"}


def test_the_command_writes_warbands_as_text_and_found_ones_as_rules(in_tmp, capsys):
    (in_tmp / "bands.toml").write_text(load_game(BANDS).export(False)["rules.toml"])
    arguments = ["matchups", "bands.toml", "--games", "16", "--budget", "12", "--out", "out"]
    assert main(arguments) == 0
    assert "Worth playing at a cost of 12" in capsys.readouterr().out
    result = json.loads((in_tmp / "out/matchups.json").read_text())
    assert result["table"]["<b>mob"]["lone"]["score"] > 0.7
    assert max(each["cost"] for each in result["builds"].values()) <= 12
    assert "<b>mob" not in (in_tmp / "out/matchups.html").read_text()
    with (in_tmp / "out/builds.csv").open(encoding="utf-8-sig") as sheet:
        assert {row["build"] for row in csv.DictReader(sheet)} == set(result["builds"])
    found = (in_tmp / "out/builds.toml").read_text()
    (in_tmp / "found.toml").write_text(f'format = 1\nextends = "bands.toml"\n{found}')
    assert set(result["search"]["worth_playing"]) <= set(load_game("found.toml").parsed.builds)
    assert main(arguments) == 2


def test_a_player_can_be_named_or_fitted():
    assert matchups(SIZES, "greedy", games=20)["player"] == "greedy"
    assert matchups(SIZES, games=20, steps=1)["player"].startswith("master after")


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("duel", {}, "at least two entries of \\[builds\\]"),
        (SIZES, {"budget": 20}, "nothing in .* has a cost"),
        (SHOP, {"budget": 0}, "no build .* costs 0 or less"),
        (SHOP, {"budget": float("nan")}, "must be a number"),
        (SIZES, {"player": "greedy", "steps": 1}, "only a level or a policy"),
        ({"builds": {"a": {}, "b": {"max_hand": 50}}}, {}, "'a' cannot meet 'b'.*do not fit"),
    ],
)
def test_what_cannot_be_done_is_refused(rules, options, message):
    with pytest.raises(InputError, match=message):
        matchups(rules, **options)


def test_a_setting_that_only_a_build_uses_is_not_called_idle():
    with warnings.catch_warnings(action="error"):
        load_game("duel:schools", "abilities.wrath.amount=1")


def test_a_goal_bounds_every_matchup(in_tmp):
    (goal,) = check(SIZES, "matchups=0.3..0.7", steps=50_000)["goals"]
    assert goal["outcome"] == "fail"
    assert {*goal["what"].split(" against ")} == {"8 points", "24 points"}
    two = {"builds": {"a": {"hit_points": 8}, "b": {}}}
    result = tune(two, "builds.a.hit_points=8,16,30", "matchups=0.4..0.6", trials=6, steps=200_000)
    assert (result["best"], result["check"]["outcome"]) == (["builds.a.hit_points=16"], "pass")


def test_the_schools_meet_their_own_goal():
    least, most = (game := load_game("duel:schools")).goals["matchups"]
    cells = [cell for row in matchups(game, games=3000)["table"].values() for cell in row.values()]
    assert all(least < cell["score"] < most for cell in cells)
