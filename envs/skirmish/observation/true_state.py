"""The true position as a row of floats, for a critic. Whatever numbers a thing is one-hot."""

from enum import IntEnum

import numpy as np

from salle.envs.core.layout import Layout, Rows
from salle.envs.jit.decorators import inline_rule, kernel, rule
from salle.envs.records import Array, Bits, Floats, Ints, Record, Shorts, word_names
from salle.envs.skirmish.bitsets import within
from salle.envs.skirmish.engine.derived_stats import injuries_left
from salle.envs.skirmish.observation.encoding import is_code
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Bearing, Charges, Effects, Lighting, Moment, State, Status
from salle.envs.skirmish.terms import NONE, USE, Decision, Fate, Move, Slot, Stage, spelled


def _amounts(record: type[Record], prefix: str) -> tuple[list[str], Ints]:
    """The names and the places of the words that are not codes."""
    names = [f"{prefix}.{name}" for name in word_names(record)]
    places = [place for place, name in enumerate(names) if not is_code(name)]
    return [names[place] for place in places], np.array(places)


_STATUS_NAMES, _STATUS = _amounts(Status, "status")
_MOMENT_NAMES, _MOMENT = _amounts(Moment, "moment")
_BEARING_NAMES, _BEARING = _amounts(Bearing, "bearing")
_BEARING_SCALES = np.array([0.1 if "defence" in name else 1 for name in _BEARING_NAMES], np.float32)
_STAGES, _FATES, _MOVES, _DECISIONS = len(Stage), len(Fate), USE + 1, len(Decision)
_HAND, _POCKET, _PACK = Slot.HAND.value, Slot.POCKET.value, Slot.PACK.value


def layout_of(rules: Rules) -> Layout:
    def named(name: str, codes: type[IntEnum]) -> list[str]:
        return [f"{name}={spelled(code)}" for code in codes]

    def numbered(count: int, *names: str) -> list[str]:
        return [f"{name}={number}" for name in names for number in range(count)]

    count, offset = rules.count, rules.offset
    relations = "target", "holding", "overlooks", "unready_towards", "alarmed", "duped_by"
    characters = (
        *("side", "standing", "swayed", "health", *_STATUS_NAMES, *_MOMENT_NAMES, *_BEARING_NAMES),
        *(*named("fate", Fate), *named("decision", Decision), *named("verb", Move), "verb=use"),
        *numbered(count.attacks, "attack"),
        *numbered(count.zones, "zone", "destination"),
        *numbered(count.characters, *relations),
    )
    items = (
        *("in_hand", "in_pocket", "in_pack", "on", "expended", "concealed", "chosen"),
        *(*numbered(count.characters, "holder"), *numbered(count.zones, "zone")),
    )
    tables = {
        "characters": Rows(characters, int(count.characters), int(offset.characters)),
        "items": Rows(items, int(count.items), int(offset.items)),
        "barriers": Rows(("broken", "damage"), int(count.barriers), int(offset.barriers)),
    }
    if rules.has_effects:
        for name, record, table in (
            ("effects", Effects, "characters"),
            ("charges", Charges, "items"),
            ("lighting", Lighting, "zones"),
        ):
            tables[name] = Rows(tuple(word_names(record)), int(count[table]), int(offset[table]))  # type: ignore[index]
    scalars = ("time_used", "refund", *named("stage", Stage), "red_held", "blue_held")
    return Layout(scalars, {}, (), np.zeros((0, 0), np.float32), tables)


@kernel
def write_rows(states: Array, rules: Array, rows: Floats) -> None:
    """The rows are blank to begin with."""
    for index in range(len(states)):
        _write(states[index], rules[0], rows[index])


@rule
def _write(state: State, rules: Rules, row: Floats) -> None:
    board, count = state.board, rules.count
    row[0], row[1] = board.turn / rules.max_turns, board.refund
    at = _one_hot(row, 2, board.stage, _STAGES)
    for side in range(2):
        row[at], at = board.held[side] / max(1, rules.sides[side].hold_turns), at + 1
    for seat in range(count.characters):
        at = _write_character(state, rules, seat, row, at)
    for item in range(count.items):
        placed = state.items[item]
        if placed.holder != NONE:
            order = state.characters[placed.holder].order
            row[at], row[at + 1] = placed.slot == _HAND, placed.slot == _POCKET
            row[at + 2] = placed.slot == _PACK
            row[at + 6] = item in (order.weapon, order.gear, order.second)
        row[at + 3], row[at + 4], row[at + 5] = placed.on, placed.expended, placed.concealed
        at = _one_hot(row, at + 7, placed.holder, count.characters)
        at = _one_hot(row, at, placed.zone, count.zones)
    for barrier in range(count.barriers):
        row[at] = within(board.broken, barrier)
        row[at + 1] = state.damage[barrier] / max(1, rules.barriers[barrier].max_injuries)
        at += 2
    for seat in range(count.characters * rules.has_effects):
        at = _copy(row, at, state.effects[seat].words)
    for item in range(count.items * rules.has_effects):
        at = _copy(row, at, state.charges[item].words)
    for zone in range(count.zones * rules.has_effects):
        at = _copy(row, at, state.lighting[zone].words)


@rule
def _copy(row: Floats, at: int, words: Shorts) -> int:
    for column in range(len(words)):
        row[at + column] = words[column]
    return at + len(words)


@rule
def _write_character(state: State, rules: Rules, seat: int, row: Floats, at: int) -> int:
    character, count = state.characters[seat], rules.count
    status, order, memory = character.status, character.order, character.memory
    row[at], row[at + 1] = status.side, within(state.board.standing, seat)
    row[at + 2] = within(state.board.swayed, seat)
    row[at + 3] = injuries_left(state, rules, seat) / rules.sheets[seat].max_injuries
    at = _pick(row, at + 4, status.words, _STATUS)
    at = _pick(row, at, character.moment.words, _MOMENT)
    for column in range(len(_BEARING)):
        row[at + column] = character.bearing.words[_BEARING[column]] * _BEARING_SCALES[column]
    at = _one_hot(row, at + len(_BEARING), status.fate, _FATES)
    at = _one_hot(row, at, order.decision, _DECISIONS)
    at = _one_hot(row, at, order.verb, _MOVES)
    at = _one_hot(row, at, order.attack, count.attacks)
    at = _one_hot(row, at, status.zone, count.zones)
    at = _one_hot(row, at, order.zone if order.further == NONE else order.further, count.zones)
    at = _one_hot(row, at, order.targets[0], count.characters)
    at = _one_hot(row, at, status.holding, count.characters)
    at = _flags(row, at, memory.overlooks, count.characters)
    at = _flags(row, at, memory.unready_towards, count.characters)
    at = _flags(row, at, memory.alarmed, count.characters)
    return _flags(row, at, memory.duped_by, count.characters)


@inline_rule
def _pick(row: Floats, at: int, words: Shorts, places: Ints) -> int:
    for column in range(len(places)):
        row[at + column] = words[places[column]]
    return at + len(places)


@inline_rule
def _one_hot(row: Floats, at: int, code: int, codes: int) -> int:
    if 0 <= code < codes:
        row[at + code] = 1
    return at + codes


@inline_rule
def _flags(row: Floats, at: int, members: Bits, count: int) -> int:
    for index in range(count):
        row[at + index] = within(members, index)
    return at + count
