"""The cards of a deck as designers give them, and changes to named cards."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from salle.envs.abilities.schema import MAX_USES, Several
from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.terms import MAX_CARDS, Effect, Line, Move, spelled
from salle.envs.errors import InputError
from salle.envs.files.layers import Layer
from salle.envs.files.text import plain
from salle.envs.files.validation import Name, TomlTable, dotted, find_name, loosely, validate, whole

LINES = {spelled(line): line for line in Line}
EFFECTS = {spelled(effect).replace(" ", "-"): effect for effect in Effect}
COLUMNS = ("suit", "line", "value", "effect", "amount", "count", "name")
ABILITY_COLUMNS = ("abilities", "when", "if", "do", "uses")

_UNLINED = ("dodge", "intuition", "disengage")
_COUNTED = ("draw", "rip-off")
_MOVES = {plain(move.name) for move in Move}
_TITLES = {"none": "", "lock-hilts": "Lock Hilts"}


class CardRow(TomlTable):
    suit: Name
    line: Annotated[Literal[tuple(LINES)], loosely(*LINES, **{"": "none"})] = "none"  # type: ignore[valid-type]
    value: int = whole(0, 99, default=0)
    effect: Annotated[Literal[tuple(EFFECTS)], loosely(*EFFECTS, **{"": "none"})] = "none"  # type: ignore[valid-type]
    amount: int = whole(0, 20, default=0)
    count: int = whole(0, MAX_CARDS, default=1)
    name: Name | None = None
    abilities: Several = Field(default_factory=list)
    when: str | None = None
    if_: Several = Field(default_factory=list, alias="if")
    do: Several = Field(default_factory=list)
    uses: int | None = whole(1, MAX_USES, default=None)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.effect in _UNLINED and self.line != "none":
            raise ValueError(f"line: a {self.effect} card has none, not '{self.line}'")
        if self.effect not in _UNLINED and self.line == "none":
            raise ValueError(
                f"line: must be upper, middle or lower, unless the effect is {', '.join(_UNLINED)}"
            )
        if self.line != "none" and "value" not in self.model_fields_set:
            raise ValueError("value: missing. It must be a whole number from 0 to 99")
        if self.effect in _COUNTED and not self.amount:
            raise ValueError(f"amount: a {self.effect} card needs one, from 1 to 20")
        if self.effect not in _COUNTED and self.amount:
            raise ValueError(
                f"amount: only draw and rip-off have one, and the effect is {self.effect}"
            )
        if self.name and plain(self.name) in _MOVES:
            raise ValueError(f"name: '{self.name}' is the name of a move. Choose another")
        _ = self.own_ability
        return self

    @cached_property
    def own_ability(self) -> Ability | None:
        keys = self.model_dump(
            by_alias=True, exclude_defaults=True, include={"when", "if_", "do", "uses"}
        )
        try:
            return validate(Ability, keys, "") if keys else None
        except InputError as error:
            raise ValueError(str(error).removesuffix(".")) from None

    @property
    def title(self) -> str:
        """The card's name, by default like `Roses lower 2 Draw 2`."""
        lined = self.line != "none"
        words = [
            self.suit,
            self.line if lined else "",
            str(self.value) if lined or self.value else "",
            _TITLES.get(self.effect, self.effect.capitalize()),
            str(self.amount or ""),
        ]
        return self.name or " ".join(filter(None, words))

    def as_table(self) -> dict[str, Any]:
        needed = {"value": self.value} if self.line != "none" else {}
        table = self.model_dump(by_alias=True, exclude_defaults=True) | needed
        return {column: table[column] for column in COLUMNS + ABILITY_COLUMNS if column in table}


class PlacedCard(NamedTuple):
    where: str
    card: CardRow


def place_cards(rows: list[tuple[str, Any]], suits: list[str]) -> list[PlacedCard]:
    for where, row in rows:  # first, as the plainest sign of a row that is no card, such as a total
        if isinstance(row, Mapping) and isinstance(row.get("suit"), str):
            find_name(f"{where}: suit", "suit", row["suit"], suits)
    return [PlacedCard(where, validate(CardRow, row, where)) for where, row in rows]


def tidy_deck(deck: list[PlacedCard], suits: list[str]) -> list[PlacedCard]:
    """One entry for each name, with the suits spelt as in `suits`."""
    by_name: dict[str, PlacedCard] = {}
    for where, card in deck:
        suit = find_name(f"{where}: suit", "suit", card.suit, suits)
        card = card.model_copy(update={"suit": suit})
        if card.title in by_name:
            first_place, first = by_name[card.title]
            if first.model_dump(exclude={"count", "name"}) != card.model_dump(
                exclude={"count", "name"}
            ):
                raise InputError(
                    f"{where}: name: '{card.title}' is another card's ({first_place}). Give "
                    "one of them a name of its own."
                )
            card = card.model_copy(update={"count": first.count + card.count})
        by_name[card.title] = PlacedCard(where, card)
    return list(by_name.values())


def change_cards(deck: list[PlacedCard], layer: Layer) -> list[PlacedCard]:
    """Apply a layer's `[cards.NAME]` tables. A whole card under a new name is added."""
    changes = layer.data["cards"]
    if not isinstance(changes, Mapping):
        raise InputError(f'{layer.label}: cards: must be tables such as [cards."Roses upper 6"].')
    names = [card.title for _, card in deck]
    deck = list(deck)
    for name, change in changes.items():
        where = f"{layer.label}: {dotted(['cards', name])}"
        if not isinstance(change, Mapping):
            raise InputError(
                f"{where}: must be a table with any of {', '.join(COLUMNS + ABILITY_COLUMNS)}."
            )
        is_whole = "suit" in change and ("line" in change or "effect" in change)
        if is_whole and plain(name) not in map(plain, names):
            deck.append(PlacedCard(where, validate(CardRow, {"name": name, **change}, where)))
            continue
        index = names.index(find_name(f"{layer.label}: cards", "card", name, names))
        old = deck[index].card.as_table()
        if plain(str(change.get("effect", "draw"))) not in map(plain, _COUNTED):
            old.pop("amount", None)  # it went with the old effect
        deck[index] = PlacedCard(where, validate(CardRow, old | dict(change), where))
    return deck
