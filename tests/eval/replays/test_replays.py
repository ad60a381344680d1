"""Recording a game, its file, and what is made of a damaged one."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest

from salle.envs import InputError, Position, load_game
from salle.envs.display.playthrough import Playthrough
from salle.envs.display.presenter import EVERYTHING
from salle.eval import match, replay
from salle.eval.replays import load_replay, record_replay, replay_page, save_replay, transcript
from salle.eval.replays.reading import frames
from tests.playing import replay_of

pytestmark = pytest.mark.usefixtures("in_tmp")

GAMES = ["duel", "skirmish:heist"]


@pytest.fixture
def saved():
    save_replay("game.json", replay_of("duel"))
    return Path("game.json")


@pytest.mark.parametrize("name", GAMES)
def test_a_file_is_small_and_versioned_and_plays_again(name):
    save_replay("game.json", replay_of(name))
    stored = json.loads(Path("game.json").read_text())
    assert (stored["format"], stored["seed"]) == (2, 3)
    assert load_game(stored["rules"]).settings == load_game(name).settings
    assert Path("game.json").stat().st_size < 100_000
    assert load_replay("game.json") == replay_of(name)
    assert replay("game.json", verify=True)["difference"] is None


@pytest.mark.parametrize("name", GAMES)
def test_each_stored_scene_is_the_one_that_was_seen(name):
    stored = replay_of(name)
    played = Playthrough(load_game(name), stored["seed"], stored["row"], stored["players"])
    views = [list(frames(stored, viewer)) for viewer in range(3)]
    for number, step in enumerate(stored["steps"]):
        for at in range(played.decisions, step["decision"]):
            played.play(stored["seats"][at], stored["actions"][at])
        for viewer, shown in enumerate(views):
            assert shown[number].scene == played.presenter.scene(played.outlook(viewer))
    assert played.position.over
    assert views[0] != views[1] != views[EVERYTHING]


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
def test_a_match_keeps_the_games_that_it_scored(name):
    options = {"games": 4, "seed": 5}
    result = match(name, "greedy", "random", replays="kept", **options)
    kept = [load_replay(path) for path in result.pop("replays")]
    assert result == match(name, "greedy", "random", **options)
    assert [each["players"] for each in kept] == [["greedy", "random"], ["random", "greedy"]] * 2
    scores = [abs(number % 2 - each["score"]) for number, each in enumerate(kept)]
    assert np.mean(scores) == result["score"]


def test_a_second_match_overwrites_nothing():
    first, second = (
        match("duel:pocket", "greedy", "random", games=8, replays="kept", replay_games=3)["replays"]
        for _ in range(2)
    )
    assert len(first) == 3
    assert sorted(map(str, Path("kept").iterdir())) == first + second


def test_a_run_folder_called_master_does_not_become_the_judge():
    Path("master").mkdir()
    Path("master/policy.safetensors").write_text("for some other game")
    result = match("duel:pocket", "greedy", "random", games=2, replays="kept")
    assert load_replay(result["replays"][0])["judge"] == "master"


def test_a_forfeit_is_kept_as_far_as_it_went():
    def broken(view):
        raise RuntimeError

    result = match("duel", broken, "random", games=2, faults="forfeit", replays="kept")
    story = transcript(load_replay(result["replays"][0]))
    assert "forfeited" in story
    assert story.endswith("The game was not finished.")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"replays": "taken"}, "cannot be written"), ({"replays": "a", "replay_games": 0}, "from 1")],
)
def test_a_match_that_cannot_keep_its_games_says_so_first(options, message):
    Path("taken").touch()
    with pytest.raises(InputError, match=message):
        match("duel", lambda view: pytest.fail("It played."), "random", games=2, **options)


def test_actions_from_another_game_are_refused():
    with pytest.raises(InputError, match=r"Decision \d+ does not fit this game and seed"):
        record_replay("duel", 4, replay_of("duel")["actions"])


@pytest.mark.parametrize(
    "change",
    [{"rulings": {"follow_up_rating": 9}}, {"rulings": {"a_ruling_since_removed": 1}}],
    ids=["plays differently", "no longer loads"],
)
def test_a_replay_is_still_viewable_after_a_rule_is_corrected(saved, change, monkeypatch):
    """Other stored rules stand for an engine that has changed since the game was played."""
    old = copy.deepcopy(replay_of("duel"))
    old["rules"]["rulings"] |= change["rulings"]
    save_replay("old.json", old)
    assert replay("old.json", verify=True)["difference"]
    monkeypatch.setattr(Position, "__init__", lambda *_, **__: pytest.fail("The engine ran."))
    assert transcript(load_replay("old.json")) == transcript(replay_of("duel"))
    assert replay_page(load_replay("old.json")) == replay_page(load_replay(saved))


def edited(**entries):
    return lambda text: json.dumps(json.loads(text) | entries)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged: it is cut short"),
        (lambda text: "", "damaged: it is cut short"),
        (lambda text: text.replace("parries", "carries"), "damaged: .* checksum"),
        (edited(seed=4), "damaged: .* checksum"),
        (edited(checksum=None), "damaged: .* checksum"),
        (edited(steps=[]), "damaged: steps"),
        (edited(actions=["high"]), "damaged: actions.0"),
        (edited(format=3), "format 3.* newer"),
        (lambda text: "[1, 2]", "not a Salle replay"),
        (lambda text: "format = 1", "not a Salle replay"),
        (lambda text: "[" * 100_000, "not a Salle replay"),
    ],
)
def test_a_damaged_replay_is_said_to_be_so(saved, spoil, message):
    saved.write_text(spoil(saved.read_text()))
    with pytest.raises(InputError, match=f"game.json: .*{message}"):
        load_replay(saved)


@pytest.mark.parametrize(
    ("entries", "message"),
    [({"family": "os"}, "no game called 'os'"), ({"setting": {}}, "scenes do not fit")],
)
def test_a_good_checksum_does_not_excuse_nonsense(entries, message):
    save_replay("game.json", replay_of("duel") | entries)
    with pytest.raises(InputError, match=f"damaged: .*{message}"):
        load_replay("game.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_editor_may_lay_the_file_out_afresh(saved, encoding):
    text = json.dumps(json.loads(saved.read_text(), parse_int=float), indent=2, sort_keys=True)
    saved.write_text(text, encoding, newline="\r\n")
    assert load_replay(saved) == replay_of("duel")
