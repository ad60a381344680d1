"""A user's torch module, behind what the trainer and a policy need of a network."""

import copy
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from salle.agents.advisor import Advisor
from salle.agents.external.user_objects import import_object
from salle.agents.neural.features import FeatureExtractor, Features, feature_extractor_for
from salle.agents.neural.network import Forward
from salle.envs.batching import Batch
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Floats

NetworkSource = nn.Module | Callable[[Game], nn.Module] | str

_TRIAL_ROWS = 3
_VALUE_SHAPES: list[Any] = [[(_TRIAL_ROWS,)], [(_TRIAL_ROWS, 1)]]


class WholeObservation(FeatureExtractor):
    def __init__(self, game: Game):
        super().__init__(game)
        self.game, self.turn_column = game, feature_extractor_for(game).turn_column

    def blank(self, size: int) -> Features:
        nothing = torch.empty(size, 0, dtype=torch.int64), torch.empty(size, 0, 0)
        return Features(torch.empty(size, self.layout.size), *nothing)

    def _write(self, observations: Floats, into: Features) -> None:
        into.inputs.numpy()[:] = observations


class OwnNetwork(nn.Module):
    """The module stays in evaluation mode, since PPO must learn from the policy that played."""

    def __init__(self, module: nn.Module):
        super().__init__()
        self.module, self.class_name = module.eval(), type(module).__name__
        self._asks_for = {"advice", "game"} & {*inspect.signature(module.forward).parameters}
        self.temperature: Tensor
        self.register_buffer("temperature", torch.ones(()))

    @classmethod
    def of(cls, source: NetworkSource, game: Game, seed: int) -> "OwnNetwork":
        """The user's own module is left as it is. One that is made here is made from the seed."""
        made: Any = import_object(source) if isinstance(source, str) else source
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            if isinstance(made, nn.Module):
                made = copy.deepcopy(made)
            elif callable(made):
                made = made(game) if _takes_one_argument(made) else made
            if not isinstance(made, nn.Module):
                raise InputError(
                    "network is a torch module, or a class or function that makes one from the "
                    f"game, not {made!r}."
                )
            network = cls(made.cpu())
            network.check(game)  # which also makes the weights of any lazy layer
        if not all(each.isfinite().all() for each in network.state_dict().values()):
            raise InputError(
                f"{network.class_name} holds numbers that are not finite, which cannot be stored. "
                "Register such a buffer with persistent=False."
            )
        return network

    @property
    def takes_advice(self) -> bool:
        return "advice" in self._asks_for

    @property
    def fits_any_rules(self) -> bool:
        return "game" in self._asks_for

    def extractor_for(self, game: Game) -> FeatureExtractor:
        return WholeObservation(game)

    def unfold(self, extractor: FeatureExtractor, low_precision: bool = False) -> Forward:
        assert isinstance(extractor, WholeObservation)
        return partial(self._outputs, extractor.game, low_precision)

    @torch.no_grad()
    def check(self, game: Game) -> None:
        """Try it on a few real positions, so that a wrong shape is named before any work."""
        games, actions = Batch(game, _TRIAL_ROWS, 0), len(game.action_names)
        advice = torch.from_numpy(Advisor(game)(games.observation, games.action_mask))
        wanted = (
            f"In {game.name}, {self.class_name} is given observations of shape "
            f"{games.observation.shape}, and must return logits of shape {(_TRIAL_ROWS, actions)} "
            f"and values of shape {(_TRIAL_ROWS,)}"
        )
        try:
            outputs = self._call(game, torch.from_numpy(games.observation), advice)
        except (RuntimeError, TypeError, IndexError) as error:
            raise InputError(f"{wanted}, but it raised {error!r}.") from error
        parts = outputs if isinstance(outputs, tuple | list) else [outputs]
        shapes = [tuple(each.shape) if isinstance(each, Tensor) else type(each) for each in parts]
        if shapes[:1] != [(_TRIAL_ROWS, actions)] or shapes[1:] not in _VALUE_SHAPES:
            raise InputError(f"{wanted}, not {' and '.join(map(str, shapes))}.")

    def _outputs(
        self, game: Game, low_precision: bool, features: Features, advice: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        device = features.inputs.device.type if low_precision else "cpu"
        with torch.autocast(device, torch.bfloat16, low_precision):
            # It gets a copy, in case it changes that: the original is learned from later.
            logits, values = self._call(game, features.inputs.clone(), advice)
        return logits.float() / self.temperature, values.float().flatten()

    def _call(self, game: Game, observations: Tensor, advice: Tensor | None) -> Any:
        offered = {"advice": advice, "game": game}
        return self.module(observations, **{name: offered[name] for name in self._asks_for})


def _takes_one_argument(maker: Callable[..., Any]) -> bool:
    try:
        inspect.signature(maker).bind(None)
    except TypeError:
        return False
    return True
