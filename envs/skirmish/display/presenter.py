"""The skirmish behind the `Presenter` interface."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from salle.envs.display.presenter import Json, Outlook, Presenter, Question, StoryLine
from salle.envs.events import Event
from salle.envs.game import Observation
from salle.envs.position import Position
from salle.envs.records import Array, zeros
from salle.envs.skirmish.display import narration, recollection, scenes
from salle.envs.skirmish.display.choices.order_preview import OrderPreview, counterpart
from salle.envs.skirmish.display.choices.order_warnings import warning_of
from salle.envs.skirmish.display.choices.prompts import Prompter
from salle.envs.skirmish.display.choices.rehearsal import Rehearsal
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.observation import decoding, determinize
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.terms import Decision, Stage

if TYPE_CHECKING:
    from PIL.Image import Image


class SkirmishPresenter(Presenter):
    game: Skirmish

    def __init__(self, game: Skirmish, players: Sequence[str]):
        super().__init__(game, players)
        self._names = game.titles
        self._scenery, self._asker = scenes.Scenery(game, self._names), Prompter(game, self._names)

    def setting(self) -> Json:
        return scenes.setting_of(self.game, self._names)

    def side_names(self) -> list[str]:
        return scenes.side_names(self.game)

    def scene(self, outlook: Outlook) -> Json:
        return self._scenery.scene(outlook)

    def tell(self, before: Outlook, events: Sequence[Event], after: Position) -> list[StoryLine]:
        return narration.tell(before, events, after, self._names)

    def question(self, outlook: Outlook, seat: int, fellows: Sequence[int] = ()) -> Question:
        draft = OrderPreview.of(self.game, outlook.position, seat)
        return self._asker.question(draft, Rehearsal(self.game, outlook, draft, fellows))

    def move_in_words(self, position: Position, seat: int, actions: Sequence[int]) -> str:
        return self._asker.move_in_words(OrderPreview.of(self.game, position, seat), actions)

    def name_of(self, seat: int) -> str:
        return self._names.seats[seat]

    def target_of(self, seat: int, actions: Sequence[int]) -> str:
        return f"character:{seat}"

    def sampler(self, observation: Observation) -> Callable[[Array], None]:
        views = zeros(View)
        decoding.decode_one(observation["observation"], self.game.rules, views)
        return partial(determinize.sample_one, views, self.game.rules)

    @staticmethod
    def scene_in_words(setting: Json, scene: Json) -> list[str]:
        return scenes.scene_in_words(setting, scene)

    @staticmethod
    def gist(setting: Json, scene: Json) -> list[str]:
        return scenes.gist(setting, scene)

    @staticmethod
    def picture(setting: Json, scene: Json, viewer: int) -> "Image":
        from salle.envs.skirmish.display.image.scene_image import paint  # Pillow is slow to import

        return paint(setting, scene)

    def round_of(self, position: Position) -> Hashable:
        board = position.state["board"]
        return int(board["turn"]), int(board["stage"]), int(board["refund"])

    def recall(
        self, before: Outlook, events: Sequence[Event], after: Position
    ) -> recollection.Recollection:
        return recollection.recall(before, events, after)

    def orders_to_confirm(self, position: Position) -> bool:
        return bool(position.state["board"]["stage"] == Stage.DECLARE)

    def warning(self, position: Position, seat: int, actions: Sequence[int]) -> str:
        draft = OrderPreview.of(self.game, position, seat)
        return warning_of(draft, draft.after(actions), self._names)

    def next_choice(
        self, position: Position, seat: int, actions: Sequence[int]
    ) -> Observation | None:
        draft = OrderPreview.of(self.game, position, seat).after(actions)
        return None if draft.decision == Decision.NOTHING else draft.observation

    def fellows(self, position: Position, seat: int) -> list[int]:
        characters = position.state["characters"]
        alike, orders = int(characters["form"]["fellows"][seat]), characters["order"]
        stage = [orders[name] == orders[name][seat] for name in ("decision", "verb", "attack")]
        in_step = np.flatnonzero(np.all(stage, axis=0)).tolist()
        return [other for other in in_step if alike >> other & 1 and other != seat]

    def counterpart(self, position: Position, seat: int, action: int, fellow: int) -> int:
        return counterpart(OrderPreview.of(self.game, position, fellow), seat, action)
