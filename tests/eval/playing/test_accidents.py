"""No order is given unnamed, unwarned or for good, and the review agrees with the hints."""

import pytest

from salle.envs import IllegalActionError, load_game
from salle.eval.playing import Session


def sit(name, **options):
    return Session(name, "greedy", seed=3, **options).human_game


def option(game, start):
    options = game.state()["question"]["options"]
    return next(each for each in options if each["label"].startswith(start))


def test_a_turn_waits_to_be_confirmed_and_shows_nothing_of_how_it_would_go():
    game, eager = sit("skirmish:alley", confirms=True), sit("skirmish:alley")
    before, actions = game.state(), option(game, "Move to")["actions"]
    game.move(actions)
    held = game.state()
    assert (held["story"], held["scene"]) == (before["story"], before["scene"])
    assert [each["text"] for each in held["question"]["orders"]] == ["Move to the alley"]
    with pytest.raises(IllegalActionError, match="Play the turn, or go back"):
        game.move(actions)
    game.undo()
    assert game.state()["question"] == before["question"]
    game.move(actions)
    game.move(option(game, "Play the turn")["actions"])
    eager.move(actions)
    assert game.state()["story"] == eager.state()["story"] != before["story"]


def test_orders_that_the_adviser_gave_can_be_taken_back_too():
    game = sit("skirmish", confirms=True)
    waiting = game.state()["question"]["waiting"]
    game.delegate()
    assert game.state()["question"]["orders"]
    game.undo()
    assert game.state()["question"]["waiting"] == waiting


def test_a_choice_that_has_one_option_is_named_with_it():
    alerted = load_game("skirmish:gatehouse", {"characters.guard.starts": "newly alert"})
    game = sit(alerted, side="blue")
    game.move(option(game, "Spear")["actions"], count=5)
    game.select(next(seat for seat, name in game.state()["question"]["waiting"] if "Guard" in name))
    while not (attack := option(game, ("Attack", "Spear")))["warning"]:
        game.move(attack["actions"])
    assert "gate" in attack["label"]
    assert "and not a foe" in attack["warning"]


def test_an_order_that_ends_stealth_says_so():
    game = sit("skirmish:heist")
    while game.state()["scene"]["heading"].startswith("Turn 1 "):
        game.move(option(game, "Hide")["actions"])
    while not game.state()["question"]["prompt"].startswith("What does"):
        game.move([0])
    assert "into the open" in option(game, "Wait")["warning"]
    assert not option(game, "Hide")["warning"]


@pytest.mark.parametrize("seed", range(3))
def test_the_review_blames_no_move_that_the_hint_favoured(seed):
    game, hints = Session("duel", "adept", seed=seed).human_game, {}
    while not game.over:
        hint, decision = game.hint(), game.played.decisions
        hints[decision] = {move["text"]: move["probability"] for move in hint["moves"]}
        worst = game.state()["question"]["options"][-1]
        game.move((hint["moves"][0] if len(hints) % 2 else worst)["actions"])
    assert game.review
    for move in game.review:
        assert hints[move["decision"]].get(move["played"], 0) < 0.05
        assert move["better"] in hints[move["decision"]]
