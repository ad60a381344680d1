"""From a number to a whole scenario. Side 0 here is the attackers, who may be red or blue."""

from copy import deepcopy
from typing import Any

from salle.envs.generation.draws import Draws
from salle.envs.skirmish.generated import budget
from salle.envs.skirmish.generated.armoury import Armoury
from salle.envs.skirmish.generated.extras import add_abilities, add_staples
from salle.envs.skirmish.generated.forces import Muster, Unit, draw_force
from salle.envs.skirmish.generated.maps import Ground, draw_map, mirrored
from salle.envs.skirmish.generated.places import PLACES
from salle.envs.skirmish.generated.premises import draw_premise

Table = dict[str, Any]

# The advantage in a plain fight that gives the attackers an even chance: by aim, times by opening.
_NEEDED = {
    "fight": 1.0,
    "overrun": 1.5,
    "defeat": 0.85,
    "kill": 1.0,
    "reach": 0.75,
    "fetch": 0.85,
    "bring": 0.85,
}
_EASE = {"open": 1.0, "ambush": 0.8, "stealth": 0.7, "talk": 0.55}
_EASE_OF_A_CIVILIAN = 0.7
_DRAFTS = 4  # of the two forces, of which the most even is kept
_LONGEST_HOLD_OUT = 30
_PRIZES: dict[str, Table | None] = {
    "jewel": None,
    "letter": None,
    "relic": {"kind": "gear"},
    "banner": {"kind": "gear", "keywords": ["Big"]},
    "pay chest": {"kind": "gear", "keywords": ["Heavy", "Big"], "grants": ["Inhibited"]},
}
_BANS = (["parry"], ["knock"], ["disarm", "grab"], ["assassinate"], ["torn shirt"], ["charge"])
_ONLY_FIGHTING = [
    "hide",
    "sneak",
    "conceal",
    "steal",
    "friendly",
    "scary",
    "seductive",
    "deceptive",
]
_MANNERS = {"ambush": " by surprise", "stealth": " by stealth", "talk": " by guile"}


def generate(number: int) -> Table:
    return _Scenario(number).rules()


class _Scenario:
    def __init__(self, number: int):
        def draws(purpose: str) -> Draws:
            return Draws(number, f"skirmish {purpose}")

        self._number, self._draws = number, draws("staging")
        self._premise = premise = draw_premise(draws("premise"))
        self._is_mirrored = premise.opening == "mirrored"
        self._has_cap = premise.rulings.get("damage_cap", True)
        self._colours = ("blue", "red") if self._draws.chance(40) else ("red", "blue")
        self._place, self._prize = self._draws.pick(PLACES), self._draws.pick(_PRIZES)
        self._armoury = Armoury(draws("armoury"), self._is_mirrored)
        self._ground = self._draw_ground(draws("map"))
        self._forces = self._draw_forces(draws("forces"))

    def rules(self) -> Table:
        self._deploy()
        sides, errand = self._shared_objectives() if self._is_mirrored else self._objectives()
        objects = self._keep_watch(sides[1]) if self._premise.is_quiet else {}
        self._ban(sides)
        characters = {
            self._name(side, unit): {"side": self._colours[side]} | unit.entry()
            for side in map(self._colours.index, ("red", "blue"))
            for unit in self._forces[side]
        }
        first, second = self._premise.sizes
        rules = {
            "extends": "skirmish:library",
            "description": f"{first} against {second} {self._place.phrase}: {errand}",
            "max_turns": 60 if first + second > 20 else self._draws.pick((30, 40, 40, 40, 50)),
            **dict(zip(self._colours, sides, strict=True)),
            "characters": characters,
            **self._ground.tables(self._draws),
            "objects": objects,
            "rulings": self._premise.rulings,
            **self._inventions([*characters.values(), *self._ground.zones.values()]),
        }
        rules = deepcopy({key: value for key, value in rules.items() if value})
        for add, purpose in ((add_abilities, "abilities"), (add_staples, "staples")):
            if (draws := Draws(self._number, f"skirmish {purpose}")).chance(40):
                add(draws, rules, self._is_mirrored)
        return rules

    def _name(self, side: int, unit: Unit) -> str:
        return f"{self._colours[side]} {unit.role}"

    def _draw_ground(self, draws: Draws) -> Ground:
        premise, armoury = self._premise, self._armoury
        if self._is_mirrored:
            premise = premise._replace(zones=max(2, (premise.zones + 1) // 2))
        ground = draw_map(draws, self._place, premise, armoury.hazards)
        for zone in ground.floors:
            if draws.chance(16):
                ground.zones[zone]["items"] = [draws.pick(armoury.loot)]
        return mirrored(ground) if self._is_mirrored else ground

    def _draw_forces(self, draws: Draws) -> list[list[Unit]]:
        musters = [self._muster(draws, side) for side in range(2)]
        if self._is_mirrored:
            force = draw_force(draws, self._armoury, musters[0])
            return [force, deepcopy(force)]
        wanted = _NEEDED[self._premise.aim] * _EASE[self._premise.opening]
        wanted *= _EASE_OF_A_CIVILIAN if musters[1].has_civilian else 1

        def unevenness(forces: list[list[Unit]]) -> float:
            lead = budget.advantage(forces[0], forces[1], self._has_cap) / wanted
            return max(lead, 1 / lead)

        drafts = [[draw_force(draws, self._armoury, m) for m in musters] for _ in range(_DRAFTS)]
        forces = min(drafts, key=unevenness)
        budget.even_out(draws, forces[0], forces[1], wanted, self._has_cap)
        return forces

    def _muster(self, draws: Draws, side: int) -> Muster:
        premise = self._premise
        size, foes = premise.sizes[side], premise.sizes[1 - side]
        is_target = premise.has_quarry and (side == 1 or self._is_mirrored)
        if size >= 2 * foes and size > 2:  # the many are weak
            troopers = size - draws.between(0, (foes + 1) // 2)
        elif 2 * size > foes and draws.chance(95 if size > 15 else 60 if size > 7 else 25):
            troopers = draws.between(size // 2, size - 1) if size > 2 else 0
        else:
            troopers = 0
        style = "fighters"
        if side == 0 and premise.is_quiet:
            style, troopers = "sneaks" if premise.opening == "stealth" else "talkers", 0
        return Muster(
            size,
            style,
            min(troopers, size - is_target),
            self._armoury.kins[side],
            has_civilian=is_target and size > 1 and draws.chance(60 if premise.is_quiet else 20),
            is_heroic=2 * size <= foes and not premise.is_quiet and draws.chance(70),
        )

    def _deploy(self) -> None:
        draws, ground, premise = self._draws, self._ground, self._premise
        route = ground.route[:-1] if premise.is_dash else ground.route
        posts = route[(len(route) + 1) // 2 :]
        if premise.is_quiet:
            posts += [zone for zone in ground.floors if zone not in ground.route][:2]
        elif self._is_mirrored or (premise.aim == "fight" and draws.chance(70)):
            posts = route[-1:]
        for unit in self._forces[0]:
            unit.keys["zone"] = route[0]
        for index, unit in enumerate(self._forces[1]):
            unit.keys["zone"] = draws.pick(posts) if index else route[-1]
            if premise.opening == "ambush":
                unit.keys["starts"] = draws.pick(("unready", "unready", "calm", "newly alert"))

    def _objectives(self) -> tuple[list[Table], str]:
        aim, ground, prize = self._premise.aim, self._ground, self._prize
        home, goal = ground.route[0], ground.route[-1]
        attackers, defenders = self._colours
        if aim == "fight":
            is_ambush = self._premise.opening == "ambush"
            return [{}, {}], f"{attackers} springs an ambush" if is_ambush else "a plain fight"
        wants: Table = {}
        if aim == "overrun":
            errand = f"defeat all of {defenders}"
        elif aim == "reach":
            wants, errand = {"reach": goal}, f"reach the {goal}"
        elif aim == "fetch":
            ground.zones[goal]["items"] = [prize]
            wants, errand = {"carry": prize, "carry_to": home}, f"fetch the {prize} from the {goal}"
        elif aim == "bring":
            keys = self._forces[0][0].keys
            keys["pockets"] = [*keys.get("pockets", ()), prize]
            wants, errand = {"carry": prize, "carry_to": goal}, f"bring the {prize} to the {goal}"
        else:
            quarry = self._name(1, self._forces[1][0])
            wants, errand = {aim: quarry}, f"{aim} the {quarry}"
        turns, manner = self._turns_allowed(), _MANNERS.get(self._premise.opening, "")
        return [wants, {"hold_out": turns}], f"{attackers} has {turns} turns to {errand}{manner}"

    def _turns_allowed(self) -> int:
        aim = self._premise.aim
        journey = self._ground.turns_to_cross * (2 if aim == "fetch" else 1)
        fight = budget.turns_to_beat(self._forces[0], self._forces[1], self._has_cap)
        share = 0.9 if aim == "overrun" else 0.55
        turns = journey + int(share * min(fight, 15)) + self._draws.between(1, 3)
        turns += 2 * (aim == "kill")  # for the coup de grace
        return min(turns, _LONGEST_HOLD_OUT)

    def _shared_objectives(self) -> tuple[list[Table], str]:
        aim, route, prize = self._premise.aim, self._ground.route, self._prize
        if aim == "fight":
            return [{}, {}], "a plain fight between equals"
        if aim == "fetch":
            middle = route[len(route) // 2]
            self._ground.zones[middle]["items"] = [prize]
            sides: list[Table] = [{"carry": prize, "carry_to": route[end]} for end in (0, -1)]
            return sides, f"equals race to fetch the {prize} from the {middle}"
        leader = self._forces[0][0]
        sides = [{aim: self._name(foes, leader)} for foes in (1, 0)]
        return sides, f"each of two equal sides must {aim} the other's {leader.role}"

    def _keep_watch(self, defenders: Table) -> Table:
        """Make guards of the defenders, and return the objects that they have."""
        draws, ground = self._draws, self._ground
        public = ground.route[: 1 if self._premise.opening == "stealth" else draws.between(1, 2)]
        for zone in ground.floors:
            if zone not in public:
                ground.zones[zone]["off_limits"] = self._colours[0]
            elif draws.chance(25):
                ground.zones[zone]["armour_off_limits"] = True
        defenders["peaceful"] = True
        bans = [ground.route[0]] * draws.chance(60) + [self._prize] * (self._premise.aim == "fetch")
        if bans:
            defenders["banned"] = bans
        for index, unit in enumerate(self._forces[1]):
            post = unit.keys["zone"]
            nearby = [zone for zone in ground.neighbours(post) if zone != ground.route[0]]
            unit.keys["starts"] = "unready" if draws.chance(12) else "calm"
            if draws.chance(80):
                unit.keys["beat"] = [post, *draws.several(nearby, draws.between(0, min(index, 2)))]
            if draws.chance(65):
                unit.keys["yells"] = True
            if draws.chance(30):
                unit.keys["familiarity"] = draws.between(1, 4)
        bell = {"zone": draws.pick(ground.route[1:]), "bell": draws.between(8, 25)}
        return {draws.pick(("bell", "gong")): bell} if draws.chance(45) else {}

    def _ban(self, sides: list[Table]) -> None:
        """Now and then a designer leaves a part of the game out, for both sides."""
        draws = self._draws
        if draws.chance(10):
            is_loud = not self._premise.is_quiet and draws.chance(50)
            bans = _ONLY_FIGHTING if is_loud else draws.pick(_BANS)
            for side in sides:
                side["banned"] = side.get("banned", []) + bans

    def _inventions(self, entries: list[Table]) -> Table:
        def named(*keys: str) -> list[str]:
            return [name for entry in entries for key in keys for name in entry.get(key, ())]

        items = named("items", "pockets")
        tables = self._armoury.tables(items, named("traits"), named("hazards"))
        if self._prize in items and _PRIZES[self._prize]:
            tables["items"][self._prize] = _PRIZES[self._prize]
        return tables
