"""The damage cap, Torn Shirt, injuries and defeat."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, assign
from salle.envs.skirmish.bitsets import has, within
from salle.envs.skirmish.engine.dice import throw
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.sight import expose, tell
from salle.envs.skirmish.engine.social.defeat import succumb
from salle.envs.skirmish.engine.world.inventory import drop_something, space_left
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Moment, State, Wound
from salle.envs.skirmish.terms import NONE, Fate, Happening, Keyword, Move, Slot, Stream

_SEVER_RANK, _KNOCKOUT_RANK = 1 << 12, 1 << 13  # above any count of injuries
_OVERKILL = 500  # more than anyone can take, and few enough for an observation to hold


@rule
def wound(
    state: State,
    rules: Rules,
    log: Log,
    victim: int,
    injuries: int,
    keywords: Bits,
    unblockable: bool,
    swayer: int = 0,
    manner: int = 0,
) -> None:
    """Note one attack's injuries, special ones by their keywords, for the Block phase.

    With a `manner`, they are social.
    """
    moment = state.characters[victim].moment
    worst = moment.worst
    severs = keywords & Keyword.SEVER != 0
    ko, kill = keywords & Keyword.KO != 0, keywords & Keyword.KILL != 0
    social = injuries if manner else 0
    temporary = injuries - social if keywords & Keyword.TEMPORARY_DAMAGE else 0
    if not rules.rulings.damage_cap:
        worst.injuries = min(_OVERKILL, worst.injuries + injuries)
        worst.temporary = min(_OVERKILL, worst.temporary + temporary)
        worst.social = min(_OVERKILL, worst.social + social)
        if social and throw(state, Stream.LOT, victim, worst.social - moment.borne.social) < social:
            moment.swayer, moment.manner = swayer, manner
        worst.severs += severs
        worst.ko += ko
        worst.kill += kill
        moment.unblockable |= unblockable and not manner
        return
    rank = injuries + _SEVER_RANK * severs + _KNOCKOUT_RANK * (ko or kill)
    if severity(worst):
        tell(state, log, Happening.CAPPED, victim, 0, 0, 0)
    if rank < severity(worst):
        return
    moment.ties = moment.ties + 1 if rank == severity(worst) else 1
    differs = (ko, kill) != (worst.ko != 0, worst.kill != 0) or temporary != worst.temporary
    differs = differs or unblockable != (moment.unblockable != 0)
    differs = differs or (swayer, manner) != (moment.swayer, moment.manner)
    if moment.ties > 1 and not (differs and throw(state, Stream.LOT, victim, moment.ties) == 0):
        return
    worst.injuries, worst.temporary, moment.unblockable = injuries, temporary, unblockable
    worst.severs, worst.ko, worst.kill = severs, ko, kill
    worst.social, moment.swayer, moment.manner = social, swayer, manner


@rule
def severity(harm: Wound) -> int:
    takes_out = harm.ko + harm.kill > 0
    return harm.injuries + _SEVER_RANK * harm.severs + _KNOCKOUT_RANK * takes_out


@rule
def owed(moment: Moment, block: int) -> int:
    """How many injuries of the kind that `block` would cancel have yet to be suffered."""
    worst, borne = moment.worst, moment.borne
    if block == Move.BLOCK_INJURY:
        return max(0, worst.injuries - borne.injuries) - owed_socially(moment)
    if block == Move.BLOCK_SEVER:
        return max(0, worst.severs - borne.severs)
    return max(0, worst.ko - borne.ko if block == Move.BLOCK_KO else worst.kill - borne.kill)


@rule
def owed_socially(moment: Moment) -> int:
    worst, borne = moment.worst, moment.borne
    return max(0, min(worst.injuries - borne.injuries, worst.social - borne.social))


@rule
def is_wounded(moment: Moment) -> bool:
    """By anything that a block could cancel."""
    for block in range(Move.BLOCK_INJURY.value, Move.BLOCK_KILL.value + 1):
        if owed(moment, block):
            return True
    return False


@rule
def can_tear_shirt(state: State, rules: Rules, seat: int) -> bool:
    character = state.characters[seat]
    if within(rules.sides[side_of(state, seat)].banned_moves, Move.BLOCK_INJURY):
        return False
    is_able = character.form.shirt != NONE and not has(character.form.keywords, Keyword.TROOPER)
    return is_able and is_wounded(character.moment) and not character.moment.unblockable


@rule
def suffer_injuries(state: State, rules: Rules, log: Log) -> bool:
    """The Block phase, once the defenders have chosen. True if anyone was wounded."""
    anyone = False
    for seat in range(rules.count.characters):
        moment = state.characters[seat].moment
        is_open = within(state.board.standing | state.board.swayed, seat)
        if is_open and (is_wounded(moment) or owed_socially(moment)):
            _suffer(state, rules, log, seat)
            anyone = True
    return anyone


@rule
def _suffer(state: State, rules: Rules, log: Log, seat: int) -> None:
    character = state.characters[seat]
    status, moment, block = character.status, character.moment, character.order.block
    if block != NONE:
        state.items[character.form.shirt].expended = True
        tell(state, log, Happening.TORN_SHIRT, seat, character.form.shirt, 0, block)
    fate, injuries = status.fate, owed(moment, Move.BLOCK_INJURY) - (block == Move.BLOCK_INJURY)
    was_last_social = _take_injuries(state, rules, log, seat, injuries, owed_socially(moment))
    for _ in range(owed(moment, Move.BLOCK_SEVER) - (block == Move.BLOCK_SEVER)):
        _sever(state, rules, log, seat)
    if owed(moment, Move.BLOCK_KILL) > (block == Move.BLOCK_KILL):
        status.fate = Fate.DYING
    elif owed(moment, Move.BLOCK_KO) > (block == Move.BLOCK_KO):
        status.fate = Fate.KNOCKED_OUT
    elif status.injuries == rules.sheets[seat].max_injuries and was_last_social:
        succumb(state, rules, log, seat)
    elif status.injuries == rules.sheets[seat].max_injuries:
        status.fate = Fate.DEFEATED
    if status.fate != fate:
        moment.guarding = status.clinging = False
        expose(state, rules, log, seat)
    if status.fate != fate and status.fate != Fate.SWAYED:
        tell(state, log, Happening.DEFEAT, seat, 0, 0, status.fate)
    assign(moment.borne, moment.worst)


@rule
def _take_injuries(
    state: State, rules: Rules, log: Log, seat: int, normal: int, social: int
) -> bool:
    """True if the last was social. Where both kinds come at once and it matters, a lot decides."""
    status, moment = state.characters[seat].status, state.characters[seat].moment
    most = rules.sheets[seat].max_injuries
    room = most - status.injuries
    is_close = normal > 0 and social > 0 and normal + social >= room
    social_first = is_close and throw(state, Stream.LOT, seat, 2) == 1
    normal = min(normal, max(0, room - social * social_first))
    social = min(social, room - normal)
    if normal:
        status.injuries += normal
        status.drowned += min(normal, max(0, moment.worst.temporary - moment.borne.temporary))
        tell(state, log, Happening.INJURY, seat, most, normal, status.injuries)
    if social:
        status.injuries += social
        status.social_injuries += social
        tell(state, log, Happening.SOCIAL_INJURY, seat, most, social, status.injuries)
    return social > 0 and not (social_first and normal > 0)


@rule
def _sever(state: State, rules: Rules, log: Log, seat: int) -> None:
    status, sheet = state.characters[seat].status, rules.sheets[seat]
    legs, arms = sheet.legs - status.lost_legs, sheet.slots[Slot.HAND.value] - status.lost_arms
    if legs + arms == 0:
        return
    takes_leg = throw(state, Stream.LIMB, seat, legs + arms) < legs
    tell(state, log, Happening.SEVER, seat, 0, 0, 1 if takes_leg else 0)
    if takes_leg:
        status.lost_legs += 1
        return
    status.lost_arms += 1
    while space_left(state, rules, seat, Slot.HAND, NONE) < 0:
        if not drop_something(state, rules, log, seat):
            tell(state, log, Happening.RELEASE, seat, status.holding, 0, 0)
            status.holding = NONE
