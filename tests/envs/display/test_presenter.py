"""What a person is shown and offered."""

import json
import re
from itertools import islice

import numpy as np
import pytest

from salle.envs import Position, load_game
from salle.envs.display.playthrough import Playthrough, choose
from salle.envs.display.presenter import EVERYTHING, Outlook, presenter_class, twin
from tests.helpers import DUELS, SCENARIOS, random_action, random_positions


def presenter_of(game):
    return presenter_class(game.family)(game, ["You", "Rival"])


def asked(presenter, position, seat):
    return presenter.question(Outlook(position, position.side_of_seat[seat]), seat)


def some_positions(game, count, stride=1):
    playing = (each for each in random_positions(game, 1000) if not each.over)
    return islice(playing, 0, count * stride, stride)


@pytest.mark.parametrize("name", DUELS + SCENARIOS)
def test_the_options_are_the_legal_choices_and_each_is_explained(name):
    game = load_game(name)
    presenter = presenter_of(game)
    for position in some_positions(game, 25, stride=5):
        seat = position.seat
        options = asked(presenter, position, seat)["options"]
        legal = np.flatnonzero(position.observe()["action_mask"])
        assert {option["actions"][0] for option in options} == set(legal)
        for option in options:
            assert option["label"]
            assert option["detail"]
            assert option["odds"] is None or 0 <= option["odds"] <= 1
            trial = twin(position)
            for action in option["actions"]:
                choose(trial, seat, action, presenter)  # which raises for an illegal one


@pytest.mark.parametrize("name", ["duel", "duel:pistols", "duel:schools"])
def test_a_question_is_the_same_when_all_that_is_hidden_is_dealt_afresh(name):
    game = load_game(name)
    presenter, redealt = presenter_of(game), 0
    for seed, position in enumerate(some_positions(game, 50, stride=3)):
        seat, other = position.seat, Position.sample(game, position.observe(), seed)
        assert asked(presenter, other, seat) == asked(presenter, position, seat)
        redealt += presenter.scene(Outlook(other, EVERYTHING)) != presenter.scene(
            Outlook(position, EVERYTHING)
        )
    assert redealt > 10


def test_a_sides_question_does_not_change_with_what_it_cannot_see():
    game = load_game("skirmish:heist")
    presenter, position = presenter_of(game), Position.new(game, 0)
    other = twin(position)
    for seat in np.flatnonzero(game.side_of_seat):
        status = other.state["characters"]["status"][seat]
        status["alert"], status["energy"] = True, 0
        other.state["characters"]["form"]["social_defence"][seat] = 30
    assert asked(presenter, other, 0) == asked(presenter, position, 0)
    assert any(option["is_estimate"] for option in asked(presenter, position, 0)["options"])


def test_the_odds_of_a_shot_are_those_of_two_dice():
    game = load_game("duel:pistols")
    fire = asked(presenter_of(game), Position.new(game, 0), 0)["options"][0]
    assert (fire["label"], fire["odds"]) == ("Fire", 10 / 36)
    assert "Two dice +12 must reach 21." in fire["detail"]
    assert "If it is of Rapiers, a second card is added" in fire["detail"]


def test_a_defence_that_is_said_to_be_safe_or_hopeless_is_so(duel):
    presenter, outcomes = presenter_of(duel), {0: set(), 1: set()}
    for position in some_positions(duel, 300):
        for option in asked(presenter, position, position.seat)["options"]:
            if option["odds"] in outcomes:
                trial = twin(position, record=True)
                trial.step(option["actions"][0])
                story = " ".join(trial.transcript()).partition("-- Pass")[0]
                seat = duel.seats[position.seat]
                outcomes[option["odds"]].add(bool(re.search(rf"{seat} takes \d+ damage", story)))
    assert outcomes == {0: {True}, 1: {False}}


def test_the_odds_of_an_attack_are_those_that_are_then_rolled():
    game = load_game("skirmish:alley", {"characters.blue duellist.zone": "west end"})
    played = Playthrough(game, 0, 0, ["You", "Rival"])
    attack = played.presenter.question(played.outlook(0), 0)["options"][0]
    assert attack["label"].startswith("Attack Blue duellist")
    played.play(1, game.action_names.index("wait"))
    for action in attack["actions"]:
        played.play(0, action)
    told = played.told(0, 0)[0].text
    bonus, defence = map(int, re.search(r"Rolls \d+([+-]\d+) against (\d+)", told).groups())
    assert attack["odds"] == sum(face + bonus >= defence for face in range(1, 21)) / 20
    assert f"({attack['odds']:.0%} to hit)" in told


@pytest.mark.parametrize("name", ["duel", "skirmish:gatehouse"])
def test_going_back_restores_the_position_and_its_story(name):
    played, luck, seen = Playthrough(load_game(name), 1, 0, "AB"), np.random.default_rng(0), []
    while not played.position.over and len(seen) < 40:
        seen.append((played.position.state["words"].tobytes(), played.position.transcript()))
        seat = played.position.seat
        played.play(seat, random_action(played.position.observe()["action_mask"], luck))
    for decisions in reversed(range(len(seen))):
        played.rewind(decisions)
        position = played.position
        assert (position.state["words"].tobytes(), position.transcript()) == seen[decisions]


def test_the_scene_and_the_story_agree_on_the_pass(duel):
    presenter, discards = presenter_of(duel), 0
    for position in random_positions(duel, 10, record=True):
        begun = re.findall(r"-- Pass (\d+)", "\n".join(position.transcript()))
        if begun and not position.over:
            assert presenter.scene(Outlook(position, 0))["heading"] == f"Pass {begun[-1]} of 200"
            discards += duel.view(position.observe()).decision == "discard"
    assert discards > 0


def test_the_map_has_its_light_height_and_hazards(tavern):
    setting = json.loads(json.dumps(presenter_of(tavern).setting()))
    zones = {zone["name"]: zone for zone in setting["zones"]}
    assert (zones["hearth"]["light"], zones["hearth"]["hazards"]) == (3, ["fire"])
    assert (zones["balcony"]["height"], zones["taproom"]["height"]) == (1, 0)
