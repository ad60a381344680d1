"""Finding a game by name or by file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from salle.envs.duel.game import Duel
from salle.envs.errors import InputError
from salle.envs.files.layers import Overrides, override_layer, read_layers
from salle.envs.game import Game

GameSource = str | Path | Mapping[str, Any] | Game

_FAMILIES: dict[str, type[Game]] = {Duel.family: Duel}


def load_game(source: GameSource, overrides: Overrides = ()) -> Game:
    """A game from its name, a rules file or a file's contents, with `--set` style overrides."""
    name = None
    if isinstance(source, Game):
        if not overrides:
            return source
        name, source = source.name, source.settings
    if not isinstance(source, str | Path | Mapping):
        raise InputError(f"Rules are a game's name, a path, a dict or a Game, not {source!r}.")
    layers = read_layers(source, built_in_games())
    name = name or Path(layers[-1].label).name
    family = _FAMILIES[layers[0].label]
    return family(name, [*layers, override_layer(overrides)] if overrides else layers)


def load_family(family: str, source: GameSource | None) -> Game:
    """The family's default game, or the given one if it is of that family."""
    game = load_game(family if source is None else source)
    if game.family != family:
        raise InputError(f"{game.name} is a {game.family}, not a {family}.")
    return game


@cache
def built_in_games() -> dict[str, Path]:
    games = {}
    for family, game in _FAMILIES.items():
        games[family] = game.rules_folder / f"{family}.toml"
        variants = sorted(path for path in game.rules_folder.glob("*.toml") if path.stem != family)
        games |= {f"{family}:{path.stem}": path for path in variants}
    return games
