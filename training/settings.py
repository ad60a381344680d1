"""The numbers that shape learning."""

from dataclasses import dataclass, replace

from salle.agents.neural.features import feature_extractor_for
from salle.envs.registry import GameSource, load_game

_FAINTEST_ANCHOR = 0.4  # of `anchor_games`; any earlier, it would not repay its extra pass
_WARM_TEMPERATURE, _WARM_RATE, _COLDEST = 0.4, 0.25, 0.04


@dataclass(frozen=True)
class Settings:
    """The hyperparameters of `train`. The defaults here are the duel's; see `for_game`.

    A round plays `num_steps` decisions in each of `num_envs` games, and learns from them once.
    """

    num_envs: int = 1024  # games played at once, shared among the rule sets of a round
    num_steps: int = 16  # decisions in each game between updates
    minibatch: int = 4096  # decisions for each update, counted before `sparring` and `kept` apply
    learning_rate: float = 5e-3  # falls to 0 over the run
    ent_coef: float = 0.12  # the weight of the entropy bonus, times the temperature
    last_temperature: float = 0.1  # divides the logits at the end of the run
    gae_lambda: float = 0.5  # rewards are not discounted
    clip: float = 0.2  # PPO's limit on the ratio of new to old probability
    vf_coef: float = 4.0  # the weight of the value loss
    max_grad_norm: float = 0.5  # gradients are clipped to this norm
    width: int = 128  # of the two hidden layers
    low_precision: bool | None = None  # bfloat16 hidden layers; None: where the hardware has them
    checkpoint_seconds: float = 10.0  # between saves of the run
    imitation: float = 0.0  # the share of a run, at its start, spent copying the best bot
    sparring: float = 0.0  # the share of self-play games in which a bot takes one side
    first_temperature: float = 1.0  # divides the logits at the start of the run
    anchor: float = 0.5  # the weight of the KL from the policy to a copy that trails it
    anchor_rate: float = 0.05  # how far that copy moves towards the policy in each round
    anchor_games: int = 1_000_000  # played before that weight is in full; until then it grows
    kept: float = 1.0  # the share of decisions learned from: those with the largest advantages
    rule_sets: int = 4  # the most that one round of "ppo" plays; more than that take turns

    @classmethod
    def for_game(cls, game: GameSource) -> "Settings":
        """The defaults, with whatever was found to suit the game's family better."""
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
        """There is nothing to gain by mixing."""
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
