"""One attack: whom it falls on, its dice, and how its damage and effects are shared out."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, size_of, within
from salle.envs.skirmish.engine.abilities.effects import fire
from salle.envs.skirmish.engine.abilities.readiness import Occasion
from salle.envs.skirmish.engine.actions.legal_attacks import (
    foes_in_sight,
    is_of,
    landings_from,
    targets_of,
)
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    attack_bonus,
    defence_from,
)
from salle.envs.skirmish.engine.combat.troopers import group_facing, untouched_in_group
from salle.envs.skirmish.engine.combat.wounds import wound
from salle.envs.skirmish.engine.derived_stats import injuries_left, uncover
from salle.envs.skirmish.engine.dice import d20, throw
from salle.envs.skirmish.engine.fortune import surprise_of, tally_attack
from salle.envs.skirmish.engine.roll_terms import itemise_attack
from salle.envs.skirmish.engine.sight import expose, is_unready, reveal, tell
from salle.envs.skirmish.engine.stealth.witnesses import provoke, witness_attack
from salle.envs.skirmish.engine.world.inventory import can_be_disarmed, kind_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    EFFECTS,
    FIRST_BARRIER,
    MOST_BOON,
    NONE,
    SPECIAL_INJURIES,
    TAKES_OUT,
    Happening,
    Keyword,
    Slot,
    Stream,
    Trigger,
)


@rule
def roll_to_hit(
    state: State,
    rules: Rules,
    log: Log,
    blow: AttackProfile,
    band: Bits,
    target: int,
    modifier: int,
) -> int:
    """The margin of success, which is below 0 for a miss. `band` are the attackers."""
    seat, attackers = blow.seat, size_of(band)
    _come_into_the_open(state, rules, log, blow, band, target)
    bonus = attack_bonus(state, rules, blow, target) + attackers // 2 + modifier
    defence = defence_from(state, rules, blow, target)
    die = d20(state, Stream.ATTACK, seat)
    tally_attack(state, rules, blow, target, surprise_of(die, bonus, defence))
    if attackers > 1:
        tell(state, log, Happening.JOIN, seat, 0, attackers - 1, 0)
    if blow.manner:
        tell(state, log, Happening.APPEAL, seat, target, blow.attack, blow.manner)
    else:
        tell(state, log, Happening.ATTACK, seat, target, blow.attack, blow.weapon)
    tell(state, log, Happening.ROLL, seat, die, bonus, defence)
    if log.enabled:
        itemise_attack(state, rules, log, blow, target, attackers, modifier)
    if not blow.manner:
        witness_attack(state, rules, log, band, target)
    return die + bonus - defence


@rule
def _come_into_the_open(
    state: State, rules: Rules, log: Log, blow: AttackProfile, band: Bits, target: int
) -> None:
    """An attack shows both parties to all, and makes a noise."""
    while band:
        seat, band = lowest(band), band & (band - 1)
        noise = state.characters[seat].noise
        noise.spoke, noise.fought = noise.spoke or blow.manner > 0, noise.fought or not blow.manner
        noise.loud |= has(blow.keywords, Keyword.LOUD)
        reveal(state, rules, log, seat)
    if target < FIRST_BARRIER:
        expose(state, rules, log, target)
        if not blow.manner:
            uncover(state, rules, log, target)


@rule
def strike(
    state: State,
    rules: Rules,
    log: Log,
    blow: AttackProfile,
    band: Bits,
    victims: Bits,
    modifier: int,
) -> Bits:
    """Roll one die for each group of identical victims. Returns those that it hit."""
    hit, attackers = 0, size_of(band)
    while victims:
        target = lowest(victims)
        form = state.characters[target].form
        group = victims & group_facing(state, target, blow.seat)
        victims &= ~group
        margin = roll_to_hit(state, rules, log, blow, band, target, modifier)
        is_mob_fight = attackers > 1 and has(form.keywords, Keyword.TROOPER) and blow.injuries > 0
        extra = min(margin, attackers) if is_mob_fight else 0
        for victim in range(target, rules.count.characters):
            if within(group, victim):
                note_attempt(state, blow, band, victim)
                if not blow.manner:
                    provoke(state, victim)
                if margin >= 0:
                    _overflow(state, rules, log, blow, victim, blow.injuries + extra)
                    hit, extra = hit | bit(victim), 0
    return hit


@rule
def note_attempt(state: State, blow: AttackProfile, band: Bits, victim: int) -> None:
    character = state.characters[victim]
    character.moment.assailed = True
    if blow.charging or character.status.zone == state.characters[blow.seat].status.zone:
        character.flux.approached |= band


@rule
def strike_barrier(
    state: State,
    rules: Rules,
    log: Log,
    blow: AttackProfile,
    band: Bits,
    target: int,
    modifier: int,
) -> None:
    """Doors and walls have neither a block nor a damage cap. They give way as the step ends."""
    if roll_to_hit(state, rules, log, blow, band, target, modifier) >= 0 and blow.injuries:
        barrier = target - FIRST_BARRIER
        most = rules.barriers[barrier].max_injuries
        state.damage[barrier] = min(most, state.damage[barrier] + blow.injuries)
        tell(state, log, Happening.SMASH, blow.seat, target, state.damage[barrier], most)


@rule
def spread(state: State, rules: Rules, blow: AttackProfile, target: int, spared: Bits) -> Bits:
    """A Multi-Target attack takes in the target's group, its zone, then the zones nearest it."""
    victims, wanted = bit(target), blow.targets - 1
    if not wanted:
        return int(victims)
    centre = state.characters[blow.seat if blow.charging else target].status.zone
    others = targets_of(state, rules, blow, centre) & ~(victims | spared)
    others &= foes_in_sight(state, rules, blow.seat)
    if has(blow.keywords, Keyword.ONE_ZONE | Keyword.CLOSE_RANGE):
        others &= state.occupants[centre]
    ring, distance = others & state.characters[target].form.fellows, 0
    while wanted and others:
        others &= ~ring
        while size_of(ring) > wanted:
            ring &= ~bit(_any_of(state, blow.seat, ring))
        victims, wanted, ring = victims | ring, wanted - size_of(ring), 0
        for zone in range(rules.count.zones):
            if rules.zones[centre].hops[zone] <= distance:
                ring |= others & state.occupants[zone]
        distance += 1
    return int(victims)


@rule
def _any_of(state: State, seat: int, seats: Bits) -> int:
    """By lot, unless they are all identical."""
    if seats & ~state.characters[lowest(seats)].form.fellows:
        for _ in range(throw(state, Stream.LOT, seat, size_of(seats))):
            seats &= seats - 1
    return lowest(seats)


@rule
def _overflow(
    state: State, rules: Rules, log: Log, blow: AttackProfile, target: int, injuries: int
) -> None:
    """Fill one of a group at a time. What is left when the group runs out stays with the last."""
    keywords = blow.keywords.core
    specials = keywords & SPECIAL_INJURIES if injuries and not blow.manner else 0
    zones = state.characters[target].status.zone, state.characters[blow.seat].status.zone
    is_alone = blow.charging and zones[0] != zones[1]  # it was caught leaving
    victim = NONE if is_alone else untouched_in_group(state, rules, target, blow.seat)
    victim = target if victim == NONE else victim
    if rules.count.abilities:
        injuries = _fire_on_hit(state, rules, log, blow, victim, injuries)
    while True:
        state.characters[victim].flux.struck = state.characters[victim].moment.assailed = True
        following = NONE if is_alone else untouched_in_group(state, rules, victim, blow.seat)
        room = injuries_left(state, rules, victim)
        share = injuries if following == NONE else min(injuries, room)
        special = specials if following == NONE or share < room else 0
        if share or special:
            kinds = special | keywords & Keyword.TEMPORARY_DAMAGE
            unblockable = not blow.manner and _is_helpless(state, rules, victim, blow.seat)
            swayer = blow.seat if blow.manner else 0
            wound(state, rules, log, victim, share, kinds, unblockable, swayer, blow.manner)
            if rules.count.abilities and not blow.manner:
                _note_assailant(state, victim, blow.seat, room if special & TAKES_OUT else share)
        injuries, specials = injuries - share, specials & ~special
        goes_down = share >= room or special & TAKES_OUT != 0
        if following == NONE or not (goes_down and (injuries or specials or keywords & EFFECTS)):
            break
        victim = following
    if not blow.manner:
        note_effects(state, rules, blow, victim, target)


@rule
def _fire_on_hit(
    state: State, rules: Rules, log: Log, blow: AttackProfile, victim: int, injuries: int
) -> int:
    """The attacker's abilities, and then the victim's. Returns the blow's injuries after them."""
    seat = blow.seat + 0
    hits = Occasion(Trigger.HITS.value, victim + 0, blow.keywords, blow.weapon + 0)
    added = fire(state, rules, log, seat, hits)
    if within(state.board.standing, victim):
        fire(state, rules, log, victim, Occasion(Trigger.IS_HIT.value, seat, blow.keywords, NONE))
    return max(0, injuries + added) if injuries else 0


@rule
def _note_assailant(state: State, victim: int, seat: int, injuries: int) -> None:
    effects, injuries = state.effects[victim], min(injuries, MOST_BOON)
    if injuries > effects.heaviest:
        effects.assailant, effects.heaviest = seat + 1, injuries


@rule
def _is_helpless(state: State, rules: Rules, victim: int, attacker: int) -> bool:
    """Whether a victim is too surprised to use Torn Shirt."""
    character = state.characters[victim]
    is_wary = character.status.alert and within(character.memory.alarmed, attacker)
    return is_unready(state, victim, attacker) and not (is_wary and rules.rulings.alert_torn_shirt)


@rule
def note_effects(state: State, rules: Rules, blow: AttackProfile, victim: int, target: int) -> None:
    attacker, struck = state.characters[blow.seat], state.characters[victim]
    if has(blow.keywords, Keyword.KNOCK):
        struck.flux.knocked = True
    if has(blow.keywords, Keyword.GRAB) and not attacker.flux.grabs:
        attacker.flux.grabs = bit(victim)
    if has(blow.keywords, Keyword.DISARM):
        _tug(state, rules, blow, victim)
    if has(blow.keywords, Keyword.DRIVER) and blow.charging and not attacker.flux.drives:
        attacker.flux.drives = bit(target)
    if has(blow.keywords, Keyword.THROW) and attacker.status.holding == target:
        attacker.flux.throws = True
    holder = state.characters[target]
    if has(blow.keywords, Keyword.ESCAPE) and holder.status.holding == blow.seat:
        holder.flux.loses_hold = True


@rule
def _tug(state: State, rules: Rules, blow: AttackProfile, victim: int) -> None:
    order, zone = state.characters[blow.seat].order, state.characters[victim].status.zone
    is_declared = blow.attack == order.attack and is_of(rules, blow.attack, Keyword.DISARM)
    item = _item_to_take(state, rules, victim, order.gear if is_declared else NONE)
    is_as_named = is_declared and victim == order.targets[0]
    if item == NONE or (is_as_named and _differ(rules, item, order.gear)):
        return
    can_land = is_declared and within(landings_from(state, rules, blow.seat, zone), order.landing)
    landing, tug = order.landing if can_land else zone, state.tugs[item]
    tug.pulls += 1
    state.board.tugged = True
    if tug.landing != landing and throw(state, Stream.LOT, blow.seat, tug.pulls) == 0:
        tug.landing = landing


@rule
def _differ(rules: Rules, first: int, second: int) -> bool:
    return bool(rules.kind_of[first] != rules.kind_of[second])


@rule
def _item_to_take(state: State, rules: Rules, victim: int, named: int) -> int:
    """The named item or one like it; failing that a held weapon, or anything held."""
    best, best_rank, form = NONE, 0, state.characters[victim].form
    for item in form.items[: form.item_count]:
        if can_be_disarmed(state, item):
            held = state.items[item].slot == Slot.HAND
            rank = 1 + kind_of(rules, item).weapon if held else 0
            if named != NONE and not _differ(rules, item, named):
                rank = 4 if item == named else 3
            if rank > best_rank:
                best, best_rank = item, rank
    return best
