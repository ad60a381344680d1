"""What a generated scenario is about: its sizes, its objective and how it opens."""

from typing import Any, NamedTuple

from salle.envs.generation.draws import Draws

_SIZES = {(1, 1): 4, (2, 3): 31, (4, 6): 34, (7, 7): 3, (8, 15): 20, (16, 30): 8}
_OPENINGS = {"mirrored": 18, "open": 44, "ambush": 10, "stealth": 18, "talk": 10}
_AIMS = {
    "mirrored": {"fight": 6, "defeat": 2, "kill": 1, "fetch": 2},
    "open": {"fight": 8, "overrun": 2, "defeat": 3, "kill": 1, "reach": 3, "fetch": 2, "bring": 2},
    "ambush": {"fight": 3, "overrun": 1, "defeat": 2, "kill": 1, "reach": 1, "fetch": 1},
    "stealth": {"defeat": 3, "kill": 1, "reach": 2, "fetch": 4, "bring": 1},
    "talk": {"defeat": 6, "reach": 1, "fetch": 1, "overrun": 1},
}
_RULINGS: dict[str, tuple[Any, ...]] = {
    "damage_cap": (False,),
    "group_attacks": (False,),
    "group_size": (3, 5, 20),
    "parry": ("blind",),
    "parry_fatigue": (0, 2, 6),
    "refund_if_attacked": (True,),
    "free_drops": (0, 1),
    "knocked_penalty": (1, 5),
    "water_penalty": (0, 4),
    "off_hand_penalty": (0, 4),
    "hard_landing": (0, 5),
    "armour_turns": (1, 5),
    "attack_allies": (True,),
    "hide_bonus": (2, 7),
    "sneak_bonus": (-2, 2),
    "hide_in_plain_sight": (True,),
    "steal_penalty": (2, 8),
    "alert_bonus": (3, 8),
    "alert_turns": (2, 6),
    "alert_torn_shirt": (True,),
    "calm_turns": (1, 5),
    "fight_noise": (2, 8),
    "social_defeat": ("turns",),
    "crowd_penalty": (0, 2),
    "appearance_modifier": (0, 4),
}


class Premise(NamedTuple):
    opening: str
    aim: str  # the attackers', or both sides' if the opening is mirrored
    sizes: tuple[int, int]  # of the attackers and the defenders
    zones: int
    rulings: dict[str, Any]

    @property
    def is_quiet(self) -> bool:
        """Whether the defenders start peaceful and calm."""
        return self.opening in ("stealth", "talk")

    @property
    def is_dash(self) -> bool:
        """Whether the attackers win as soon as they get to the far end."""
        return self.aim in ("reach", "bring")

    @property
    def has_quarry(self) -> bool:
        return self.aim in ("defeat", "kill")


def draw_premise(draws: Draws) -> Premise:
    larger = draws.between(*draws.weighted(_SIZES))
    opening = draws.weighted(_OPENINGS)
    if larger > 9 and opening in ("stealth", "talk") and draws.chance(60):
        opening = "open"
    is_quiet = opening in ("stealth", "talk")
    aim = draws.weighted(_AIMS[opening])
    if opening == "mirrored":
        smaller = larger
    elif is_quiet or draws.chance(22):
        smaller = draws.between((larger + 4) // 5, (larger + 1) // 2)
    else:
        smaller = larger - draws.between(0, (larger + 1) // 4)
    are_attackers_fewer = is_quiet or (aim != "overrun" and draws.chance(50))
    sizes = (smaller, larger) if are_attackers_fewer else (larger, smaller)
    fewest = 2 if aim in ("fight", "overrun") and not is_quiet else 4
    fewest += 2 * (aim in ("reach", "bring"))
    zones = draws.between(fewest, draws.pick((6, 7, 9, 14)) if larger < 10 else 14)
    changed = draws.several(_RULINGS, draws.between(1, 3) if draws.chance(25) else 0)
    rulings = {key: draws.pick(_RULINGS[key]) for key in changed}
    if opening == "talk" and draws.chance(50):
        rulings["social_defeat"] = "turns"
    return Premise(opening, aim, sizes, zones, rulings)
