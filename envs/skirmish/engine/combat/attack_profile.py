"""An attack as a set of keywords and bonuses, and what it needs to hit."""

from typing import NamedTuple

from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import (
    KeywordField,
    Keywords,
    bit,
    has,
    is_empty,
    meet,
    plus,
    union,
    within,
)
from salle.envs.skirmish.engine.derived_stats import knocked_penalty, water_penalty
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.engine.sight import is_unready
from salle.envs.skirmish.engine.social.modifiers import social_cover, social_modifiers
from salle.envs.skirmish.rules_record import Bonuses, Rules
from salle.envs.skirmish.state import Form, State
from salle.envs.skirmish.terms import (
    BARE_HANDS,
    FIRST_BARRIER,
    IGNORES_ALERT,
    NO_KIND,
    NONE,
    VOICE,
    WRESTLING,
    Keyword,
    Move,
)
from salle.envs.skirmish.verbs import is_social


class AttackProfile(NamedTuple):
    """A character's attack with a weapon, and all that its traits and items add."""

    seat: int
    attack: int
    weapon: int
    charging: bool
    keywords: Keywords
    boosts: Bits  # the places in `Form.boosts` that apply
    injuries: int
    targets: int
    repeats: int
    manner: int  # of a social attack, or 0


@rule
def weapon_kind(rules: Rules, weapon: int) -> int:
    kind = rules.kind_of[max(0, weapon)]
    return int(kind if weapon >= 0 else NO_KIND if weapon == VOICE else BARE_HANDS)


@inline_rule
def blow_of(
    state: State, rules: Rules, seat: int, attack: int, weapon: int, verb: int
) -> AttackProfile:
    """`verb` is the action that the attack is part of."""
    form = state.characters[seat].form
    style, arm = rules.attacks[attack].boost, rules.kinds[weapon_kind(rules, weapon)].boost
    manner = verb if is_social(verb) else 0
    base = union(union(style.keywords, arm.keywords), union(form.keywords, rules.verbs[verb]))
    base = _embodied(base, rules.sheets[seat].body)
    keywords, boosts, extra = base, 0, style.devastating + arm.devastating
    targets = max(1, style.multi_target, arm.multi_target)
    repeats = max(1, style.multi_attack, arm.multi_attack)
    for index in range(form.boost_count):
        kind = rules.kinds[form.boosts[index]]
        fits = kind.enhances_basic if rules.attacks[attack].basic else kind.enhances_special
        if (
            fits
            and (kind.subtle or not manner)
            and (is_empty(kind.needs) or meet(kind.needs, base))
        ):
            keywords, boosts = union(keywords, kind.boost.keywords), boosts | bit(index)
            extra += kind.boost.devastating
            targets = max(targets, kind.boost.multi_target)
            repeats = max(repeats, kind.boost.multi_attack)
    keywords = _embodied(keywords, rules.sheets[seat].body)
    if has(style.keywords, WRESTLING | Keyword.PARRY):
        targets = 1
    if has(style.keywords, Keyword.PARRY):
        repeats = 1
    if rules.count.abilities and not manner:
        extra = max(0, extra + state.effects[seat].now.devastating)
    injuries = 0 if has(keywords, Keyword.UNDAMAGING) else 1 + extra
    charging = verb == Move.CHARGE
    always_close = charging or has(style.keywords, WRESTLING)
    keywords = _with_its_shape(keywords, always_close, injuries, targets, repeats)
    return AttackProfile(
        seat, attack, weapon, charging, keywords, boosts, injuries, targets, repeats, manner
    )


@rule
def _embodied(keywords: Keywords, body: KeywordField) -> Keywords:
    with_body = union(keywords, body)
    return with_body if has(keywords, Keyword.BODY) else keywords


@rule
def _with_its_shape(
    keywords: Keywords, always_close: bool, injuries: int, targets: int, repeats: int
) -> Keywords:
    """Add the keywords that follow from an attack's range and numbers."""
    core = keywords.core & ~Keyword.CLOSE_RANGE.value
    if always_close or not has(keywords, Keyword.LONG_RANGE):
        core = core & ~Keyword.LONG_RANGE.value | Keyword.CLOSE_RANGE.value
    core |= Keyword.MULTI_TARGET.value if targets > 1 else Keyword.SINGLE_TARGET.value
    core |= Keyword.MULTI_ATTACK.value if repeats > 1 else 0
    core |= Keyword.DEVASTATING.value if injuries > 1 else 0
    return Keywords(core, keywords.other)


@rule
def cover_of(state: State, rules: Rules, target: int, attacker: int) -> Keywords:
    """The keywords of a character's or a barrier's defence. `attacker` is NONE for a peril."""
    if target >= FIRST_BARRIER:
        return plus(rules.barriers[target - FIRST_BARRIER].keywords, 0)
    character = state.characters[target]
    unready = character.status.unready if attacker == NONE else is_unready(state, target, attacker)
    return plus(character.form.cover, Keyword.UNREADY.value if unready else 0)


@rule
def matchups(bonuses: Bonuses, against: Keywords) -> int:
    total = 0
    for index in range(bonuses.count):
        matchup = bonuses.matchups[index]
        total += matchup.amount * (meet(matchup.against, against) != (matchup.negated != 0))
    return total


@rule
def bonus_against(bonuses: Bonuses, cover: Keywords) -> int:
    return bonuses.always + matchups(bonuses, cover)


@inline_rule
def attack_bonus(state: State, rules: Rules, blow: AttackProfile, target: int) -> int:
    """All that the attacker adds to the die, but for the numbers on each side and an off hand."""
    seat, character = blow.seat, state.characters[blow.seat]
    if blow.manner:
        cover = social_cover(state, rules, target, seat, blow.keywords)
        bonus = social_modifiers(state, rules, seat, blow.keywords, target)
    else:
        cover, bonus = cover_of(state, rules, target, seat), -water_penalty(state, rules, seat)
        bonus += state.effects[seat].now.bonus if rules.count.abilities else 0
    bonus += bonus_against(rules.attacks[blow.attack].boost.bonuses, cover)
    bonus += bonus_against(rules.kinds[weapon_kind(rules, blow.weapon)].boost.bonuses, cover)
    for index in range(character.form.boost_count):
        if within(blow.boosts, index):
            bonus += bonus_against(rules.kinds[character.form.boosts[index]].boost.bonuses, cover)
    bonus -= parry_penalty(state, rules, blow, target) + range_penalty(state, rules, blow, target)
    return bonus - knocked_penalty(state, rules, seat)


@rule
def parry_penalty(state: State, rules: Rules, blow: AttackProfile, target: int) -> int:
    if not has(blow.keywords, Keyword.PARRY):
        return 0
    parried = state.characters[target].status.parried if target < FIRST_BARRIER else 0
    return rules.rulings.parry_fatigue * max(state.characters[blow.seat].status.parries, parried)


@rule
def range_penalty(state: State, rules: Rules, blow: AttackProfile, target: int) -> int:
    if not has(blow.keywords, Keyword.LONG_RANGE):
        return 0
    return max(0, range_to(state, rules, blow.seat, target) - 1)


@rule
def range_to(state: State, rules: Rules, seat: int, target: int) -> int:
    """NONE if the target is out of sight. A barrier is as near as its nearer end."""
    ranges = state.sight[state.characters[seat].status.zone]
    if target < FIRST_BARRIER:
        return int(ranges[state.characters[target].status.zone])
    nearest = NONE
    for zone in range(rules.count.zones):
        if within(rules.barriers[target - FIRST_BARRIER].ends, zone) and ranges[zone] != NONE:
            nearest = ranges[zone] if nearest == NONE else min(nearest, ranges[zone])
    return nearest


@inline_rule
def defence_against(state: State, rules: Rules, target: int, attack: Keywords) -> int:
    if target >= FIRST_BARRIER:
        return rules.barriers[target - FIRST_BARRIER].defence
    form = state.characters[target].form
    defence = form.defence - water_penalty(state, rules, target)
    return defence + _wards_against(rules, form, attack, False)


@rule
def social_defence_against(
    state: State, rules: Rules, target: int, action: Keywords, may_be_alert: bool
) -> int:
    """`may_be_alert` is false where being Alert does not count."""
    form = state.characters[target].form
    is_alert = may_be_alert and has(form.keywords, Keyword.ALERT)
    defence = form.social_defence + rules.rulings.alert_bonus * is_alert
    return defence + _wards_against(rules, form, action, True)


@rule
def _wards_against(rules: Rules, form: Form, attack: Keywords, social: bool) -> int:
    total = 0
    for index in range(form.ward_count):
        kind = rules.kinds[form.wards[index]]
        bonuses = kind.social_defence if social else kind.defence
        for matchup in bonuses.matchups[: bonuses.count]:
            applies = meet(matchup.against, attack) != (matchup.negated != 0)
            if applies and (matchup.amount < 0 or not within(form.spent_wards, index)):
                total += matchup.amount
    return total


@inline_rule
def defence_from(state: State, rules: Rules, blow: AttackProfile, target: int) -> int:
    if blow.manner:
        may_be_alert = not has(blow.keywords, IGNORES_ALERT)
        return social_defence_against(state, rules, target, blow.keywords, may_be_alert)
    return defence_against(state, rules, target, blow.keywords)


@inline_rule
def odds_of(state: State, rules: Rules, blow: AttackProfile, target: int) -> int:
    """How many faces of the die hit."""
    defence = defence_from(state, rules, blow, target)
    return chances(attack_bonus(state, rules, blow, target), defence)
