"""The attacks, hazards, items and traits in play, written into the rules record."""

from collections.abc import Iterable
from typing import Any

from salle.envs.skirmish.config import keywords as words
from salle.envs.skirmish.config import schema as keys
from salle.envs.skirmish.config.abilities_in_play import AbilitiesInPlay
from salle.envs.skirmish.config.bonuses import Bonus, parse_all
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.keywords import Vocabulary, includes, normal
from salle.envs.skirmish.config.loading import Key, Source
from salle.envs.skirmish.terms import (
    BARE_HANDS,
    BASIC_ATTACK,
    MANNERS,
    MAX_ATTACKS,
    MAX_CARRIED,
    MAX_DEFENCE_NAMES,
    MAX_HAZARDS,
    MAX_KINDS,
    MOST_BOON,
    Move,
    Slot,
    spelled,
)

_MAX_BLOW = 250  # times the most repeats, this is the greatest power that an observation holds
_PERSUASION = "social attack"
_QUICKER_TO_WEAR = ("Skimpy", "Partial", "Light")


def _adds_to_attacks(perk: keys.Perk) -> bool:
    fields = keys.Strike.model_fields.items()
    return bool(perk.adds) or any(getattr(perk, name) != f.default for name, f in fields)


class Catalogue:
    """Kinds are numbered: bare hands, then items, then traits."""

    def __init__(self, source: Source, vocabulary: Vocabulary, cast: Cast):
        self._source, self._settings = source, source.settings
        self._bits, self._is_subtle, self._cast = vocabulary.bits, vocabulary.is_subtle, cast
        self.items = list(dict.fromkeys(cast.item_kinds))
        self.traits = list(dict.fromkeys(cast.traits))
        kinds, most = len(self.items) + len(self.traits), MAX_KINDS - 1  # one is bare hands
        source.check_limit(("items",), "kinds of item and trait in play", kinds, most)
        for table in ("items", "traits"):
            for name, perk in getattr(self._settings, table).items():
                self._check_perk((table, name), perk)
        self._perks: dict[Key, keys.Perk] = {
            **{("items", name): self._settings.items[name] for name in self.items},
            **{("traits", name): self._settings.traits[name] for name in self.traits},
        }
        taught = {name for entry in self._perks.items() for name in self._taught_by(*entry)}
        attacks = self._settings.attacks
        self.attacks = [name for name in attacks if attacks[name].standard or name in taught]
        source.check_limit(("attacks",), "attacks in play", len(self.attacks), MAX_ATTACKS)
        source.warn_of_misspelt("attacks", self.attacks)
        if not all(attacks[name].standard for name in ("attack", "escape", _PERSUASION)):
            problem = f"attack, escape and {_PERSUASION} stay standard. Ban them instead."
            raise source.error(("attacks",), problem)
        self.hazards = list(
            dict.fromkeys(name for zone in self._settings.zones for name in self._hazards_in(zone))
        )
        source.check_limit(("hazards",), "hazards in play", len(self.hazards), MAX_HAZARDS)
        source.warn_of_misspelt("hazards", self.hazards)
        self._defence_names: list[str] = []
        self.abilities = AbilitiesInPlay(source, cast)

    def check_harm(self) -> None:
        """Keep injuries within what an observation holds, whoever picks up whatever."""
        settings, members = self._settings, self._cast.members
        things = [settings.items[name] for name in self._cast.item_kinds]
        arms = [settings.unarmed, *(item for item in things if item.kind == "weapon")]
        charms = [item for item in things if item.kind != "weapon"]
        attacks = [settings.attacks[name] for name in self.attacks]
        shared = sum(sorted(item.devastating for item in charms)[-MAX_CARRIED:])
        shared += 1 + max(attack.devastating for attack in attacks)
        shared += MOST_BOON * bool(self.abilities.names)
        innate = max(
            sum(settings.traits[name].devastating for name in member.sheet["traits"])
            for member in members
        )
        worst_blow = shared + innate + max(arm.devastating for arm in arms)
        if worst_blow > _MAX_BLOW:
            key = max(self._perks, key=lambda key: self._perks[key].devastating)
            problem = f"one blow could deal {worst_blow} injuries, and the most is {_MAX_BLOW}."
            raise self._source.error((*key, "devastating"), f"with all else in play, {problem}")

    def item_kind(self, name: str) -> int:
        return 1 + self.items.index(name)

    def trait_kind(self, name: str) -> int:
        return 1 + len(self.items) + self.traits.index(name)

    def _check_perk(self, key: Key, perk: keys.Perk) -> None:
        self._taught_by(key, perk)
        is_limited = perk.needs or perk.enhances != "any"
        if is_limited and isinstance(perk, keys.Item) and perk.kind == "weapon":
            problem = "needs and enhances are for what is not a weapon. Put them in a trait."
            raise self._source.error(key, problem)
        if is_limited and not _adds_to_attacks(perk):
            problem = "has no effect. It limits what is added to attacks, and nothing is."
            self._source.warn((*key, "needs" if perk.needs else "enhances"), problem)

    def _taught_by(self, key: Key, perk: keys.Perk) -> list[str]:
        find, known = self._source.find, self._settings.attacks
        return [find((*key, "teaches"), "attack", name, known) for name in perk.teaches]

    def _hazards_in(self, zone: str) -> list[str]:
        key, known = ("zones", zone, "hazards"), self._settings.hazards
        return [
            self._source.find(key, "hazard", name, known)
            for name in self._settings.zones[zone].hazards
        ]

    def write(self, rules: Any) -> None:
        for verb, keywords in words.VERB_KEYWORDS.items():
            rules["verbs"][verb] = self._bits(keywords)
        rules["falling"]["keywords"] = self._bits(words.FALLING)
        rules["drowning"]["keywords"] = self._bits(words.DROWNING)
        rules["staying"] = self._bits([words.STAY])
        self._write_attacks(rules)
        self._write_hazards(rules)
        unarmed = self._settings.unarmed
        self._write_boost(rules["kinds"][BARE_HANDS]["boost"], unarmed, unarmed.keywords)
        for record, (key, perk) in zip(rules["kinds"][1:], self._perks.items(), strict=False):
            self._write_perk(record, key, perk)
            if isinstance(perk, keys.Item):
                self._write_item(record, key[1], perk)
        rules["count"]["defence_names"] = len(self._defence_names)

    def _write_attacks(self, rules: Any) -> None:
        rules["count"]["attacks"], rules["escape"] = len(self.attacks), self.attacks.index("escape")
        rules["persuasion"] = self.attacks.index(_PERSUASION)
        for index, name in enumerate(self.attacks):
            attack, record = self._settings.attacks[name], rules["attacks"][index]
            self._check_attack(name, attack)
            record["basic"] = is_basic = index == BASIC_ATTACK or name == _PERSUASION
            rank = words.BASIC if is_basic else words.SPECIAL
            self._write_boost(record["boost"], attack, [*attack.keywords, *rank])
            record["manners"] = sum({1 << manner for manner in self._manners(name, attack)})
            rules["social_attacks"] |= bool(record["manners"]) << index
            record["only_against"] = self._bits(attack.only_against)

    def _manners(self, name: str, attack: keys.Attack) -> list[Move]:
        """Those in which a social attack can be made. A normal attack has none."""
        key, known = ("attacks", name), {spelled(manner): manner for manner in MANNERS}
        is_social, has_keyword = attack.is_social, includes(attack.keywords, "Social")
        if name == _PERSUASION and attack.manners == []:
            raise self._source.error((*key, "manners"), "is empty. Ban the attack instead.")
        if has_keyword and (bodily := keys.bodily_among(attack.keywords)) and attack.manners != []:
            problem = f"a social attack cannot have {bodily[0]}"
            if attack.manners or name == _PERSUASION:
                raise self._source.error((*key, "keywords"), f"{problem}.")
            advice = "Write manners = [] if that is meant."
            self._source.warn((*key, "keywords"), f"{problem}, so this is a normal one. {advice}")
            return []
        if is_social != (name == _PERSUASION) and name in ("attack", "escape", _PERSUASION):
            problem = f"'{name}' must {'not ' * is_social}have Social."
            raise self._source.error((*key, "keywords"), problem)
        if not is_social:
            if attack.manners:
                problem = "is for a social attack. Add Social to its keywords."
                raise self._source.error((*key, "manners"), problem)
            if has_keyword and not keys.bodily_among(attack.keywords):
                problem = "has Social but no manners, so it is a normal attack."
                self._source.warn(
                    key, f"{problem} For a social one, list some: {', '.join(known)}."
                )
            return []
        effects = [each for each in words.SOCIAL_EFFECTS if includes(attack.keywords, each)]
        if effects and includes(attack.keywords, "Parry"):
            raise self._source.error((*key, "keywords"), f"Parry and {effects[0]} do not combine.")
        find, given = self._source.find, attack.manners or known
        return [known[find((*key, "manners"), "manner", each, known)] for each in given]

    def _check_attack(self, name: str, attack: keys.Attack) -> None:
        key = ("attacks", name, "keywords")
        manners = [
            k
            for k in ("Parry", "Throw", "Grab", "Escape", "Disarm")
            if includes(attack.keywords, k)
        ]
        if len(manners) > 1:
            raise self._source.error(key, f"{' and '.join(manners)} do not combine.")
        if manners and name in ("attack", _PERSUASION):
            raise self._source.error(key, f"the basic attack cannot have {manners[0]}.")
        if manners == ["Parry"] and not includes(attack.keywords, "Undamaging"):
            raise self._source.error(key, "an attack with Parry must be Undamaging.")

    def _write_hazards(self, rules: Any) -> None:
        rules["count"]["hazards"] = len(self.hazards)
        for record, name in zip(rules["hazards"], self.hazards, strict=False):
            hazard = self._settings.hazards[name]
            record["trigger"] = self._bits(hazard.trigger)
            rules["has_lingering"] |= includes(hazard.trigger, words.STAY)
            self._write_boost(record["boost"], hazard, hazard.keywords)
        for record, zone in zip(rules["zones"], self._settings.zones, strict=False):
            record["hazards"] = sum(
                {1 << self.hazards.index(name) for name in self._hazards_in(zone)}
            )

    def _write_boost(self, record: Any, boost: keys.Boost, keywords: Iterable[str]) -> None:
        record["keywords"], record["devastating"] = self._bits(keywords), boost.devastating
        if isinstance(boost, keys.Strike):
            record["multi_target"], record["multi_attack"] = boost.multi_target, boost.multi_attack
        self._write_bonuses(record["bonuses"], parse_all(boost.bonus))

    def _write_bonuses(self, record: Any, bonuses: list[Bonus]) -> None:
        for bonus in bonuses:
            if bonus.against:
                matchup = self._bits([bonus.against]), bonus.amount, bonus.negated
                record["matchups"][record["count"]] = matchup
                record["count"] += 1
            elif not bonus.name:
                record["always"] += bonus.amount

    def _write_perk(self, record: Any, key: Key, perk: keys.Perk) -> None:
        record["grants"], record["needs"] = self._bits(perk.grants), self._bits(perk.needs)
        taught = self._taught_by(key, perk)
        record["teaches"] = sum({1 << self.attacks.index(name) for name in taught})
        record["climb"], record["swim"] = perk.climb, perk.swim
        self._write_boost(record["boost"], perk, perk.adds)
        if _adds_to_attacks(perk):
            record["enhances_basic"] = perk.enhances != "special"
            record["enhances_special"] = perk.enhances != "basic"
            record["subtle"] = any(map(self._is_subtle, perk.needs))
        self._write_bonuses(record["social_defence"], parse_all(perk.social_defence))
        defences = parse_all(perk.defence, may_be_named=True)
        self._write_bonuses(record["defence"], defences)
        for bonus in defences:
            if bonus.name:
                named = record["named_defence"]
                index = self._defence_name((*key, "defence"), bonus.name)
                named[index] = max(named[index], bonus.amount)
        record["exposure"] = sum(min(0, bonus.amount) for bonus in defences if not bonus.against)
        record["protection"] = record["defence"]["always"] + record["named_defence"].sum()

    def _defence_name(self, key: Key, name: str) -> int:
        names = self._defence_names
        if normal(name) not in names:
            names.append(normal(name))
            self._source.check_limit(key, "names of defence bonuses", len(names), MAX_DEFENCE_NAMES)
        return names.index(normal(name))

    def _write_item(self, record: Any, name: str, item: keys.Item) -> None:
        keywords = [*item.keywords, words.KIND_KEYWORDS[item.kind]]
        if item.kind == "weapon":
            record["reach"], record["uses"] = (
                0 if item.range is None else 1 + item.range,
                item.uses or 0,
            )
            keywords += ["Long-Range"] * bool(item.range)
        record["keywords"] = self._bits(keywords)
        record["abilities"] = self.abilities.bits(self.abilities.of_item(name))
        record["active_slots"] = sum({1 << slot for slot in self._cast.active_slots[name]})
        record["bulk"], record["stack"] = self._cast.bulk(name), item.stack
        record["covers"] = item.kind in ("armour", "clothing")
        record["dressing_turns"] = self._dressing_turns(name, item)
        record["armour"], record["disguise"] = item.kind == "armour", item.disguise
        record["conspicuous"], rulings = self._cast.is_conspicuous(name), self._settings.rulings
        size = rulings.small_bonus * includes(keywords, "Small")
        record["conceal"] = item.conceal + size - rulings.big_penalty * includes(keywords, "Big")
        if item.kind == "mount":
            record["mount"], record["grants"] = True, self._bits([*item.grants, "Mounted"])
        if item.kind == "weapon":
            record["weapon"] = True
            record["enhances_basic"] = record["enhances_special"] = False
            record["boost"]["keywords"] = self._bits([*keywords, *item.adds])

    def _dressing_turns(self, name: str, item: keys.Item) -> int:
        if item.dressing_turns or Slot.MAIN not in self._cast.active_slots[name]:
            return item.dressing_turns or 1
        rulings, keywords = self._settings.rulings, item.keywords
        turns = rulings.armour_turns if item.kind == "armour" else rulings.clothing_turns
        turns += includes(keywords, "Heavy")
        turns += 2 if includes(keywords, "Very Complex") else includes(keywords, "Complex")
        return max(1, turns - sum(includes(keywords, keyword) for keyword in _QUICKER_TO_WEAR))
