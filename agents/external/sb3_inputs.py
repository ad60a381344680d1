"""What a Stable-Baselines3 model was shown in training, as far as the model gives that away."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Floats, Mask

Form = Callable[[Floats, Mask], Any]  # from observations and masks to what a model takes

_OWN_WAY = "To play it, give it its input yourself, in an object with act(observation)."
_FEWEST_FLAGS = 0.05  # the share of a raw observation's nonzero numbers that are exactly 1


def form_of(name: str, takes: spaces.Space[Any], plays: spaces.Space[Any], game: Game) -> Form:
    """The form of this game's observations that a model with these spaces takes."""
    whole, flat = game.observation_space(), game.observation_space(flat=True)
    forms: dict[Form, spaces.Space[Any]] = {
        _array: flat,
        _dict: whole,
        _filtered: spaces.Dict(observation=flat),
        _flattened: spaces.flatten_space(whole),
    }
    if plays == game.action_space():
        for form, space in forms.items():
            if _shapes(takes) == _shapes(space) and _ranges(takes) == _ranges(space):
                return form
        for space in forms.values():
            if frames := _frames(takes, space):
                raise InputError(
                    f"{name} was trained on stacks of {frames} observations, as VecFrameStack and "
                    "FrameStackObservation make, but an agent is shown one at a time. Train it "
                    "without: an observation already holds what its seat remembers."
                )
        if _shapes(takes) in map(_shapes, forms.values()):
            raise InputError(
                f"{name} takes observations of the right shape but of another range, so a wrapper "
                f"such as NormalizeObservation changed them in training. {_OWN_WAY}"
            )
    raise InputError(
        f"{name} does not fit {game.name}: it takes observations of shape {_shapes(takes)} and "
        f"plays {plays}, but these rules have {_shapes(whole)} and {game.action_space()}. Was it "
        "trained on other rules, or behind a wrapper that reshapes observations?"
    )


def require_statistics(name: str, model: Any) -> None:
    """A model's file leaves its VecNormalize out, and it would quietly play worse without."""
    if model._last_original_obs is None:  # only training under VecNormalize sets this
        return
    normaliser, last = model.get_vec_normalize_env(), model._last_obs
    if normaliser is None:
        is_whole = last is not None and _is_raw(last)  # it normalised only the rewards
    elif last is None and normaliser.norm_obs:  # attached since training, and perhaps blank
        statistics = _parts(normaliser.obs_rms).values()
        is_whole = all(each.count >= min(model.n_steps, model.num_timesteps) for each in statistics)
    else:
        is_whole = True
    if not is_whole:
        raise InputError(
            f"{name} was trained under VecNormalize, but does not have its statistics. Load it "
            "with MaskablePPO.load(model_file, env=VecNormalize.load(statistics_file, env)). If "
            "only the rewards were normalised, give model.policy instead."
        )


def _array(observations: Floats, masks: Mask) -> Any:
    return observations


def _dict(observations: Floats, masks: Mask) -> Any:
    return {"observation": observations, "action_mask": masks}


def _filtered(observations: Floats, masks: Mask) -> Any:
    return {"observation": observations}


def _flattened(observations: Floats, masks: Mask) -> Any:
    """As FlattenObservation joins them, in the sorted order of their keys."""
    return np.concatenate([masks, observations], axis=1)


def _parts(whole: Any) -> dict[str, Any]:
    return dict(whole.items()) if isinstance(whole, dict | spaces.Dict) else {"": whole}


def _shapes(space: spaces.Space[Any]) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _shapes(part) for key, part in space.items()}
    return space.shape


def _ranges(space: spaces.Space[Any]) -> Any:
    """A mask may be declared as MultiBinary, which has no bounds to read."""
    return {
        key: (part.low.tolist(), part.high.tolist())
        for key, part in _parts(space).items()
        if key != "action_mask" and isinstance(part, spaces.Box)
    }


def _frames(takes: spaces.Space[Any], one: spaces.Space[Any]) -> int:
    """How many of `one` are stacked in `takes`, or 0 if it is no such stack."""
    taken, single = _parts(takes), _parts(one)
    if taken.keys() != single.keys():
        return 0
    frames, *others = {math.prod(taken[key].shape) / single[key].shape[0] for key in single}
    return int(frames) if not others and frames > 1 and frames.is_integer() else 0


def _is_raw(observations: Any) -> bool:
    """Real observations are full of flags, and normalising leaves hardly one at exactly 1."""
    return all(
        np.count_nonzero(part == 1) > _FEWEST_FLAGS * np.count_nonzero(part)
        for part in _parts(observations).values()
    )
