import numpy as np
import pytest

from salle import agents
from salle.agents.arena import play_pairs, scores_of
from salle.envs import InputError, load_game
from salle.eval import match
from salle.eval.matches.match import play_match
from tests.helpers import HARMLESS


def test_random_against_random_is_even_and_so_is_each_side():
    result = match("duel", "random", "random", games=20_000)
    for each in (result, *result["sides"].values()):
        assert each["low"] < 0.5 < each["high"] < each["low"] + 0.03


def test_the_counts_and_the_score_agree():
    result = match("duel:pistols", "greedy", "random", games=999)
    assert result["wins"] + result["draws"] + result["losses"] == result["games"] == 1000
    assert sum(result["endings"].values()) == 1000
    assert result["score"] == pytest.approx(np.mean([s["score"] for s in result["sides"].values()]))


def test_a_match_in_parts_has_the_same_result_and_holds_only_one_of_them(duel, monkeypatch):
    whole = match(duel, "greedy", "random", games=500)
    monkeypatch.setattr("salle.eval.matches.match._PART", 60)
    assert match(duel, "greedy", "random", games=500) == whole
    players = agents.load("greedy", duel), agents.load("random", duel)
    for keep_all, held in ((True, 250), (False, 60)):
        assert len(play_match(duel, players, "ab", 250, 0, keep_all=keep_all).results) == held


def test_draws_score_a_half_and_length_is_in_passes():
    result = match(HARMLESS, "random", "random", games=50)
    assert (result["draws"], result["score"], result["mean_length"]) == (50, 0.5, 6)


def test_swapping_sides_cancels_an_unequal_game():
    result = match("duel:mismatch", "tactician", "tactician", games=2000)
    assert result["low"] < 0.5 < result["high"]
    assert result["sides"]["player_0"]["low"] > 0.8


def test_the_two_games_of_a_pair_share_their_deal(duel):
    players = agents.load("greedy", duel), agents.load("random", duel)
    first_side = play_pairs(duel, players, 200, seed=0)["first_side"]
    assert np.array_equal(first_side[:, 0], first_side[:, 1])
    assert 60 < first_side[:, 0].sum() < 140


def test_a_result_does_not_depend_on_how_many_games_are_played_at_once(duel):
    players = agents.load("tactician", duel), agents.load("random", duel)
    whole, pieces = (play_pairs(duel, players, 50, 4, pairs_at_once=size) for size in (50, 7))
    assert np.array_equal(whole, pieces)
    assert not np.array_equal(whole, play_pairs(duel, players, 50, 5))
    assert scores_of(whole).mean() > 0.9


def test_a_result_can_be_had_again_from_what_it_records():
    first = match(load_game("duel", ["fighter.hit_points=5"]), "greedy", "random", 100, seed=8)
    again = match(first["rules"], first["agent"], first["opponent"], first["games"], first["seed"])
    assert again | {"game": "duel"} == first


def test_an_agent_made_for_other_rules_is_fitted_to_these(trained):
    smaller = load_game("duel", {"cards.Roses Dodge.count": 0})
    loaded = [agents.load(agent, "duel") for agent in (trained, "tactician")]
    assert match(smaller, *loaded, 40)["score"] == match(smaller, trained, "tactician", 40)["score"]


@pytest.mark.parametrize("games", [0, -2, 2.5, 10**9])
def test_a_bad_number_of_games_is_refused(games):
    with pytest.raises(InputError, match="--games"):
        match("duel", "random", "random", games)


def test_a_match_can_be_played_in_parts(tavern):
    players = agents.load("greedy", tavern), agents.load("random", tavern)
    whole = play_pairs(tavern, players, 9, 4)
    assert np.array_equal(whole[5:], play_pairs(tavern, players, 4, 4, first_pair=5))
    faults = []
    assert np.array_equal(whole, play_pairs(tavern, players, 9, 4, on_fault=faults.append))
    assert faults == []
