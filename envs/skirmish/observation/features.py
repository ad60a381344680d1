"""What the facts in a view mean for the viewer: odds, distances and counts.

Keywords reach a learner only through these, so renaming one changes no observation. The state is
read only for characters whose rows are `seen`.
"""

from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, lowest, plus, size_of, union, within
from salle.envs.skirmish.engine.actions.legal_actions import ABOUT_WEAPONS
from salle.envs.skirmish.engine.actions.legal_attacks import (
    can_wield,
    foes_in_sight,
    reach_of,
    targets_of,
    weapon_at,
)
from salle.envs.skirmish.engine.actions.legal_moves import check_on, closed_to, move_keywords
from salle.envs.skirmish.engine.actions.legal_targets import scene_of_attack
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    attack_bonus,
    blow_of,
    defence_from,
    odds_of,
    range_to,
)
from salle.envs.skirmish.engine.derived_stats import is_wet
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.sight import light_in
from salle.envs.skirmish.engine.visible_stats import readiest_blow
from salle.envs.skirmish.engine.world.doors import can_open
from salle.envs.skirmish.engine.world.hazards import ground_under, hazard_odds
from salle.envs.skirmish.engine.world.inventory import is_active, kind_of
from salle.envs.skirmish.observation.stealth_social_features import weigh_intrigue
from salle.envs.skirmish.observation.view import Party, View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    ALL_IN_RANGE,
    BASIC_ATTACK,
    DIE,
    FAR,
    FIRST_ATTACK,
    FIRST_BARRIER,
    NONE,
    TAKES_OUT,
    UNARMED,
    Aim,
    Decision,
    Fate,
    Keyword,
    Move,
    Slot,
    Terrain,
)
from salle.envs.skirmish.verbs import is_social

_STALE = 8  # turns
_LAST_TURNS = 5
_MOST_HARM = 20
_MOST_HEALTH = 1000  # converts can take a side past its 100
_ABOUT_WEAPONS = ABOUT_WEAPONS | 1 << Decision.DRAW
_OFF_HAND = 1 << Decision.OFF_HAND_WEAPON | 1 << Decision.OFF_HAND_TARGET


@rule
def add_features(state: State, rules: Rules, view: View) -> None:
    for other in range(rules.count.characters):
        _place_character(rules, view, other)
    for other in range(rules.count.characters):
        _count_company(rules, view, other)
        row = view.characters[other]
        if row.seen and row.foe:
            _weigh_threat(state, rules, view, other)
        if row.order.live and not row.me:
            _describe_declaration(rules, view, other)
    _describe_items(state, rules, view)
    _weigh_own_attacks(state, rules, view)
    weigh_intrigue(state, rules, view)
    _describe_zones(state, rules, view)
    _describe_game(rules, view)
    _mark_choices(rules, view)


@rule
def _place_character(rules: Rules, view: View, other: int) -> None:
    facts, row, sheet = view.facts, view.characters[other], rules.sheets[other]
    own, zone = view.characters[facts.seat].status, view.zones[row.status.zone]
    row.me, row.own_side, here = other == facts.seat, row.status.side == own.side, own.zone
    row.here = row.seen & (row.status.zone == here)
    row.staleness = min(_STALE, facts.turn - row.seen_on)
    row.steps = rules.zones[here].steps[row.status.zone]
    row.social_defence, row.trooper = sheet.social_defence, has(sheet.keywords, Keyword.TROOPER)
    hunters = rules.sides[1 - sheet.side]
    row.prize = within(hunters.to_defeat | hunters.to_kill, other)
    party = facts.mine if row.own_side else facts.theirs
    if row.status.fate == Fate.EXPECTED:
        row.arrives_in = min(_STALE, sheet.arrives - facts.turn)
        party.health += sheet.max_injuries - row.status.injuries
    if row.status.fate != Fate.STANDING:
        return
    row.ally, row.foe = row.own_side & (row.me == 0), not row.own_side
    row.foe_here = row.foe & row.here
    row.injuries_left = sheet.max_injuries - row.status.injuries
    row.last_injury = row.injuries_left == 1
    party.standing += 1
    party.health += row.injuries_left
    party.here += row.here
    party.in_sight += row.seen
    if row.seen or not zone.seen:  # otherwise it is hiding, or has gone
        row.rank = zone.allies * row.own_side + zone.foes * row.foe
        zone.allies += row.own_side
        zone.foes += row.foe
        zone.weak_foes += row.foe & row.last_injury
        zone.guards += row.foe & row.moment.guarding
    else:
        zone.lurkers += row.foe


@rule
def _count_company(rules: Rules, view: View, other: int) -> None:
    row = view.characters[other]
    zone = view.zones[row.status.zone]
    is_ours = row.ally | (row.me & (row.injuries_left > 0))
    row.friends_near = max(0, zone.allies * is_ours + zone.foes * row.foe - 1)
    row.enemies_near = zone.foes * is_ours + zone.allies * row.foe


@rule
def _weigh_threat(state: State, rules: Rules, view: View, foe: int) -> None:
    row, seat = view.characters[foe], view.facts.seat
    row.paired = row.rank == view.characters[seat].rank % view.zones[row.status.zone].foes
    row.grappling_me = (row.status.holding == seat) | (view.characters[seat].status.holding == foe)
    blow = readiest_blow(state, foe)
    row.social_defence = state.characters[foe].form.social_defence
    row.threat = odds_of(state, rules, blow, seat)
    is_in_range = row.bearing.shoots and range_to(state, rules, foe, seat) <= reach_of(
        rules, blow.weapon
    )
    row.threat_now = row.threat * (row.here or is_in_range)
    row.lethal_threat = row.threat * _is_lethal(view, blow, seat)


@rule
def _is_lethal(view: View, blow: AttackProfile, target: int) -> bool:
    takes_out = (blow.injuries > 0) & has(blow.keywords, TAKES_OUT)
    return bool(takes_out | (blow.injuries >= max(1, view.characters[target].injuries_left)))


@rule
def _describe_declaration(rules: Rules, view: View, other: int) -> None:
    row = view.characters[other]
    order = row.order
    row.moving = order.zone != NONE
    if order.ability != NONE and rules.abilities[order.ability].aim == Aim.FOE:
        row.wounding, row.aims_at_me = True, order.targets[0] == view.facts.seat
    if order.attack != NONE:
        here = view.characters[view.facts.seat].status.zone
        row.aims_at_me = (order.audience == ALL_IN_RANGE) | (row.foe & (order.audience == here))
        row.hindering = has(rules.attacks[order.attack].boost.keywords, Keyword.UNDAMAGING)
        row.wounding = not row.hindering
        for target in order.targets:
            if NONE < target < FIRST_BARRIER:
                row.aims_at_me |= target == view.facts.seat
                row.aims_to_finish |= row.wounding and view.characters[target].last_injury


@rule
def _describe_items(state: State, rules: Rules, view: View) -> None:
    for item in range(rules.count.items):
        row = view.items[item]
        if not row.seen:
            continue
        holder = row.placed.holder
        row.loose, row.mine = holder == NONE, holder == view.facts.seat
        row.in_hand, row.active = row.placed.slot == Slot.HAND, is_active(state, rules, item)
        bearer, zone = view.characters[max(0, holder)], view.zones[max(0, row.placed.zone)]
        zone.loose_weapons += row.loose & row.weapon & (row.placed.expended == 0)
        row.theirs = (holder != NONE) & (bearer.own_side == 0)
        bearer.bears_prize |= (holder != NONE) & row.prize
        if rules.has_effects:
            row.uses_left = kind_of(rules, item).uses - view.charges[item].attacks


@rule
def _weigh_own_attacks(state: State, rules: Rules, view: View) -> None:
    """With the weapon chosen, with each one when that is the choice, or else with the readiest."""
    seat, decision = view.facts.seat, view.facts.decision
    character = state.characters[seat]
    order = character.order
    attack, chosen = max(BASIC_ATTACK, order.attack), order.weapon
    if is_social(order.verb):
        attack, chosen = BASIC_ATTACK, NONE
    elif within(_OFF_HAND, decision):
        attack, chosen = BASIC_ATTACK, order.off_hand_weapon
    elif decision == Decision.CHALLENGE or decision == Decision.CHALLENGE_WEAPON:
        attack, chosen = max(BASIC_ATTACK, order.challenge), NONE
    charges = order.zone != NONE and order.verb != Move.ATTACK
    is_open = within(_ABOUT_WEAPONS, decision)
    verb = Move.CHARGE if charges else Move.ATTACK
    for index in range(NONE, character.form.item_count if is_open else 0):
        weapon = character.bearing.weapon if chosen == NONE else chosen
        if is_open:
            weapon = weapon_at(state, seat, index)
        if not is_open or can_wield(state, rules, seat, attack, weapon):
            blow = blow_of(state, rules, seat, attack, weapon, verb)
            _weigh_blow(state, rules, view, blow, order.zone)


@rule
def _weigh_blow(
    state: State, rules: Rules, view: View, blow: AttackProfile, destination: int
) -> None:
    foes, best = foes_in_sight(state, rules, blow.seat), 0
    targets = targets_of(state, rules, blow, destination)
    if blow.charging:
        targets &= state.occupants[destination]
    unweighed, is_off_hand = foes, within(_OFF_HAND, view.facts.decision)
    while unweighed:
        foe, unweighed = lowest(unweighed), unweighed & (unweighed - 1)
        bonus = attack_bonus(state, rules, blow, foe) - rules.rulings.off_hand_penalty * is_off_hand
        row, odds = view.characters[foe], chances(bonus, defence_from(state, rules, blow, foe))
        odds_now = odds * within(targets, foe)
        row.odds, row.odds_now = max(row.odds, odds), max(row.odds_now, odds_now)
        row.lethal_odds = max(row.lethal_odds, odds_now * _is_lethal(view, blow, foe))
        best = max(best, odds_now if targets else odds)
    if blow.weapon == UNARMED:
        view.facts.unarmed_odds = best
    else:
        thing = view.items[blow.weapon]
        thing.odds = best
        victims = min(blow.targets, size_of(foes))
        thing.harm = best * min(_MOST_HARM, blow.injuries * blow.repeats * victims)


@rule
def _describe_zones(state: State, rules: Rules, view: View) -> None:
    seat, decision = view.facts.seat, view.facts.decision
    character, side = state.characters[seat], side_of(state, seat)
    here = origin = character.status.zone
    if decision == Decision.FURTHER:
        origin = character.order.zone
    elif decision == Decision.LANDING:
        origin = scene_of_attack(state, seat)
    closed = closed_to(state, rules, seat)
    goal, their_goal = _goal_of(rules, view, side), _goal_of(rules, view, 1 - side)
    for index in range(rules.count.zones):
        row, zone = view.zones[index], rules.zones[index]
        row.here, row.steps = index == here, rules.zones[here].steps[index]
        row.staleness = min(_STALE, view.facts.turn - row.seen_on)
        row.air, row.airless = zone.terrain == Terrain.AIR, zone.airless
        row.light = light_in(state, rules, index)
        row.water, row.hazardous = is_wet(rules, index), zone.hazards != 0
        row.banned = within(closed, index)
        row.off_limits = within(rules.sides[side].off_limits, index)
        row.guarded_ground = within(rules.sides[1 - side].off_limits, index)
        row.armour_off_limits = zone.armour_off_limits
        row.steps_to_goal = 0 if goal == NONE else zone.steps[goal]
        row.steps_to_their_goal = 0 if their_goal == NONE else zone.steps[their_goal]
        row.steps_to_ally = row.steps_to_foe = _STALE
    for index in range(rules.count.zones):
        if view.zones[index].allies + view.zones[index].foes > (index == here):
            _measure_ways_to(rules, view, index)
        if within(rules.zones[origin].neighbours, index):
            _describe_way(state, rules, view, origin, index)
    if rules.has_lingering:
        staying = plus(rules.staying, 0)
        view.zones[here].hazard_odds = hazard_odds(state, rules, seat, here, staying, False)
    for index in range(rules.count.barriers):
        obstacle, barrier = view.barriers[index], rules.barriers[index]
        obstacle.opens = can_open(state, rules, seat, index)
        obstacle.next, obstacle.defence = within(barrier.ends, here), barrier.defence
        obstacle.bell = barrier.bell > 0
        view.zones[lowest(barrier.ends)].bell |= obstacle.bell and not obstacle.broken
        obstacle.injuries_left = 0 if obstacle.broken else barrier.max_injuries - obstacle.damage


@rule
def _measure_ways_to(rules: Rules, view: View, zone: int) -> None:
    end = view.zones[zone]
    but_for_allies, but_for_foes = FAR * (end.allies <= end.here), FAR * (end.foes == 0)
    for index in range(rules.count.zones):
        row, steps = view.zones[index], rules.zones[index].steps[zone]
        row.steps_to_ally = min(row.steps_to_ally, steps + but_for_allies)
        row.steps_to_foe = min(row.steps_to_foe, steps + but_for_foes)


@rule
def _describe_way(state: State, rules: Rules, view: View, origin: int, zone: int) -> None:
    row, seat, passage = view.zones[zone], view.facts.seat, rules.zones[origin].passages[zone]
    row.next, row.check_odds = True, DIE
    is_shut = passage.barrier != NONE and not view.barriers[passage.barrier].broken
    row.barred = is_shut and not can_open(state, rules, seat, passage.barrier)
    row.fall = ground_under(rules, zone)[1] if row.air else passage.height
    if passage.difficulty:
        bonus, difficulty = check_on(state, rules, seat, origin, zone)
        row.check_odds = chances(bonus, difficulty) if difficulty else DIE
    if row.hazardous:
        walking = union(move_keywords(state, rules, seat, origin, zone, Move.MOVE), rules.staying)
        row.hazard_odds = hazard_odds(state, rules, seat, zone, walking, False)
        running = union(walking, rules.verbs[Move.RUN.value])
        row.running_hazard_odds = hazard_odds(state, rules, seat, zone, running, False)


@rule
def _goal_of(rules: Rules, view: View, index: int) -> int:
    """The zone that a side's objectives draw it to next, or NONE."""
    side = rules.sides[index]
    if side.carry != NONE:
        for item in range(rules.count.items):
            if rules.kind_of[item] == side.carry:
                party = (
                    view.facts.mine
                    if view.characters[view.facts.seat].status.side == index
                    else view.facts.theirs
                )
                if party.prize_moved and not view.items[item].seen:
                    return side.carry_to
                placed = view.items[item].placed if view.items[item].seen else rules.items[item]
                if placed.holder == NONE:
                    return int(placed.zone)
                bearer = view.characters[placed.holder]
                is_ours = bearer.status.side == index and bearer.injuries_left > 0
                return side.carry_to if is_ours else bearer.status.zone
    quarry = side.to_defeat | side.to_kill
    if quarry and side.reach == NONE:
        for seat in range(rules.count.characters):
            if within(quarry, seat) and view.characters[seat].status.fate != Fate.DEAD:
                return int(view.characters[seat].status.zone)
    return side.hold if side.reach == NONE else side.reach


@rule
def _describe_game(rules: Rules, view: View) -> None:
    facts, rulings, last_turn = view.facts, rules.rulings, rules.max_turns
    side = view.characters[facts.seat].status.side
    for index in range(2):
        _describe_party(rules, index, facts.mine if index == side else facts.theirs)
        if not rules.sides[index].needs_all:
            last_turn = min(last_turn, rules.sides[index].hold_out or last_turn)
    facts.turns_left = last_turn - facts.turn
    facts.last_turns = max(0, _LAST_TURNS - facts.turns_left)
    facts.damage_cap, facts.group_attacks = rulings.damage_cap, rulings.group_attacks
    facts.blind_parry, facts.parry_fatigue = rulings.blind_parry, rulings.parry_fatigue
    facts.refund_if_attacked = rulings.refund_if_attacked
    facts.alert_torn_shirt, facts.changes_sides = rulings.alert_torn_shirt, rulings.changes_sides
    facts.asked[facts.decision], facts.tie_break = True, rules.tie_break
    bans = rules.sides[side].banned_moves | rules.sides[side].banned_attacks << FIRST_ATTACK
    for action in range(rules.offset.abilities):
        view.banned[action], view.chosen[action] = within(bans, action), False
    for action in range(rules.offset.abilities, rules.offset.characters):
        ability = action - rules.offset.abilities
        view.banned[action] = within(rules.sides[side].banned_abilities, ability)
        view.chosen[action] = view.characters[facts.seat].order.ability == ability


@rule
def _describe_party(rules: Rules, index: int, party: Party) -> None:
    side = rules.sides[index]
    party.hunts, party.holds_out = side.to_defeat | side.to_kill != 0, side.hold_out > 0
    party.reaches, party.carries = side.reach != NONE, side.carry != NONE
    party.peaceful, party.hold_turns, party.needs_all = (
        side.peaceful,
        side.hold_turns,
        side.needs_all,
    )
    party.health = min(_MOST_HEALTH, 100 * party.health // side.full_health)


@rule
def _mark_choices(rules: Rules, view: View) -> None:
    order = view.characters[view.facts.seat].order
    if Move.WAIT < order.verb < Move.ATTACK:
        view.chosen[order.verb] = True
    for attack in (order.attack, order.challenge):
        if attack != NONE:
            view.chosen[FIRST_ATTACK + attack] = True
    view.chosen[Move.UNARMED.value] = order.weapon == UNARMED
    for zone in (order.zone, order.further, order.landing):
        if zone != NONE:
            view.zones[zone].chosen = True
    for target in order.targets:
        if NONE < target < FIRST_BARRIER:
            view.characters[target].chosen = True
    for item in (order.weapon, order.gear, order.second):
        if item >= 0:
            view.items[item].chosen = True
