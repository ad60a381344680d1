"""The default deck, fighter and equipment."""

from collections import Counter

import pytest

from salle.envs.registry import load_game
from tests.envs.duel.scripted import opening

# Each run is (value, effect, amount) for the seven cards of one suit and line.
FIRST_RUN = [
    (1, "feint", 0),
    (2, "draw", 2),
    (3, "stop-hit", 0),
    (3, "riposte", 0),
    (4, None, 0),
    (5, None, 0),
    (6, None, 0),
]
SECOND_RUN = [
    (1, "feint", 0),
    (2, "rip-off", 1),
    (3, "lock-hilts", 0),
    (3, "draw", 1),
    (4, "disarm", 0),
    (5, None, 0),
    (6, None, 0),
]
THIRD_RUN = [
    (1, "feint", 0),
    (2, "draw", 2),
    (3, "stop-hit", 0),
    (3, "rip-off", 1),
    (4, "riposte", 0),
    (5, None, 0),
    (6, None, 0),
]
UNLINED = [(0, "dodge", 0)] * 3 + [(0, "intuition", 0), (0, "disengage", 0)]
DECK = {
    "Rapiers": {"upper": FIRST_RUN, "middle": SECOND_RUN, "lower": THIRD_RUN, None: UNLINED},
    "Roses": {"upper": SECOND_RUN, "middle": THIRD_RUN, "lower": FIRST_RUN, None: UNLINED},
}


@pytest.mark.rule("Deck")
def test_the_default_deck_is_these_52_cards():
    view = opening().ann.view
    cards = [*view.hand, *view.unseen]
    expected = [
        (suit, line, *card) for suit in DECK for line, run in DECK[suit].items() for card in run
    ]
    assert len(cards) == 52
    assert Counter((c.suit, c.line, c.value, c.effect, c.amount) for c in cards) == Counter(
        expected
    )


@pytest.mark.rule("Fighter")
def test_both_seats_have_the_default_fighter():
    settings = load_game("duel").settings
    expected = {
        "hit_points": 16,
        "max_hand": 6,
        "new_draw": 4,
        "fatigue": 8,
        "skill": 0,
        "strength": 10,
        "dexterity": 10,
        "intuition": 10,
        "weapon": "rapier",
        "armour": [],
        "missile_weapon": "none",
    }
    assert {key: settings["fighter"][key] for key in expected} == expected
    assert settings["player_0"] == settings["player_1"] == {}


def test_the_usual_equipment_is_built_in():
    settings = load_game("duel").settings
    assert {"rapier", "sabre", "dagger", "fists"} <= settings["weapons"].keys()
    assert {"pistol", "crossbow"} <= settings["missile_weapons"].keys()
    assert {"buff coat", "cuirass", "helmet"} <= settings["armours"].keys()


def test_a_duel_starts_in_melee_with_fresh_fighters():
    duel = opening()
    assert (duel.ann.view.distance, duel.ann.view.passes_left) == ("melee", 200)
    for fighter in (duel.ann, duel.bob):
        assert (fighter.hit_points, fighter.max_hand, fighter.played) == (16, 6, [])
