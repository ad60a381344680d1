import tomllib
import warnings
from pathlib import Path

import numpy as np
import pytest

from salle.envs import InputError, RulesWarning, load_game
from tests.helpers import DUELS

pytestmark = pytest.mark.usefixtures("in_tmp")


def write(text, name="mine.toml", head="format = 1\n"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(head + text, encoding="utf-8")
    return name


def sheets(game):
    return game.rules[0].sheets[0], game.rules[0].sheets[8]


def test_a_seat_overrides_the_fighter_and_a_file_overrides_what_it_extends():
    write("extends = 'duel:mismatch'\n[fighter]\nhit_points = 20\nstrength = 5", "lib/base.toml")
    write("extends = 'base.toml'\n[player_1]\nhit_points = 30", "lib/mine.toml")
    first, second = sheets(load_game("lib/mine.toml", ["fighter.strength=7"]))
    assert (first.hit_points, first.skill, first.strength) == (20, 2, 7)
    assert (second.hit_points, second.skill, second.strength) == (30, 0, 7)


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("fighter.hit_points = 20", 20),
        ("rulings.flee_reward=-1", -1),
        ("rulings.disarm_needs_line=False", False),
        ("fighter.weapon=sabre", "sabre"),
        ('fighter.weapon="sabre"', "sabre"),
        ("fighter.armour=[buff coat, helmet]", ["buff coat", "helmet"]),
        ("fighter.armour=[]", []),
    ],
)
def test_set_takes_values_as_a_shell_leaves_them(override, expected):
    table, key = override.partition("=")[0].strip().split(".")
    assert load_game("duel", [override]).settings[table][key] == expected


def test_a_dotted_key_reaches_cards_and_items():
    changes = [
        "cards.Roses lower 2 Draw 2.value=4",
        'cards."Roses lower 2 Draw 2".amount=1',
        "cards.Rapiers upper 2 Draw 2.effect=feint",
        "cards.roses dodge.count=0",
        "weapons.rapier.reach=9",
    ]
    game = load_game("duel", changes)
    assert {"Roses lower 4 Draw 1", "Rapiers upper 2 Feint"} <= set(game.action_names)
    assert not {"Roses lower 2 Draw 2", "Roses Dodge"} & set(game.action_names)
    assert sheets(game)[0].reach == 9


def test_a_card_changed_into_another_joins_it_and_a_new_name_adds_one():
    new = "[cards.Lunge]\nsuit = 'roses'\nline = 'Upper'\nvalue = 9\n"
    game = load_game(write(new + "[cards.'Rapiers upper 4']\nvalue = 5"))
    copies = dict(zip((card.name for card in game.cards), game.rules[0].copies, strict=False))
    assert (copies["Rapiers upper 5"], copies["Lunge"], game.rules[0].deck.count) == (2, 1, 53)


@pytest.mark.parametrize("name", DUELS)
@pytest.mark.parametrize("separate_tables", [False, True])
def test_rules_printed_in_full_load_as_the_same_game(name, separate_tables):
    card = load_game(name).cards[1].name
    changes = {f"cards.{card}.name": '=1+1, "é"', "player_1.allies.the page.max_hand": 1}
    game = load_game(name, changes)
    for file, text in game.export(separate_tables).items():
        write(text, file, head="")
    again = load_game("rules.toml")
    assert again.settings == game.settings
    assert np.array_equal(again.rules, game.rules)
    assert tomllib.loads(Path("rules.toml").read_text("utf-8"))["format"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(encoding):
    Path("mine.toml").write_bytes('format = 1\r\ndescription = "Épée"\r\n'.encode(encoding))
    assert load_game("mine.toml").settings["description"] == "Épée"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[fighter]\nhit_point = 3", ["fighter.hit_point: unknown", "'hit_points'", "max_hand"]),
        ("[figther]\nskill = 3", ["figther: unknown key", "Did you mean 'fighter'"]),
        ("hit_points = 3", ["hit_points: unknown key", "belongs in [fighter]"]),
        ("[fighter]\ndeck = 'a.csv'", ["fighter.deck: unknown key", "belongs at the top"]),
        ("extend = 'duel'", ["extend: unknown key", "Did you mean 'extends'"]),
        ("[player_1]\nskill = -1", ["player_1.skill", "a whole number from 0 to 20, not -1"]),
        ("[fighter]\nskill = true", ["fighter.skill", "not true"]),
        ("[fighter]\nskill = '2'", ["fighter.skill", "not '2'"]),
        ("[rulings]\nflee_reward = nan", ["rulings.flee_reward", "a number from -1 to 1"]),
        ("fighter = 3", ["fighter: must be a table"]),
        ("[rulings]\ndesperate_defence = 'nevr'", ["'never'", "per_pass, per_initiative"]),
        ("[player_0]\nweapon = 'rapeir'", ["player_0.weapon", "Did you mean 'rapier'", "sabre"]),
        ("[fighter]\narmour = ['helmut']", ["fighter.armour", "Did you mean 'helmet'"]),
        ("[fighter]\narmour = [3]", ["fighter.armour", "must be text"]),
        ("[player_1.allies.page]\nweapon = 'dager'", ["player_1.allies.page.weapon", "'dagger'"]),
        ("[player_1.allies.page]\nskil = 1", ["player_1.allies.page.skil", "'skill'"]),
        ("[weapons.rapeir]\nreach = 3", ["weapons.rapeir.weight: missing", "mean 'rapier'"]),
        ("[fighter]\nbanned = ['fient']", ["fighter.banned", "Did you mean 'feint'"]),
        ("[cards.'Roses uper 6']\nvalue = 3", ["cards", "Did you mean 'Roses upper 6'"]),
        ("[cards.'Roses upper 6']\nvaleu = 3", ['cards."Roses upper 6"', "mean 'value'"]),
        ("[cards.'Roses Dodge']\ncount = 80", ["cards", "129 cards", "the most is 128"]),
        ("cards = 3", ["cards: must be tables"]),
        ("deck = 3", ["deck: must be"]),
        ("deck = [3]", ["deck: row 1", "must be a table"]),
        ("deck = [{suit = 'Roses', effect = 'dodge', count = 20}]", ["deck", "no attack cards"]),
        ("deck = []", ["deck", "no attack cards"]),
        ("suits = ['Cups', 'cups']", ["suits", "a name of its own"]),
        ("suits = ['Cups', 'Coins']", ["suits", "Rapiers"]),
        ("[fighter]\nmax_hand = 27", ["fighter.max_hand", "do not fit a deck of 52"]),
        ("[fighter]\nnew_draw = 53", ["fighter.new_draw", "deck of 52"]),
        ("[player_0]\ncount = 8\n[player_0.allies.page]", ["player_0.allies", "room for 8"]),
        ("[fighter]\nstarts_with = ['Roses upper 6']", ["starts_with", "the deck has 1"]),
        ("extends = 'duel:armored'", ["extends", "Did you mean 'duel:armoured'"]),
        ("extends = 'mine.toml'", ["extends", "circle"]),
        ("extends = 'absent.toml'", ["extends", "absent.toml", "no such file"]),
        ("extends = 3", ["extends: must be"]),
        ("[fighter\nskill = 1", ["not valid TOML", "line 2"]),
    ],
)
def test_a_wrong_file_gets_one_message_that_names_the_cause(text, expected):
    with pytest.raises(InputError) as error:
        load_game(write(text))
    message = str(error.value)
    assert message.startswith("mine.toml: ")
    assert "\n" not in message
    assert all(part in message for part in expected), message


@pytest.mark.parametrize(
    ("head", "expected"),
    [("", "format = 1"), ("format = 2", "needs a newer Salle"), ("format = '1'", "must be 1")],
)
def test_the_format_is_checked(head, expected):
    with pytest.raises(InputError, match=expected):
        load_game(write("", head=head))


def test_the_file_at_fault_is_the_one_named():
    write("[fighter]\nweapon = 'lance'", "base.toml")
    with pytest.raises(InputError, match=r"^base\.toml: fighter\.weapon"):
        load_game(write("extends = 'base.toml'"))


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("fighter.hitpoints=3", "--set: fighter.hitpoints: unknown key. Did you mean 'hit_points'"),
        ("fighter.skill", "expected KEY=VALUE"),
        ("=3", "expected KEY=VALUE"),
        ("fighter.skill=", "must be a whole number"),
        ("fighter.skill.x=1", "must be a whole number"),
        ("extends=duel:brawl", "only be given in a file"),
    ],
)
def test_a_wrong_override_is_refused(override, expected):
    with pytest.raises(InputError, match=expected):
        load_game("duel", [override])


def test_suits_may_be_symbols():
    deck = [{"suit": suit, "line": "upper", "value": 1, "count": 9} for suit in "♠♥"]
    assert load_game({"suits": ["♠", "♥"], "deck": deck}).rules[0].cards[1].suit == 1
    with pytest.raises(InputError, match="unknown suit '♥'"):
        load_game({"suits": ["♠", "Roses"], "deck": deck})


def test_numpy_numbers_and_tuples_are_taken_as_plain_ones():
    game = load_game("duel", {"fighter.hit_points": np.int64(5), "fighter.armour": ("helmet",)})
    assert (sheets(game)[0].hit_points, sheets(game)[0].armour.upper) == (5, 3)


def test_a_fighter_key_that_a_seat_hides_is_pointed_out():
    with pytest.warns(RulesWarning, match=r"fighter\.hit_points: is overridden by player_1"):
        load_game("duel:ambush", ["fighter.hit_points=30"])
    with warnings.catch_warnings(action="error"):
        load_game("duel", ["fighter.hit_points=30", "player_1.hit_points=5"])


def test_a_misspelt_item_that_nobody_uses_is_pointed_out():
    with pytest.warns(RulesWarning, match="Did you mean 'pistol'"):
        load_game("duel", ["missile_weapons.pistoll.handiness=4"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("dual", "Did you mean 'duel'"),
        ("mien.toml", "no such file. Did you mean 'mine.toml'"),
        ("cards.csv", "is a table, not rules"),
        ("huge.toml", "larger than the limit"),
        ("binary.toml", "not a text file"),
    ],
)
def test_a_source_that_is_no_rules_file_is_explained(source, expected):
    write("")
    write("#" * 1_000_001, "huge.toml")
    Path("binary.toml").write_bytes(b"PK\x03\x04\0\0")
    with pytest.raises(InputError, match=expected):
        load_game(source)
