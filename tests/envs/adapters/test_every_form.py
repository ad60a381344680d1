"""What the PettingZoo and Gymnasium forms promise alike: endings, infos and actions."""

from typing import NamedTuple

import gymnasium
import numpy as np
import pytest

from salle.envs import IllegalActionError, duel_v0, load_game, skirmish_v0
from salle.envs.wrappers import for_agilerl, for_rllib
from tests.helpers import HARMLESS, random_action

MODULES = {"duel": duel_v0, "skirmish": skirmish_v0}
RUNNING = {"ending": 0, "winner": -1, "is_success": False}


class Told(NamedTuple):
    side: int
    reward: float
    terminated: bool
    truncated: bool
    info: dict


class Turns:
    """One way to drive each form. `step` takes a function from a mask to an action."""

    def __init__(self, game, wrapper=lambda env: env, **options):
        self.env = wrapper(self.make(game, **options))
        self.table = self.env.unwrapped._table

    def make(self, game, **options):
        return MODULES[game.family].env(game, **options)

    def reset(self, seed):
        self.env.reset(seed=seed)
        return list(self.env.infos.values())

    def step(self, choose):
        env = self.env
        env.step(choose(self.mask(env.agent_selection)))
        return self.by_agent(env.rewards, env.terminations, env.truncations, env.infos)

    def mask(self, agent):
        return self.table.position.observe(agent)["action_mask"]

    def by_agent(self, *told):
        sides = zip(self.table.game.seats, self.table.position.side_of_seat, strict=True)
        return [Told(side, *(each[agent] for each in told)) for agent, side in sides]

    def play_out(self, seed):
        luck, infos = np.random.default_rng(seed), self.reset(seed)
        while not self.table.position.over:
            assert all(info.items() >= RUNNING.items() for info in infos)
            told = self.step(lambda mask: random_action(mask, luck))
            infos = [each.info for each in told]
        return told


class Parallel(Turns):
    def make(self, game, **options):
        return MODULES[game.family].parallel_env(game, **options)

    def reset(self, seed):
        return list(self.env.reset(seed=seed)[1].values())

    def step(self, choose):
        actions = {agent: choose(self.mask(agent)) for agent in self.env.agents}
        return self.by_agent(*self.env.step(actions)[1:])


class Single(Turns):
    def make(self, game, **options):
        name = f"salle/{game.family.title()}-v0"
        return gymnasium.make(name, rules=game, opponent="random", **options)

    def reset(self, seed):
        return [self.env.reset(seed=seed)[1]]

    def step(self, choose):
        plain = self.env.unwrapped
        return [Told(plain.side, *self.env.step(choose(plain.action_masks()))[1:])]


pytestmark = pytest.mark.parametrize("form", [Turns, Parallel, Single])


@pytest.fixture(scope="module", params=["duel", "skirmish"])
def stalling(request):
    if request.param == "duel":
        return load_game(HARMLESS)
    return load_game("skirmish", {"max_turns": 1})


@pytest.mark.parametrize("wrapper", [lambda env: env, for_agilerl, for_rllib])
@pytest.mark.parametrize("options", [{}, {"flag_truncation": True}])
def test_the_cut_off_is_a_termination_unless_it_is_flagged(form, stalling, wrapper, options):
    for _, reward, terminated, truncated, info in form(stalling, wrapper, **options).play_out(0):
        assert (reward, terminated, truncated) == (0, not options, bool(options))
        assert stalling.endings[info["ending"]] == "cut off"
        assert (info["winner"], info["is_success"]) == (-1, False)


@pytest.mark.parametrize("name", ["duel", "skirmish:alley"])
def test_the_last_info_tells_each_agent_the_outcome_in_numbers(form, name):
    game, outcomes = load_game(name), set()
    driven = form(game)
    for seed in range(40):
        for side, reward, *_, info in driven.play_out(seed):
            kinds = {key: type(value) for key, value in ({"alive": True} | info).items()}
            assert kinds == {key: type(value) for key, value in RUNNING.items()} | {"alive": bool}
            assert info["ending"] == driven.table.position.result.ending > 0
            assert info["winner"] == {1: side, 0: -1, -1: 1 - side}[np.sign(reward)]
            assert info["is_success"] == (reward > 0)
            outcomes.add((side, info["is_success"]))
    assert len(outcomes) == 4


@pytest.mark.parametrize("illegal", ["raise", "substitute"])
def test_a_legal_action_is_played_in_any_shape(form, illegal, duel):
    import torch

    shapes = [int, float, np.float32, np.uint8, np.array, lambda a: np.array([a]), lambda a: [a]]
    shapes += [lambda a: np.array([[a]], float), lambda a: torch.tensor([float(a)])]
    driven, states = form(duel, illegal=illegal), set()
    for shape in shapes:
        driven.reset(0)
        for _ in range(3):
            told = driven.step(lambda mask, shape=shape: shape(int(np.flatnonzero(mask)[-1])))
            assert not any(each.info.get("substituted") for each in told)
        states.add(driven.table.state().tobytes())
    assert len(states) == 1


def test_only_a_whole_number_is_ever_replaced(form, duel):
    driven = form(duel, illegal="substitute")
    driven.reset(0)
    before = driven.table.state()
    for slip in (None, 9.5, np.nan, np.inf, np.ones(57), [], {"action": 9}, [[1], [2, 3]]):
        with pytest.raises(IllegalActionError, match="not one whole number"):
            driven.step(lambda mask, slip=slip: slip)
    assert np.array_equal(driven.table.state(), before)
    assert any(each.info["substituted"] for each in driven.step(lambda mask: np.array([999.0])))
