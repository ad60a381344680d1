"""A character knows what it has seen, and nothing else."""

import numpy as np
import pytest

from salle import agents
from salle.envs import InputError, Position, load_game, skirmish_v0
from salle.envs.skirmish.terms import Stage
from tests.envs.skirmish.generated import generated_scenario
from tests.envs.skirmish.scripted import BLADE, blue, edge, red, scene
from tests.helpers import random_action, random_positions, same

CURTAIN = {"curtain": edge("open", "lane", "square", blocks_sight=True)}


def view_of(fight, seat):
    return fight.game.view(fight.position.observe(seat))


@pytest.mark.rule("Last known place")
def test_someone_who_leaves_is_remembered_where_it_went():
    fight = scene(bob=blue("lane", items=[BLADE]), edges=CURTAIN)
    fight.turn(bob="move, square").turn(bob="move, gate")
    bob = view_of(fight, "red_0").characters["blue_0"]
    assert (bob.seen, bob.zone, bob.last_seen, bob.items) == (False, "square", 1, ())
    assert view_of(fight, "blue_0").me.zone == "gate"


@pytest.mark.rule("Sight")
def test_the_story_is_told_only_to_those_who_see_it():
    fight = scene(bob=blue("square"), edges=CURTAIN).turn(ann="rest", bob="move, gate")
    assert "Bob moves to the gate." in fight.position.transcript([1])
    assert not any("Bob" in line for line in fight.position.transcript([0]))
    assert any("Ann rests" in line for line in fight.position.copy().transcript([0]))


def test_a_pack_shows_only_to_its_owner():
    fight = scene(bob=blue(pack=[BLADE]))
    assert view_of(fight, "red_0").characters["blue_0"].items == ()
    assert [item.slot for item in view_of(fight, "blue_0").me.items] == ["pack"]


@pytest.mark.rule("Secret declarations")
@pytest.mark.parametrize("name", ["skirmish:tavern", "skirmish:gatehouse", *range(7), 9])
def test_a_choice_shows_to_nobody_until_the_stage_is_over(name):
    game = load_game(name) if isinstance(name, str) else generated_scenario(name)
    position, luck = Position.new(game, 0), np.random.default_rng(0)
    seats, compared = range(len(game.seats)), 0
    for _ in range(150):
        if position.over:
            break
        chooser, when = position.seat, position.state["board"][["turn", "stage", "refund"]].item()
        before = [position.observe(seat) for seat in seats]
        position.step(random_action(before[chooser]["action_mask"], luck))
        if (
            position.state["board"][["turn", "stage", "refund"]].item() == when
            and not position.over
        ):
            # A seat with one legal action may have had it played meanwhile.
            others = [s for s in seats if s != chooser and before[s]["action_mask"].sum() > 1]
            assert all(same(position.observe(seat), before[seat]) for seat in others)
            compared += len(others)
    assert compared


def test_a_parrier_sees_the_declarations_and_a_declarer_does_not():
    position = scene(bob=blue(items=[BLADE])).position
    names = position.game.action_names
    for step in (("parry", "attack"), ("unarmed", "blade"), ("wait", "red_0")):
        assert position.game.view(position.observe(0)).characters["blue_0"].order is None
        for seat in position.pending:
            position.step(names.index(step[seat]), seat)
    while position.state.board.stage == Stage.DECLARE:
        position.step(0)
    view = position.game.view(position.observe(0))
    assert (view.decision, view.characters["blue_0"].order) == ("parry", "attack red_0 with blade")


def what_red_gets(plan_of_blue):
    """Red waits behind a closed door for four turns, while blue plays by the plan."""
    rules = {
        "extends": "skirmish:library",
        "max_turns": 4,
        "zones": {"cell": {}, "hall": {"exits": ["hearth"]}, "hearth": {"hazards": ["fire"]}},
        "edges": {"wall": edge("wall", "cell", "hall", defence=99)},
        "characters": {
            "prisoner": red("cell", social_defence=-20),  # and so hears nothing
            "gaoler": blue("hall", count=2, profile="swordsman", max_injuries=20),
        },
    }
    env = skirmish_v0.parallel_env(rules, render_mode="ansi")
    (seen, infos), got = env.reset(seed=0), []
    while env.agents:
        mine = seen["red_0"]
        got.append((mine["observation"].tobytes(), mine["action_mask"].tobytes(), infos["red_0"]))
        orders = {name: plan_of_blue(seen[name]["action_mask"]) for name in ("blue_0", "blue_1")}
        seen, *_, infos = env.step(orders | {"red_0": 0})
    return got, env.position.transcript([0]), env.game.draw(seen["red_0"]).tobytes()


def test_in_parallel_nothing_done_out_of_sight_changes_what_a_character_gets():
    luck = np.random.default_rng(0)
    idle = what_red_gets(lambda mask: 0)
    for _ in range(10):
        assert what_red_gets(lambda mask: random_action(mask, luck)) == idle


def test_in_parallel_a_long_order_takes_as_many_steps_as_none(tavern):
    def steps_to_declare(choose):
        env, steps = skirmish_v0.parallel_env(tavern), 0
        seen, _ = env.reset(seed=0)
        while (
            env.position.state.board.stage == Stage.DECLARE and env.position.state.board.turn == 1
        ):
            seen, steps = env.step({n: choose(seen[n]["action_mask"]) for n in seen})[0], steps + 1
            if env.position.state.board.refund:
                break
        return steps

    luck = np.random.default_rng(0)
    lengths = {steps_to_declare(lambda mask: random_action(mask, luck)) for _ in range(10)}
    assert lengths == {steps_to_declare(lambda mask: 0)}


def test_samples_differ_in_what_is_hidden_and_a_bot_cannot_tell():
    game = load_game("skirmish:gatehouse")
    bot, seat = agents.load("tactician", game), 1
    for position in random_positions(game, games=1):
        if position.seat == seat and position.state.board.turn == 3:
            break
    seen = position.observe(seat)
    samples = [Position.sample(game, seen, seed) for seed in range(8)]
    assert len({sample.state["characters"]["order"].tobytes() for sample in samples}) > 1
    assert len({sample.state["characters"]["status"]["zone"].tobytes() for sample in samples}) > 1
    for sample in samples:
        assert np.array_equal(bot.probabilities(sample.observe(seat)), bot.probabilities(seen))


def test_renaming_a_keyword_changes_no_observation():
    def first_observation(keyword):
        changes = {"items.sword.bonus": f"+4 vs {keyword}", "items.mail.keywords": [keyword]}
        return Position.new(load_game("skirmish", changes), 0).observe()

    assert same(first_observation("Accursed"), first_observation("Zinc"))
    assert not same(first_observation("Zinc"), Position.new("skirmish", 0).observe())


@pytest.mark.parametrize("value", [-3, 400, np.nan])
def test_an_observation_that_no_game_makes_is_refused(tavern, value):
    seen = Position.new(tavern, 0).observe()
    seen["observation"][tavern.layout.slices["characters"]] = value
    bot = agents.load("tactician", tavern)
    for use in (tavern.view, bot.act, lambda seen: Position.sample(tavern, seen)):
        with pytest.raises(InputError, match="observation"):
            use(seen)
