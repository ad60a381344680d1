import json
import tracemalloc

import numpy as np
import pytest

from salle.envs import InputError, Position, load_game
from salle.envs.core.chance import derive
from salle.eval import match

pytestmark = pytest.mark.usefixtures("in_tmp")


def read(path="games.npz"):
    with np.load(path, allow_pickle=False) as file:
        return dict(file)


@pytest.mark.parametrize(("name", "games"), [("duel", 40), ("skirmish", 10)])
def test_each_saved_game_replays_on_the_engine(name, games, in_tmp):
    game = load_game(name)
    result = match(game, "greedy", "random", games, 6, trajectories="games.npz")
    saved = read()
    assert result == match(game, "greedy", "random", games, 6) == json.loads(saved["match"].item())
    assert (saved["format"], saved["scores"].mean()) == (1, result["score"])
    for number in range(games):
        position = Position(game, derive(6, number // 2, 0))
        position.start()
        rows = np.arange(*saved["starts"][number : number + 2])
        for row in rows:
            seen, side = position.observe(), position.side_of_seat[position.seat]
            assert np.array_equal(saved["observations"][row], seen["observation"])
            assert np.array_equal(saved["masks"][row], seen["action_mask"])
            indices = [saved[key][row] for key in ("game", "seat", "side", "agent")]
            assert indices == [number, position.seat, side, side != number % 2]
            position.step(saved["actions"][row])
        assert position.over
        assert tuple(saved["rewards"][number]) == position.rewards
        assert np.array_equal(
            saved["returns"][rows], np.take(position.rewards, saved["side"][rows])
        )
    assert [path.name for path in in_tmp.iterdir()] == ["games.npz"]


def test_the_file_holds_just_the_games_that_were_counted():
    options = {"sprt": True, "faults": "forfeit", "trajectories": "games.npz"}
    result = match("duel", "greedy", lambda view: None, **options)
    saved = read()
    assert len(saved["scores"]) == result["games"] > saved["game"].max()
    assert saved["starts"][-1] == len(saved["observations"])
    assert set(saved["ending_names"][saved["endings"]]) == {"forfeit"}
    assert not saved["agent"].any()


def test_a_huge_request_is_refused_and_the_old_file_kept(in_tmp):
    (in_tmp / "games.npz").write_text("old")
    with pytest.raises(InputError, match="Ask for fewer than"):
        match("duel", "greedy", "random", 10_000_000, trajectories="games.npz", overwrite=True)
    assert [path.read_text() for path in in_tmp.iterdir()] == ["old"]


def test_observations_are_not_held_in_memory():
    match("duel", "random", "random", 2)
    tracemalloc.start()
    match("duel", "random", "random", 600, trajectories="games.npz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < read()["observations"].nbytes / 3
