import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from salle.envs import InputError, Position, batch, duel_v0, load_game
from salle.envs.duel.terms import Happened, Stream
from tests.helpers import random_positions, same

POCKET = {
    "format": 1,
    "fighter": {"max_hand": 1, "new_draw": 1},
    "deck": [{"suit": "Roses", "line": "upper", "value": value} for value in (1, 2, 3, 4)],
}


def test_openings_are_enumerated_with_exact_odds():
    game = load_game(POCKET)
    odds = Counter()
    for probability, position in Position.openings(game):
        hands = tuple(int(fighter.hand.cards[0]) for fighter in position.state.fighters)
        # The attacker's only card is already on the table.
        odds[hands, int(position.result.first_side)] += probability
    assert sum(odds.values()) == 1
    assert len(odds) == 4 * 3 * 2
    assert set(odds.values()) == {Fraction(1, 24)}


def test_sampled_deals_are_uniform(duel):
    games = batch(duel, 20_000, seed=0)
    dealt = games.observation[:, duel.layout.slices["hand"]].sum(axis=0)
    copies = duel.rules[0].copies[: len(duel.cards)]
    ordinary = np.array([card.effect != "intuition" for card in duel.cards])  # who is asked first
    expected = copies[ordinary] * dealt[ordinary].sum() / copies[ordinary].sum()
    assert ((dealt[ordinary] - expected) ** 2 / expected).sum() < 80  # 45 degrees of freedom


def test_one_seed_turns_the_deck_in_one_order_whatever_is_played(duel):
    def turned(actions_seed):
        position, luck = Position.new(duel, 5, record=True), np.random.default_rng(actions_seed)
        while not position.over and position.result.length < 4:
            mask = position.observe()["action_mask"] * [
                "Disengage" not in name for name in duel.action_names
            ]
            position.step(int(luck.choice(np.flatnonzero(mask))))
        from_deck = (Happened.DRAW, Happened.FOLLOW_UP)
        return [event.subject for event in position.events if event.kind in from_deck], position

    (first, one), (second, another) = turned(1), turned(2)
    shared = min(len(first), len(second))
    assert one.transcript() != another.transcript()
    assert shared > 13
    assert first[:shared] == second[:shared]


def test_a_forced_outcome_is_spent_once_and_only_by_its_own_stream(duel):
    position = Position(duel, 0, record=True)
    position.force(Stream.SHOT, 3)
    position.force(Stream.DECK, 0, -1)
    position.start()
    drawn = [duel.cards[event.subject].name for event in position.events[:2]]
    assert drawn == ["Rapiers upper 1 Feint", "Roses Intuition"]


def test_too_many_forced_outcomes_are_refused(duel):
    with pytest.raises(InputError, match="At most 64"):
        Position(duel, 0).force(Stream.DECK, *[0] * 65)


def test_a_row_plays_the_same_games_at_any_batch_size_and_as_a_single_env():
    small, large, env = batch("duel", 3, seed=9), batch("duel", 50, seed=9), duel_v0.env()
    env.reset(seed=9)
    endings = 0
    for _ in range(200):
        assert np.array_equal(small.observation, large.observation[:3])
        row = {"observation": small.observation[0], "action_mask": small.action_mask[0]}
        assert same(env.last()[0], row)
        env.step(row["action_mask"].argmax())
        for games in (small, large):
            games.step(games.action_mask.argmax(axis=1))
        if small.done[0]:
            assert list(env.rewards.values()) == small.reward[0].tolist()
            endings += 1
            env.reset()
    assert endings > 3


@pytest.mark.parametrize("variable", ["PYTHONHASHSEED", "NUMBA_DISABLE_JIT"])
def test_a_seed_gives_the_same_game_in_another_process_and_uncompiled(variable, monkeypatch):
    program = (
        "from salle.envs import load_game; from tests.helpers import random_positions\n"
        "*_, last = random_positions(load_game('duel:pistols'), 2, seed=4, record=True)\n"
        "print(last.transcript())"
    )
    monkeypatch.setenv(variable, "1")
    run = [sys.executable, "-W", "error::RuntimeWarning", "-c", program]
    printed = subprocess.run(run, capture_output=True, text=True, check=True).stdout
    *_, last = random_positions(load_game("duel:pistols"), 2, seed=4, record=True)
    assert printed.strip() == str(last.transcript())


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "7"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="A seed is a whole number"):
        batch("duel", 1, seed=seed)
