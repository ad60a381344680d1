"""A rule set as its designer sees it: what can be chosen, in what situations, and where."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from salle.envs.events import Event
from salle.envs.game import Game
from salle.envs.position import Position
from salle.envs.records import Bools, Floats
from salle.envs.registry import FAMILIES

Changes = Mapping[str, Any]  # as `load_game` takes them
USUAL_BAR = 0.15


@dataclass(frozen=True)
class RuleOption:
    """Something in the rules that a side could be made to do without."""

    kind: str  # such as "card" or "weapon"
    subject: str
    deed: str  # completes "who may not ..."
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
    weaken: Sequence[str] = ()  # settings to try, as for --set
    strengthen: Sequence[str] = ()


class Situation(NamedTuple):
    holds: Bools
    opposite: str


class Place(NamedTuple):
    name: str
    x: float
    y: float


class Harm(NamedTuple):
    place: int
    side: int  # that suffered it
    amount: int


@dataclass
class Playbook(ABC):
    game: Game = field(repr=False)

    player: ClassVar[str]  # one side, as in "A fighter who"
    harm_unit: ClassVar[str]
    main_decisions: ClassVar[tuple[int, ...]]  # those in which a seat picks what to do next
    study_minutes: ClassVar[float]
    pupil: ClassVar[str]  # the level that is quickest to learn what a designer has changed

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
    def harm(self, position: Position, events: Sequence[Event]) -> Iterator[Harm]:
        """That of the events which have just led to a position."""

    @abstractmethod
    def help_for(self, side: int | None) -> list[str]:
        """Settings that should help a side, or with None, whoever does not move first."""

    @abstractmethod
    def against_stalling(self) -> list[str]: ...


def playbook_of(game: Game) -> Playbook:
    return FAMILIES[game.family].playbook()(game)


def setting(*path: str, to: Any) -> str:
    """KEY=VALUE, as --set takes it."""
    keys = (f"'{key}'" if '"' in key else f'"{key}"' if {*key} & {*".='"} else key for key in path)
    is_word = isinstance(to, str) and to.isidentifier()
    return f"{'.'.join(keys)}={to if is_word else json.dumps(to, ensure_ascii=False)}"
