from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from salle import agents
from salle.envs import Position, batch, load_game
from salle.envs.skirmish.terms import Happening, Move
from salle.eval import match
from tests.envs.skirmish.generated import generated_scenario
from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    SHIRT,
    blue,
    calm,
    curtains,
    edge,
    hazard,
    red,
    road,
    scene,
)
from tests.eval.design.playing import played_by
from tests.helpers import SCENARIOS

BOTS = [
    "random",
    "greedy",
    "tactician",
    "brawler",
    "wrestler",
    "archer",
    "defender",
    "sneak",
    "charmer",
]
STOLID = {"social_defence": 40}  # neither talk nor stealth works on it
INTRIGUES = ["heist", "ballroom", "bathhouse"]


def order_of(fight, seat, bot="tactician"):
    """The choices that a bot would most likely make for one character, but for forced ones."""
    position, bot, words = fight.position.copy(), agents.load(bot, fight.game), []
    position.state.lockstep = False
    position.state.pending[:] = 0
    position.state.pending[[seat, len(fight.game.seats) - 1]] = 1
    while seat in position.pending:
        action = int(bot.probabilities(position.observe(seat)).argmax())
        words.append(fight.game.action_names[action])
        position.step(action, seat)
    return words


def test_the_bots_are_listed(tavern):
    assert agents.bot_names(tavern) == BOTS


@pytest.mark.parametrize("bot", BOTS[1:])
def test_a_bot_plays_any_scenario_legally_and_beats_random(bot):
    games = [*map(load_game, SCENARIOS[:4]), *map(generated_scenario, range(12))]
    assert np.mean([match(game, bot, "random", games=6)["score"] for game in games]) > 0.6


@pytest.mark.slow
def test_the_tactician_crushes_random_play_and_no_bot_clearly_beats_it(tavern):
    assert match(tavern, "tactician", "random", games=400)["low"] > 0.95
    assert all(match(tavern, "tactician", bot, games=400)["high"] > 0.5 for bot in BOTS[1:])


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_is_balanced_between_tacticians(name):
    result = match(name, "tactician", "tactician", games=200 if "siege" in name else 600)
    assert all(side["score"] <= 0.7 for side in result["sides"].values())
    assert result["endings"].get("cut off", 0) < 0.05 * result["games"]


def test_tacticians_spread_their_attacks_and_the_greedy_do_not():
    fight = scene(ann=red(count=2), bob=blue(defence=4, **STOLID), cal=blue(defence=6, **STOLID))
    assert [order_of(fight, seat)[-1] for seat in (0, 1)] == ["blue_0", "blue_1"]
    assert [order_of(fight, seat, "greedy")[-1] for seat in (0, 1)] == ["blue_0", "blue_0"]


def test_the_tactician_assassinates_the_unready():
    assert order_of(scene(bob=blue(starts="unready")), 0)[0] == "assassinate"


def test_the_tactician_runs_for_its_goal_where_the_greedy_stop_to_fight():
    fight = scene(red={"reach": "square"}, zones=road(loft={"exits": ["lane"]}))
    assert order_of(fight, 0) == ["run", "square"]
    assert order_of(fight, 0, "greedy")[0] == "attack"


def test_the_tactician_throws_its_victim_into_the_fire():
    zones = road(oven={"exits": ["yard"], "hazards": [hazard("flames", trigger="Move", bonus=9)]})
    fight = scene(zones=zones).turn(ann="grab, unarmed, bob", dice=[HIT])
    order = order_of(fight, 0)
    assert (order[0], order[-1]) == ("throw", "oven")


def test_the_tactician_picks_up_a_weapon_when_it_has_time():
    fight = scene(
        bob=blue("gate", **STOLID),
        zones=road(yard={"items": [BLADE._replace(keys={"kind": "weapon", "bonus": 3})]}),
    )
    assert order_of(fight, 0) == ["equip", "to hand"]


@pytest.mark.parametrize(
    ("bot", "max_injuries", "choice"),
    [("tactician", 2, "wait"), ("tactician", 1, "block injury"), ("greedy", 2, "block injury")],
)
def test_the_tactician_keeps_its_shirt_for_the_last_injury(bot, max_injuries, choice):
    fight = scene(ann=red(items=[SHIRT], max_injuries=max_injuries))
    position, names = fight.position, fight.game.action_names
    position.force(0, HIT - 1)
    punch = iter(PUNCH_ANN.replace("ann", "red_0").split(", "))
    while fight.game.view(position.observe(0)).decision != "block":
        position.step(names.index(next(punch, "wait")) if position.seat else 0)
    assert names[agents.load(bot, fight.game).act(position.observe(0))] == choice


def test_each_style_shows_in_what_it_does(tavern):
    def rate(bot, *actions):
        usage = played_by(bot, tavern, 40)["usage"]
        verbs = [row for row in usage if row["decision"] == "verb"]
        return sum(r["used"] for r in verbs if r["action"] in actions) / sum(
            r["used"] for r in verbs
        )

    styles = {
        "brawler": ["move", "run", "knock"],
        "wrestler": ["grab", "throw", "disarm"],
        "defender": ["guard", "parry"],
        "charmer": ["friendly", "scary", "seductive", "deceptive"],
    }
    for bot, actions in styles.items():
        assert rate(bot, *actions) > 1.2 * rate("tactician", *actions)


def test_the_sneak_hides_at_odds_that_the_tactician_would_not_take():
    fight = scene(ann=red(items=[BLADE]), bob=calm("lane", social_defence=20))
    assert [order_of(fight, 0, bot)[0] for bot in ("sneak", "tactician")] == ["hide", "charge"]


def test_an_archer_slips_out_of_a_melee():
    fight = scene(ann=red(profile="archer"))
    assert order_of(fight, 0, "archer") == ["move"]
    assert order_of(fight, 0)[0] == "attack"


def usage_in(game, bot):
    rows = played_by(bot, game, 60)["usage"]
    return {row["action"] for row in rows if row["used"]}


def test_the_tactician_uses_stealth_talk_and_the_bell():
    games = [load_game(f"skirmish:{name}") for name in INTRIGUES]
    # A disguise pays only where the quarry takes long to bring down.
    tough = {"max_injuries": 5, "defence": 5, "social_defence": 13}
    games.append(load_game("skirmish:bathhouse", {"characters.general": tough}))
    used = set().union(*(usage_in(game, "tactician") for game in games))
    assert used >= {"hide", "sneak", "steal", "assassinate", "ring", "yell"}
    assert used >= {"social attack", "social surprise", "disguise"}


def test_the_tactician_distracts_a_sentry_whom_it_cannot_harm_while_an_ally_sneaks():
    fight = scene(
        bob=blue("gate", social_defence=15),
        cat=red("lane"),
        blue={"peaceful": True},
        rulings={"hide_in_plain_sight": True},
        red={"hold_out": 9, "banned": ["hide", "social attack", "social parry"]},
    )
    fight.turn(cat="sneak, yard", stealth=[HIT])
    assert "distract" in order_of(fight, 0)


def test_a_calm_tactician_patrols_near_the_prize_and_its_keeper_stays():
    screens = {
        f"screen {n}": edge("open", *ends, blocks_sight=True)
        for n, ends in enumerate([("yard", "lane"), ("lane", "square"), ("square", "gate")])
    }
    fight = scene(
        bob=blue("gate", starts="calm"),
        cal=blue("square", starts="calm"),
        zones=road(gate={"items": ["jewel"]}),
        edges=screens,
        red={"carry": "jewel", "carry_to": "yard"},
        blue={"hold_out": 20, "peaceful": True},
    )
    position, bot, beats = (
        fight.position,
        agents.load("tactician", fight.game, seed=0),
        [set(), set()],
    )
    while position.state.board.turn < 9:
        position.step(bot.act(position.observe()) if position.seat else 0)
        for beat, fighter in zip(beats, (fight.bob, fight.cal), strict=True):
            beat.add(fighter.zone)
    assert beats == [{"gate"}, {"lane", "square", "gate"}]


def test_the_sneak_gets_the_jewel_out_unseen_in_some_games():
    game, clean = load_game("skirmish:heist"), 0
    players = agents.load("sneak", game, seed=0), agents.load("tactician", game, seed=0)
    for episode in range(30):
        position = Position.new(game, 0, episode, record=True)
        while not position.over:
            position.step(players[game.side_of_seat[position.seat]].act(position.observe()))
        was_noticed = any(
            event.kind == Happening.ALERT and game.side_of_seat[event.seat]
            for event in position.events
        )
        clean += position.rewards[0] == 1 and not was_noticed
    assert clean > 0


def score_against_habit(game, habit):
    """Red's mean reward as a tactician, if blue makes the first of these choices that it can."""
    games, bot = batch(game, 60, seed=0), agents.load("tactician", game, seed=0)
    liking = np.zeros(len(game.action_names))
    liking[[game.action_names.index(name) for name in habit]] = range(len(habit) + 1, 1, -1)
    rows, total = np.arange(len(games)), 0
    while len(rows):
        masks = games.action_mask[rows]
        chosen = bot.act_batch(games.observation[rows], masks)
        games.step(np.where(games.side[rows], (masks * (1 + liking)).argmax(axis=1), chosen), rows)
        total += games.results["reward"][rows][games.done[rows]].sum()
        rows = rows[~games.done[rows]]
    return total / len(games)


@pytest.mark.parametrize("name", ["skirmish:alley", "skirmish:tavern"])
@pytest.mark.parametrize("habit", [["wait"], ["hide"], ["deceptive", "social attack"]], ids=str)
def test_the_tactician_beats_a_foe_who_only_waits_hides_or_talks(name, habit):
    assert score_against_habit(load_game(name), habit) > 0.5


def test_the_tactician_hunts_down_a_foe_who_hid_out_of_its_sight():
    game = scene(ann=red(items=[BLADE]), bob=blue("gate"), edges=curtains("lane square")).game
    assert score_against_habit(game, ["hide"]) > 0.8


def test_the_tactician_closes_in_on_a_foe_who_costs_it_its_refund():
    fight = scene(bob=blue("square", **STOLID))
    assert order_of(fight, 0)[0] == "guard"
    fight.turn(ann="guard, everything", bob="scary, social attack, ann", dice=[MISS])
    assert order_of(fight, 0)[0] in ("move", "run")


@pytest.mark.parametrize("bot", BOTS[1:])
def test_no_bot_makes_an_attack_that_cannot_hit(bot):
    fight = scene(bob=blue(defence=40, **STOLID))
    odds = agents.load(bot, fight.game).probabilities(fight.position.observe(0))
    assert not odds[Move.FRIENDLY :].any()


def test_the_tactician_takes_a_shield_along_with_a_sword():
    fight = scene(bob=blue("gate", **STOLID), zones=road(yard={"items": ["sword", "shield"]}))
    assert order_of(fight, 0) == ["equip", "sword", "to hand", "shield", "to hand"]


@pytest.mark.parametrize(("allies", "is_to_all"), [(0, True), (3, False)])
def test_the_charmer_addresses_everyone_only_if_that_spares_its_allies(allies, is_to_all):
    fight = scene(bob=calm("lane"), cal=calm("square"), cat=red(starts="calm", count=allies))
    assert (order_of(fight, 0, "charmer")[-1] == "everything") == is_to_all


def test_the_charmer_does_not_finish_with_a_manner_that_would_not_last():
    ann = red(items=[BLADE], max_injuries=2)
    fight = scene(ann=ann, bob=blue(max_injuries=1, defence=40), cal=blue(defence=40, **STOLID))
    fight.turn(bob=PUNCH_ANN, dice=[HIT])
    odds = agents.load("charmer", fight.game).probabilities(fight.position.observe(0))
    assert set(odds.nonzero()[0]) == {Move.SEDUCTIVE, Move.DECEPTIVE}


def test_threads_that_share_a_bot_get_the_choices_that_one_would(tavern):
    games, bot = batch(tavern, 64, seed=0), agents.load("tactician", tavern, seed=0)
    questions = []
    for _ in range(60):
        questions.append((games.observation.copy(), games.action_mask.copy()))
        games.step(bot.act_batch(*questions[-1]))
    alone = [bot.probabilities_batch(*each) for each in questions]
    with ThreadPoolExecutor(4) as threads:
        shared = list(threads.map(lambda each: bot.probabilities_batch(*each), questions))
    assert np.array_equal(alone, shared)
    assert type(bot).thread_safe
