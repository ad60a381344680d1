"""One game in progress: the handle that adapters, search and solvers hold."""

import copy
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from typing import Any, Self

import numpy as np

from salle.envs import events
from salle.envs.core import chance
from salle.envs.core.kernels import NOBODY, REFUSED, UNSETTLED, WAIT, Result, first_pending
from salle.envs.errors import IllegalActionError, InputError
from salle.envs.game import Observation, action_number
from salle.envs.records import zeros
from salle.envs.registry import GameSource, load_game


class Position:
    """One game in progress, hidden parts included, for search and analysis.

    Make one with `new`, `sample` or `openings`. The constructor gives a blank position, which
    cannot be played until `start` is called.

    Args:
        game: The rules, in any form that `load_game` takes.
        seed: The state's own seed, which `new` derives from the user's.
        lockstep: Whether to ask a seat that has a single legal action, so that the number of steps
            gives nothing away. Otherwise that action is played at once.
        record: Whether to keep `events`, which `transcript` needs.

    Attributes:
        seat: The index of the first seat that must act, or -1 once the game is over.
        events: What has happened so far, if it is being recorded.
    """

    def __init__(
        self, game: GameSource, seed: int, *, lockstep: bool = False, record: bool = False
    ):
        """A blank position. `new`, `sample` and `openings` make playable ones."""
        self.game = game = load_game(game)
        self.events: list[events.Event] = []
        self.seat = NOBODY  # the first seat that must act
        self._states = zeros(game.state_type)
        self._scratch = zeros(game.scratch_type)
        self._logs = zeros(events.Log)
        self._mask = np.zeros(len(game.action_names), np.int8)
        # By field name, since attribute access to a record takes microseconds.
        self._record = self._logs["enabled"] = record
        self._states["chance"]["seed"] = seed
        self._states["lockstep"] = lockstep

    @classmethod
    def new(
        cls, game: GameSource, seed: int | None = None, episode: int = 0, **options: bool
    ) -> "Position":
        """Start a game.

        Args:
            game: The rules, in any form that `load_game` takes.
            seed: The seed of its deal. None draws a fresh one.
            episode: Which of that seed's games to play, counted from 0.
            **options: The constructor's `lockstep` and `record`.

        Returns:
            The first decision of the game that row 0 of a batch plays with this seed and episode.

        Raises:
            InputError: The rules or the seed is not valid.
        """
        position = cls(game, chance.derive(chance.check_seed(seed), 0, episode), **options)
        position.start()
        return position

    @classmethod
    def sample(
        cls, game: GameSource, observation: Observation, seed: int | None = None
    ) -> "Position":
        """Make a position that fits an observation, with all that it hides dealt afresh.

        Args:
            game: The rules that the observation comes from.
            observation: A dict with "observation" and "action_mask".
            seed: The seed of the hidden parts and of later chance. None draws a fresh one.

        Returns:
            One of the positions that the observer might be in. It records no events.

        Raises:
            InputError: The observation has the wrong shape, or is of a game that is over.
        """
        position = cls(game, chance.derive(chance.check_seed(seed)))
        position.game.sample_state(position.game.split(observation)[0][0], position._states)
        position.refresh()
        return position

    @classmethod
    def openings(cls, game: GameSource) -> Iterator[tuple[Fraction, "Position"]]:
        """Yield every way that a game can start, as its exact probability and the position.

        Each order of the deal counts separately, so this is for small games only.
        """
        return cls(game, 0)._enumerate(Position.start)

    @property
    def state(self) -> Any:
        """The engine's record. Whoever edits it must keep it consistent, and call `refresh`."""
        return self._states[0]

    def refresh(self) -> None:
        """Work out `seat` again, after `state` has been edited."""
        self.seat = first_pending(self.state)

    @property
    def over(self) -> bool:
        """Whether the game has ended, by a result or by being cut off."""
        return self.seat == NOBODY

    @property
    def pending(self) -> list[int]:
        """All the seats that must act. They may do so in any order."""
        return np.flatnonzero(self._states["pending"][0]).tolist()

    @property
    def result(self) -> Result:
        """The engine's record of the outcome. Its `ending` is an index into `game.endings`."""
        return self.state.result  # type: ignore[no-any-return]

    @property
    def ending(self) -> int:
        """How the game ended, as an index into `game.endings`. It is 0 until then."""
        return int(self._states["result"]["ending"][0])

    @property
    def rewards(self) -> tuple[float, float]:
        """By side; 0 until the end."""
        reward = float(self._states["result"]["reward"][0])
        return reward, 0.0 - reward

    @property
    def side_of_seat(self) -> tuple[int, ...]:
        """As it is now, in a game where seats can change sides."""
        if not self.game.changes_sides:
            return self.game.side_of_seat
        turned = int(self._states["result"]["turned"][0])
        return tuple(side ^ turned >> seat & 1 for seat, side in enumerate(self.game.side_of_seat))

    @property
    def alive(self) -> list[bool]:
        """By seat, who has not been defeated."""
        standing = int(self.game.standing_in(self._states)[0])
        return [standing >> seat & 1 == 1 for seat in range(len(self.game.seats))]

    @property
    def truncated(self) -> bool:
        """Whether the game was cut off at its limit. That is a draw, and nothing follows it."""
        return bool(self._states["result"]["truncated"][0])

    def start(self) -> None:
        """Set up a blank position, and play on to its first decision."""
        self.game.kernels.start(self._states, self.game.rules, self._logs)
        self._drain()
        unplayed, told = self._states.tobytes(), len(self.events)
        self._act(NOBODY, WAIT)
        if self.over:  # nobody had a choice: stop at the first move, so that there is one to make
            self._states.view(np.uint8)[:] = np.frombuffer(unplayed, np.uint8)
            del self.events[told:]
            self.refresh()

    def observe(self, seat: int | str | None = None) -> Observation:
        """Show what one seat knows.

        Args:
            seat: Its index or name. By default it is the next seat to act.

        Returns:
            A dict of new arrays, "observation" and "action_mask".

        Raises:
            InputError: The seat is unknown, or none is named and the game is over.
        """
        game = self.game
        row, mask = np.empty(game.layout.size, np.float32), self._mask.copy()
        game.kernels.observe(self._states, game.rules, self._scratch, self._seat(seat), row, mask)
        return {"observation": row, "action_mask": mask}

    def step(self, action: int, seat: int | str | None = None) -> None:
        """Play an action, and carry the game on to its next decision.

        Args:
            action: The number of the action.
            seat: The index or name of a pending seat. By default it is the next to act.

        Raises:
            IllegalActionError: The action is not legal, the seat is not pending, or the game is
                over. Nothing is changed.
        """
        if self.seat == NOBODY:
            raise IllegalActionError("The game is over.")
        seat, number = self._seat(seat), action_number(action)
        if number is None or not (0 <= number < len(self._mask) and self._act(seat, number)):
            if seat not in self.pending:
                raise IllegalActionError(f"It is not the turn of {self.game.seats[seat]}.")
            mask = self.observe(seat)["action_mask"]
            raise self.game.refusal(self.game.seats[seat], action, mask)

    def force(self, stream: IntEnum, *outcomes: int) -> None:
        """Fix the next results of one stream of chance.

        Args:
            stream: A member of `Stream`, from the game's `terms` module.
            *outcomes: The results in order, each counted from 0. They wrap round, so -1 is the last
                one possible.

        Raises:
            InputError: More than 64 forced results would be waiting.
        """
        for outcome in outcomes:
            chance.force(self.state.chance, stream, outcome)

    def outcomes(
        self, action: int, seat: int | str | None = None
    ) -> Iterator[tuple[Fraction, "Position"]]:
        """List every way that chance can answer an action. This position is left as it is.

        Args:
            action: The number of the action.
            seat: The index or name of a pending seat. By default it is the next to act.

        Returns:
            An iterator of exact probabilities, each with the position that results.

        Raises:
            IllegalActionError: The action is not legal. It is raised when iteration starts.
        """
        return self._enumerate(lambda position: position.step(action, seat))

    def transcript(self, witnesses: Sequence[int] | None = None, start: int = 0) -> list[str]:
        """Tell the recorded events in words.

        Args:
            witnesses: The indices of the seats whose knowledge is told. By default it is all.
            start: The index in `events` to begin at.

        Returns:
            The lines of the story. There are none unless the position was made with `record`.
        """
        witnesses = range(len(self.game.seats)) if witnesses is None else witnesses
        lines = (self.game.describe(event, witnesses) for event in self.events[start:])
        return [line for line in lines if line]

    def copy(self) -> Self:
        """An independent copy. It has the same cards and dice to come."""
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "record": self._record,
            "events": self.events,
            "state": self._states.tobytes(),
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        Position.__init__(self, saved["game"], 0, record=saved["record"])
        self.events = saved["events"]
        self._states.view(np.uint8)[:] = np.frombuffer(saved["state"], np.uint8)
        self.refresh()

    def _seat(self, seat: int | str | None) -> int:
        if type(seat) is int and 0 <= seat < len(self.game.seats):
            return seat
        if seat is None and self.seat == NOBODY:
            raise InputError("The game is over, so name a seat.")
        return self.seat if seat is None else self.game.seat_index(seat)

    def _act(self, seat: int, action: int) -> bool:
        while True:
            following = self.game.kernels.act(
                self._states, self.game.rules, self._logs, seat, action, self._mask
            )
            if following == REFUSED:
                return False
            self._drain()
            if following != UNSETTLED:
                self.seat = following
                return True
            seat = NOBODY

    def _drain(self) -> None:
        if self._record:
            self.events += events.drain(self._logs[0])

    def _enumerate(
        self, play: Callable[["Position"], None]
    ) -> Iterator[tuple[Fraction, "Position"]]:
        """Play; at the first roll that was left to luck, force each outcome and play again."""
        trial = self.copy()
        chance_record = trial.state.chance
        chance_record.free_outcomes = 0
        play(trial)
        stream, outcomes = int(chance_record.free_stream), int(chance_record.free_outcomes)
        if outcomes == 0:
            yield Fraction(1), trial
        for outcome in range(outcomes):
            branch = self.copy()
            chance.force(branch.state.chance, stream, outcome)
            for probability, position in branch._enumerate(play):
                yield probability / outcomes, position
