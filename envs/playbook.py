"""A rule set as its designer sees it: what can be chosen, in what situations, and where."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from typing_extensions import TypedDict

from salle.envs.edits import Edit
from salle.envs.events import Event
from salle.envs.game import Game
from salle.envs.idle_overrides import Key, leaves
from salle.envs.ladders import Ladder
from salle.envs.position import Position
from salle.envs.records import Bools, Floats
from salle.envs.registry import FAMILIES, built_in_games, load_game, variant

if TYPE_CHECKING:
    from PIL.Image import Image

Changes = Mapping[str, Any]  # as `load_game` takes them
Story = Iterable[tuple[Position, Sequence[Event]]]  # after each step, with the events of that step
USUAL_BAR = 0.15


@dataclass(frozen=True)
class RuleOption:
    """Something in the rules that a side could be made to do without."""

    kind: str  # such as "card" or "weapon"
    subject: str
    deed: str  # completes "they choose to ..."
    without: Mapping[int, Changes]  # for each side that has it
    actions: Sequence[int] = ()  # those that use it; none if it works by itself
    decisions: Sequence[int] = ()  # in which they do
    openers: Sequence[int] = ()  # choices that lead to it; an offer of one is a chance to use it
    bar: float = USUAL_BAR  # worth more than this, it is out of proportion
    is_core: bool = False  # nothing else does its job, so a large worth is no fault
    is_habit: bool = False  # free to repeat, so it crowds others out only if it is used often
    is_step: bool = False  # it can be part of a sequence, or have a condition
    part_of: str = ""  # the subject of a wider option, such as a card's effect
    definition: Any = None  # its entry in the rules
    instead: str = ""  # what a side that goes without it is given
    given: Mapping[int, Changes] = field(default_factory=dict)  # if it has to be fetched
    unrivalled: Changes = field(default_factory=dict)  # so that its bearers have no other weapon
    is_thing: bool = False  # a card, an item, a trait or an ability, and not a move or a place
    weaken: Sequence[Ladder] = ()
    strengthen: Sequence[Ladder] = ()


class Situation(NamedTuple):
    holds: Bools
    opposite: str


class Place(NamedTuple):
    name: str
    x: float
    y: float


class Harm(NamedTuple):
    place: int | None
    victim: int  # a seat
    dealer: int | None
    means: str  # a weapon, a card, an ability or a hazard
    amount: float


class Opening(NamedTuple):
    """Who can see and hit whom as the game begins."""

    prospects: list["Prospects"]
    picture: "Image"

    @property
    def png(self) -> bytes:
        self.picture.save(file := io.BytesIO(), "PNG")
        return file.getvalue()


class Blow(TypedDict):
    target: str
    means: str  # the likeliest way to hit it, such as "bow" or "charge with sword"
    odds: float


class Prospects(TypedDict):
    """Of one entry of [characters], on the first turn."""

    name: str
    side: str
    count: int
    zone: str
    sees: list[str]  # foes
    talks_to: list[str]  # those within reach of a social attack
    hits: list[Blow]


@dataclass
class Playbook(ABC):
    game: Game = field(repr=False)

    player: ClassVar[str]  # one side, as in "a fighter"
    victories: ClassVar[dict[str, str]]  # by ending: what follows "wins", or else "a draw"
    harm_unit: ClassVar[str]
    main_decisions: ClassVar[tuple[int, ...]]  # those in which a seat picks what to do next
    study_minutes: ClassVar[float]
    quick_minutes: ClassVar[float]  # for a quick look

    @cached_property
    def options(self) -> list[RuleOption]:
        return list(self._options())

    @property
    def subjects(self) -> list[str]:
        return [option.subject for option in self.options]

    @abstractmethod
    def _options(self) -> Iterator[RuleOption]: ...

    @property
    @abstractmethod
    def is_mirrored(self) -> bool:
        """Whether the sides have the same means and ends."""

    @abstractmethod
    def situations(self, observations: Floats) -> dict[str, Situation]:
        """What a player might go by, each as the words that follow "when"."""

    @abstractmethod
    def ways(self, observations: Floats) -> dict[str, Floats]:
        """Rules of thumb, as orders. Each scores every action, with -inf for those it rules out."""

    @abstractmethod
    def places(self) -> tuple[list[Place], list[tuple[int, int]]]:
        """Where harm can be done, and the ways between."""

    @abstractmethod
    def harm(self, story: Story) -> Iterator[Harm]: ...

    @property
    def characters(self) -> Sequence[str]:
        """By seat, as the rules name them. Copies share a name."""
        return self.game.seats

    def transcript(self, events: Sequence[Event]) -> list[str]:
        """The whole story, with those names."""
        everyone = range(len(self.game.seats))
        return [line for event in events if (line := self.game.describe(event, everyone))]

    def opening(self) -> Opening | None:
        """None if there is no map. It runs the rules as plain Python, so it compiles nothing."""
        return None

    @abstractmethod
    def help_for(self, side: int | None) -> Iterator[Ladder]:
        """Changes that should help a side, or with None, whoever does not move first."""

    @abstractmethod
    def against_stalling(self) -> Iterator[Ladder]: ...

    @cached_property
    def stock(self) -> Game:
        """The built-in game that these rules are most like."""
        own, family = set(_facts(self.game.settings)), self.game.family
        others = [load_game(name) for name in built_in_games() if name.startswith(family)]
        return min(others, key=lambda other: len(own ^ set(_facts(other.settings))))

    @property
    def is_from_scratch(self) -> bool:
        """Whether `stock` is not what they started from."""
        return False

    @cached_property
    def additions(self) -> set[tuple[str, str]]:
        """The kind and subject of each option that the designer has added or changed."""
        usual = {(e.kind, e.subject): e.definition for e in playbook_of(self.stock).options}
        own = {(each.kind, each.subject): each.definition for each in self.options}
        return {key for key, definition in own.items() if usual.get(key) != definition}

    @abstractmethod
    def edits(self) -> Iterator[Edit]: ...

    def value_at(self, key: Key) -> Any:
        """With defaults filled in. None if there is none."""
        return leaves(self.game.parsed.model_dump(by_alias=True)).get(key)


def playbook_of(game: Game) -> Playbook:
    return FAMILIES[game.family].playbook()(game)


def value_in(rules: dict[str, Any], key: Key) -> Any:
    return playbook_of(variant(rules)).value_at(key)


def _facts(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _facts(inner, f"{path}/{key}")
    elif isinstance(value, list):
        yield from (f"{path}/{each}" for each in value)
    else:
        yield f"{path}={value}"
