"""The builds of a duel. Each is some of a fighter's keys, over those of [fighter]."""

from collections.abc import Iterator
from typing import Any

from salle.envs.duel.config.schema import NOTHING, Sheet
from salle.envs.duel.game import Duel
from salle.envs.duel.terms import SEATS
from salle.envs.files.validation import find_name, limits_of
from salle.envs.roster import Build, Roster, Trade, steps_around, toggled

_TABLES = {"weapon": "weapons", "missile_weapon": "missile_weapons"}
_LISTS = {"armour": "armours", "abilities": "abilities"}


class DuelRoster(Roster):
    game: Duel

    @property
    def _usual(self) -> Build:
        fighter = self.game.parsed.fighter
        return self._spelt(fighter.model_dump(include={*Sheet.model_fields, "count"}))

    def plainest(self) -> Build:
        return {}

    def tidy(self, build: Build) -> Build:
        usual, spelt = self._usual, self._spelt(build)
        return {key: spelt[key] for key in sorted(spelt) if spelt[key] != usual.get(key)}

    def cost(self, build: Build) -> float:
        own = self._usual | self._spelt(build)
        allies = [own | {"count": 1} | self._spelt(ally) for ally in own.get("allies", {}).values()]
        return float(sum(each["count"] * self._cost_of_one(each) for each in (own, *allies)))

    def trades(self, build: Build) -> Iterator[Trade]:
        own, usual, parsed = self._usual | build, self._usual, self.game.parsed

        def trade(option: str, key: str, less: Any, more: Any) -> Trade:
            return Trade(option, *(self.tidy(build | {key: value}) for value in (less, more)))

        for key, table in (_TABLES | _LISTS).items():
            for name, entry in getattr(parsed, table).items():
                if entry.cost is not None and key in _LISTS:
                    yield trade(name, key, *toggled(own[key], name))
                elif entry.cost is not None and name != usual[key]:
                    yield trade(name, key, usual[key], name)
        for key in parsed.costs:
            for less, more in steps_around(own[key], *limits_of(Sheet, key)):
                yield trade(key, key, less, more)

    def in_words(self, build: Build) -> str:
        def part(key: str, value: Any) -> str:
            if key in _TABLES or key in _LISTS:
                return value if isinstance(value, str) else ", ".join(value) or f"no {key}"
            shown = ", ".join(value) if isinstance(value, list | dict) else value
            return f"{key.replace('_', ' ')} {shown}"

        return "; ".join(part(*each) for each in self.tidy(build).items()) or "the usual fighter"

    def rules_of(self, first: Build, second: Build) -> dict[str, Any]:
        return self.game.settings | {"builds": {}} | dict(zip(SEATS, (first, second), strict=True))

    def _spelt(self, build: Build) -> Build:
        """With each name as where it is defined, and each list in order."""
        spelt = dict(build)
        for key in build.keys() & (_TABLES | _LISTS).keys():
            known = [*getattr(self.game.parsed, (_TABLES | _LISTS)[key]), NOTHING]
            given = [build[key]] if isinstance(build[key], str) else build[key]
            names = [find_name(key, key, name, known) for name in given]
            spelt[key] = names[0] if key in _TABLES else sorted({*names} - {NOTHING})
        return spelt

    def _cost_of_one(self, sheet: Build) -> float:
        parsed = self.game.parsed
        gear = [parsed.weapons[sheet["weapon"]], *(parsed.armours[a] for a in sheet["armour"])]
        gear += filter(None, [parsed.missile_weapons.get(sheet["missile_weapon"])])
        named = [*sheet["abilities"], *(name for each in gear for name in each.abilities)]
        abilities = self._spelt({"abilities": named})["abilities"]
        costs = [*(each.cost for each in gear), *(parsed.abilities[a].cost for a in abilities)]
        points = sum(price * sheet[key] for key, price in parsed.costs.items())
        return float(points + sum(filter(None, costs)))
