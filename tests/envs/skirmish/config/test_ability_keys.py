"""Abilities, staples and builds as designers write them, and what is refused."""

import pytest

from salle.envs import InputError, RulesWarning, load_game

ZAP = {"when": "used", "target": "foe", "do": "injure 1"}
WARBAND = {"captain": {"profile": "swordsman"}, "thug": {"profile": "watchman", "count": 3}}


def alley(**changes):
    return load_game({"extends": "skirmish:alley"} | changes)


def with_zap(**changes):
    return alley(abilities={"zap": ZAP | changes}, profiles={"standard": {"abilities": ["zap"]}})


def test_an_ability_is_a_sentence_and_its_number_a_setting(tmp_path):
    game = load_game(with_zap(range=2, energy=1), "abilities.zap.amount=2")
    assert game.names.abilities["zap"] == (
        "As an action on a foe within 2 of your zone, for 1 Energy: the other takes 2 injuries."
    )
    (tmp_path / "rules.toml").write_text(game.export(separate_tables=True)["rules.toml"])
    assert load_game(tmp_path / "rules.toml").plays_like(game)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"when": "use"}, r"abilities\.zap\.when: .*nearest is 'used'"),
        ({"do": "inflict Blind"}, "nearest is 'inflict KEYWORD for N'"),
        ({"do": "gain Grabbed for 1"}, "no ability can give Grabbed"),
        ({"do": "bonus +21"}, "at most 20"),
        ({"if": "in the alle"}, r"abilities\.zap\.if: unknown zone"),
        ({"if": "action is Move"}, "means nothing when 'used'"),
        ({"when": "hits"}, "go only with when = 'used'"),
        ({"target": "friend"}, "self, ally, foe"),
    ],
)
def test_what_is_wrong_with_an_ability_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        with_zap(**changes)


def test_a_keyword_that_nothing_has_is_warned_of():
    with pytest.warns(RulesWarning, match="Did you mean 'Knocked'"):
        with_zap(**{"if": "target is Knoked"})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"profiles": {"standard": {"abilities": ["zapp"]}}, "abilities": {"zap": ZAP}}, "'zap'"),
        ({"profiles": {"standard": {"injuries": 3}}}, r"standard\.injuries: .*start defeated"),
        ({"profiles": {"standard": {"arrives": 400}}}, "cut off after"),
        ({"items": {"jewel": {"uses": 2}}}, "needs when and do"),
        ({"items": {"jewel": {"when": "used"}}}, r"items\.jewel: do: missing"),
        ({"red": {"hold": {"zone": "nowhere", "turns": 2}}}, r"red\.hold\.zone: unknown zone"),
        ({"red": {"build": "raders"}, "builds": {"raiders": {"characters": WARBAND}}}, "raiders"),
        ({"builds": {"x": {"characters": {"a": {"items": ["swod"]}}}}}, r"builds\.x.*'sword'"),
        ({"rulings": {"tie_break": "less injured"}}, "belongs at the top"),
    ],
)
def test_and_so_is_what_is_wrong_elsewhere(changes, message):
    with pytest.raises(InputError, match=message):
        alley(**changes)


def test_a_build_takes_a_sides_place_and_can_meet_itself():
    builds = {"raiders": {"characters": WARBAND}}
    usual, game = alley(), alley(builds=builds, blue={"build": "raiders"})
    assert game.names.roles[-4:] == ("captain", "thug", "thug", "thug")
    starts = [
        each.rules[0]["sheets"]["start"]["zone"][len(each.seats) - 1] for each in (usual, game)
    ]
    assert starts[0] == starts[1]
    mirror = load_game(game, {"red": {"build": "raiders", "defeat": "captain"}})
    assert mirror.parsed.red.defeat == ["blue captain"]
    assert len(load_game(mirror, "builds.raiders.characters.thug.count=1").seats) == 4
