"""The builds of a skirmish. Each is a warband, which takes a side's place."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from salle.envs.errors import RulesWarning
from salle.envs.files.validation import limits_of
from salle.envs.roster import Build, Roster, Trade, steps_around, toggled
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.loading import Source
from salle.envs.skirmish.config.schema import STANDARD, Profile
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import MAX_CHARACTERS, SIDES

_STORES = ("items", "pockets", "pack")
_LISTS = {"items": "items", "traits": "traits", "abilities": "abilities"}


class SkirmishRoster(Roster):
    game: Skirmish

    @cached_property
    def _cast(self) -> Cast:
        with warnings.catch_warnings(action="ignore", category=RulesWarning):  # given once already
            return Cast(
                Source([self.game.as_layer()._replace(data=self.game.settings)]), [set(), set()]
            )

    def plainest(self) -> Build:
        return {"characters": {STANDARD: {}}}

    def tidy(self, build: Build) -> Build:
        characters = {}
        for role, entry in sorted(build["characters"].items()):
            usual = self._cast.sheet_of({"profile": entry.get("profile", STANDARD)}) | {"count": 1}
            differs = [
                key for key in sorted(entry) if _in_order(entry[key]) != _in_order(usual.get(key))
            ]
            if entry.get("count", 1):
                characters[role] = {key: entry[key] for key in differs}
        return {"characters": characters}

    def cost(self, build: Build) -> float:
        entries = build["characters"].values()
        return float(sum(each.get("count", 1) * self._cost_of_one(each) for each in entries))

    def trades(self, build: Build) -> Iterator[Trade]:
        characters, parsed = build["characters"], self.game.parsed

        def trade(option: str, role: str, entry: Build, key: str, *values: Any) -> Trade:
            ends = [characters | {role: entry | {key: value}} for value in values]
            return Trade(option, *(self.tidy({"characters": each}) for each in ends))

        hired = {entry.get("profile", STANDARD) for entry in characters.values()}
        for name, profile in parsed.profiles.items():
            if profile.cost is not None and name not in hired and name not in characters:
                yield trade(name, name, {"profile": name}, "count", 0, 1)
        for role, entry in characters.items():
            sheet = self._cast.sheet_of(entry)
            for ends in steps_around(entry.get("count", 1), 0, MAX_CHARACTERS // 2):
                if self._cost_of_one(entry) > 0 and (ends[0] or len(characters) > 1):
                    yield trade(entry.get("profile", STANDARD), role, entry, "count", *ends)
            for key, table in _LISTS.items():
                for name, thing in getattr(parsed, table).items():
                    if thing.cost is not None:
                        yield trade(name, role, entry, key, *toggled(sheet[key], name))
            for key in parsed.costs:
                for ends in steps_around(sheet[key], *limits_of(Profile, key)):
                    yield trade(key, role, entry, key, *ends)

    def in_words(self, build: Build) -> str:
        def part(role: str, entry: Build) -> str:
            notes = [
                ", ".join(value) or f"no {key}"
                if isinstance(value, list)
                else f"{key.replace('_', ' ')} {value}"
                for key, value in entry.items()
                if key not in ("profile", "count")
            ]
            kind = entry.get("profile", role)
            return f"{entry.get('count', 1)} {kind}" + f" ({', '.join(notes)})" * bool(notes)

        return "; ".join(part(*each) for each in self.tidy(build)["characters"].items())

    def rules_of(self, first: Build, second: Build) -> dict[str, Any]:
        settings = self.game.settings
        sides = {side: settings[side] | {"build": side} for side in SIDES}
        builds = dict(zip(SIDES, (first, second), strict=True))
        return settings | sides | {"builds": builds}

    def _cost_of_one(self, entry: Build) -> float:
        parsed, sheet = self.game.parsed, self._cast.sheet_of(entry)
        things = [parsed.items[name] for store in _STORES for name in sheet[store]]
        costs = [sheet.get("cost"), *(parsed.abilities[name].cost for name in sheet["abilities"])]
        for perk in (*things, *(parsed.traits[name] for name in sheet["traits"])):
            given = self._cast.sheet_of({"abilities": perk.abilities})["abilities"]
            costs += [perk.cost, *(parsed.abilities[name].cost for name in given)]
        points = sum(price * sheet[key] for key, price in parsed.costs.items())
        return float(points + sum(filter(None, costs)))


def _in_order(value: Any) -> Any:
    return sorted(value) if isinstance(value, list) else value
