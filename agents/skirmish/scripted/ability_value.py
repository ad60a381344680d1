"""What an ability is worth to a bot, where an injury to a foe is worth 1."""

from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import add, has, lowest
from salle.envs.skirmish.engine.abilities.readiness import Occasion, firing
from salle.envs.skirmish.engine.abilities.using import targets_for
from salle.envs.skirmish.engine.combat.attack_profile import AttackProfile, blow_of, odds_of
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import seen_by
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Effect, Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    DIE,
    NONE,
    TAKES_OUT,
    Deed,
    Keyword,
    Move,
    Trigger,
)

_USUAL_ODDS, _USUAL_HIT = 0.6, 1.8  # of an attack, and its worth if it hits
_HEALING = 0.8  # against an injury dealt
_A_USE, _WASTED, _ENERGY = 0.15, 1.1, 0.15  # costs: of a limited use, of healing nothing, a point
_LONGEST = 3  # turns that are worth planning for
_A_QUARRY = 2.0  # multiplies what befalls someone whom an objective names


@rule
def best_use(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, index: int
) -> float:
    targets, best = targets_for(state, rules, plan.seat, index), -1.0
    while targets:
        target, targets = lowest(targets), targets & (targets - 1)
        best = max(best, worth_of_firing(state, rules, view, bot_weights, plan.seat, index, target))
    return best


@rule
def worth_of_hitting(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, blow: AttackProfile, foe: int
) -> float:
    """Of all that a hit would set off, on both sides."""
    seat = blow.seat + 0
    hits = Occasion(Trigger.HITS.value, foe + 0, blow.keywords, blow.weapon + 0)
    is_hit = Occasion(Trigger.IS_HIT.value, seat, blow.keywords, NONE)
    worth = _worth_of_occasion(state, rules, view, bot_weights, seat, hits)
    return worth + _worth_of_occasion(state, rules, view, bot_weights, foe + 0, is_hit)


@rule
def _worth_of_occasion(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, owner: int, occasion: Occasion
) -> float:
    fired, worth = firing(state, rules, owner, occasion), 0.0
    while fired:
        index, fired = lowest(fired), fired & (fired - 1)
        worth += worth_of_firing(state, rules, view, bot_weights, owner, index, occasion.other)
    return worth


@rule
def worth_of_firing(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    owner: int,
    index: int,
    other: int,
) -> float:
    """To the viewer's side."""
    ability, is_ours = rules.abilities[index], view.characters[owner].own_side
    worth = (_A_USE * (ability.uses > 0) + _ENERGY * ability.energy) * (-1 if is_ours else 1)
    for effect in ability.effects[: ability.effect_count]:
        seat = other if effect.on_other else owner
        row = view.characters[seat]
        if effect.deed == Deed.DEVASTATING and ability.trigger == Trigger.HITS:
            row = view.characters[other]
            gain = -_harm(bot_weights, max(0, row.injuries_left - 1), effect.amount)
        else:
            is_busy = seat == owner and ability.trigger == Trigger.USED
            gain = _gain(state, rules, view, bot_weights, seat, effect, is_busy)
        if effect.deed == Deed.HEAL and ability.uses and ability.trigger == Trigger.USED:
            could = min(effect.amount, rules.sheets[seat].max_injuries - 1)
            gain -= _WASTED * bot_weights.thrift * max(0, could - row.status.injuries)
        gain *= _A_QUARRY if row.prize and bot_weights.duty > 0 else 1.0
        worth += gain if row.own_side else -gain
    return float(worth)


@rule
def _harm(bot_weights: BotWeights, left: int, injuries: int) -> float:
    worth = min(injuries, left) * (1 + bot_weights.focus / max(1, left))
    return float(worth + bot_weights.kill * (0 < left <= injuries))


@rule
def _gain(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    seat: int,
    effect: Effect,
    is_busy: bool,
) -> float:
    """To the one whom it falls on. If that one `is_busy`, it makes no attack in this turn."""
    row, amount = view.characters[seat], effect.amount
    left, party = row.injuries_left, view.facts.theirs if row.own_side else view.facts.mine
    is_shooting = row.bearing.shoots and party.in_sight
    engaged = 0.8 if row.enemies_near or is_shooting else 0.3 if party.in_sight else 0.0
    attacks = engaged * (effect.this_turn * (not is_busy) + effect.next_turn)
    if effect.deed == Deed.HEAL:
        healed = min(amount, row.status.injuries)
        return float(_HEALING * healed * (1 + bot_weights.focus / (left + (healed + 1) / 2)))
    if effect.deed == Deed.INJURE:
        return -_harm(
            bot_weights, left - row.bearing.afflicted, amount - min(amount, row.bearing.blocks)
        )
    if effect.deed == Deed.BLOCK:
        hits = engaged * _USUAL_ODDS * (effect.this_turn + effect.next_turn)
        needed = max(0.0, hits - row.bearing.blocks)
        return float(min(amount, needed) * (1 + bot_weights.focus / max(1, left)))
    if effect.deed == Deed.BONUS:
        return float(attacks * _USUAL_HIT * min(1 - _USUAL_ODDS, max(-_USUAL_ODDS, amount / DIE)))
    if effect.deed == Deed.DEVASTATING:
        return float(
            attacks * _USUAL_ODDS * _USUAL_HIT * min(2, max(1 - row.bearing.power, amount))
        )
    if effect.deed == Deed.ENERGY:
        room = rules.sheets[seat].max_energy - row.status.energy
        return float(_ENERGY * min(room, max(-row.status.energy, amount)))
    if effect.deed == Deed.KEYWORD:
        turns = min(_LONGEST, amount) - max(0, state.effects[seat].lasting[effect.keyword] - 1)
        return float(max(0, turns) * engaged * _worth_of_keyword(state, rules, view, seat, effect))
    here = view.zones[row.status.zone]
    wants_light = 1 if here.lurkers else -1 if view.facts.theirs.peaceful else 0
    change = min(4, max(-4, here.light + amount)) - here.light
    return float(
        0.1 * bot_weights.stealth * change * (wants_light if row.own_side else -wants_light)
    )


@rule
def _worth_of_keyword(state: State, rules: Rules, view: View, seat: int, effect: Effect) -> float:
    """For a turn. It is tried on, against the nearest enemy that the viewer sees."""
    form, keyword = state.characters[seat].form, rules.lasting[effect.keyword]
    if keyword.core & form.keywords.core or keyword.other & form.keywords.other:
        return 0.0
    worth = 0.7 * has(keyword, Keyword.OFF_HAND) + 0.3 * has(keyword, Keyword.KNOCK)
    worth -= 1.5 * has(keyword, Keyword.UNREADY) + 0.15 * has(keyword, Keyword.INHIBITED)
    worth -= 0.6 * has(keyword, Keyword.IMMOBILE | Keyword.KNOCKED)
    enemies = enemies_of(state, seat) & state.board.standing & seen_by(state, view.facts.seat)
    if not enemies:
        return worth
    enemy = lowest(enemies & state.occupants[state.characters[seat].status.zone] or enemies)
    before = form.keywords.core, form.keywords.other, form.cover.core, form.cover.other
    worth -= _threat(state, rules, seat, enemy) - _threat(state, rules, enemy, seat)
    add(form.keywords, keyword)
    add(form.cover, keyword)
    worth += _threat(state, rules, seat, enemy) - _threat(state, rules, enemy, seat)
    form.keywords.core, form.keywords.other, form.cover.core, form.cover.other = before
    return worth


@rule
def _threat(state: State, rules: Rules, seat: int, target: int) -> float:
    weapon = state.characters[seat].bearing.weapon
    blow = blow_of(state, rules, seat, BASIC_ATTACK, weapon, Move.ATTACK)
    injuries = blow.injuries + (blow.injuries > 0 and has(blow.keywords, TAKES_OUT))
    return float(_USUAL_HIT * injuries * blow.repeats * odds_of(state, rules, blow, target) / DIE)
