"""The chance of the roll that a choice leads to, as the side that chooses can work it out."""

from salle.envs.skirmish.display.choices.order_preview import OrderPreview
from salle.envs.skirmish.display.choices.rehearsal import Odds, Rehearsal
from salle.envs.skirmish.terms import FIRST_ATTACK, FIRST_BARRIER, NONE, Decision, Move
from salle.envs.skirmish.verbs import is_social, is_stealthy

_AIMING = (Decision.TARGET, Decision.OFF_HAND_TARGET, Decision.PARRY, Decision.AUDIENCE)
_ARMING = (Decision.WEAPON, Decision.OFF_HAND_WEAPON, Decision.CHALLENGE_WEAPON)
_PLAINEST = (Decision.CHARGE_ATTACK, Decision.SOCIAL_ATTACK, Decision.DISARM, Decision.LANDING)
_ROLLED = (*_AIMING, *_ARMING, *_PLAINEST[:2], Decision.CONCEAL, Decision.LOOT, Decision.CHALLENGE)
_TRAVELLING = (Decision.DESTINATION, Decision.FURTHER)


def odds_of_choice(rehearsal: Rehearsal, draft: OrderPreview, action: int) -> Odds | None:
    """Where more choices come before the roll, the best that they can make it."""
    if action == Move.WAIT or draft.order["ability"] != NONE:  # an ability needs no roll
        return None
    if draft.decision == Decision.VERB:
        is_rolled = action == Move.CHARGE or is_stealthy(action) or is_social(action)
        is_rolled = is_rolled or is_attack(draft, action)
    else:
        is_rolled = draft.decision in (*_ROLLED, *_TRAVELLING)
    return _odds(rehearsal, draft, action) if is_rolled else None


def is_attack(draft: OrderPreview, action: int) -> bool:
    return action >= FIRST_ATTACK and draft.game.action_kinds[action] == "move"


def _odds(rehearsal: Rehearsal, draft: OrderPreview, action: int) -> Odds | None:
    following = draft.then(action)
    is_last = draft.decision in (*_AIMING, Decision.CHALLENGE_WEAPON)
    is_a_step = draft.decision in _TRAVELLING and draft.order["verb"] != Move.CHARGE
    if is_last or is_a_step or following.decision == Decision.NOTHING:
        while following.decision != Decision.NOTHING:
            following = following.then(action if action in following.legal else following.legal[0])
        return rehearsal.odds(following, _target(draft, action))
    found = (_odds(rehearsal, following, each) for each in _contenders(following))
    return max(filter(None, found), default=None)


def _target(draft: OrderPreview, action: int) -> int:
    kind, offset = draft.game.action_kinds[action], draft.game.rules[0]["offset"]
    if kind == "barrier":
        return FIRST_BARRIER + action - int(offset["barriers"])
    return action - int(offset["characters"]) if kind == "character" else NONE


def _contenders(draft: OrderPreview) -> list[int]:
    """Those that may be best, by the view. Among attacks, only the plainest is weighed."""
    view, kinds, offset = draft.view, draft.game.action_kinds, draft.game.rules[0]["offset"]
    legal = [action for action in draft.legal if action != Move.WAIT]
    if draft.decision in _PLAINEST:
        return legal[:1]
    if draft.decision in _AIMING:
        rows = view["characters"]
        faces = rows["social_odds"] if is_social(draft.order["verb"]) else rows["odds_now"]
        seats = [action - offset["characters"] for action in legal if kinds[action] == "character"]
        foes = [seat for seat in seats if rows["foe"][seat]]
        best = max(foes, key=lambda seat: (faces[seat], rows["here"][seat]), default=None)
        return legal[:1] if best is None else [int(best + offset["characters"])]
    if draft.decision in _ARMING:
        items = [action for action in legal if kinds[action] == "item"]
        faces = {action: view["items"]["odds"][action - offset["items"]] for action in items}
        faces |= {int(Move.UNARMED): view["facts"]["unarmed_odds"]} if Move.UNARMED in legal else {}
        return [max(faces, key=faces.__getitem__)] if faces else []
    return legal
