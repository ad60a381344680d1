"""A `View` as a row of floats, and back again without loss."""

from enum import IntEnum

import numpy as np

from salle.envs.core.layout import Layout
from salle.envs.duel.observation import ability_columns
from salle.envs.duel.observation.view import Facts, View, see
from salle.envs.duel.state import Rules, Rulings, Sheet, State, other
from salle.envs.duel.terms import (
    FIRST_CARD,
    MAX_SUITS,
    NO_CARD,
    Decision,
    Deed,
    Desperation,
    Effect,
    Line,
    Move,
    Range,
    Trigger,
    spelled,
)
from salle.envs.jit.decorators import inline_rule, kernel, rule
from salle.envs.records import Array, Floats, Shorts, word_names

# A fact is stored as (value - usual) / unit. Units are powers of two, so that floats hold it
# exactly. Settings are 0 at their usual value, so that a network learns nothing from one that
# never varies. Changing an entry changes what stored policies see.
_USUAL_AND_UNIT = {
    "passes_left": (200, 256),
    "passes": (0, 64),
    "deck_size": (0, 64),
    "discards_size": (0, 64),
    "difficulty": (0, 16),
    "distance": (0, 2),
    "missile_rounds": (0, 4),
    "desperate_draw": (3, 4),
    "disarm_needs_line": (1, 1),
    "disarm_margin": (2, 4),
    "lock_hilts_rip_off": (2, 4),
    "follow_up_rating": (2, 4),
    "face_up_gap": (2, 4),
    "cut_bonus": (1, 4),
    "cut_ties": (3, 4),
    "closing_rounds": (2, 4),
    "round_passes": (10, 16),
    "fallen": (0, 2),
    "wounds": (0, 16),
    "bruises": (0, 16),
    "fatigue_lost": (0, 2),
    "draws_due": (0, 2),
    "rip_offs_due": (0, 2),
    "hit_points": (16, 16),
    "hit_points_left": (8, 8),
    "members": (1, 2),
    "reserve": (0, 32),
    "max_hand": (6, 4),
    "hand_size": (3, 2),
    "played_size": (4, 4),
    "new_draw": (4, 4),
    "fatigue": (8, 8),
    "skill": (0, 2),
    "strength": (10, 8),
    "dexterity": (10, 8),
    "intuition": (10, 8),
    "reach": (3, 4),
    "weight": (2, 4),
    "lower": (0, 4),
    "middle": (0, 4),
    "upper": (0, 4),
    "handiness": (0, 4),
    "missile_skill": (0, 4),
    "table": (NO_CARD, 128),
}
_CODE_FIELDS = {
    "seat",
    "decision",
    "declared",
    "stage",
    "desperate_defence",
    "called_line",
    "table",
}


def usual_and_unit(fact: str) -> tuple[int, int]:
    return _USUAL_AND_UNIT.get(fact.rpartition(".")[2], (0, 1))


FACT_NAMES = word_names(Facts)
# Indices and codes, not amounts. They are there for decoding; a network gets derived features.
CODES = frozenset(name for name in FACT_NAMES if name.rpartition(".")[2] in _CODE_FIELDS)
_SCALING = [usual_and_unit(name) for name in FACT_NAMES]
_USUAL = np.array([usual for usual, _ in _SCALING], np.float32)
_UNIT = np.array([unit for _, unit in _SCALING], np.float32)
_PER_UNIT = 1 / _UNIT
_FACTS = len(FACT_NAMES)

_VALUE_UNIT = 4.0
_FRAIL_BELOW = 8.0
_USUAL_FLEE_REWARD = -0.5


def _one_hot(name: str, codes: type[IntEnum]) -> list[str]:
    """Columns for every code but 0, which is all of them unset."""
    return [f"{name}={spelled(code)}" for code in codes if code]


_SUITS = [f"suit={suit}" for suit in range(MAX_SUITS)]
_scalar_names = list(FACT_NAMES)


def _feature(*names: str) -> int:
    """Add columns that are worked out from the facts, in a form quick to learn. Gives the first."""
    _scalar_names.extend(names)
    return len(_scalar_names) - len(names)


_DECISION = _feature(*_one_hot("decision", Decision))
_MY_LINE = _feature(*_one_hot("me.called", Line))
_FOE_LINE = _feature(*_one_hot("foe.called", Line))
_DISTANCE = _feature(*_one_hot("distance", Range))
_DESPERATION = _feature(*_one_hot("desperate_defence", Desperation))
_SHOWN_VALUE = _feature("foe.table.value")
_SHOWN_SUIT = _feature(*(f"foe.table.{suit}" for suit in _SUITS))
_SHOWN_EFFECT = _feature(*_one_hot("foe.table.effect", Effect)[: Effect.RIP_OFF])
_MY_FRAILTY = _feature("me.frailty")
_FOE_FRAILTY = _feature("foe.frailty")
_URGENCY = _feature("urgency")
_CLOSING = _feature("range_closes")
_FLEE_REWARD = _feature("flee_reward")
SCALAR_NAMES = tuple(_scalar_names)
_SCALARS = len(SCALAR_NAMES)


@rule
def observe(state: State, rules: Rules, view: View, seat: int, row: Floats) -> None:
    see(state, rules, seat, view)
    words = view.facts.words
    for index in range(_FACTS):
        row[index] = (np.float32(words[index]) - _USUAL[index]) * _PER_UNIT[index]
    _write_features(view.facts, rules, row)
    kinds, actions = rules.kinds, FIRST_CARD + rules.kinds
    column = _write(row, _SCALARS + ability_columns.count_scalars(rules), view.hand, kinds)
    column = _write(row, column, view.known, kinds)
    column = _write(row, column, view.unseen, kinds)
    column = _write(row, column, rules.banned[seat], actions)
    column = _write(row, column, rules.banned[other(seat)], actions)
    column = _write(row, column, view.exposed, kinds)
    column = _write(row, column, view.my_played, kinds)
    column = _write(row, column, view.foe_played, kinds)
    if rules.tracks_usage:
        ability_columns.write(view, rules, row[_SCALARS:], row[column:])


@rule
def decode(row: Floats, rules: Rules, view: View) -> None:
    words = view.facts.words
    for index in range(_FACTS):
        words[index] = row[index] * _UNIT[index] + _USUAL[index]
    kinds, actions = rules.kinds, FIRST_CARD + rules.kinds
    column = _read(row, _SCALARS + ability_columns.count_scalars(rules), view.hand, kinds)
    column = _read(row, column, view.known, kinds)
    column = _read(row, column, view.unseen, kinds)
    column = _read(row, column + 2 * actions, view.exposed, kinds)
    column = _read(row, column, view.my_played, kinds)
    column = _read(row, column, view.foe_played, kinds)
    if rules.tracks_usage:
        ability_columns.read(view, rules, row[_SCALARS:], row[column:])


@kernel
def decode_one(row: Floats, rules: Array, views: Array) -> None:
    decode(row, rules[0], views[0])


@inline_rule
def _write(row: Floats, first_column: int, counts: Shorts, size: int) -> int:
    columns = row[first_column:]
    for index in range(size):
        columns[index] = counts[index]
    return first_column + size


@inline_rule
def _read(row: Floats, first_column: int, counts: Shorts, size: int) -> int:
    columns = row[first_column:]
    for index in range(size):
        counts[index] = columns[index]
    return first_column + size


@inline_rule
def _write_features(facts: Facts, rules: Rules, row: Floats) -> None:
    for column in range(_FACTS, _SCALARS):
        row[column] = 0
    _flag(row, _DECISION, facts.decision)
    _flag(row, _MY_LINE, facts.me.status.called_line)
    _flag(row, _FOE_LINE, facts.foe.status.called_line)
    _flag(row, _DISTANCE, facts.board.distance)
    _flag(row, _DESPERATION, facts.rulings.desperate_defence)
    if facts.foe.table != NO_CARD:
        card = rules.cards[facts.foe.table]
        row[_SHOWN_VALUE] = card.value / _VALUE_UNIT
        row[_SHOWN_SUIT + card.suit] = 1
        if card.effect <= Effect.RIP_OFF:  # the later effects do nothing in a blow
            _flag(row, _SHOWN_EFFECT, card.effect)
    row[_MY_FRAILTY] = max(0.0, 1 - facts.me.hit_points_left / _FRAIL_BELOW)
    row[_FOE_FRAILTY] = max(0.0, 1 - facts.foe.hit_points_left / _FRAIL_BELOW)
    row[_URGENCY] = 1 / max(1, facts.passes_left)
    if facts.board.distance != Range.MELEE:
        row[_CLOSING] = (facts.board.missile_rounds + 1) % facts.rulings.closing_rounds == 0
    row[_FLEE_REWARD] = rules.flee_reward - _USUAL_FLEE_REWARD


@rule
def _flag(row: Floats, first_column: int, code: int) -> None:
    if code != 0:
        row[first_column + code - 1] = 1


def decisions_of(observations: Floats) -> Shorts:
    return observations[:, FACT_NAMES.index("decision")].astype(np.int16)


def layout_of(rules: Rules) -> Layout:
    features = _action_features(rules)
    return Layout(
        scalars=(*SCALAR_NAMES, *ability_columns.scalars_of(rules)),
        planes={
            **dict.fromkeys(("hand", "known", "unseen"), FIRST_CARD),
            **dict.fromkeys(("me.banned", "foe.banned"), 0),
            **dict.fromkeys(("exposed", "me.played", "foe.played"), FIRST_CARD),
            **dict.fromkeys(ability_columns.PLANES * int(rules.tracks_usage), FIRST_CARD),
        },
        action_features=tuple(features),
        catalogue=np.stack(list(features.values()), axis=1).astype(np.float32),
    )


def always_zero(rules: Rules) -> set[str]:
    """Scalars that these rules never set, which a network can therefore skip."""
    sheets = np.asarray(rules.sheets)
    sheets = sheets[sheets["members"] > 0]
    blank = set()
    for prefixes, record, values in (
        (("me.sheet", "foe.sheet"), Sheet, sheets),
        (("rulings",), Rulings, np.asarray([rules.rulings])),
    ):
        columns = values.view(np.int16).reshape(len(values), -1).T
        for name, column in zip(word_names(record), columns, strict=True):
            if (column == usual_and_unit(name)[0]).all():
                blank |= {f"{prefix}.{name}" for prefix in prefixes}
    absent = []
    if not sheets["has_missile"].any():
        absent += ["distance", "missile_rounds", "=missiles", "loaded", "range_closes"]
    if np.ptp(sheets["skill"]) < rules.rulings.face_up_gap:
        absent += ["plays_face_up", "foe.table."]
    return blank | {name for name in SCALAR_NAMES if any(word in name for word in absent)}


def _ability_features(rules: Rules) -> dict[str, Floats]:
    """By kind of card, summed over its abilities."""
    abilities = np.asarray(rules.abilities)[: rules.ability_count]
    has = rules.abilities_of_card[: rules.kinds, None] >> np.arange(len(abilities)) & 1
    amounts = abilities["totals"].clip(-8, 8) / 2
    return {
        **{f"when={spelled(each)}": has @ (abilities["trigger"] == each) for each in Trigger},
        **{f"do={spelled(deed)}": has @ amounts[:, deed] for deed in Deed},
        "conditional": has @ (abilities["condition_count"] > 0),
        "limited": has @ (abilities["uses"] > 0),
    }


def _action_features(rules: Rules) -> dict[str, Floats]:
    """Each action described by what it is, so that neither its row nor its name matters."""
    cards = np.asarray(rules.cards)[: rules.kinds]
    of_cards = {
        "card": np.ones(len(cards)),
        "value": cards["value"] / _VALUE_UNIT,
        "amount": cards["amount"] / 2,
        **{f"value>={least}": cards["value"] >= least for least in range(2, 7)},
        **{name: cards["suit"] == suit for suit, name in enumerate(_SUITS)},
        **{f"line={spelled(line)}": cards["line"] == line for line in Line},
        **{f"effect={spelled(effect)}": cards["effect"] == effect for effect in Effect},
        **_ability_features(rules),
    }
    actions = np.arange(FIRST_CARD + len(cards))
    return {
        **{f"move={spelled(move)}": actions == move for move in Move},
        **{name: np.pad(column, (FIRST_CARD, 0)) for name, column in of_cards.items()},
    }
