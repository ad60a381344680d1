"""The chance of the roll that a choice leads to, as the one who chooses can work it out."""

from salle.envs.skirmish.bitsets import within
from salle.envs.skirmish.display.order_preview import OrderPreview
from salle.envs.skirmish.engine.actions.legal_social import audience_of
from salle.envs.skirmish.engine.combat.attack_profile import blow_of, odds_of
from salle.envs.skirmish.engine.social.modifiers import crowd_penalty
from salle.envs.skirmish.terms import (
    ALL_IN_RANGE,
    DIE,
    FIRST_ATTACK,
    FIRST_BARRIER,
    NONE,
    VOICE,
    Decision,
    Move,
)
from salle.envs.skirmish.verbs import is_social

_AIMING = (Decision.TARGET, Decision.OFF_HAND_TARGET, Decision.PARRY, Decision.AUDIENCE)
_ARMING = (Decision.WEAPON, Decision.OFF_HAND_WEAPON, Decision.CHALLENGE_WEAPON)
_OPENINGS = (Move.CHARGE, Move.SNEAK, Move.CONCEAL, Move.STEAL)


def odds_of_choice(draft: OrderPreview, action: int) -> float | None:
    """Where more choices come before the roll, the best that they can make it."""
    faces = _faces(draft, action)
    return None if faces is None else int(faces) / DIE


def _faces(draft: OrderPreview, action: int) -> int | None:
    view, decision, kind = draft.view, draft.decision, draft.game.action_kinds[action]
    offset = draft.game.rules[0]["offset"]
    if action == Move.WAIT or draft.order["ability"] != NONE:  # an ability needs no roll
        return None
    if decision == Decision.VERB and action == Move.HIDE:
        return int(view["facts"]["hide_odds"])
    if decision in _AIMING:
        return _faces_against(draft, action)
    if decision in _ARMING:
        following = draft.then(action)
        if following.decision in _AIMING:
            return _best(following)
        is_unarmed = action == Move.UNARMED
        odds = view["items"]["odds"][action - offset["items"]]
        return int(view["facts"]["unarmed_odds"] if is_unarmed else odds) or None
    if decision in (Decision.CONCEAL, Decision.LOOT):
        return int(view["items"]["odds"][action - offset["items"]])
    if kind == "zone" and decision != Decision.LANDING:
        zone, verb = view["zones"][action - offset["zones"]], draft.order["verb"]
        if verb == Move.CHARGE:
            return _best(draft.then(action)) if zone["foes"] else None
        if verb == Move.SNEAK:
            return int(zone["sneak_odds"])
        return int(zone["check_odds"]) if zone["check_odds"] < DIE else None
    opens = decision == Decision.VERB and (action in _OPENINGS or is_social(action))
    return _best(draft.then(action)) if opens or is_attack(draft, action) else None


def is_attack(draft: OrderPreview, action: int) -> bool:
    return action >= FIRST_ATTACK and draft.game.action_kinds[action] == "move"


def _best(draft: OrderPreview) -> int | None:
    """Among attacks only the plainest is weighed. A foe in reach comes before other targets."""
    choices = draft.legal
    if draft.decision in (Decision.CHARGE_ATTACK, Decision.SOCIAL_ATTACK):
        choices = choices[:1]
    if draft.decision in _AIMING:
        choices = [action for action in choices if _is_in_reach(draft, action)] or choices
    found = [faces for action in choices if (faces := _faces(draft, action)) is not None]
    return max(found, default=None)


def _is_in_reach(draft: OrderPreview, action: int) -> bool:
    """A Charge may also name someone who is not in that zone, but might go there."""
    if draft.game.action_kinds[action] != "character":
        return False
    seat = action - draft.game.rules[0]["offset"]["characters"]
    is_there = bool(draft.view["characters"]["odds_now"][seat] > 0)
    return is_there or int(draft.order["verb"]) != Move.CHARGE


def _faces_against(draft: OrderPreview, action: int) -> int | None:
    rules, order, kind = draft.game.rules[0], draft.order, draft.game.action_kinds[action]
    rows = draft.view["characters"]
    if kind == "character":
        row = rows[action - rules["offset"]["characters"]]
        if is_social(order["verb"]):
            return int(row["social_odds"])
        return int(row["odds"]) if row["foe"] else None
    if kind == "barrier":
        blow = blow_of(draft.state, rules, draft.seat, order.attack, order.weapon, order.verb)
        barrier = FIRST_BARRIER + action - int(rules["offset"]["barriers"])
        return odds_of(draft.state, rules, blow, barrier)
    blow = blow_of(draft.state, rules, draft.seat, order.attack, VOICE, order.verb)
    place = action - int(rules["offset"]["zones"]) if kind == "zone" else ALL_IN_RANGE
    audience = audience_of(draft.state, rules, blow, NONE, place)
    foes = [seat for seat in rows["foe"].nonzero()[0].tolist() if within(audience, seat)]
    penalty = crowd_penalty(rules, blow.targets, audience)
    return max(0, int(rows["social_odds"][foes].max(initial=0) - penalty))
