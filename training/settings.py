"""The numbers that shape learning."""

from dataclasses import dataclass, replace

from salle.agents.neural.features import feature_extractor_for
from salle.envs.registry import GameSource, load_game

_FAINTEST_ANCHOR = 0.4  # of `anchor_games`; any earlier, it would not repay its extra pass
_WARM_TEMPERATURE, _WARM_RATE, _COLDEST = 0.4, 0.25, 0.04


@dataclass(frozen=True)
class Settings:
    """The hyperparameters of `train`.

    A round plays `num_steps` decisions in each of `num_envs` games, and learns from them once. The
    defaults are the duel's, so for the skirmish start from `Settings.for_game(game)` and change it
    with `dataclasses.replace`.

    Attributes:
        num_envs: The number of games played at once, shared among the rule sets of a round.
        num_steps: The decisions played in each of those games in a round.
        minibatch: The decisions for each update, counted before `sparring` and `kept` apply.
        learning_rate: The rate at the start. It falls to 0 over the run.
        ent_coef: The weight of the entropy bonus, which is multiplied by the temperature.
        last_temperature: What the logits are divided by at the end of the run.
        gae_lambda: The decay of advantage estimates. Rewards are not discounted.
        clip: PPO's limit on the ratio of new to old probability.
        vf_coef: The weight of the value loss.
        max_grad_norm: The norm that gradients are clipped to.
        width: The size of each of the two hidden layers.
        low_precision: Whether the hidden layers use bfloat16. None uses it where the hardware has
            it.
        checkpoint_seconds: The time between saves of the run.
        imitation: The share of a run, at its start, that is spent copying the best bot.
        sparring: The share of self-play games in which a bot takes one side.
        first_temperature: What the logits are divided by at the start of the run.
        anchor: The weight of the KL divergence from the policy to a copy that trails it.
        anchor_rate: How far that copy moves towards the policy in each round.
        anchor_games: The games played before that weight is in full. Until then it grows.
        kept: The share of decisions that are learned from: those with the largest advantages.
        rule_sets: The most rule sets that one round of "ppo" plays. Any more take turns.
    """

    num_envs: int = 1024
    num_steps: int = 16
    minibatch: int = 4096
    learning_rate: float = 5e-3
    ent_coef: float = 0.12
    last_temperature: float = 0.1
    gae_lambda: float = 0.5
    clip: float = 0.2
    vf_coef: float = 4.0
    max_grad_norm: float = 0.5
    width: int = 128
    low_precision: bool | None = None
    checkpoint_seconds: float = 10.0
    imitation: float = 0.0
    sparring: float = 0.0
    first_temperature: float = 1.0
    anchor: float = 0.5
    anchor_rate: float = 0.05
    anchor_games: int = 1_000_000
    kept: float = 1.0
    rule_sets: int = 4

    @classmethod
    def for_game(cls, game: GameSource) -> "Settings":
        """The settings that `train` uses by default for these rules, tuned to their game."""
        return cls(**feature_extractor_for(load_game(game)).tuning)

    def warmed(self) -> "Settings":
        """For a start from trained weights: gentler, so that the policy keeps what it knows."""
        return replace(
            self,
            first_temperature=_WARM_TEMPERATURE,
            learning_rate=self.learning_rate * _WARM_RATE,
            imitation=0.0,
            # Its values can be trusted by now, and noise would only undo it.
            gae_lambda=min(self.gae_lambda, Settings.gae_lambda),
            minibatch=max(self.minibatch, Settings.minibatch),
            kept=1.0,
        )

    def against_fixed_play(self) -> "Settings":
        """For an opponent that does not learn: it ends colder, as mixing then gains nothing."""
        return replace(self, last_temperature=_COLDEST)

    def learning_rate_at(self, progress: float) -> float:
        return self.learning_rate * (1 - progress)

    def temperature_at(self, progress: float) -> float:
        """High for most of the run, so that rare moves keep being tried.

        It scales the logits as well as the entropy bonus: by the end, the learning rate is too low
        for the policy to follow a falling bonus by itself.
        """
        fall = self.last_temperature / self.first_temperature
        return float(self.first_temperature * fall ** (progress**3))

    def anchor_after(self, games: int) -> float:
        """It slows learning, so it waits until there is little left to learn."""
        share = min(1.0, games / max(1, self.anchor_games))
        return self.anchor * share**2 if share >= _FAINTEST_ANCHOR else 0.0

    def ent_coef_at(self, progress: float) -> float:
        return self.ent_coef * self.temperature_at(progress)
