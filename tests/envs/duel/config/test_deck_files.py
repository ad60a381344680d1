import warnings
from pathlib import Path

import pytest

from salle.envs import InputError, RulesWarning, load_game
from salle.envs.duel.config.deck_files import _TITLES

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


def load(text, encoding="utf-8", keys="", changes=()):
    Path("game").mkdir(exist_ok=True)
    Path("game/cards.csv").write_bytes(text.encode(encoding))
    Path("game/rules.toml").write_text(f'format = 1\ndeck = "cards.csv"\n{keys}')
    return load_game("game/rules.toml", changes)


def each_line(change):
    return "\n".join(change(line) for line in CLEAN.splitlines())


def titled(header):
    return "\n".join([header, *ROWS])


HEADER, *ROWS = CLEAN.splitlines()
OWN_TITLES = titled("Suit,Target,Power,Effect,Amount,How many")
OWN_COLUMNS = 'columns = { line = "target", value = "Power", count = "How many" }'
SAVED_AS = {
    "usual titles": titled("Suit,Attack line,Rank,Special,Amt,Qty"),
    "titles with trimmings": titled("Suits,Line:,Value (1-6),Effect?,Amount,No. of copies"),
    "header sorted in": "\n".join([*ROWS[:2], HEADER, *ROWS[2:]]),
    "header sorted last, under a title": "\n".join(["Roses", "Draft,,2", *ROWS, HEADER]),
    "two files joined": "\n".join(["\ufeff" + HEADER, *ROWS[:2], "\ufeff" + HEADER, *ROWS[2:]]),
    "times": CLEAN.replace(",,4", ",,x4").replace(",2,5", ",2,5\xd7"),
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


def named(*names):
    return "suit,line,value,count,name\n" + "\n".join(f"Roses,upper,1,12,{n}" for n in names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_unicode_is_read_without_a_word(encoding):
    with warnings.catch_warnings(action="error"):
        game = load(named("Flèche", "Выпад"), encoding)
    assert [card.name for card in game.cards] == ["Flèche", "Выпад"]


@pytest.mark.parametrize(
    "name", ["Flèche", "Fool\u2019s guard", "Stoß", "É", "Dégagé", "¡Olé!", "Œil", "Hyökkäys"]
)
def test_windows_1252_keeps_its_names_and_is_called_a_guess(name):
    with pytest.warns(RulesWarning, match=f"Windows-1252, line 2 has '{name}'.*UTF-8.*xlsx"):
        assert load(named(name), "cp1252").cards[0].name == name


@pytest.mark.parametrize("name", ["\U0001f469\u200d\U0001f3a8", "\u0645\u06cc\u200c\u0631\u0648"])
def test_a_name_may_have_joiners(name):
    assert load(named(name)).cards[0].name == name


def test_another_script_is_recognised():
    names = ["Выпад", "Укол", "Защита", "Финт"]
    with pytest.warns(RulesWarning, match="Windows-1251, line 2 has 'Выпад'"):
        assert [card.name for card in load(named(*names), "cp1251").cards] == names


def test_a_wrong_guess_is_shown():
    with (
        warnings.catch_warnings(action="error"),
        pytest.raises((InputError, RulesWarning), match=r"As \S+, line 2 has 'Fl.*UTF-8.*xlsx"),
    ):
        load(named("Flèche"), "mac-roman")


def test_a_byte_that_spoils_unicode_makes_the_encoding_a_guess():
    data = named("Dégagé", "").encode() + b"Fl\xe8che"
    with pytest.warns(RulesWarning, match="not Unicode throughout.*line 2 has 'D.*UTF-8.*xlsx"):
        load(data.decode("latin-1"), "latin-1")


def test_a_file_that_is_cut_short_in_a_character_is_refused():
    with pytest.raises(InputError, match="ends in the middle of a character"):
        load(named("Dégagé", "Coupé").encode()[:-1].decode("latin-1"), "latin-1")


def test_a_written_deck_has_a_byte_order_mark_and_reads_back():
    game = load(named("Flèche", "=1+1"))
    text = game.export(separate_tables=True)["cards.csv"]
    assert text.startswith("\ufeffsuit,")
    assert load(text).cards == game.cards


def test_the_rules_file_maps_other_titles():
    assert load(OWN_TITLES, keys=OWN_COLUMNS).settings["deck"] == DECK
    changes = ["columns.line=Target", "columns.value=Power", "columns.count=How many"]
    assert load(OWN_TITLES, changes=changes).settings["deck"] == DECK


@pytest.mark.parametrize("other", [CLEAN, OWN_TITLES])
def test_a_deck_that_replaces_a_mapped_one_may_have_either_titles(other):
    Path("other.csv").write_text(other)
    assert load(OWN_TITLES, keys=OWN_COLUMNS, changes=["deck=other.csv"]).settings["deck"] == DECK


def test_a_mapped_title_is_not_also_the_column_that_it_names():
    text = "suit,line,value,amount\nRoses,upper,1,12"
    with pytest.raises(InputError, match='count = "amount"'):
        load(text)
    assert load(text, keys='columns.count = "amount"').settings["deck"][0]["count"] == 12


def test_a_columns_own_name_comes_before_a_usual_title():
    text = each_line(lambda line: f"7,{line}").replace("7", "Copies", 1)
    with pytest.warns(RulesWarning, match="ignored columns: 'Copies'"):
        assert load(text).settings["deck"] == DECK


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('columns.count = "Cuont"', "no column has the title 'Cuont'.*Did you mean 'count'"),
        ('columns.cuont = "N"', "columns.cuont: unknown key. Did you mean 'count'"),
        ('columns.N = "count"', 'wrong way round. Write count = "N"'),
        ("columns.suit = false", "columns.suit: must be the column's title"),
        ("columns.count = 6", "columns.count: must be the column's title"),
        ('columns = ["count"]', "columns: must be a table"),
        ('columns = { count = "N", value = "n" }', "a title of its own"),
        ('sheet = "Cards"', "has no sheet 'Cards'"),
    ],
)
def test_a_wrong_mapping_is_explained(keys, expected):
    with pytest.raises(InputError, match=expected):
        load(CLEAN, keys=keys)


def test_a_mapping_needs_a_file():
    with pytest.raises(InputError, match="--set: columns: is only for a deck that is in a file"):
        load_game("duel", ["columns.count=Qty"])


def with_column(title, cells):
    return "\n".join([f"suit,line,value,{title}", *(f"Roses,upper,1,{cell}" for cell in cells)])


@pytest.mark.parametrize(
    ("title", "cells", "name"),
    [
        ("How many", [2, 3] * 6, "count"),
        ("#", ["", 2, "x3", "?"] * 3, "count"),
        ("", [2, 3] * 6, "count"),
        ("Trick", ["", "Feint", "stop hit"] * 4, "effect"),
    ],
)
def test_a_column_that_may_be_a_missing_one_must_be_explained(title, cells, name):
    with pytest.raises(InputError, match=f"no column is titled '{name}'.*{title}.*{name} = false"):
        load(with_column(title, cells))
    with pytest.warns(RulesWarning, match="ignored"):
        game = load(with_column(title, cells), keys=f"columns.{name} = false")
    assert game.settings["deck"] == [{"suit": "Roses", "line": "upper", "value": 1, "count": 12}]


@pytest.mark.parametrize(
    ("title", "cells"), [("#", range(12, 0, -1)), ("ID", [1, 2] * 6), ("Year", [1999] * 12)]
)
def test_numbers_that_are_no_counts_are_ignored(title, cells):
    with pytest.warns(RulesWarning, match="ignored"):
        assert load(with_column(title, cells)).settings["deck"][0]["count"] == 12


def test_the_manual_lists_every_usual_title():
    manual = (Path(__file__).parents[4] / "docs/rule-files.md").read_text("utf-8").lower()
    assert [name for name, each in _TITLES.items() if f"| `{name}` | {each} |" not in manual] == []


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
        ("line,value", "Target,Power", ["row 1", "'suit', 'Target', 'Power'", "columns = { line"]),
        (HEADER, "Mazo\nPalo,Zona,Fuerza,Truco,Cifra,Copias", ["row 2", "'Palo', 'Zona'"]),
        ("amount,count", "Qty,Copies", ["both 'Qty' and 'Copies'", 'count = "Qty"']),
        ("effect,amount", "Ability,N", ["row 3", "amount", 'amount = "TITLE"']),
        (CLEAN, "suit,line,value,Special\nRoses,upper,1,Ouch", ["'Special' was taken"]),
        (HEADER, f"Rose,,,dodeg\n{HEADER}", ["row 1 (above the header)", "suit 'Rose'"]),
        (HEADER, f"Hearts,upper,1\n{HEADER}", ["row 1 (above the header)", "suit 'Hearts'"]),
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
