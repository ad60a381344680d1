"""Playing one build against another, with the same player on both sides."""

import json

import numpy as np

from salle.agents.agent import Agent
from salle.agents.arena import play_pairs
from salle.agents.loading import load
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Array
from salle.envs.registry import FAMILIES
from salle.envs.roster import Build, Roster

_KEPT = 12  # meetings, each with its player and that one's working memory


class Ring:
    def __init__(self, game: Game, player: Agent):
        self.roster, self.player = roster_of(game), player
        self._players: dict[str, Agent] = {}

    def play(self, build: Build, rival: Build, pairs: int, seed: int, first_pair: int = 0) -> Array:
        """As from `play_pairs`: in column `s`, the build is on side `s`."""
        columns = []
        for side, two in enumerate(((build, rival), (rival, build))):
            player = self._player_for(*two)
            played = play_pairs(
                player.game, (player, player), pairs, seed, first_pair=first_pair, sides=[side]
            )
            columns.append(played[:, side])
        return np.stack(columns, axis=1)

    def _player_for(self, first: Build, second: Build) -> Agent:
        key = json.dumps([first, second])
        if key not in self._players:
            if len(self._players) == _KEPT:
                del self._players[next(iter(self._players))]
            self._players[key] = load(self.player, self.roster.meeting(first, second))
        return self._players[key]


def roster_of(game: Game) -> Roster:
    return FAMILIES[game.family].roster()(game)


def meetings_of(roster: Roster) -> list[Game]:
    """Each two builds, both ways round. One that cannot be played is refused by name."""
    games = []
    for name, build in roster.builds.items():
        for other, rival in roster.builds.items():
            try:
                games += [roster.meeting(build, rival)] if name != other else []
            except InputError as error:
                raise InputError(f"The build '{name}' cannot meet '{other}': {error}") from None
    return games


def require_builds(roster: Roster, purpose: str) -> None:
    if len(roster.builds) < 2:
        raise InputError(
            f"{purpose} needs at least two entries of [builds], and {roster.game.name} has "
            f"{len(roster.builds)}. 'salle rules duel:schools' prints an example."
        )
