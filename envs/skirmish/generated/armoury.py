"""What generated characters can have: the library's items and traits, and invented ones."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from salle.envs.generation.draws import Draws

Table = dict[str, Any]


class Piece(NamedTuple):
    """An item or a trait, with roughly what it does in a fight."""

    name: str
    hit: int = 0
    guard: int = 0
    harm: int = 100  # percent of a plain blow
    hands: int = 0
    entry: Table | None = None  # if it is not the library's


WEAPONS = {
    piece.name: piece
    for piece in (
        Piece("sword", 2, hands=1),
        Piece("mace", 2, hands=1),
        Piece("spear", 1, hands=1),
        Piece("cudgel", 1, hands=1),
        Piece("dagger", 0, hands=1),
        Piece("boathook", 0, hands=1),
        Piece("halberd", 0, harm=130, hands=2),
        Piece("great axe", -2, harm=130, hands=2),
        Piece("maul", -4, harm=180, hands=2),
        Piece("paired knives", -2, harm=140, hands=2),
        Piece("bow", 0, harm=115, hands=2),
    )
}
OUTFITS = {
    name: Piece(name, guard=guard)
    for name, guard in (
        ("finery", 0),
        ("livery", 0),
        ("jerkin", 1),
        ("leather", 3),
        ("mail", 4),
        ("breastplate", 5),
        ("plate", 7),
    )
}
OFF_HAND = (Piece("buckler", guard=1), Piece("shield", guard=2), Piece("main gauche", harm=115))
# Each has a slot that nothing else here fills.
ACCESSORIES = (
    *[Piece("helmet", guard=1)] * 3,
    Piece("fur cloak"),
    Piece("horse", hit=1),
    *map(Piece, ("glider cape", "spring boots", "climbing claws", "gill charm", "griffin")),
)
SPARES = ("dagger", "dagger", "dagger", "cudgel", "fire pot", "poisoned needle")
TRAITS = (
    *[Piece("veteran", 1, 2)] * 3,
    Piece("mighty", harm=180),
    Piece("cleaving", harm=115),
    *map(Piece, ("wrestling", "drop kick", "tireless", "climber", "swimmer", "acrobat", "winged")),
    *map(Piece, ("stealthy", "watchful", "silver tongue")),
)
_LOOT = (*WEAPONS, "shield", "buckler", "helmet", "stool", "stool", "fire pot", "leather", "horse")
_HAZARDS = ("fire", "slippery footing", "caltrops", "smoke")

# A people's keyword, and what its trait gives.
_KINS: dict[str, Table] = {
    "Undead": {"defence": ["+2 vs Sharp", "-2 vs Blunt"], "grants": ["Drown-Proof"]},
    "Ogre": {"defence": ["+2 vs Blunt", "-3 vs Fire"], "social_defence": "-2 vs Deceptive"},
    "Goblin": {"defence": "+2 vs Projectile", "social_defence": "-3 vs Scary", "climb": 3},
    "Merfolk": {"grants": ["Swim", "Drown-Proof"]},
    "Clockwork": {"social_defence": 4, "grants": ["Loud"], "swim": -5},
    "Fey": {"defence": "-2 vs Metal", "grants": ["Jump"], "social_defence": "+3 vs Seductive"},
}
_MATERIALS = ("silver", "bronze", "obsidian", "runed", "barbed", "ancient", "black", "ivory")
_ARMS: dict[str, tuple[int, list[str]]] = {  # hands and keywords
    "sabre": (1, ["Metal", "Sharp"]),
    "hatchet": (1, ["Metal", "Sharp", "Small"]),
    "flail": (1, ["Metal", "Blunt"]),
    "whip": (1, ["Leather"]),
    "glaive": (2, ["Wood", "Sharp", "Big"]),
    "hammer": (2, ["Metal", "Blunt", "Heavy"]),
    "staff": (2, ["Wood", "Blunt"]),
    "crossbow": (2, ["Sharp", "Long-Range", "Projectile"]),
    "sling": (1, ["Blunt", "Long-Range", "Projectile"]),
    "musket": (2, ["Metal", "Long-Range", "Projectile", "Loud"]),
    "wand": (1, ["Fire", "Long-Range"]),
}
# What a weapon or a taught attack may do besides: keys, keywords, the cost to hit, and the harm.
_TWISTS: tuple[tuple[Table, list[str], int, int], ...] = (
    ({"devastating": 1}, [], -3, 180),
    ({"multi_target": 2}, [], -1, 130),
    ({"multi_target": 3}, ["One-Zone"], -2, 150),
    ({"multi_attack": 2}, [], -2, 140),
    ({}, ["Knock"], -1, 125),
    ({}, ["Sever"], -2, 130),
    ({}, ["KO"], -7, 250),
)
_FEATS = ("heavy blow", "sweep", "whirlwind", "flurry", "shoulder barge", "hamstring", "haymaker")
_SUITS = {
    "brigandine": ["Metal", "Hard"],
    "cuirass": ["Metal", "Hard", "Partial"],
    "gambeson": ["Soft", "Cloth", "Light"],
    "harness": ["Metal", "Hard", "Heavy"],
}
_MET_BY_ARMOUR = ("Sharp", "Blunt", "Projectile", "Fire")
_PERILS: dict[str, Table] = {
    "thorns": {"trigger": ["Move"], "keywords": ["Sharp"]},
    "falling stones": {"trigger": ["Run", "Attack"], "keywords": ["Blunt"]},
    "rotten boards": {"trigger": ["Walk"], "keywords": ["Undamaging", "Knock"]},
    "bad air": {"trigger": ["Rest", "Attack"], "keywords": ["Breathed", "Temporary-Damage"]},
    "hot coals": {"trigger": ["Walk", "Stand"], "keywords": ["Fire"]},
}


class Armoury:
    """A scenario's inventions. Only those that it comes to use are written down."""

    def __init__(self, draws: Draws, is_mirrored: bool):
        self._draws = draws
        self._attacks: dict[str, Table] = {}
        kins = [kin if draws.chance(22) else None for kin in draws.several(_KINS, 2)]
        self.kins = [kins[0]] * 2 if is_mirrored else kins  # of the attackers and the defenders
        self._marks = ["Soft", "Hard", "Knocked", "Armour", *filter(None, self.kins * 3)]
        most = draws.pick((0, 0, 1, 2, 3))
        materials = draws.several(_MATERIALS, 2 * most)
        self.weapons = [self._weapon(material) for material in materials[:most]]
        self.outfits = [self._armour(material) for material in materials[most + most // 2 :]]
        self.charms = draws.several(self._charms(), most)
        self.traits = draws.several(self._traits(), most + (most > 0))
        self._perils = {
            name: _PERILS[name] | {"bonus": draws.between(-7, 0)}
            for name in draws.several(_PERILS, most)
        }
        self.hazards = [*_HAZARDS, *self._perils]
        self.loot = [*_LOOT, *[piece.name for piece in self.weapons + self.charms] * 3]

    def tables(self, items: Iterable[str], traits: Iterable[str], hazards: Iterable[str]) -> Table:
        def used(pieces: list[Piece], names: set[str]) -> Table:
            return {piece.name: piece.entry for piece in pieces if piece.name in names}

        kins = [Piece(kin_trait(kin), entry=_KINS[kin]) for kin in self.kins if kin]
        own = used(self.traits + kins, {*traits})
        taught = [name for trait in own.values() for name in trait.get("teaches", ())]
        return {
            "items": used(self.weapons + self.outfits + self.charms, {*items}),
            "traits": own,
            "attacks": {name: self._attacks[name] for name in taught},
            "hazards": {name: self._perils[name] for name in hazards if name in self._perils},
        }

    def _weapon(self, material: str) -> Piece:
        draws = self._draws
        noun = draws.pick(_ARMS)
        hands, keywords = _ARMS[noun]
        keys, more, cost, harm = draws.pick(_TWISTS) if draws.chance(45) else ({}, [], 0, 100)
        shoots = "Long-Range" in keywords
        hit = draws.between(0, 2) + hands - 1 + cost - 2 * shoots
        entry = {"kind": "weapon", "keywords": keywords + more, "bonus": hit, "size": hands} | keys
        if draws.chance(60):
            entry["bonus"] = [hit, f"+{draws.between(2, 4)} vs {draws.pick(self._marks)}"]
            hit += 1
        return Piece(f"{material} {noun}", hit, 0, harm + 15 * shoots, hands, entry)

    def _armour(self, material: str) -> Piece:
        draws = self._draws
        noun, guard = draws.pick(_SUITS), draws.between(2, 6)
        good, bad = draws.several(_MET_BY_ARMOUR, 2)
        defence = [f"Armour {guard}", f"+2 vs {good}", f"-2 vs {bad}"][: draws.between(1, 3)]
        entry = {"kind": "armour", "keywords": _SUITS[noun], "defence": defence}
        return Piece(f"{material} {noun}", guard=guard, entry=entry)

    def _charms(self) -> list[Piece]:
        size, gear = self._draws.between(1, 3), {"kind": "gear", "slots": "slotless"}
        shoes = {"kind": "gear", "slots": "shoes", "needs": ["Sneak"], "bonus": size + 1}
        return [
            Piece("warding amulet", guard=size, entry=gear | {"defence": f"Ward {size}"}),
            Piece("lucky coin", hit=size, entry=gear | {"bonus": size}),
            Piece("signet", entry=gear | {"needs": ["Social"], "bonus": size}),
            Piece("ember stone", entry=gear | {"adds": ["Fire"]}),
            Piece("mask", entry=gear | {"disguise": size + 1}),
            Piece("felt shoes", entry=shoes),
        ]

    def _traits(self) -> list[Piece]:
        draws = self._draws
        size, mark, feat = draws.between(1, 3), draws.pick(self._marks), draws.pick(_FEATS)
        keys, keywords, cost, harm = _TWISTS[_FEATS.index(feat)]
        self._attacks[feat] = {"keywords": keywords, "bonus": cost - 1} | keys
        self._attacks["taunt"] = {
            "keywords": ["Social", "Long-Range", "Distract"],
            "manners": [draws.pick(("scary", "deceptive"))],
            "bonus": -size,
        }
        manner = draws.pick(("Friendly", "Scary", "Seductive", "Deceptive"))
        return [
            Piece("berserk", size + 1, -size, entry={"bonus": size + 1, "defence": -size}),
            Piece("nimble", guard=size, entry={"defence": f"Dodge {size}"}),
            Piece("old grudge", hit=1, entry={"bonus": f"+{size + 1} vs {mark}"}),
            Piece("dead eye", entry={"needs": ["Projectile"], "bonus": size}),
            Piece("headlong", harm=115, entry={"needs": ["Charge"], "devastating": 1}),
            Piece("trickster", entry={"enhances": "special", "bonus": size}),
            Piece("stubborn", entry={"social_defence": size + 1}),
            Piece(f"{manner.lower()} air", entry={"needs": [manner], "bonus": size + 2}),
            Piece("sharp wit", entry={"teaches": ["taunt"]}),
            Piece("hard of hearing", entry={"grants": ["Deaf"]}),
            *[Piece(f"{feat} training", harm=(200 + harm) // 3, entry={"teaches": [feat]})] * 2,
        ]


def kin_trait(kin: str) -> str:
    return f"{kin.lower()} nature"
