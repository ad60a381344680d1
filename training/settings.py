"""The numbers that shape learning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    games: int = 512  # played at once, shared among the rule sets
    horizon: int = 32  # decisions in each game between updates
    minibatch: int = 2048
    learning_rate: float = 2e-3  # falls to 0 over the run
    first_entropy: float = 0.05  # the weight of the entropy bonus moves from this to the last
    last_entropy: float = 0.01
    trace_decay: float = 0.8  # the lambda of GAE; rewards are not discounted
    clip: float = 0.2
    value_weight: float = 0.5
    max_gradient: float = 0.5
    width: int = 128
    low_precision: bool | None = None  # bfloat16 hidden layers; None: where the hardware has them
    checkpoint_seconds: float = 10.0

    def learning_rate_at(self, progress: float) -> float:
        return self.learning_rate * (1 - progress)

    def entropy_at(self, progress: float) -> float:
        return self.first_entropy + (self.last_entropy - self.first_entropy) * progress
