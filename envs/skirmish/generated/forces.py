"""The characters of one side."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from salle.envs.generation.draws import Draws
from salle.envs.skirmish.generated import armoury as stock
from salle.envs.skirmish.generated.armoury import Armoury, Piece

USUAL_DEFENCE, USUAL_INJURIES = 5, 3


class Calling(NamedTuple):
    """Each field lists its options, between commas. An empty option is nothing."""

    roles: str
    weapons: str
    outfits: str
    traits: str = ""
    is_covert: bool = False  # its weapon starts concealed


_FIGHTERS = (
    Calling("swordsman,duellist,mercenary", "sword", "leather,leather,mail,jerkin"),
    Calling("knight,champion,paladin", "sword,mace,great axe,spear", "plate,breastplate,mail"),
    Calling("bruiser,brawler,wrestler", "mace,cudgel,maul,", "mail,leather,jerkin,", "wrestling,"),
    Calling("archer,hunter,ranger", "bow", "jerkin,leather"),
    Calling("sergeant,warden,reaver", "halberd,spear,great axe,mace", "mail,breastplate,leather"),
    Calling("sailor,scout,rogue", "boathook,paired knives,sword,dagger", "jerkin,leather"),
)
_SNEAK = Calling("thief,burglar,assassin,spy", "dagger", "jerkin,jerkin,livery", "stealthy", True)
_TALKER = Calling(
    "envoy,courtier,bard,priest", "dagger", "finery,livery", "silver tongue,orator", True
)
_CIVILIAN = Calling("duke,merchant,scholar,bishop", ",dagger,sword", "finery,jerkin,")
_TROOPERS = (
    Calling("soldier,guard,watchman", "spear,spear,sword,mace", "mail,leather"),
    Calling("bandit,militiaman,thug", "cudgel,spear,dagger,boathook", "jerkin,leather,"),
    Calling("pikeman,marine", "spear,spear,halberd", "mail,breastplate"),
    Calling("bowman,skirmisher", "bow", "leather,jerkin"),
)
_CALLINGS = {
    "fighters": {**dict.fromkeys(_FIGHTERS, 5), _SNEAK: 1, _TALKER: 1},
    "sneaks": {**dict.fromkeys(_FIGHTERS, 1), _SNEAK: 60, _TALKER: 5},
    "talkers": {**dict.fromkeys(_FIGHTERS, 1), _SNEAK: 5, _TALKER: 60},
}
_MOST_SHEETS = 7  # of named characters on a side; any more are copies
_MOST_NAMED = 15


@dataclass
class Unit:
    """An entry of [characters]."""

    role: str
    count: int
    is_trooper: bool
    defence: int = USUAL_DEFENCE
    max_injuries: int = USUAL_INJURIES
    is_dressed: bool = False
    items: list[Piece] = field(default_factory=list)
    concealed: list[Piece] = field(default_factory=list)
    traits: list[Piece] = field(default_factory=list)
    keys: dict[str, Any] = field(default_factory=dict)  # those that the points budget ignores

    @property
    def pieces(self) -> list[Piece]:
        return self.items + self.concealed + self.traits

    def entry(self) -> dict[str, Any]:
        concealed = [piece.name for piece in self.concealed]
        is_usual = self.is_trooper or self.max_injuries == USUAL_INJURIES
        entry = {
            "zone": self.keys["zone"],
            "count": self.count if self.count > 1 else None,
            "profile": "trooper" if self.is_trooper else None,
            "defence": None if self.defence == USUAL_DEFENCE else self.defence,
            "max_injuries": None if is_usual else self.max_injuries,
            "items": [piece.name for piece in self.items],
            "traits": [piece.name for piece in self.traits],
            **self.keys,
            "pockets": concealed + self.keys.get("pockets", []),
            "concealed": concealed,
        }
        return {key: value for key, value in entry.items() if value not in (None, [])}


class Muster(NamedTuple):
    """What a side is to be made of."""

    size: int
    style: str = "fighters"  # or "sneaks" or "talkers"
    troopers: int = 0  # of the size
    kin: str | None = None
    has_civilian: bool = False  # as its first character
    is_heroic: bool = False


def draw_force(draws: Draws, armoury: Armoury, muster: Muster) -> list[Unit]:
    """The named characters come first."""
    named = min(muster.size - muster.troopers, _MOST_NAMED)
    sheets = min(named, draws.between(4, _MOST_SHEETS)) - (named > 2 and draws.chance(25))
    counts = _shares(draws, named, sheets, fixed=1)
    callings = [draws.weighted(_CALLINGS[muster.style]) for _ in counts]
    if muster.has_civilian:
        callings[0] = _CIVILIAN
    units = [_named(draws, armoury, *each, muster) for each in zip(callings, counts, strict=True)]
    troopers = muster.size - named
    groups = min(troopers, draws.between(1, min(4, 1 + troopers // 4)))
    units += [_troopers(draws, armoury, count) for count in _shares(draws, troopers, groups)]
    roles = [unit.role for unit in units]
    for index, unit in enumerate(units):
        if earlier := roles[:index].count(unit.role):
            unit.role += f" {earlier + 1}"
        if muster.kin:
            unit.keys["keywords"] = [muster.kin, *unit.keys.get("keywords", ["Animal"])[1:]]
            unit.traits.append(Piece(stock.kin_trait(muster.kin)))
    return units


def _shares(draws: Draws, total: int, parts: int, fixed: int = 0) -> list[int]:
    """The first `fixed` parts stay at 1, so that an objective can name one character."""
    shares = [1] * parts
    for _ in range(total - parts):
        shares[draws.between(fixed, parts - 1)] += 1
    return shares


def _equipped(draws: Draws, armoury: Armoury, calling: Calling, unit: Unit) -> Unit:
    weapon = stock.WEAPONS.get(draws.pick(calling.weapons.split(",")))
    outfit = stock.OUTFITS.get(draws.pick(calling.outfits.split(",")))
    if calling.is_covert:
        unit.concealed = [weapon] if weapon else []
    elif weapon:
        shoots = weapon.name == "bow"
        alike = [each for each in armoury.weapons if _shoots(each) == shoots]
        weapon = draws.pick(alike) if alike and draws.chance(50) else weapon
        unit.items.append(weapon)
        if weapon.hands == 1 and calling is not _CIVILIAN and draws.chance(55):
            unit.items.append(draws.pick(stock.OFF_HAND[: 2 if unit.is_trooper else None]))
    if outfit:
        is_invented = outfit.guard > 1 and armoury.outfits and draws.chance(35)
        unit.items.append(draws.pick(armoury.outfits) if is_invented else outfit)
        unit.is_dressed = True
    return unit


def _shoots(invented: Piece) -> bool:
    return bool(invented.entry and "Long-Range" in invented.entry["keywords"])


def _troopers(draws: Draws, armoury: Armoury, count: int) -> Unit:
    calling = draws.pick(_TROOPERS)
    role = draws.pick(calling.roles.split(","))
    return _equipped(draws, armoury, calling, Unit(role, count, True, draws.between(5, 9), 1))


def _named(draws: Draws, armoury: Armoury, calling: Calling, count: int, muster: Muster) -> Unit:
    unit = Unit(draws.pick(calling.roles.split(",")), count, False)
    _equipped(draws, armoury, calling, unit)
    if draws.chance(25):
        unit.items.append(draws.pick([*stock.ACCESSORIES, *armoury.charms * 6]))
    if not calling.is_covert and draws.chance(25):
        unit.keys["pockets"] = [draws.pick(stock.SPARES)]
    traits = [Piece(name) for name in [draws.pick(calling.traits.split(","))] if name]
    traits += draws.several([*stock.TRAITS, *armoury.traits * 4], draws.pick((0, 0, 0, 1, 1, 2)))
    if muster.is_heroic:
        traits += draws.several(stock.TRAITS[:5], 2)
        unit.max_injuries = draws.between(4, 6)
    elif draws.chance(20):
        unit.max_injuries, unit.defence = draws.between(2, 5), draws.between(4, 8)
    unit.traits = list({trait.name: trait for trait in traits}.values())
    if draws.chance(12):
        unit.keys["max_energy"] = draws.pick((0, 1, 3, 4))
    if calling.is_covert or draws.chance(12):
        unit.keys["social_defence"] = draws.between(8, 15)
    if calling in (_TALKER, _CIVILIAN) or draws.chance(10):
        unit.keys["keywords"] = ["Animal", draws.pick(("Male", "Female"))]
        unit.keys["generation"] = draws.pick(("young", "old", None))
    return unit
