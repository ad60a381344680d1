"""A record of a player's games against itself, from which its habits are read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salle.agents.neural.policy import Policy
from salle.envs.batching import Batch
from salle.envs.core.chance import derive
from salle.envs.playbook import Playbook, Story
from salle.envs.position import Position
from salle.envs.records import Array, Bools, Floats, Ints
from salle.eval.design.ablation.paired_games import PairedGames, play
from salle.eval.design.ablation.players import Player, Trained
from salle.eval.design.budget import WorkBudget
from salle.training.recipes.bans import Handicap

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
    def of(
        cls, playbook: Playbook, player: Player, games: int, seed: int, budget: WorkBudget
    ) -> "ObservedPlay":
        """Of a bot's games, only the choices are noted, and not what they went by."""
        steps: list[tuple[Array, ...]] = []
        game = playbook.game
        judge = Policy("player", game, player.network) if isinstance(player, Trained) else None

        def watch(batch: Batch, rows: Ints, actions: Ints) -> None:
            seen, masks = batch.observation[rows], batch.action_mask[rows]
            values, situations, follows = np.zeros(len(rows), np.float32), [], []
            if judge:
                values = judge.value_batch(seen, masks)
                situations = [each.holds for each in playbook.situations(seen).values()]
                follows = [_follows(each, masks, actions) for each in playbook.ways(seen).values()]
            who = rows, batch.seat[rows], batch.side[rows]
            choice = game.decisions_of(seen), actions, masks != 0, values
            reasons = (np.reshape(each, (len(each), len(rows))).T for each in (situations, follows))
            steps.append((*who, *choice, *reasons))

        [played] = play([Handicap(game)], player, range(games), seed, budget, watch)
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
            situations=dict(zip(opposites, situations.T, strict=bool(judge))),
            opposites=opposites,
            follows=dict(zip(playbook.ways(blank), follows.T, strict=bool(judge))),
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

    def story_of(self, game: int) -> Story:
        """The game played again, with its events."""
        position = Position(self.playbook.game, derive(self.seed, game, 0), record=True)
        position.start()
        yield position, position.events
        for action in self.actions_of(game):
            position.events = []
            position.step(action)
            yield position, position.events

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
