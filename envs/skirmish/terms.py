"""The skirmish's limits and enumerations."""

from enum import IntEnum, auto

MAX_CHARACTERS = 64
MAX_ZONES = 32
MAX_BARRIERS = 32
MAX_ITEMS = 384
MAX_KINDS = 127  # of items and traits in play
MAX_ATTACKS = 30
MAX_CARRIED = 24
MAX_TRAITS = 8
MAX_SLOTS = 16
MAX_MATCHUPS = 8
MAX_DEFENCE_NAMES = 16
MAX_HAZARDS = 32
MAX_REPEATS = 4  # of a Multi-Attack
MAX_MATCHED = 63  # keywords without a rule of their own that something is matched against
MAX_INNATE = 8  # abilities of a character and its traits
MAX_ON_AN_ITEM = 3  # abilities
MAX_LASTING = 12  # keywords that abilities give
MOST_BOON = 20  # that abilities can add up to, in one way on one character
BRIGHTEST = 4

NONE = -1
SIDES = ("red", "blue")
DIE = 20
FAR = 20  # stands for any longer way, or none

# Characters, barriers and items are numbered in one series wherever any of them may be meant.
FIRST_BARRIER = MAX_CHARACTERS
FIRST_ITEM = FIRST_BARRIER + MAX_BARRIERS

BASIC_ATTACK = 0  # among the attacks
BARE_HANDS = 0  # among the kinds
NO_KIND = MAX_KINDS  # a blank one, which is what a voice adds to an attack
UNARMED = -2  # in place of a weapon
VOICE = -3  # in place of a weapon, in a social attack
INNATE = -2  # in place of the item that gives an ability
ALL_IN_RANGE = MAX_ZONES  # in place of a zone, as an audience


class Move(IntEnum):
    """The actions that every scenario has. After them come attacks, characters, zones and so on."""

    WAIT = 0
    MOVE = auto()
    RUN = auto()
    CHARGE = auto()
    STAND = auto()
    REST = auto()
    GUARD = auto()
    EQUIP = auto()
    FOLLOW = auto()
    COUP_DE_GRACE = auto()
    DROP = auto()
    RELEASE = auto()
    UNARMED = auto()
    EVERYTHING = auto()
    TO_HAND = auto()
    TO_POCKET = auto()
    PUT_ON = auto()
    TAKE_OFF = auto()
    BLOCK_INJURY = auto()
    BLOCK_SEVER = auto()
    BLOCK_KO = auto()
    BLOCK_KILL = auto()
    HIDE = auto()
    SNEAK = auto()
    CONCEAL = auto()
    STEAL = auto()
    RING = auto()
    YELL = auto()
    FRIENDLY = auto()  # these four are the manners of a social attack
    SCARY = auto()
    SEDUCTIVE = auto()
    DECEPTIVE = auto()
    ATTACK = auto()  # the basic attack; as an order's verb, any attack made standing still


FIRST_ATTACK = int(Move.ATTACK)
USE = len(Move)  # the verb of an order to use an ability, or to open or shut a door
VERBS = (*range(Move.MOVE, Move.RELEASE + 1), *range(Move.HIDE, Move.ATTACK))
MANNERS = (Move.FRIENDLY, Move.SCARY, Move.SEDUCTIVE, Move.DECEPTIVE)


class Stage(IntEnum):
    """The points in a turn at which characters may be asked something."""

    START = 0
    DECLARE = auto()
    PARRY = auto()
    MOVEMENT = auto()
    BLOCK = auto()


class Decision(IntEnum):
    NOTHING = 0
    VERB = auto()
    DROP = auto()
    DESTINATION = auto()
    FURTHER = auto()
    CHARGE_ATTACK = auto()
    WEAPON = auto()
    TARGET = auto()
    DISARM = auto()
    LANDING = auto()
    OFF_HAND_WEAPON = auto()
    OFF_HAND_TARGET = auto()
    SHIELD = auto()
    BODY = auto()
    ITEM = auto()
    PLACE = auto()
    SWAP = auto()
    SECOND_ITEM = auto()
    SECOND_PLACE = auto()
    READY = auto()
    CONCEAL = auto()
    LOOT = auto()
    SOCIAL_ATTACK = auto()
    AUDIENCE = auto()
    PARRY = auto()
    LEAD = auto()
    CHALLENGE = auto()
    CHALLENGE_WEAPON = auto()
    BLOCK = auto()
    JETTISON = auto()
    DRAW = auto()
    DRIVE = auto()


class Keyword(IntEnum):
    """The keywords that have a rule of their own, each as a bit."""

    CLIMB = 1 << 0
    SWIM = 1 << 1
    JUMP = 1 << 2
    FLY = 1 << 3
    GLIDE = 1 << 4
    WALK = 1 << 5
    ENERGETIC = 1 << 6
    BLIND = 1 << 7
    DEAF = 1 << 8
    DROWN_PROOF = 1 << 9
    FALL_PROOF = 1 << 10
    OFF_HAND = 1 << 11
    TROOPER = 1 << 12
    MOUNTED = 1 << 13
    KNOCKED = 1 << 14
    GRABBED = 1 << 15
    GRABBING = 1 << 16
    INHIBITED = 1 << 17
    IMMOBILE = 1 << 18
    UNREADY = 1 << 19
    ALERT = 1 << 20
    LAST_INJURY = 1 << 21
    BODY = 1 << 22
    CLOSE_RANGE = 1 << 23
    LONG_RANGE = 1 << 24
    PROJECTILE = 1 << 25
    UNDAMAGING = 1 << 26
    WRESTLE = 1 << 27
    ESCAPE = 1 << 28
    KNOCK = 1 << 29
    PARRY = 1 << 30
    DISARM = 1 << 31
    GRAB = 1 << 32
    THROW = 1 << 33
    KO = 1 << 34
    KILL = 1 << 35
    SEVER = 1 << 36
    DRIVER = 1 << 37
    ONE_USE = 1 << 38
    ONE_ZONE = 1 << 39
    TEMPORARY_DAMAGE = 1 << 40
    SINGLE_TARGET = 1 << 41
    MULTI_TARGET = 1 << 42
    MULTI_ATTACK = 1 << 43
    DEVASTATING = 1 << 44
    PARTIAL = 1 << 45
    HEAVY = 1 << 46
    BREATHED = 1 << 47
    STEALTH = 1 << 48
    LOUD = 1 << 49
    SOCIAL = 1 << 50
    FRIENDLY = 1 << 51
    SCARY = 1 << 52
    SEDUCTIVE = 1 << 53
    DECEPTIVE = 1 << 54
    PREVENT_ALARM = 1 << 55
    DISTRACT = 1 << 56
    SURPRISE = 1 << 57
    DISGUISE = 1 << 58
    STAND = 1 << 59


# Several keywords at once. A test against one of these asks whether any of them is there.
HELD_DOWN = Keyword.KNOCKED | Keyword.GRABBED
SLOWED = Keyword.INHIBITED | Keyword.IMMOBILE
DRAWBACKS = SLOWED | Keyword.BLIND | Keyword.DEAF
AIRBORNE = Keyword.FLY | Keyword.GLIDE
WRESTLING = Keyword.ESCAPE | Keyword.GRAB | Keyword.THROW
SPECIAL_INJURIES = Keyword.KO | Keyword.KILL | Keyword.SEVER
TAKES_OUT = Keyword.KO | Keyword.KILL
EFFECTS = WRESTLING | Keyword.KNOCK | Keyword.DISARM
IGNORES_ALERT = Keyword.PREVENT_ALARM | Keyword.DISTRACT | Keyword.PARRY


class Slot(IntEnum):
    """A scenario's special slots are numbered on from these."""

    HAND = 0
    POCKET = auto()
    PACK = auto()
    HAT = auto()
    SHOES = auto()
    MAIN = auto()
    CLOAK = auto()
    MOUNT = auto()
    SLOTLESS = auto()


class Intent(IntEnum):
    """A free shift that an item's holder has chosen, and that nobody else has seen yet."""

    KEEP = 0
    DROP = auto()
    DRAW = auto()


class Terrain(IntEnum):
    FLOOR = 0
    WATER = auto()
    UNDERWATER = auto()
    AIR = auto()


class Way(IntEnum):
    """An edge, as met from one of its ends."""

    CLOSED = 0  # there is no edge
    LEVEL = auto()
    CLIMB = auto()
    LEAP_DOWN = auto()
    LEAP_UP = auto()  # into the air above
    SHEER = auto()  # the foot of a drop


class Fate(IntEnum):
    STANDING = 0
    DEFEATED = auto()
    KNOCKED_OUT = auto()
    DYING = auto()
    DEAD = auto()
    SWAYED = auto()  # by a social defeat
    EXPECTED = auto()  # it has yet to arrive


class Trigger(IntEnum):
    USED = 0
    HITS = auto()
    IS_HIT = auto()
    DEFEATS = auto()
    IS_DEFEATED = auto()
    TURN_STARTS = auto()
    TURN_ENDS = auto()


class Check(IntEnum):
    """What an ability's condition asks about."""

    SELF = 0
    TARGET = auto()
    ACTION = auto()
    INJURIES = auto()
    ZONE = auto()


class Deed(IntEnum):
    """What an ability's effect does."""

    HEAL = 0
    INJURE = auto()
    BLOCK = auto()
    ENERGY = auto()
    BONUS = auto()
    DEVASTATING = auto()
    KEYWORD = auto()
    LIGHT = auto()


class Aim(IntEnum):
    """Whom an ability is used on."""

    SELF = 0
    ALLY = auto()
    FOE = auto()


class Stream(IntEnum):
    """What chance is drawn for. A forced outcome of a d20 is the face less 1."""

    ATTACK = 0
    PERIL = auto()  # falls, drowning and hazards
    CHECK = auto()  # climbing and swimming
    LIMB = auto()  # legs are counted before arms
    LOT = auto()  # ties and conflicts
    STEALTH = auto()
    NOISE = auto()  # disturbances


class Stake(IntEnum):
    """What can hang on a roll."""

    INJURY = 0
    DEFEAT = auto()
    QUARRY = auto()  # an injury to someone whom an objective names
    HINDRANCE = auto()  # such as being knocked down, grabbed or distracted
    PARRY = auto()
    BARRIER = auto()
    STEALTH = auto()
    CHECK = auto()  # climbing and swimming


class Ending(IntEnum):
    RUNNING = 0
    ALL_DEFEATED = auto()
    TARGET_DEFEATED = auto()
    TARGET_DEAD = auto()
    ZONE_REACHED = auto()
    ITEM_CARRIED = auto()
    HELD_OUT = auto()
    BOTH_AT_ONCE = auto()
    CUT_OFF = auto()
    ZONE_HELD = auto()
    ALL_OBJECTIVES = auto()
    TIE_BREAK = auto()


class Happening(IntEnum):
    """The kinds of event. `event_text.py` shows what each puts in its fields."""

    TURN = 0
    ATTACK = auto()
    JOIN = auto()
    ROLL = auto()
    INTERCEPT = auto()
    PARRIED = auto()
    FIZZLE = auto()
    MOVE = auto()
    TOWED = auto()
    STOPPED = auto()
    CLIMB = auto()
    SWIM = auto()
    SMASH = auto()
    STAND = auto()
    GUARD = auto()
    REFUND = auto()
    REST = auto()
    FALL = auto()
    GLIDE = auto()
    IMPACT = auto()
    SINK = auto()
    HOLD_BREATH = auto()
    DROWN = auto()
    HAZARD = auto()
    KNOCKED = auto()
    DISMOUNTED = auto()
    GRAB = auto()
    ESCAPE = auto()
    RELEASE = auto()
    THROWN = auto()
    DISARMED = auto()
    LOOSEN = auto()
    FASTEN = auto()
    EQUIP = auto()
    DROP = auto()
    DRAW = auto()
    EXPEND = auto()
    TORN_SHIRT = auto()
    INJURY = auto()
    SEVER = auto()
    DEFEAT = auto()
    COUP_DE_GRACE = auto()
    ALERT = auto()
    END = auto()
    STEALTH = auto()
    STEALTH_ROLL = auto()
    SPOTTED = auto()
    EMERGE = auto()
    CONCEAL = auto()
    UNCOVER = auto()
    STEAL = auto()
    RING = auto()
    YELL = auto()
    DISTURBANCE = auto()
    HEARD = auto()
    LAPSE = auto()
    APPEAL = auto()
    SOCIAL_INJURY = auto()
    SWAYED = auto()
    WON_BACK = auto()
    CALMED = auto()
    DISTRACTED = auto()
    SURPRISED = auto()
    DUPED = auto()
    UNMASKED = auto()
    JUMP = auto()
    LOOKED_OVER = auto()
    ABILITY = auto()
    HEAL = auto()
    ENERGY = auto()
    WARD = auto()
    WORN_OFF = auto()
    LIGHT = auto()
    DOOR = auto()
    ARRIVE = auto()
    HOLD = auto()
    CAPPED = auto()
    TERM = auto()


class Term(IntEnum):
    """One part of the last roll's bonus, or from DEFENCE on, of what it had to reach."""

    ATTACK = 0
    GEAR = auto()  # an item or a trait
    GROUP = auto()
    OFF_HAND = auto()
    CROWD = auto()
    RANGE = auto()
    KNOCKED = auto()
    WATER = auto()
    PARRIES = auto()
    ABILITY = auto()
    IMPRESSION = auto()
    ACTION = auto()
    LIGHT_AND_RANGE = auto()
    DEFENCE = auto()
    SOCIAL_DEFENCE = auto()
    ALERT = auto()
    WARDS = auto()
    FOUNDERING = auto()


class Relief(IntEnum):
    """What a Rest restored."""

    NOTHING = 0
    DROWNING_INJURIES = auto()
    BREATH = auto()
    RUN = auto()
    ENERGY = auto()


def spelled(member: IntEnum) -> str:
    """A member's name as users read it."""
    return (
        member.name.lower().replace("_", " ").replace(" ko", " KO").replace("off hand", "off-hand")
    )
