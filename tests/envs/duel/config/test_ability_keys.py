"""Abilities as designers write them, and what is refused."""

import pytest

from salle.envs import InputError, load_game

COMBO = {"when": "hits", "if": "after feint", "do": "damage +2"}
HEADING = "suit,line,value,count,name,when,if,do,uses\n"
FILLER = "Roses,upper,3,20,,,,,\n"


def with_combo(*overrides, **changes):
    rules = {"abilities": {"combo": COMBO | changes}, "fighter": {"abilities": ["combo"]}}
    return load_game(rules, list(overrides))


@pytest.mark.parametrize(
    "changes",
    [
        {"when": " HITS", "if": "After  Feint", "do": "Damage+2"},
        {"if": ["after feint"], "do": ["damage + 2"]},
        {"do": "damage 2;"},
    ],
)
def test_case_spacing_and_lists_do_not_matter(changes):
    assert with_combo(**changes).plays_like(with_combo())


def test_an_ability_is_a_sentence():
    assert with_combo(uses=1).abilities["combo"].in_words() == (
        "When you hit, if your last card was feint: the blow's damage gets +2. Once a game."
    )


def test_its_number_is_a_setting_and_survives_an_export(tmp_path):
    game = with_combo("abilities.combo.amount=5")
    assert game.plays_like(with_combo(do="damage +5"))
    for name, text in game.export(separate_tables=True).items():
        (tmp_path / name).write_text(text)
    assert load_game(tmp_path / "rules.toml").plays_like(game)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"when": "hit"}, r"abilities\.combo\.when: .*nearest is 'hits'"),
        ({"do": "+2 damage"}, r"abilities\.combo\.do: .*nearest is 'damage \+N'"),
        ({"do": "heals 2"}, "nearest is 'heal N'"),
        ({"if": "hp <= 4"}, "nearest is 'hit points <= N'"),
        ({"if": "after faint"}, "'faint' is no card.*feint"),
        ({"do": "ignore dodge"}, "means nothing when 'hits'. It goes with: attacks"),
        ({"do": "heal 100"}, "from 1 to 99"),
        ({"do": "heal -1"}, "from 1 to 99"),
        ({"do": "draw 11"}, "from 1 to 10"),
        ({"do": ["heal 1"] * 5}, "4"),
        ({"do": "x" * 10**6}, "at most 200 characters"),
        ({"uses": 0}, "uses"),
        ({"amount": 0.5}, "whole number"),
    ],
)
def test_what_is_wrong_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        with_combo(**changes)


def test_limits_on_the_table_a_card_and_a_fighter():
    many = {f"trick {number}": COMBO for number in range(66)}
    names = list(many)
    cards = {
        f"card {at}": {
            "suit": "Roses",
            "line": "upper",
            "value": 1,
            "abilities": names[at : at + 3],
        }
        for at in range(0, 66, 3)
    }
    for rules, message in (
        ({"cards": cards}, "66 abilities in play, and the most is 63"),
        ({"cards": {"Roses upper 6": {"abilities": names[:4]}}}, "a card has at most 3"),
        ({"fighter": {"abilities": names[:9]}}, "9 abilities, and the most is 8"),
        ({"fighter": {"abilities": ["trik 1"]}}, "trick 1"),
        ({"cards": {"Roses Dodge": {"abilities": names[:1]}}}, "'hits' can never fire on"),
    ):
        with pytest.raises(InputError, match=message):
            load_game({"abilities": many, **rules})


def test_a_deck_has_columns_for_them(in_tmp):
    def deck(row):
        (in_tmp / "cards.csv").write_text(HEADING + FILLER + row)
        return load_game({"deck": "cards.csv"})

    game = deck("Roses,lower,5,2,Lunge,attacks,not suits match,ignore dodge; draw 1,2\n")
    assert game.cards[1].abilities == (
        "When you attack, if the suits are not the same: the blow cannot be dodged, and you draw "
        "1 card. 2 times a game.",
    )
    with pytest.raises(InputError, match=r"cards\.csv.*row 3.*nearest is 'ignore dodge'"):
        deck("Roses,lower,5,2,Lunge,attacks,,ignores dodges,\n")
    with pytest.raises(InputError, match=r"row 3.*when"):
        deck("Roses,lower,5,2,Lunge,,,draw 1,\n")
