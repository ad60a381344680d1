"""Finding a game by name or by file."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from salle.envs.duel.family import DUEL
from salle.envs.errors import InputError, RulesWarning, require_choice
from salle.envs.files.layers import Overrides, override_layer, read_layers
from salle.envs.game import Game
from salle.envs.generation import names
from salle.envs.idle_overrides import Key, Overridden, is_about, leaves, superseded
from salle.envs.skirmish.family import SKIRMISH

GameSource = str | Path | Mapping[str, Any] | Game


FAMILIES = {"duel": DUEL, "skirmish": SKIRMISH}
_NOT_PLAYABLE = ("skirmish:library",)


def load_game(source: GameSource, overrides: Overrides = ()) -> Game:
    """Read and check a rule set.

    Args:
        source: A built-in name such as "duel" or "skirmish:heist", a generated game's name such as
            "duel:generated-7", the path of a rules file, a dict in the shape of such a file, or a
            `Game`.
        overrides: Changes to make, as a dict from dotted keys to values, or as texts such as
            "fighter.hit_points=20".

    Returns:
        The game. A `Game` that is given without overrides is returned as it is.

    Raises:
        InputError: The rules cannot be found or are not valid. A part that is valid but has no
            effect gives a `RulesWarning` instead, and so does an override that changes nothing in
            play. One that repeats the present value, or sets a name or a goal, gives none.
    """
    if not overrides:
        return source if isinstance(source, Game) else _builder(source)()
    game, idle = load_and_find_idle(source, overrides)
    for message in dict.fromkeys(idle.values()):
        warnings.warn(message, RulesWarning, stacklevel=2)
    return game


def load_and_find_idle(source: GameSource, overrides: Overrides) -> tuple[Game, dict[Key, str]]:
    """The game, and in place of a warning, a message for each override that has no effect."""
    if not isinstance(overrides, str | Mapping):
        overrides = list(overrides)
    build, layer = _builder(source), override_layer(overrides)
    values, idle = leaves(layer.data), {}
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            game = build(layer)
        if isinstance(source, Game) and caught:  # its own were given when it was loaded
            with warnings.catch_warnings(record=True, action="always") as own:
                build()
            given = {str(each.message) for each in own}
            caught = [each for each in caught if str(each.message) not in given]
        notes = [str(each.message) for each in caught]
        for key, message in Overridden(game, values, build, plays_alike).idle().items():
            idle[key] = next((note for note in notes if is_about(note, key)), message)
    finally:
        for each in caught:
            if str(each.message) not in idle.values():
                warnings.warn(each.message, stacklevel=3)
    texts = overrides if isinstance(overrides, list) else []
    return game, superseded([override_layer(text) for text in texts], values) | idle


def variant(source: GameSource, overrides: Overrides = ()) -> Game:
    """As `load_game`, for changes that Salle makes by itself, of which nobody needs warning."""
    with warnings.catch_warnings(action="ignore", category=RulesWarning):
        return _builder(source)(override_layer(overrides)) if overrides else load_game(source)


def plays_alike(one: Game, other: Game) -> bool:
    """As `Game.plays_like`, and so does each of their builds."""

    def mirrors(game: Game) -> Iterator[bytes]:
        roster = FAMILIES[game.family].roster()(game)
        for build in roster.builds.values():
            try:
                yield roster.meeting(build, build).rules.tobytes()
            except InputError as error:
                yield str(error).encode()

    return one.plays_like(other) and list(mirrors(one)) == list(mirrors(other))


def _builder(source: GameSource) -> Callable[..., Game]:
    """A function that builds the game, with any layers that it is given on top."""
    name = None
    if isinstance(source, Game):
        name, source = source.name, source.in_full
    if not isinstance(source, str | Path | Mapping):
        raise InputError(f"Rules are a game's name, a path, a dict or a Game, not {source!r}.")
    layers = read_layers(source, _built_in_files(), _generate)
    game_class = FAMILIES[layers[0].label.partition(":")[0]].game()
    return lambda *more: game_class(name or Path(layers[-1].label).name, [*layers, *more])


def _generate(name: str) -> dict[str, Any] | None:
    found = names.parse(name, FAMILIES)
    return FAMILIES[found[0]].generated().rules(found[1]) if found else None


def load_family(family: str, source: GameSource | None) -> Game:
    """The family's default game, or the given one if it is of that family."""
    game = load_game(family if source is None else source)
    if game.family != family:
        raise InputError(f"{game.name} is a {game.family}, not a {family}.")
    return game


def built_in_games() -> dict[str, Path]:
    """List the rule sets that come with Salle.

    Returns:
        The file of each, by the name that `load_game` takes. "skirmish" is another name for
        "skirmish:tavern".
    """
    return {name: path for name, path in _built_in_files().items() if name not in _NOT_PLAYABLE}


def held_out(family: str) -> tuple[str, ...]:
    """List the generated games that are kept for testing agents. The list is fixed.

    Args:
        family: Either "duel" or "skirmish".

    Returns:
        Thirty names that `load_game` takes, numbered from `FIRST_HELD_OUT` up. The first ten are a
        fair sample of them all.

    Raises:
        InputError: The family is unknown.
    """
    require_choice("game", family, FAMILIES)
    numbers = FAMILIES[family].generated().held_out
    return tuple(names.generated_name(family, number) for number in numbers)


def comes_with_salle(name: str) -> bool:
    """Whether this is the name of a built-in or a generated game."""
    try:
        return name in built_in_games() or names.parse(name, FAMILIES) is not None
    except InputError:
        return False


@cache
def _built_in_files() -> dict[str, Path]:
    files = {}
    for name, family in FAMILIES.items():
        folder = family.built_in_rules
        files[name] = folder / f"{family.default_rules}.toml"
        variants = sorted(path for path in folder.glob("*.toml") if path.stem != name)
        files |= {f"{name}:{path.stem}": path for path in variants}
    return files
