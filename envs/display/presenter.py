"""A game as a person meets it: what a side sees, what happens in words, and the choices."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from salle.envs.events import Event
from salle.envs.game import Game, Observation
from salle.envs.position import Position
from salle.envs.records import Array
from salle.envs.registry import FAMILIES

if TYPE_CHECKING:
    from PIL.Image import Image

Json = dict[str, Any]
Topic = tuple[str, str]  # of a guide: its title and its text
# A detail explains the line before it, and is shown only on request.
Tone = Literal["heading", "plain", "quiet", "harm", "end", "detail"]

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
    is_estimate: bool  # the odds rest on something that the side does not know
    warning: str  # of what a person might not mean to do
    group: str
    target: str | None  # the part of the scene that stands for it, such as "zone:2"


class Question(TypedDict):
    prompt: str
    options: list[Option]
    odds_meaning: str
    notes: dict[str, str]  # by part of the scene: what it means to the one who is asked


class Outlook(NamedTuple):
    """A position, as one viewer knows it."""

    position: Position
    viewer: int
    recollection: Any = None  # from `Presenter.recall`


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
    def side_names(self) -> list[str]:
        """For someone who is choosing which to play."""

    @abstractmethod
    def scene(self, outlook: Outlook) -> Json:
        """What the viewer knows of a recorded position. It has a `heading`."""

    @abstractmethod
    def tell(self, before: Outlook, events: Sequence[Event], after: Position) -> list[StoryLine]:
        """What led from one position to the next, as the viewer knows it."""

    @abstractmethod
    def question(self, outlook: Outlook, seat: int, fellows: Sequence[int] = ()) -> Question:
        """The odds are those of the seat and these fellows, all given the same move."""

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
    def gist(setting: Json, scene: Json) -> list[str]:
        """How the game stands, from the parts of a whole scene that every release has stored."""

    @staticmethod
    @abstractmethod
    def picture(setting: Json, scene: Json, viewer: int) -> "Image":
        """Of one size for all the scenes of a game."""

    # The rest is for games in which a move takes several choices, or a side has several seats.

    def round_of(self, position: Position) -> Hashable | None:
        """Names the secret choices being made together; None if each stands alone."""
        return None

    def recall(self, before: Outlook, events: Sequence[Event], after: Position) -> Any:
        """What a side remembers after a round, which may be more than its seats do."""
        return None

    def orders_to_confirm(self, position: Position) -> bool:
        """Whether this round is a whole turn's orders, which a person may want to look over."""
        return False

    def warning(self, position: Position, seat: int, actions: Sequence[int]) -> str:
        """As in an `Option`."""
        return ""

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


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def without_details(lines: Iterable[StoryLine]) -> list[StoryLine]:
    return [line for line in lines if line.tone != "detail"]


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number} {one if number == 1 else several or one + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
