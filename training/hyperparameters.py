"""The numbers that a run trains with: their ranges, their defaults, and their schedules."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from salle.agents.neural.features import feature_extractor_for
from salle.envs.errors import InputError
from salle.envs.game import Game

COLDEST = 0.04  # the last temperature against a fixed opponent, when mixing gains nothing
_FAINTEST_ANCHOR = 0.4  # of `anchor_games`; any earlier, it would not repay its extra pass
_WARM_TEMPERATURE, _WARM_RATE = 0.4, 0.25
_OWN_RATE, _OWN_MINIBATCH = 1e-3, 512
_STEPS_A_SEAT = 8  # in a round
_MOST_DECISIONS = 1 << 30  # in a round

_Count = Annotated[int, Field(ge=1, lt=_MOST_DECISIONS)]
_Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Share = Annotated[float, Field(ge=0, le=1)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Hyperparameters:
    """`Settings`, which explains each of these, with every value filled in.

    The defaults are the duel's.
    """

    num_envs: _Count = 1024
    num_steps: _Count = 16
    minibatch: _Count = 4096
    learning_rate: _Weight = 5e-3
    ent_coef: _Weight = 0.12
    last_temperature: _Positive = 0.1
    gae_lambda: _Share = 0.5
    clip: _Positive = 0.2
    vf_coef: _Weight = 4.0
    max_grad_norm: _Positive = 0.5
    width: Annotated[int, Field(ge=1, le=4096)] = 128
    low_precision: bool | None = None
    checkpoint_seconds: _Weight = 10.0
    advice_prior: _Weight = 0.0
    advice_lapses: _Share = 0.0
    unadvised: _Share = 0.0
    generated: _Share = 0.0
    sparring: _Share = 0.0
    first_temperature: _Positive = 1.0
    anchor: _Weight = 0.5
    anchor_rate: _Share = 0.05
    anchor_games: Annotated[int, Field(ge=0)] = 1_000_000
    rule_sets: _Count = 4
    weight_decay: _Share = 0.0

    @classmethod
    def for_game(cls, game: Game, is_warm: bool = False) -> "Hyperparameters":
        """A warm start is from trained weights. It is gentler, so that they keep what they know."""
        family, steps = feature_extractor_for(game), _STEPS_A_SEAT * len(game.seats)
        usual = cls(num_envs=family.round_size // steps, num_steps=steps, **family.tuning)
        if not is_warm:
            return usual
        return replace(
            usual,
            first_temperature=_WARM_TEMPERATURE,
            learning_rate=usual.learning_rate * _WARM_RATE,
            # Its values can be trusted by now, and noise would only undo it.
            gae_lambda=min(usual.gae_lambda, cls.gae_lambda),
            minibatch=max(usual.minibatch, cls.minibatch),
        )

    def for_own_network(self, takes_advice: bool) -> "Hyperparameters":
        """Adam alone trains it, in smaller steps than Muon takes."""
        gentler = replace(
            self, learning_rate=_OWN_RATE, minibatch=_OWN_MINIBATCH, low_precision=False
        )
        return gentler if takes_advice else replace(gentler, unadvised=1.0, advice_prior=0.0)

    def changed(self, values: Mapping[str, Any]) -> "Hyperparameters":
        """With values from a user or a file. One that cannot be trained with is refused by name."""
        for name, value in values.items():
            if isinstance(value, bool) and name != "low_precision":  # pydantic would take it for 1
                raise InputError(f"{name}={value}: should be a number.")
        try:
            checked = _CHECKER.validate_python(asdict(self) | dict(values))
        except ValidationError as error:
            first = error.errors()[0]
            problem = first["msg"].removeprefix("Input ").lower()
            raise InputError(f"{first['loc'][0]}={first['input']!r}: {problem}.") from None
        if checked.num_envs * checked.num_steps >= _MOST_DECISIONS:
            raise InputError(f"num_envs times num_steps must be under {_MOST_DECISIONS:,}.")
        return checked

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


_CHECKER = TypeAdapter(Hyperparameters)
