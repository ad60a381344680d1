"""The duel behind the `Game` interface."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from salle.envs.core.footprint import Footprint
from salle.envs.core.kernels import Engine, build_kernels
from salle.envs.core.layout import Layout
from salle.envs.core.row_kernels import build_row_kernels
from salle.envs.duel.config.building import build_rules
from salle.envs.duel.config.deck import ABILITY_COLUMNS, COLUMNS
from salle.envs.duel.config.loading import load
from salle.envs.duel.config.schema import NOTHING, DuelSchema
from salle.envs.duel.display import event_text
from salle.envs.duel.display.named_view import Card, DuelView, readable
from salle.envs.duel.engine import flow, legal_actions
from salle.envs.duel.engine.symmetry import pile_sorter
from salle.envs.duel.footprint import footprint_of
from salle.envs.duel.observation import determinize, encoding, true_state
from salle.envs.duel.observation.view import View
from salle.envs.duel.state import State
from salle.envs.duel.terms import FIRST_CARD, SEATS, Ending, Move, spelled
from salle.envs.errors import InputError
from salle.envs.events import Event
from salle.envs.files.goals import take_goals
from salle.envs.files.layers import Layer, override_layer
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game, Observation
from salle.envs.records import Array, Floats, Ints, Shorts, zeros

ENGINE = Engine(flow.start, legal_actions.legal_actions, flow.apply, encoding.observe)


class Duel(Game):
    family = "duel"
    kernels = build_kernels(family, ENGINE)
    row_kernels = build_row_kernels(family, ENGINE)
    state_type = State
    scratch_type = View
    endings = tuple(map(spelled, Ending))
    decisions = event_text.DECISIONS
    turns = "passes"
    first_mover = "first attacker"
    shown_keys = ("description", "suits", "cost")
    seats = sides = SEATS
    side_of_seat = (0, 1)
    parsed: DuelSchema

    def __init__(self, name: str, layers: list[Layer]):
        layers, self.goals = take_goals(layers)
        self.name = name
        self.settings, self.parsed, self.deck, in_play = load(layers)
        self.rules = build_rules(self.parsed, self.deck, in_play)
        self.abilities = {name: in_play.known[name] for name in in_play.names(self.parsed)}
        self.abilities_of = in_play.of_member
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
                abilities=tuple(self.abilities[name].in_words() for name in in_play.of_cards[kind]),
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

    def entries_in_play(self) -> dict[str, tuple[str, ...]]:
        members = [member for seat in self.parsed.seats for member in seat.members]
        used = {
            "weapons": [each.weapon for each in members],
            "missile_weapons": [each.missile_weapon for each in members],
            "armours": [piece for each in members for piece in each.armour],
        }
        used["abilities"] = list(self.abilities)
        used["builds"] = [seat.build for seat in self.parsed.seats if seat.build]
        return {table: tuple(sorted({*names} - {NOTHING})) for table, names in used.items()}

    def view(self, observation: Observation) -> DuelView:
        rows, masks = self.split(observation)
        view = self._decode(rows[0])[0]
        return readable(
            view, self.rules[0], masks[0], self.cards, self.action_names, self.abilities
        )

    def sample_state(self, observation: Floats, states: Array) -> None:
        views = self._decode(observation)
        if views[0].facts.over:
            raise InputError("The game is over, so there is no position to play on from.")
        if not determinize.is_consistent(views, self.rules):
            raise InputError(f"This observation does not come from a game of {self.name}.")
        determinize.sample_one(views, self.rules, states)

    def canonicalizer(self, states: Array) -> Callable[[], None]:
        return pile_sorter(states)

    def decisions_of(self, observations: Floats) -> Shorts:
        return encoding.decisions_of(observations)

    @cached_property
    def state_layout(self) -> Layout:
        return true_state.layout_of(self.rules[0])

    @cached_property
    def footprint(self) -> Footprint:
        return footprint_of(self.rules[0])

    def compact(self, states: Array) -> Floats:
        rows = np.zeros((len(states), self.state_layout.size), np.float32)
        true_state.write_rows(states, self.rules, zeros(true_state.TrueFacts), rows)
        return rows

    def standing_in(self, states: Array) -> Ints:
        return true_state.standing_in(states, self.rules)

    def potential_of(self, states: Array) -> Floats:
        health = true_state.health_in(states, self.rules)
        return np.asarray(health[:, 0] - health[:, 1])

    def describe(self, event: Event, witnesses: Sequence[int]) -> str:
        return event_text.describe(event, witnesses, self.action_names[FIRST_CARD:], self.abilities)

    def draw(self, observation: Observation) -> Array:
        from salle.envs.duel.display.view_image import draw  # Pillow is slow to import

        return draw(self.view(observation), self.parsed.suits)

    def export(self, separate_tables: bool) -> dict[str, str]:
        from salle.envs.files.toml_writer import to_toml  # and so is tomlkit

        if not separate_tables:
            return {"rules.toml": to_toml(self.in_full, DuelSchema)}
        cards = [
            {key: "; ".join(each) if isinstance(each, list) else each for key, each in card.items()}
            for card in self.settings["deck"]
        ]
        has_abilities = any(key in card for card in cards for key in ABILITY_COLUMNS)
        return {
            "rules.toml": to_toml(self.in_full | {"deck": "cards.csv"}, DuelSchema),
            "cards.csv": write_table(cards, COLUMNS + ABILITY_COLUMNS * has_abilities),
        }

    def _decode(self, row: Floats) -> Array:
        views = zeros(View)
        encoding.decode_one(np.ascontiguousarray(row), self.rules, views)
        return views
