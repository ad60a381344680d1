"""No verdict without evidence, and the budget that would give it."""

import json
import shlex

import pytest

import salle.eval
from salle.cli import main
from salle.envs import load_game
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.goals import goals_of, with_goals
from salle.eval.design.shortfall import as_option, needed
from tests.eval.design.commands import conftest

SHORT = {"fighter.hit_points": 6}
LOPSIDED = "check duel --set player_0.hit_points=999 --set player_1.hit_points=1"


@pytest.fixture
def no_time(known_tallies, monkeypatch):
    monkeypatch.setattr(Experiments, "has_time_for", lambda *_: False)
    monkeypatch.setattr(Experiments, "screen", lambda *_: {})


def checked(goals, rules=SHORT):
    return salle.eval.check(load_game("duel", rules), goals, steps=1)


@pytest.mark.usefixtures("no_time")
@pytest.mark.parametrize("flag", ["", "--strict"])
def test_an_undecided_check_exits_with_one_and_names_a_budget(flag, capsys):
    assert main(f"{LOPSIDED} --steps 20000 {flag}".split()) == 1
    printed = capsys.readouterr()
    assert "Goals undecided: first_mover, sides, cut_off." in printed.err
    assert int(printed.out.split("--steps")[1]) > 2 * 20_000


@pytest.mark.parametrize(
    ("timed", "amount", "option"),
    [(False, 987_654, "--steps 1300000"), (True, 100, "--minutes 2.1")],
)
def test_a_budget_is_rounded_up_in_the_unit_that_was_given(timed, amount, option):
    assert as_option(needed(amount, WorkBudget(10, timed))) == option


def test_the_usual_goals_are_those_that_the_game_has(duel, tavern):
    assert [each.key for each in goals_of(with_goals(tavern, ()))] == ["sides", "cut_off"]
    assert "first_mover" in with_goals(duel, ()).goals


@pytest.mark.usefixtures("known_tallies")
def test_a_narrower_gap_needs_more_until_it_sits_on_the_limit(monkeypatch):
    monkeypatch.setattr(conftest, "GAMES", 220)  # so that the sides score 0.5 ± 0.025
    wide, narrow = (checked({"sides": [0.3, most]}) for most in (0.52, 0.51))
    [on_it] = checked({"sides": [0.3, 0.502]})["goals"]
    assert wide["outcome"] == narrow["outcome"] == on_it["outcome"] == "undecided"
    assert 3 < narrow["budget_needed"]["steps"] / wide["budget_needed"]["steps"] < 5
    assert on_it["budget_needed"] is None
    assert "no likely budget" in on_it["why_undecided"]


@pytest.mark.usefixtures("known_tallies")
def test_a_limit_on_all_tactics_does_not_pass_on_the_few_that_were_measured(monkeypatch):
    monkeypatch.setattr(Experiments, "screen", lambda *_: {})
    limit, own = checked({"max_worth": 0.5, "worth.dodge": [0, 0.5]})["goals"]
    assert (limit["outcome"], limit["measured"], own["outcome"]) == ("undecided", None, "pass")
    assert limit["budget_needed"]


@pytest.mark.usefixtures("known_tallies")
def test_what_is_never_on_offer_passes_nothing():
    for goal in checked({"use.fire": [0, 1], "worth.fire": [0, 1]})["goals"]:
        assert (goal["outcome"], goal["budget_needed"]) == ("undecided", None)
        assert "never on offer" in goal["why_undecided"]


@pytest.mark.usefixtures("known_tallies")
def test_a_worth_of_nothing_is_within_a_range_from_zero():
    assert checked({"worth.feint": [0, 0.1]})["outcome"] == "pass"


@pytest.mark.usefixtures("no_time")
@pytest.mark.parametrize(
    "line", ["compare duel --set fighter.hit_points=6", "sweep duel fighter.hit_points=4,6"]
)
def test_with_no_time_nothing_is_shown_or_written(line, in_tmp, capsys):
    assert main(f"{line} --tactic dodge --steps 1 --out result".split()) == 1
    [text] = capsys.readouterr().out.splitlines()
    assert text.startswith("There was no time to measure anything. Give about --steps ")
    assert not list(in_tmp.iterdir())


@pytest.mark.usefixtures("known_tallies")
@pytest.mark.parametrize(
    "line", ["compare duel --set fighter.hit_points=6", "sweep duel fighter.hit_points=4,6"]
)
def test_with_no_time_to_find_the_tactics_the_balance_is_kept(line, in_tmp, monkeypatch, capsys):
    monkeypatch.setattr(Experiments, "screen", lambda *_: {})
    assert main(f"{line} --steps 1 --out .".split()) == 1
    assert "no time to measure the tactics" in capsys.readouterr().out
    assert json.loads((in_tmp / f"{line.split()[0]}.json").read_text())["budget_needed"]


@pytest.mark.usefixtures("known_tallies")
def test_a_sweep_follows_a_tactic_that_only_some_values_offer():
    game, setting = load_game("duel", SHORT), "fighter.missile_weapon=none,pistol"
    without, armed = salle.eval.sweep(game, setting, tactics="fire", steps=1)["points"]
    assert without["use"] == {"fire": None}
    assert armed["use"]["fire"]["score"] > 0


@pytest.mark.slow
def test_the_budget_that_is_named_settles_the_check(capsys):
    # The first attacker scores about 0.54 here, which is too near the usual limit to foresee.
    line = f"{LOPSIDED} --goal first_mover=0.4..0.7 --goal sides=0.45..0.55 --goal cut_off=0.05"
    assert main(f"{line} --steps 20000".split()) == 1
    budget = capsys.readouterr().out.split("give about")[1]
    assert main([*shlex.split(line + budget), "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert [each["outcome"] for each in result["goals"][1:]] == ["fail", "pass"]
    if result["budget_needed"]:  # the first guess could not know the luck of training
        assert main(f"{line} {as_option(result['budget_needed'])} --json".split()) == 1
        result = json.loads(capsys.readouterr().out)
    assert [each["outcome"] for each in result["goals"]] == ["pass", "fail", "pass"]
