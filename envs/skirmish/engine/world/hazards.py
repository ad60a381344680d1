"""Attacks that nobody makes: falls, drowning and hazards. Also sinking, gliding and breath."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import Keywords, has, lowest, meet, plus, union, within
from salle.envs.skirmish.engine.combat.attack_profile import (
    bonus_against,
    cover_of,
    defence_against,
)
from salle.envs.skirmish.engine.combat.wounds import wound
from salle.envs.skirmish.engine.derived_stats import is_wet, uncover
from salle.envs.skirmish.engine.dice import chances, d20
from salle.envs.skirmish.engine.fortune import surprise_of, tally_injuries
from salle.envs.skirmish.engine.sight import relocate, tell, tell_travel
from salle.envs.skirmish.rules_record import Boost, Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    AIRBORNE,
    HELD_DOWN,
    NONE,
    Fate,
    Happening,
    Keyword,
    Stream,
    Terrain,
)


@rule
def _imperil(
    state: State,
    rules: Rules,
    log: Log,
    victim: int,
    peril: Boost,
    keywords: Keywords,
    bonus: int,
    devastating: int,
) -> None:
    character = state.characters[victim]
    character.moment.imperilled = True
    uncover(state, rules, log, victim)
    bonus += bonus_against(peril.bonuses, cover_of(state, rules, victim, NONE))
    defence = defence_against(state, rules, victim, keywords)
    die = d20(state, Stream.PERIL, victim)
    tell(state, log, Happening.ROLL, victim, die, bonus, defence)
    injuries = 0 if has(keywords, Keyword.UNDAMAGING) else 1 + peril.devastating + devastating
    tally_injuries(state, rules, victim, injuries, surprise_of(die, bonus, defence))
    if die + bonus >= defence:
        character.flux.knocked |= has(keywords, Keyword.KNOCK)
        if not has(keywords, Keyword.UNDAMAGING):
            is_helpless = character.status.unready != 0
            wound(state, rules, log, victim, injuries, keywords.core, is_helpless)


@rule
def meet_hazards(
    state: State, rules: Rules, log: Log, seat: int, action: Keywords, helpless: bool
) -> None:
    """The hazards of its zone that an action's keywords trigger, or all for one flung into it."""
    status = state.characters[seat].status
    hazards = rules.zones[status.zone].hazards if status.fate == Fate.STANDING else 0
    for index in range(rules.count.hazards):
        hazard = rules.hazards[index]
        if within(hazards, index) and (helpless or meet(hazard.trigger, action)):
            keywords = plus(hazard.boost.keywords, 0)
            if not (has(keywords, Keyword.BREATHED) and _hold_breath(state, log, seat)):
                tell(state, log, Happening.HAZARD, seat, index, 0, 0)
                _imperil(state, rules, log, seat, hazard.boost, keywords, 0, 0)


@rule
def fling_into_hazards(state: State, rules: Rules, log: Log, seat: int) -> None:
    meet_hazards(state, rules, log, seat, plus(state.characters[seat].form.keywords, 0), True)


@rule
def hazard_odds(
    state: State, rules: Rules, seat: int, zone: int, action: Keywords, helpless: bool
) -> int:
    """The faces of the die on which the likeliest of a zone's triggered hazards hits."""
    odds = 0
    for index in range(rules.count.hazards):
        hazard = rules.hazards[index]
        if within(rules.zones[zone].hazards, index) and (helpless or meet(hazard.trigger, action)):
            bonus = bonus_against(hazard.boost.bonuses, cover_of(state, rules, seat, NONE))
            defence = defence_against(state, rules, seat, plus(hazard.boost.keywords, 0))
            odds = max(odds, chances(bonus, defence))
    return odds


@rule
def stays_aloft(state: State, seat: int, ability: int) -> bool:
    """Whether a character can use Fly or Glide, whichever is asked about."""
    character = state.characters[seat]
    keywords = character.form.keywords
    is_able = character.status.fate == Fate.STANDING and not has(keywords, HELD_DOWN)
    return is_able and has(keywords, ability)


@rule
def is_unsupported(state: State, rules: Rules, seat: int) -> bool:
    character = state.characters[seat]
    clings = character.status.clinging and not has(character.form.keywords, HELD_DOWN)
    in_air = rules.zones[character.status.zone].terrain == Terrain.AIR
    return in_air and not clings and not stays_aloft(state, seat, Keyword.FLY)


@rule
def ground_under(rules: Rules, zone: int) -> tuple[int, int]:
    """Where a fall from a zone ends, and how many zones down that is."""
    height = 0
    while rules.zones[zone].terrain == Terrain.AIR:
        zone, height = rules.zones[zone].below, height + 1
    return zone, height


@rule
def is_sinking(state: State, rules: Rules, seat: int) -> bool:
    character = state.characters[seat]
    zone = character.status.zone
    return character.form.heavy and is_wet(rules, zone) and rules.zones[zone].below != NONE


@rule
def descend(state: State, rules: Rules, log: Log, seat: int) -> bool:
    """Fall, glide or sink, at the start of a turn. True if the character moved."""
    character = state.characters[seat]
    zone = rules.zones[character.status.zone].below
    if character.status.fate == Fate.EXPECTED:
        return False
    if is_sinking(state, rules, seat):
        tell_travel(state, log, Happening.SINK, seat, zone, 1)
    elif not is_unsupported(state, rules, seat):
        return False
    elif stays_aloft(state, seat, Keyword.GLIDE):
        tell_travel(state, log, Happening.GLIDE, seat, zone, 1)
    else:
        zone, character.flux.falling = ground_under(rules, character.status.zone)
        tell_travel(state, log, Happening.FALL, seat, zone, character.flux.falling)
    relocate(state, rules, seat, zone)
    return True


@rule
def go_over_the_edge(state: State, rules: Rules, seat: int, origin: int) -> None:
    """Note the fall, if any, of a character that has come from `origin` without climbing."""
    character = state.characters[seat]
    zone = character.status.zone
    if rules.zones[zone].terrain != Terrain.AIR and not stays_aloft(state, seat, AIRBORNE):
        character.flux.falling = rules.zones[origin].passages[zone].height


@rule
def hit_the_ground(state: State, rules: Rules, log: Log, seat: int) -> None:
    """The attack of a fall, on the faller or on whoever its Driver attack hit."""
    character = state.characters[seat]
    height, zone = character.flux.falling, rules.zones[character.status.zone]
    victim = lowest(character.flux.drives) if character.flux.drives else seat
    character.flux.falling = 0
    is_immune = has(state.characters[victim].form.keywords, Keyword.FALL_PROOF)
    if within(state.board.standing, victim) and not is_immune:
        tell(state, log, Happening.IMPACT, victim, seat, height, 0)
        keywords, bonus = union(rules.falling.keywords, zone.surface), height + zone.landing_bonus
        _imperil(state, rules, log, victim, rules.falling, keywords, bonus, height - 1)


@rule
def can_breathe(state: State, rules: Rules, seat: int) -> bool:
    character = state.characters[seat]
    is_immune = has(character.form.keywords, Keyword.DROWN_PROOF)
    return is_immune or not rules.zones[character.status.zone].airless


@rule
def breathe(state: State, rules: Rules, log: Log, seat: int) -> None:
    status = state.characters[seat].status
    status.holding_breath = False
    if can_breathe(state, rules, seat) or _hold_breath(state, log, seat):
        status.drowning_turns = 0
        return
    tell(state, log, Happening.DROWN, seat, 0, 0, 0)
    keywords = plus(rules.drowning.keywords, 0)
    _imperil(state, rules, log, seat, rules.drowning, keywords, status.drowning_turns, 0)
    status.drowning_turns += 1


@rule
def _hold_breath(state: State, log: Log, seat: int) -> bool:
    """It is paid for once a turn."""
    status = state.characters[seat].status
    if not status.holding_breath and not status.breath_spent:
        status.holding_breath, status.breath_spent = True, status.energy == 0
        status.energy = max(0, status.energy - 1)
        tell(state, log, Happening.HOLD_BREATH, seat, 0, status.energy, status.breath_spent)
    return status.holding_breath != 0
