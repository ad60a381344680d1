"""The duel's vocabulary and its limits."""

from enum import IntEnum

MAX_CARDS = 128
MAX_CARD_VALUE = 99
MAX_SUITS = 4
MAX_MEMBERS = 8
SEATS = ("player_0", "player_1")
NO_CARD = -1
UNDECLARED = -1


class Line(IntEnum):
    """In the order in which they break a tied cut."""

    NONE = 0
    LOWER = 1
    MIDDLE = 2
    UPPER = 3


class Effect(IntEnum):
    NONE = 0
    STOP_HIT = 1
    FEINT = 2
    RIPOSTE = 3
    DISARM = 4
    DRAW = 5
    RIP_OFF = 6
    LOCK_HILTS = 7
    DODGE = 8
    INTUITION = 9
    DISENGAGE = 10


class Move(IntEnum):
    """The actions that are not a card. Action `FIRST_CARD + kind` plays or discards a card."""

    WAIT = 0
    TAKE_THE_HIT = 1
    DESPERATE_DEFENCE = 2
    PASS_INITIATIVE = 3
    RE_ENGAGE = 4
    FLEE = 5
    FIRE = 6
    RELOAD = 7
    CLOSE = 8


FIRST_CARD = len(Move)
MAX_ACTIONS = FIRST_CARD + MAX_CARDS


class Stage(IntEnum):
    """Where the duel stands. Discards down to Max Hand come before any stage."""

    MISSILES = 0
    DEAL = 1
    CUT = 2
    OPEN_PASS = 3
    INTUITION = 4
    ATTACK = 5
    DISENGAGE = 6
    DEFEND = 7
    ANSWER = 8  # the attacker defends against a stop-hit


class Decision(IntEnum):
    """What one seat is being asked."""

    NONE = 0
    ATTACK = 1
    DEFEND = 2
    ANSWER = 3
    DISCARD = 4
    INTUITION = 5
    DISENGAGE = 6
    MISSILES = 7


class Range(IntEnum):
    MELEE = 0
    SHORT = 1
    MEDIUM = 2
    LONG = 3


class Desperation(IntEnum):
    PER_PASS = 0
    PER_INITIATIVE = 1
    NEVER = 2


class Ending(IntEnum):
    RUNNING = 0
    KILLED = 1
    KNOCKED_OUT = 2
    FLED = 3
    BOTH_FELL = 4
    CUT_OFF = 5


class Trigger(IntEnum):
    """When an ability fires. Those of an exchange come first."""

    ATTACKS = 0
    DEFENDS = 1
    HITS = 2
    PARRIES = 3
    IS_PARRIED = 4
    IS_WOUNDED = 5
    PASS_ENDS = 6
    DUEL_STARTS = 7


class Check(IntEnum):
    """What a condition of an ability asks about."""

    AFTER = 0
    CARD = 1
    FOES_CARD = 2
    SUITS_MATCH = 3
    HIT_POINTS = 4
    HAND = 5
    FOE_DISARMED = 6


class Deed(IntEnum):
    """An effect of an ability. Four alter the blow, four act at once, and the rest wait."""

    VALUE = 0
    DAMAGE = 1
    IGNORE_DODGE = 2
    IGNORE_ARMOUR = 3
    HEAL = 4
    WOUND_FOE = 5
    WOUND_SELF = 6
    DISARM = 7
    DRAW = 8
    RIP_OFF = 9
    FOE_DISCARDS = 10
    TIRE_FOE = 11
    TAKE_INITIATIVE = 12
    SEE_HAND = 13


class Stream(IntEnum):
    """The purposes of chance."""

    DECK = 0
    RIP_OFF = 1
    COIN = 2
    CONTEST = 3
    SHOT = 4
    BELIEF = 5
    DISCARD = 6


class Happened(IntEnum):
    """The kinds of event. A comment gives the subject, amount and detail that a kind uses."""

    DRAW = 0  # card (private)
    DISCARD = 1  # card (private)
    RESHUFFLE = 2  # -, cards
    CUT = 3  # card, total
    COIN = 4
    INITIATIVE = 5
    PASS_BEGINS = 6  # -, number
    NEW_HAND = 7
    INTUITION = 8  # card
    SEEN = 9  # card (private)
    ATTACK = 10  # card (private unless face up), line, face up
    STOP_HIT = 11  # as ATTACK
    DESPERATE_DEFENCE = 12
    DEFENCE = 13  # card or NO_CARD
    REVEAL = 14  # card
    PARRY = 15
    DODGE = 16
    DISARMED = 17
    REARMED = 18
    CONTEST = 19  # -, own total, other total
    HIT = 20  # line, rating
    FOLLOW_UP = 21  # card, damage added
    ARMOUR_CARD = 22  # card, protection
    ARMOUR_HOLDS = 23
    WOUND = 24  # hit points left, damage, brawling
    FALL = 25  # ending, members left
    RIP_OFF = 26  # card
    FATIGUE = 27  # -, Max Hand
    RECOVER = 28  # -, Max Hand
    PASS_INITIATIVE = 29  # -, by choice
    DISENGAGE = 30  # card
    RE_ENGAGE = 31
    FLEE = 32
    MISSILE_ROUND = 33  # range, number
    SHOT = 34  # -, total, difficulty
    SHOT_CARD = 35  # card
    RELOAD = 36  # -, rounds still to go
    CLOSE = 37
    GIFT = 38  # card (private), card given up (private)
    END = 39  # ending; the seat is the winner, or NOBODY
    ABILITY = 40  # ability
    HEAL = 41  # hit points left, amount
    NO_WOUND = 42  # the reason; the seat is the one who is spared


class Spared(IntEnum):
    """Why a blow that was neither parried nor dodged did no harm."""

    BLOW_DISARMS = 0
    GUARD_DISARMS = 1
    NO_FORCE = 2


def spelled(member: IntEnum) -> str:
    """A member's name as users read it."""
    return _SPELLINGS.get(member.name, member.name.lower().replace("_", " "))


_SPELLINGS = {"STOP_HIT": "stop-hit", "RIP_OFF": "rip-off", "RE_ENGAGE": "re-engage"}
