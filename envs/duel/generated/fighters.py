"""Random fighters and their equipment. A seat that has an edge pays for it in hit points."""

from typing import Any

from salle.envs.duel.generated.decks import Deck
from salle.envs.generation.draws import Draws

Table = dict[str, Any]

_WEAPONS = ("rapier", "rapier", "rapier", "sabre", "dagger", "fists")
_NEW_WEAPONS = ("smallsword", "broadsword", "cutlass", "quarterstaff", "cudgel")
_ARMOURS = ("buff coat", "cuirass", "helmet")
_NEW_ARMOURS = ("gorget", "mail shirt", "heavy cloak")
_BANS = ("desperate defence", "flee", "pass initiative", "dodge", "stop-hit", "disarm", "feint")
_ALLIES = ("second", "servant", "cousin")
# The hit points, in percent of the other seat's, that make up for each edge.
_PRICES = {"skill": 65, "hand": 85, "armour": 85, "missile": 90, "body": 95, "ban": 105}


class Fighters:
    """Both seats, as the tables of a rules file."""

    def __init__(self, draws: Draws, deck: Deck):
        self._draws, self._deck = draws, deck
        self._invented: dict[str, Table] = {"weapons": {}, "missile_weapons": {}, "armours": {}}
        self._both = both = self._sheet()
        kind = draws.weighted({"equal": 9, "uneven": 6, "outnumbered": 3, "groups": 2})
        seats: list[Table] = [{}, {}]
        self.phrase = "Two equal fighters"
        if kind == "uneven":
            seats, self.phrase = self._uneven(), "Two unlike fighters"
        elif kind == "outnumbered":
            count = draws.pick((2, 2, 3, 3, 4, 5))
            seats[0], self.phrase = self._group(count), f"One fighter against {count}"
            seats[1] = {"skill": 1} if count > 2 else {}
        elif kind == "groups":
            count = draws.between(2, 4)
            both |= self._group(count)
            self.phrase = f"Two groups of {count}"
        if "missile_weapon" in both:
            self.phrase += " who shoot first"
        first, second = draws.several(seats, 2)
        shared = {
            key: value for key, value in both.items() if key not in first or key not in second
        }
        self.tables = {"fighter": shared, "player_0": first, "player_1": second, **self._invented}

    def _sheet(self) -> Table:
        draws, deck = self._draws, self._deck
        sheet: Table = {
            "hit_points": draws.between(3 * deck.top_value // 2, 4 * deck.top_value + 4),
            "max_hand": min(draws.pick((3, 4, 5, 6, 6, 6, 7, 8, 10)), deck.fewest_cards // 5),
        }
        sheet["new_draw"] = max(2, sheet["max_hand"] - draws.between(0, 3))
        if draws.chance(50):
            sheet["fatigue"] = draws.between(5, 16)
        if draws.chance(40):
            sheet["weapon"] = self._weapon()
        if draws.chance(25):
            sheet["armour"] = self._armour()
        if draws.chance(18):
            sheet |= self._missile()
        if draws.chance(8):
            sheet["banned"] = [draws.pick(_BANS)]
        return sheet

    def _uneven(self) -> list[Table]:
        draws, both = self._draws, self._both
        seats: list[Table] = [{"weapon": self._weapon()}, {}]
        points = [100 * both["hit_points"]] * 2
        for edge in draws.several(_PRICES, draws.between(1, 3)):
            index = draws.between(0, 1)
            seat = seats[index]
            points[index] = points[index] * _PRICES[edge] // 100
            if edge == "skill":
                seat["skill"] = draws.pick((1, 1, 1, 2, 3))
                points[1 - index] = points[1 - index] * (2 + seat["skill"]) // 3
            elif edge == "hand":
                seat |= {"max_hand": both["max_hand"] + 1, "new_draw": both["new_draw"] + 1}
            elif edge == "armour":
                seat["armour"] = self._armour()
            elif edge == "missile":
                seat |= self._missile()
            elif edge == "body":
                for key in ("strength", "dexterity", "intuition"):
                    seat[key] = draws.between(8, 15)
            else:
                seat["banned"] = [draws.pick(_BANS)]
        for seat, hundredths in zip(seats, points, strict=True):
            seat["hit_points"] = max(2, (hundredths + 50) // 100)
        return seats

    def _group(self, count: int) -> Table:
        """Between them they have about one fighter's hit points, and a few more cards."""
        draws, both = self._draws, self._both
        hand = min(both["max_hand"] + draws.between(1, 3), self._deck.fewest_cards // 3)
        group = {"hit_points": 1 + both["hit_points"] // count, "max_hand": max(1, hand // count)}
        allies = draws.several(_ALLIES, draws.between(0, min(2, count - 1)))
        group["count"] = count - len(allies)
        if allies:
            group["allies"] = {name: {"weapon": self._weapon()} for name in allies}
        return group

    def _weapon(self) -> str:
        draws = self._draws
        if draws.chance(60):
            return draws.pick(_WEAPONS)
        name = draws.pick(_NEW_WEAPONS)
        entry = {"reach": draws.between(1, 5), "weight": draws.between(1, 5)}
        self._invented["weapons"][name] = entry | {"brawling": name in _NEW_WEAPONS[-2:]}
        return name

    def _armour(self) -> list[str]:
        draws = self._draws
        if draws.chance(50) and self._deck.top_value >= 6:  # or they would stop nearly every blow
            return draws.several(_ARMOURS, draws.pick((1, 1, 2, 3)))
        name, most = draws.pick(_NEW_ARMOURS), self._deck.top_value // 3
        lines = draws.several(("upper", "middle", "lower"), draws.between(1, 3))
        entry = {line: draws.between(1, most) for line in lines}
        entry |= {"fatigue": draws.between(0, 2), "proved": draws.chance(40)}
        self._invented["armours"][name] = entry
        return [name]

    def _missile(self) -> Table:
        draws = self._draws
        name = draws.pick(("pistol", "pistol", "crossbow", "carbine", "throwing knife"))
        if name not in ("pistol", "crossbow"):
            self._invented["missile_weapons"][name] = {
                "handiness": (handiness := draws.between(-2, 4)),
                "damage": 1 - handiness // 2,  # a clumsy weapon hits harder, and loads slowly
                "reload": 2 - (handiness + 1) // 2,
            }
        return {"missile_weapon": name, "missile_skill": draws.between(-1, 4)}
