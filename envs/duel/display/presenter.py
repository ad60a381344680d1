"""The duel behind the `Presenter` interface."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from salle.envs.display.presenter import Json, Outlook, Presenter, Question, StoryLine
from salle.envs.duel.display import narration, scenes
from salle.envs.duel.display.prompts import Prompter
from salle.envs.duel.game import Duel
from salle.envs.duel.observation import determinize, encoding
from salle.envs.duel.observation.view import View
from salle.envs.duel.terms import FIRST_CARD
from salle.envs.events import Event
from salle.envs.game import Observation
from salle.envs.position import Position
from salle.envs.records import Array, zeros

if TYPE_CHECKING:
    from PIL.Image import Image


class DuelPresenter(Presenter):
    game: Duel

    def __init__(self, game: Duel, players: Sequence[str]):
        if players[0] == players[1]:
            players = [f"{name} {number}" for number, name in enumerate(players, 1)]
        super().__init__(game, players)
        self._asker = Prompter(game)

    def setting(self) -> Json:
        return scenes.setting_of(self.game, self.players)

    def side_names(self) -> list[str]:
        return scenes.side_names(self.game)

    def scene(self, outlook: Outlook) -> Json:
        return scenes.scene_of(self.game, outlook.position, outlook.viewer)

    def tell(self, before: Outlook, events: Sequence[Event], after: Position) -> list[StoryLine]:
        game = self.game
        return narration.tell(events, before.viewer, game.cards, game.abilities, self.players)

    def question(self, outlook: Outlook, seat: int, fellows: Sequence[int] = ()) -> Question:
        return self._asker.question(outlook.position, seat)

    def move_in_words(self, position: Position, seat: int, actions: Sequence[int]) -> str:
        decision = self.game.decisions_of(position.observe(seat)["observation"][None])[0]
        return self._asker.label(list(self.game.decisions)[decision], actions[0])

    def name_of(self, seat: int) -> str:
        return self.players[seat]

    def target_of(self, seat: int, actions: Sequence[int]) -> str | None:
        return f"card:{seat}:{actions[0] - FIRST_CARD}" if actions[0] >= FIRST_CARD else None

    def sampler(self, observation: Observation) -> Callable[[Array], None]:
        views = zeros(View)
        encoding.decode_one(observation["observation"], self.game.rules, views)
        return partial(determinize.sample_one, views, self.game.rules)

    @staticmethod
    def scene_in_words(setting: Json, scene: Json) -> list[str]:
        return scenes.scene_in_words(setting, scene)

    @staticmethod
    def gist(setting: Json, scene: Json) -> list[str]:
        return scenes.gist(setting, scene)

    @staticmethod
    def picture(setting: Json, scene: Json, viewer: int) -> "Image":
        from salle.envs.duel.display.scene_image import paint  # Pillow is slow to import

        return paint(setting, scene, viewer)
