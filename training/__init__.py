"""Training policies: self-play PPO, or Stable-Baselines3 against bots."""

from typing import TYPE_CHECKING, Any

from salle.training.api import train
from salle.training.recipes.levels import make_levels
from salle.training.settings import Settings

if TYPE_CHECKING:
    from salle.training.sb3.vec_env import VersusVecEnv

__all__ = ["Settings", "VersusVecEnv", "make_levels", "train"]


def __getattr__(name: str) -> Any:
    if name == "VersusVecEnv":  # Stable-Baselines3 is imported only for those who use it
        from salle.training.sb3.vec_env import VersusVecEnv

        return VersusVecEnv
    raise AttributeError(f"module 'salle.training' has no attribute {name!r}")
