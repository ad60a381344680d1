"""A view as an array of floats, and back."""

import re

import numpy as np

from salle.envs.compiling import rule
from salle.envs.layout import Layout, Rows
from salle.envs.records import Floats, Record, Shorts, word_names
from salle.envs.skirmish.cues import add_cues
from salle.envs.skirmish.looking import look
from salle.envs.skirmish.rulebook import Rules
from salle.envs.skirmish.sets import has
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FIRST_ATTACK, Decision, Keyword, Move, spelled
from salle.envs.skirmish.view import BarrierRow, CharacterRow, Facts, ItemRow, View, ZoneRow

# A column is its whole number divided by the unit of the first pattern that ends its name.
_UNITS = {
    r"odds|odds_now|threat|threat_now|harm|turns_left": 20,
    r"health": 100,
    r"defence": 10,
    r"staleness|last_turns|steps|steps_to_\w+|standing|in_sight|fellows|protection|light": 4,
    r"injuries|injuries_left|energy|rank|_near|allies|foes|guards|power|hands|fall|fatigue": 2,
    r"(mine|theirs)\.here|fastened|loose_weapons": 2,
}
# Columns that number something, such as a zone. They serve to decode, and mean nothing by size.
_CODES = re.compile(
    r"seat|turn|stage|decision|ending|seen_on|damage|order\..*|status\.(zone|fate|holding)"
    r"|moment\.(shielding|ties)|placed\.(holder|zone|slot|layer|intent)"
)
_ATTACK_KEYWORDS = (
    *(Keyword.UNDAMAGING, Keyword.ESCAPE, Keyword.KNOCK, Keyword.PARRY, Keyword.DISARM),
    *(Keyword.GRAB, Keyword.THROW, Keyword.KO, Keyword.KILL, Keyword.SEVER, Keyword.LONG_RANGE),
)
ACTION_FEATURES = (
    *map(spelled, Move),
    *(f"attack.{spelled(keyword)}" for keyword in _ATTACK_KEYWORDS),
    *("attack.basic", "attack.bonus", "attack.devastating", "attack.targets", "attack.repeats"),
)
PLANES = ("chosen", "banned")
TABLES = {"characters": CharacterRow, "zones": ZoneRow, "items": ItemRow, "barriers": BarrierRow}


def columns_of(row: type[Record]) -> tuple[str, ...]:
    asked = {f"asked.{int(decision)}": f"asked.{spelled(decision)}" for decision in Decision}
    return tuple(asked.get(name, name) for name in word_names(row))


def is_code(column: str) -> bool:
    return bool(_CODES.fullmatch(column))


def _units(row: type[Record]) -> Floats:
    def unit(column: str) -> int:
        found = (unit for ending, unit in _UNITS.items() if re.search(f"({ending})$", column))
        return 1 if is_code(column) or column.startswith("asked.") else next(found, 1)

    return np.array([unit(column) for column in columns_of(row)], np.float32)


_FACTS, _CHARACTER, _ZONE, _ITEM, _BARRIER = (1 / _units(row) for row in (Facts, *TABLES.values()))
DECISION_COLUMN = columns_of(Facts).index("decision")


def layout_of(rules: Rules) -> Layout:
    catalogue = np.zeros((rules.offset.characters, len(ACTION_FEATURES)), np.float32)
    for action in range(len(catalogue)):
        catalogue[action, min(action, FIRST_ATTACK)] = 1
    for attack in range(rules.count.attacks):
        boost = rules.attacks[attack].boost
        catalogue[FIRST_ATTACK + attack, len(Move) :] = [
            *(has(boost.keywords, keyword) for keyword in _ATTACK_KEYWORDS),
            *(attack == 0, boost.bonuses.always / 4, boost.devastating / 2),
            *(boost.multi_target > 1, boost.multi_attack > 1),
        ]
    tables = {
        name: Rows(columns_of(row), int(rules.count[name]), int(rules.offset[name]))  # type: ignore[index]
        for name, row in TABLES.items()
    }
    return Layout(columns_of(Facts), dict.fromkeys(PLANES, 0), ACTION_FEATURES, catalogue, tables)


@rule
def observe(state: State, rules: Rules, view: View, seat: int, row: Floats) -> None:
    look(state, rules, seat, view)
    add_cues(state, rules, view)
    at = _write(view.facts.words, _FACTS, row, 0)
    actions = rules.offset.characters
    for action in range(actions):
        row[at + action], row[at + actions + action] = view.chosen[action], view.banned[action]
    at += len(PLANES) * actions
    for index in range(rules.count.characters):
        at = _write(view.characters[index].words, _CHARACTER, row, at)
    for index in range(rules.count.zones):
        at = _write(view.zones[index].words, _ZONE, row, at)
    for index in range(rules.count.items):
        at = _write(view.items[index].words, _ITEM, row, at)
    for index in range(rules.count.barriers):
        at = _write(view.barriers[index].words, _BARRIER, row, at)


@rule
def decode(row: Floats, rules: Rules, view: View) -> None:
    at = _read(row, 0, _FACTS, view.facts.words) + len(PLANES) * rules.offset.characters
    for index in range(rules.count.characters):
        at = _read(row, at, _CHARACTER, view.characters[index].words)
    for index in range(rules.count.zones):
        at = _read(row, at, _ZONE, view.zones[index].words)
    for index in range(rules.count.items):
        at = _read(row, at, _ITEM, view.items[index].words)
    for index in range(rules.count.barriers):
        at = _read(row, at, _BARRIER, view.barriers[index].words)


@rule
def _write(words: Shorts, scales: Floats, row: Floats, at: int) -> int:
    columns = row[at : at + len(words)]
    for column in range(len(words)):
        columns[column] = np.float32(words[column]) * scales[column]
    return at + len(words)


@rule
def _read(row: Floats, at: int, scales: Floats, words: Shorts) -> int:
    columns = row[at : at + len(words)]
    for column in range(len(words)):
        words[column] = np.int16(np.rint(columns[column] / scales[column]))
    return at + len(words)
