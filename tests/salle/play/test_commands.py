"""`salle play` and `salle replay` from the command line, and in a terminal."""

import io
import json
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import httpx
import pytest

from salle.cli import main
from salle.eval.replays import load_replay, save_replay, transcript
from salle.play import hosting
from tests.playing import HOSTILE, HOSTILE_DUEL, replay_of

pytestmark = pytest.mark.usefixtures("in_tmp")

FIRST_CHOICES = ["1"] * 300


@pytest.fixture
def salle(capsys, monkeypatch):
    """Runs a command with some lines typed. What it prints is joined into one line."""

    def run(line, *typed, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in typed)))
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return " ".join(f"{printed.err} {printed.out}".split())

    return run


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
def test_a_whole_game_in_a_terminal(salle, name):
    printed = salle(f"play {name} --terminal --seed 3 --replays kept", "h", *FIRST_CHOICES, "q")
    [path] = Path("kept").iterdir()
    kept = load_replay(path)
    assert re.search(r"Your estimated score is \d+%\. master would: \d+% \w", printed)
    assert "The odds are of" in printed
    assert re.search(r"The moves that cost most: \d+% .* Better: ", printed)
    assert printed.endswith(f"against adept: you scored {kept['score']:g}. Replay: {path}")
    for line in transcript(kept, kept["sides"][0]).splitlines()[2:]:
        assert line in printed


def test_slips_of_the_hand_play_nothing(salle):
    slips = ["", "0", "99", "one", "²", "1x²", "1x" + "9" * 5000]
    printed = salle("play duel --terminal --seed 3", *slips, "1x2", "b")
    assert printed.count("Type a number from 1 to") == len(slips)
    assert "from 1 to 1, not 2" in printed
    assert "nothing to take back" in printed
    assert printed.endswith("No game was played.")


def test_part_of_a_group_is_given_an_order_and_it_is_taken_back(salle):
    Path("alerted.toml").write_text(
        'format = 1\nextends = "skirmish:gatehouse"\ncharacters.guard.starts = "newly alert"'
    )
    printed = salle("play alerted.toml --side blue --terminal", "1", "1x2", "b", "1x3", "n")
    assert re.findall(r"What does Guard (\d) do", printed)[:4] == ["1", "3", "1", "4"]
    assert re.findall(r"for all (\d) who are alike", printed)[:5] == ["5", "5", "3", "5", "2"]


def test_the_next_game_is_on_the_other_side(salle):
    typed = [*FIRST_CHOICES[:9], "w", "", "q", "n", *FIRST_CHOICES[:9]]
    printed = salle("play duel:pocket --opponent greedy --terminal --seed 1 --json", *typed)
    assert "Step 1 of" in printed
    games = json.loads(printed[printed.index('{"game"') :])["games"]
    assert [game["side"] for game in games] == ["player_0", "player_1"]
    assert None not in [game["score"] for game in games]


def test_names_stay_text_in_a_terminal(salle):
    import tomlkit

    Path("odd.toml").write_text(tomlkit.dumps(HOSTILE_DUEL | {"description": "\x1b[2J[bold]"}))
    printed = salle("play odd.toml --terminal --seed 1", "1")
    assert HOSTILE in printed
    assert "\ufffd[2J[bold]" in printed


def test_a_replay_is_stepped_through_in_a_terminal(salle):
    save_replay("game.json", replay_of("duel"))
    last = len(replay_of("duel")["steps"]) - 1
    printed = salle("replay game.json --terminal", "b", "", "", "b", "v", "9999", "q")
    shown = [(int(at), view) for at, view in re.findall(r"Step (\d+) of \d+; view: (\w+)", printed)]
    steps = [0, 0, 1, 2, 1, 1, last]
    assert shown == list(zip(steps, ["all"] * 5 + ["player_0"] * 2, strict=True))
    assert re.search(r"Estimated score for player_0: \d+% [▁-█]{5}", printed)


def test_a_match_s_replay_is_written_out_and_verified(salle):
    printed = salle("match duel random random --games 2 --replays kept")
    assert "salle replay kept/duel-001.json" in printed
    printed = salle("replay kept/duel-001.json --out game.txt --verify")
    assert printed == "Wrote game.txt Today's engine plays it the same way."
    save_replay("other.json", load_replay("kept/duel-001.json") | {"seed": 1})
    assert "can still be watched" in salle("replay other.json --verify", status=1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play duel --opponent nobody", "Unknown agent 'nobody'"),
        ("play duel --side red", "Unknown side 'red'"),
        ("play duel --port 70000", "--port must be from 0 to 65535"),
        ("play duel --terminal --port 8000", "does not go with --terminal"),
        ("play duel --replays cut.json", "cannot be written"),
        ("match duel random random --replay-games 2", "goes with --replays"),
        ("replay cut.json", "the replay is damaged"),
    ],
)
def test_bad_input_names_its_cause(salle, line, message):
    Path("cut.json").write_text('{"kind": "salle replay", "form')
    assert message in salle(line, status=2)


def test_an_opponent_that_cannot_start_shows_its_error(salle, monkeypatch):
    Path("clumsy.py").write_text("def fence(view):\n    raise ValueError('I dropped it')\n")
    monkeypatch.syspath_prepend(".")
    line = "play duel:pistols --opponent clumsy:fence --terminal"
    assert "I dropped it" in salle(line, status=1)


def test_a_port_in_use_is_refused(salle):
    with hosting.listen(None) as taken:
        host, port = taken.getsockname()
        assert host == "127.0.0.1"
        assert f"Port {port} cannot be used" in salle(f"play duel --port {port}", status=2)


@pytest.mark.parametrize("line", ["play duel", "replay game.json", "play duel --no-browser"])
def test_the_browser_is_given_the_address_in_a_private_file(salle, monkeypatch, line):
    opened = {}

    def browse(link):
        file = Path(url2pathname(urlparse(link).path))
        assert file.parent.stat().st_mode & 0o077 == 0
        opened[file] = file.read_text()

    save_replay("game.json", replay_of("duel:pocket"))
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", browse)
    monkeypatch.setattr("threading.Thread.start", lambda thread: thread.run())
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    address, token = re.search(r"http://127\.0\.0\.1:\d+/(\w{32})/", salle(line)).group(0, 1)
    assert len(opened) == ("--no-browser" not in line)
    for file, text in opened.items():
        assert address in text
        assert token not in str(file)
        assert not file.parent.exists()


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize("stream", [Terminal, io.TextIOWrapper])
def test_a_console_without_unicode_shows_what_it_can(monkeypatch, encoding, stream):
    def shown(line, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding))
        monkeypatch.setattr(sys, "stdout", stream(io.BytesIO(), encoding))
        assert main(line.split()) == 0
        return sys.stdout.buffer.getvalue()

    rules = 'format = 1\ndescription = "Fl\u00e8che \u0416"'
    Path("odd.toml").write_text(rules, "utf-8")
    save_replay("game.json", replay_of("duel"))
    assert re.search(r"% \S{5}", shown("replay game.json --terminal", b"9\n").decode(encoding))
    assert b"?" not in shown("replay game.json --terminal", b"9\n").rpartition(b"Estimated")[2]
    played = shown("play odd.toml --terminal", b"\x81\n")
    assert "Fl\u00e8che ?".encode(encoding, "replace") in played
    assert b"Type a number" in played
    written = encoding if stream is Terminal else "utf-8"
    assert "Fl\u00e8che \u0416".encode(written, "replace") in shown("rules odd.toml")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_the_real_server_saves_the_game_in_hand_when_it_is_stopped(stop):
    line = "play duel --no-browser --seed 3 --replays kept --json"
    with subprocess.Popen(
        [sys.executable, "-m", "salle", *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # a test runner may ignore it
    ) as server:
        try:
            announcement = next(line for line in server.stderr if "The page is at" in line)
            with httpx.Client(base_url=announcement.split()[4], trust_env=False) as client:
                stamp = client.get("api/state").json()["stamp"]
                client.post("api/delegate", json={"stamp": stamp}).raise_for_status()
            server.send_signal(stop)
            printed, complaints = server.communicate(timeout=120)
        finally:
            server.kill()
    assert (server.returncode, complaints) == (0, "")
    [game] = json.loads(printed)["games"]
    assert load_replay(game["replay"])["actions"]
