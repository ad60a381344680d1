"""The duel's words for abilities, and which of them go together."""

from typing import Self

from pydantic import model_validator

from salle.envs.abilities.schema import AbilityKeys
from salle.envs.duel.terms import Check, Deed, Trigger, spelled

MOST_ON_A_CARD, MOST_ON_A_FIGHTER = 3, 8
_MOST_CARDS = 10  # that one effect moves

CHECKS = {
    "after EFFECT": Check.AFTER,
    "card is X": Check.CARD,
    "foe's card is X": Check.FOES_CARD,
    "suits match": Check.SUITS_MATCH,
    "hit points <= N": Check.HIT_POINTS,
    "hand >= N": Check.HAND,
    "foe is disarmed": Check.FOE_DISARMED,
}
DEEDS = {
    "value +N": Deed.VALUE,
    "damage +N": Deed.DAMAGE,
    "ignore dodge": Deed.IGNORE_DODGE,
    "ignore armour": Deed.IGNORE_ARMOUR,
    "heal N": Deed.HEAL,
    "wound foe N": Deed.WOUND_FOE,
    "wound self N": Deed.WOUND_SELF,
    "disarm": Deed.DISARM,
    "draw N": Deed.DRAW,
    "rip off N": Deed.RIP_OFF,
    "foe discards N": Deed.FOE_DISCARDS,
    "tire foe N": Deed.TIRE_FOE,
    "take initiative": Deed.TAKE_INITIATIVE,
    "see hand": Deed.SEE_HAND,
}
TRIGGERS = {spelled(trigger): trigger for trigger in Trigger}

_IN_AN_EXCHANGE = tuple(name for name, each in TRIGGERS.items() if each < Trigger.PASS_ENDS)
_TRIGGERS_OF = {
    "after EFFECT": (*_IN_AN_EXCHANGE, "pass ends"),
    "card is X": _IN_AN_EXCHANGE,
    "foe's card is X": _IN_AN_EXCHANGE,
    "suits match": _IN_AN_EXCHANGE,
    "value +N": ("attacks", "defends"),
    "damage +N": ("attacks", "defends", "hits"),
    "ignore dodge": ("attacks",),
    "ignore armour": ("attacks", "hits"),
}
_OPENINGS = {
    "attacks": "When you attack",
    "defends": "When you defend",
    "hits": "When you hit",
    "parries": "When you parry",
    "is parried": "When you are parried",
    "is wounded": "When you are wounded",
    "pass ends": "At the end of a pass",
    "duel starts": "At the start of the duel",
}
_WORDS = {
    "after EFFECT": "your last card was [not] {name}",
    "card is X": "your card is [not] {name}",
    "foe's card is X": "the foe's card is [not] {name}",
    "suits match": "the suits are [not] the same",
    "hit points <= N": "you are [not] down to {amount} hit point{s}",
    "hand >= N": "you are [not] holding {amount} card{s} or more",
    "foe is disarmed": "the foe is [not] disarmed",
    "value +N": "your card's value gets {amount:+}",
    "damage +N": "the blow's damage gets {amount:+}",
    "ignore dodge": "the blow cannot be dodged",
    "ignore armour": "armour does not stop the blow",
    "heal N": "you heal {amount}",
    "wound foe N": "the foe takes {amount} damage",
    "wound self N": "you take {amount} damage",
    "disarm": "the foe is disarmed",
    "draw N": "you draw {amount} card{s}",
    "rip off N": "you take {amount} card{s} from the foe",
    "foe discards N": "the foe discards {amount} card{s} at random",
    "tire foe N": "the foe's Max Hand falls by {amount}",
    "take initiative": "you take the initiative",
    "see hand": "you see the foe's hand",
}


class Ability(AbilityKeys):
    TRIGGERS = tuple(TRIGGERS)
    CONDITIONS = tuple(CHECKS)
    EFFECTS = tuple(DEEDS)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        self.refuse_misfits(_TRIGGERS_OF)
        for phrase in self.effects:
            if DEEDS[phrase.form] >= Deed.DRAW and phrase.amount > _MOST_CARDS:
                raise ValueError(f"do: the number in '{phrase}' must be from 1 to {_MOST_CARDS}")
        return self

    def in_words(self) -> str:
        return self.sentence(_OPENINGS[self.when], _WORDS)


def triggers_for_card(effect: str, is_lined: bool) -> tuple[str, ...]:
    """Those that can fire on a card with this printed effect."""
    if not is_lined:
        return ("defends", "is wounded", "pass ends") if effect == "dodge" else ("pass ends",)
    barred = ("duel starts", "hits") if effect == "disarm" else ("duel starts",)
    return tuple(name for name in TRIGGERS if name not in barred)
