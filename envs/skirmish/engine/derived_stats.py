"""Each character's keywords, defence and fellows, worked out from what it has and has suffered."""

import numpy as np

from salle.envs.core.chance import mix
from salle.envs.events import Log
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import assign
from salle.envs.skirmish.bitsets import add, bit, has, within
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.sight import look_around, tell
from salle.envs.skirmish.engine.world.inventory import (
    can_be_disarmed,
    capacity,
    is_active,
    is_shield,
    kind_of,
    space_left,
)
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Effects, Form, State
from salle.envs.skirmish.terms import (
    DRAWBACKS,
    HELD_DOWN,
    MAX_CARRIED,
    NONE,
    Fate,
    Happening,
    Keyword,
    Slot,
    Terrain,
    Trigger,
)


@rule
def refresh(state: State, rules: Rules) -> None:
    """Bring everything that is derived up to date. Each step ends with this."""
    _take_stock(state, rules)
    for seat in range(rules.count.characters):
        if not within(state.board.reckoned, seat):
            _work_out_gear(state, rules, seat)
        _work_out_states(state, rules, seat)
    _find_fellows(state, rules)
    look_around(state, rules)


@rule
def uncover(state: State, rules: Rules, log: Log, seat: int) -> None:
    """Concealed gear is left out of a form, which enemies can read, until a fight shows it."""
    form = state.characters[seat].form
    if form.conceals_gear:
        for item in form.items[: form.item_count]:
            if state.items[item].concealed and _counts_in_a_fight(state, rules, item):
                state.items[item].concealed = False
                tell(state, log, Happening.UNCOVER, seat, item, 0, 0)
        _work_out_gear(state, rules, seat)
        _work_out_states(state, rules, seat)


@rule
def _counts_in_a_fight(state: State, rules: Rules, item: int) -> bool:
    kind = kind_of(rules, item)
    defends = kind.covers or kind.protection != 0 or kind.exposure != 0 or kind.defence.count > 0
    enhances = (kind.enhances_basic or kind.enhances_special) and not kind.subtle
    in_a_fight = rules.triggered_by[Trigger.HITS.value] | rules.triggered_by[Trigger.IS_HIT.value]
    in_a_fight |= rules.triggered_by[Trigger.DEFEATS.value]
    in_a_fight |= rules.triggered_by[Trigger.IS_DEFEATED.value]
    reacts = kind.abilities & in_a_fight != 0
    return is_active(state, rules, item) and (defends or enhances or reacts)


@rule
def injuries_left(state: State, rules: Rules, seat: int) -> int:
    return rules.sheets[seat].max_injuries - state.characters[seat].status.injuries


@rule
def is_wet(rules: Rules, zone: int) -> bool:
    terrain = rules.zones[zone].terrain
    return terrain == Terrain.WATER or terrain == Terrain.UNDERWATER


@inline_rule
def water_penalty(state: State, rules: Rules, seat: int) -> int:
    character = state.characters[seat]
    swims = has(character.form.keywords, Keyword.SWIM)
    return rules.rulings.water_penalty * (is_wet(rules, character.status.zone) and not swims)


@rule
def knocked_penalty(state: State, rules: Rules, seat: int) -> int:
    return rules.rulings.knocked_penalty * state.characters[seat].status.knocked


@rule
def _take_stock(state: State, rules: Rules) -> None:
    board = state.board
    board.standing = board.submerged = board.strippable = board.swayed = board.sneaking = 0
    board.members[0] = board.members[1] = board.concealing = board.senseless = board.expected = 0
    for zone in range(rules.count.zones):
        state.occupants[zone] = 0
    for seat in range(rules.count.characters):
        form = state.characters[seat].form
        form.item_count = form.grabbers = 0
    for seat in range(rules.count.characters):
        status = state.characters[seat].status
        if status.fate == Fate.EXPECTED:
            board.expected |= bit(seat)
        else:
            state.occupants[status.zone] |= bit(seat)
        board.members[status.side] |= bit(seat)
        if status.fate == Fate.STANDING:
            board.standing |= bit(seat)
        if status.sway and (status.fate == Fate.STANDING or status.fate == Fate.SWAYED):
            board.swayed |= bit(seat)
        if status.sneaking:
            board.sneaking |= bit(seat)
        if rules.zones[status.zone].terrain == Terrain.UNDERWATER:
            board.submerged |= bit(seat)
        if status.holding != NONE:
            state.characters[status.holding].form.grabbers |= bit(seat)
    turned = board.members[0] ^ rules.sides[0].members
    board.reckoned &= ~(turned ^ state.result.turned)
    state.result.turned = turned
    for item in range(rules.count.items):
        placed, reckoned = state.items[item], state.reckoned[item]
        if placed.holder != NONE:
            form = state.characters[placed.holder].form
            form.items[form.item_count] = item
            form.item_count += 1
            board.concealing |= bit(placed.holder) if placed.concealed else 0
        differences = 0
        for word in range(len(placed.words)):
            differences |= placed.words[word] ^ reckoned.words[word]
        if differences:
            board.reckoned &= ~(bit(max(0, placed.holder)) | bit(max(0, reckoned.holder)))
            assign(reckoned, placed)


@rule
def _work_out_gear(state: State, rules: Rules, seat: int) -> None:
    form, sheet = state.characters[seat].form, rules.sheets[seat]
    assign(form.keywords, sheet.keywords)
    form.cover.core = form.cover.other = form.boost_count = form.ward_count = form.spent_wards = 0
    form.attacks, form.defence, form.climb, form.swim = sheet.attacks, sheet.defence, 0, 0
    form.shirt, form.heavy, form.strippable, form.boosted = NONE, False, False, 0
    form.social_defence, form.dress, form.conceals_gear = sheet.social_defence, 0, False
    form.abilities = sheet.abilities
    form.armoured = form.brandishing = form.equipped = form.has_prize = False
    for name in range(rules.count.defence_names):
        form.named_defence[name] = 0
    for trait in sheet.traits[: sheet.trait_count]:
        _take_effect(form, rules, trait, False)
    lowest_shown = _lowest_layer_shown(state, rules, seat)
    for item in form.items[: form.item_count]:
        placed, kind, depth = state.items[item], kind_of(rules, item), _depth(state, rules, item)
        form.heavy |= has(kind.keywords, Keyword.HEAVY)
        form.abilities |= kind.abilities
        if placed.concealed:
            _take_hidden_effect(state, rules, form, item)
            continue
        if placed.slot != Slot.PACK:
            _add_to_appearance(state, rules, seat, item)
        form.strippable |= can_be_disarmed(state, item)
        is_shirt = depth != NONE and placed.slot == Slot.MAIN and not placed.expended
        if is_shirt and (form.shirt == NONE or placed.layer > state.items[form.shirt].layer):
            form.shirt = item
        if is_active(state, rules, item) and (depth == NONE or depth >= lowest_shown):
            _take_effect(form, rules, rules.kind_of[item], placed.expended != 0)
            if depth != NONE:
                add(form.cover, kind.keywords)
    if lowest_shown == NONE or has(form.cover, Keyword.BODY):
        add(form.cover, sheet.body)
    for name in range(rules.count.defence_names):
        form.defence += form.named_defence[name]
    form.hands_filled = capacity(state, rules, seat, Slot.HAND) - space_left(
        state, rules, seat, Slot.HAND, NONE
    )
    assign(form.gear_keywords, form.keywords)
    assign(form.gear_cover, form.cover)
    state.board.reckoned |= bit(seat)


@rule
def _add_to_appearance(state: State, rules: Rules, seat: int, item: int) -> None:
    form, placed, kind = state.characters[seat].form, state.items[item], kind_of(rules, item)
    is_weapon = kind.weapon and not placed.expended
    form.armoured |= kind.armour
    form.brandishing |= is_weapon and placed.slot == Slot.HAND
    form.equipped |= is_weapon or kind.armour or is_shield(kind)
    form.has_prize |= rules.kind_of[item] == rules.sides[side_of(state, seat)].carry
    if kind.disguise and is_active(state, rules, item) and not placed.expended:
        form.dress = min(rules.rulings.most_disguise, form.dress + kind.disguise)


@rule
def _take_hidden_effect(state: State, rules: Rules, form: Form, item: int) -> None:
    if _counts_in_a_fight(state, rules, item):
        kind, form.conceals_gear = kind_of(rules, item), True
        form.climb, form.swim = form.climb + min(0, kind.climb), form.swim + min(0, kind.swim)
    elif is_active(state, rules, item):
        _take_effect(form, rules, rules.kind_of[item], state.items[item].expended != 0)


@rule
def _depth(state: State, rules: Rules, item: int) -> int:
    """An item's place among the defensive layers, the cloak uppermost, or NONE if it is none."""
    placed = state.items[item]
    is_layer = placed.slot == Slot.MAIN or placed.slot == Slot.CLOAK
    if placed.concealed or not (is_layer and placed.on and kind_of(rules, item).covers):
        return NONE
    return placed.layer + MAX_CARRIED * (placed.slot == Slot.CLOAK)


@rule
def _lowest_layer_shown(state: State, rules: Rules, seat: int) -> int:
    """The uppermost layer that is not Partial, or NONE if the body shows."""
    depth, form = NONE, state.characters[seat].form
    for item in form.items[: form.item_count]:
        if not has(kind_of(rules, item).keywords, Keyword.PARTIAL):
            depth = max(depth, _depth(state, rules, item))
    return depth


@inline_rule
def _take_effect(form: Form, rules: Rules, index: int, expended: bool) -> None:
    """An expended item keeps only its drawbacks."""
    kind = rules.kinds[index]
    if kind.defence.count or kind.social_defence.count:
        form.wards[form.ward_count] = index
        form.spent_wards |= bit(form.ward_count) if expended else 0
        form.ward_count += 1
    if expended:
        form.keywords.core |= kind.grants.core & DRAWBACKS
        form.defence += kind.exposure
        form.social_defence += min(0, kind.social_defence.always)
        form.climb += min(0, kind.climb)
        form.swim += min(0, kind.swim)
        return
    add(form.keywords, kind.grants)
    form.attacks |= kind.teaches
    form.defence += kind.defence.always
    form.social_defence += kind.social_defence.always
    form.climb += kind.climb
    form.swim += kind.swim
    for name in range(rules.count.defence_names):
        form.named_defence[name] = max(form.named_defence[name], kind.named_defence[name])
    if kind.enhances_basic or kind.enhances_special:
        form.boosts[form.boost_count] = index
        form.boost_count += 1
        form.boosted |= kind.boost.keywords.core


@rule
def _work_out_states(state: State, rules: Rules, seat: int) -> None:
    form, status = state.characters[seat].form, state.characters[seat].status
    keywords, legs = form.keywords, rules.sheets[seat].legs
    assign(keywords, form.gear_keywords)
    assign(form.cover, form.gear_cover)
    for index in range(rules.count.lasting):
        if state.effects[seat].lasting[index]:
            add(keywords, rules.lasting[index])
    form.free_hands = capacity(state, rules, seat, Slot.HAND) - form.hands_filled
    state.board.strippable |= bit(seat) if form.strippable else 0
    if has(keywords, Keyword.BLIND) and has(keywords, Keyword.DEAF):
        state.board.senseless |= bit(seat)
    keywords.core |= Keyword.KNOCKED.value if status.knocked else 0
    keywords.core |= Keyword.GRABBED.value if form.grabbers else 0
    keywords.core |= Keyword.GRABBING.value if status.holding != NONE else 0
    keywords.core |= Keyword.ALERT.value if status.alert else 0
    if status.lost_legs and not has(keywords, Keyword.MOUNTED | Keyword.FLY):
        keywords.core |= Keyword.INHIBITED.value if 2 * status.lost_legs >= legs else 0
        keywords.core |= Keyword.IMMOBILE.value if status.lost_legs == legs else 0
    if has(keywords, HELD_DOWN):
        keywords.core |= Keyword.IMMOBILE.value
    add(form.cover, keywords)
    if injuries_left(state, rules, seat) == 1:
        form.cover.core |= Keyword.LAST_INJURY.value


@rule
def _find_fellows(state: State, rules: Rules) -> None:
    """A sneak is in no group, whose size would give it away."""
    ungrouped, may_group = 0, state.board.standing & ~state.board.sneaking
    for seat in range(rules.count.characters):
        form = state.characters[seat].form
        form.fellows = bit(seat)
        if has(form.keywords, Keyword.TROOPER) and within(may_group, seat):
            form.outfit = _hash_outfit(state, rules, seat)
            ungrouped |= bit(seat)
    for first in range(rules.count.characters):
        if within(ungrouped, first):
            group, near = 0, ungrouped & state.occupants[state.characters[first].status.zone]
            for seat in range(first, rules.count.characters):
                if within(near, seat) and _are_identical(state, rules, first, seat):
                    group |= bit(seat)
            for seat in range(first, rules.count.characters):
                if within(group, seat):
                    state.characters[seat].form.fellows = group
            ungrouped &= ~group


@rule
def _hash_outfit(state: State, rules: Rules, seat: int) -> int:
    """The same for the same items in the same places, in any order, as far as they show."""
    total, form = np.uint64(0), state.characters[seat].form
    for item in form.items[: form.item_count]:
        placed, bits = state.items[item], np.uint64(rules.kind_of[item])
        for fact in (placed.slot, placed.layer, placed.fastened, placed.on, placed.expended):
            bits = mix(bits, fact)
        for count in state.charges[item].words[
            : len(state.charges[item].words) * rules.has_effects
        ]:
            bits = mix(bits, count)
        total += np.uint64(0) if placed.slot == Slot.PACK or placed.concealed else bits
    return int(np.int64(total >> np.uint64(1)))


@rule
def _are_identical(state: State, rules: Rules, first: int, second: int) -> bool:
    one, other = state.characters[first], state.characters[second]
    for word in range(len(one.status.words)):
        if one.status.words[word] != other.status.words[word]:
            return False
    if rules.count.abilities and not _fare_alike(state.effects[first], state.effects[second]):
        return False
    alike = one.form.outfit == other.form.outfit and one.form.grabbers == other.form.grabbers
    return alike and rules.sheets[first].pattern == rules.sheets[second].pattern


@rule
def _fare_alike(one: Effects, other: Effects) -> bool:
    """In all that lasts. Like a wound that is coming, what is of this turn parts no group."""
    alike = (one.now.bonus, one.now.devastating) == (other.now.bonus, other.now.devastating)
    for index in range(len(one.used)):
        alike &= one.used[index] == other.used[index]
    for index in range(len(one.lasting)):
        alike &= one.lasting[index] == other.lasting[index]
    return alike
