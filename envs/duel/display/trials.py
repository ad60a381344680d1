"""What a choice can come to, found by playing it in a duel that fits the chooser's view."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from salle.envs.duel.game import Duel
from salle.envs.duel.terms import FIRST_CARD, NO_CARD, Happened, Move, Stage, Stream
from salle.envs.events import Event
from salle.envs.game import Observation
from salle.envs.position import Position

_DIE = 6


class Clash(NamedTuple):
    """One blow against one guard, with the highest cards that the deck can turn up."""

    damage: int  # to the one who guards, abilities included
    lands: bool
    is_parried: bool
    turns_the_tables: bool  # the one who guards has the initiative afterwards


class Shot(NamedTuple):
    bonus: int
    difficulty: int

    @property
    def odds(self) -> float:
        throws = [one + two for one in range(1, _DIE + 1) for two in range(1, _DIE + 1)]
        return sum(throw + self.bonus >= self.difficulty for throw in throws) / len(throws)


class Trials:
    """It is made from an observation alone, so nothing hidden can reach its answers."""

    def __init__(self, game: Duel, observation: Observation, seat: int):
        self._game, self._seat, self._foe = game, seat, 1 - seat
        self._world = Position(game, 0, record=True)
        state = self._world.state
        state["words"][:] = Position.sample(game, observation, 0).state["words"]
        state["lockstep"] = True  # so that no forced choice is played after the one on trial
        view = game.view(observation)
        highest = max(
            (*view.unseen, *view.discards, *view.known), key=lambda c: c.value, default=None
        )
        for pile in ("deck", "discards"):
            state[pile]["cards"] = highest.action - FIRST_CARD if highest else 0
        self._opening = state["words"].copy()

    def guarding(self, action: int, blow: int) -> Clash:
        """The chooser meets the foe's card on the table, were it this one."""
        self._restore(self._opening)
        self._world.state["fighters"]["table"][self._foe] = blow
        return self._clash(self._seat, action)

    def striking(self, action: int) -> Iterator[tuple[int, Clash]]:
        """The chooser's attack or stop-hit against each card that could meet it, and none."""
        self._restore(self._opening)
        state = self._world.state
        self._world.step(action, self._seat)
        state["board"]["stop_hit_spent"] = True
        laid = state["words"].copy()
        for guard in (*range(len(self._game.cards)), NO_CARD):
            self._restore(laid)
            hand = state["fighters"]["hand"][self._foe]
            hand["count"] = max(1, hand["count"]) * (guard != NO_CARD)
            hand["cards"][0] = max(0, guard)
            answer = Move.TAKE_THE_HIT if guard == NO_CARD else FIRST_CARD + guard
            if self._world.observe(self._foe)["action_mask"][answer]:
                yield guard, self._clash(self._foe, answer)

    def shooting(self) -> Shot:
        self._restore(self._opening)
        state = self._world.state
        state["fighters"]["declared"][self._foe] = Move.WAIT
        self._world.force(Stream.SHOT, 0, 0)
        self._world.step(Move.FIRE, self._seat)
        [shot] = [event for event in self._world.events if event.kind == Happened.SHOT]
        return Shot(shot.amount - 2, shot.detail)

    @property
    def may_stop_hit(self) -> bool:
        self._restore(self._opening)
        board = self._world.state["board"]
        return bool(board["stage"] == Stage.DEFEND and not board["stop_hit_spent"])

    def _restore(self, words: object) -> None:
        self._world.state["words"][:] = words
        self._world.events.clear()
        self._world.refresh()

    def _clash(self, guarder: int, action: int) -> Clash:
        self._world.step(action, guarder)
        events = list(takewhile(lambda e: e.kind != Happened.PASS_BEGINS, self._world.events))
        kinds = {event.kind for event in events}
        has_initiative = self._world.state["fighters"]["status"]["has_initiative"][guarder]
        return Clash(
            sum(event.amount for event in events if _wounds(event, guarder)),
            Happened.HIT in kinds,
            Happened.PARRY in kinds,
            bool(has_initiative) and Happened.CONTEST not in kinds,
        )


def _wounds(event: Event, seat: int) -> bool:
    return event.kind == Happened.WOUND and event.seat == seat
