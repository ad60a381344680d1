import random

import numpy as np
import pytest

from salle import agents
from salle.agents.arena import play_pairs
from salle.envs import IllegalActionError, InputError, Position, load_game
from salle.eval import match
from tests.helpers import random_positions


@pytest.fixture
def opening(duel):
    return Position.new(duel, 0).observe()


@pytest.mark.parametrize(("name", "kinds"), [("duel", 1), ("skirmish", 3)])
def test_names_objects_and_numbers_all_stand_for_their_action(name, kinds):
    game, met = load_game(name), set()
    for position in random_positions(game, 1):
        if position.over:
            break
        view = game.view(seen := position.observe())
        things = getattr(view, "hand", None)
        if things is None:
            things = [*view.characters.values(), *view.zones.values(), *view.me.items]
        for thing in (thing for thing in things if seen["action_mask"][thing.action]):
            if type(thing) not in met:
                met.add(type(thing))
                numbers = thing.action, np.int64(thing.action), np.array([thing.action])
                for answer in (thing, thing.name, *numbers, {thing: 1}):
                    assert agents.load(lambda view, a=answer: a, game).act(seen) == thing.action
    assert len(met) == kinds


@pytest.mark.parametrize(
    "answer", [None, "fly", "reload", 9.5, -1, 999, False, [], {}, {"reload": 1}, {9: -1}, {9: "x"}]
)
def test_an_answer_that_is_no_legal_action_is_refused(duel, opening, answer):
    with pytest.raises(IllegalActionError, match="<lambda>"):
        agents.load(lambda view: answer, duel).act(opening)


@pytest.mark.parametrize(
    "strategy",
    [
        lambda view: random.choice(list(view.actions)),
        lambda view: np.random.choice(list(view.actions)),
        lambda view: dict.fromkeys(view.actions, 1),
    ],
)
def test_a_random_strategy_follows_the_seed_and_leaves_the_generators_alone(
    duel, opening, strategy
):
    players = agents.load(strategy, duel), agents.load("random", duel)
    before = random.getstate(), np.random.get_state()[1].tolist()
    whole = play_pairs(duel, players, 2, 1)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())
    random.random(), np.random.random()
    assert np.array_equal(whole, play_pairs(duel, players, 2, 1, pairs_at_once=1))
    chosen = {players[0].act(opening) for _ in range(80)}
    assert chosen == set(np.flatnonzero(opening["action_mask"]))


def test_a_function_of_an_observation_plays_as_an_object_with_act():
    class First:
        def act(self, observation):
            return observation["action_mask"].argmax()

    results = (match("duel", each, "random", 10) for each in (First(), First().act))
    assert next(results) | {"agent": "act"} == next(results)


class Even:
    def probabilities(self, observation):
        return observation["action_mask"]


class EvenByName:
    def probabilities(self, view):
        return dict.fromkeys(view.actions, 0.1)


@pytest.mark.parametrize("player", [Even(), EvenByName()])
def test_an_object_with_probabilities_is_a_mixed_agent(duel, opening, player):
    agent = agents.load(player, duel)
    assert isinstance(agent, agents.MixedAgent)
    assert isinstance(agents.load(agent, "duel:brawl"), agents.MixedAgent)
    assert agent.probabilities(opening) == pytest.approx(
        agents.load("random", duel).probabilities(opening)
    )
    assert (
        match(duel, agent, "greedy", 6)["mean_length"]
        == match(duel, "random", "greedy", 6)["mean_length"]
    )


def test_an_object_with_both_plays_by_its_act(duel, opening):
    class Both(Even):
        def act(self, observation):
            return observation["action_mask"].argmax()

    agent = agents.load(Both(), duel)
    assert isinstance(agent, agents.MixedAgent)
    assert {agent.act(opening) for _ in range(20)} == {opening["action_mask"].argmax()}


@pytest.mark.parametrize(
    "spoil", [np.ones_like, np.zeros_like, lambda p: p[1:], lambda p: p * np.nan]
)
def test_bad_probabilities_are_refused(duel, opening, spoil):
    class Spoilt:
        def probabilities(self, observation):
            return spoil(observation["action_mask"])

    with pytest.raises(IllegalActionError):
        agents.load(Spoilt(), duel).probabilities(opening)


@pytest.mark.parametrize("player", [3, object(), lambda: 0, lambda view, more: 0])
def test_what_cannot_play_is_refused_at_once(player):
    with pytest.raises(InputError, match="is no agent"):
        agents.load(player, "duel")
