"""The duel behind the `Game` interface."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from salle.envs.duel import choices, encoding, flow, sampling, words
from salle.envs.duel.building import build_rules
from salle.envs.duel.deck import COLUMNS
from salle.envs.duel.loading import load
from salle.envs.duel.readable import Card, DuelView, readable
from salle.envs.duel.settings import Settings
from salle.envs.duel.state import State
from salle.envs.duel.terms import FIRST_CARD, SEATS, Ending, Move, spelled
from salle.envs.duel.view import View
from salle.envs.errors import InputError
from salle.envs.events import Event
from salle.envs.files.goals import take_goals
from salle.envs.files.layers import Layer, override_layer
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game, Observation
from salle.envs.kernels import Engine, build_kernels
from salle.envs.records import Array, Floats, Shorts, zeros

ENGINE = Engine(flow.start, choices.legal_actions, flow.apply, encoding.observe)


class Duel(Game):
    family = "duel"
    rules_folder = Path(__file__).parent / "rules"
    kernels = build_kernels(family, ENGINE)
    state_type = State
    scratch_type = View
    endings = tuple(map(spelled, Ending))
    decisions = words.DECISIONS
    turns = "passes"
    first_mover = "first attacker"
    seats = sides = SEATS
    side_of_seat = (0, 1)

    def __init__(self, name: str, layers: list[Layer]):
        layers, self.goals = take_goals(layers)
        self.name = name
        self.settings, self.parsed, self.deck = load(layers)
        self.rules = build_rules(self.parsed, self.deck)
        self.layout = encoding.layout_of(self.rules[0])
        self.cards = tuple(
            Card(
                name=card.title,
                action=FIRST_CARD + kind,
                suit=card.suit,
                line=None if card.line == "none" else card.line,
                value=card.value,
                effect=None if card.effect == "none" else card.effect,
                amount=card.amount,
            )
            for kind, card in enumerate(self.deck)
        )
        self.action_names = (*map(spelled, Move), *(card.name for card in self.cards))
        self.action_kinds = ("move",) * FIRST_CARD + ("card",) * len(self.cards)

    def __reduce__(self) -> tuple[Any, ...]:
        return Duel, (self.name, [self.as_layer()])

    def intervene(self, side: int, ban: Iterable[str] = (), give: Iterable[str] = ()) -> Self:
        index = self.side_index(side)
        seat = self.parsed.seats[index]
        changes = {
            f"{SEATS[index]}.banned": [*seat.banned, *([ban] if isinstance(ban, str) else ban)],
            f"{SEATS[index]}.starts_with": [
                *seat.starts_with,
                *([give] if isinstance(give, str) else give),
            ],
        }
        return type(self)(self.name, [self.as_layer(), override_layer(changes)])

    def view(self, observation: Observation) -> DuelView:
        rows, masks = self.split(observation)
        view = self._decode(rows[0])[0]
        return readable(view, self.rules[0], masks[0], self.cards, self.action_names)

    def sample_state(self, observation: Floats, states: Array) -> None:
        views = self._decode(observation)
        if views[0].facts.over:
            raise InputError("The game is over, so there is no position to play on from.")
        if not sampling.is_consistent(views[0], self.rules[0]):
            raise InputError(f"This observation does not come from a game of {self.name}.")
        sampling.sample_one(views, self.rules, states)

    def decisions_of(self, observations: Floats) -> Shorts:
        return encoding.decisions_of(observations)

    def describe(self, event: Event, witnesses: Sequence[int]) -> str:
        return words.describe(event, witnesses, self.action_names[FIRST_CARD:])

    def draw(self, observation: Observation) -> Array:
        from salle.envs.duel.drawing import draw  # Pillow is slow to import

        return draw(self.view(observation), self.parsed.suits)

    def export(self, separate_tables: bool) -> dict[str, str]:
        from salle.envs.files.writing import to_toml  # and so is tomlkit

        if not separate_tables:
            return {"rules.toml": to_toml(self.in_full, Settings)}
        return {
            "rules.toml": to_toml(self.in_full | {"deck": "cards.csv"}, Settings),
            "cards.csv": write_table(self.settings["deck"], COLUMNS.all),
        }

    def _decode(self, row: Floats) -> Array:
        views = zeros(View)
        encoding.decode_one(np.ascontiguousarray(row), self.rules, views)
        return views
