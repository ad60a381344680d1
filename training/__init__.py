"""Training policies: self-play PPO, or Stable-Baselines3 against bots."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from salle.training.results import LevelResult, SeedsResult, TrainingResult

if TYPE_CHECKING:
    from salle.training.api import train
    from salle.training.recipes.levels import make_levels
    from salle.training.recipes.seeds import train_seeds
    from salle.training.sb3.vec_env import VersusVecEnv
    from salle.training.settings import Settings

__all__ = [
    "LevelResult",
    "SeedsResult",
    "Settings",
    "TrainingResult",
    "VersusVecEnv",
    "make_levels",
    "train",
    "train_seeds",
]

# These are imported when first used, so that `results` can be imported without torch, and the rest
# without Stable-Baselines3.
_MODULE_OF = {
    "Settings": "settings",
    "VersusVecEnv": "sb3.vec_env",
    "make_levels": "recipes.levels",
    "train": "api",
    "train_seeds": "recipes.seeds",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _MODULE_OF:
            return getattr(import_module(f"salle.training.{_MODULE_OF[name]}"), name)
        raise AttributeError(f"module 'salle.training' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
