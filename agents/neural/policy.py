"""A network as an agent, and its file."""

import copy
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np
import torch
from torch import Tensor

from salle.agents.advisor import Advisor
from salle.agents.agent import MixedAgent
from salle.agents.levels import level_file
from salle.agents.neural.features import TableSpec
from salle.agents.neural.network import Forward, Network, Shape, masked_probabilities
from salle.agents.neural.own_network import NetworkSource, OwnNetwork
from salle.agents.neural.tensor_files import read_tensors, write_tensors
from salle.agents.threads import torch_within_cores
from salle.envs.errors import InputError
from salle.envs.game import Game, Observation
from salle.envs.records import Array, Floats, Mask

FORMAT = 2  # format 1 had no advice

AnyNetwork = TypeVar("AnyNetwork", Network, OwnNetwork)

# The tensors whose rows are listed by name in the file, and the list for each.
_NAMED_ROWS = {
    "scalars": "scalars",
    "planes": "planes",
    "features": "action_features",
    "prospects": "prospects",
    "advice": "advice",
}
_NAMED_TABLE_ROWS = {"columns": "columns", "raw_keys": "columns", "pools": "pools"}


class NetworkPlayer(MixedAgent, Generic[AnyNetwork]):
    """A network as it stood when the player was made. It samples: good play here is mixed."""

    def __init__(self, name: str, game: Game, network: AnyNetwork, seed: int | None = None):
        super().__init__(name, game, seed)
        self.network: AnyNetwork = copy.deepcopy(network).cpu().requires_grad_(False)
        self._perceive = network.extractor_for(game)
        self._unfolded: Forward = self.network.unfold(self._perceive)
        self._advisor = Advisor(game) if network.takes_advice else None

    def for_game(self, game: Game, seed: int | None = None) -> Self:
        return type(self)(self.name, game, self.network, seed)

    def value(self, observation: Observation) -> float:
        """The reward, from -1 to 1, that the observing seat can expect."""
        return float(self.value_batch(*self.game.split(observation))[0])

    def value_batch(self, observations: Floats, masks: Mask) -> Floats:
        return self._outputs(*self.game.check_rows(observations, masks))[1].clamp(-1, 1).numpy()

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        logits, _ = self._outputs(observations, masks)
        with _threads_for(observations):
            return np.asarray(masked_probabilities(logits, _shared(masks)).numpy() * masks)

    def _outputs(self, observations: Floats, masks: Mask) -> tuple[Tensor, Tensor]:
        advice = _shared(self._advisor(observations, masks)) if self._advisor else None
        with _threads_for(observations):
            return self._unfolded(self._perceive(observations), advice)


class Policy(NetworkPlayer[Network]):
    """A player with Salle's own network, which fits any rules of its game."""

    thread_safe = True

    def value_batch(self, observations: Floats, masks: Mask) -> Floats:
        rows, _ = self.game.check_rows(observations, masks)
        with _threads_for(rows):  # its value owes nothing to the advice
            return self._unfolded(self._perceive(rows))[1].clamp(-1, 1).numpy()


class OwnPolicy(NetworkPlayer[OwnNetwork]):
    """A player with a user's network."""

    def __init__(self, name: str, game: Game, network: OwnNetwork, seed: int | None = None):
        super().__init__(name, game, network, seed)
        self.network.check(game)


def _threads_for(rows: Floats) -> AbstractContextManager[None]:
    """One row never gets threads, and counting the cores would slow it."""
    return torch_within_cores() if len(rows) > 1 else nullcontext()


def _shared(array: Array) -> Tensor:
    return torch.from_numpy(array if array.flags.writeable else array.copy())


def describe(network: Network | OwnNetwork, family: str) -> dict[str, Any]:
    if isinstance(network, OwnNetwork):  # the name is for messages, and is never imported
        return {"family": family, "own_network": network.class_name}
    shape = network.shape._asdict()
    if tables := shape.pop("tables"):
        shape["tables"] = [table._asdict() for table in tables]
    return {"family": family, "network": shape}


def stored_shape(about: dict[str, Any]) -> Shape:
    shape = Shape(**about["network"])
    return shape._replace(tables=tuple(TableSpec(**table) for table in shape.tables))  # type: ignore[arg-type]


def save_policy(
    path: Path, network: Network | OwnNetwork, family: str, training: Mapping[str, Any]
) -> None:
    about = describe(network, family) | {"training": training}
    write_tensors(path, "policy", FORMAT, dict(network.state_dict()), about)


def load_policy(path: Path, game: Game, name: str, seed: int | None = None) -> Policy:
    tensors, about = read_tensors(path, "policy", FORMAT)
    return Policy(name, game, restore_network(path, tensors, about, game), seed)


def load_own_policy(
    path: Path, game: Game, name: str, seed: int | None, source: NetworkSource
) -> OwnPolicy:
    tensors, about = read_tensors(path, "policy", FORMAT)
    return OwnPolicy(name, game, restore_own_network(path, tensors, about, game, source), seed)


def restore_own_network(
    path: Path, tensors: dict[str, Tensor], about: dict[str, Any], game: Game, source: NetworkSource
) -> OwnNetwork:
    _check_family(path, about, game)
    if "own_network" not in about:
        raise InputError(f"{path}: holds Salle's own network, so name no other for it.")
    network = OwnNetwork.of(source, game, seed=0)
    try:
        network.load_state_dict(tensors)
    except RuntimeError as error:
        reason = " ".join(str(error).split()[5:])[:200]
        raise InputError(
            f"{path}: its weights are of a {about['own_network']}, and do not fit this "
            f"{network.class_name} in {game.name}: {reason}"
        ) from None
    return network


def _check_family(path: Path, about: dict[str, Any], game: Game) -> None:
    if about.get("family") != game.family:
        raise InputError(f"{path}: plays the {about.get('family')}, not the {game.family}.")


def load_level(level: str, game: Game) -> Policy:
    """The shipped one, whatever the user has of that name."""
    return load_policy(level_file(game.family, level), game, level)


def restore_network(
    path: Path, tensors: dict[str, Tensor], about: dict[str, Any], game: Game
) -> Network:
    """The stored network with today's features. Those that it lacks get zero weight."""
    _check_family(path, about, game)
    if "own_network" in about:
        raise InputError(
            f"{path}: holds the weights of your own {about['own_network']}, and Salle never "
            "imports what a file names. Give its class: network= in Python, --network to resume, "
            "or FOLDER@module:Class as an agent."
        )
    shape = Shape.of(game)  # a fault in this is Salle's, and not the file's
    try:
        stored = stored_shape(about)
        if (len(tensors["second"]), len(tensors["keys"])) != (stored.width, stored.embedding):
            raise ValueError("its sizes are not as described")
        shape = shape._replace(width=stored.width, embedding=stored.embedding)
        widths = {table.name: table.width for table in stored.tables}
        if any(len(tensors[f"{name}_table.bias"]) != width for name, width in widths.items()):
            raise ValueError("its tables are not as described")
        tables = tuple(table._replace(width=widths[table.name]) for table in shape.tables)
        shape = shape._replace(tables=tables)
        network = Network(shape, torch.Generator())
        if not stored.advice:
            tensors = tensors | {"advice": network.advice.detach()[:0]}
        network.load_state_dict(
            {
                name: align_rows(path, name, tensor, stored, shape)
                for name, tensor in tensors.items()
            }
        )
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(f"{path}: damaged: it does not hold a whole network ({reason}).") from None
    return network


def _row_names(shape: Shape, tensor: str) -> Sequence[str] | None:
    for table in shape.tables:
        if (part := tensor.removeprefix(f"{table.name}_table.")) in _NAMED_TABLE_ROWS:
            return getattr(table, _NAMED_TABLE_ROWS[part])  # type: ignore[no-any-return]
    return getattr(shape, _NAMED_ROWS[tensor]) if tensor in _NAMED_ROWS else None


def align_rows(path: Path, name: str, tensor: Tensor, stored: Shape, wanted: Shape) -> Tensor:
    old, new = _row_names(stored, name), _row_names(wanted, name)
    if old is None or new is None:
        return tensor
    if unknown := [feature for feature in old if feature not in new]:
        raise InputError(
            f"{path}: uses features that this Salle does not have ({', '.join(unknown[:5])}). "
            "It may come from a newer one."
        )
    aligned = tensor.new_zeros(len(new), *tensor.shape[1:])
    aligned[[new.index(feature) for feature in old]] = tensor
    return aligned
