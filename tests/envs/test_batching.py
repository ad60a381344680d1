from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from salle.envs import IllegalActionError, InputError, batch, load_game
from tests.helpers import HARMLESS, random_actions


def test_rewards_come_only_at_the_end_and_cancel():
    games, luck, seen = batch("duel", 128, seed=0), np.random.default_rng(0), set()
    for _ in range(100):
        games.step(random_actions(games.action_mask, luck))
        assert not games.reward.sum(axis=1).any()
        assert np.array_equal(games.reward[:, 0] != 0, games.terminated)
        seen |= set(games.reward[:, 0].tolist())
    assert seen == {-1, -0.5, 0, 0.5, 1}


def test_a_finished_row_shows_a_new_game_and_keeps_the_end_of_the_old(duel):
    games, luck = batch(duel, 1, seed=0), np.random.default_rng(0)
    for unplayed in (games, batch(duel, 1)):
        with pytest.raises(InputError, match="No game has finished"):
            unplayed.final_observation([0], [0])
    while not games.done[0]:
        games.step(random_actions(games.action_mask, luck))
    fresh = duel.view({"observation": games.observation[0], "action_mask": games.action_mask[0]})
    [row], [mask] = games.final_observation([0], [0])
    assert (fresh.passes, fresh.over, fresh.me.hit_points) == (0, False, 16)
    assert duel.view({"observation": row, "action_mask": mask}).over


@pytest.mark.parametrize("options", [{}, {"flag_truncation": True}])
def test_games_that_stall_are_cut_off_as_draws(options):
    games = batch(HARMLESS, 8, seed=0, **options)
    ended = np.zeros(8, bool)
    for _ in range(40):
        games.step(games.action_mask.argmax(axis=1))
        flagged, other = (games.terminated, games.truncated)[:: -1 if options else 1]
        assert np.array_equal(flagged, games.cut_off)
        assert not other.any()
        assert not games.reward.any()
        ended |= games.cut_off
    assert ended.all()


def test_a_game_with_no_choice_in_it_is_still_reported():
    deck = [{"suit": "Roses", "line": "upper", "value": 1, "count": 20}]
    game = load_game(HARMLESS | {"deck": deck}, {"rulings.desperate_defence": "never"})
    games = batch(game, 4, seed=0)
    games.step(games.action_mask.argmax(axis=1))
    assert games.cut_off.all()


def test_only_the_given_rows_move():
    games = batch("duel", 4, seed=0)
    before = games.observation.copy()
    games.step(games.action_mask[[1, 3]].argmax(axis=1), rows=[1, 3])
    assert (games.observation != before).any(axis=1).tolist() == [False, True, False, True]


@pytest.mark.parametrize("wrong", [1, -1, 57, 2**40])
def test_one_illegal_action_stops_the_whole_step(wrong):
    games, twin = batch("duel", 4, seed=0), batch("duel", 4, seed=0)
    legal = games.action_mask.argmax(axis=1)
    games.action_mask[:] = 1  # editing the mask fools nobody
    with pytest.raises(IllegalActionError, match=r"In row 3, player_\d cannot .* Legal actions: "):
        games.step([*legal[:3], wrong])
    for each in (games, twin):
        each.step(legal)
    assert np.array_equal(games.observation, twin.observation)


@pytest.mark.parametrize(
    ("actions", "rows", "message"),
    [
        ([9.0, 9.0], None, "whole numbers"),
        ([9], None, "Expected 2 actions"),
        ([[9, 9]], None, "Expected 2 actions"),
        ([9, 9], [0, 0], "rising"),
        ([9], [2], "from 0 to 1"),
        ([9], [-1], "from 0 to 1"),
    ],
)
def test_malformed_steps_are_refused(actions, rows, message):
    with pytest.raises(InputError, match=message):
        batch("duel", 2, seed=0).step(actions, rows)


def test_threads_that_share_a_game_do_not_disturb_each_other(duel):
    def play(_):
        games = batch(duel, 256, seed=3)
        for _ in range(100):
            games.step(games.action_mask.argmax(axis=1))
        return games.observation

    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(result, play(None)) for result in pool.map(play, range(3)))


@pytest.mark.parametrize("name", ["observation", "action_mask", "seat", "results"])
def test_a_buffer_that_no_longer_fits_is_refused_before_it_is_written_to(name):
    games = batch("duel", 4, seed=0)
    actions, whole = games.action_mask.argmax(axis=1), getattr(games, name)
    setattr(games, name, whole[:1].copy())
    with pytest.raises(InputError, match="keep their shapes"):
        games.step(actions)
    setattr(games, name, whole.copy())
    games.step(actions)
