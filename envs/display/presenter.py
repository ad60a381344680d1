"""A game as a person meets it: what a side sees, what happens in words, and the choices."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from salle.envs.events import Event
from salle.envs.game import Game, Observation
from salle.envs.position import Position
from salle.envs.records import Array
from salle.envs.registry import FAMILIES

if TYPE_CHECKING:
    from PIL.Image import Image

Json = dict[str, Any]
Tone = Literal["heading", "plain", "quiet", "harm", "end"]

EVERYTHING = 2  # as a point of view, after the two sides
YOU = "You"  # as a player's name, this is addressed in the second person


class StoryLine(NamedTuple):
    tone: Tone
    text: str


class Option(TypedDict):
    actions: list[int]  # several, for a shortcut through an order
    label: str
    detail: str
    odds: float | None  # of the roll that it leads to
    group: str
    target: str | None  # the part of the scene that stands for it, such as "zone:2"


class Question(TypedDict):
    prompt: str
    options: list[Option]
    odds_meaning: str
    notes: dict[str, str]  # by part of the scene: what it means to the one who is asked


class Presenter(ABC):
    """Each family has one, as `PRESENTER` in salle.envs.FAMILY.presenter.

    A setting and a scene are plain data, which can be shown without the engine. All the scenes of
    a game have the same keys. A viewer is a side or `EVERYTHING`.
    """

    def __init__(self, game: Game, players: Sequence[str]):
        self.game, self.players = game, tuple(players)

    @abstractmethod
    def setting(self) -> Json:
        """What never changes. It has the `sides` by name, and a `guide` for a newcomer."""

    @abstractmethod
    def scene(self, position: Position, viewer: int) -> Json:
        """What the viewer knows of a recorded position. It has a `heading`."""

    @abstractmethod
    def tell(self, events: Sequence[Event], before: Position, viewer: int) -> list[StoryLine]:
        """The events that followed a position, as the viewer knows them."""

    @abstractmethod
    def question(self, position: Position, seat: int) -> Question: ...

    @abstractmethod
    def move_in_words(self, position: Position, seat: int, actions: Sequence[int]) -> str:
        """What a seat does with these choices, as an order such as "Parry with the sword"."""

    @abstractmethod
    def name_of(self, seat: int) -> str: ...

    @abstractmethod
    def target_of(self, seat: int, actions: Sequence[int]) -> str | None:
        """The part of a scene to point at while a move is being made."""

    @abstractmethod
    def sampler(self, observation: Observation) -> Callable[[Array], None]:
        """Fills blank, seeded states so that they fit an observation. Nobody else has chosen."""

    @staticmethod
    @abstractmethod
    def scene_in_words(setting: Json, scene: Json) -> list[str]: ...

    @staticmethod
    @abstractmethod
    def picture(setting: Json, scene: Json, viewer: int) -> "Image":
        """Of one size for all the scenes of a game."""

    # The rest is for games in which a move takes several choices, or a side has several seats.

    def round_of(self, position: Position) -> Hashable | None:
        """Names the secret choices being made together; None if each stands alone."""
        return None

    def next_choice(
        self, position: Position, seat: int, actions: Sequence[int]
    ) -> Observation | None:
        """What a seat would be asked after these legal choices; None if its move is then whole."""
        return None if actions else position.observe(seat)

    def fellows(self, position: Position, seat: int) -> list[int]:
        """The other seats that can be given the same move."""
        return []

    def counterpart(self, position: Position, seat: int, action: int, fellow: int) -> int:
        """The action that is to a fellow what this one is to the seat."""
        return action


def presenter_class(family: str) -> type[Presenter]:
    return FAMILIES[family].presenter()


def twin(position: Position, record: bool = False) -> Position:
    """A copy without the events so far, which is far quicker to make than one with them."""
    copy = Position(position.game, 0, record=record)
    copy.state["words"][:] = position.state["words"]
    copy.seat = position.seat
    return copy


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number} {one if number == 1 else several or one + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
