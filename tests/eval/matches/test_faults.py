import json

import numpy as np
import pytest

from salle import agents
from salle.agents.arena import FORFEIT, play_pairs, scores_of
from salle.envs import IllegalActionError, InputError, load_game
from salle.eval import match, position_of


def steady(view):
    return list(view.actions)[-1]


def shaky(view):
    if len(str(view)) % 23 == 0:
        raise KeyError(str(view))
    return steady(view)


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
def test_a_fault_can_be_had_again_from_the_json(name):
    game = load_game(name)
    result = json.loads(json.dumps(match(game, "random", shaky, 6, 5, faults="forfeit")))
    (fault,) = result["faults"]
    assert (fault["agent"], fault["seed"], fault["game"]) == ("shaky", 5, name)
    assert fault["games"] == result["endings"]["forfeit"] <= result["wins"]
    assert fault["where"].startswith("test_faults.py, line")
    assert fault["message"] == repr(fault["position"])  # the replay is what the strategy saw
    with pytest.raises(KeyError):
        shaky(game.view(position_of(result).observe()))
    with pytest.raises(InputError, match="no fault 1"):
        position_of(result, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_forfeit_is_a_loss_and_other_games_are_untouched(duel, order):
    def play(strategy):
        players = (agents.load(strategy, duel), agents.load("random", duel))[::order]
        return play_pairs(duel, players, 4, 0, on_fault=lambda fault: None)

    clean, faulty = play(steady), play(shaky)
    lost = faulty["ending"] == FORFEIT
    assert 0 < lost.sum() < lost.size
    assert np.array_equal(clean[~lost], faulty[~lost])
    assert np.all(scores_of(faulty)[lost] == (order == -1))


@pytest.mark.parametrize(
    ("strategy", "error"), [(shaky, KeyError), (lambda view: -1, IllegalActionError)]
)
def test_match_raises_the_agents_own_error_with_the_result(strategy, error):
    with pytest.raises(error) as raised:
        match("duel", strategy, "random", 4, seed=4)
    assert raised.value.salle_result == match("duel", strategy, "random", 4, 4, faults="forfeit")
    assert "with seed 4" in raised.value.__notes__[0]


@pytest.mark.parametrize("raises", [True, False])
def test_a_batched_agent_loses_only_the_rows_that_it_fails(duel, raises):
    class Batched(agents.Agent):
        def _choose(self, observations, masks, luck):
            if raises and (luck < 0.02).any():
                raise ArithmeticError
            return np.where(luck < 0.02, -1, masks.argmax(axis=1))

    result = match(duel, Batched("batched", duel), "random", 40, faults="forfeit")
    (fault,) = result["faults"]
    assert 0 < fault["games"] < 30
    assert fault["luck"] < 0.02


def test_games_that_a_sequential_test_left_out_are_not_reported():
    result = match("duel", "greedy", lambda view: None, sprt=True, faults="forfeit")
    assert result["faults"][0]["games"] == result["games"] < result["sprt"]["games_played"]
