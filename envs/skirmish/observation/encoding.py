"""A view as an array of floats, and back."""

import re

import numpy as np

from salle.envs.core.layout import Layout, Rows
from salle.envs.jit.decorators import rule
from salle.envs.records import Floats, Record, dtype_of, word_names
from salle.envs.skirmish.bitsets import has
from salle.envs.skirmish.observation.features import add_features
from salle.envs.skirmish.observation.view import BarrierRow, CharacterRow, Facts, View, ZoneRow
from salle.envs.skirmish.observation.visible_facts import look
from salle.envs.skirmish.rules_record import ItemRow, Rules
from salle.envs.skirmish.state import Charges, Effects, Lighting, State
from salle.envs.skirmish.terms import FIRST_ATTACK, Aim, Decision, Deed, Keyword, Move, spelled

# A column is its whole number divided by the unit of the first pattern that ends its name.
_UNITS = {
    r"odds|odds_now|threat|threat_now|harm|turns_left": 20,
    r"health": 100,
    r"defence": 10,
    r"disguise|alarm|might|_hit|uses_left|arrives_in|hold_turns|held": 4,
    r"staleness|last_turns|steps|steps_to_\w+|standing|in_sight|fellows|protection|light": 4,
    r"injuries|injuries_left|energy|rank|_near|allies|foes|guards|power|hands|fall|fatigue": 2,
    r"(mine|theirs)\.here|fastened|loose_weapons|lurkers|suspicion": 2,
}
# Columns that number something, such as a zone. They serve to decode, and mean nothing by size.
_CODES = re.compile(
    r"seat|turn|stage|decision|ending|seen_on|damage|bearing\.weapon|order\..*|stealth_\w+"
    r"|status\.(zone|fate|holding|calmed_by|calm_beaten|sway|victor|side)"
    r"|moment\.(shielding|ties|swayer|manner)|placed\.(holder|zone|slot|layer|intent)"
)
_ATTACK_KEYWORDS = (
    *(Keyword.UNDAMAGING, Keyword.ESCAPE, Keyword.KNOCK, Keyword.PARRY, Keyword.DISARM),
    *(Keyword.GRAB, Keyword.THROW, Keyword.KO, Keyword.KILL, Keyword.SEVER, Keyword.LONG_RANGE),
    *(Keyword.SOCIAL, Keyword.PREVENT_ALARM, Keyword.DISTRACT, Keyword.SURPRISE, Keyword.DISGUISE),
)
ACTION_FEATURES = (
    *map(spelled, Move),
    *(f"attack.{spelled(keyword)}" for keyword in _ATTACK_KEYWORDS),
    *("attack.basic", "attack.bonus", "attack.devastating", "attack.targets", "attack.repeats"),
    *(f"ability.{spelled(aim)}" for aim in Aim),
    *(f"ability.{spelled(deed)}" for deed in Deed),
    *("ability.energy", "ability.limited"),
)
PLANES = ("chosen", "banned")
TABLES = {"characters": CharacterRow, "zones": ZoneRow, "items": ItemRow, "barriers": BarrierRow}
ANNEXES = {"characters": Effects, "zones": Lighting, "items": Charges}
_IN_A_VIEW = {"effects": Effects, "lighting": Lighting, "charges": Charges}  # the same annexes
_FIRST_OF_ABILITIES, _MOST_SHOWN = ACTION_FEATURES.index("ability.self"), 8


def columns_of(row: type[Record]) -> tuple[str, ...]:
    asked = {f"asked.{int(decision)}": f"asked.{spelled(decision)}" for decision in Decision}
    return tuple(asked.get(name, name) for name in word_names(row))


def is_code(column: str) -> bool:
    return bool(_CODES.fullmatch(column))


def scales_of(row: type[Record]) -> Floats:
    def unit(column: str) -> int:
        found = (unit for ending, unit in _UNITS.items() if re.search(f"({ending})$", column))
        return 1 if is_code(column) or column.startswith("asked.") else next(found, 1)

    return np.array([1 / unit(column) for column in columns_of(row)], np.float32)


def _scales_of_view() -> Floats:
    """One for each word of a view, so that a whole table is converted in one loop."""
    scales = np.ones(dtype_of(View).itemsize // 2, np.float32)
    for name, row in {"facts": Facts, **TABLES, **_IN_A_VIEW}.items():
        tiled = np.tile(scales_of(row), dtype_of(View)[name].shape or 1)
        scales[_start_of(name) :][: len(tiled)] = tiled
    return scales


def _start_of(part: str) -> int:
    return int(dtype_of(View).fields[part][1]) // 2  # type: ignore[index]


_SCALES = _scales_of_view()
# The parts of a view, in the order of an observation: the facts, planes, tables and annexes.
_STARTS = tuple(map(_start_of, ("facts", *PLANES, *TABLES, *_IN_A_VIEW)))
_WIDTHS = (
    len(word_names(Facts)),
    *(1 for _ in PLANES),
    *(len(word_names(row)) for row in (*TABLES.values(), *ANNEXES.values())),
)
DECISION_COLUMN = columns_of(Facts).index("decision")


def layout_of(rules: Rules) -> Layout:
    catalogue = np.zeros((rules.offset.characters, len(ACTION_FEATURES)), np.float32)
    for action in range(rules.offset.abilities):
        catalogue[action, min(action, FIRST_ATTACK)] = 1
    for attack in range(rules.count.attacks):
        boost = rules.attacks[attack].boost
        catalogue[FIRST_ATTACK + attack, Move.ATTACK] = not has(boost.keywords, Keyword.SOCIAL)
        catalogue[FIRST_ATTACK + attack, len(Move) : _FIRST_OF_ABILITIES] = [
            *(has(boost.keywords, keyword) for keyword in _ATTACK_KEYWORDS),
            *(attack == 0, boost.bonuses.always / 4, boost.devastating / 2),
            *(boost.multi_target > 1, boost.multi_attack > 1),
        ]
    for row, ability in zip(catalogue[rules.offset.abilities :], rules.abilities, strict=False):
        features = row[_FIRST_OF_ABILITIES:]
        features[ability.aim], features[-2:] = (
            1,
            (min(ability.energy, _MOST_SHOWN) / 2, ability.uses > 0),
        )
        for effect in ability.effects[: ability.effect_count]:
            features[len(Aim) + effect.deed] += (
                np.clip(effect.amount, -_MOST_SHOWN, _MOST_SHOWN) / 2
            )
    annexes = {name: columns_of(row) for name, row in ANNEXES.items() if rules.has_effects}
    tables = {
        name: Rows(columns_of(row), int(rules.count[name]), int(rules.offset[name]))  # type: ignore[index]
        for name, row in TABLES.items()
    }
    return Layout(
        columns_of(Facts), dict.fromkeys(PLANES, 0), ACTION_FEATURES, catalogue, tables, annexes
    )


@rule
def observe(state: State, rules: Rules, view: View, seat: int, row: Floats) -> None:
    look(state, rules, seat, view)
    add_features(state, rules, view)
    at = 0
    for part in range(len(_STARTS)):
        start, size = _STARTS[part], _size_of_part(rules, part)
        words, scales, columns = view.words[start:], _SCALES[start:], row[at:]
        for column in range(size):
            columns[column] = np.float32(words[column]) * scales[column]
        at += size


@rule
def decode(row: Floats, rules: Rules, view: View) -> None:
    at = 0
    for part in range(len(_STARTS)):
        start, size = _STARTS[part], _size_of_part(rules, part)
        words, scales, columns = view.words[start:], _SCALES[start:], row[at:]
        for column in range(size):
            words[column] = np.int16(np.rint(columns[column] / scales[column]))
        at += size


@rule
def _size_of_part(rules: Rules, part: int) -> int:
    count, actions = rules.count, rules.offset.characters
    rows = (
        np.int16(1),
        actions,
        actions,
        count.characters,
        count.zones,
        count.items,
        count.barriers,
        np.int16(count.characters * rules.has_effects),
        np.int16(count.zones * rules.has_effects),
        np.int16(count.items * rules.has_effects),
    )
    return int(_WIDTHS[part] * rows[part])
