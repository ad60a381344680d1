"""Every number beside a choice, against what the engine then does."""

import re
from itertools import pairwise, takewhile

import numpy as np
import pytest

from salle.envs import load_game
from salle.envs.display.playthrough import Playthrough, choose
from salle.envs.display.presenter import Outlook, presenter_class, twin
from salle.envs.duel.terms import Happened
from salle.envs.skirmish.terms import Happening, Stage, Stream
from tests.helpers import DUELS, SCENARIOS, random_action, random_positions

ROLLS = (Happening.ROLL, Happening.STEALTH_ROLL, Happening.CLIMB, Happening.SWIM, Happening.JUMP)


def agree(stated, happened, slack=0.0):
    stated = np.array(stated)
    error = np.sqrt((stated * (1 - stated)).sum())
    return abs(stated.sum() - sum(happened)) <= 3.5 * error + slack * len(stated) + 1e-6


def exchange(position, *actions):
    """The events up to the next exchange of cards."""
    trial, defences = twin(position, record=True), []
    for action in actions:
        trial.step(action)

    def goes_on(event):
        defences.extend([event] * (event.kind == Happened.DEFENCE))
        return event.kind != Happened.PASS_BEGINS and len(defences) < 2

    return list(takewhile(goes_on, trial.events))


def damage(events, seat):
    return sum(e.amount for e in events if e.kind == Happened.WOUND and e.seat == seat)


def duel_options(name, games):
    game = load_game(name)
    presenter = presenter_class("duel")(game, "AB")
    for position in (each for each in random_positions(game, games) if not each.over):
        seat = position.seat
        for option in presenter.question(Outlook(position, seat), seat)["options"]:
            yield position, seat, option


@pytest.mark.parametrize("name", DUELS)
def test_no_wound_in_a_duel_is_worse_than_was_promised_and_the_odds_hold(name):
    stated, stopped, checked = [], [], 0
    for position, seat, option in duel_options(name, 40 if "pocket" in name else 5):
        [action], detail = option["actions"], option["detail"]
        if found := re.search(r"At worst you take (\d+)|No wound is possible", detail):
            events = exchange(position, action)
            assert damage(events, seat) <= int(found[1] or 0), detail
            stated.append(option["odds"])
            stopped.append(all(event.kind != Happened.HIT for event in events))
            assert option["is_estimate"] or stopped[-1] == round(option["odds"])
        elif found := re.search(r"at most (\d+)", detail):
            laid = twin(position)
            laid.step(action)
            is_asked = laid.seat == 1 - seat and laid.state["fighters"]["table"][seat] >= 0
            answers = np.flatnonzero(laid.observe()["action_mask"]) if is_asked else []
            for events in (exchange(laid, answer) for answer in answers):
                if all(event.kind != Happened.STOP_HIT for event in events):
                    assert damage(events, 1 - seat) <= int(found[1]), detail
                    checked += 1
    assert min(checked, len(stated)) > 10
    assert agree(stated, stopped, slack=0.05)  # the options of one position share their luck


def test_the_worst_case_is_reached(duel):
    reached = 0
    for position, seat, option in duel_options("duel", 25):
        if found := re.search(r"At worst you take (\d+)", option["detail"]):
            reached += damage(exchange(position, *option["actions"]), seat) == int(found[1])
    assert reached


def rolled(position, seats, actions, presenter, is_lucky=False):
    """The seats' rolls in the true game, when everyone else waits."""
    trial = twin(position, record=True)
    turn = presenter.round_of(trial)
    for stream in (Stream.STEALTH, Stream.CHECK) * is_lucky:
        trial.force(stream, *[-1] * 9)
    for action in actions:
        for fellow in seats[1:]:
            choose(trial, fellow, presenter.counterpart(trial, seats[0], action, fellow), presenter)
        choose(trial, seats[0], action, presenter)
    while not trial.over and presenter.round_of(trial)[::2] == turn[::2]:
        trial.step(int(trial.observe()["action_mask"].argmax()))
    events = takewhile(lambda e: e.kind not in (Happening.TURN, Happening.REFUND), trial.events)
    return [
        roll
        for deed, roll in pairwise([None, *events])
        if roll.kind in ROLLS and roll.seat in seats and not (deed and is_unasked_for(deed))
    ]


def is_unasked_for(event):
    return event.kind in (
        Happening.HAZARD,
        Happening.IMPACT,
        Happening.DROWN,
        Happening.LOOKED_OVER,
    )


def has_hit(rolls):
    return any(e.kind == Happening.ROLL and e.subject + e.amount >= e.detail for e in rolls)


def chance(roll):
    return np.mean(np.arange(1, 21) + roll.amount >= roll.detail)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_skirmishs_odds_are_those_of_the_dice_that_are_then_rolled(name):
    game, luck = load_game(name), np.random.default_rng(0)
    stated, succeeded = [], []
    for row in range(20):
        played = Playthrough(game, 0, row, "AB")
        presenter = played.presenter
        while not played.position.over and len(stated) < 60:
            position, seat = played.position, played.position.seat
            is_first = (
                position.state["board"]["stage"] == Stage.DECLARE and not played.rounds[-1].choices
            )
            group = [seat, *presenter.fellows(position, seat)]
            outlook = played.outlook(position.side_of_seat[seat])
            for option in (
                presenter.question(outlook, seat, group[1:])["options"] if is_first else []
            ):
                is_whole = presenter.next_choice(position, seat, option["actions"]) is None
                if is_whole and option["odds"] and not option["is_estimate"]:
                    order = position, group, option["actions"], presenter
                    rolls = rolled(*order, is_lucky=True)
                    if "Charge" in option["label"] and game.names.hazards:
                        stated.append(option["odds"])
                        succeeded.append(has_hit(rolled(*order)))
                        continue
                    if sum(roll.kind == Happening.ROLL for roll in rolls) > 1 or group[1:]:
                        assert option["odds"] <= max(map(chance, rolls)) + 1e-9, option
                        continue
                    assert np.prod([*map(chance, rolls)]) == pytest.approx(option["odds"]), option
                    stated.append(option["odds"])
                    succeeded.append(all(e.subject + e.amount >= e.detail for e in rolled(*order)))
            played.play(seat, random_action(position.observe()["action_mask"], luck))
    assert len(stated) > 5
    assert agree(stated, succeeded, slack=0.15)  # the options of one turn share their die


def option_of(played, seat, start, fellows=()):
    outlook = played.outlook(played.position.side_of_seat[seat])
    options = played.presenter.question(outlook, seat, fellows)["options"]
    return next(option for option in options if option["label"].startswith(start))


def test_a_sneak_reckons_with_guards_who_are_out_of_sight():
    game, unnoticed = load_game("skirmish:heist"), []
    sneak, hall = (game.action_names.index(name) for name in ("sneak", "hall"))
    for row in range(150):
        played = Playthrough(game, 0, row, "AB")
        played.play(0, sneak)
        if not row:
            option = option_of(played, 0, "Hall")
            zones = game._decode(played.position.observe(0)["observation"])[0].zones
        rolls = rolled(played.position, [0], [hall], played.presenter)
        unnoticed.append(all(roll.subject + roll.amount >= roll.detail for roll in rolls))
    assert option["is_estimate"]
    assert "2 foes last known there" in option["detail"]
    assert option["odds"] < 1
    assert agree([option["odds"]] * len(unnoticed), unnoticed)
    assert zones[game.names.zones.index("hall")].sneak_odds / 20 == option["odds"]  # a network's


def test_a_group_has_its_bonus():
    changes = {"characters.blue duellist.zone": "west end", "characters.red duellist.count": 6}
    game = load_game("skirmish:alley", changes | {"characters.red duellist.profile": "trooper"})
    played = Playthrough(game, 0, 0, "AB")
    fellows = played.presenter.fellows(played.position, 0)
    alone, together = (option_of(played, 0, "Attack Blue", each) for each in ([], fellows))
    assert together["odds"] == pytest.approx(alone["odds"] + 3 / 20)
    [roll] = rolled(played.position, [0, *fellows], together["actions"], played.presenter)
    assert chance(roll) == pytest.approx(together["odds"])
