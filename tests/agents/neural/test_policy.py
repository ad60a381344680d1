import json
import pickle

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from salle import agents
from salle.agents.agent import sample
from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import masked_log_probabilities, masked_probabilities
from salle.envs import InputError, Position, batch, load_game
from salle.envs.duel.observation.encoding import always_zero
from salle.envs.duel.terms import FIRST_CARD
from salle.eval import match
from tests.envs.duel.scripted import melee
from tests.envs.test_random_play import generated_rules
from tests.helpers import DUELS, random_actions


def real_rows(game, steps=12):
    games, luck, rows = batch(game, 32, seed=0), np.random.default_rng(0), []
    for _ in range(steps):
        rows.append((games.observation.copy(), games.action_mask.copy()))
        games.step(random_actions(games.action_mask, luck))
    return tuple(map(np.concatenate, zip(*rows, strict=True)))


def edited(trained, path, edit):
    """A copy of the policy file after `edit(tensors, description)`."""
    source = trained / "policy.safetensors"
    with safe_open(source, "pt") as file:
        about = json.loads(file.metadata()["salle"])
    tensors = {name: tensor.clone() for name, tensor in load_file(source).items()}
    edit(tensors, about)
    save_file(tensors, path, {"salle": json.dumps(about)})
    return path


@pytest.mark.parametrize("agent", ["policy", "tactician", "greedy"])
def test_reordering_and_renaming_cards_changes_no_probability(trained, duel, agent):
    agent = trained if agent == "policy" else agent
    order = np.random.default_rng(0).permutation(len(duel.cards))
    deck = [duel.settings["deck"][kind] | {"name": f"card {kind}"} for kind in order]
    shuffled = load_game(duel, {"deck": deck})
    observations, masks = real_rows(duel)
    actions = np.r_[:FIRST_CARD, FIRST_CARD + order]
    reordered = observations.copy()
    for plane, first in duel.layout.planes.items():
        columns = duel.layout.slices[plane]
        reordered[:, columns] = observations[:, columns][:, actions[first:] - first]
    expected = agents.load(agent, duel).probabilities_batch(observations, masks)[:, actions]
    found = agents.load(agent, shuffled).probabilities_batch(reordered, masks[:, actions])
    assert np.allclose(found, expected, atol=1e-4)


def test_a_policy_still_plays_well_after_the_deck_is_edited(trained):
    changes = {"cards.Roses upper 6.value": 8, "cards.Rapiers middle 4 Disarm.count": 0}
    assert match(load_game("duel", changes), trained, "random", games=400)["low"] > 0.85


@pytest.mark.parametrize("rules", [*DUELS, *range(12)])
def test_a_policy_plays_any_rules_and_skips_only_columns_that_are_zero(trained, rules):
    game = load_game(rules if rules in DUELS else generated_rules(rules))
    observations, masks = real_rows(game, steps=40)
    probabilities = agents.load(trained, game).probabilities_batch(observations, masks)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert not probabilities[masks == 0].any()
    for name in always_zero(game.rules[0]):
        assert not observations[:, game.layout.slices[name]].any(), name


def prospects_of(duel, seat, card):
    perceive = feature_extractor_for(duel.game)
    features = perceive(duel.position.observe(seat)["observation"][None])
    slot = features.options[0].tolist().index(duel.game.action_names.index(card))
    return dict(zip(perceive.prospects, features.prospects[0, :, slot].tolist(), strict=True))


def test_the_odds_of_a_blow_are_counted_from_the_unseen_cards():
    odds = prospects_of(melee(["Roses upper 6"], ["Roses middle 5"]), 0, "Roses upper 6")
    # Of 50 unseen cards, six Dodges and three upper cards (a 6, Lock Hilts, Disarm) foil it.
    assert odds["blow.not_foiled"] == pytest.approx((41 / 50) ** 2)
    assert odds["blow.not_met_desperately"] == pytest.approx((31 / 50) ** 3)


def test_known_and_face_up_cards_settle_the_odds():
    duel = melee(["Roses Intuition", "Roses upper 6"], ["Roses Dodge"]).play("Roses Intuition")
    assert prospects_of(duel, 0, "Roses upper 6")["blow.not_foiled"] == 0
    assert prospects_of(duel, 0, "Rapiers lower 1 Feint")["blow.not_turned"] == 1
    duel = melee(["Roses upper 6"], ["Rapiers upper 4"], rules={"player_1.skill": 2})
    odds = prospects_of(duel.play("Roses upper 6"), 1, "Rapiers upper 4")
    assert (odds["guard.foils"], odds["guard.meets"], odds["guard.damage"]) == (0, 1, 2 / 4)


def test_the_value_is_higher_for_the_healthier_fighter(trained):
    game = load_game("duel")
    position = Position.new(game, 0)
    policy = agents.load(trained, game)
    even = policy.value(position.observe())
    position.state.fighters[position.seat].status.wounds = 13
    assert -1 <= policy.value(position.observe()) < even - 0.2


def test_extreme_logits_give_legal_actions_and_finite_gradients():
    logits = torch.tensor([[1e20, -1e20, -1e20], [-1e9, 1e9, 0], [0, 0, 0]], requires_grad=True)
    masks = torch.tensor([[0, 1, 1], [1, 0, 0], [1, 1, 0]], dtype=torch.int8)
    probabilities = masked_probabilities(logits, masks).detach().numpy()
    assert probabilities.tolist() == [[0, 0.5, 0.5], [1, 0, 0], [0.5, 0.5, 0]]
    assert sample(probabilities, np.full(3, 0.999999)).tolist() == [2, 0, 1]
    logs = masked_log_probabilities(logits, masks)
    (logs.softmax(1) * logs).sum().backward()
    assert logits.grad.isfinite().all()


def test_a_feature_that_the_file_lacks_loads_with_zero_weight(trained, duel, tmp_path):
    def forget(tensors, about):
        tensors["scalars"] = tensors["scalars"][1:].flip(0)
        about["network"]["scalars"] = about["network"]["scalars"][:0:-1]

    whole = agents.load(trained, duel).network.scalars
    older = agents.load(edited(trained, tmp_path / "old.safetensors", forget), duel).network.scalars
    assert whole[0].any()
    assert not older[0].any()
    assert torch.equal(older[1:], whole[1:])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda _, about: about.update(format=3), "has format 3"),
        (lambda _, about: about.update(family="skirmish"), "plays the skirmish, not the duel"),
        (lambda _, about: about.clear(), "not a Salle policy"),
        (lambda _, about: about["network"].update(width=10**9), "damaged"),
        (lambda _, about: about["network"]["scalars"].append("mood"), r"does not have \(mood\)"),
        (lambda tensors, _: tensors.pop("value"), "damaged"),
        (lambda tensors, _: tensors["value"].fill_(torch.nan), "not numbers"),
    ],
)
def test_a_mismatch_is_explained(trained, tmp_path, edit, message):
    with pytest.raises(InputError, match=message):
        agents.load(edited(trained, tmp_path / "bad.safetensors", edit), "duel")


def test_other_files_are_refused_without_being_run(trained, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    (tmp_path / "model.pt").write_bytes(pickle.dumps(Trap()))
    (tmp_path / "cut.safetensors").write_bytes((trained / "policy.safetensors").read_bytes()[:-9])
    for name in ("model.pt", "cut.safetensors"):
        with pytest.raises(InputError, match="damaged, or not a safetensors file"):
            agents.load(tmp_path / name, "duel")
    assert not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="a checkpoint, not a Salle policy"):
        agents.load(trained / "checkpoint.safetensors", "duel")
    with pytest.raises(InputError, match=r"policy\.safetensors: there is no such file"):
        agents.load(tmp_path, "duel")
