"""The manual's table of `Settings` has every field, with each game's real default."""

import ast
import re
from dataclasses import asdict
from pathlib import Path

import pytest

from salle.training import Settings

PAGE = Path(__file__).parent.parent / "docs/training.md"
ROW = re.compile(
    r"^\| `(?P<field>\w+)` \| (?P<duel>\S+) \| (?P<skirmish>\S+) \| \S.* \|$", re.MULTILINE
)


def rows():
    section = PAGE.read_text("utf-8").partition("\n## Settings\n")[2].partition("\n## ")[0]
    return list(ROW.finditer(section))


@pytest.mark.parametrize("game", ["duel", "skirmish"])
def test_the_table_gives_every_field_once_with_its_default(game):
    shown = [(row["field"], ast.literal_eval(row[game])) for row in rows()]
    assert sorted(shown) == sorted(asdict(Settings.for_game(game)).items())
