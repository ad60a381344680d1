"""What a result records so that it can be got again."""

from typing import Any

from typing_extensions import TypedDict

from salle.envs.game import Game
from salle.version import VERSION

FORMAT = 1


class Provenance(TypedDict):
    """The keys that end the result of a match, a tournament, a study or a designer's command."""

    format: int  # of the result's layout
    version: str  # of Salle
    game: str  # the name of the rules
    seed: int
    rules: dict[str, Any]  # in full, as `load_game` takes them


def provenance(game: Game, seed: int) -> Provenance:
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "seed": seed,
        "rules": game.settings,
    }
