"""Many games, in each of which every agent that has a choice acts in the same step."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from salle.envs.core.kernels import NOBODY
from salle.envs.core.row_kernels import first_refused
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.many_games import ManyGames, Workspace, whole_numbers
from salle.envs.records import Bools, Floats, Ints
from salle.envs.shaping import Shaping

MAX_THREADS = 256


class Vector(ManyGames):
    """Many games of one rule set, with arrays by game and agent. `vector` makes one.

    In every step, someone in each game has a choice. An agent that has none is not `acting`: its
    observation is all zeros, and it can only wait, which is action 0.

    A finished game is replaced at once, so when a game is `done`, the other arrays but `reward` and
    `results` already belong to the next. Each step rewrites `observation`, `action_mask`, `acting`
    and `results` in place, so copy whatever you keep. The other arrays are new at each reading.

    Args:
        game: The rules, from `load_game`.
        size: The number of games.
        seed: The seed of all the deals, which are those of a `Batch` with that seed.
        threads: How many threads share a step.
        shaping: The weight of a potential-based reward for injuries and objectives.
        gamma: The discount that the shaping assumes for each step.
        flag_truncation: Whether a game that is cut off counts as `truncated`, not `terminated`.
        dtype: The type of `observation`: float32 or float16.

    Attributes:
        observation: What each acting agent knows, by game, agent and column.
        action_mask: 1 for each action that it may play, as int8, by game, agent and action.
        acting: Whether it has a choice in this step, by game and agent.
        results: A record of each game's latest step, as in a `Batch`. Its `reward` is the first
            side's, and is never shaped.

    Raises:
        InputError: An option is not valid.
    """

    _BUFFERS = ("observation", "action_mask", "acting", "results")

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None = None,
        *,
        threads: int = 1,
        shaping: float = 0.0,
        gamma: float = 1.0,
        flag_truncation: bool = False,
        dtype: DTypeLike = np.float32,
    ):
        super().__init__(game, size, seed, 0, flag_truncation, dtype)
        if not (isinstance(threads, int | np.integer) and 1 <= threads <= MAX_THREADS):
            raise InputError(f"threads is a whole number from 1 to {MAX_THREADS}, not {threads!r}.")
        self._shares = [
            (int(rows[0]), int(rows[-1]) + 1, Workspace.of(game))
            for rows in np.array_split(self._all_rows, min(threads, size))
        ]
        self._shaping = Shaping(game, shaping, gamma)
        self._asked = np.zeros((size, len(game.seats)), bool)  # `acting`, where nobody edits it
        self._shaped = np.zeros(self._asked.shape, np.float32)
        if seed is not None:
            self._deal()

    @property
    def alive(self) -> Bools:
        """Whether each agent is undefeated, by game and agent."""
        standing = self.game.standing_in(self._dealt_states())
        return np.asarray(standing[:, None] >> np.arange(len(self.game.seats)) & 1, bool)

    @property
    def side(self) -> Ints:
        """The side that each agent is on now, by game and agent."""
        return self.game.sides_in(self._dealt_states()["result"])

    @property
    def state(self) -> Floats:
        """The true position of each game, for a critic. `game.state_layout` names its columns."""
        return self.game.compact(self._dealt_states())

    @property
    def reward(self) -> Floats:
        """The reward of the latest step, by game and agent. Unshaped, it is 0 until a game ends."""
        signs = (1 - 2 * self.game.sides_in(self.results)).astype(np.float32)
        return np.asarray(signs * self.results["reward"][:, None] + self._shaped)

    def step(self, actions: Any) -> None:
        """Play an action for every agent of every game.

        Args:
            actions: Whole numbers, by game and agent. An agent that is not acting gives 0.

        Raises:
            IllegalActionError: An action is not legal. None of them is played.
            InputError: The actions have the wrong shape or type.
        """
        actions, shape = whole_numbers("actions", actions), self._asked.shape
        if actions.shape != shape:
            raise InputError(
                f"Expected actions by game and agent, of shape {shape}, not {actions.shape}."
            )
        self._dealt_states()
        refused = first_refused(self._offered, actions.reshape(-1))
        if refused != NOBODY:
            row, seat = divmod(refused, shape[1])
            who = f"In game {row}, {self.game.seats[seat]}"
            raise self.game.refusal(who, int(actions[row, seat]), self._offered[refused])
        self._play(actions)
        if self._shaping:
            self._shaped = self._shaping.rewards(self._states, self.done)

    def final_state(self, rows: Any) -> Floats:
        """Give the `state` at the end of the game that last finished in each of some rows.

        Args:
            rows: The rows, in rising order.

        Raises:
            InputError: A row is out of range, or has not finished a game.
        """
        rows = self._check_rows(rows)
        self._require_finished(rows)
        return self.game.compact(self._finals[rows])

    def _dealt_states(self) -> Any:
        _ = self.results  # reading it deals, if that is still to do
        return self._states

    def _deal(self) -> None:
        self._make_buffers(*self._asked.shape)
        self.acting: Bools = self._asked.copy()
        self._forms = self._buffer_forms()
        self._play(np.zeros(self._asked.shape, np.int64))
        if self._shaping:
            self._shaping.begin(self._states)

    def _play(self, actions: Ints) -> None:
        def play(first: int, stop: int, workspace: Workspace) -> None:
            arguments = self._arguments(workspace)
            self.game.row_kernels.step_teams(*arguments, first, stop, actions, self._asked)

        self._prepare()
        own, *others = self._shares
        helpers = [_helpers(os.getpid()).submit(play, *share) for share in others]
        try:
            play(*own)
        finally:
            for helper in helpers:
                helper.result()
            self.acting[:] = self._asked


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """A pool for each process, since threads do not survive a fork. It starts them as needed."""
    return ThreadPoolExecutor(MAX_THREADS, "salle-vector")
