"""How a speaker's appearance and a target's nature modify a social attack."""

from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import Keywords, has, size_of, union, within
from salle.envs.skirmish.engine.derived_stats import injuries_left
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import is_unready
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import Keyword


@rule
def social_cover(state: State, rules: Rules, target: int, seat: int, action: Keywords) -> Keywords:
    """The keywords of a Social Defence, which has none from a body or from armour."""
    form, sheet = state.characters[target].form, rules.sheets[target]
    core, other = form.keywords.core | form.cover.core & Keyword.LAST_INJURY, form.keywords.other
    core |= Keyword.UNREADY.value if is_unready(state, target, seat) else 0
    if has(action, Keyword.SEDUCTIVE):
        return union(Keywords(core, other & ~sheet.gender.other), sheet.counts_as)
    return Keywords(core, other)


@rule
def social_modifiers(state: State, rules: Rules, seat: int, attack: Keywords, target: int) -> int:
    form, rulings, bonus = state.characters[seat].form, rules.rulings, 0
    if has(attack, Keyword.FRIENDLY | Keyword.SURPRISE):
        bonus += rulings.appearance_modifier * ((form.equipped == 0) - form.brandishing)
    if has(attack, Keyword.SCARY) and (not form.equipped or is_weakened(state, rules, seat)):
        bonus -= rulings.appearance_modifier
    if has(attack, Keyword.SEDUCTIVE):
        bonus -= rulings.mismatch_penalty * rules.sheets[target].mismatches[seat]
    if has(attack, Keyword.PREVENT_ALARM):
        bonus -= rulings.suspicion_penalty * (state.characters[target].status.suspicion > 0)
        bonus -= _equipped_in_sight(state, rules, seat, target)
    if has(attack, Keyword.DISGUISE):
        is_blind = has(state.characters[target].form.keywords, Keyword.BLIND)
        bonus += form.dress * (not is_blind) - rules.sheets[target].familiarity
    return int(bonus)


@rule
def crowd_penalty(rules: Rules, free: int, audience: int) -> int:
    """`free` targets, which is one but for a specialist, cost nothing."""
    return rules.rulings.crowd_penalty * max(0, size_of(audience) - free)


@rule
def is_weakened(state: State, rules: Rules, seat: int) -> bool:
    return state.characters[seat].status.injuries > 0 and injuries_left(state, rules, seat) == 1


@rule
def _equipped_in_sight(state: State, rules: Rules, seat: int, target: int) -> int:
    """Of both speaker and target, or the odds would tell of those whom the speaker cannot see."""
    board, zone, count = state.board, state.characters[target].status.zone, 0
    in_view = state.in_sight[zone] & enemies_of(state, target) & board.standing & ~board.sneaking
    in_view &= state.in_sight[state.characters[seat].status.zone]
    for enemy in range(rules.count.characters):
        count += within(in_view, enemy) and state.characters[enemy].form.equipped != 0
    return count
