import numpy as np
import pytest

from salle import agents
from salle.agents.neural.features import feature_extractor_for
from salle.envs import batch, load_game
from salle.training.ppo.advantages import OPEN, estimate_advantages, link_decisions, link_endings
from salle.training.ppo.rollout import Rollout
from tests.helpers import HARMLESS


def advantages_of(sides, steps, gae_lambda, turns=None):
    """One row of play. A step is (seat, value), with the reward to side 0 if it ends a game."""
    latest = np.full((1, len(sides)), OPEN)
    successors = np.zeros(len(steps), np.int64)
    rewards, advantages = np.zeros((2, len(steps)), np.float32)
    for index, (seat, _, *ending) in enumerate(steps):
        link_decisions(index, np.array([seat]), latest, successors)
        by_side = np.float32([[sum(ending), -sum(ending)]])
        link_endings(
            np.array([bool(ending)]), by_side, np.array(sides), latest, successors, rewards
        )
    values = np.float32([step[1] for step in steps])
    estimate_advantages(successors, rewards, values, turns, gae_lambda, advantages)
    return advantages


def test_credit_follows_the_seat_through_moves_in_a_row():
    steps = [(0, 0.1), (1, -0.2), (1, 0.0), (0, 0.5), (1, -0.4, 1.0)]
    # Backwards, seat 0 has 1 - 0.5 and 0.4 + 0.5 / 2.
    # Seat 1 has -1 + 0.4, -0.4 - 0.6 / 2 and 0.2 - 0.7 / 2.
    assert advantages_of([0, 1], steps, 0.5) == pytest.approx([0.65, -0.15, -0.7, 0.5, -0.6])


def test_credit_fades_only_between_turns():
    steps = [(0, 0.0), (0, 0.0), (0, 0.0), (0, 0.0, 1.0)]
    assert advantages_of([0], steps, 0.5, np.array([1, 1, 2, 2])) == pytest.approx([0.5, 0.5, 1, 1])


def test_nothing_crosses_from_one_game_to_the_next_and_an_open_decision_is_only_a_value():
    steps = [(0, 0.2), (1, 0.1, -1.0), (0, 0.3), (1, 0.9), (0, 0.7)]
    assert advantages_of([0, 1], steps, 1.0) == pytest.approx([-1.2, 0.9, 0.4, 0, 0])


def test_each_of_64_seats_gets_its_sides_reward_though_it_stopped_deciding_long_ago():
    sides = [seat % 2 for seat in range(64)]
    steps = [*((seat, 0.25) for seat in range(64)), (0, 0.0), (0, 0.0, 1.0)]
    assert advantages_of(sides, steps, 1.0)[:64] == pytest.approx([0.75, -1.25] * 32)


def collect(trained, game, rounds, num_steps):
    extractor = feature_extractor_for(game)
    network = agents.load(trained, game).network.unfold(extractor)
    rollout = Rollout(batch(game, 8, seed=0), extractor, num_steps, seed=0)
    samples = []
    for _ in range(rounds):
        rollout.collect(network, 1.0)
        samples.append(rollout.samples(rollout.judged))
    return samples


def test_a_rollout_loses_no_decision_between_rounds(trained, duel):
    judged = sum(len(samples.actions) for samples in collect(trained, duel, rounds=30, num_steps=1))
    assert 8 * 30 - 8 * 2 <= judged < 8 * 30


def test_a_cut_off_is_valued_as_a_draw(trained):
    [samples] = collect(trained, load_game(HARMLESS, {"max_passes": 1}), rounds=1, num_steps=10)
    assert samples.advantages.abs().max() > 0.01
    assert samples.returns.abs().max() < 1e-6
