"""The skirmish's words for abilities, and which of them go together."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from salle.envs.abilities.phrases import Phrase
from salle.envs.abilities.schema import AbilityKeys
from salle.envs.files.text import plain
from salle.envs.files.validation import loosely, whole
from salle.envs.skirmish.terms import MAX_ZONES, MOST_BOON, Check, Deed, Trigger, spelled

CHECKS = {
    "self is KEYWORD": Check.SELF,
    "target is KEYWORD": Check.TARGET,
    "action is KEYWORD": Check.ACTION,
    "injuries >= N": Check.INJURIES,
    "in ZONE": Check.ZONE,
}
DEEDS = {
    "heal N": Deed.HEAL,
    "injure N": Deed.INJURE,
    "block N": Deed.BLOCK,
    "energy +N": Deed.ENERGY,
    "bonus +N": Deed.BONUS,
    "devastating +N": Deed.DEVASTATING,
    "gain KEYWORD for N": Deed.KEYWORD,
    "inflict KEYWORD for N": Deed.KEYWORD,
    "light +N": Deed.LIGHT,
}
TRIGGERS = {spelled(trigger): trigger for trigger in Trigger}

_WITH_ANOTHER = ("used", "hits", "is hit", "defeats", "is defeated")
_AT_ANYONE = tuple(name for name in TRIGGERS if name != "defeats")  # whose other party is down
_TRIGGERS_OF = {
    "target is KEYWORD": _WITH_ANOTHER,
    "action is KEYWORD": ("hits", "is hit", "turn ends"),
    "injure N": _AT_ANYONE,
    "inflict KEYWORD for N": _AT_ANYONE,
}
_HARMS = ("injure N", "inflict KEYWORD for N")
# The engine keeps these itself, or only a kind of attack can have them.
_NOT_GIVEN = ("Grabbed", "Grabbing", "Alert", "Last-Injury", "Trooper", "Parry", "Throw")
_OPENINGS = {
    "hits": "When you hit",
    "is hit": "When you are hit",
    "defeats": "When you defeat someone",
    "is defeated": "When you are defeated",
    "turn starts": "At the start of a turn",
    "turn ends": "At the end of a turn",
}
_CONDITIONS = {
    "self is KEYWORD": "you are [not] {name}",
    "target is KEYWORD": "the other is [not] {name}",
    "action is KEYWORD": "the action is [not] {name}",
    "injuries >= N": "your injuries are [not] {amount} or more",
    "in ZONE": "you are [not] in the {name}",
}
_SPANS = {
    (True, False): "this turn",
    (False, True): "next turn",
    (True, True): "this turn and next",
}

Target = Annotated[
    Literal["self", "ally", "foe"] | None, loosely("self", "ally", "foe", enemy="foe")
]


class Ability(AbilityKeys):
    TRIGGERS = tuple(TRIGGERS)
    CONDITIONS = tuple(CHECKS)
    EFFECTS = tuple(DEEDS)

    target: Target = None
    range: int | None = whole(0, MAX_ZONES, "the farthest zone of its target", default=None)
    energy: int = whole(0, 99, "what it costs each time", default=0)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        self.refuse_misfits(_TRIGGERS_OF)
        if self.when != "used" and (self.target or self.range is not None):
            raise ValueError("target and range go only with when = 'used'")
        if self.range and self.target in (None, "self"):
            raise ValueError("range: needs target = 'ally' or 'foe'")
        harms = any(phrase.form in _HARMS for phrase in self.effects)
        if self.when == "used" and harms and not self.target:
            raise ValueError("target: missing. Say whom it falls on: self, ally or foe")
        for phrase in self.effects:
            if plain(phrase.name) in map(plain, _NOT_GIVEN):
                raise ValueError(f"do: no ability can give {phrase.name}")
            if (
                DEEDS[phrase.form] > Deed.HEAL
                and not phrase.name
                and abs(phrase.amount) > MOST_BOON
            ):
                raise ValueError(f"do: the number in '{phrase}' can be at most {MOST_BOON}")
        return self

    def falls_on_other(self, effect: Phrase) -> bool:
        """Help goes to an ally or else to the owner, and harm to the other party if any."""
        if self.when == "used":
            is_harm = effect.form in _HARMS or effect.amount < 0 or effect.form == "light +N"
            return self.target == "ally" or (self.target == "foe" and is_harm)
        return effect.form in _HARMS and self.when in _WITH_ANOTHER

    def span(self, effect: Phrase) -> tuple[bool, bool]:
        """Whether it counts in this turn, and whether it does after."""
        if self.when in ("used", "turn starts"):
            return True, self.when == "used"
        is_in_time = self.when in ("hits", "is hit") and effect.form == "block N"
        return is_in_time, not is_in_time

    def in_words(self) -> str:
        aim = {"ally": " on an ally", "foe": " on a foe"}.get(self.target or "", "")
        aim += aim and (f" within {self.range} of your zone" if self.range else " in your zone")
        opening = _OPENINGS.get(self.when, f"As an action{aim}")
        opening += f", for {self.energy} Energy" * bool(self.energy)
        return self.sentence(opening, _CONDITIONS, list(map(self._effect_in_words, self.effects)))

    def _effect_in_words(self, effect: Phrase) -> str:
        amount, deed, span = effect.amount, DEEDS[effect.form], _SPANS[self.span(effect)]
        who, s = ("the other", "s") if self.falls_on_other(effect) else ("you", "")
        injuries = f"{amount} injur{'y' if amount == 1 else 'ies'}"
        if deed == Deed.DEVASTATING and self.when == "hits":
            return f"the blow's injuries get {amount:+}"
        return {
            Deed.HEAL: f"{who} heal{s} {injuries}",
            Deed.INJURE: f"{who} take{s} {injuries}",
            Deed.BLOCK: f"{who} block{s} {injuries} {span}",
            Deed.ENERGY: f"{who} get{s} {amount:+} Energy",
            Deed.BONUS: f"{who} get{s} {amount:+} to hit {span}",
            Deed.DEVASTATING: f"{who} deal{s} {amount:+} injuries {span}",
            Deed.KEYWORD: f"{who} get{s} {effect.name} for {amount} turn{'s' * (amount != 1)}",
            Deed.LIGHT: f"the zone's light gets {amount:+}" + f" {span}" * (span == "this turn"),
        }[deed]
