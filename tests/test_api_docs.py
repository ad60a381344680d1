"""The docstrings and the reference pages agree with the code."""

import inspect
import re
import textwrap
from importlib import import_module
from pathlib import Path

import pytest

from salle.envs import built_in_games, duel_v0, load_game, skirmish_v0
from salle.envs.core.layout import BOUND

DOCS = Path(__file__).parent.parent / "docs"
PACKAGES = ("envs", "agents", "training", "eval", "eval.replays", "eval.playing")


def table_under(heading, text):
    """The rows of the table with this heading, each by its first cell."""
    lines = text[text.index(f"| {heading} ") :].split("\n\n")[0].splitlines()
    rows = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]
    return {first: rest for first, *rest in (rows[0], *rows[2:])}


def public_names():
    for package in PACKAGES:
        module = import_module(f"salle.{package}")
        yield from ((name, getattr(module, name)) for name in module.__all__)


@pytest.fixture(scope="module")
def page():
    return (DOCS / "environments.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("module", "default"), [(duel_v0, "duel"), (skirmish_v0, "skirmish:tavern")]
)
def test_the_help_of_a_game_has_its_real_sizes(module, default):
    env = module.env()
    game, agents = env.game, env.possible_agents
    array, mask = (env.observation_space(agents[0])[key] for key in ("observation", "action_mask"))
    assert game.settings == load_game(default).settings
    assert table_under("Default rules", module.__doc__) == {
        "Default rules": [default],
        "Agents": [f"{len(agents)}: {', '.join(agents)}"],
        "Actions": [str(env.action_space(agents[0]))],
        "Observation": [f"{array.shape} {array.dtype}, from {-BOUND:g} to {BOUND:g}"],
        "Action mask": [f"{mask.shape} {mask.dtype}"],
        "State": [f"{env.state_space.shape} {env.state_space.dtype}"],
        "Cut off after": [f"{game.settings[f'max_{game.turns}']} {game.turns}"],
    }


@pytest.mark.parametrize("module", [duel_v0, skirmish_v0])
def test_the_example_in_the_help_of_a_game_runs(module):
    exec(textwrap.dedent(module.__doc__.partition("Example\n-------\n")[2]), names := {})
    assert names["env"].position.over


def test_the_table_of_sizes_has_every_built_in_game(page):
    real = {"Rules": ["Agents", "Actions", "Observation", "State"]}
    for name in built_in_games().keys() - {"skirmish"}:
        env = (duel_v0 if name.startswith("duel") else skirmish_v0).env(name)
        agent = env.possible_agents[0]
        array = env.observation_space(agent)["observation"]
        sizes = env.max_num_agents, env.action_space(agent).n, *array.shape, *env.state_space.shape
        real[name] = [f"{size:,}" for size in sizes]
    assert table_under("Rules", page) == real


@pytest.mark.parametrize("name", ["duel", "skirmish:tavern"])
def test_the_tables_of_columns_have_every_part_in_order(name, page):
    layout = load_game(name).layout
    widths = {part: layout.slices[part].stop - layout.slices[part].start for part in layout.planes}
    times = "{} \N{MULTIPLICATION SIGN} {}".format
    real = {
        "Part": f"Columns in `{name}",
        "Scalars": len(layout.scalars),
        **widths,
        **{part: times(rows.count, len(rows.columns)) for part, rows in layout.tables.items()},
    }
    shown = table_under(f"Part | Columns in `{name}`", page)
    assert [(part, row[0]) for part, row in shown.items()] == [
        (part, str(size)) for part, size in real.items()
    ]


def test_every_public_name_is_on_the_api_page():
    code = " ".join(re.findall(r"`([^`\n]+)`", (DOCS / "api.md").read_text("utf-8")))
    assert [name for name, _ in public_names() if not re.search(rf"\b{name}\b", code)] == []


def test_every_parameter_of_a_public_function_or_class_is_documented():
    missing = []
    for name, thing in public_names():
        has_own_init = inspect.isclass(thing) and "__init__" in vars(thing)
        if name in ("Game", "InputError") or not (inspect.isfunction(thing) or has_own_init):
            continue  # users make neither of those two themselves
        described = re.findall(r"^ +\**(\w+): ", inspect.getdoc(thing), re.MULTILINE)
        parameters = inspect.signature(thing).parameters
        missing += [f"{name}({each})" for each in parameters if each not in described]
    assert missing == []
