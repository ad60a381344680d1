"""Which abilities can fire. Nothing here changes the state, so views and bots can ask too."""

from typing import NamedTuple

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import Keywords, bit, has, lowest, meet, size_of, within
from salle.envs.skirmish.engine.combat.attack_profile import cover_of
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.world.inventory import is_active, kind_of, slot_of
from salle.envs.skirmish.rules_record import Ability, Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import INNATE, MOST_BOON, NONE, Check, Keyword, Slot, Trigger


class Occasion(NamedTuple):
    """What sets an ability off."""

    trigger: int
    other: int  # the other party, or NONE
    action: Keywords
    weapon: int  # of the owner's attack


@rule
def plainly(trigger: int, other: int) -> Occasion:
    """One that has no action."""
    return Occasion(trigger + 0, other + 0, Keywords(0, 0), NONE)


@rule
def place_among(abilities: Bits, ability: int) -> int:
    """Where its uses are counted."""
    return size_of(abilities & (bit(ability) - 1))


@rule
def times_used(state: State, rules: Rules, seat: int, ability: int, source: int) -> int:
    if source == INNATE:
        return int(state.effects[seat].used[place_among(rules.sheets[seat].abilities, ability)])
    return int(state.charges[source].used[place_among(kind_of(rules, source).abilities, ability)])


@rule
def source_of(state: State, rules: Rules, seat: int, index: int, weapon: int) -> int:
    """INNATE, or else the first item that gives an ability and has a use of it left, or NONE."""
    ability, form = rules.abilities[index], state.characters[seat].form
    uses, is_chosen = ability.uses, ability.trigger == Trigger.USED
    is_innate = within(rules.sheets[seat].abilities, index)
    if is_innate and not 0 < uses <= times_used(state, rules, seat, index, INNATE):
        return INNATE
    for item in form.items[: form.item_count]:
        placed, kind = state.items[item], kind_of(rules, item)
        slot = slot_of(state, seat, item)
        if not within(kind.abilities, index) or placed.expended or slot == NONE:
            continue
        if is_chosen:  # a potion is drunk from the hand as well as from the pocket
            works = is_active(state, rules, item) or (slot == Slot.HAND and not kind.covers)
        elif kind.weapon and ability.trigger == Trigger.HITS and weapon != NONE:
            works = item == weapon
        else:
            works = is_active(state, rules, item) and not placed.concealed
        if works and not 0 < uses <= times_used(state, rules, seat, index, item):
            return int(item)
    return NONE


@rule
def at_hand(state: State, rules: Rules, seat: int, trigger: int) -> Bits:
    """Those of a trigger that a character may have. `source_of` makes sure."""
    banned = rules.sides[side_of(state, seat)].banned_abilities
    return int(state.characters[seat].form.abilities & rules.triggered_by[trigger] & ~banned)


@rule
def firing(state: State, rules: Rules, seat: int, occasion: Occasion) -> Bits:
    fired = 0
    untried = at_hand(state, rules, seat, occasion.trigger)
    while untried:
        index, untried = lowest(untried), untried & (untried - 1)
        is_due = holds(state, rules, seat, rules.abilities[index], occasion)
        if is_due and source_of(state, rules, seat, index, occasion.weapon) != NONE:
            fired |= bit(index)
    return fired


@rule
def holds(state: State, rules: Rules, seat: int, ability: Ability, occasion: Occasion) -> bool:
    """Whether its conditions do, and its Energy can be paid."""
    status, other = state.characters[seat].status, occasion.other
    is_talk = has(occasion.action, Keyword.SOCIAL) and occasion.trigger != Trigger.TURN_ENDS
    if status.energy < ability.energy or (is_talk and not ability.subtle):
        return False
    for condition in ability.conditions[: ability.condition_count]:
        if condition.check == Check.SELF:
            is_so = meet(condition.keyword, cover_of(state, rules, seat, NONE))
        elif condition.check == Check.TARGET:
            is_so = other != NONE and meet(condition.keyword, cover_of(state, rules, other, seat))
        elif condition.check == Check.ACTION:
            is_so = meet(condition.keyword, occasion.action)
        elif condition.check == Check.INJURIES:
            is_so = status.injuries >= condition.amount
        else:
            is_so = status.zone == condition.amount
        if is_so == (condition.negated != 0):
            return False
    return True


@rule
def might_of(state: State, rules: Rules, seat: int, abilities: Bits) -> int:
    """A rough size for those of them that have uses left, as far as anyone can see."""
    might = 0
    while abilities:
        index, abilities = lowest(abilities), abilities & (abilities - 1)
        if _shows(state, rules, seat, index):
            might += rules.abilities[index].might
    return min(might, MOST_BOON)


@rule
def _shows(state: State, rules: Rules, seat: int, index: int) -> bool:
    """Whether a source of it with a use left is in plain view."""
    form, uses = state.characters[seat].form, rules.abilities[index].uses
    if source_of(state, rules, seat, index, NONE) == INNATE:
        return True
    for item in form.items[: form.item_count]:
        placed = state.items[item]
        is_plain = is_active(state, rules, item) and not (placed.concealed or placed.expended)
        gives_it = is_plain and within(kind_of(rules, item).abilities, index)
        if gives_it and not 0 < uses <= times_used(state, rules, seat, index, item):
            return True
    return False
