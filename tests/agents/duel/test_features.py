import numpy as np
import pytest
import torch

from salle import agents
from salle.agents.neural.features import feature_extractor_for
from salle.envs import InputError, batch, built_in_games, load_game

DUELS = [name for name in built_in_games() if name.startswith("duel")]
EDITS = [["player_0.banned=[dodge]"], ["player_0.skill=3"], ["cards.Roses lower 2 Draw 2.amount=9"]]


@pytest.mark.parametrize(
    ("name", "edits"), [*((name, []) for name in DUELS), *(("duel", each) for each in EDITS)]
)
def test_compiled_card_counting_agrees_with_torch(name, edits):
    game = load_game(name, edits)
    games, player, perceive = (
        batch(game, 64, 0),
        agents.load("random", game),
        feature_extractor_for(game),
    )
    luck = np.random.default_rng(0)
    for _ in range(60):
        seen = torch.from_numpy(games.observation)
        for fast, plain in zip(
            perceive(games.observation).parts(), perceive.in_torch(seen).parts(), strict=True
        ):
            torch.testing.assert_close(fast, plain, atol=1e-4, rtol=1e-4)
        games.step(player.act_batch(games.observation, games.action_mask, luck.random(64)))


def test_a_short_row_is_refused_before_compiled_code_reads_it(duel):
    with pytest.raises(InputError, match="numbers"):
        feature_extractor_for(duel)(np.zeros((1, 5), np.float32))


def test_both_paths_take_no_rows(duel):
    """A round in which the bots make every decision leaves the network none."""
    perceive, none = feature_extractor_for(duel), torch.zeros(0, duel.layout.size)
    torch.testing.assert_close(perceive.in_torch(none).parts(), perceive(none.numpy()).parts())
