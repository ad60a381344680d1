"""Where the items that a view does not show may be."""

from salle.envs.jit.decorators import rule
from salle.envs.records import assign
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.stealth.theft import can_stay_concealed
from salle.envs.skirmish.engine.world.inventory import has_room, is_worn, put
from salle.envs.skirmish.observation.view import CharacterRow, View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Item, State
from salle.envs.skirmish.terms import MAX_CARRIED, NONE, Fate, Intent, Slot, Terrain


@rule
def determinize_item(view: View, rules: Rules, state: State, item: int) -> bool:
    """An unseen item is where it started if that is hidden. If not it is missing, and False."""
    placed = state.items[item]
    if view.items[item].seen:
        assign(placed, view.items[item].placed)
        placed.intent = Intent.KEEP
        return True
    if placed.holder == NONE:
        is_hidden = not view.zones[placed.zone].seen
    else:
        holder = view.characters[placed.holder]
        is_hidden = not holder.seen or (
            placed.slot == Slot.PACK and not (holder.me or _is_searched(holder))
        )
    facts, side = view.facts, side_of(state, view.facts.seat)
    is_hidden &= not (facts.mine.prize_moved and item == rules.sides[side].prize)
    is_hidden &= not (facts.theirs.prize_moved and item == rules.sides[1 - side].prize)
    if not is_hidden:
        put(state, NONE, item, NONE)
        placed.zone, placed.concealed = 0, True  # on the ground, this shows to nobody
    return is_hidden


@rule
def _is_missing(placed: Item) -> bool:
    return placed.holder == NONE and placed.concealed != 0


@rule
def _is_searched(row: CharacterRow) -> bool:
    return row.here != 0 and row.status.fate != Fate.STANDING


@rule
def place_missing_items(view: View, rules: Rules, state: State) -> None:
    """On its first holder; else a prize on a seeker; else out of sight; else on anyone."""
    for item in range(rules.count.items):
        placed, start = state.items[item], rules.items[item]
        if not _is_missing(placed):
            continue
        if start.holder != NONE and _conceal_on(view, rules, state, start.holder, item):
            continue
        for seat in range(rules.count.characters):
            if placed.holder == NONE and rules.sides[side_of(state, seat)].prize == item:
                _conceal_on(view, rules, state, seat, item)
        for zone in range(rules.count.zones):
            is_ground = rules.zones[zone].terrain != Terrain.AIR
            if _is_missing(placed) and is_ground and not view.zones[zone].seen:
                placed.zone, placed.concealed = zone, False
        for seat in range(rules.count.characters):
            if _is_missing(placed):
                _conceal_on(view, rules, state, seat, item)
    refresh(state, rules)


@rule
def _conceal_on(view: View, rules: Rules, state: State, seat: int, item: int) -> bool:
    """False if the viewer would see it there, or it does not fit."""
    row, form, start = view.characters[seat], state.characters[seat].form, rules.items[item]
    if (row.seen and (row.own_side or _is_searched(row))) or form.item_count == MAX_CARRIED:
        return False
    is_worn_again = start.holder == seat and is_worn(start.slot)
    slot = start.slot if is_worn_again else Slot.POCKET.value
    fits = has_room(state, rules, seat, slot, item, NONE)
    if not (fits and can_stay_concealed(state, rules, seat, item, slot)):
        return False
    put(state, seat, item, slot)
    state.items[item].concealed, state.items[item].fastened = True, start.fastened * is_worn_again
    form.items[form.item_count] = item
    form.item_count += 1
    return True
