import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from salle import agents
from salle.agents.neural.network import Network, Shape
from salle.agents.neural.policy import Policy
from salle.agents.onnx import exporting, graph
from salle.agents.onnx.columns import describe_columns
from salle.envs import InputError, Position, batch, load_game
from salle.envs.errors import RunError
from tests.helpers import DUELS, SCENARIOS, random_actions

onnx = pytest.importorskip("onnx")
onnxruntime = pytest.importorskip("onnxruntime")

ROOT = Path(__file__).parents[3]
GAMES = {
    # Shots, face-up cards and a ban each add to what a network is shown.
    "duel": ("duel:pistols", {"player_0.skill": 2, "player_1.banned": ["dodge"]}),
    "no barriers": ("skirmish:alley", {}),
    "barriers": ("skirmish:gatehouse", {}),
}


def random_policy(game, seed=0):
    """No weight is left at zero, so every input counts."""
    generator = torch.Generator().manual_seed(seed)
    network = Network(Shape.of(game, width=32), generator)
    for weights in network.requires_grad_(False).parameters():
        weights += 0.1 * torch.randn(weights.shape, generator=generator)
    network.temperature.fill_(0.5)
    return Policy("noise", game, network)


def real_positions(game, count=1000):
    games, luck, seen = batch(game, 10, seed=7), np.random.default_rng(7), []
    for _ in range(count // 10 * 3):
        seen.append((games.observation.copy(), games.action_mask.copy()))
        games.step(random_actions(games.action_mask, luck))
    return tuple(map(np.concatenate, zip(*seen[::3], strict=True)))


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    made = {}

    def exported(name):
        if name not in made:
            policy = random_policy(load_game(*GAMES[name]))
            made[name] = policy, agents.export(policy, policy.game, tmp_path_factory.mktemp("onnx"))
        return made[name]

    return exported


@pytest.fixture
def quick(exports, monkeypatch):
    """The duel's policy. Tracing takes seconds, so any further export reuses its graph."""
    policy, result = exports("duel")
    monkeypatch.setattr(graph, "to_onnx", lambda *_: Path(result["model"]).read_bytes())
    return policy


@pytest.mark.parametrize("name", GAMES)
def test_the_graph_agrees_with_torch_at_any_batch_size(exports, name):
    policy, result = exports(name)
    session = onnxruntime.InferenceSession(result["model"])
    observations, masks = real_positions(policy.game)
    expected = policy.probabilities_batch(observations, masks)
    assert len(expected) == 1000
    assert np.abs(expected - masks / masks.sum(1, keepdims=True)).max(1).mean() > 0.05
    for rows in (slice(None), slice(500, 501), slice(0, 7)):
        inputs = {"observation": observations[rows], "action_mask": masks[rows]}
        inputs["advice"] = agents.advice(policy.game, *inputs.values())
        probabilities, values = session.run(["probabilities", "value"], inputs)
        np.testing.assert_allclose(probabilities, expected[rows], atol=1e-4)
        assert not probabilities[masks[rows] == 0].any()
        last = {name: array[-1] for name, array in inputs.items()}
        assert values[-1] == pytest.approx(policy.value(last), abs=1e-4)
    assert result["check"]["positions"] == 1000
    assert str(ROOT).encode() not in Path(result["model"]).read_bytes()


@pytest.mark.parametrize("name", GAMES)
def test_the_description_fits_the_graph_and_holds_the_rules(exports, name):
    policy, result = exports(name)
    description = json.loads(Path(result["description"]).read_text())
    session = onnxruntime.InferenceSession(result["model"])
    for part, found in {"inputs": session.get_inputs(), "outputs": session.get_outputs()}.items():
        described = {name: each["shape"] for name, each in description[part].items()}
        assert described == {each.name: each.shape for each in found}
    assert description["format"] == json.loads(json.dumps(result))["format"] == 2
    model = onnx.load(result["model"])
    lowest = onnx.helper.find_min_ir_version_for(model.opset_import)
    assert description["ir_version"] == result["ir_version"] == model.ir_version == lowest
    assert description["actions"] == list(policy.game.action_names)
    assert description["columns"] == describe_columns(policy.game)
    assert load_game(description["rules"]).rules.tobytes() == policy.game.rules.tobytes()


def facts_of(game, rows):
    columns = describe_columns(game)
    assert len({column["name"] for column in columns}) == game.layout.size
    return {
        column["name"]: values * column["unit"] + column["offset"]
        for column, values in zip(columns, rows.T.astype(float), strict=True)
    }


@pytest.mark.parametrize("name", [*DUELS, *SCENARIOS])
def test_the_scaling_gives_back_whole_numbers(name):
    game = load_game(name)
    facts = facts_of(game, real_positions(game, 50)[0])
    fractional = {
        name for name, values in facts.items() if np.abs(values - values.round()).max() > 1e-3
    }
    assert fractional <= {"me.frailty", "foe.frailty", "urgency", "flee_reward"}


def test_a_duels_columns_mean_what_they_say():
    game = load_game("duel:mismatch")
    rows, masks = real_positions(game, 200)
    facts = facts_of(game, rows)
    for row, (observation, mask) in enumerate(zip(rows, masks, strict=True)):
        view = game.view({"observation": observation, "action_mask": mask})
        assert facts["foe.hit_points_left"][row] == view.foe.hit_points
        for card in game.cards:
            assert facts[f"hand[{card.action}]"][row] == view.hand.count(card)
    values = np.array([*(card.value for card in game.cards), 0])
    assert facts["foe.table.value"].any()
    assert (facts["foe.table.value"] == values[facts["foe.table"].astype(int)]).all()
    assert (facts["flee_reward"] == game.settings["rulings"]["flee_reward"]).all()
    for column in describe_columns(game):
        if formula := column.get("formula"):
            names = {name.replace(".", "_"): each for name, each in facts.items()}
            worked_out = eval(formula.replace(".", "_"), {"max": np.maximum}, names)
            np.testing.assert_allclose(facts[column["name"]], worked_out, atol=1e-6)


def test_a_skirmishs_columns_mean_what_they_say(tavern):
    position = Position.new(tavern, 0)
    seen = position.observe()
    facts, columns = facts_of(tavern, seen["observation"][None]), describe_columns(tavern)
    mine = f"characters[{position.seat}]"
    assert facts[f"{mine}.me"] == 1
    assert facts["mine.health"] == pytest.approx(100)
    assert {each["of"] for each in columns if mine in each["name"]} == {tavern.view(seen).me.name}


@pytest.mark.parametrize("name", ["duel", "barriers"])
def test_the_example_needs_neither_salle_nor_torch(exports, name, tmp_path):
    policy, result = exports(name)
    # None in sys.modules makes any import of that name fail.
    program = (
        "import runpy, sys; sys.modules.update(salle=None, torch=None, numba=None, onnx=None); "
        "sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    command = [sys.executable, "-c", program, ROOT / "examples/onnx_opponent.py", result["model"]]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    masks = np.load(result["samples"])["action_mask"]
    for mask, line in zip(masks, run.stdout.splitlines()[:-1], strict=True):
        played = line.partition(": ")[2].rpartition(" (")[0]
        assert played in np.array(policy.game.action_names)[mask == 1]


def test_a_graph_that_disagrees_is_not_written(quick, tmp_path):
    with pytest.raises(RunError, match="differs from torch"):
        agents.export(random_policy(quick.game, seed=1), quick.game, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_with_overwrite(quick, tmp_path):
    agents.export(quick, quick.game, tmp_path / "foe.onnx")
    with pytest.raises(InputError, match=r"foe\.onnx already exists"):
        agents.export(quick, quick.game, tmp_path / "foe.onnx")
    agents.export(quick, quick.game, tmp_path / "foe.onnx", overwrite=True)
    assert {path.name for path in tmp_path.iterdir()} == {"foe.onnx", "foe.json", "foe.samples.npz"}
    (tmp_path / "report.json").write_text("[]")
    with pytest.raises(InputError, match=r"report\.json already exists"):
        agents.export(quick, quick.game, tmp_path / "report.onnx")
    with pytest.raises(InputError, match="cannot be written"):
        agents.export(quick, quick.game, tmp_path / "report.json")
    assert (tmp_path / "report.json").read_text() == "[]"


def test_a_missing_library_is_named_unless_it_is_only_for_the_check(quick, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "find_spec", lambda name: name != "onnxruntime")
    assert agents.export(quick, quick.game, tmp_path)["check"] is None
    monkeypatch.setattr("salle.envs.optional_imports.find_spec", lambda name: name != "onnxscript")
    with pytest.raises(InputError, match=r"needs onnxscript.*pip install.*\[export\]"):
        agents.export(quick, quick.game, tmp_path)


def test_a_policy_without_advice_has_only_two_inputs(tmp_path):
    result = agents.export(ROOT / "tests/samples/format-1/duel", "duel", tmp_path)
    inputs = onnxruntime.InferenceSession(result["model"]).get_inputs()
    described = json.loads(Path(result["description"]).read_text())["inputs"]
    assert [each.name for each in inputs] == list(described) == ["observation", "action_mask"]


def test_a_bot_cannot_be_exported(tmp_path):
    with pytest.raises(InputError, match="tactician has no network"):
        agents.export("tactician", "duel", tmp_path)
