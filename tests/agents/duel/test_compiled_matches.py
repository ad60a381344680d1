import numpy as np
import pytest

from salle import agents
from salle.agents.duel.bots import TACTICIAN, Fencer
from salle.agents.duel.compiled_matches import play_bots
from salle.envs import InputError, Position, batch, load_game
from salle.envs.batching import Batch
from salle.envs.core.chance import derive, uniform
from tests.envs.test_random_play import generated_rules
from tests.helpers import DUELS, HARMLESS

PAIRINGS = [("tactician", "tactician"), ("greedy", "defensive"), ("aggressive", "random")]
NO_CHOICES = HARMLESS | {
    "deck": [{"suit": "Roses", "line": "upper", "value": 3, "count": 20}],
    "fighter": {"fatigue": 99},
    "rulings": {"desperate_defence": "never"},
}


def asked_one_by_one(game, players, first_side, seed, first_row, luck):
    games, rows, step = Batch(game, len(luck), seed, first_row), np.arange(len(luck)), 0
    while len(rows):
        seen = games.observation[rows], games.action_mask[rows], uniform(derive(luck[rows], step))
        first, second = (player.act_batch(*seen) for player in players)
        games.step(np.where(games.side[rows] == first_side, first, second), rows)
        rows, step = rows[~games.done[rows]], step + 1
    return games.results


@pytest.mark.parametrize("rules", [*DUELS, NO_CHOICES, *map(generated_rules, range(12))])
def test_the_results_are_those_of_asking_the_bots_about_a_batch(rules):
    game = load_game(rules)
    luck = derive(3, np.arange(300 if rules in DUELS else 30))
    for index, names in enumerate(PAIRINGS):
        match = game, tuple(agents.load(name, game) for name in names), index % 2, 11, 40, luck
        assert play_bots(*match).tobytes() == asked_one_by_one(*match).tobytes()


def test_any_other_agent_is_left_to_the_arena(duel):
    class Subclass(Fencer):
        pass

    bot, luck = agents.load("tactician", duel), derive(0, np.arange(4))
    for other in (
        Subclass("mine", duel, 0, TACTICIAN),
        agents.load("tactician", "duel:armoured"),
        agents.load("search", duel),
    ):
        assert play_bots(duel, (bot, other), 0, 0, 0, luck) is None
        assert play_bots(duel, (other, bot), 0, 0, 0, luck) is None


@pytest.mark.parametrize("name", ["duel:ambush", "duel:armoured", "duel:mismatch"])
def test_what_a_bot_remembers_of_other_positions_changes_no_choice(name):
    game = load_game(name)
    veteran, games = agents.load("tactician", game, 0), batch(game, 200, seed=0)
    for _ in range(50):
        games.step(veteran.act_batch(games.observation, games.action_mask))
    remembering = veteran.probabilities_batch(games.observation, games.action_mask)
    for row in range(60):
        seen = {"observation": games.observation[row], "action_mask": games.action_mask[row]}
        assert (agents.load("tactician", game).probabilities(seen) == remembering[row]).all()


@pytest.mark.parametrize("count", [-1, 200])
def test_a_count_of_unseen_cards_that_no_deck_has_is_refused(duel, count):
    seen = Position.new(duel, 0).observe()
    seen["observation"][duel.layout.slices["unseen"].start] = count
    with pytest.raises(InputError, match="observation that no duel makes"):
        agents.load("tactician", duel).act(seen)
