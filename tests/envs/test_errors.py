import pickle
import warnings
from pathlib import Path

import pytest

from salle.envs import InputError, RulesWarning, load_game
from salle.envs.errors import RunError, nearest

HOSTILE = "Flèche\x1b]0;x\x07\x9b2J\r\u202e"
SHOWN = r"Flèche\u001b]0;x\u0007\u009b2J\u000d\u202e"


@pytest.mark.parametrize("kind", [InputError, RunError, RulesWarning])
def test_a_message_cannot_command_the_terminal(kind):
    assert str(kind(HOSTILE)) == str(pickle.loads(pickle.dumps(kind(HOSTILE)))) == SHOWN


@pytest.mark.parametrize(
    "rules",
    [
        {HOSTILE: 1},
        {"deck": "cards.csv"},
        {"extends": "skirmish:library", "zones": {"hall": {HOSTILE: 1}}},
    ],
)
def test_escape_codes_from_a_file_are_spelt_out(rules, in_tmp):
    Path("cards.csv").write_text("suit,line,value,count,\x1b[2J\x1b[H" + "\nRoses,upper,1,1," * 20)
    with (
        warnings.catch_warnings(action="error"),
        pytest.raises((InputError, RulesWarning), match=r"\\u001b") as told,
    ):
        load_game(rules)
    assert str(told.value).isprintable()


def test_a_file_that_is_thick_with_escape_codes_is_not_taken_for_text(in_tmp):
    Path("cards.csv").write_text("suit,line,value,count,\x1b[2J\x1b[H\nRoses,upper,1,12,")
    with pytest.raises(InputError, match="has control characters"):
        load_game({"deck": "cards.csv"})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Raod", "road"),
        ("armor", "armour"),
        ("dexterety", "dexterity"),
        ("ripost", "riposte"),
        ("intiution", "intuition"),
        ("dex", "dexterity"),
        ("hitpoints", "hit_points"),
        ("points", "hit_points"),
        ("great axe", "axe, great"),
        ("heist", "duel:heist"),
    ],
)
def test_a_slip_gets_a_suggestion(typed, meant):
    assert nearest(typed, ["other", meant]) == meant


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("heal", "conceal"),
        ("health", "stealth"),
        ("lunge", "long"),
        ("strength", "stealth"),
        ("speed", "spear"),
        ("max_health", "max_hand"),
        ("skirmish:castle", "skirmish:alley"),
    ],
)
def test_another_word_gets_none(typed, other):
    assert nearest(typed, [other]) is None
