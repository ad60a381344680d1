import warnings
from pathlib import Path

import pytest

from salle.envs import InputError, RulesWarning, load_game

pytestmark = pytest.mark.usefixtures("in_tmp")

CLEAN = """\
suit,line,value,effect,amount,count
Rapiers,upper,3,stop-hit,,4
Roses,lower,2,draw,2,5
Roses,middle,6,,,1
Rapiers,,0,dodge,,3
"""
DECK = [
    {"suit": "Rapiers", "line": "upper", "value": 3, "effect": "stop-hit", "count": 4},
    {"suit": "Roses", "line": "lower", "value": 2, "effect": "draw", "amount": 2, "count": 5},
    {"suit": "Roses", "line": "middle", "value": 6},
    {"suit": "Rapiers", "effect": "dodge", "count": 3},
]


def load(text, encoding="utf-8"):
    Path("game").mkdir(exist_ok=True)
    Path("game/cards.csv").write_bytes(text.encode(encoding))
    Path("game/rules.toml").write_text('format = 1\ndeck = "cards.csv"')
    return load_game("game/rules.toml")


def each_line(change):
    return "\n".join(change(line) for line in CLEAN.splitlines())


SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.upper(),
    "spaces": CLEAN.replace(",", " ,\u00a0"),
    "quotes": each_line(lambda line: ",".join(f'"{cell}"' for cell in line.split(","))),
    "reordered": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "blank columns": each_line(lambda line: f",{line},,"),
    "title": "My deck, by suit; second draft\n\n" + CLEAN,
    "sep hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "other spellings": CLEAN.replace("stop-hit", "Stop hit").replace(",,0,", ",none,,"),
    "decimals": CLEAN.replace(",", ";").replace(";3;", ";3,0;").replace(";6;", ";6.00;"),
    "dashes for nothing": CLEAN.replace("6,,,", "6,-,-,").replace(",,0,", ",-,0,"),
    "split rows": CLEAN.replace(",,4", ",,1") + "Rapiers,upper,3,stop-hit,0,3",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_deck_reads_the_same_however_it_was_saved(way):
    with warnings.catch_warnings(action="error"):
        assert load(SAVED_AS[way]).settings["deck"] == DECK


def test_utf_16_is_read():
    assert load(CLEAN.replace(",", "\t"), "utf-16").settings["deck"] == DECK


def test_extra_columns_are_ignored_and_listed():
    text = each_line(lambda line: f'{line},"a, b",c').replace('"a, b",c', "Notes,", 1)
    with pytest.warns(RulesWarning, match=r"ignored columns: 'Notes', number 8 \(no title\)"):
        assert load(text).settings["deck"] == DECK


def test_cards_are_named_after_what_they_are_unless_a_column_names_them():
    game = load(CLEAN.replace("count", "count,name").replace(",,,1", ",,,1,Grand lunge"))
    names = ["Rapiers upper 3 Stop-hit", "Roses lower 2 Draw 2", "Grand lunge", "Rapiers Dodge"]
    assert [card.name for card in game.cards] == names


def test_a_deck_may_have_128_different_cards():
    rows = [f"Roses,upper,{index % 7},card {index}" for index in range(128)]
    assert len(load("\n".join(["suit,line,value,name", *rows])).cards) == 128


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("amount", "ammount", ["row 1", "'ammount'", "Did you mean 'amount'", "Allowed: suit"]),
        ("count", "count,ammount", ["row 1", "Did you mean 'amount'"]),
        ("amount", "value", ["row 1", "'value' appears twice"]),
        ("value", "strength", ["row 1", "'value' is missing"]),
        ("suit,line,value,effect,amount,count\n", "", ["no header row"]),
        ("stop-hit", "stop-hti", ["row 2", "effect", "Did you mean 'stop-hit'", "riposte"]),
        ("Roses,lower", "Rose,lower", ["row 3", "suit", "Did you mean 'Roses'"]),
        ("Roses,lower", "#Roses,lower", ["row 3", "unknown suit '#Roses'"]),
        ("Rapiers,,0,dodge,,3", "Total,,11,,2,10", ["row 5", "unknown suit 'Total'"]),
        ("middle", "midle", ["row 4", "line", "Did you mean 'middle'"]),
        (",6,", ",six,", ["row 4", "value", "a whole number from 0 to 99, not 'six'"]),
        (",6,", ",6.5,", ["row 4", "not '6.5'"]),
        (",6,", ",1.000,", ["row 4", "not '1.000'"]),
        (",6,", ",,", ["row 4", "value: missing"]),
        ("draw,2", "draw,", ["row 3", "amount", "needs one"]),
        ("stop-hit,", "stop-hit,2", ["row 2", "only draw and rip-off"]),
        (",,0,dodge", ",upper,0,dodge", ["row 5", "line", "has none"]),
        ("middle", "", ["row 4", "line: must be upper, middle or lower"]),
        (",,,1", ",,,1,2", ["row 4", "more cells than the header"]),
        ("Roses,middle", '"Roses,middle', ["row 4", "never closed"]),
    ],
)
def test_a_wrong_deck_gets_one_message_with_the_row(old, new, expected):
    with pytest.raises(InputError) as error:
        load(CLEAN.replace(old, new))
    message = str(error.value)
    assert message.startswith(str(Path("game/cards.csv")))
    assert all(part in message for part in expected), message


@pytest.mark.parametrize(
    ("second", "expected"), [("Lunge", "another card's"), ("Flee", "is the name of a move")]
)
def test_a_name_must_be_a_cards_own(second, expected):
    with pytest.raises(InputError, match=f"row 3: name: '{second}' .*{expected}"):
        load(f"suit,line,value,count,name\nRoses,upper,1,9,Lunge\nRoses,upper,2,9,{second}")
