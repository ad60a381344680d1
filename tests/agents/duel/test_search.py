from copy import deepcopy

import numpy as np
import pytest

from salle import agents
from salle.agents.duel.bots import TACTICIAN
from salle.agents.duel.scripted.pair_table import build_pair_table
from salle.agents.duel.scripted.scratch import Scratch
from salle.agents.duel.search.determinize import guess, redeal
from salle.agents.duel.search.evaluation import Notes, build_appraisal, evaluate
from salle.envs import InputError, Position, batch, load_game
from salle.envs.duel.observation.view import View, see
from salle.envs.duel.state import State
from salle.envs.records import zeros
from salle.eval import match
from tests.envs.duel.scripted import ANNS_SPARE, melee
from tests.envs.test_random_play import generated_rules
from tests.helpers import DUELS, random_positions

HIGH, LOW = "Roses upper 6", "Roses upper 1 Feint"
NEVER_DESPERATE = {"rulings.desperate_defence": "never"}


def positions(game, size=64, steps=25):
    games, bot = batch(game, size, seed=0), agents.load("tactician", game, seed=0)
    for _ in range(steps):
        games.step(bot.act_batch(games.observation, games.action_mask))
    return games.observation, games.action_mask


def choice(duel, bot):
    if duel.game.view(duel.position.observe()).actions == {"wait": 0}:
        duel.play("wait")
    return duel.game.action_names[agents.load(bot, duel.game, seed=0).act(duel.position.observe())]


@pytest.mark.parametrize("rules", [*DUELS, *range(24)])
def test_it_has_a_legal_action_for_every_seat_in_any_position(rules):
    game = load_game(rules if rules in DUELS else generated_rules(rules))
    seen = [
        position.observe(seat)
        for lockstep in (False, True)
        for position in random_positions(game, games=2, lockstep=lockstep)
        for seat in range(2)
    ]
    observations, masks = (np.stack([each[key] for each in seen]) for key in seen[0])
    actions = agents.load("search:30", game, seed=0).act_batch(observations, masks)
    assert masks[np.arange(len(masks)), actions].all()


def test_it_plays_on_when_a_copy_of_a_deduced_attack_answers_its_stop_hit():
    blow, stop_hit = "Roses upper 5", "Roses middle 3 Stop-hit"
    rules = {f"cards.{blow}.count": 2}
    duel = melee([blow], ["Roses Intuition", stop_hit, HIGH], rules=rules)
    duel.play("Roses Intuition", blow, stop_hit)
    duel.stack(blow, "Rapiers lower 5", "Rapiers lower 6")
    duel.play("desperate defence", blow)
    assert duel.ann.record.status.deduced
    assert Position.sample(duel.game, duel.position.observe(), 0).state.fighters[0].table == (
        duel.ann.record.table
    )
    assert choice(duel, "search") == HIGH


@pytest.mark.slow
def test_a_small_budget_beats_the_tactician():
    assert match("duel", "search:150", "tactician", games=2400, seed=1)["low"] > 0.5


def test_a_choice_depends_on_its_row_and_its_luck_alone(duel):
    observations, masks = positions(duel)
    search, luck = agents.load("search:100", duel), np.random.default_rng(0).random(len(masks))
    actions = search.act_batch(observations, masks, luck)
    some = slice(None, None, -3)
    for agent in (search, deepcopy(search), agents.load("search:100", duel)):
        assert (agent.act_batch(observations[some], masks[some], luck[some]) == actions[some]).all()
    assert (search.act_batch(observations, masks, luck[::-1]) != actions).any()


def test_with_no_budget_to_compare_it_plays_as_the_tactician(duel):
    seen = positions(duel)
    actions = agents.load("search:1", duel).act_batch(*seen)
    odds = agents.load("tactician", duel).probabilities_batch(*seen)
    assert odds[np.arange(len(odds)), actions].all()


def test_more_budget_makes_its_choices_less_a_matter_of_luck(duel):
    seen = positions(duel, size=300)

    def wavering(budget):
        search = agents.load(f"search:{budget}", duel, seed=0)
        return (search.act_batch(*seen) != search.act_batch(*seen)).sum()

    assert wavering(2000) < wavering(150)


def test_it_flees_only_when_that_beats_the_draw_that_is_coming():
    def choices(max_passes):
        rules = {"player_0.hit_points": 1, "player_1.banned": ["stop-hit"]}
        rules["max_passes"] = max_passes
        duel = melee(["Roses Disengage", HIGH], [LOW], rules=rules)
        return choice(duel, "tactician"), choice(duel, "search")

    assert choices(200) == ("Roses Disengage", "Roses Disengage")
    tacticians, own = choices(1)
    assert tacticians == "Roses Disengage"
    assert own in (HIGH, ANNS_SPARE)


def test_it_strikes_where_it_has_seen_no_guard():
    hand = ["Roses Intuition", "Rapiers upper 5", "Rapiers middle 5"]
    duel = melee(hand, [HIGH], rules=NEVER_DESPERATE | {"player_1.hit_points": 5})
    assert choice(duel.play("Roses Intuition"), "search") == "Rapiers middle 5"


def test_it_keeps_to_a_mask_that_a_user_has_narrowed(duel):
    observations, masks = positions(duel)
    search, rows = agents.load("search:50", duel, seed=0), np.arange(len(masks))
    masks[rows, search.act_batch(observations, masks)] = 0
    assert masks[rows, search.act_batch(observations, masks)].all()


def test_redeals_favour_the_card_that_a_sensible_foe_would_have_laid():
    hand = [HIGH, *["Roses Dodge"] * 3, "Roses Disengage"]  # the defender sees only its size
    duel = melee(hand, [LOW], rules={"player_1.hit_points": 4}).play(HIGH)
    rules, view, (world, spare) = duel.game.rules, zeros(View)[0], zeros(State, 2)
    see(duel.state, rules[0], 1, view)
    pair_table, scratch = build_pair_table(rules, TACTICIAN)[0], zeros(Scratch)[0]
    values = []
    with np.errstate(over="ignore"):
        for seed in map(np.uint64, range(40)):
            redeal(view, rules[0], seed, spare)
            blind = duel.game.cards[spare.fighters[0].table].value
            guess(view, rules[0], pair_table, scratch, seed, world, spare)
            values.append((blind, duel.game.cards[world.fighters[0].table].value))
    blind, shrewd = np.mean(values, axis=0)
    assert shrewd > blind + 0.7


def test_the_appraisal_prizes_health_good_cards_and_a_way_out():
    def worth(ann=(), seat=0, **rules):
        duel = melee(ann, [LOW], rules={f"player_0.{key}": rules[key] for key in rules})
        rules = duel.game.rules[0]
        return evaluate(duel.state, rules, build_appraisal(rules)[0], zeros(Notes)[0], seat)

    assert -1 < worth(hit_points=1) < worth(hit_points=8) < worth() < worth(hit_points=30) < 1
    assert worth(["Roses Disengage"], hit_points=1) == -0.5 > worth(hit_points=1)
    assert worth([HIGH]) > worth(["Roses upper 3 Draw 1"])
    assert worth([HIGH]) == -worth([HIGH], seat=1)


@pytest.mark.parametrize("name", ["duel", "duel:ambush", "duel:pistols"])
def test_a_damaged_observation_is_refused_or_played_legally(name):
    game, generator = load_game(name), np.random.default_rng(0)
    observations, masks = positions(game, steps=40)
    search, refused = agents.load("search:40", game, seed=0), 0
    for row in generator.integers(len(masks), size=1500):
        damaged = observations[row].copy()
        for column in generator.integers(len(damaged), size=generator.integers(1, 3)):
            damaged[column] += generator.choice([-300, -2, -1, -0.25, 0.25, 1, 2, 300, np.nan])
        try:
            assert masks[row, search.act({"observation": damaged, "action_mask": masks[row]})]
        except InputError:
            refused += 1
    assert 300 < refused < 1500


def test_what_no_game_offers_is_refused(duel):
    search, seen = agents.load("search", duel), Position.new(duel, 0).observe()
    one_more = seen["observation"].copy()
    one_more[duel.layout.slices["hand"].start] += 1
    for wrong in (
        seen | {"observation": one_more},
        seen | {"action_mask": np.ones_like(seen["action_mask"])},
        Position.new(load_game("duel:armoured"), 0).observe(),
    ):
        with pytest.raises(InputError, match="observation that no duel makes"):
            search.act(wrong)
