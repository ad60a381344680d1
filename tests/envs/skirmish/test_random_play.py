"""Invariants under seeded random play, in the shipped scenarios and in generated ones."""

import numpy as np
import pytest

from salle.envs import Position, batch, load_game
from salle.envs.core.layout import BOUND
from salle.envs.jit.decorators import kernel
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.world.inventory import space_left
from salle.envs.skirmish.terms import (
    FIRST_ATTACK,
    MAX_SLOTS,
    NONE,
    Decision,
    Fate,
    Happening,
    Intent,
    Stage,
)
from salle.eval import match
from tests.envs.skirmish.generated import generated_scenario
from tests.envs.skirmish.scripted import SHIRT, blue, red, scene
from tests.helpers import SCENARIOS, check_mask, random_actions, random_positions, same


def scenario(name):
    return load_game(name) if name in SCENARIOS else generated_scenario(name)


@kernel
def refresh_and_check_slots(states, rules):
    state, fits = states[0], True
    for item in range(rules[0].count.items):
        state.items[item].intent = Intent.KEEP
    state.board.reckoned = 0
    refresh(state, rules[0])
    for seat in range(rules[0].count.characters):
        for slot in range(MAX_SLOTS):
            fits &= space_left(state, rules[0], seat, slot, NONE) >= 0
    return fits


def check_state(position):
    game, rules = position.game, position.game.rules[0]
    count, items = len(game.seats), position.state["items"][: rules["count"]["items"]]
    characters, sheets = position.state["characters"][:count], rules["sheets"][:count]
    status = characters["status"]
    standing, holds = status["fate"] == Fate.STANDING, status["holding"] != NONE
    assert ((items["holder"] == NONE) != (items["zone"] == NONE)).all()
    assert (status["injuries"] < sheets["max_injuries"])[standing].all()
    assert (status["injuries"] <= sheets["max_injuries"]).all()
    assert ((status["drowned"] >= 0) & (status["drowned"] <= status["injuries"])).all()
    assert ((status["energy"] >= 0) & (status["energy"] <= sheets["max_energy"])).all()
    assert (
        (status["social_injuries"] >= 0) & (status["social_injuries"] <= status["injuries"])
    ).all()
    assert ((status["sway"] != 0) == (status["victor"] != NONE)).all()
    assert standing[status["sneaking"] != 0].all()
    assert not (characters["memory"]["overlooks"] & ~position.state["board"]["sneaking"]).any()
    victims = status["holding"][holds]
    assert (status["zone"][victims] == status["zone"][holds]).all()
    assert standing[victims].all()
    assert standing[holds].all()
    assert standing[position.pending].all()
    assert position.result.length <= game.settings["max_turns"]

    fresh = position._states.copy()
    assert refresh_and_check_slots(fresh, game.rules)
    for field in (
        "keywords",
        "cover",
        "defence",
        "fellows",
        "grabbers",
        "shirt",
        "free_hands",
        "brandishing",
        "armoured",
        "has_prize",
    ):
        assert (fresh["characters"]["form"][field][0, :count] == characters["form"][field]).all()


@pytest.mark.parametrize("name", [*SCENARIOS, *range(40)])
def test_the_state_stays_sound_and_someone_can_act_until_the_end(name):
    game = scenario(name)
    for position in random_positions(game, games=1 if name in SCENARIOS else 3):
        check_state(position)
        assert sum(position.rewards) == 0
        if not position.over:
            seen = position.observe()
            assert seen["action_mask"].any()
            assert np.abs(seen["observation"]).max() <= BOUND


@pytest.mark.parametrize("name", [*SCENARIOS, *range(40)])
def test_a_sampled_position_looks_the_same_and_can_be_played_out(name):
    game, luck = scenario(name), np.random.default_rng(0)
    for step, position in enumerate(random_positions(game, games=1)):
        if position.over or (name in SCENARIOS and step % (len(game.seats) // 2)):
            continue
        seen = position.observe()
        sampled = Position.sample(game, seen, step)
        assert sampled.seat == position.seat
        assert same(sampled.observe(), seen)
        check_state(sampled)
        while step % 100 == 0 and not sampled.over:
            sampled.step(random_actions(sampled.observe()["action_mask"][None], luck)[0])


@pytest.mark.parametrize("name", ["skirmish:alley", "skirmish:rooftops", 1, 2])
def test_the_mask_offers_all_that_is_accepted_and_no_more(name):
    for step, position in enumerate(random_positions(scenario(name), games=1, lockstep=True)):
        for seat in position.pending[:1] if step % 12 == 0 else []:
            check_mask(position, seat)


def test_every_verb_decision_and_kind_of_event_occurs_and_has_words():
    happened, asked, played, luck = set(), set(), set(), np.random.default_rng(0)
    fists = {"unarmed.keywords": ["Unarmed", "Sever", "KO", "Kill"], "unarmed.bonus": 8}
    deadly = load_game("skirmish:alley", fists)
    warded = load_game(
        "skirmish:alley",
        {"traits.veteran": {"when": "is hit", "do": "block 1"}, "red.starts_with": "veteran"},
    )
    for game in [*map(scenario, [*SCENARIOS, *range(60)]), deadly, warded]:
        for episode in range(1 if len(game.seats) > 20 else 40 if game is deadly else 4):
            position = Position.new(game, 0, episode, record=True)
            while not position.over:
                seen = position.observe()
                action = random_actions(seen["action_mask"][None], luck)[0]
                asked.add(int(game.decisions_of(seen["observation"][None])[0]))
                played.add(game.action_names[action])
                position.step(action)
            happened |= {event.kind for event in position.events}
            deeds = [event for event in position.events if event.kind != Happening.TERM]
            assert len(position.transcript()) == len(deeds)
    tavern = load_game("skirmish")
    assert happened == set(Happening)
    assert set(Decision) - asked == {Decision.NOTHING}
    assert played >= {*tavern.action_names[: FIRST_ATTACK + len(tavern.names.attacks)]}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_batch_asks_only_those_who_have_a_choice(name):
    games, luck, finished = batch(name, 16, seed=1), np.random.default_rng(0), 0
    while finished < 16:
        assert games.action_mask.sum(axis=1).min() >= 2
        games.step(random_actions(games.action_mask, luck))
        finished += games.done.sum()


@pytest.mark.parametrize("name", ["skirmish:tavern", "skirmish:docks", *range(20)])
def test_in_lockstep_no_stage_outlasts_its_bound(name):
    game = scenario(name)
    most = game.rules[0]["most_steps"]
    for position in random_positions(game, games=1, lockstep=True):
        board = position.state["board"]
        assert position.over or board["steps"] < most[Stage(board["stage"])]


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["random", "tactician"])
@pytest.mark.parametrize(("name", "games"), [("skirmish:alley", 20_000), ("skirmish:tavern", 6000)])
def test_neither_side_of_a_mirror_has_an_edge(name, games, bot):
    for side in match(name, bot, bot, games=games, seed=1)["sides"].values():
        # Three standard errors, since these are eight tests: at 95%, one would often fail.
        assert abs(side["score"] - 0.5) < 0.75 * (side["high"] - side["low"])


def test_a_seat_gains_nothing_from_its_place_in_its_side():
    """Four identical brawlers a side, so that any edge of an early seat shows in its injuries."""
    characters = {side: {"side": side, "zone": "pit", "count": 4} for side in ("red", "blue")}
    rules = {"extends": "skirmish:library", "max_turns": 4, "characters": characters}
    games = batch(rules | {"zones": {"pit": {"items": ["sword"]}}}, 2000, seed=0)
    luck, rows = np.random.default_rng(0), np.arange(len(games))
    while len(rows):
        games.step(random_actions(games.action_mask[rows], luck), rows)
        rows = rows[~games.done[rows]]
    finals = games._finals
    injuries = finals["characters"]["status"]["injuries"][:, :8]
    has_sword = finals["items"]["holder"][:, :1] == np.arange(8)
    for measure in (injuries, has_sword):
        error = measure.std() / len(games) ** 0.5
        assert measure.mean() > 5 * error
        assert np.abs(measure.mean(axis=0) - measure.mean()).max() < 3.5 * error


def test_without_the_damage_cap_a_pile_of_injuries_still_fits_an_observation():
    fight = scene(
        ann=red(count=60),
        bob=blue(items=[SHIRT]),
        unarmed={"devastating": 20, "bonus": 50},
        rulings={"damage_cap": False},
    )
    position, names = fight.position, fight.game.action_names
    while (seen := position.observe("blue_0"))["action_mask"][names.index("block injury")] == 0:
        for seat in position.pending:
            legal = {names[action] for action in position.observe(seat)["action_mask"].nonzero()[0]}
            wanted = legal & {"attack", "unarmed", "blue_0"} if seat < 60 else ()
            position.step(names.index(min(wanted, default="wait")), seat)
    assert BOUND / 4 < seen["observation"].max() <= BOUND
