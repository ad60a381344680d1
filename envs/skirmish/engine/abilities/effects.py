"""What abilities do. No effect sets off another ability."""

from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, lowest
from salle.envs.skirmish.engine.abilities.readiness import (
    Occasion,
    firing,
    place_among,
    source_of,
)
from salle.envs.skirmish.engine.sight import light_in, tell
from salle.envs.skirmish.engine.world.inventory import kind_of
from salle.envs.skirmish.rules_record import Effect, Rules
from salle.envs.skirmish.state import Boon, State
from salle.envs.skirmish.terms import (
    BRIGHTEST,
    INNATE,
    MOST_BOON,
    NONE,
    Deed,
    Fate,
    Happening,
    Keyword,
    Trigger,
)


@rule
def fire(state: State, rules: Rules, log: Log, seat: int, occasion: Occasion) -> int:
    """Set off a character's abilities. Returns the injuries that they add to the blow."""
    fired, added = firing(state, rules, seat, occasion), 0
    while fired:
        index, fired = lowest(fired), fired & (fired - 1)
        if state.characters[seat].status.energy >= rules.abilities[index].energy:
            source = source_of(state, rules, seat, index, occasion.weapon)
            added += carry_out(state, rules, log, seat, index, source, occasion.other)
    return added


@rule
def carry_out(
    state: State, rules: Rules, log: Log, seat: int, index: int, source: int, other: int
) -> int:
    ability, added = rules.abilities[index], 0
    state.characters[seat].status.energy -= ability.energy
    if source == INNATE:
        place = place_among(rules.sheets[seat].abilities, index)
        state.effects[seat].used[place] += ability.uses > 0
    else:
        place = place_among(kind_of(rules, source).abilities, index)
        state.charges[source].used[place] += ability.uses > 0
    tell(state, log, Happening.ABILITY, seat, index, 0, other)
    for effect in ability.effects[: ability.effect_count]:
        if effect.deed == Deed.DEVASTATING and ability.trigger == Trigger.HITS:
            added += effect.amount
        elif not effect.on_other or other != NONE:
            _apply(state, rules, log, other if effect.on_other else seat, effect)
    return added


@rule
def _apply(state: State, rules: Rules, log: Log, seat: int, effect: Effect) -> None:
    character, effects, amount = state.characters[seat], state.effects[seat], effect.amount
    status = character.status
    if effect.deed == Deed.HEAL:
        _heal(state, rules, log, seat, amount)
    elif effect.deed == Deed.INJURE:
        effects.afflicted = min(MOST_BOON, effects.afflicted + amount)
    elif effect.deed == Deed.ENERGY:
        status.energy = min(rules.sheets[seat].max_energy, max(0, status.energy + amount))
        tell(state, log, Happening.ENERGY, seat, 0, status.energy, 0)
    elif effect.deed == Deed.KEYWORD:
        # Unless it comes as the turn starts, the rest of this turn is not counted.
        turns = amount + effect.next_turn
        effects.lasting[effect.keyword] = max(effects.lasting[effect.keyword], turns)
        knocks = has(rules.lasting[effect.keyword], Keyword.KNOCKED) and not status.knocked
        character.flux.knocked |= knocks and status.fate == Fate.STANDING
    elif effect.deed == Deed.LIGHT:
        _light(state, rules, log, status.zone, amount, effect.next_turn != 0)
    else:
        _add(effects.now, effect.deed, amount * effect.this_turn)
        _add(effects.soon, effect.deed, amount * effect.next_turn)


@rule
def _add(boon: Boon, deed: int, amount: int) -> None:
    if deed == Deed.BLOCK:
        boon.block = min(MOST_BOON, boon.block + amount)
    elif deed == Deed.BONUS:
        boon.bonus = min(MOST_BOON, max(-MOST_BOON, boon.bonus + amount))
    else:
        boon.devastating = min(MOST_BOON, max(-MOST_BOON, boon.devastating + amount))


@rule
def _heal(state: State, rules: Rules, log: Log, seat: int, amount: int) -> None:
    """Only its own `is defeated` can reach one who has fallen, and that gets it up again."""
    status = state.characters[seat].status
    healed = min(amount, status.injuries)
    status.injuries -= healed
    status.drowned = min(status.drowned, status.injuries)
    status.social_injuries = min(status.social_injuries, status.injuries)
    rises = Fate.STANDING < status.fate <= Fate.DYING
    if rises:
        status.fate = Fate.STANDING
    tell(state, log, Happening.HEAL, seat, rises, healed, status.injuries)


@rule
def _light(state: State, rules: Rules, log: Log, zone: int, amount: int, lasts: bool) -> None:
    """Everyone learns of it, since it bears on the odds of stealth from far away."""
    lighting, usual = state.lighting[zone], rules.zones[zone].light
    if lasts:
        lit = usual + lighting.lasting + amount
        lighting.lasting = min(BRIGHTEST, max(-BRIGHTEST, lit)) - usual
    else:
        lighting.passing = min(MOST_BOON, max(-MOST_BOON, lighting.passing + amount))
    emit(log, Happening.LIGHT, NONE, zone, light_in(state, rules, zone), 0)
