"""The record by which a game names its parts."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from salle.envs.display.presenter import Presenter
    from salle.envs.game import Game
    from salle.envs.playbook import Playbook


class Family(NamedTuple):
    """The duel or the skirmish, under any rules.

    Each part is a function that imports it, so that a program loads only the parts that it uses.
    """

    built_in_rules: Path  # a folder of TOML files
    default_rules: str  # the file that the family's bare name stands for
    game: Callable[[], type["Game"]]
    presenter: Callable[[], type["Presenter"]]
    playbook: Callable[[], type["Playbook"]]
