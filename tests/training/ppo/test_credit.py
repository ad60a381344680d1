import numpy as np
import pytest

from salle import agents
from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import Network
from salle.envs import batch, load_game
from salle.training.ppo.rollout import Rollout
from salle.training.ppo.seat_credit import SeatCredit
from salle.training.ppo.turn_credit import TurnCredit
from tests.helpers import HARMLESS


class OneRow:
    """Stands for a batch of one game, whose only observation is the turn."""

    def __init__(self, sides):
        self.game, self.seats, self.side_of_seat = self, sides, sides

    def __len__(self):
        return 1

    def _fortune(self):
        return np.zeros((1, 1))

    def advantages(self, credit, steps, gae_lambda, turns=None):
        """A step is (seat, value), with the reward to side 0 if it ends a game."""
        for (seat, value, *ending), turn in zip(steps, turns or [0] * len(steps), strict=True):
            self.seat, self.side = np.array([seat]), np.array([self.side_of_seat[seat]])
            self.observation = np.array([[turn]])
            credit.note_decisions(np.array([0]), np.float32([value]))
            self.done, self.reward = np.array([bool(ending)]), sum(ending) * np.array([[1, -1]])
            credit.note_step()
        judged, advantages, _ = credit.judge(gae_lambda)
        return dict(zip(judged.tolist(), advantages[judged].tolist(), strict=True))


def by_seat(sides, steps, gae_lambda):
    row = OneRow(sides)
    return row.advantages(SeatCredit(row, len(steps)), steps, gae_lambda)


def by_turn(sides, steps, gae_lambda, turns):
    row = OneRow(sides)
    return [*row.advantages(TurnCredit(row, len(steps), 0), steps, gae_lambda, turns).values()]


def test_credit_follows_the_seat_through_moves_in_a_row():
    steps = [(0, 0.1), (1, -0.2), (1, 0.0), (0, 0.5), (1, -0.4, 1.0)]
    # Backwards, seat 0 has 1 - 0.5 and 0.4 + 0.5 / 2.
    # Seat 1 has -1 + 0.4, -0.4 - 0.6 / 2 and 0.2 - 0.7 / 2.
    expected = [0.65, -0.15, -0.7, 0.5, -0.6]
    assert [*by_seat([0, 1], steps, 0.5).values()] == pytest.approx(expected)


def test_nothing_crosses_from_one_game_to_the_next_and_an_open_decision_is_not_judged():
    steps = [(0, 0.2), (1, 0.1, -1.0), (0, 0.3), (1, 0.9), (0, 0.7)]
    assert by_seat([0, 1], steps, 1.0) == pytest.approx({0: -1.2, 1: 0.9, 2: 0.4})


def test_a_turn_is_valued_by_each_seats_first_guess_and_credit_fades_only_between_turns():
    steps = [(0, 0.4), (0, 0.9), (1, 0.0), (0, 0.5), (1, -0.7, 1.0)]
    # For red, the turns are worth 0.2 and 0.6. So the second gains 0.4, the first 0.4 + 0.4 / 2.
    expected = [0.6, 0.6, -0.6, 0.4, -0.4]
    assert by_turn([0, 1], steps, 0.5, [1, 1, 1, 2, 2]) == pytest.approx(expected)


def test_each_of_64_seats_gets_its_sides_reward_though_it_stopped_deciding_long_ago():
    steps = [*((seat, 0.0) for seat in range(64)), (0, 0.0), (0, 0.0, 1.0)]
    advantages = by_turn([0, 1] * 32, steps, 1.0, [1] * 64 + [2, 3])
    assert advantages[:64] == pytest.approx([1, -1] * 32)


def test_the_tallies_of_luck_average_zero_and_foretell_the_result():
    game = load_game("skirmish:gatehouse")
    games, bot = batch(game, 1500, seed=0), agents.load("tactician", game, seed=0)
    rows, luck = np.arange(len(games)), np.zeros(games._fortune().shape)
    while len(rows):
        games.step(bot.act_batch(games.observation[rows], games.action_mask[rows]), rows)
        luck[rows], rows = games._fortune()[rows], rows[~games.done[rows]]
    assert (np.abs(luck.mean(0)) <= 3.5 * luck.std(0) / len(luck) ** 0.5).all()
    assert np.corrcoef(luck[:, 0], games.reward[:, 0])[0, 1] > 0.3


def test_taking_off_the_luck_lessens_the_noise_in_a_skirmish(monkeypatch):
    game = load_game("skirmish")
    extractor = feature_extractor_for(game)

    def variance():
        rollout = Rollout(batch(game, 64, seed=0), extractor, 200, seed=0)
        rollout.collect(Network.untrained(game, 16, 0).unfold(extractor), 0.7)
        return rollout.samples(rollout.judged).advantages.var()

    without_luck = variance()
    monkeypatch.setattr(type(game), "fortune_of", lambda _, states: np.zeros((len(states), 1)))
    assert without_luck < 0.85 * variance()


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
