"""The skirmish behind the `Game` interface."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from salle.envs.core.footprint import Footprint
from salle.envs.core.kernels import Engine, build_kernels, first_pending
from salle.envs.core.layout import Layout
from salle.envs.core.row_kernels import build_row_kernels
from salle.envs.errors import InputError, RulesWarning
from salle.envs.events import Event, Log, is_known
from salle.envs.files.goals import take_goals
from salle.envs.files.layers import Layer, override_layer
from salle.envs.game import Game, Observation
from salle.envs.records import Array, Floats, Ints, Shorts, zeros
from salle.envs.skirmish.config.building import Names, build
from salle.envs.skirmish.config.loading import Source
from salle.envs.skirmish.config.schema import ScenarioSchema
from salle.envs.skirmish.display import event_text
from salle.envs.skirmish.display.named_view import SkirmishView, readable
from salle.envs.skirmish.engine import flow
from salle.envs.skirmish.engine.actions import legal_actions
from salle.envs.skirmish.footprint import footprint_of
from salle.envs.skirmish.observation import decoding, determinize, encoding, potential, true_state
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import SIDES, Decision, Ending, spelled

ENGINE = Engine(flow.start, legal_actions.legal_actions, flow.apply, encoding.observe)


class Skirmish(Game):
    family = "skirmish"
    kernels = build_kernels(family, ENGINE)
    row_kernels = build_row_kernels(family, ENGINE)
    state_type = State
    scratch_type = View
    endings = tuple(map(spelled, Ending))
    decisions = event_text.DECISIONS
    turns = "turns"
    first_mover = "first mover"
    has_first_mover = False  # all declare at once
    shown_keys = ("description", "at", "cost")
    sides = SIDES
    parsed: ScenarioSchema

    def __init__(self, name: str, layers: list[Layer]):
        layers, self.goals = take_goals(layers)
        source = Source(layers)
        self.name = name
        self.settings, self.parsed = source.in_full, source.settings
        self.rules, self.names = build(source)
        self.layout = encoding.layout_of(self.rules[0])
        self.seats = self.names.seats
        self.side_of_seat = tuple(self.rules[0]["sheets"]["side"][: len(self.seats)].tolist())
        self.changes_sides = bool(self.rules[0]["rulings"]["changes_sides"])
        self.action_names, self.action_kinds = zip(*self.names.actions(), strict=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.name, [self.as_layer()])

    def intervene(self, side: int, ban: Iterable[str] = (), give: Iterable[str] = ()) -> Self:
        index = self.side_index(side)
        own = self.parsed.sides[index]
        changes = {
            f"{SIDES[index]}.{key}": [
                *getattr(own, key),
                *([more] if isinstance(more, str) else more),
            ]
            for key, more in (("banned", ban), ("starts_with", give))
        }
        return type(self)(self.name, [self.as_layer(), override_layer(changes)])

    def entries_in_play(self) -> dict[str, tuple[str, ...]]:
        names = self.names
        return {
            "characters": tuple(dict.fromkeys(names.roles)),
            "profiles": names.profiles,
            "items": tuple(dict.fromkeys(names.kinds)),
            "traits": names.traits,
            "hazards": names.hazards,
            "attacks": names.attacks,
            "abilities": tuple(names.abilities),
            "builds": tuple(side.build for side in self.parsed.sides if side.build),
        }

    def view(self, observation: Observation) -> SkirmishView:
        rows, masks = self.split(observation)
        view = self._decode(rows[0])[0]
        return readable(view, self.rules[0], self.names, masks[0], self.action_names)

    def sample_state(self, observation: Floats, states: Array) -> None:
        views = self._decode(observation)
        facts = views[0].facts
        if facts.ending:
            raise InputError("The game is over, so there is no position to play on from.")
        determinize.sample_one(views, self.rules, states)
        if facts.decision != Decision.NOTHING:
            self._choose_for_earlier_seats(states, int(facts.seat))

    def _choose_for_earlier_seats(self, states: Array, observer: int) -> None:
        """They have chosen already, in secret, so any legal choice may have been theirs."""
        rng = np.random.default_rng(int(states[0].chance.seed))
        row, logs, scratch = np.empty(self.layout.size, np.float32), zeros(Log), zeros(View)
        mask = np.empty(len(self.action_names), np.int8)
        while (seat := first_pending(states[0])) != observer:
            self.kernels.observe(states, self.rules, scratch, seat, row, mask)
            action = int(rng.choice(np.flatnonzero(mask)))
            states["lockstep"] = True  # so that only this choice is played
            self.kernels.act(states, self.rules, logs, seat, action, mask)
            states["lockstep"] = False
            states[0].pending[seat] = states[0].characters[seat].order.decision != Decision.NOTHING

    def decisions_of(self, observations: Floats) -> Shorts:
        return observations[:, encoding.DECISION_COLUMN].astype(np.int16)

    def fortune_of(self, states: Array) -> Floats:
        return states["board"]["fortune"]

    @cached_property
    def state_layout(self) -> Layout:
        return true_state.layout_of(self.rules[0])

    @cached_property
    def footprint(self) -> Footprint:
        return footprint_of(self.rules[0])

    def compact(self, states: Array) -> Floats:
        rows = np.zeros((len(states), self.state_layout.size), np.float32)
        true_state.write_rows(states, self.rules, rows)
        return rows

    def standing_in(self, states: Array) -> Ints:
        return np.asarray(states["board"]["standing"] | states["board"]["expected"])

    def potential_of(self, states: Array) -> Floats:
        leads = np.empty(len(states), np.float32)
        potential.write_leads(states, self.rules, leads)
        return leads

    def describe(self, event: Event, witnesses: Sequence[int]) -> str:
        is_whole_story = len(set(witnesses)) == len(self.seats)
        is_told = is_whole_story or is_known(event, witnesses)
        return event_text.describe(event, self.titles) if is_told else ""

    @cached_property
    def titles(self) -> Names:
        """As `names`, but with the characters called what the scenario calls them."""
        return event_text.by_role(self.names)

    def draw(self, observation: Observation) -> Array:
        from salle.envs.skirmish.display.image.view_image import draw  # Pillow is slow to import

        places = {name: zone.at for name, zone in self.parsed.zones.items()}
        return draw(self.view(observation), self.names.links, places)

    def export(self, separate_tables: bool) -> dict[str, str]:
        from salle.envs.files.toml_writer import to_toml  # and so is tomlkit

        return {"rules.toml": to_toml(self.in_full, ScenarioSchema)}

    def _decode(self, row: Floats) -> Array:
        views = zeros(View)
        if not decoding.decode_one(np.ascontiguousarray(row), self.rules, views):
            raise InputError(f"This observation does not come from a game of {self.name}.")
        return views


def _rebuilt(name: str, layers: list[Layer]) -> Skirmish:
    with warnings.catch_warnings(action="ignore", category=RulesWarning):  # given once already
        return Skirmish(name, layers)
