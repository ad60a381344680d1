"""An ability as a file gives it: when something happens, if conditions hold, do some things."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, field_validator

from salle.envs.abilities.phrases import Phrase, checked, read_phrase
from salle.envs.errors import InputError
from salle.envs.files.validation import TomlTable, dotted, whole

MAX_ABILITIES = 63  # in play
MAX_PHRASES = 4  # conditions or effects of one ability
MAX_USES = 99
MAX_COST = 10_000


def _split(given: Any) -> Any:
    """A spreadsheet's cell has several, between semicolons."""
    listed = [given] if isinstance(given, str) else given
    if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
        return given
    return [part.strip() for each in listed for part in each.split(";") if part.strip()]


Several = Annotated[list[str], BeforeValidator(_split)]
Cost = Annotated[float, Field(ge=-MAX_COST, le=MAX_COST)]


class AbilityKeys(TomlTable):
    """A game's subclass lists its forms. Once checked, each phrase is spelt as its form is."""

    TRIGGERS: ClassVar[tuple[str, ...]]
    CONDITIONS: ClassVar[tuple[str, ...]]
    EFFECTS: ClassVar[tuple[str, ...]]

    when: str
    if_: Several = Field(default_factory=list, alias="if", max_length=MAX_PHRASES)
    do: Several = Field(min_length=1, max_length=MAX_PHRASES)
    uses: int | None = whole(1, MAX_USES, "how often it can fire in a game", default=None)
    cost: Cost | None = None

    @field_validator("when")
    @classmethod
    def _read_trigger(cls, text: str) -> str:
        return str(read_phrase(text, cls.TRIGGERS))

    @field_validator("if_")
    @classmethod
    def _read_conditions(cls, texts: list[str]) -> list[str]:
        return [str(read_phrase(text, cls.CONDITIONS, may_negate=True)) for text in texts]

    @field_validator("do")
    @classmethod
    def _read_effects(cls, texts: list[str]) -> list[str]:
        return [str(read_phrase(text, cls.EFFECTS)) for text in texts]

    @cached_property
    def conditions(self) -> list[Phrase]:
        return [read_phrase(text, self.CONDITIONS, may_negate=True) for text in self.if_]

    @cached_property
    def effects(self) -> list[Phrase]:
        return [read_phrase(text, self.EFFECTS) for text in self.do]

    def refuse_misfits(self, triggers_of: Mapping[str, tuple[str, ...]]) -> None:
        """`triggers_of` has the triggers for each form that does not go with them all."""
        for key, phrases in (("if", self.conditions), ("do", self.effects)):
            for phrase in phrases:
                if self.when not in (allowed := triggers_of.get(phrase.form, self.TRIGGERS)):
                    raise ValueError(
                        f"{key}: '{phrase}' means nothing when '{self.when}'. It goes with: "
                        + ", ".join(allowed)
                    )

    def sentence(self, opening: str, words: Mapping[str, str], effects: Sequence[str] = ()) -> str:
        """`words` has the wording of each form, with places for its `amount` and `name`.

        `effects` are the effects in words, if they need more than that.
        """

        def spoken(phrase: Phrase) -> str:
            text = words[phrase.form].format(**phrase._asdict(), s="s" * (phrase.amount != 1))
            return text.replace("[not] ", "not " * phrase.is_negated)

        conditions = " and ".join(map(spoken, self.conditions))
        limit = {None: "", 1: " Once a game."}.get(self.uses, f" {self.uses} times a game.")
        opening += f", if {conditions}" if conditions else ""
        return f"{opening}: {', and '.join(effects or map(spoken, self.effects))}.{limit}"


def with_amounts(data: dict[str, Any], kind: type[AbilityKeys], label: str) -> dict[str, Any]:
    """Write each ability's `amount` into its first effect, so that the number is in one place."""
    abilities = data.get("abilities")
    if not isinstance(abilities, Mapping):
        return data
    changed = dict(abilities)
    for name, entry in abilities.items():
        if isinstance(entry, Mapping) and "amount" in entry and "do" in entry:
            where, amount = f"{label}: {dotted(['abilities', name, 'amount'])}", entry["amount"]
            try:
                first, *others = _split(entry["do"])
                phrase = read_phrase(first, kind.EFFECTS)
            except (ValueError, TypeError):
                continue  # validation says what is wrong with it
            try:
                if type(amount) is not int or not phrase.has_amount:
                    raise ValueError(f"must be a whole number to go in '{phrase}', not {amount!r}")
                phrase = checked(phrase._replace(amount=amount))
            except ValueError as error:
                raise InputError(f"{where}: {error}.") from None
            rest = {key: value for key, value in entry.items() if key != "amount"}
            changed[name] = rest | {"do": [str(phrase), *others]}
    return data | {"abilities": changed}
