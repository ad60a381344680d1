import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test

from salle.envs import EntityRows, IllegalActionError, InputError, duel_v0, skirmish_v0, vector
from salle.envs.wrappers import as_entities
from tests.helpers import random_action

SCENARIOS = ["skirmish:alley", "skirmish:heist", "skirmish:gatehouse"]


@pytest.mark.parametrize("names", [SCENARIOS, ["duel:pocket", "duel"]])
def test_rule_sets_share_their_spaces_and_lose_nothing(names):
    first = EntityRows(names[0], names)
    for name in names:
        rows, games = EntityRows(name, names), vector(name, 2, 0)
        assert (rows.observation_space, rows.action_space) == (
            first.observation_space,
            first.action_space,
        )
        shown = rows(games.observation, games.action_mask)
        seat = games.acting[0].argmax()
        one = {key: value[0, seat] for key, value in shown.items()}
        assert one in rows.observation_space
        assert np.array_equal(
            rows.own_actions(np.flatnonzero(one["action_mask"])),
            np.flatnonzero(games.action_mask[0, seat]),
        )
        planes = len(games.game.layout.planes)
        tables = [one[table][:, 1:] for table in games.game.layout.tables]
        kept = np.concatenate([one["scalars"], one["choices"][:, 1 : 1 + planes], *tables], None)
        seen = games.observation[0, seat]
        assert sorted(kept[kept != 0]) == sorted(seen[seen != 0])


def test_a_shared_action_picks_its_row_and_padding_is_refused():
    rows = EntityRows(SCENARIOS[0], SCENARIOS)
    first = rows.first_action["characters"]
    assert rows.own_actions(first + 1) == rows.game.layout.tables["characters"].first_action + 1
    with pytest.raises(IllegalActionError, match="picks nothing"):
        rows.own_actions([first + 2])
    with pytest.raises(InputError, match="cannot share"):
        EntityRows("duel", "skirmish")


def test_the_wrapper_plays_the_same_game_in_every_form():
    plain, wrapped = skirmish_v0.env("skirmish:heist"), skirmish_v0.env("skirmish:heist")
    wrapped, luck = as_entities(wrapped, SCENARIOS), np.random.default_rng(0)
    rows = EntityRows("skirmish:heist", SCENARIOS)
    plain.reset(seed=1), wrapped.reset(seed=1)
    while not plain.position.over:
        action = random_action(wrapped.last()[0]["action_mask"], luck)
        wrapped.step(action), plain.step(rows.own_actions(action))
    assert wrapped.unwrapped.position.state.tobytes() == plain.position.state.tobytes()

    single = as_entities(gymnasium.make("salle/Duel-v0", rules="duel:pocket"), "duel")
    seen, _ = single.reset(seed=0)
    assert single.step(seen["action_mask"].argmax())[0] in single.observation_space


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("module", [duel_v0, skirmish_v0])
def test_the_new_options_pass_pettingzoos_own_tests(module):
    options = {"compact_state": True, "shaping": 1.0, "illegal": "substitute"}
    api_test(module.env(**options), 300)
    parallel_api_test(as_entities(module.parallel_env(padding=False, **options)), 100)
    env = module.env(**options)
    env.reset(seed=0)
    assert env.state() in env.state_space


def test_turn_by_turn_the_shaped_rewards_add_up_to_the_result_and_the_fallen_are_flagged():
    env, luck = skirmish_v0.env("skirmish:alley", shaping=1.0), np.random.default_rng(2)
    env.reset(seed=0)
    got, alive = {agent: [] for agent in env.agents}, {}
    for agent in env.agent_iter():
        seen, reward, terminated, _, info = env.last()
        got[agent].append(reward)
        alive[agent] = info["alive"]
        env.step(None if terminated else random_action(seen["action_mask"], luck))
    assert [sum(each) for each in got.values()] == pytest.approx(env.position.rewards, abs=1e-5)
    assert np.count_nonzero(got["red_0"]) > 1
    assert [*alive.values()] == env.position.alive
