"""What a Sneak must expect from foes whom its maker cannot see yet, but remembers."""

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, plus, within
from salle.envs.skirmish.engine.combat.attack_profile import bonus_against
from salle.envs.skirmish.engine.sight import light_in, seen_next, sees_zone
from salle.envs.skirmish.engine.stealth.difficulty import Attempt, skill_at
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import DIE, Fate, Keyword


@rule
def needed_by_memory(state: State, rules: Rules, attempt: Attempt) -> int:
    """The face that it needs, were they still where it last knew them; 0 if there are none."""
    character, foes = state.characters[attempt.seat], 0
    memory = character.memory
    for other in range(rules.count.characters):
        known = memory.of[other]
        if known.side != character.status.side and known.fate == Fate.STANDING:
            foes |= 0 if sees_zone(state, attempt.seat, known.zone) else bit(other)
    ring, reached, distance, most = bit(attempt.heading), 0, 0, 0
    while foes and ring and distance <= rules.rulings.sight_range:
        for other in range(rules.count.characters):
            if within(foes, other) and within(ring, memory.of[other].zone):
                needed = _needed_as_written(state, rules, attempt, other) - max(0, distance - 1)
                most = max(most, 1, needed)
        reached |= ring
        ring, distance = _beyond(rules, ring, memory.broken) & ~reached, distance + 1
    return min(DIE + 1, most)


@rule
def _beyond(rules: Rules, zones: Bits, broken: Bits) -> Bits:
    found = 0
    while zones:
        found, zones = found | seen_next(rules, lowest(zones), broken), zones & (zones - 1)
    return found


@rule
def _needed_as_written(state: State, rules: Rules, attempt: Attempt, observer: int) -> int:
    """From the observer's sheet alone, since how it stands now is hidden."""
    sheet = rules.sheets[observer]
    defence = sheet.social_defence + rules.rulings.alert_bonus * sheet.start.alert
    for trait in sheet.traits[: sheet.trait_count]:
        defence += bonus_against(rules.kinds[trait].social_defence, attempt.keywords)
    light = 0 if has(sheet.keywords, Keyword.BLIND) else light_in(state, rules, attempt.heading)
    return int(defence + light - skill_at(state, rules, attempt, plus(sheet.keywords, 0)))
