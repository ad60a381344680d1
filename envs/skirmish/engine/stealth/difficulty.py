"""What a stealth action needs on the die, against each observer."""

from typing import NamedTuple

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import Keywords, bit, has, lowest, meet, plus, union, within
from salle.envs.skirmish.engine.combat.attack_profile import bonus_against, social_defence_against
from salle.envs.skirmish.engine.derived_stats import knocked_penalty
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import light_in, watchers_of
from salle.envs.skirmish.engine.social.modifiers import social_cover
from salle.envs.skirmish.engine.world.inventory import is_worn, kind_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import DIE, MAX_ZONES, NONE, Keyword, Move, Slot


class Attempt(NamedTuple):
    """A stealth action. The character is in `zone`, and bound for `heading`, which may be it."""

    seat: int
    verb: int
    item: int
    zone: int
    heading: int
    keywords: Keywords
    bonus: int  # whoever observes


@rule
def attempt_of(
    state: State, rules: Rules, seat: int, verb: int, item: int, heading: int
) -> Attempt:
    """`item` and `heading` are NONE where the verb has none."""
    character, rulings = state.characters[seat], rules.rulings
    keywords, zone = union(rules.verbs[verb], character.form.keywords), character.status.zone + 0
    bonus = rulings.hide_bonus * (verb == Move.HIDE) + rulings.sneak_bonus * (verb == Move.SNEAK)
    if item != NONE:
        placed, kind = state.items[item], kind_of(rules, item)
        bonus += kind.conceal
        if verb == Move.CONCEAL and is_worn(placed.slot):
            keywords = plus(keywords, Keyword.DISGUISE.value)
        if verb == Move.STEAL and owner_of(state, item) != NONE:
            bonus -= rulings.steal_penalty
        is_slow = placed.slot == Slot.MAIN or (is_worn(placed.slot) and kind.dressing_turns > 1)
        bonus -= kind.dressing_turns * (verb == Move.STEAL and is_slow)
    bonus -= knocked_penalty(state, rules, seat)
    return Attempt(seat, verb, item, zone, zone if heading == NONE else heading, keywords, bonus)


@rule
def owner_of(state: State, item: int) -> int:
    """Who carries an item and could notice its loss, or NONE."""
    holder = state.items[item].holder
    is_awake = holder != NONE and within(state.board.standing | state.board.swayed, holder)
    return holder if is_awake else NONE


@rule
def observers_of(state: State, attempt: Attempt) -> Bits:
    in_sight = state.in_sight[attempt.zone] | state.in_sight[attempt.heading]
    return int(in_sight & enemies_of(state, attempt.seat) & state.board.standing)


@rule
def attentive(state: State, observers: Bits) -> Bits:
    """Those of them who are not distracted."""
    unchecked = observers
    while unchecked:
        observer, unchecked = lowest(unchecked), unchecked & (unchecked - 1)
        observers &= ~bit(observer) if state.characters[observer].moment.distracted else -1
    return observers


@rule
def inescapable(state: State, rules: Rules, seat: int, observers: Bits) -> Bits:
    """Those of them from whom a character cannot hide, whatever it rolls."""
    character = state.characters[seat]
    found = observers & character.memory.unready_towards
    if not rules.rulings.hide_in_plain_sight:
        watchers = observers & watchers_of(state, seat, character.status.zone)
        found |= watchers & state.occupants[character.status.zone]
        while watchers:
            watcher, watchers = lowest(watchers), watchers & (watchers - 1)
            found |= bit(watcher) if within(state.characters[watcher].memory.alarmed, seat) else 0
    return attentive(state, found)


@rule
def light_bonus(state: State, rules: Rules, zone: int, observer: int) -> int:
    is_blind = has(state.characters[observer].form.keywords, Keyword.BLIND)
    return 0 if is_blind else -light_in(state, rules, zone)


@rule
def skill_at(state: State, rules: Rules, attempt: Attempt, cover: Keywords) -> int:
    """The bonus of the action and of the character's traits and gear, against these keywords."""
    form, bonus = state.characters[attempt.seat].form, attempt.bonus
    for index in range(form.boost_count):
        kind = rules.kinds[form.boosts[index]]
        if kind.subtle and meet(kind.needs, attempt.keywords):
            bonus += bonus_against(kind.boost.bonuses, cover)
    return bonus


@rule
def bonus_before(state: State, rules: Rules, attempt: Attempt, observer: int) -> int:
    """All that is added to the die, at the hardest place on the way that the observer can see."""
    cover = social_cover(state, rules, observer, attempt.seat, attempt.keywords)
    ranges, worst = state.sight[state.characters[observer].status.zone], DIE + MAX_ZONES
    for zone in (attempt.zone, attempt.heading):
        if ranges[zone] != NONE:
            worst = min(worst, max(0, ranges[zone] - 1) + light_bonus(state, rules, zone, observer))
    return skill_at(state, rules, attempt, cover) + worst


@rule
def watchfulness(state: State, rules: Rules, attempt: Attempt, observer: int) -> int:
    """An observer's Social Defence. Being Alert helps only against the subject of an alarm."""
    is_wary = within(state.characters[observer].memory.alarmed, attempt.seat)
    return social_defence_against(state, rules, observer, attempt.keywords, is_wary)


@rule
def needed_against(state: State, rules: Rules, attempt: Attempt, observer: int) -> int:
    defence = watchfulness(state, rules, attempt, observer)
    return defence - bonus_before(state, rules, attempt, observer)


@rule
def hardest(state: State, rules: Rules, attempt: Attempt, observers: Bits) -> tuple[Bits, int]:
    """The best observers, who tie, and the face needed against them; 0 if there are none."""
    best, most = 0, 0
    while observers:
        observer, observers = lowest(observers), observers & (observers - 1)
        needed = needed_against(state, rules, attempt, observer)
        if not best or needed > most:
            best, most = 0, needed
        best |= bit(observer) if needed == most else 0
    return best, max(1, min(DIE + 1, most)) * (best != 0)


@rule
def is_searched_for(state: State, attempt: Attempt, observers: Bits) -> bool:
    """A roll is due each turn beside an observer who is Alert, or was ever Alert to the sneak."""
    near = observers & (state.occupants[attempt.zone] | state.occupants[attempt.heading])
    while near:
        character, near = state.characters[lowest(near)], near & (near - 1)
        is_looking = character.status.alert or within(character.memory.ever_alarmed, attempt.seat)
        if is_looking and not character.moment.distracted:
            return True
    return False
