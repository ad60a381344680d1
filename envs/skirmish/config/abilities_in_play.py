"""Which abilities a scenario uses, checked against it, and written into the rules record."""

from collections.abc import Iterable
from typing import Any

from salle.envs.abilities.schema import MAX_ABILITIES
from salle.envs.skirmish.config.abilities import CHECKS, DEEDS, TRIGGERS
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.keywords import Vocabulary, normal
from salle.envs.skirmish.config.loading import Key, Source
from salle.envs.skirmish.terms import MAX_INNATE, MAX_LASTING, MAX_ON_AN_ITEM, Aim, Check

_MOST_MIGHT = 4  # of one effect


class AbilitiesInPlay:
    """They are numbered in the order of [abilities], with those that are actions first."""

    def __init__(self, source: Source, cast: Cast):
        self._source, self._cast, settings = source, cast, source.settings
        self.known = source.abilities
        self._given = {
            (table, name): self._found((table, name), entry.abilities)
            for table in ("items", "traits")
            for name, entry in getattr(settings, table).items()
        }
        for key, names in self._given.items():
            names += [source.inline[key]] if key in source.inline else []
            if key[0] == "items":
                source.check_limit((*key, "abilities"), "abilities", len(names), MAX_ON_AN_ITEM)
        self._innate = [self._of_sheet(member.role, member.sheet) for member in cast.members]
        given = [*self._innate, *(self._given["items", kind] for kind in cast.item_kinds)]
        used = {name for names in given for name in names}
        source.check_limit(("abilities",), "abilities in play", len(used), MAX_ABILITIES)
        self.names = sorted(
            (name for name in self.known if name in used),
            key=lambda name: self.known[name].when != "used",
        )
        self.actions = [name for name in self.names if self.known[name].when == "used"]
        effects = [effect for name in self.names for effect in self.known[name].effects]
        self.lasting = list(
            {normal(each.name): each.name for each in effects if each.name}.values()
        )
        what = "keywords to gain or inflict"
        source.check_limit(("abilities",), what, len(self.lasting), MAX_LASTING)

    def of_item(self, name: str) -> list[str]:
        return self._given["items", name]

    def bits(self, names: Iterable[str]) -> int:
        return sum({1 << self.names.index(name) for name in names if name in self.names})

    def write(self, rules: Any, vocabulary: Vocabulary) -> None:
        count = rules["count"]
        count["abilities"], count["lasting"] = len(self.names), len(self.lasting)
        for index, keyword in enumerate(self.lasting):
            rules["lasting"][index] = vocabulary.bits([keyword])
        for index, name in enumerate(self.names):
            rules["triggered_by"][TRIGGERS[self.known[name].when]] |= 1 << index
            self._write_ability(rules["abilities"][index], name, vocabulary)
        for record, names in zip(rules["sheets"], self._innate, strict=False):
            record["abilities"] = self.bits(names)

    def _found(self, key: Key, names: Iterable[str]) -> list[str]:
        known = self._source.settings.abilities
        found = (self._source.find((*key, "abilities"), "ability", name, known) for name in names)
        return list(dict.fromkeys(found))

    def _of_sheet(self, role: str, sheet: dict[str, Any]) -> list[str]:
        names = {
            *sheet["abilities"],
            *(a for t in sheet["traits"] for a in self._given["traits", t]),
        }
        what = "abilities, with its traits'"
        self._source.check_limit(("characters", role, "abilities"), what, len(names), MAX_INNATE)
        return list(names)

    def _write_ability(self, record: Any, name: str, vocabulary: Vocabulary) -> None:
        ability, source = self.known[name], self._source
        record["trigger"], record["uses"] = TRIGGERS[ability.when], ability.uses or 0
        record["aim"] = Aim[(ability.target or "self").upper()]
        record["range"], record["energy"] = ability.range or 0, ability.energy
        record["condition_count"] = len(ability.conditions)
        record["effect_count"] = len(ability.effects)
        zones = list(source.settings.zones)
        for condition, phrase in zip(record["conditions"], ability.conditions, strict=False):
            condition["check"], condition["negated"] = CHECKS[phrase.form], phrase.is_negated
            condition["amount"] = phrase.amount
            if condition["check"] == Check.ZONE:
                key = (*source.key_of_ability(name), "if")
                given = phrase.name if phrase.name in zones else phrase.name.removeprefix("the ")
                condition["amount"] = zones.index(source.find(key, "zone", given, zones))
            elif phrase.name:
                condition["keyword"] = vocabulary.bits([phrase.name])
                is_wanted = condition["check"] == Check.ACTION and not phrase.is_negated
                record["subtle"] |= is_wanted and vocabulary.is_subtle(phrase.name)
        for effect, phrase in zip(record["effects"], ability.effects, strict=False):
            effect["deed"], effect["amount"] = DEEDS[phrase.form], phrase.amount
            effect["on_other"] = ability.falls_on_other(phrase)
            effect["this_turn"], effect["next_turn"] = ability.span(phrase)
            if phrase.name:
                effect["keyword"] = list(map(normal, self.lasting)).index(normal(phrase.name))
            record["might"] += min(_MOST_MIGHT, abs(phrase.amount))
