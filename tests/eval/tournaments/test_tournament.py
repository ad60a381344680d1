import csv
import json
from pathlib import Path

import numpy as np
import pytest

from salle.envs import InputError
from salle.eval import match, position_of, tournament
from salle.eval.tournaments.output import render
from salle.eval.tournaments.standings import standings

BOTS = ["random", "tactician", "greedy"]


def first(view):
    return next(iter(view.actions))


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("game", ["duel", "skirmish:alley"])
def test_each_pairing_is_the_match_on_that_seed(game):
    result = tournament(game, BOTS, games=60, seed=3)
    assert len(result["pairings"]) == 3
    for pairing in result["pairings"]:
        agent, opponent = pairing["agent"], pairing["opponent"]
        assert pairing.items() <= match(game, agent, opponent, 60, 3).items()
        cell, mirrored = result["table"][agent][opponent], result["table"][opponent][agent]
        assert cell.items() <= pairing.items()
        assert (mirrored["low"], mirrored["high"]) == pytest.approx(
            (1 - cell["high"], 1 - cell["low"])
        )
    assert result["ratings"][-1]["agent"] == "random"
    assert result["nash"]["random"]["weight"] == 0


def test_unequal_sides_are_noticed_and_scored_apart():
    result = tournament("duel:mismatch", ["greedy", "tactician"], games=200)
    ahead, behind = result["table"]["tactician"]["greedy"], result["table"]["greedy"]["tactician"]
    assert result["sides_differ"]
    assert ahead["sides"]["player_0"]["score"] + behind["sides"]["player_1"]["score"] == 1
    assert ahead["sides"]["player_0"]["low"] > ahead["sides"]["player_1"]["high"]
    assert not tournament("duel", ["greedy", "tactician"], games=200)["sides_differ"]


def test_a_ring_is_named_in_the_standings_and_on_the_page(duel):
    wins = np.ones((50, 2))
    names = ["rock", "scissors", "paper"]
    found = standings(duel, names, {(0, 1): wins, (0, 2): 1 - wins, (1, 2): wins})
    assert found["cycles"] == [names]
    assert [each["weight"] for each in found["nash"].values()] == pytest.approx([1 / 3] * 3)
    page = render(duel, tournament(duel, BOTS, games=2) | found)
    assert "paper scores 1.00 against rock" in page


def test_the_files_agree_with_the_result_and_keep_names_as_text(tmp_path):
    result = tournament("duel", {"=<script>": "greedy", "b": "random"}, games=20, out=tmp_path)
    assert json.loads((tmp_path / "tournament.json").read_text()) == result
    ahead, behind = rows_of(tmp_path / "tournament.csv")
    assert (ahead["agent"], ahead["wins"]) == ("'=<script>", behind["losses"])
    assert float(behind["score"]) == pytest.approx(result["table"]["b"]["=<script>"]["score"])
    elos = [float(row["elo"]) for row in rows_of(tmp_path / "ratings.csv")]
    assert elos == pytest.approx([each["elo"] for each in result["ratings"]], abs=0.05)
    page = (tmp_path / "tournament.html").read_text("utf-8")
    assert "=&lt;script&gt;" in page
    assert not any(outside in page for outside in ("<script", "http:", "https:"))


def test_a_repeat_plays_once_and_namesakes_are_numbered():
    entrants = ["random", lambda view: first(view), "random", lambda view: first(view)]
    with pytest.warns(UserWarning, match="random is named twice"):
        result = tournament("duel", entrants, games=2)
    assert result["agents"] == ["random", "<lambda>", "<lambda> #2"]


@pytest.mark.parametrize("rest", [[], ["random", "nobody"], ["random", 3]])
def test_bad_entrants_are_refused_before_any_game(rest):
    asked = []
    with pytest.raises(InputError):
        tournament("duel", [lambda view: asked.append(view), *rest])
    assert asked == []


def test_a_faulty_agent_spoils_no_other_pairing(tmp_path):
    result = tournament("duel", ["greedy", lambda view: 1 / 0, "random"], 20, out=tmp_path)
    (fault,) = result["faults"]
    assert (fault["agent"], fault["games"]) == ("<lambda>", 40)
    assert (
        result["table"]["greedy"]["random"]["score"]
        == match("duel", "greedy", "random", 20)["score"]
    )
    assert not position_of(result).over
    assert "ZeroDivisionError" in (tmp_path / "tournament.html").read_text("utf-8")


def test_an_interrupt_keeps_the_finished_pairings_and_an_earlier_result(tmp_path):
    def impatient(view):
        raise KeyboardInterrupt

    earlier = tournament("duel", BOTS, games=10, out=tmp_path)
    with pytest.raises(KeyboardInterrupt) as stop:
        tournament("duel", [*BOTS, impatient], games=10, out=tmp_path, overwrite=True)
    kept = stop.value.salle_result
    assert (kept["complete"], kept["nash"], kept["ratings"]) == (False, None, earlier["ratings"])
    assert json.loads((tmp_path / "partial-tournament.json").read_text()) == kept
    assert json.loads((tmp_path / "tournament.json").read_text()) == earlier
