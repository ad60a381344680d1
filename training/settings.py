"""A user's changes to the numbers that shape learning."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError, require_choice
from salle.envs.files.layers import read_toml, typed_value
from salle.envs.game import Game
from salle.envs.registry import GameSource, load_game
from salle.training.hyperparameters import Hyperparameters

FORMAT = 1  # of a settings file


@dataclass(frozen=True)
class Settings:
    """The hyperparameters of `train`. Any that is left as None comes from the game.

    A round plays `num_steps` decisions in each of `num_envs` games, and learns from them once. A
    run that starts from trained weights has gentler defaults. A value that cannot be trained with
    raises `InputError` here.

    Attributes:
        num_envs: The number of games played at once, shared among the rule sets of a round.
        num_steps: The decisions played in each of those games in a round. A rule set with more
            seats than the first gets more steps, in fewer games.
        minibatch: The decisions for each update.
        learning_rate: The rate at the start. It falls to 0 over the run.
        ent_coef: The weight of the entropy bonus, which is multiplied by the temperature.
        last_temperature: What the logits are divided by at the end of the run.
        gae_lambda: The decay of advantage estimates from one decision to the next or, in a
            skirmish, from one turn to the next. Rewards are not discounted.
        clip: PPO's limit on the ratio of new to old probability.
        vf_coef: The weight of the value loss.
        max_grad_norm: The norm that gradients are clipped to.
        width: The size of each of the two hidden layers.
        low_precision: Whether the hidden layers use bfloat16. None uses it where the hardware has
            it.
        checkpoint_seconds: The time between saves of the run.
        advice_prior: How far the entropy bonus leans towards the bot's advice, and not towards all
            actions alike.
        advice_lapses: The share of single decisions that are made without the advice, so that what
            the bot thinks worthless is tried, and is then followed up well.
        unadvised: The share of whole games that are played without the advice.
        generated: The share of training that is on generated games, and not on the given rules.
        sparring: The share of self-play games in which a bot takes one side.
        first_temperature: What the logits are divided by at the start of the run.
        anchor: The weight of the KL divergence from the policy to a copy that trails it.
        anchor_rate: How far that copy moves towards the policy in each round.
        anchor_games: The games played before that weight is in full. Until then it grows.
        rule_sets: The most rule sets that one round of "ppo" plays. Any more take turns.
        weight_decay: How far the network's matrices shrink, for each unit that they step. A run of
            hours needs a little, or noise builds up in them.
    """

    num_envs: int | None = None
    num_steps: int | None = None
    minibatch: int | None = None
    learning_rate: float | None = None
    ent_coef: float | None = None
    last_temperature: float | None = None
    gae_lambda: float | None = None
    clip: float | None = None
    vf_coef: float | None = None
    max_grad_norm: float | None = None
    width: int | None = None
    low_precision: bool | None = None
    checkpoint_seconds: float | None = None
    advice_prior: float | None = None
    advice_lapses: float | None = None
    unadvised: float | None = None
    generated: float | None = None
    sparring: float | None = None
    first_temperature: float | None = None
    anchor: float | None = None
    anchor_rate: float | None = None
    anchor_games: int | None = None
    rule_sets: int | None = None
    weight_decay: float | None = None

    def __post_init__(self) -> None:
        Hyperparameters().changed(self._values())

    @classmethod
    def for_game(cls, game: GameSource) -> "Settings":
        """The defaults for these rules, to read or to change with `dataclasses.replace`."""
        return _Defaults(**asdict(Hyperparameters.for_game(load_game(game))))

    @classmethod
    def read(cls, path: str | Path | None = None, changes: Iterable[str] = ()) -> "Settings":
        """Take settings from a TOML file, and then from texts such as "learning_rate=1e-3".

        Raises:
            InputError: The file cannot be read, or a name or a value is not valid.
        """
        values = {} if path is None else read_toml(Path(path))
        if (version := values.pop("format", FORMAT)) != FORMAT:
            raise InputError(f"{path}: format: must be {FORMAT}, not {version!r}.")
        cls._checked(str(path), values)
        for text in [changes] if isinstance(changes, str) else changes:
            name, equals, typed = (part.strip() for part in text.partition("="))
            if not equals:
                raise InputError(f"--setting: expected KEY=VALUE, such as clip=0.1, not '{text}'.")
            values[name] = typed_value(typed)
        return cls._checked("--setting", values)

    @classmethod
    def _checked(cls, where: str, values: dict[str, Any]) -> "Settings":
        try:
            for name in values:
                require_choice("setting", name, [each.name for each in fields(cls)])
            return cls(**values)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None

    def chosen(self, game: Game) -> dict[str, Any]:
        """The values that were asked for, as against those that are left to the game."""
        return self._values()

    def _values(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


class _Defaults(Settings):
    """Only what is changed in these counts as chosen, so that a warm start is still gentle."""

    def chosen(self, game: Game) -> dict[str, Any]:
        usual = asdict(Hyperparameters.for_game(game))
        return {name: value for name, value in self._values().items() if value != usual[name]}
