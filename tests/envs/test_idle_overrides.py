"""An override that changes nothing in play is named once, and no other is."""

import warnings

import pytest

from salle.cli import main
from salle.envs import RulesWarning, load_game
from salle.envs.registry import variant

EPEE = "weapons.epee.reach=4; weapons.epee.weight=2"
OWN_INJURIES = "; ".join(f"characters.{side} archer.max_injuries=2" for side in ("red", "blue"))


def notes(source, overrides):
    with warnings.catch_warnings(record=True, action="always") as caught:
        load_game(source, overrides.split("; ") if isinstance(overrides, str) else overrides)
    assert all(each.category is RulesWarning for each in caught)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize(
    ("game", "overrides", "expected"),
    [
        ("duel", "weapons.sabre.reach=5", "nothing in duel uses 'sabre'. In play: rapier."),
        ("duel", "fighter.hit_points=9; armours.helmet.upper=9", "armours.helmet.upper: has no"),
        ("duel", "weapons.rapier.reach=5; fighter.weapon=sabre", "uses 'rapier'"),
        ("duel", EPEE, "weapons.epee: has no effect"),
        ("duel", "weapons.rapeir={reach=1, weight=1}", "Did you mean 'rapier'?"),
        ("duel", "fighter.skill=1; player_0.skill=2; player_1.skill=3", "is overridden by player"),
        ("duel", "fighter.skill=1; fighter.skill=2", "fighter.skill: is given twice"),
        ("duel", {"weapons": {"rapier": {"reach": 4}, "fists": {"reach": 1}}}, "uses 'fists'"),
        ("skirmish", "traits.tuogh.defence=9", "nothing in skirmish uses 'tuogh'"),
        ("skirmish", "profiles.swordman.max_injuries=9", "Did you mean 'swordsman'?"),
        ("skirmish", "profiles.knight.traits=[climber]", "uses 'knight'"),
        ("skirmish", "hazards.smoke.bonus=3", "uses 'smoke'. In play: fire."),
        ("skirmish", "wall.defence=3", "wall.defence: has no effect"),
        ("skirmish", f"profiles.archer.max_injuries=9; {OWN_INJURIES}", 'characters."red archer'),
    ],
)
def test_one_that_changes_nothing_is_named_once(game, overrides, expected):
    [note] = notes(game, overrides)
    assert note.startswith("--set: ")
    assert expected in note


@pytest.mark.parametrize(
    ("game", "overrides"),
    [
        ("duel", "weapons.sabre.reach=5; player_0.weapon=sabre"),
        ("duel", f"{EPEE}; weapons.epee.brawling=false; fighter.weapon=epee"),
        ("duel", "weapons.foil={reach=3, weight=2}; fighter.weapon=foil"),
        ("duel", "fighter.hit_points=16; player_0.weapon=rapier; weapons.sabre.reach=2"),
        ("duel", "fighter.weapon=Rapier"),
        ("duel", "fighter.skill=1; player_0.skill=1; fighter.skill=1"),
        ("duel", "description=Mine; cards.Roses Dodge.name=Duck; goals.cut_off=0.1"),
        ("skirmish", "description=Mine; zones.porch.at=[5, 5]; goals.sides=0.4..0.6"),
        ("skirmish", "traits.tough.defence=2; profiles.archer.traits=[tough]"),
        ("skirmish", "characters.red archer.max_injuries=3; characters.red archer.starts=alert"),
        ("skirmish", "zones.porch.terrain=floor; items.Sword.size=1; red.defeat=[all]"),
    ],
)
def test_what_works_together_or_is_shown_or_is_so_already_is_not(game, overrides):
    assert notes(game, overrides) == []


def test_a_games_own_warnings_are_not_given_again():
    with pytest.warns(RulesWarning, match="no exit"):
        game = load_game("skirmish", ["zones.attic.light=1"])
    assert notes(game, "max_turns=9") == []


def test_salles_own_variants_are_silent_and_built_once(duel, monkeypatch):
    built, build = [], type(duel).__init__
    monkeypatch.setattr(type(duel), "__init__", lambda *given: built.append(build(*given)))
    with warnings.catch_warnings(action="error"):
        variant(duel, {"weapons.sabre.reach": 5, "weapons.rapeir": {"reach": 1, "weight": 1}})
    assert len(built) == 1


def test_a_command_names_it_and_goes_on(capsys):
    assert main(["rules", "duel", "--set", "weapons.sabre.reach=5"]) == 0
    assert capsys.readouterr().err.count("weapons.sabre.reach") == 1
