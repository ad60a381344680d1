"""A bot's character, and what it works out before it weighs its choices."""

from typing import Annotated, NamedTuple

from salle.envs.records import Floats, Record
from salle.envs.skirmish.terms import MAX_CHARACTERS, MAX_ZONES


class BotWeights(NamedTuple):
    """What a bot thinks things are worth, where an injury to a foe is worth 1."""

    kill: float  # on top, for the last injury
    focus: float  # on top, for a foe who is nearly down
    teamwork: float  # from 0 to 1: how far it leaves a foe to the ally who will hit it anyway
    knock: float
    disarm: float
    grab: float
    parry: float
    guard: float
    shooting: float  # multiplies attacks at long range
    advance: float  # a turn's progress towards the foe
    distance: float  # for a shooter, getting out of a melee
    duty: float  # multiplies progress towards an objective; 0 ignores objectives
    caution: float  # an injury to itself, from a hazard or a fall
    thrift: float  # above 0, it tears its shirt only to avoid defeat or a lost limb
    stealth: float = 0.0  # multiplies hiding, sneaking and stealing
    charm: float = 0.0  # multiplies social attacks
    vigilance: float = 0.0  # raising the alarm; above 0, it also patrols


class Plan(Record):
    seat: int
    is_on_mission: bool  # heading for an objective, and not just for a fight
    is_late: bool  # for its mission
    is_undercover: bool  # on it, against foes who are off guard, with time to be careful
    friends: int  # those in sight whom it has befriended, and would lose by a normal attack
    drive: float  # what a turn's progress is worth
    turns_to_goal: Annotated[Floats, MAX_ZONES]
    spared: Annotated[Floats, MAX_CHARACTERS]  # the odds that no attack claimed so far hits a foe
