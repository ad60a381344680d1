import copy
import pickle

import numpy as np
import pytest

from salle.envs import (
    IllegalActionError,
    InputError,
    Position,
    batch,
    duel_v0,
    load_game,
    skirmish_v0,
    vector,
)
from tests.helpers import HARMLESS, random_actions

TURNCOATS = {"extends": "skirmish:ballroom", "rulings": {"social_defeat": "turns"}}
GAMES = ["duel", "duel:pistols", "skirmish", "skirmish:heist", pytest.param(TURNCOATS, id="turns")]


def step_at_random(games, luck):
    masks = games.action_mask
    actions = random_actions(masks.reshape(-1, masks.shape[-1]), luck).reshape(masks.shape[:-1])
    games.step(actions)
    return actions


def arrays_of(games):
    names = "observation", "action_mask", "acting", "alive", "reward", "state", "done", "side"
    return [getattr(games, name).tobytes() for name in names]


@pytest.mark.parametrize("rules", GAMES)
def test_it_plays_the_games_of_the_unpadded_parallel_form(rules):
    """Which shows each agent only its own view, so the leak tests of that form hold here too."""
    game, luck = load_game(rules), np.random.default_rng(0)
    module = duel_v0 if game.family == "duel" else skirmish_v0
    env = module.parallel_env(game, padding=False, compact_state=True, shaping=0.5, gamma=0.9)
    games, finished = vector(game, 3, seed=5, shaping=0.5, gamma=0.9), 0
    seen, infos = env.reset(seed=5)
    while finished < 2:
        assert games.acting.any(axis=1).all()
        assert (games.acting == (games.action_mask.sum(axis=2) > 1)).all()
        assert not games.observation[~games.acting].any()
        assert np.array_equal(games.state[0], env.state())
        for seat, agent in enumerate(game.seats):
            assert np.array_equal(games.action_mask[0, seat], seen[agent]["action_mask"])
            assert games.alive[0, seat] == infos[agent]["alive"]
            if games.acting[0, seat]:
                assert np.array_equal(games.observation[0, seat], seen[agent]["observation"])
        actions = step_at_random(games, luck)[0]
        seen, rewards, ended, _, infos = env.step(dict(zip(game.seats, actions, strict=True)))
        assert games.reward[0] == pytest.approx([*rewards.values()], abs=1e-6)
        assert games.terminated[0] == all(ended.values())
        if games.done[0]:
            assert np.array_equal(games.final_state([0])[0], env.state())
            finished += 1
            seen, infos = env.reset()


@pytest.mark.parametrize("rules", ["duel:pistols", "skirmish:heist"])
def test_an_agent_sees_what_it_would_if_nobody_else_had_chosen_yet(rules):
    games, position, luck = vector(rules, 1, 3), Position.new(rules, 3), np.random.default_rng(0)
    while not games.done[0]:
        shown, acting = games.observation[0].copy(), np.flatnonzero(games.acting[0])
        actions = step_at_random(games, luck)[0]
        for seat in acting:
            while (own := position.observe(int(seat)))["action_mask"].sum() == 1:
                position.step(own["action_mask"].argmax(), int(seat))
            assert np.array_equal(own["observation"], shown[seat])
            position.step(actions[seat], int(seat))
    assert position.rewards[0] == games.results["reward"][0]


@pytest.mark.parametrize("rules", ["duel", "skirmish:rooftops"])
def test_threads_and_copies_change_no_game(rules):
    def played(games):
        luck = np.random.default_rng(1)
        return [(step_at_random(games, luck).tobytes(), arrays_of(games)) for _ in range(120)]

    shared = vector(rules, 7, 0, threads=3, shaping=1)
    copies = copy.deepcopy(shared), pickle.loads(pickle.dumps(shared))
    expected = played(vector(rules, 7, 0, shaping=1))
    assert [played(each) == expected for each in (shared, *copies)] == [True] * 3


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("gamma", [1.0, 0.99])
def test_shaping_adds_up_to_nothing_and_enters_no_result(rules, gamma):
    plain, shaped = vector(rules, 16, 0), vector(rules, 16, 0, shaping=2.0, gamma=gamma)
    luck, sums, discounts = np.random.default_rng(0), np.zeros(plain.acting.shape), np.ones(16)
    finished = largest = 0
    while finished < 16:
        shaped.step(step_at_random(plain, luck))
        assert plain.results.tobytes() == shaped.results.tobytes()
        sums += discounts[:, None] * (shaped.reward - plain.reward)
        discounts, largest = discounts * gamma, max(largest, np.abs(sums).max())
        assert sums[plain.done] == pytest.approx(0, abs=1e-4)
        finished += plain.done.sum()
        discounts[plain.done] = 1
    assert largest > 0.2


def test_a_wound_is_rewarded_and_so_is_a_step_towards_an_objective():
    race = {
        "extends": "skirmish:library",
        "zones": {"a": {"exits": ["b"]}, "b": {"exits": ["c"]}, "c": {}, "d": {"exits": ["a"]}},
        "characters": {"ann": {"side": "red", "zone": "a"}, "bob": {"side": "blue", "zone": "d"}},
        "red": {"reach": "c"},
    }
    games = vector(race, 1, 0, shaping=1)
    for name in ("move", "b"):
        games.step([[games.game.action_names.index(name), 0]])
    assert games.reward[0] == pytest.approx([1 / 8, -1 / 8])

    games, luck = vector("duel", 1, 0, shaping=1), np.random.default_rng(0)
    while not games.reward.any():
        step_at_random(games, luck)
    wounds = [
        games.state[0, games.game.state_layout.slices[f"{seat}.status.wounds"]][0]
        for seat in games.game.seats
    ]
    assert games.reward[0].argmax() == np.argmin(wounds)


def test_the_state_is_small_and_has_what_no_agent_sees(tavern):
    games = vector(tavern, 1, 0)
    assert games.state.shape == (1, tavern.state_layout.size) < (1, 2500)
    guard, table = tavern.action_names.index("guard"), tavern.state_layout.tables["characters"]
    games.step([[guard, *[tavern.action_names.index("move")] * 5]])
    rows = games.state[0, tavern.state_layout.slices["characters"]].reshape(table.count, -1)
    assert rows[:, table.columns.index("verb=guard")].tolist() == [1, 0, 0, 0, 0, 0]
    assert rows[:, table.columns.index("side")].tolist() == list(tavern.side_of_seat)

    games = vector("duel", 1, 0)
    for seat, name in enumerate(games.game.seats):
        hand = Position.new("duel", 0).observe(seat)["observation"][
            games.game.layout.slices["hand"]
        ]
        assert (games.state[0, games.game.state_layout.slices[f"{name}.hand_cards"]] == hand).all()


def test_the_fallen_are_not_alive_and_still_get_their_sides_reward(tavern):
    games, luck, fallen = vector(tavern, 32, 0), np.random.default_rng(0), 0
    while fallen < 3:
        was_alive, sides = games.alive, games.side
        assert not (games.acting & ~was_alive).any()
        step_at_random(games, luck)
        assert (games.reward == games.results["reward"][:, None] * (1 - 2 * sides)).all()
        fallen += np.count_nonzero(games.reward[~was_alive])


def test_a_game_with_no_choice_in_it_still_ends():
    rules = HARMLESS | {"deck": [HARMLESS["deck"][0] | {"count": 20}], "max_passes": 2}
    rules |= {seat: {"banned": ["flee", "pass initiative"]} for seat in ("player_0", "player_1")}
    games, luck, cut_off = vector(rules, 2, 0, flag_truncation=True), np.random.default_rng(0), 0
    for _ in range(20):
        step_at_random(games, luck)
        cut_off += games.truncated.sum()
    assert cut_off > 2


@pytest.mark.parametrize("make", [batch, vector])
@pytest.mark.parametrize("rules", ["duel", "skirmish:docks"])
def test_float16_is_the_float32_observation_rounded(make, rules):
    wide, narrow, luck = (
        make(rules, 8, 0),
        make(rules, 8, 0, dtype="float16"),
        np.random.default_rng(0),
    )
    for _ in range(100):
        assert narrow.observation.dtype == np.float16
        assert np.array_equal(narrow.observation, wide.observation.astype(np.float16))
        narrow.step(step_at_random(wide, luck))


@pytest.mark.parametrize(
    ("spoil", "error", "words"),
    [
        (lambda actions: actions[0], InputError, r"of shape \(4, 6\)"),
        (lambda actions: actions.T, InputError, r"not \(6, 4\)"),
        (lambda actions: actions * 1.0, InputError, "whole numbers"),
        (lambda actions: [*actions[:3], [0]], InputError, "whole numbers"),
        (lambda actions: None, InputError, "whole numbers"),
        (
            lambda actions: np.vstack([actions[:3], [2**40] * 6]),
            IllegalActionError,
            "game 3, red_0",
        ),
        (lambda actions: np.vstack([actions[:3], [-1] * 6]), IllegalActionError, "play -1"),
    ],
)
def test_bad_actions_are_refused_and_change_nothing(tavern, spoil, error, words):
    games = vector(tavern, 4, 0, threads=2)
    before = arrays_of(games)
    with pytest.raises(error, match=words):
        games.step(spoil(np.ones((4, 6), int)))
    assert arrays_of(games) == before


def test_an_edited_mask_or_a_replaced_buffer_never_reaches_compiled_code(duel):
    games = vector(duel, 2, 0)
    actions = games.action_mask.argmax(axis=2)
    games.action_mask[:], games.acting[:] = 1, True
    with pytest.raises(IllegalActionError):
        games.step(np.full((2, 2), 5))
    games.observation = games.observation[:1]
    with pytest.raises(InputError, match="keep their shapes"):
        games.step(actions)


@pytest.mark.parametrize(
    "option", [{"threads": 0}, {"shaping": -1}, {"gamma": 0}, {"dtype": "int8"}, {"dtype": "x"}]
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(InputError, match=next(iter(option))):
        vector("duel", 2, **option)


def test_unseeded_copies_deal_their_own_games():
    games = vector("duel", 8, shaping=1)
    assert not np.array_equal(copy.deepcopy(games).state, games.state)
