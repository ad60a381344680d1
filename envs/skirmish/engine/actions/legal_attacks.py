"""Which weapons a character can use, and whom and what an attack can be aimed at."""

from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, is_empty, meet, within
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    blow_of,
    cover_of,
    odds_of,
    range_to,
    weapon_kind,
)
from salle.envs.skirmish.engine.sides import allies_of, enemies_of, side_of
from salle.envs.skirmish.engine.sight import seen_by
from salle.envs.skirmish.engine.world.inventory import (
    capacity,
    is_in_hand,
    kind_of,
    slot_of,
    space_left,
)
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    EFFECTS,
    FIRST_BARRIER,
    MAX_ZONES,
    NONE,
    UNARMED,
    Keyword,
    Move,
    Slot,
)

_FURTHEST_RUN = 2


@rule
def weapon_at(state: State, seat: int, index: int) -> int:
    """For looping over bare hands (index NONE) and then each item carried."""
    return UNARMED if index == NONE else int(state.characters[seat].form.items[index])


@rule
def attacks_open_to(state: State, rules: Rules, seat: int) -> Bits:
    """The normal attacks that a character knows and may use."""
    banned = rules.sides[side_of(state, seat)].banned_attacks
    return state.characters[seat].form.attacks & ~(banned | rules.social_attacks)


@rule
def is_of(rules: Rules, attack: int, any_of: Bits) -> bool:
    """Whether a kind of attack has one of these keywords itself, whatever it is made with."""
    return has(rules.attacks[attack].boost.keywords, any_of)


@inline_rule
def can_wield(state: State, rules: Rules, seat: int, attack: int, weapon: int) -> bool:
    """In hand, or in a pocket with hands enough to draw it. A Grab needs a hand to spare."""
    to_draw = 0
    if not is_in_hand(state, rules, seat, weapon):
        kind = kind_of(rules, weapon)
        works = kind.weapon and not state.items[weapon].expended
        pocketed = slot_of(state, seat, weapon) == Slot.POCKET
        if not (works and pocketed and within(kind.active_slots, Slot.HAND)):
            return False
        to_draw = kind.bulk
    character = state.characters[seat]
    freed = character.order.releases and character.status.holding != NONE
    if is_of(rules, attack, Keyword.GRAB):
        spare = space_left(state, rules, seat, Slot.HAND, NONE) + freed - to_draw
        return spare > 0 and victim_of(state, seat) == NONE
    return to_draw == 0 or to_draw <= capacity(state, rules, seat, Slot.HAND) + freed


@rule
def victim_of(state: State, seat: int) -> int:
    """Whom a character holds and does not mean to release, or NONE."""
    character = state.characters[seat]
    return NONE if character.order.releases else character.status.holding


@rule
def foes_in_sight(state: State, rules: Rules, seat: int) -> Bits:
    """The standing enemies that a character may act on."""
    foes = enemies_of(state, seat) & state.board.standing
    return foes & seen_by(state, seat) & ~state.characters[seat].memory.unready_towards


@rule
def quarry_of(state: State, rules: Rules, seat: int) -> Bits:
    """The foes that a character may start a normal attack on."""
    character, foes = state.characters[seat], foes_in_sight(state, rules, seat)
    if character.status.calmed_by != NONE:
        return 0
    return foes & character.memory.alarmed if rules.sides[character.status.side].peaceful else foes


@rule
def converts_of(state: State, rules: Rules, seat: int) -> Bits:
    """Those in sight whom a character's side has defeated socially."""
    others = rules.sides[1 - side_of(state, seat)].members
    return int(state.board.swayed & others & seen_by(state, seat) & ~bit(seat))


@inline_rule
def targets_of(state: State, rules: Rules, blow: AttackProfile, destination: int) -> Bits:
    """The characters that a blow can be aimed at. `destination` matters only to a Charge."""
    seat, attack = blow.seat, blow.attack
    character, foes = state.characters[seat], _open_to(state, rules, seat, attack)
    if character.form.grabbers and not has(blow.keywords, Keyword.WRESTLE):
        return 0
    if blow.charging:
        foes &= 0 if is_of(rules, attack, Keyword.PARRY) else _near(state, rules, destination)
    elif has(blow.keywords, Keyword.CLOSE_RANGE):
        foes &= state.occupants[character.status.zone]
    elif reach_of(rules, blow.weapon) < MAX_ZONES:
        foes &= within_range(state, rules, seat, reach_of(rules, blow.weapon))
    if has(blow.keywords, Keyword.PROJECTILE):
        foes &= 0 if within(state.board.submerged, seat) else ~state.board.submerged
    return foes


@rule
def reach_of(rules: Rules, weapon: int) -> int:
    """How many zones away it can strike, if the attack is at long range."""
    reach = rules.kinds[weapon_kind(rules, weapon)].reach
    return reach - 1 if reach else MAX_ZONES


@rule
def within_range(state: State, rules: Rules, seat: int, most: int) -> Bits:
    ranges, near = state.sight[state.characters[seat].status.zone], 0
    for zone in range(rules.count.zones):
        near |= state.occupants[zone] if NONE < ranges[zone] <= most else 0
    return near


@inline_rule
def _open_to(state: State, rules: Rules, seat: int, attack: int) -> Bits:
    """Whom a kind of attack may be used on, whatever the weapon and the range."""
    if is_of(rules, attack, Keyword.ESCAPE):
        character = state.characters[seat]
        foes = character.form.grabbers & ~character.memory.unready_towards
    else:
        foes = quarry_of(state, rules, seat)
        if state.board.swayed and not is_of(rules, attack, Keyword.UNDAMAGING | EFFECTS):
            foes |= converts_of(state, rules, seat)
        if rules.rulings.attack_allies:
            foes |= (
                allies_of(state, seat) & seen_by(state, seat) & state.board.standing & ~bit(seat)
            )
    if is_of(rules, attack, Keyword.THROW):
        victim = victim_of(state, seat)
        foes &= 0 if victim == NONE else bit(victim)
    if is_of(rules, attack, Keyword.DISARM):
        foes &= state.board.strippable
    only_against = rules.attacks[attack].only_against
    if foes and not is_empty(only_against):
        for foe in range(rules.count.characters):
            if within(foes, foe) and not meet(only_against, cover_of(state, rules, foe, seat)):
                foes &= ~bit(foe)
    return foes


@rule
def _near(state: State, rules: Rules, destination: int) -> Bits:
    """Those who are in a zone, or could be after moving."""
    near = 0
    for zone in range(rules.count.zones):
        if rules.zones[zone].hops[destination] <= _FURTHEST_RUN:
            near |= state.occupants[zone]
    return near


@rule
def _suits_barriers(rules: Rules, attack: int) -> bool:
    for_characters = Keyword.UNDAMAGING | Keyword.DISARM | Keyword.THROW | Keyword.ESCAPE
    return not is_of(rules, attack, for_characters) and is_empty(rules.attacks[attack].only_against)


@rule
def barriers_of(state: State, rules: Rules, blow: AttackProfile) -> Bits:
    """The doors and walls that a blow can be aimed at."""
    seat, barriers = blow.seat, 0
    can_damage = blow.injuries > 0 and _suits_barriers(rules, blow.attack)
    if blow.charging or state.characters[seat].form.grabbers or not can_damage:
        return 0
    is_close = has(blow.keywords, Keyword.CLOSE_RANGE)
    if is_close and has(state.characters[seat].form.keywords, Keyword.IMMOBILE):
        return 0
    if has(blow.keywords, Keyword.PROJECTILE) and within(state.board.submerged, seat):
        return 0
    for barrier in range(rules.count.barriers):
        if not within(state.board.broken, barrier):
            distance = range_to(state, rules, seat, FIRST_BARRIER + barrier)
            if NONE < distance <= (0 if is_close else reach_of(rules, blow.weapon)):
                barriers |= bit(barrier)
    return barriers


@inline_rule
def has_aim(state: State, rules: Rules, seat: int, attack: int, weapon: int, zone: int) -> bool:
    """Whether an attack with this weapon has a target: standing still, or charging into `zone`."""
    if not can_wield(state, rules, seat, attack, weapon):
        return False
    verb = Move.ATTACK if zone == NONE else Move.CHARGE
    blow = blow_of(state, rules, seat, attack, weapon, verb)
    return targets_of(state, rules, blow, zone) != 0 or barriers_of(state, rules, blow) != 0


@rule
def can_attack(state: State, rules: Rules, seat: int, attack: int, zone: int) -> bool:
    if not within(attacks_open_to(state, rules, seat), attack):
        return False
    # Most attacks are settled by these cheap tests, before any blow is put together.
    character, foes = state.characters[seat], _open_to(state, rules, seat, attack)
    may_smash = rules.count.barriers > 0 and zone == NONE and _suits_barriers(rules, attack)
    if not (foes or may_smash):
        return False
    at_hand = foes & state.occupants[character.status.zone if zone == NONE else zone]
    is_plain = not (character.form.grabbers or state.board.submerged)
    if (
        at_hand
        and is_plain
        and not is_of(rules, attack, Keyword.GRAB | Keyword.PARRY * (zone != NONE))
    ):
        return True  # with bare hands, if with nothing else
    is_near = zone != NONE or may_smash or at_hand != 0
    always = character.form.keywords.core | character.form.boosted | rules.sheets[seat].body.core
    may_shoot = (always | rules.attacks[attack].boost.keywords.core) & Keyword.LONG_RANGE != 0
    for index in range(NONE, character.form.item_count):
        weapon = weapon_at(state, seat, index)
        arm = rules.kinds[weapon_kind(rules, weapon)].boost
        may_reach = is_near or may_shoot or has(arm.keywords, Keyword.LONG_RANGE)
        if may_reach and has_aim(state, rules, seat, attack, weapon, zone):
            return True
    return False


@rule
def can_strike_with(state: State, rules: Rules, blow: AttackProfile) -> bool:
    """For the attacks that come with a move or a fall, which draw nothing."""
    if not is_in_hand(state, rules, blow.seat, blow.weapon):
        return False
    submerged = within(state.board.submerged, blow.seat)
    return not (submerged and has(blow.keywords, Keyword.PROJECTILE))


@rule
def best_in_hand(state: State, rules: Rules, seat: int, attack: int, target: int) -> int:
    """The weapon for a free attack that nobody is asked about."""
    best, most = UNARMED, NONE
    for index in range(NONE, state.characters[seat].form.item_count):
        weapon = weapon_at(state, seat, index)
        blow = blow_of(state, rules, seat, attack, weapon, Move.MOVE)
        runs_out = (
            has(blow.keywords, Keyword.ONE_USE) or rules.kinds[weapon_kind(rules, weapon)].uses
        )
        if can_strike_with(state, rules, blow) and not runs_out:
            damage = blow.injuries if target >= FIRST_BARRIER else 1
            worth = odds_of(state, rules, blow, target) * damage
            if worth > most:
                best, most = weapon, worth
    return best


@rule
def landings_from(state: State, rules: Rules, seat: int, zone: int) -> Bits:
    """Where a character can throw something from a zone, as far as it knows."""
    landings, broken = bit(zone), state.characters[seat].memory.broken
    for other in range(rules.count.zones):
        barrier = rules.zones[zone].passages[other].barrier
        is_open = barrier == NONE or within(broken, barrier)
        if within(rules.zones[zone].neighbours, other) and is_open:
            landings |= bit(other)
    return int(landings)
