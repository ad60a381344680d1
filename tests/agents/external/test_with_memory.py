import logging

import gymnasium
import numpy as np
import pytest
import torch

from salle import agents
from salle.envs import IllegalActionError, InputError, load_game
from salle.envs.errors import RunError
from salle.eval import match, tournament
from salle.eval.playing import Session
from salle.training import VersusVecEnv, train

RULES = {"extends": "skirmish:tavern", "max_turns": 3}
SEAT, TURN = (load_game(RULES).layout.scalars.index(name) for name in ("seat", "turn"))


def checked(row, mask, earlier):
    """A seat's memory must be of that seat, from the first turn of one game on."""
    seats, turns = np.array([*earlier, (row[SEAT], row[TURN])]).T
    assert (len(set(seats)), turns[0], sorted(turns)) == (1, 1, [*turns])
    return int(mask.argmax()), (*earlier, (row[SEAT], row[TURN]))


class Recurrent:
    longest = 0

    def initial_state(self):
        return ()

    def act(self, observation, state):
        self.longest = max(self.longest, len(state))
        return checked(observation["observation"], observation["action_mask"], state)


class Batched:
    def initial_state(self):
        return ()

    def act_batch(self, observations, masks, states):
        return tuple(zip(*map(checked, observations, masks, states), strict=True))


class Resets:
    def __init__(self):
        self.seen, self.uncopyable = [], (each for each in ())

    def reset(self):
        self.seen.clear()

    def act(self, observation):
        action, self.seen[:] = checked(*observation.values(), self.seen)
        return action


@pytest.mark.parametrize("kind", [Recurrent, Batched, Resets])
def test_each_seat_of_each_game_has_its_own_memory_wherever_it_plays(kind, tmp_path, tiny):
    player = kind()
    assert match(RULES, player, player, games=6)["mean_length"] == 3
    assert tournament(RULES, [player, "random"], games=4)["faults"] == []
    train(RULES, opponent=player, steps=1500, settings=tiny, out=tmp_path)

    env = gymnasium.make("salle/Skirmish-v0", rules=RULES, opponent=player)
    for seed in range(3):
        seen, _ = env.reset(seed=seed)
        while not (step := env.step(seen["action_mask"].argmax()))[2]:
            seen = step[0]
    many, finished = VersusVecEnv(RULES, 3, player, seed=0), 0
    many.reset()
    while finished < 8:
        finished += many.step(np.argmax(many.env_method("action_masks"), axis=1))[2].sum()

    session = Session(RULES, player, seed=0)
    for _ in range(2):
        while not session.human_game.over:
            session.human_game.delegate()
        session.new_game(session.human_game.opponent.name, 1)
    assert getattr(player, "longest", 2) >= 2


def test_a_failed_reply_leaves_the_memory_as_it_was():
    class Flaky(Resets):
        failures = iter([True])  # the class has it, so all the copies share it

        def act(self, observation):
            action = super().act(observation)
            assert not getattr(self, "has_failed", False)
            if observation["observation"][TURN] == 2 and next(self.failures, False):
                self.has_failed = True
                raise ValueError
            return action

    game = Session(RULES, Flaky(), seed=0).human_game

    def play_on():
        while not game.over:
            game.delegate()

    with pytest.raises(RunError):
        play_on()
    play_on()


def test_copies_share_weights_and_random_generators():
    class Noisy(torch.nn.Module):
        drawn, weights = [], set()

        def __init__(self):
            super().__init__()
            self.layer, self.rng = torch.nn.Linear(2, 2), np.random.default_rng(0)

        def reset(self):
            self.hidden = torch.zeros(2)

        def act(self, observation):
            self.hidden = self.layer(self.hidden)
            self.drawn.append(self.rng.random())
            self.weights.add(id(self.layer.weight))
            return observation["action_mask"].argmax()

    match("duel", Noisy(), "random", games=4)
    assert (len(set(Noisy.drawn)), len(Noisy.weights)) == (len(Noisy.drawn), 1)


def test_a_memory_that_is_not_declared_is_named(caplog):
    class Undeclared:
        calls = 0

        def act(self, observation):
            self.calls += 1
            return observation["action_mask"].argmax()

    with caplog.at_level(logging.WARNING):
        match("duel", Undeclared(), "random", games=4)
    assert caplog.text.count("changes its 'calls' as it plays") == 1


def test_one_with_a_memory_refuses_rows_of_unknown_games():
    game = load_game(RULES)
    rows = np.zeros((2, game.layout.size)), np.ones((2, len(game.action_names)))
    for kind in (Recurrent, Resets):
        with pytest.raises(InputError, match="has a memory"):
            agents.load(kind(), game).act_batch(*rows)


class Together:
    def __init__(self, answer=lambda masks: masks.argmax(axis=1)):
        self.answer, self.sizes = answer, []

    def act_batch(self, observations, masks, luck):
        self.sizes.append(len(luck))
        return self.answer(masks)


def test_act_batch_is_used_alone_or_beside_act():
    class Both(Together):
        def act(self, observation):
            raise AssertionError

    scores = set()
    for player in (Together(), Both(), Together(lambda masks: torch.tensor(masks).argmax(1))):
        scores.add(match("duel", player, "random", games=40)["score"])
        assert max(player.sizes) > 5
    one_by_one = match("duel", lambda obs: obs["action_mask"].argmax(), "random", games=40)
    assert scores == {one_by_one["score"]}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda masks: None, "one action for each of 1 rows, not a NoneType"),
        (lambda masks: masks.argmax(axis=1)[1:], "not 0"),
        (lambda masks: masks.argmin(axis=1), "cannot play"),
        (lambda masks: masks * 0.5, "not one whole number"),
    ],
)
def test_a_wrong_answer_from_act_batch_is_a_fault(answer, words):
    with pytest.raises(IllegalActionError, match=words):
        match("duel", Together(answer), "random", games=4)
