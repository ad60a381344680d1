"""The columns that only a duel with abilities or slow reloading has. All of it is public."""

from salle.envs.duel.engine.abilities import among, ready
from salle.envs.duel.observation.view import View
from salle.envs.duel.state import Rules, other
from salle.envs.duel.terms import MAX_MEMBERS, Deed, spelled
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, Floats

PLANES = ("me.last", "foe.last", "ready")
_WHO = ("me", "foe")
# What each fighter's own abilities would do, if they fired now.
FEATURES = tuple(
    name
    for who in _WHO
    for name in (f"{who}.reloading", *(f"{who}.ready.{spelled(deed)}" for deed in Deed))
)
AMOUNT_UNIT, _MOST_SHOWN = 4, 40
_FEATURES, _DEEDS = len(FEATURES), len(Deed)


def scalars_of(rules: Rules) -> tuple[str, ...]:
    counts = (
        f"{who}.{count}.{ability}"
        for ability in range(rules.ability_count)
        for who in _WHO
        for count in ("spent", "due")
    )
    return (*FEATURES, *counts) if rules.tracks_usage else ()


@rule
def count_scalars(rules: Rules) -> int:
    return (_FEATURES + 4 * rules.ability_count) * rules.tracks_usage


@rule
def ready_in(view: View, rules: Rules, whose: int) -> Bits:
    """`whose` is 0 for the viewer, and 1 for its foe."""
    facts = view.facts
    own, theirs = (facts.foe, facts.me) if whose else (facts.me, facts.foe)
    seat, is_disarmed = other(facts.seat) if whose else facts.seat + 0, theirs.status.disarmed != 0
    return ready(rules, seat, view.usages[whose], own.hit_points_left, own.hand_size, is_disarmed)


@rule
def owned_in(view: View, rules: Rules, whose: int) -> Bits:
    facts = view.facts
    fallen = facts.foe.status.fallen if whose else facts.me.status.fallen
    return int(rules.gear[(facts.seat ^ whose) * MAX_MEMBERS + fallen].abilities)


@rule
def write(view: View, rules: Rules, scalars: Floats, planes: Floats) -> None:
    for whose in range(2):
        usage, first = view.usages[whose], whose * (1 + _DEEDS)
        at_hand = ready_in(view, rules, whose) & owned_in(view, rules, whose)
        scalars[first] = usage.reloading
        for deed in range(_DEEDS):
            amount = 0
            for ability in range(rules.ability_count):
                amount += rules.abilities[ability].totals[deed] * among(at_hand, ability)
            scalars[first + 1 + deed] = min(_MOST_SHOWN, max(-_MOST_SHOWN, amount)) / AMOUNT_UNIT
        for ability in range(rules.ability_count):
            at = _FEATURES + 4 * ability + 2 * whose
            scalars[at], scalars[at + 1] = usage.spent[ability], usage.due[ability]
        for kind in range(rules.kinds):
            planes[whose * rules.kinds + kind] = usage.last_card == kind + 1
    mine = ready_in(view, rules, 0)
    for kind in range(rules.kinds):
        is_ready = rules.abilities_of_card[kind] & mine != 0
        planes[2 * rules.kinds + kind] = is_ready and view.hand[kind] > 0


@rule
def read(view: View, rules: Rules, scalars: Floats, planes: Floats) -> None:
    for whose in range(2):
        usage = view.usages[whose]
        usage.reloading, usage.last_card = scalars[whose * (1 + _DEEDS)], 0
        for ability in range(rules.ability_count):
            at = _FEATURES + 4 * ability + 2 * whose
            usage.spent[ability], usage.due[ability] = scalars[at], scalars[at + 1]
        for kind in range(rules.kinds):
            if planes[whose * rules.kinds + kind]:
                usage.last_card = kind + 1
