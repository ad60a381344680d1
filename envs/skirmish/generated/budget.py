"""A rough measure of two forces, and the changes that bring them near to even.

It uses only arithmetic that every machine rounds alike: no powers or logarithms, and `fsum`, since
`sum` treats floats differently from Python 3.12 on.
"""

from math import fsum, prod, sqrt

from salle.envs.generation.draws import Draws
from salle.envs.skirmish.generated.forces import Unit

_TOLERANCE = 1.08
_MOST_CHANGES = 60
_TROOPER_HARM = 0.6  # a group makes one roll between its members
_DEFENCE, _TROOPER_DEFENCE, _INJURIES = range(3, 11), range(3, 13), range(2, 11)


def _harm(unit: Unit) -> float:
    return prod(piece.harm / 100 for piece in unit.pieces) * (
        _TROOPER_HARM if unit.is_trooper else 1
    )


def turns_to_beat(winners: list[Unit], losers: list[Unit], has_damage_cap: bool) -> float:
    """How long it would take if each side had about half its number standing."""
    attackers, targets = (sum(unit.count for unit in side) for side in (winners, losers))
    hit = sum(unit.count * sum(piece.hit for piece in unit.pieces) for unit in winners) / attackers
    harm = fsum(unit.count * _harm(unit) for unit in winners) / attackers
    crowding = (attackers + 1) / (targets + 1)
    blows = []
    for unit in losers:
        defence = unit.defence + sum(piece.guard for piece in unit.pieces)
        chance = min(1.0, max(0.1, (21 + hit - defence) / 20))
        if unit.is_trooper:  # which cannot use Torn Shirt
            blows.append(unit.count / chance / harm)
            continue
        hits = crowding * chance
        wasted = sqrt(1 + hits * hits * max(0, 1 - 1 / crowding)) if has_damage_cap else 1
        blows.append(unit.count * (unit.max_injuries + unit.is_dressed) * wasted / chance / harm)
    return fsum(blows) / ((attackers + 1) / 2)


def advantage(first: list[Unit], second: list[Unit], has_damage_cap: bool) -> float:
    """Above 1 if the first should win a plain fight."""
    lasts = turns_to_beat(second, first, has_damage_cap)
    return lasts / turns_to_beat(first, second, has_damage_cap)


def even_out(
    draws: Draws, first: list[Unit], second: list[Unit], wanted: float, has_damage_cap: bool
) -> None:
    """Change defences and injuries a point at a time, until the first has the wanted advantage."""
    was_ahead = None
    for _ in range(_MOST_CHANGES):
        lead = advantage(first, second, has_damage_cap) / wanted
        if 1 / _TOLERANCE < lead < _TOLERANCE:
            return
        is_fine = was_ahead is not None and was_ahead != (lead > 1)  # the last change overshot
        was_ahead = lead > 1
        weaker, stronger = (second, first) if was_ahead else (first, second)
        side, step = (weaker, 1) if draws.chance(70) else (stronger, -1)
        unit = draws.pick(side)
        if unit.is_trooper or is_fine or draws.chance(50):
            allowed = _TROOPER_DEFENCE if unit.is_trooper else _DEFENCE
            unit.defence += step * (unit.defence + step in allowed)
        else:
            unit.max_injuries += step * (unit.max_injuries + step in _INJURIES)
