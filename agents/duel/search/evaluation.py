"""What a position between two passes is worth, for a search that stops short of the end.

Values and hit points are measured against the deck's average blow, so one table serves any rules.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from salle.agents.duel.simd import LANES, add_scaled, dot
from salle.envs.duel.state import (
    Rules,
    State,
    attacker_of,
    hit_points_left,
    max_hand,
    other,
    sheet_of,
    skill_gap,
)
from salle.envs.duel.terms import FIRST_CARD, MAX_CARDS, MAX_MEMBERS, Effect, Line, Move
from salle.envs.jit.decorators import rule
from salle.envs.records import Array, Floats, Record, zeros


class Sign(IntEnum):
    """What is noted of each fighter. The first are sums over the hand."""

    LINED = 0
    VALUE = 1
    VALUE_SQUARED = 2
    DODGE = 3
    STOP_HIT = 4
    RIPOSTE = 5
    FEINT = 6
    DRAW = 7
    RIP_OFF = 8
    LOCK_HILTS = 9
    DISARM = 10
    INTUITION = 11
    DISENGAGE = 12
    BEST_BLOW = 13
    BEST_BY_LINE = 14
    LINES_HELD = 15
    ANY_DODGE = 16
    SHORT_HAND = 17
    EMPTY_HAND = 18
    TIRED = 19
    DISARMED = 20
    SKILL = 21
    HEALTH = 22
    PRESENCE = 23


# A sign's weight is the first number, plus the second times its owner's frailty, plus the third
# times the other's. The attacker's three come before the defender's. They were fitted by TD(0.5)
# to the tactician's games against itself: two thirds in the default duel, the rest in nine others.
_WEIGHTS = {
    Sign.LINED: (-0.079, 0.110, -0.052, -0.034, 0.008, 0.039),
    Sign.VALUE: (0.091, -0.015, 0.013, 0.061, -0.120, -0.084),
    Sign.VALUE_SQUARED: (-0.034, 0.044, 0.137, -0.011, 0.071, 0.028),
    Sign.DODGE: (0.017, 0.149, 0.203, 0.044, 0.093, 0.137),
    Sign.STOP_HIT: (0.013, -0.039, 0.079, -0.014, 0.115, 0.140),
    Sign.RIPOSTE: (0.007, -0.018, 0.044, 0.010, 0.003, -0.013),
    Sign.FEINT: (0.041, -0.035, 0.104, 0.028, -0.010, -0.021),
    Sign.DRAW: (0.016, -0.005, 0.032, 0.010, -0.005, -0.006),
    Sign.RIP_OFF: (0.021, -0.053, 0.029, 0.018, -0.027, -0.026),
    Sign.LOCK_HILTS: (0.021, -0.028, 0.041, 0.017, 0.049, 0.032),
    Sign.DISARM: (0.056, 0.058, -0.198, 0.014, 0.173, -0.048),
    Sign.INTUITION: (0.023, 0.084, 0.053, 0.026, 0.082, 0.022),
    Sign.DISENGAGE: (-0.008, 0.019, 0.035, 0.052, -0.309, 0.005),
    Sign.BEST_BLOW: (0.001, 0.108, 0.117, 0.002, -0.093, -0.014),
    Sign.BEST_BY_LINE: (0.033, -0.090, -0.105, -0.008, 0.142, 0.072),
    Sign.LINES_HELD: (-0.024, 0.054, 0.089, 0.010, -0.075, -0.045),
    Sign.ANY_DODGE: (-0.005, 0.065, -0.041, -0.022, 0.183, 0.042),
    Sign.SHORT_HAND: (0.039, 0.986, 0.472, 0.192, 0.033, -0.064),
    Sign.EMPTY_HAND: (0.000, 0.000, 0.000, -0.047, 0.117, 0.066),
    Sign.TIRED: (-0.276, -0.036, 0.092, -0.268, -0.126, 0.099),
    Sign.DISARMED: (0.000, 0.000, 0.000, -0.441, -0.258, -0.451),
    Sign.SKILL: (0.745, -0.642, -0.449, 0.765, -0.559, -0.487),
    Sign.HEALTH: (0.266, -1.114, 0.298, 0.245, -1.345, 0.296),
    Sign.PRESENCE: (-0.003, -0.194, -0.290, 0.003, 0.290, 0.194),
}
_SIGNS, _LINES = len(Sign), len(Line)
_BLOCKS, _CARD_BLOCKS = _SIGNS // LANES, 2
_FULL_HAND = 6  # more cards than this count only as a better choice
_DEFENDERS_ESCAPE = 0.5  # the odds of living to play a Disengage


class Evaluation(Record):
    weights: Annotated[Floats, 2, 3, _SIGNS]
    cards: Annotated[Floats, 2, MAX_CARDS, _CARD_BLOCKS * LANES]  # by seat; blank if banned
    per_hit_point: Annotated[Floats, 2 * MAX_MEMBERS]  # the average blows that it takes, by sheet


class Notes(Record):
    """Working memory. The attacker comes first."""

    signs: Annotated[Floats, 2, _SIGNS]
    frailty: Annotated[Floats, 2]
    best: Annotated[Floats, len(Line)]


def build_appraisal(rules: Rules) -> Array:
    evaluations = zeros(Evaluation)
    evaluation, kinds = evaluations[0], rules.kinds
    evaluation.weights[:] = np.array([_WEIGHTS[sign] for sign in Sign]).T.reshape(2, 3, _SIGNS)
    cards, copies = np.asarray(rules.cards)[:kinds], rules.copies[:kinds]
    lined = cards["line"] != Line.NONE
    blow = max(1.0, (copies * lined) @ cards["value"] / max(1, copies @ lined))
    signs = np.zeros((kinds, _CARD_BLOCKS * LANES))
    signs[:, Sign.LINED] = lined
    signs[:, Sign.VALUE] = lined * cards["value"] / blow
    signs[:, Sign.VALUE_SQUARED] = np.minimum(2, signs[:, Sign.VALUE]) ** 2
    for effect in list(Effect)[1:]:
        signs[:, Sign[effect.name]] = (cards["effect"] == effect) * cards["amount"].clip(1, 3)
    for seat, allowed in enumerate(rules.banned == 0):
        evaluation.cards[seat, :kinds] = signs * allowed[FIRST_CARD : FIRST_CARD + kinds, None]
        evaluation.cards[seat, :, Sign.DISENGAGE] *= allowed[Move.FLEE]
    for index, protection in enumerate(np.asarray(rules.sheets)["armour"].tolist()):
        holds = copies @ (cards["value"][:, None] <= protection) / copies.sum()
        through = 1 - np.mean(holds**1.5 * np.sign(protection))  # half of all blows get two tries
        evaluation.per_hit_point[index] = 1 / (blow * max(0.1, through))
    return evaluations


@rule
def evaluate(state: State, rules: Rules, evaluation: Evaluation, notes: Notes, seat: int) -> float:
    """The reward that a seat can expect."""
    attacker = attacker_of(state)
    for role in range(2):
        _note(state, rules, evaluation, notes, attacker ^ role, role)
    lead = 0.0
    for role in range(2):
        signs, weights = notes.signs[role], evaluation.weights[role]
        standing = dot(signs, weights[0], _BLOCKS)
        standing += dot(signs, weights[1], _BLOCKS) * notes.frailty[role]
        standing += dot(signs, weights[2], _BLOCKS) * notes.frailty[other(role)]
        lead += -standing if role else standing
    value = 1 - 2 / (1 + np.exp(2 * lead))
    if notes.signs[1, Sign.DISENGAGE.value] > 0:
        value -= _DEFENDERS_ESCAPE * max(0.0, rules.flee_reward + value)
    if notes.signs[0, Sign.DISENGAGE.value] > 0:
        value = max(value, rules.flee_reward)
    return float(value if seat == attacker else -value)


@rule
def _note(
    state: State, rules: Rules, evaluation: Evaluation, notes: Notes, seat: int, role: int
) -> None:
    fighter, sheet, signs = state.fighters[seat], sheet_of(state, rules, seat), notes.signs[role]
    for sign in range(_CARD_BLOCKS * LANES):
        signs[sign] = 0
    for line in range(_LINES):
        notes.best[line] = -1
    share = _FULL_HAND / max(_FULL_HAND, fighter.hand.count)
    for index in range(fighter.hand.count):
        kind = fighter.hand.cards[index]
        card, line = evaluation.cards[seat, kind], rules.cards[kind].line
        add_scaled(signs, share, card, _CARD_BLOCKS)
        value = card[Sign.VALUE.value] + card[Sign.LINED.value] - 1  # -1 if it is banned
        notes.best[line] = max(notes.best[line], value)
    best = by_line = lines = 0.0
    for line in range(Line.LOWER.value, _LINES):
        best = max(best, notes.best[line])
        by_line += max(0.0, notes.best[line])
        lines += notes.best[line] >= 0
    signs[Sign.BEST_BLOW.value] = best
    signs[Sign.BEST_BY_LINE.value] = by_line
    signs[Sign.LINES_HELD.value] = lines
    signs[Sign.ANY_DODGE.value] = signs[Sign.DODGE.value] > 0
    signs[Sign.SHORT_HAND.value] = 1 / (1 + fighter.hand.count)
    signs[Sign.EMPTY_HAND.value] = fighter.hand.count == 0
    room = max_hand(state, rules, seat) - fighter.played.count / sheet.fatigue
    signs[Sign.TIRED.value] = 4 / (1 + max(1.0, room))
    signs[Sign.DISARMED.value] = fighter.status.disarmed
    signs[Sign.SKILL.value] = np.sqrt(max(0, skill_gap(state, rules, seat)))
    hit_points = hit_points_left(state, rules, seat) + sheet.reserve
    health = hit_points * evaluation.per_hit_point[seat * MAX_MEMBERS + fighter.status.fallen]
    signs[Sign.HEALTH.value] = np.sqrt(health)
    signs[Sign.PRESENCE.value] = 1
    notes.frailty[role] = 1 / (1 + health)
