"""The parts of the duel that the rest of Salle asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from salle.envs.family import Family, Generated

if TYPE_CHECKING:
    from salle.envs.display.presenter import Presenter
    from salle.envs.game import Game
    from salle.envs.playbook import Playbook
    from salle.envs.roster import Roster


def _game() -> type["Game"]:
    from salle.envs.duel.game import Duel

    return Duel


def _presenter() -> type["Presenter"]:
    from salle.envs.duel.display.presenter import DuelPresenter

    return DuelPresenter


def _playbook() -> type["Playbook"]:
    from salle.envs.duel.balance.playbook import DuelPlaybook

    return DuelPlaybook


def _roster() -> type["Roster"]:
    from salle.envs.duel.balance.roster import DuelRoster

    return DuelRoster


def _generated() -> Generated:
    from salle.envs.duel.generated import held_out, rules

    return Generated(rules.generate, held_out.NUMBERS, held_out.QUOTAS)


DUEL = Family(
    Path(__file__).parent / "rules", "duel", _game, _presenter, _playbook, _roster, _generated
)
