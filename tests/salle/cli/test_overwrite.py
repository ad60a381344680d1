"""Every command that writes follows one rule. The designer's commands have tests of their own."""

import shlex
from pathlib import Path

import pytest

from salle.cli import main
from salle.eval.replays import load_replay

pytestmark = pytest.mark.usefixtures("in_tmp")
REPLAY = shlex.quote(str(Path(__file__).parents[2] / "samples/format-1/duel/replay.json"))
WRITERS = {
    "match duel random random --games 2 --trajectories out/cards.csv": "cards.csv",
    "match duel random random --games 2 --out out": "match.json",
    "tournament duel random greedy --games 2 --out out": "ratings.csv",
    f"replay {REPLAY} --out out/notes.txt": "notes.txt",
    "rules duel --out out": "cards.csv",
    "exploit duel:pocket random --exact --out out": "exploit.json",
    "train duel --steps 1 --out out": "policy.safetensors",
    "levels duel novice --scale 1e-9 --out out": "duel-novice.safetensors",
}


@pytest.mark.parametrize(("line", "name"), WRITERS.items(), ids=[each[:5] for each in WRITERS])
def test_a_file_is_replaced_only_with_overwrite(line, name, capsys):
    mine = Path("out", name)
    mine.parent.mkdir()
    mine.write_text("mine")
    assert main(shlex.split(line)) == 2
    printed = capsys.readouterr().err
    assert printed.count("\n") == 1  # no work was begun
    assert f"{mine} already exists. Give --overwrite" in printed
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
    assert main([*shlex.split(line), "--overwrite"]) == 0
    assert mine.read_bytes() != b"mine"


def test_the_suggested_command_survives_a_shell(capsys):
    assert main(shlex.split("match duel random random --games 2 --replays 'my games; 1'")) == 0
    suggested = shlex.split(capsys.readouterr().out.partition("Watch one with: ")[2])
    assert load_replay(suggested[2])["players"] == ["random", "random"]
