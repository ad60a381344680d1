"""Every column of an observation, described for programs that make one without Salle."""

from collections.abc import Callable
from typing import Any

from salle.envs.game import Game

Column = dict[str, Any]

# The duel's columns that are neither flags nor whole numbers rescaled.
_DUEL_FORMULAS = {
    "me.frailty": "max(0, 1 - me.hit_points_left / 8)",
    "foe.frailty": "max(0, 1 - foe.hit_points_left / 8)",
    "urgency": "1 / max(1, passes_left)",
}
_DUEL_FEATURES = {"foe.table.value": (0, 4), "flee_reward": (-0.5, 1)}


def describe_columns(game: Game) -> list[Column]:
    """In order. A column holds (its fact - `offset`) / `unit`."""
    layout, scaling = game.layout, _SCALINGS[game.family]()
    columns = [{"name": name, **scaling("", name)} for name in layout.scalars]
    for plane, first_action in layout.planes.items():
        columns += [
            {"name": f"{plane}[{action}]", "of": game.action_names[action], **_scaled(0, 1)}
            for action in range(first_action, len(layout.catalogue))
        ]
    annexes = {
        name: layout.tables[name]._replace(columns=more) for name, more in layout.annexes.items()
    }
    for table, rows in (*layout.tables.items(), *annexes.items()):
        columns += [
            {
                "name": f"{table}[{row}].{name}",
                "of": game.action_names[rows.first_action + row],
                **scaling(table, name),
            }
            for row in range(rows.count)
            for name in rows.columns
        ]
    return columns


def _scaled(offset: float, unit: float) -> Column:
    return {"offset": offset, "unit": unit}


def _duel() -> Callable[[str, str], Column]:
    from salle.envs.duel.observation.ability_columns import AMOUNT_UNIT
    from salle.envs.duel.observation.encoding import FACT_NAMES, usual_and_unit

    def scaling(table: str, name: str) -> Column:
        if ".ready." in name:
            return _scaled(0, AMOUNT_UNIT)
        if name in _DUEL_FORMULAS:
            return _scaled(0, 1) | {"formula": _DUEL_FORMULAS[name]}
        return _scaled(
            *usual_and_unit(name) if name in FACT_NAMES else _DUEL_FEATURES.get(name, (0, 1))
        )

    return scaling


def _skirmish() -> Callable[[str, str], Column]:
    from salle.envs.skirmish.observation.encoding import ANNEXES, TABLES, columns_of, scales_of
    from salle.envs.skirmish.observation.view import Facts

    units = {
        (table, name): round(1 / float(scale))
        for table, row in (("", Facts), *TABLES.items(), *ANNEXES.items())
        for name, scale in zip(columns_of(row), scales_of(row), strict=True)
    }
    return lambda table, name: _scaled(0, units[table, name])


# Each imports its game only when it is asked.
_SCALINGS = {"duel": _duel, "skirmish": _skirmish}
