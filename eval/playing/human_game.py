"""One game between a person and an agent."""

import secrets
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from salle.agents.agent import Agent, MixedAgent
from salle.envs.display.playthrough import Choice, Playthrough, Round
from salle.envs.display.presenter import YOU, Json
from salle.envs.errors import IllegalActionError, InputError, RunError
from salle.envs.memories import Memories
from salle.eval.playing.confirming import confirmation, orders_in
from salle.eval.playing.hints import HINTED_MOVES, Leanings
from salle.eval.playing.review import costliest_moves
from salle.eval.replays.recording import record_replay
from salle.eval.replays.win_estimate import scores_at, stacked

if TYPE_CHECKING:
    from salle.agents.neural.policy import Policy


class StaleMoveError(InputError):
    """A command was meant for an earlier position. The game is as it was before."""


class _Held(NamedTuple):
    """The choices that would set a turn going, and all of its orders in words."""

    choices: list[Choice]
    memories: Memories
    orders: list[Json]


class HumanGame:
    """One game between a person and an agent, which a `Session` makes.

    Until the game is over, nothing that it returns goes beyond what the person's side knows, except
    for `replay_so_far`. The opponent makes its secret choices first, so the person's last one
    settles a round.

    Args:
        opponent: The agent to play against, which also supplies the rules.
        side: The index of the person's side.
        seed: The seed of the deal.
        row: Which row of a batch with that seed the deal comes from.
        adviser: The agent that gives hints, and plays the moves that are delegated to it.
        judge: The policy that estimates scores for hints, the review and the replay.
        confirms: Whether a skirmish's turn waits, once it has all its orders, for `move([])`.

    Attributes:
        stamp: A token that changes with the position. It is random, since a count of the moves
            would tell how many the opponent has made.

    Raises:
        RunError: The opponent failed to make its first move.
    """

    def __init__(
        self,
        opponent: Agent,
        side: int,
        seed: int,
        row: int,
        adviser: Agent,
        judge: "Policy",
        confirms: bool = False,
    ):
        self.opponent, self.side, self._adviser, self._judge = opponent, side, adviser, judge
        self.players = (opponent.name, YOU) if side else (YOU, opponent.name)
        self.played = Playthrough(opponent.game, seed, row, self.players)
        self.presenter = self.played.presenter
        self.stamp = secrets.token_hex(8)
        self._setting = self.presenter.setting()
        self._rng = np.random.default_rng([seed, row])
        self._story, self._first_new, self._rounds_told = self.played.prologue(side), 0, 0
        self._undo: list[tuple[int, int]] = []  # decisions made, and the seat that was being asked
        self._memories = Memories()
        self._seat, self._waiting = 0, list[int]()
        self._confirms = confirms
        self._count: int | None = None  # how many of a group the odds are for, if not all
        self._held: _Held | None = None
        self._command(lambda: None)
        self._first_new, self.has_moved = 0, False

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self.played.position.over

    @property
    def score(self) -> float | None:
        """The person's score from 0 to 1, or None until the game is over."""
        return (self.played.position.rewards[self.side] + 1) / 2 if self.over else None

    def state(self) -> Json:
        """The scene, the story so far and the "question" to answer, which is None at the end."""
        return {
            "stamp": self.stamp,
            "side": self.side,
            "opponent": self.opponent.name,
            "setting": self._setting,
            "scene": self.presenter.scene(self.played.outlook(self.side)),
            "story": list(self._story),
            "first_new": self._first_new,
            "question": None if self.over else self._question(),
            "score": self.score,
        }

    def check_stamp(self, stamp: str) -> None:
        """Raise `StaleMoveError` unless this is the stamp of the present position."""
        if stamp != self.stamp:
            raise StaleMoveError("The game has moved on since then, so nothing was played.")

    def move(self, actions: Sequence[int], count: int = 1) -> None:
        """Make choices for the seat being asked, and let the opponent reply.

        Args:
            actions: The "actions" of one of the question's options, or any legal run of choices.
                They are empty to confirm a turn.
            count: How many characters get the order: this one, and `count` - 1 of its fellows.

        Raises:
            IllegalActionError: A choice is not on offer, or the game is over.
            InputError: The count is out of range.
            RunError: The opponent failed to choose. After any error the game is as it was.
        """
        if self._held and not actions:
            self._command(partial(self._release, self._held), is_confirmed=True)
            return
        seat = self._asked()
        fellows = self._fellows_among(count)
        if not actions:
            raise IllegalActionError("No choice was made.")
        for at, action in enumerate(actions):
            asked = self.presenter.next_choice(self.played.position, seat, actions[:at])
            if asked is None or not self.played.game.allows(action, asked["action_mask"]):
                raise IllegalActionError("That choice is not on offer, so nothing was played.")
        self._command(lambda: self._order(seat, fellows, actions))

    def gather(self, count: int) -> None:
        """Have the question give the odds for so many of a group. At first they are for all."""
        self._asked()
        self._fellows_among(count)
        self._count, self.stamp = count, secrets.token_hex(8)

    def select(self, seat: int) -> None:
        """Turn to another of the seats that have yet to choose."""
        if self._held or seat not in self._waiting:
            raise InputError("That character has no choice to make now.")
        self._seat, self._count, self.stamp = seat, None, secrets.token_hex(8)

    def undo(self) -> None:
        """Take back a choice, as long as nothing has come of it."""
        if self._held:
            self._held = None
            self.select(self._seat)
            return
        if not self._undo:
            raise InputError("There is nothing to take back.")
        decisions, seat = self._undo.pop()
        self.played.rewind(decisions)
        self._waiting = self.played.waiting(self.side)
        self.select(seat)

    def delegate(self) -> None:
        """Let the adviser make the choices that remain in this round."""

        def advise() -> None:
            current = self.played.rounds[-1]
            while self.played.rounds[-1] is current and self.played.waiting(self.side):
                self._let_choose(self._adviser, self.side)

        self._asked()
        self._command(advise)

    def hint(self) -> Json:
        """The adviser's likeliest moves, and the judge's estimate of the person's score."""
        position, seat = self.played.position, self._asked()
        leanings = Leanings(self._adviser, self.presenter, position, seat)
        is_mixed = isinstance(self._adviser, MixedAgent)
        moves = [
            {
                "actions": list(move),
                "text": self.presenter.move_in_words(position, seat, move),
                "probability": leanings.chance_of(move) if is_mixed else None,
            }
            for move in leanings.favourites(HINTED_MOVES)
        ]
        options = self._question()["options"] if is_mixed else []
        return {
            "stamp": self.stamp,
            "adviser": self._adviser.name,
            "score": float(scores_at(self._judge, [position.observe(seat)])[0]),
            "moves": moves,
            "probabilities": [leanings.chance_of(option["actions"]) for option in options],
        }

    @cached_property
    def review(self) -> list[Json]:
        """The person's costliest moves, five at most. Before the end it is an `InputError`."""
        self.require_end()
        return costliest_moves(self.played, self.side, self._adviser, self._judge)

    @cached_property
    def replay(self) -> Json:
        """The finished game as a replay. Before the end it is an `InputError`."""
        self.require_end()
        return self.replay_so_far()

    def replay_so_far(self) -> Json:
        """This shows everything, so it is only for a game that will not go on."""
        played, choices = self.played, self.played.choices
        return record_replay(
            played.game,
            played.seed,
            [choice.action for choice in choices],
            row=played.row,
            players=self.players,
            judge=self._judge,
            seats=[choice.seat for choice in choices],
        )

    def require_end(self) -> None:
        if not self.over:
            raise InputError("That would show hidden things, so it waits until the game is over.")

    def _asked(self) -> int:
        if self.over:
            raise IllegalActionError("The game is over.")
        if self._held:
            raise IllegalActionError("Everyone has an order. Play the turn, or go back.")
        return self._seat

    def _fellows(self) -> list[int]:
        fellows = self.presenter.fellows(self.played.position, self._seat)
        return [seat for seat in fellows if seat in self._waiting]

    def _fellows_among(self, count: int) -> list[int]:
        fellows = self._fellows()
        if not 1 <= count <= len(fellows) + 1:
            raise InputError(f"That order can go to from 1 to {len(fellows) + 1}, not {count}.")
        return fellows[: count - 1]

    def _question(self) -> Json:
        if self._held:
            return confirmation(self._held.orders) | {"seat": self._seat}
        fellows = self._fellows()
        count = self._count or len(fellows) + 1
        outlook = self.played.outlook(self.side)
        return {
            **self.presenter.question(outlook, self._seat, fellows[: count - 1]),
            "seat": self._seat,
            "fellows": fellows,
            "count": count,
            "waiting": [[seat, self.presenter.name_of(seat)] for seat in self._waiting],
            "can_undo": bool(self._undo),
            "orders": [],
        }

    def _order(self, seat: int, fellows: list[int], actions: Sequence[int]) -> None:
        """A fellow who cannot follow suit drops out, and is asked by itself later."""
        played = self.played
        for action in actions:
            for fellow in list(fellows):
                own = self.presenter.counterpart(played.position, seat, action, fellow)
                try:
                    played.play(fellow, own)
                except IllegalActionError:
                    fellows.remove(fellow)
            played.play(seat, action)

    def _release(self, held: _Held) -> None:
        self._memories = held.memories
        for choice in held.choices:
            self.played.play(*choice)

    def _hold(self, finished: Round, decisions: int, memories: Memories) -> None:
        """Go back to just before the turn was played. Nothing of how it went has been shown."""
        choices = finished.choices[decisions - finished.first_decision :]
        orders = orders_in(finished, self.side, self.presenter)
        self._held, self._memories = _Held(choices, self._memories, orders), memories
        self.played.rewind(decisions)
        self.stamp, self.has_moved = secrets.token_hex(8), True

    def _command(self, deed: Callable[[], None], is_confirmed: bool = False) -> None:
        """Do it, and let the opponent reply. If anything fails, the game is as it was."""
        played, before, rounds = self.played, self.played.decisions, len(self.played.rounds)
        memories = self._memories.copy()
        try:
            deed()
            current = played.rounds[rounds - 1]
            is_whole = len(played.rounds) > rounds and self._confirms and not is_confirmed
            if is_whole and self.presenter.orders_to_confirm(current.opening):
                self._hold(current, before, memories)
                return
            while not self.over and played.waiting(1 - self.side):
                self._let_choose(self.opponent, 1 - self.side)
        except BaseException:
            played.rewind(before)
            self._memories = memories
            raise
        self._held = self._count = None
        is_same_round = len(played.rounds) == rounds and bool(self._waiting)
        self._undo = [*self._undo, (before, self._seat)] if is_same_round else []
        self._waiting = played.waiting(self.side)
        if self._waiting and not (is_same_round and self._seat in self._waiting):
            self._seat = self._waiting[0]
        self._tell_news()
        self.stamp, self.has_moved = secrets.token_hex(8), True

    def _let_choose(self, agent: Agent, side: int) -> None:
        """One choice for each waiting seat of a side, all asked at once."""
        seats = self.played.waiting(side)
        seen = stacked([self.played.position.observe(seat) for seat in seats])
        player = self._memories.of(agent, [0] * len(seats), seats)
        actions, errors = player.try_batch(*seen, self._rng.random(len(seats)))
        for error in errors.values():
            # Its message may list the legal actions, which would show a hidden hand.
            reason = f"{agent.name} failed to choose ({type(error).__name__}). Nothing was played."
            raise RunError(reason) from error
        for seat, action in zip(seats, actions.tolist(), strict=True):
            self.played.play(seat, action)

    def _tell_news(self) -> None:
        finished = range(self._rounds_told, len(self.played.rounds) - 1)
        self._rounds_told += len(finished)
        if news := [line for each in finished for line in self.played.told(each, self.side)]:
            self._first_new = len(self._story)
            self._story += news
