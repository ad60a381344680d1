"""The manual's commands run as printed, page by page, but on the smallest of budgets."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from salle.agents.levels import level_file
from salle.cli import commands
from salle.cli.arguments import build_parser

ROOT = Path(__file__).parents[2]
SMALLEST = {"games": 2, "minutes": None, "steps": 1, "scale": 1e-9, "trials": 1}


def lines_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("salle ")]


def provide(word):
    """What a page takes its reader to have already."""
    if word in ("runs/duel", "runs/skirmish") and not Path(word).exists():
        Path(word).mkdir(parents=True)
        shutil.copy(level_file(Path(word).name, "novice"), Path(word, "policy.safetensors"))
    if word == "my-scenario.toml":
        Path(word).write_text('format = 1\nextends = "skirmish:alley"')
    if word == "mine/rules.toml" and Path(word).exists():  # the reader has edited it
        rules = Path(word).read_text("utf-8")
        Path(word).write_text(rules.replace("hit_points = 16", "hit_points = 20"), "utf-8")
    if word == "mine:bully":
        Path("mine.py").write_text("def bully(view):\n    return next(iter(view.actions))")
    if word.startswith("examples/"):
        shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)


def waits_for_a_person(arguments):
    is_shown = arguments.command == "replay" and not (arguments.out or arguments.verify)
    return is_shown or arguments.command == "play"


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if lines_of(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, in_tmp):
    for words in lines_of(page):
        arguments = build_parser().parse_args(words)
        if waits_for_a_person(arguments):
            continue
        for word in words:
            provide(word)
        for name in SMALLEST.keys() & vars(arguments):
            if not isinstance(getattr(arguments, name), list):  # `train` lists its GAMEs
                setattr(arguments, name, SMALLEST[name])
        if arguments.command == "study" and arguments.quick:
            arguments.games = None  # it has no player to score
        if arguments.command == "tune":
            arguments.steps = 30_000  # enough for one trial
        try:
            result, text = getattr(commands, arguments.command)(arguments)
        except commands.PartialAnswerError as missed:  # such a budget gives little evidence
            assert arguments.command in ("check", "tune", "compare", "sweep")
            result, text = missed.answer
        assert result, words
        assert text.strip(), words
    sys.modules.pop("mine", None)
