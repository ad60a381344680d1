"""Finding a game by name or by file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from salle.envs.duel.family import DUEL
from salle.envs.errors import InputError
from salle.envs.files.layers import Overrides, override_layer, read_layers
from salle.envs.game import Game
from salle.envs.skirmish.family import SKIRMISH

GameSource = str | Path | Mapping[str, Any] | Game


FAMILIES = {"duel": DUEL, "skirmish": SKIRMISH}
_NOT_PLAYABLE = ("skirmish:library",)


def load_game(source: GameSource, overrides: Overrides = ()) -> Game:
    """Read and check a rule set.

    Args:
        source: A built-in name such as "duel" or "skirmish:heist", the path of a rules file, a dict
            in the shape of such a file, or a `Game`.
        overrides: Changes to make, as a dict from dotted keys to values, or as texts such as
            "fighter.hit_points=20".

    Returns:
        The game. A `Game` that is given without overrides is returned as it is.

    Raises:
        InputError: The rules cannot be found or are not valid. A part that is valid but has no
            effect gives a `RulesWarning` instead.
    """
    name = None
    if isinstance(source, Game):
        if not overrides:
            return source
        name, source = source.name, source.in_full
    if not isinstance(source, str | Path | Mapping):
        raise InputError(f"Rules are a game's name, a path, a dict or a Game, not {source!r}.")
    layers = read_layers(source, _built_in_files())
    name = name or Path(layers[-1].label).name
    game_class = FAMILIES[layers[0].label.partition(":")[0]].game()
    return game_class(name, [*layers, override_layer(overrides)] if overrides else layers)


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


@cache
def _built_in_files() -> dict[str, Path]:
    files = {}
    for name, family in FAMILIES.items():
        folder = family.built_in_rules
        files[name] = folder / f"{family.default_rules}.toml"
        variants = sorted(path for path in folder.glob("*.toml") if path.stem != name)
        files |= {f"{name}:{path.stem}": path for path in variants}
    return files
