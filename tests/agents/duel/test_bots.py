import numpy as np
import pytest

from salle import agents
from salle.agents.agent import sample
from salle.envs import IllegalActionError, InputError, Position, batch, load_game
from salle.eval import match
from tests.envs.duel.scripted import melee, opening
from tests.envs.test_random_play import generated_rules
from tests.helpers import DUELS

BOTS = ["random", "greedy", "tactician", "aggressive", "defensive"]
HIGH, LOW, ELSEWHERE = "Roses upper 6", "Roses upper 1 Feint", "Roses middle 5"


def choice(duel, bot="tactician"):
    if duel.game.view(duel.position.observe()).actions == {"wait": 0}:
        duel.play("wait")
    return duel.game.action_names[agents.load(bot, duel.game, seed=0).act(duel.position.observe())]


def test_the_bots_are_listed():
    assert agents.bot_names("duel") == BOTS


@pytest.mark.parametrize("rules", [*DUELS, *range(12)])
def test_every_bot_plays_only_legal_actions(rules):
    game = load_game(rules if rules in DUELS else generated_rules(rules))
    for bot in BOTS:
        agent, games = agents.load(bot, game, seed=0), batch(game, 32, seed=0)
        for _ in range(60):
            probabilities = agent.probabilities_batch(games.observation, games.action_mask)
            assert not probabilities[games.action_mask == 0].any()
            assert np.allclose(probabilities.sum(axis=1), 1)
            games.step(agent.act_batch(games.observation, games.action_mask))


def test_the_tactician_scores_at_least_093_against_random():
    assert match("duel", "tactician", "random", games=4000)["low"] >= 0.93


@pytest.mark.parametrize("bot", ["greedy", "aggressive", "defensive"])
def test_the_tactician_is_the_strongest_bot_and_every_bot_beats_random(bot):
    assert match("duel", "tactician", bot, games=4000)["low"] > 0.5
    assert match("duel", bot, "random", games=1000)["low"] > 0.85


@pytest.mark.parametrize("name", DUELS)
def test_the_tactician_beats_greedy_in_every_variant(name):
    least = 0.52 if name == "duel:pocket" else 0.55  # two passes leave less room for skill
    assert match(name, "tactician", "greedy", games=1000)["low"] > least


def test_the_styles_show_in_how_games_go():
    bold, wary = (match("duel", bot, bot, games=1000) for bot in ("aggressive", "defensive"))
    assert bold["mean_length"] < wary["mean_length"] - 2
    assert "fled" not in bold["endings"]
    assert wary["endings"]["fled"] > 50


def test_greedy_strikes_with_its_highest_card():
    assert choice(melee([LOW, HIGH, ELSEWHERE]), "greedy") == HIGH


def test_the_tactician_defends_desperately_only_without_a_guard():
    assert choice(melee([LOW], [ELSEWHERE]).play(LOW)) == "desperate defence"
    assert choice(melee([LOW], [HIGH, ELSEWHERE]).play(LOW)) == HIGH


def test_the_tactician_stop_hits_before_it_parries():
    stop_hit = "Roses lower 3 Stop-hit"
    assert choice(melee([LOW], [HIGH, stop_hit]).play(LOW)) == stop_hit


def test_the_tactician_looks_and_then_strikes_where_there_is_no_guard():
    hand = ["Roses Intuition", "Rapiers upper 5", "Rapiers middle 5"]
    duel = melee(hand, [HIGH], rules={"rulings.desperate_defence": "never"})
    assert choice(duel) == "Roses Intuition"
    assert choice(duel.play("Roses Intuition")) == "Rapiers middle 5"


@pytest.mark.parametrize(("hit_points", "flees"), [(1, True), (16, False)])
def test_the_tactician_flees_only_a_lost_fight(hit_points, flees):
    duel = melee(["Roses Disengage", HIGH], [LOW], rules={"player_0.hit_points": hit_points})
    assert (choice(duel) == "Roses Disengage") == flees
    assert not flees or choice(duel.play("Roses Disengage")) == "flee"


def test_the_tactician_shoots_when_it_can_hit_and_closes_on_a_better_shot():
    armed = {"fighter.missile_weapon": "pistol"}
    assert choice(opening(armed | {"player_0.dexterity": 19, "player_1.dexterity": 0})) == "fire"
    assert choice(opening(armed | {"player_0.dexterity": 0, "player_1.dexterity": 19})) == "close"


def test_an_agents_own_generator_follows_its_seed(duel):
    seen = Position.new(duel, 0).observe()

    def actions(seed):
        agent = agents.load("random", duel, seed)
        return [agent.act(seen) for _ in range(30)]

    assert actions(1) == actions(1) != actions(2)


def test_sampling_follows_the_weights_and_never_picks_a_zero():
    luck = np.array([*np.linspace(0, 1, 800, endpoint=False), np.nextafter(1, 0)])
    weights = np.tile(np.float32([0, 1, 0, 3, 0]), (len(luck), 1))
    assert np.bincount(sample(weights, luck), minlength=5).tolist() == [0, 200, 0, 601, 0]


def test_what_is_no_observation_of_this_game_is_refused(duel):
    agent, seen = agents.load("tactician", duel), Position.new(duel, 0).observe()
    other = Position.new(load_game(duel, {"cards.Roses Dodge.count": 0}), 0).observe()
    with pytest.raises(InputError, match="other rules"):
        agent.act(other)
    with pytest.raises(InputError, match="is a dict"):
        agent.act(seen["observation"])
    with pytest.raises(InputError, match="mask is empty"):
        agent.act(seen | {"action_mask": 0 * seen["action_mask"]})
    with pytest.raises(InputError, match="observation that no duel makes"):
        agent.act(seen | {"observation": seen["observation"] + 50})


def test_a_users_own_agent_is_found_in_the_working_folder(in_tmp):
    (in_tmp / "my_players.py").write_text(
        "class Player:\n"
        "    def __init__(self, pick): self.act = pick\n"
        "first = Player(lambda seen: seen['action_mask'].argmax())\n"
        "cheat = Player(lambda seen: seen['action_mask'].argmin())\n"
    )
    assert match("duel", "my_players:first", "random", games=20)["agent"] == "my_players:first"
    with pytest.raises(IllegalActionError, match="my_players:cheat cannot play"):
        match("duel", "my_players:cheat", "random", games=2)
    with pytest.raises(InputError, match="Did you mean 'first'"):
        agents.load("my_players:frist", "duel")
    with pytest.raises(InputError, match="Give an instance"):
        agents.load("my_players:Player", "duel")
    with pytest.raises(InputError, match="cannot be imported"):
        agents.load("nobodys_players:first", "duel")


def test_an_unknown_agent_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'tactician'"):
        agents.load("tactican", "duel")
