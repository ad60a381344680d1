"""The manual's Python and TOML examples work as printed."""

import re
import tomllib
from pathlib import Path

import pytest

from salle.envs import load_game

ROOT = Path(__file__).parent.parent
EXAMPLES = [
    pytest.param(language, code, id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, (language, code) in enumerate(
        re.findall(r"```(python|toml)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    )
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(language, code, in_tmp):
    if language == "toml":
        rules = tomllib.loads(code)
        assert load_game(rules).settings["description"] == rules["description"]
    else:
        exec(code, {})


def test_every_key_and_ruled_keyword_of_a_scenario_is_in_the_reference():
    from salle.envs.skirmish import terms
    from salle.envs.skirmish.config import schema

    reference = (ROOT / "docs/scenarios.md").read_text("utf-8")
    tables = "Side Character Zone Edge Object Item Trait Attack Hazard Rulings"
    keys = [
        field.alias or key
        for table in tables.split()
        for key, field in getattr(schema, table).model_fields.items()
    ]
    assert [key for key in keys if f"`{key}`" not in reference] == []
    pages = [page.read_text("utf-8") for page in ROOT.glob("docs/skirmish*.md")]
    rules = "".join([reference, *pages]).upper().replace("-", "_")
    assert [keyword.name for keyword in terms.Keyword if keyword.name not in rules] == []


def test_every_key_of_a_rules_file_is_in_the_reference(duel):
    reference = (ROOT / "docs/rule-files.md").read_text("utf-8")
    settings = duel.settings
    items = [
        item
        for name in ("weapons", "missile_weapons", "armours")
        for item in settings[name].values()
    ]
    tables = [
        settings["fighter"],
        settings["rulings"],
        settings["missiles"],
        *items,
        *settings["deck"],
    ]
    assert [key for table in tables for key in table if f"`{key}`" not in reference] == []
