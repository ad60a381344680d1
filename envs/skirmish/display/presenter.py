"""The skirmish behind the `Presenter` interface."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from salle.envs.display.presenter import EVERYTHING, Json, Presenter, Question, StoryLine
from salle.envs.events import EVERYONE, Event
from salle.envs.game import Observation
from salle.envs.position import Position
from salle.envs.records import Array, zeros
from salle.envs.skirmish.display import narration, scenes
from salle.envs.skirmish.display.order_preview import OrderPreview
from salle.envs.skirmish.display.prompts import Prompter
from salle.envs.skirmish.display.side_view import lookouts_of
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.observation import decoding, determinize
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.terms import Decision

if TYPE_CHECKING:
    from PIL.Image import Image


class SkirmishPresenter(Presenter):
    game: Skirmish

    def __init__(self, game: Skirmish, players: Sequence[str]):
        super().__init__(game, players)
        self._names = narration.by_role(game.names)
        self._scenery, self._asker = scenes.Scenery(game, self._names), Prompter(game, self._names)

    def setting(self) -> Json:
        return scenes.setting_of(self.game, self._names)

    def scene(self, position: Position, viewer: int) -> Json:
        return self._scenery.scene(position, viewer)

    def tell(self, events: Sequence[Event], before: Position, viewer: int) -> list[StoryLine]:
        lookouts = sum(1 << seat for seat in lookouts_of(before, viewer))
        return narration.tell(events, EVERYONE if viewer == EVERYTHING else lookouts, self._names)

    def question(self, position: Position, seat: int) -> Question:
        return self._asker.question(OrderPreview.of(self.game, position, seat))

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
    def picture(setting: Json, scene: Json, viewer: int) -> "Image":
        from salle.envs.skirmish.display.image.scene_image import paint  # Pillow is slow to import

        return paint(setting, scene)

    def round_of(self, position: Position) -> Hashable:
        board = position.state["board"]
        return int(board["turn"]), int(board["stage"]), int(board["refund"])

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
        """Each trooper uses its own copy of an item."""
        kinds, first = self._names.kinds, int(self.game.rules[0]["offset"]["items"])
        holders = position.state["items"]["holder"]
        if self.game.action_kinds[action] != "item" or holders[action - first] != seat:
            return action
        owned = np.flatnonzero(holders[: len(kinds)] == fellow).tolist()
        mask = position.observe(fellow)["action_mask"]
        copies = (first + item for item in owned if kinds[item] == kinds[action - first])
        return next((copy for copy in copies if mask[copy]), action)
