"""The story tells all that changes, and the board agrees with it."""

import re
from itertools import groupby, pairwise

import numpy as np
import pytest

from salle.agents import load
from salle.envs import load_game
from salle.envs.display.playthrough import Playthrough
from salle.envs.display.presenter import EVERYTHING, Outlook
from salle.envs.duel.terms import Happened
from salle.envs.skirmish.terms import Happening, Term
from tests.helpers import DUELS, SCENARIOS, random_action

OUTCOMES = ("HIT", "PARRY", "DODGE", "CONTEST", "NO_WOUND")
# What the story must say of a character, for each thing about it that has changed.
SAID_IN_A_DUEL = {
    "hit_points": r"damage|heals|killed|knocked out",
    "members": r"leaving",
    "max_hand": r"Max Hand|leaving",
    "disarmed": r"disarmed|recovers the weapon|leaving",
    "loaded": r"fires|loads|closes in|leaving|missile rounds",
}
SAID_IN_A_SKIRMISH = {
    "zone": r"moves to|runs to|charges into|sneaks into|goes along|falls to|glides|sinks|thrown",
    "injuries": r"takes \d|heals|recovers from drowning",
    "fate": r"defeated|knocked out|dying|kills|leaves the fight|senses|arrives|gets up",
    "side": r"changes sides|senses",
    "energy": r"Energy|for the last time",
    "alert": r"Alert|calmed",
    "knocked": r"knocked down|stands up",
    "unready": r"no longer Unready",
    "calmed": r"calmed",
    "grabbed": r"hold of|breaks free|lets go|thrown",
    "cannot run": r"must rest|can run again",
    "holding breath": r"breath",
    "arms lost": r"loses an arm",
    "legs lost": r"loses a leg",
}


def games_of(name, games, rounds=60):
    """Half of the choices are a bot's, so that the sides meet."""
    game, luck = load_game(name), np.random.default_rng(0)
    bot = load("tactician", game, seed=0)
    for row in range(1 if len(game.seats) > 20 else games):
        played = Playthrough(game, 0, row, ["Ann", "Bob"])
        while not played.position.over and len(played.rounds) < rounds:
            seen = played.position.observe()
            is_wild = luck.random() < 0.3
            action = random_action(seen["action_mask"], luck) if is_wild else bot.act(seen)
            played.play(played.position.seat, action)
        yield played


def passages(played, viewer):
    scenes = [played.presenter.scene(each.outlook(viewer)) for each in played.rounds]
    for index, (before, after) in enumerate(pairwise(scenes)):
        yield before, [line.text for line in played.told(index, viewer)], after


@pytest.mark.parametrize("name", DUELS)
def test_every_exchange_has_an_outcome_and_every_change_a_line(name):
    exchanges = 0
    for played in games_of(name, 12):
        kinds = " ".join(Happened(event.kind).name for event in played.position.events)
        for rest in kinds.split(" DEFENCE")[1:]:
            assert set(rest.split("PASS_BEGINS")[0].split()) & set(OUTCOMES)
            exchanges += 1
        for before, story, after in passages(played, EVERYTHING):
            for old, new in zip(before["fighters"], after["fighters"], strict=True):
                for key, said in SAID_IN_A_DUEL.items():
                    assert old[key] == new[key] or re.search(said, " ".join(story)), (key, story)
    assert exchanges > 10


def test_a_known_card_is_never_drawn_in_a_hand_that_has_laid_it():
    doubts = 0
    for played in games_of("duel", 40):
        for each in played.rounds:
            truth = played.presenter.scene(Outlook(each.opening, EVERYTHING))["fighters"]
            foe = played.presenter.scene(each.outlook(0))["fighters"][1]
            assert all(foe["hand"].count(k) <= truth[1]["hand"].count(k) for k in foe["hand"])
            doubts += truth[1]["table"] in foe["held_or_laid"]
    assert doubts


def facts_of(character):
    conditions = {
        key: any(each.startswith(key) and "towards" not in each for each in character["conditions"])
        for key in SAID_IN_A_SKIRMISH
    }
    return conditions | character


@pytest.mark.parametrize("name", [*SCENARIOS, "skirmish:generated-3", "skirmish:generated-8"])
def test_no_change_in_a_skirmish_goes_untold(name):
    changes = 0
    for played in games_of(name, 4):
        names = played.game.titles.seats
        for before, story, after in passages(played, EVERYTHING):
            for who, *both in zip(names, before["characters"], after["characters"], strict=True):
                old, new = map(facts_of, both)
                own = " ".join(line for line in story if who in line)
                is_up = old["fate"] == new["fate"] == "standing"
                for key, said in SAID_IN_A_SKIRMISH.items():
                    has_fallen = key == "grabbed" and re.search(
                        SAID_IN_A_SKIRMISH["fate"], " ".join(story)
                    )
                    if (
                        old[key] != new[key]
                        and (is_up or key in ("zone", "fate"))
                        and not has_fallen
                    ):
                        assert re.search(said, own), (who, key, story)
                        changes += 1
                kinds = [{kind for kind, _ in each["gear"]} for each in (old, new)]
                assert all(kind in " ".join(story) for kind in kinds[0] ^ kinds[1]), story
        assert not re.search(r"(red|blue)_\d", " ".join(played.position.transcript()))
    assert changes > 10


@pytest.mark.parametrize("name", [*SCENARIOS, "skirmish:generated-3", "skirmish:generated-8"])
def test_a_sides_board_never_contradicts_its_story(name):
    for played in games_of(name, 4):
        titles = played.game.titles
        for viewer in range(2):
            for before, story, after in passages(played, viewer):
                for who, old, new in zip(
                    titles.seats, before["characters"], after["characters"], strict=True
                ):
                    own = [line[len(who) :] for line in story if line.startswith(f"{who} ")]
                    check_board(own, old, new, titles.zones)
                for old, new in zip(before["barriers"], after["barriers"], strict=True):
                    assert new["damage"] >= old["damage"]


def check_board(own, old, new, zones):
    moves = [line for line in own if re.match(rf" (is )?({SAID_IN_A_SKIRMISH['zone']})", line)]
    wounds = [found for line in own if (found := re.match(r" takes .*\((\d+) of", line))]
    if new["last_seen"] is not None:
        assert new["last_seen"] >= (old["last_seen"] or 0)
        if moves:
            assert f"the {zones[new['zone']]}." in moves[-1]
        elif old["last_seen"] == new["last_seen"]:
            assert old["zone"] == new["zone"]
    if wounds and not any(re.match(" (heals|rests|loses its social)", line) for line in own):
        assert new["injuries"] == int(wounds[-1][1])
    if any(line.startswith(" is seen by") for line in own):
        assert any(each.startswith("spotted by") for each in new["conditions"])
    if own and own[-1] == " is Alert now." and new["defence"] is not None:
        assert "alert" in new["conditions"]


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_terms_of_each_roll_add_up(name):
    itemised = 0
    for played in games_of(name, 3):
        runs = groupby(played.position.events, lambda event: event.kind == Happening.TERM)
        for (_, deeds), (is_terms, terms) in pairwise((key, list(run)) for key, run in runs):
            if is_terms:
                sums = [
                    sum(e.amount for e in terms if (e.subject >= Term.DEFENCE) == is_defence)
                    for is_defence in (False, True)
                ]
                assert sums == [deeds[-1].amount, deeds[-1].detail]
                itemised += 1
    assert itemised > 5


def test_the_damage_cap_is_told_where_it_applies():
    def is_told(cap):
        game = load_game("skirmish", {"rulings.damage_cap": cap})
        stories = (" ".join(played.position.transcript()) for played in games_of(game, 4))
        return any("only the worst hit" in story for story in stories)

    assert (is_told(True), is_told(False)) == (True, False)


def test_a_thief_who_walks_in_on_guards_is_told_of_the_roll_and_shown_as_spotted():
    game, failures = load_game("skirmish:heist"), 0
    for row in range(12):
        played = Playthrough(game, 0, row, "AB")
        for name in ("sneak", "hall"):
            played.play(0, game.action_names.index(name))
        while len(played.rounds) == 1:
            played.play(played.position.seat, 0)
        [(_, story, after)] = passages(played, 0)
        [look] = [each for each in after["characters"][0]["conditions"] if each != "alert"]
        has_failed = any("a failure" in line.text for line in played.told(0, EVERYTHING))
        assert look.startswith("spotted by" if has_failed else "hidden from")
        assert any("a failure" in line for line in story) == has_failed
        failures += has_failed
    assert 0 < failures < 12


@pytest.mark.parametrize(
    ("name", "changes", "covered", "left_out"),
    [
        ("duel", {}, ["Desperate defence", "The cut", "New hands", "Being disarmed"], "Groups"),
        ("duel", {"rulings.desperate_defence": "never"}, ["Feint"], "Desperate defence"),
        ("duel:ambush", {}, ["Groups"], "Missiles"),
        ("skirmish:heist", {}, ["Stealth", "Alert"], "Reinforcements"),
        ("skirmish:mill", {}, ["Reinforcements", "Doors and walls"], "Desperate defence"),
    ],
)
def test_the_guide_follows_the_rules_in_play(name, changes, covered, left_out):
    guide = dict(Playthrough(load_game(name, changes), 0, 0, "AB").presenter.setting()["guide"])
    assert set(covered) <= set(guide)
    assert left_out not in guide
