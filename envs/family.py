"""The record by which a game names its parts."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from salle.envs.display.presenter import Presenter
    from salle.envs.game import Game
    from salle.envs.playbook import Playbook
    from salle.envs.roster import Roster


class Generated(NamedTuple):
    """A family's generated games."""

    rules: Callable[[int], dict[str, Any]]  # from a number to the contents of a rules file
    held_out: tuple[int, ...]  # as `python -m salle.eval.held_out` prints them
    quotas: Mapping[int, int]  # how many are held out of each size, by its fewest seats a side


class Family(NamedTuple):
    """The duel or the skirmish, under any rules.

    Each part is a function that imports it, so that a program loads only the parts that it uses.
    """

    built_in_rules: Path  # a folder of TOML files
    default_rules: str  # the file that the family's bare name stands for
    game: Callable[[], type["Game"]]
    presenter: Callable[[], type["Presenter"]]
    playbook: Callable[[], type["Playbook"]]
    roster: Callable[[], type["Roster"]]
    generated: Callable[[], Generated]
