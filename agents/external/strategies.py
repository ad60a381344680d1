"""Users' strategies in plain Python: functions of a view, and objects that give probabilities."""

import inspect
import math
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from salle.agents.agent import Attempt, MixedAgent, legal_action, sample
from salle.agents.external.outside_agent import OutsideAgent, has_method
from salle.envs.errors import IllegalActionError
from salle.envs.game import Game, Observation
from salle.envs.records import Array, Doubles, Floats, Ints, Mask

_NEGLIGIBLE = 1e-6  # a softmax can leave this much on a masked action


class Strategy(OutsideAgent):
    """A function from a view to an action, or to a dict of actions and their weights.

    While it runs, `random` and `numpy.random` are seeded from the decision's luck. So it can use
    them freely, and a seed still gives the same games in any order and at any batch size.
    """

    def __init__(self, name: str, game: Game, player: Any, seed: int | None = None):
        super().__init__(name, game, player, seed)
        self._takes_view = only_parameter(player) not in ("observation", "obs")

    def try_batch(self, observations: Floats, masks: Mask, luck: Doubles) -> Attempt:
        with _borrowed_generators():
            return super().try_batch(observations, masks, luck)

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        with _borrowed_generators():
            return super()._choose(observations, masks, luck)

    def _ask(self, row: Floats, mask: Mask, luck: float) -> int:
        bits = int(luck * 2**53)
        random.seed(bits)
        np.random.seed(bits % 2**32)
        answer = self._player(_shown(self.game, row, mask, self._takes_view))
        if isinstance(answer, Mapping):
            return _drawn(_weights_of(self, answer, mask), luck)
        # True and False would pass for the first two actions, but come from a slip.
        return legal_action(self, str(answer) if isinstance(answer, bool) else answer, mask)


class MixedOutsideAgent(OutsideAgent, MixedAgent):
    """An object with `probabilities`. It plays by its own `act` or `act_batch` if it has one."""

    def __init__(self, name: str, game: Game, player: Any, seed: int | None = None):
        super().__init__(name, game, player, seed)
        self._takes_view = only_parameter(player.probabilities) == "view"

    def _ask(self, row: Floats, mask: Mask, luck: float) -> int:
        if has_method(self._player, "act"):
            return super()._ask(row, mask, luck)
        return _drawn(self._row_weights(row, mask), luck)

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        return np.reshape(list(map(self._row_weights, observations, masks)), masks.shape)

    def _row_weights(self, row: Floats, mask: Mask) -> Doubles:
        answer = self._player.probabilities(_shown(self.game, row, mask, self._takes_view))
        return _weights_of(self, answer, mask)


def only_parameter(function: Any) -> str | None:
    """What a function calls its argument; None for anything that cannot be called with one."""
    try:
        return next(iter(inspect.signature(function).bind(None).arguments))
    except ValueError:  # compiled, with no signature to read
        return ""
    except TypeError:
        return None


def _shown(game: Game, row: Floats, mask: Mask, as_view: bool) -> Any:
    observation: Observation = {"observation": row.copy(), "action_mask": mask.copy()}
    return game.view(observation) if as_view else observation


def _weights_of(agent: OutsideAgent, answer: Any, mask: Mask) -> Doubles:
    """From a number for every action, or from a dict of some actions and their weights."""
    if not isinstance(answer, Mapping):
        if np.shape(answer) != mask.shape:
            raise IllegalActionError(
                f"{agent.name} must give a dict of probabilities, or one for each of the "
                f"{len(mask)} actions, but their shape is {np.shape(answer)}."
            )
        numbers = enumerate(np.asarray(answer).tolist())
        answer = {at: p for at, p in numbers if mask[at] or not 0 <= p <= _NEGLIGIBLE}
    weights = np.zeros(len(mask))
    for choice, weight in answer.items():
        if not (isinstance(weight, Real | np.bool_) and 0 <= float(weight) < math.inf):
            raise IllegalActionError(f"{agent.name} gave {choice} a probability of {weight!r}.")
        if weight:
            weights[legal_action(agent, choice, mask)] += float(weight)
    if not weights.any():
        raise IllegalActionError(f"{agent.name} gave no legal action a probability above 0.")
    return weights


def _drawn(weights: Doubles, luck: float) -> int:
    return int(sample(weights[None], np.array([luck]))[0])


@contextmanager
def _borrowed_generators() -> Iterator[None]:
    plain, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numpys)
