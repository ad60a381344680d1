"""A replay as a transcript, a GIF and a page."""

import re
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from salle.envs import InputError
from salle.eval import replay
from salle.eval.playing import Session
from salle.eval.replays import embed_replay, replay_page, save_replay, transcript
from tests.playing import HOSTILE, HOSTILE_DUEL, HOSTILE_SKIRMISH, play_out, replay_of

pytestmark = pytest.mark.usefixtures("in_tmp")


def test_a_transcript_tells_only_what_its_side_knew():
    stored = replay_of("duel")
    save_replay("game.json", stored)
    stories = {}
    for view in ("player_0", "player_1", "all"):
        replay("game.json", "game.txt", view, overwrite=True)
        stories[view] = Path("game.txt").read_text("utf-8")
    own, other = (re.search(rf"{who} \w+ .*", stories["all"][40:])[0] for who in ("You", "adept"))
    assert other.startswith("adept draws R")
    assert [own in story for story in stories.values()] == [True, False, True]
    assert [other in story for story in stories.values()] == [False, True, True]
    assert "adept draws 6 cards." in stories["player_0"]
    assert stories["all"].endswith("You win.\n" if stored["score"] > 0.5 else "adept wins.\n")


def test_a_transcript_cannot_command_a_terminal():
    story = transcript(replay_of("duel") | {"note": "\x1b[2Jgone\x07"})
    assert "\ufffd[2Jgone\ufffd" in story


@pytest.mark.parametrize("rules", [HOSTILE_DUEL, HOSTILE_SKIRMISH], ids=["duel", "skirmish"])
def test_a_gif_has_a_frame_for_each_step(rules):
    stored = play_out(Session(rules, "random", seed=1)).replay
    save_replay("game.json", stored)
    replay("game.json", "game.GIF")
    with Image.open("game.GIF") as gif:
        pictures = {frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)}
    assert len(pictures) == len(stored["steps"]) > 2


def test_a_gif_follows_its_view():
    save_replay("game.json", replay_of("duel:pocket"))
    for view in ("player_0", "all"):
        replay("game.json", f"{view}.gif", view)
    assert Path("player_0.gif").read_bytes() != Path("all.gif").read_bytes()


@pytest.mark.parametrize("rules", [HOSTILE_DUEL, HOSTILE_SKIRMISH], ids=["duel", "skirmish"])
def test_names_stay_text_in_a_page(rules):
    stored = play_out(Session(rules, "random", seed=1)).replay | {"game": HOSTILE, "note": HOSTILE}
    page = replay_page(stored)
    assert "&lt;img src=x" in page
    assert "<img" not in page
    assert page.count("</script>") == page.count("<script") == 2


def test_an_embedded_replay_reads_without_scripts():
    fallback = embed_replay(replay_of("duel")).partition("</script>")[2]
    assert "<b>Pass 1.</b> You " in fallback


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("missing.json",), "no such file"),
        (("game.json", "game.png"), r"\.txt, \.gif or \.html"),
        (("game.json", "./game.json"), "the replay itself"),
        (("game.json", "game.txt", "red"), "Unknown view 'red'.*player_0, player_1, all"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(arguments, message):
    save_replay("game.json", replay_of("duel:pocket"))
    before = Path("game.json").read_bytes()
    with pytest.raises(InputError, match=message):
        replay(*arguments)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"game.json": before}
