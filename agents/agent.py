"""What an agent is: something that turns a seat's observation into an action."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from salle.envs.core.chance import check_seed, unseeded_generator
from salle.envs.errors import InputError
from salle.envs.game import Game, Observation, action_number
from salle.envs.jit.decorators import kernel
from salle.envs.records import Array, Doubles, Floats, Ints, Mask

_NOTHING_TO_CHOOSE = "There is no action to choose: a mask is empty, or a weight is no number."

Attempt = tuple[Ints, dict[int, Exception]]  # actions, and by row the errors that stand for some


class Agent(ABC):
    """A player of one rule set. It is given observations and masks, and nothing else.

    `load` makes one. A subclass implements `_choose`, which takes the checked arguments of
    `act_batch`. One agent plays every seat of a side, in many games at once, so it should keep no
    memory between calls. To have one, give `load` a plain object with `initial_state` or `reset`.

    Args:
        name: What results call it.
        game: The rules, from `load_game`.
        seed: The seed of its own random choices. With None, each copy of it has its own luck.
    """

    thread_safe = False  # whether several threads may ask it at once, given their own luck

    def __init__(self, name: str, game: Game, seed: int | None = None):
        self.name = name
        self.game = game
        self._rng = None if seed is None else np.random.default_rng(check_seed(seed))

    def act(self, observation: Observation) -> int:
        """Choose an action for one observation.

        Args:
            observation: A dict with "observation" and "action_mask".

        Returns:
            The number of the action.

        Raises:
            InputError: The observation does not have the shape of this agent's rules.
        """
        return int(self.act_batch(*self.game.split(observation))[0])

    def act_batch(self, observations: Floats, masks: Mask, luck: Doubles | None = None) -> Ints:
        """Choose an action for each row.

        Args:
            observations: The observations, by row and column.
            masks: The action masks, by row and action.
            luck: A number in [0, 1) for each row, which stands in for the agent's own generator. It
                makes a row's action independent of the other rows.

        Returns:
            The number of an action for each row.

        Raises:
            InputError: The shapes do not fit each other, or do not fit this agent's rules.
        """
        observations, masks = self.game.check_rows(observations, masks)
        if luck is None:
            luck = (self._rng or unseeded_generator()).random(len(masks))
        luck = np.asarray(luck, float)
        if luck.shape != (len(masks),):
            raise InputError(f"Expected luck for {len(masks)} rows, not of shape {luck.shape}.")
        return self._choose(observations, masks, luck)

    def try_batch(self, observations: Floats, masks: Mask, luck: Doubles) -> Attempt:
        """Like `act_batch`, but an error or an illegal action costs only its own row.

        Returns:
            The actions, and a dict of errors by row. The action of a row that has an error means
            nothing.
        """

        def alone(row: int) -> int:
            only = slice(row, row + 1)
            (action,) = self.act_batch(observations[only], masks[only], luck[only])
            return legal_action(self, action, masks[row])

        try:
            actions = np.asarray(self.act_batch(observations, masks, luck))
            offered = masks[np.arange(len(masks)), actions]
            if actions.shape == luck.shape and offered.all() and (actions >= 0).all():
                return actions, {}
        except Exception:  # the rows that cause it will raise it again
            pass
        return row_by_row(alone, len(masks))

    def for_game(self, game: Game, seed: int | None = None) -> "Agent":
        """Make the same player for other rules of its game.

        A subclass whose constructor takes other arguments must override this.
        """
        return type(self)(self.name, game, seed)

    @abstractmethod
    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints: ...

    def __repr__(self) -> str:
        return f"<agent {self.name!r} for {self.game.name}>"


class MixedAgent(Agent):
    """An agent that can say how likely it is to play each action.

    The bots and policies are such agents, and `exact_exploitability` needs one. A subclass
    implements `_weights`, which gives each action of each row a weight: 0 if it is illegal, and
    otherwise in proportion to its probability. The arguments are those of `Agent`.
    """

    def probabilities(self, observation: Observation) -> Floats:
        """The probability of each action for one observation dict. Illegal actions have 0."""
        return np.asarray(self.probabilities_batch(*self.game.split(observation))[0])

    def probabilities_batch(self, observations: Floats, masks: Mask) -> Floats:
        """The probabilities by row and action, for arrays such as `act_batch` takes."""
        weights = self._weights(*self.game.check_rows(observations, masks))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        return sample(self._weights(observations, masks), luck)

    @abstractmethod
    def _weights(self, observations: Floats, masks: Mask) -> Array:
        """In proportion to the probabilities."""


class RandomAgent(MixedAgent):
    """Every legal action is as likely as any other."""

    thread_safe = True

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        return masks

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        return sample_evenly(masks, luck)


def legal_action(agent: Agent, answer: Any, mask: Mask) -> int:
    """The number of an action given by number, by name, or as a card or other part of a view."""
    game = agent.game
    if isinstance(answer, str) and answer in game.action_names:
        named = [action for action, name in enumerate(game.action_names) if name == answer]
        answer = max(named, key=lambda action: mask[action])
    action = getattr(answer, "action", answer)
    number = action_number(action)
    if number is None or not game.allows(number, mask):
        raise game.refusal(agent.name, action, mask)
    return number


def row_by_row(ask: Callable[[int], int], rows: int) -> Attempt:
    actions, errors = np.zeros(rows, np.int64), {}
    for row in range(rows):
        try:
            actions[row] = ask(row)
        except Exception as error:
            errors[row] = error
    return actions, errors


def sample(weights: Array, luck: Doubles) -> Ints:
    """An index for each row, in proportion to its weights. Never one whose weight is 0."""
    actions = np.empty(len(weights), np.int64)
    if not _sample(weights, luck, actions):
        raise InputError(_NOTHING_TO_CHOOSE)
    return actions


def sample_evenly(masks: Mask, luck: Doubles) -> Ints:
    actions, legal = np.empty(len(masks), np.int64), np.empty(masks.shape[1], np.int64)
    if not _sample_evenly(masks, luck, legal, actions):
        raise InputError(_NOTHING_TO_CHOOSE)
    return actions


@kernel
def _sample(weights: Array, luck: Doubles, actions: Ints) -> bool:
    for index in range(len(weights)):
        row = weights[index]
        total = row[0] * 0
        for action in range(len(row)):
            total += row[action]
        if not (total > 0 and 0 <= luck[index] < 1):
            return False
        # Counting the running sums that fall short has no branch for the processor to mispredict.
        threshold = luck[index] * total
        reached, chosen = row[0] * 0, 0
        for action in range(len(row) - 1):
            reached += row[action]
            chosen += reached <= threshold
        actions[index] = chosen
    return True


@kernel
def _sample_evenly(masks: Mask, luck: Doubles, legal: Ints, actions: Ints) -> bool:
    """What `_sample` gives for weights of 0 and 1, in one pass."""
    for index in range(len(masks)):
        count = np.uint64(0)
        for action in range(masks.shape[1]):
            legal[count] = action
            count += np.uint64(masks[index, action])
        if not (count > 0 and 0 <= luck[index] < 1):
            return False
        actions[index] = legal[int(luck[index] * count)]
    return True
