"""Where a bot wants to be: on a mission, at its post, on patrol or on the hunt."""

from salle.agents.skirmish.scripted.plan import BotWeights
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.actions.legal_moves import closed_to
from salle.envs.skirmish.engine.sides import allies_of, enemies_of, side_of
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import FAR, NONE, Fate, Move

_FRESH = 3  # turns for which a foe's last known place is worth a look
_ROAMING, _SEARCHING = 6, 8  # after that, turns spent elsewhere and then there, by turns
_BEAT = 2  # how many steps from its post a patrol goes


@rule
def _whereabouts(state: State, item: int) -> int:
    placed = state.items[item]
    return int(
        placed.zone if placed.holder == NONE else state.characters[placed.holder].status.zone
    )


@rule
def way_home(state: State, rules: Rules, view: View, seat: int) -> int:
    """Turns that a prize will take to carry back, once it is fetched."""
    side = rules.sides[side_of(state, seat)]
    if side.prize == NONE or view.characters[seat].bears_prize:
        return 0
    return int(1 + rules.zones[_whereabouts(state, side.prize)].steps[side.carry_to])


@rule
def mission_of(state: State, rules: Rules, view: View, seat: int) -> Bits:
    side = rules.sides[side_of(state, seat)]
    rivals = rules.sides[1 - side_of(state, seat)]
    if view.facts.theirs.held and rivals.hold != side.hold:
        return int(bit(rivals.hold))
    if side.prize != NONE:
        bearer = state.items[side.prize].holder
        if view.characters[seat].bears_prize:
            return int(bit(side.carry_to))
        if bearer == NONE or not within(allies_of(state, seat) & state.board.standing, bearer):
            return int(bit(_whereabouts(state, side.prize)))
        if view.characters[seat].status.sneaking and view.facts.theirs.peaceful:
            return int(bit(side.carry_to))  # a fight would only raise the alarm on the bearer
    places = (0 if side.reach == NONE else bit(side.reach)) | (
        0 if side.hold == NONE else bit(side.hold)
    )
    zones = 0 if side.needs_all else places  # which then come after the quarry
    at_large = enemies_of(state, seat) & state.board.standing
    for foe in range(rules.count.characters):
        status = state.characters[foe].status
        is_left = within(side.to_kill, foe) and status.fate != Fate.DEAD
        if is_left or within(side.to_defeat & at_large, foe):
            row = view.characters[foe]
            zones |= bit(row.status.zone if _may_be_lying_low(rules, view, foe) else status.zone)
    if side.needs_all and side.reach != NONE and side.hold != NONE:
        is_runner = seat == lowest(allies_of(state, seat) & state.board.standing)
        places = bit(side.reach if is_runner else side.hold)
    return int(zones or places)


@rule
def post_of(state: State, rules: Rules, view: View, bot_weights: BotWeights, seat: int) -> Bits:
    """A side that holds out meets the foes it knows of, or else waits where they must come."""
    me = view.characters[seat]
    if me.prize:
        return _refuge(rules, view, seat)
    theirs, zones = rules.sides[1 - me.status.side], 0
    for foe in range(rules.count.characters):
        row = view.characters[foe]
        is_fair_game = row.foe and (row.alarmed or not rules.sides[me.status.side].peaceful)
        if is_fair_game and row.seen and row.bears_prize:
            return int(bit(row.status.zone))
        is_lurking = (
            row.alarmed and row.seen_on > 0 and row.staleness <= 1 and bot_weights.vigilance > 0
        )
        if is_fair_game and (row.seen or is_lurking) and row.steps <= 1:
            zones |= bit(row.status.zone)
    if zones:
        return int(zones)
    post = _station(state, rules, view, seat)
    if (
        bot_weights.vigilance > 0
        and not me.status.alert
        and theirs.carry != NONE
        and not view.facts.theirs.prize_moved
    ):
        return _patrol(state, rules, view, seat, post)
    return post


@rule
def _station(state: State, rules: Rules, view: View, seat: int) -> Bits:
    """By what the other side is after."""
    me = view.characters[seat]
    theirs = rules.sides[1 - me.status.side]
    if theirs.prize != NONE:
        if state.items[theirs.prize].holder == NONE:
            return int(bit(state.items[theirs.prize].zone))
        is_barred = within(rules.sides[me.status.side].banned_zones, theirs.carry_to)
        return int(rules.zones[theirs.carry_to].neighbours if is_barred else bit(theirs.carry_to))
    if theirs.reach != NONE:
        return int(bit(theirs.reach) | rules.zones[theirs.reach].neighbours)
    if theirs.hold != NONE:
        return int(bit(theirs.hold))
    for ward in range(rules.count.characters):
        is_called = me.status.alert and rules.sides[me.status.side].peaceful
        if is_called and view.characters[ward].prize and view.characters[ward].ally:
            return int(bit(view.characters[ward].status.zone))
    return int(bit(me.status.zone))


@rule
def _patrol(state: State, rules: Rules, view: View, seat: int, post: Bits) -> Bits:
    """The zone of its beat, or near the post, longest unseen. Whoever began at the post stays."""
    if within(post, rules.sheets[seat].start.zone):
        return post
    closed, best = closed_to(state, rules, seat), view.characters[seat].status.zone + 0
    for offset in range(rules.count.zones):
        zone = (seat + offset) % rules.count.zones
        is_near = rules.zones[lowest(post)].steps[zone] <= _BEAT or rules.sheets[seat].beat != 0
        is_on_beat = is_near and not within(closed, zone)
        if is_on_beat and view.zones[zone].seen_on < view.zones[best].seen_on:
            best = zone
    return int(bit(best))


@rule
def _refuge(rules: Rules, view: View, seat: int) -> Bits:
    """A quarry stays put, unless it is alarmed, unarmed and alone: then it makes for its allies."""
    me, zones = view.characters[seat], 0
    if me.status.alert and not (me.bearing.armed or me.friends_near):
        for zone in range(rules.count.zones):
            zones |= bit(zone) if view.zones[zone].allies > view.zones[zone].here else 0
    return int(zones or bit(me.status.zone))


@rule
def hunting_grounds(rules: Rules, view: View) -> Bits:
    """Where foes are or may still be; if it has looked in all such places, the longest unseen."""
    zones, hideouts = 0, 0
    for foe in range(rules.count.characters):
        row = view.characters[foe]
        place = view.zones[row.status.zone]
        if row.foe and (row.seen or (place.seen_on <= row.seen_on and not place.seen)):
            zones |= bit(row.status.zone)
        elif _may_be_lying_low(rules, view, foe):
            hideouts |= bit(row.status.zone)
    return int(zones or hideouts or _least_known(rules, view))


@rule
def _may_be_lying_low(rules: Rules, view: View, foe: int) -> bool:
    """Whether it is time to search where a foe was last seen. Finding a hider takes many turns."""
    row = view.characters[foe]
    if row.seen or not row.foe or within(rules.sides[row.status.side].banned_moves, Move.HIDE):
        return False
    missing_for = view.facts.turn - row.seen_on
    if missing_for <= _FRESH:
        return view.zones[row.status.zone].seen != 0
    return (missing_for - _FRESH - 1) % (_ROAMING + _SEARCHING) >= _ROAMING


@rule
def _least_known(rules: Rules, view: View) -> Bits:
    """With every zone in sight it wanders, further from where it began each few turns."""
    start, oldest, span = rules.zones[rules.sheets[view.facts.seat].start.zone], 0, 0
    for zone in range(rules.count.zones):
        oldest = zone if view.zones[zone].seen_on < view.zones[oldest].seen_on else oldest
        span = max(span, start.steps[zone] % FAR)
    zones, ring = 0, view.facts.turn // _FRESH % (span + 1)
    for zone in range(rules.count.zones):
        if view.zones[oldest].seen:
            zones |= bit(zone) if start.steps[zone] == ring else 0
        elif view.zones[zone].seen_on == view.zones[oldest].seen_on:
            zones |= bit(zone)
    return int(zones or bit(oldest))
