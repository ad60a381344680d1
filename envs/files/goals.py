"""The [goals] table of a rules file: what its designer would call balanced."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from salle.envs.files.layers import Layer, merge
from salle.envs.files.validation import Name, TomlTable, validate


def _as_range(given: Any) -> Any:
    """On a command line, 0.48..0.52 is easier to type than a list."""
    if isinstance(given, str) and ".." in given:
        try:
            return [float(end) for end in given.split("..")]
        except ValueError:
            return given
    return given


def _in_order(ends: list[float]) -> list[float]:
    if len(ends) != 2 or ends[0] > ends[1]:
        raise ValueError(f"must be [least, most], such as [0.45, 0.55], not {ends}")
    return ends


Share = Annotated[float, Field(ge=0, le=1)]
Shares = Annotated[list[Share], BeforeValidator(_as_range), AfterValidator(_in_order)]
Range = Annotated[list[float], BeforeValidator(_as_range), AfterValidator(_in_order)]


class Goals(TomlTable):
    first_mover: Shares | None = Field(default=None, description="the first attacker's score")
    sides: Shares | None = Field(default=None, description="the score of player_0, or of red")
    length: Range | None = Field(default=None, description="the mean, in passes or turns")
    cut_off: Share | None = Field(
        default=None, description="the largest share of games to reach the limit"
    )
    max_worth: Share | None = Field(
        default=None, description="the most that any tactic may be worth"
    )
    matchups: Shares | None = Field(default=None, description="any build's score against another")
    worth: dict[Name, Range] = Field(default_factory=dict)
    use: dict[Name, Shares] = Field(default_factory=dict)


class _File(TomlTable):
    goals: Goals


def take_goals(layers: list[Layer]) -> tuple[list[Layer], dict[str, Any]]:
    """The layers without their goals, which no engine reads, and those goals merged and checked."""
    given: Mapping[str, Any] = {"goals": {}}
    goals = Goals()
    for layer in layers:
        if "goals" in layer.data:
            given = merge(given, {"goals": layer.data["goals"]})
            goals = validate(_File, given, layer.label).goals
    rest = [
        layer._replace(data={key: value for key, value in layer.data.items() if key != "goals"})
        for layer in layers
    ]
    return rest, goals.model_dump(exclude_defaults=True)
