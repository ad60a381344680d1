"""The parts of the skirmish that the rest of Salle asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from salle.envs.family import Family, Generated

if TYPE_CHECKING:
    from salle.envs.display.presenter import Presenter
    from salle.envs.game import Game
    from salle.envs.playbook import Playbook
    from salle.envs.roster import Roster


def _game() -> type["Game"]:
    from salle.envs.skirmish.game import Skirmish

    return Skirmish


def _presenter() -> type["Presenter"]:
    from salle.envs.skirmish.display.presenter import SkirmishPresenter

    return SkirmishPresenter


def _playbook() -> type["Playbook"]:
    from salle.envs.skirmish.balance.playbook import SkirmishPlaybook

    return SkirmishPlaybook


def _roster() -> type["Roster"]:
    from salle.envs.skirmish.balance.roster import SkirmishRoster

    return SkirmishRoster


def _generated() -> Generated:
    from salle.envs.skirmish.generated import held_out, rules

    return Generated(rules.generate, held_out.NUMBERS, held_out.QUOTAS)


SKIRMISH = Family(
    Path(__file__).parent / "rules", "tavern", _game, _presenter, _playbook, _roster, _generated
)
