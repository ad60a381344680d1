"""A person against an agent: orders, hints, reviews and saved games."""

import numpy as np
import pytest

from salle import agents
from salle.envs import InputError, load_game
from salle.envs.errors import RunError
from salle.eval.playing import Session
from salle.eval.replays import load_replay
from salle.eval.replays.outputs import difference_today
from tests.playing import play_out, questions

# The first to land a card wins. Of the two that player_0 is given, only the high one cannot be met.
SUDDEN_DEATH = {
    "format": 1,
    "suits": ["Roses"],
    "deck": [
        {"suit": "Roses", "line": "upper", "value": 1, "name": "tap"},
        {"suit": "Roses", "line": "upper", "value": 6, "name": "lunge"},
        {"suit": "Roses", "line": "upper", "value": 3, "count": 20},
    ],
    "max_passes": 1,
    "fighter": {"hit_points": 1},
    "player_0": {"starts_with": ["tap", "lunge"]},
    "player_1": {"intuition": 5},
    "rulings": {"cut_bonus": 6},  # so the one with more intuition attacks first
}


def choose(session, label, count=1):
    options = session.state()["question"]["options"]
    session.human_game.move(
        next(each for each in options if each["label"] == label)["actions"], count
    )


def orders(session):
    state = session.state()
    cast = zip(state["setting"]["characters"], state["scene"]["characters"], strict=True)
    return {sheet["name"]: now["order"] for sheet, now in cast if now["order"]}


@pytest.fixture
def guards():
    """Five guards who are alike have drawn their spears, and await an order."""
    game = load_game("skirmish:gatehouse", {"characters.guard.starts": "newly alert"})
    session = Session(game, "random", side="blue", seed=0)
    choose(session, "Spear", 5)
    return session


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", ["duel:ambush", "duel:pistols", "skirmish:gatehouse"])
def test_either_side_can_finish_a_game_that_then_plays_again(name, side):
    session = Session(name, "adept", side=side, seed=1)
    human_game = play_out(session)
    assert session.state()["story"][-1].tone == "end"
    assert human_game.score == abs(side - human_game.replay["score"])
    assert difference_today(human_game.replay) is None


def test_a_seed_gives_the_same_game_and_no_seed_a_new_one():
    def story(seed):
        return play_out(Session("duel", "novice", seed=seed)).state()["story"]

    assert story(7) == story(7)
    assert story(None) != story(None)


def test_one_order_goes_to_a_group_with_each_trooper_s_own_gear(guards):
    in_hand = ["spear", ""]
    assert [now["gear"][0] for now in guards.state()["scene"]["characters"][4:9]] == [in_hand] * 5
    choose(guards, "Move to the stairs", 3)
    assert orders(guards) == {f"Guard {number}": "Move to the stairs" for number in (1, 2, 3)}
    assert guards.state()["question"]["prompt"] == "What does Guard 4 do this turn?"
    with pytest.raises(InputError, match="from 1 to 2, not 3"):
        choose(guards, "Wait", 3)


def test_an_order_can_be_taken_back_until_the_turn_is_played(guards):
    before = guards.state()
    choose(guards, "Move to the stairs", 3)
    guards.human_game.undo()
    assert guards.state() | {"stamp": ""} == before | {"stamp": ""}
    guards.human_game.delegate()
    assert len(guards.state()["story"]) > len(before["story"])
    with pytest.raises(InputError, match="nothing to take back"):
        guards.human_game.undo()


def test_characters_take_their_orders_in_any_sequence(tavern):
    session = Session(tavern, "random", seed=0)
    session.human_game.select(2)
    choose(session, "Move to the taproom")
    assert orders(session) == {"Red archer": "Move to the taproom"}
    for seat in (2, 3):  # one has its order, and the other is a foe
        with pytest.raises(InputError, match="no choice to make"):
            session.human_game.select(seat)


def test_a_hint_gives_the_master_s_probabilities_and_estimate(duel):
    session, master = Session(duel, "adept", seed=2), agents.load("master", duel)
    for question in questions(session):
        hint, seen = session.human_game.hint(), session.human_game.played.position.observe(0)
        chances = master.probabilities(seen)
        offered = [chances[option["actions"][0]] for option in question["options"]]
        assert hint["probabilities"] == pytest.approx(offered)
        assert hint["moves"][0]["actions"] == [chances.argmax()]
        assert hint["score"] == pytest.approx((master.value(seen) + 1) / 2)


def test_a_hint_in_the_skirmish_is_a_whole_order(tavern):
    session = Session(tavern, "adept", seed=2)
    for _ in range(12):
        asked, moves = session.state()["question"]["seat"], session.human_game.hint()["moves"]
        chances, played = [move["probability"] for move in moves], session.human_game.played
        assert chances == sorted(chances, reverse=True)
        assert 0 < sum(chances) < 1.0001
        rounds = len(played.rounds)
        session.human_game.move(moves[0]["actions"])
        assert len(played.rounds) > rounds or asked not in played.waiting(0)


def test_an_adviser_with_no_probabilities_gives_its_pick():
    session = Session("duel", "random", seed=2, adviser=lambda view: max(view.actions.values()))
    last = np.flatnonzero(session.human_game.played.position.observe(0)["action_mask"])[-1]
    [move] = session.human_game.hint()["moves"]
    assert (move["actions"], move["probability"]) == ([last], None)


def test_the_review_blames_a_win_thrown_away_and_not_the_win():
    reviews = {}
    for card in ("tap", "lunge"):
        session = Session(SUDDEN_DEATH, "greedy", seed=0)
        choose(session, f"Attack with {card}")
        reviews[card] = play_out(session).review
    assert reviews["lunge"] == []
    [blunder] = reviews["tap"]
    assert (blunder["played"], blunder["better"]) == ("Attack with tap", "Attack with lunge")
    assert blunder["cost"] == 0.5  # a certain draw for a certain win


def test_an_opponent_s_error_leaves_the_game_as_it_was_and_shows_no_hand():
    def fragile(view):
        if is_broken:
            raise ValueError(f"I hold {view.hand}")
        return max(view.actions.values())

    is_broken = False
    session = Session("duel", fragile, seed=3)
    before, is_broken = session.state(), True
    with pytest.raises(RunError, match=r"failed to choose \(ValueError\). Nothing was played.$"):
        session.human_game.move(before["question"]["options"][0]["actions"])
    assert session.state() == before
    is_broken = False
    assert play_out(session).over


def test_each_game_that_was_begun_is_saved_once(tmp_path):
    session = Session("duel", "greedy", seed=1, replays=tmp_path)
    score = play_out(session).score
    session.new_game("random", "player_1")
    session.human_game.delegate()
    session.new_game("novice", 0)
    finished, abandoned = session.close()["games"]
    assert sorted(map(str, tmp_path.iterdir())) == [finished["replay"], abandoned["replay"]]
    assert load_replay(finished["replay"])["score"] == finished["score"] == score
    assert load_replay(abandoned["replay"])["players"] == ["random", "You"]
    assert abandoned["score"] is None


def test_a_game_that_is_decided_before_the_person_s_first_move_is_still_shown():
    rules = load_game(SUDDEN_DEATH, {"player_1.banned": ["Roses upper 3", "desperate defence"]})
    session = Session(rules, lambda view: view.actions["lunge"], side=1, seed=0)
    assert (session.state()["question"], session.state()["score"]) == (None, 0)
    assert session.human_game.review == []
