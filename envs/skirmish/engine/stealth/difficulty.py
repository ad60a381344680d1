"""What a stealth action needs on the die, against each observer."""

from typing import NamedTuple

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import Keywords, bit, has, lowest, meet, plus, union, within
from salle.envs.skirmish.engine.combat.attack_profile import bonus_against, social_defence_against
from salle.envs.skirmish.engine.derived_stats import knocked_penalty
from salle.envs.skirmish.engine.sides import enemies_of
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
def light_bonus(state: State, rules: Rules, zone: int, observer: int) -> int:
    is_blind = has(state.characters[observer].form.keywords, Keyword.BLIND)
    return 0 if is_blind else -rules.zones[zone].light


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
def needed_against(state: State, rules: Rules, attempt: Attempt, observer: int) -> int:
    defence = social_defence_against(state, rules, observer, attempt.keywords)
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
    """Whether an Alert observer shares the zone, which calls for a roll every turn."""
    near = observers & (state.occupants[attempt.zone] | state.occupants[attempt.heading])
    while near:
        character, near = state.characters[lowest(near)], near & (near - 1)
        if character.status.alert and not character.moment.distracted:
            return True
    return False
