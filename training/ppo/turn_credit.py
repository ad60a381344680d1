"""Credit that follows the turn, for games in which everyone declares at once.

A turn's value is the mean of what all its seats expected as it began. That is steadier than any one
seat's guess, takes in what each of them can see, and goes on when a seat falls. Every decision in a
turn is credited with how the value moved afterwards, for its side.

Most of that movement is the dice. The engine tallies their luck, and a least-squares fit says what
each tally is worth. Luck averages 0 whatever is chosen, so taking it off leaves the same expected
advantage with far less noise.
"""

import numpy as np

from salle.envs.batching import Batch
from salle.envs.jit.decorators import kernel
from salle.envs.records import Doubles, Floats, Ints
from salle.training.ppo.credit import FINAL, OPEN, Credit, Judgement

_LEAST_SWING = 0.05  # of luck's worth in a game that seems decided, against that in an even one
_MEMORY = 0.9  # of the fit, from one round to the next
_RIDGE = 0.05  # so that a tally that has hardly moved is given no worth


class TurnCredit(Credit):
    """An outlook is a value for the first side, followed by the luck that has gone into it."""

    def __init__(self, games: Batch, capacity: int, turn_column: int):
        self._games, self._turn_column = games, turn_column
        self._tallies = np.zeros_like(games._fortune(), np.float64)
        rows, width = len(games), 1 + self._tallies.shape[1]
        self._luck = np.zeros_like(self._tallies)  # the tallies, by how much could still swing
        self._products = np.zeros((width, width))  # of the outlooks' changes, for the fit
        self._latest = np.full(rows, OPEN)  # by row: its present turn,
        self._turn_number = np.zeros(rows)  # the number that the game gives it,
        self._has_spoken = np.zeros((rows, len(games.game.seats)), bool)  # and who has decided
        self._size = self._turns = 0
        self._turn_of = np.zeros(capacity, np.int64)  # by decision
        self._signs = np.zeros(capacity)
        self._luck_before = np.zeros((capacity, width - 1))
        self._successors = np.zeros(capacity + rows, np.int64)  # by turn
        self._speakers = np.ones(capacity + rows)
        self._outlook_sums, self._endings = np.zeros((2, capacity + rows, width))

    def note_decisions(self, rows: Ints, values: Floats) -> None:
        numbers = self._games.observation[rows, self._turn_column]
        self._open_turns(rows[(self._latest[rows] == OPEN) | (self._turn_number[rows] != numbers)])
        self._turn_number[rows] = numbers
        turns, signs = self._latest[rows], 1 - 2 * self._games.side[rows]
        new = slice(self._size, self._size + len(rows))
        self._turn_of[new], self._signs[new] = turns, signs
        self._luck_before[new], self._size = self._luck[rows], new.stop
        # A seat's later values know its own order, whose effect they would hide.
        is_first = ~self._has_spoken[rows, self._games.seat[rows]]
        self._has_spoken[rows, self._games.seat[rows]] = True
        outlooks = np.column_stack([signs * values, self._luck_before[new]])
        self._outlook_sums[turns[is_first]] += outlooks[is_first]
        self._speakers[turns[is_first]] += 1

    def note_step(self) -> None:
        games, turns = self._games, self._latest
        values = np.where(turns == OPEN, 0, self._outlook_sums[turns, 0] / self._speakers[turns])
        swing = np.maximum(_LEAST_SWING, 1 - values**2)
        tallies, done = games._fortune(), games.done
        self._luck += swing[:, None] * (tallies - self._tallies)
        self._tallies[:] = tallies
        if done.any():
            rows = np.flatnonzero(done & (turns != OPEN))
            self._successors[turns[rows]] = FINAL
            self._endings[turns[rows]] = np.column_stack([games.reward[rows, 0], self._luck[rows]])
            self._latest[done], self._luck[done], self._tallies[done] = OPEN, 0, 0

    def judge(self, gae_lambda: float) -> Judgement:
        successors = self._successors[: self._turns]
        outlooks = self._outlook_sums[: self._turns] / self._speakers[: self._turns, None]
        outcomes = outlooks.copy()
        _look_ahead(successors, outlooks, self._endings, gae_lambda, outcomes)
        changes = outcomes - outlooks
        worths = self._worths_of_luck(changes)
        turns, signs = self._turn_of[: self._size], self._signs[: self._size]
        advantages = signs * (changes[:, 0] - changes[:, 1:] @ worths)[turns]
        luck_after = outcomes[turns, 1:] - self._luck_before[: self._size]
        returns = signs * (outcomes[turns, 0] - luck_after @ worths)
        judged = np.flatnonzero(successors[turns] != OPEN)
        return Judgement(judged, advantages.astype(np.float32), returns.astype(np.float32))

    def keep_open_decisions(self, most: int) -> Ints:
        kept = np.flatnonzero(self._successors[self._turn_of[: self._size]] == OPEN)[-most:]
        is_running = self._latest != OPEN
        turns = self._latest[is_running]
        renumbered = np.zeros(self._turns, np.int64)
        self._size, self._turns = len(kept), len(turns)
        renumbered[turns] = self._latest[is_running] = np.arange(self._turns)
        for by_turn in (self._successors, self._speakers, self._outlook_sums):
            by_turn[: self._turns] = by_turn[turns]
        self._turn_of[: self._size] = renumbered[self._turn_of[kept]]
        for by_decision in (self._signs, self._luck_before):
            by_decision[: self._size] = by_decision[kept]
        return kept

    def _open_turns(self, rows: Ints) -> None:
        new, previous = self._turns + np.arange(len(rows)), self._latest[rows]
        self._successors[previous[previous != OPEN]] = new[previous != OPEN]
        self._latest[rows], self._successors[new], self._has_spoken[rows] = new, OPEN, False
        self._outlook_sums[new] = self._speakers[new] = 0
        self._turns += len(rows)

    def _worths_of_luck(self, changes: Doubles) -> Doubles:
        products = self._products = _MEMORY * self._products + changes.T @ changes
        ridge = _RIDGE * np.eye(len(products) - 1)
        return np.linalg.solve(products[1:, 1:] + ridge, products[1:, 0])  # type: ignore[return-value]


@kernel
def _look_ahead(
    successors: Ints, outlooks: Doubles, endings: Doubles, gae_lambda: float, outcomes: Doubles
) -> None:
    """Each turn's outcome is a mix of the later outlooks. An open turn's is its own outlook."""
    for turn in range(len(successors) - 1, -1, -1):
        following = successors[turn]
        for part in range(outlooks.shape[1]):
            if following == FINAL:
                outcomes[turn, part] = endings[turn, part]
            elif following != OPEN:
                near, far = outlooks[following, part], outcomes[following, part]
                outcomes[turn, part] = near + gae_lambda * (far - near)
