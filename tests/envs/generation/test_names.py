"""A generated game's name works wherever a built-in one does."""

import pickle
from pathlib import Path

import pytest

from salle.envs import FIRST_HELD_OUT, InputError, duel_v0, held_out, load_game, skirmish_v0
from salle.envs.generation.names import MAX_DIGITS
from salle.envs.registry import comes_with_salle

NAMES = ["duel:generated-3", "skirmish:generated-3"]


@pytest.mark.parametrize("number", [0, 2**64, 10**MAX_DIGITS - 1])
@pytest.mark.parametrize("family", ["duel", "skirmish"])
def test_any_whole_number_has_a_game_of_its_own(family, number):
    game = load_game(name := f"{family}:generated-{number}")
    assert (game.name, game.family) == (name, family)
    assert not game.plays_like(load_game(f"{family}:generated-{number ^ 1}"))


@pytest.mark.parametrize(
    ("rest", "advice"),
    [
        *((rest, "where N is a whole number") for rest in ("", "-", "--1", "-1.5", "-N", "-٣")),
        ("-007", "Did you mean 'skirmish:generated-7'"),
        pytest.param("-" + "9" * 5000, "has 5,000 digits", id="long"),
    ],
)
def test_a_malformed_name_gets_a_short_message(rest, advice):
    name = f"skirmish:generated{rest}"
    with pytest.raises(InputError, match=advice) as caught:
        load_game(name)
    assert len(str(caught.value)) < 200
    with pytest.raises(InputError, match=f"^rules: extends: .*{advice}"):
        load_game({"extends": name})
    assert not comes_with_salle(name)


@pytest.mark.parametrize("name", NAMES)
def test_it_can_be_extended_changed_pickled_and_written(name, in_tmp):
    game = load_game(name)
    limit = f"max_{game.turns}"
    Path("mine.toml").write_text(f'format = 1\nextends = "{name}"\n{limit} = 77')
    assert load_game("mine.toml").plays_like(load_game(name, {limit: 77}))
    assert not load_game("mine.toml").plays_like(game)
    copy = pickle.loads(pickle.dumps(game))
    assert copy.name == name
    assert copy.plays_like(game)
    for file, text in game.export(separate_tables=True).items():
        Path(file).write_text(text, "utf-8")
    assert load_game("rules.toml").plays_like(game)


@pytest.mark.parametrize(("module", "name"), list(zip([duel_v0, skirmish_v0], NAMES, strict=True)))
def test_the_environments_take_it(module, name):
    assert module.env(name).game.name == module.parallel_env(name).game.name == name


@pytest.mark.parametrize("name", ["duel", *NAMES])
def test_changing_one_games_settings_does_not_reach_the_next(name):
    before = repr(load_game(name).settings)
    for value in load_game(name).settings.values():
        if isinstance(value, dict | list):
            value.clear()
    assert repr(load_game(name).settings) == before


@pytest.mark.parametrize("family", ["duel", "skirmish"])
def test_thirty_games_are_held_out(family):
    numbers = {int(name.removeprefix(f"{family}:generated-")) for name in held_out(family)}
    assert len(numbers) == len(held_out(family)) == 30
    assert min(numbers) >= FIRST_HELD_OUT == 1_000_000


def test_the_held_out_skirmishes_and_their_first_ten_have_large_battles_and_several_objectives():
    games = [load_game(name) for name in held_out("skirmish")]
    sizes = [min(game.side_of_seat.count(side) for side in range(2)) for game in games]
    assert [sum(size >= 10 for size in sizes[at : at + 10]) for at in (0, 10, 20)] == [2, 2, 2]
    assert sum(size >= 20 for size in sizes) == 2
    sides = [side for game in games[:10] for side in game.parsed.sides]
    assert any(side.defeat != ["all"] for side in sides)
    assert any(side.reach != "none" for side in sides)
    assert any(side.carry != "none" for side in sides)


def test_an_unknown_family_has_no_held_out_games():
    with pytest.raises(InputError, match="Did you mean 'duel'"):
        held_out("duell")
