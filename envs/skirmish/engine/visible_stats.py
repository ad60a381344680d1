"""How each character looks to all who see it. Worked out once before the choices of a stage."""

from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.skirmish.bitsets import has, plus, size_of, within
from salle.envs.skirmish.engine.abilities.readiness import might_of
from salle.envs.skirmish.engine.combat.attack_profile import AttackProfile, blow_of
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.world.inventory import is_active, kind_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import BASIC_ATTACK, NONE, UNARMED, Keyword, Move, Slot, Trigger


@rule
def take_bearings(state: State, rules: Rules) -> None:
    for seat in range(rules.count.characters):
        state.characters[seat].bearing.words[:] = 0
        if within(state.board.standing, seat):
            _note_states(state, seat)
            _note_gear(state, rules, seat)
            if rules.count.abilities:
                _note_abilities(state, rules, seat)


@rule
def _note_abilities(state: State, rules: Rules, seat: int) -> None:
    character, when = state.characters[seat], rules.triggered_by
    own = character.form.abilities & ~rules.sides[side_of(state, seat)].banned_abilities
    on_hit = own & (when[Trigger.HITS.value] | when[Trigger.DEFEATS.value])
    when_hit = own & (when[Trigger.IS_HIT.value] | when[Trigger.IS_DEFEATED.value])
    bearing, effects = character.bearing, state.effects[seat]
    bearing.on_hit = might_of(state, rules, seat, on_hit)
    bearing.when_hit = might_of(state, rules, seat, when_hit)
    bearing.other_might = might_of(state, rules, seat, own & ~(on_hit | when_hit))
    bearing.blocks, bearing.afflicted = effects.now.block, effects.afflicted


@rule
def _note_states(state: State, seat: int) -> None:
    character = state.characters[seat]
    bearing, form = character.bearing, character.form
    bearing.defence, bearing.free_hands = form.defence, form.free_hands
    bearing.fellows, bearing.grabbed = size_of(form.fellows) - 1, size_of(form.grabbers)
    bearing.grabbing = character.status.holding != NONE
    keywords = form.keywords
    bearing.shirt = form.shirt != NONE and not has(keywords, Keyword.TROOPER)
    bearing.inhibited = has(keywords, Keyword.INHIBITED)
    bearing.immobile = has(keywords, Keyword.IMMOBILE)
    bearing.climbs, bearing.swims = has(keywords, Keyword.CLIMB), has(keywords, Keyword.SWIM)
    bearing.jumps, bearing.flies = has(keywords, Keyword.JUMP), has(keywords, Keyword.FLY)
    bearing.glides, bearing.equipped = has(keywords, Keyword.GLIDE), form.equipped


@rule
def _note_gear(state: State, rules: Rules, seat: int) -> None:
    character, readiest = state.characters[seat], UNARMED
    bearing, form = character.bearing, character.form
    for item in form.items[: form.item_count]:
        placed, kind = state.items[item], kind_of(rules, item)
        shows = placed.slot != Slot.PACK and not placed.concealed
        bearing.heavy |= shows and has(kind.keywords, Keyword.HEAVY)
        if shows and kind.weapon and not placed.expended:
            is_ready = is_active(state, rules, item)
            readiest = item if readiest == UNARMED or (is_ready and not bearing.armed) else readiest
            bearing.armed |= is_ready
            bearing.spare_weapon |= not is_ready
    blow = blow_of(state, rules, seat, BASIC_ATTACK, readiest, Move.ATTACK)
    bearing.shoots = has(blow.keywords, Keyword.LONG_RANGE)
    bearing.weapon, bearing.power = readiest, blow.injuries * blow.repeats
    kept = character.readiest
    kept.keywords.core, kept.keywords.other = blow.keywords
    kept.boosts, kept.injuries = blow.boosts, blow.injuries
    kept.targets, kept.repeats = blow.targets, blow.repeats


@inline_rule
def readiest_blow(state: State, seat: int) -> AttackProfile:
    """Every observation needs one for each foe, so it is kept and not put together each time."""
    character = state.characters[seat]
    kept, weapon = character.readiest, character.bearing.weapon + 0
    injuries, targets, repeats = kept.injuries + 0, kept.targets + 0, kept.repeats + 0
    keywords = plus(kept.keywords, 0)
    return AttackProfile(
        seat,
        BASIC_ATTACK,
        weapon,
        False,
        keywords,
        kept.boosts,
        injuries,
        targets,
        repeats,
        0,
    )
