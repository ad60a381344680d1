"""A game that remembers how it went, round by round, and can go back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from salle.envs.core.chance import check_seed, derive
from salle.envs.display.presenter import (
    EVERYTHING,
    Outlook,
    Presenter,
    StoryLine,
    presenter_class,
    twin,
)
from salle.envs.events import Event
from salle.envs.game import Game
from salle.envs.position import Position


class Choice(NamedTuple):
    seat: int
    action: int


@dataclass
class Round:
    """Choices that were made together, none in the knowledge of another, and what came of them."""

    opening: Position
    first_decision: int
    first_event: int
    recollections: list[Any]  # each side's, at the opening
    choices: list[Choice] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def outlook(self, viewer: int) -> Outlook:
        recollection = None if viewer == EVERYTHING else self.recollections[viewer]
        return Outlook(self.opening, viewer, recollection)

    @property
    def moves(self) -> dict[int, list[int]]:
        """Each seat's actions."""
        moves: dict[int, list[int]] = {}
        for seat, action in self.choices:
            moves.setdefault(seat, []).append(action)
        return dict(sorted(moves.items()))


class Playthrough:
    """The first game of one row of a batch. The last of `rounds` is the one being played."""

    def __init__(self, game: Game, seed: int, row: int, players: Sequence[str]):
        self.game, self.seed, self.row = game, check_seed(seed), row
        self.presenter = presenter_class(game.family)(game, players)
        self.position = Position(game, derive(self.seed, row, 0), record=True)
        self.position.start()
        opening = twin(self.position)
        known = [self.presenter.recall(Outlook(opening, side), [], opening) for side in range(2)]
        self.rounds = [Round(opening, 0, len(self.position.events), known)]

    @property
    def decisions(self) -> int:
        return self.rounds[-1].first_decision + len(self.rounds[-1].choices)

    @property
    def choices(self) -> list[Choice]:
        return [choice for each in self.rounds for choice in each.choices]

    def waiting(self, side: int) -> list[int]:
        """The seats of a side that have a real choice to make."""
        position, sides = self.position, self.position.side_of_seat
        return [
            seat
            for seat in position.pending
            if sides[seat] == side
            and (seat == position.seat or position.observe(seat)["action_mask"].sum() > 1)
        ]

    def play(self, seat: int, action: int) -> None:
        """An illegal action raises, and changes nothing."""
        current, position = self.rounds[-1], self.position
        goes_on = choose(position, seat, action, self.presenter)
        current.choices.append(Choice(seat, action))
        if not goes_on:
            current.events = position.events[current.first_event :]
            known = [
                self.presenter.recall(current.outlook(side), current.events, position)
                for side in range(2)
            ]
            self.rounds.append(Round(twin(position), self.decisions, len(position.events), known))

    def rewind(self, decisions: int) -> None:
        """Go back to when only so many choices had been made."""
        while self.rounds[-1].first_decision > decisions:
            self.rounds.pop()
        current, events = self.rounds[-1], self.position.events
        kept = current.choices[: decisions - current.first_decision]
        current.choices, current.events = [], []
        self.position = twin(current.opening, record=True)
        self.position.events = events[: current.first_event]
        for choice in kept:
            self.play(*choice)

    def outlook(self, viewer: int) -> Outlook:
        return self.rounds[-1].outlook(viewer)._replace(position=self.position)

    def prologue(self, viewer: int) -> list[StoryLine]:
        first = self.rounds[0]
        events = self.position.events[: first.first_event]
        return self.presenter.tell(first.outlook(viewer), events, first.opening)

    def told(self, index: int, viewer: int) -> list[StoryLine]:
        """The story of one of the finished `rounds`."""
        played, following = self.rounds[index], self.rounds[index + 1]
        return self.presenter.tell(played.outlook(viewer), played.events, following.opening)


def choose(position: Position, seat: int, action: int, presenter: Presenter) -> bool:
    """Play a choice, and the rest of that move as far as it is forced. False if the round ends."""
    current = presenter.round_of(position)
    while True:
        position.step(action, seat)
        if current is None or position.over or presenter.round_of(position) != current:
            return False
        # The engine has played the forced choices of the first seat that must act, but no others.
        if seat == position.seat or seat not in position.pending:
            return True
        mask = position.observe(seat)["action_mask"]
        if mask.sum() > 1:
            return True
        action = int(mask.argmax())
