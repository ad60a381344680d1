"""A record of a player's games against itself, from which its habits are read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salle.agents.neural.policy import Policy
from salle.envs.batching import Batch
from salle.envs.playbook import Playbook
from salle.envs.records import Array, Bools, Floats, Ints
from salle.eval.design.ablation.paired_games import PairedGames, play
from salle.training.recipes.bans import BriefedPlayer, Handicap

NO_CHOICE = -1
_COLUMNS = ("game", "seat", "side", "decision", "action", "offered", "value")


@dataclass
class ObservedPlay:
    """A row for each decision, game by game and in order."""

    playbook: Playbook
    seed: int
    played: PairedGames
    game: Ints
    seat: Ints
    side: Ints
    decision: Ints
    action: Ints
    offered: Bools  # by action
    value: Floats  # the reward that the player expected for its side
    situations: dict[str, Bools]
    opposites: dict[str, str]
    follows: dict[str, Ints]  # for each rule of thumb: 1 if it agrees, 0 if not, -1 if it is silent

    @classmethod
    def of(cls, playbook: Playbook, policy: Policy, games: int, seed: int) -> "ObservedPlay":
        steps: list[tuple[Array, ...]] = []
        game = playbook.game

        def watch(batch: Batch, rows: Ints, actions: Ints) -> None:
            seen, masks = batch.observation[rows], batch.action_mask[rows]
            situations = [each.holds for each in playbook.situations(seen).values()]
            follows = [_follows(each, masks, actions) for each in playbook.ways(seen).values()]
            who = rows, batch.seat[rows], batch.side[rows]
            choice = game.decisions_of(seen), actions, masks != 0, policy.value_batch(seen, masks)
            steps.append((*who, *choice, np.stack(situations, 1), np.stack(follows, 1)))

        [played] = play(
            [Handicap(game)], BriefedPlayer(policy.network, game), range(games), seed, watch
        )
        columns = [np.concatenate(column) for column in zip(*steps, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        *facts, situations, follows = (column[order] for column in columns)
        blank = np.zeros((1, game.layout.size), np.float32)
        opposites = {name: each.opposite for name, each in playbook.situations(blank).items()}
        return cls(
            playbook,
            seed,
            played,
            **dict(zip(_COLUMNS, facts, strict=True)),
            situations=dict(zip(opposites, situations.T, strict=True)),
            opposites=opposites,
            follows=dict(zip(playbook.ways(blank), follows.T, strict=True)),
        )

    @property
    def games(self) -> int:
        return len(self.played.results)

    @cached_property
    def starts(self) -> Ints:
        """Game `g` has the rows from `starts[g]` up to `starts[g + 1]`."""
        return np.searchsorted(self.game, np.arange(self.games + 1))

    def actions_of(self, game: int) -> list[int]:
        return self.action[self.starts[game] : self.starts[game + 1]].tolist()  # type: ignore[no-any-return]

    @cached_property
    def previous(self) -> Ints:
        """The action of the same seat's last main decision in that game, or NO_CHOICE."""
        order = np.lexsort((self.seat, self.game))
        places = np.arange(len(order))
        is_main = np.isin(self.decision[order], self.playbook.main_decisions)
        last = np.roll(np.maximum.accumulate(np.where(is_main, places, NO_CHOICE)), 1)
        earlier = order[last]
        is_own = (self.game[earlier] == self.game[order]) & (self.seat[earlier] == self.seat[order])
        previous = np.empty_like(self.action)
        previous[order] = np.where(
            is_own & (last >= 0) & (places > 0), self.action[earlier], NO_CHOICE
        )
        return previous


def choice_by(scores: Floats, masks: Array) -> Ints:
    """The legal action that a rule of thumb scores highest, or NO_CHOICE."""
    legal = np.where(masks, scores, -np.inf)
    return np.where(legal.max(axis=1) > -np.inf, legal.argmax(axis=1), NO_CHOICE)


def _follows(scores: Floats, masks: Array, actions: Ints) -> Array:
    chosen = choice_by(scores, masks)
    return np.where(chosen == NO_CHOICE, NO_CHOICE, chosen == actions).astype(np.int8)
