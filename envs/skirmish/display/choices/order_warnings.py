"""What an order does that its giver may not mean."""

from collections.abc import Iterator

from salle.envs.display.presenter import listed
from salle.envs.skirmish.config.building import Names
from salle.envs.skirmish.display.choices.order_preview import OrderPreview
from salle.envs.skirmish.engine.actions.legal_social import audience_of
from salle.envs.skirmish.engine.combat.attack_profile import blow_of
from salle.envs.skirmish.terms import FIRST_BARRIER, NONE, VOICE, Decision
from salle.envs.skirmish.verbs import is_social, is_stealthy


def warning_of(before: OrderPreview, after: OrderPreview, names: Names) -> str:
    """About the choices between two drafts of one order."""
    earlier = set(_dangers(before, names))
    return " ".join(each for each in _dangers(after, names) if each not in earlier)


def _dangers(draft: OrderPreview, names: Names) -> Iterator[str]:
    order, rows, who = draft.order, draft.view["characters"], names.seats[draft.seat]
    is_decided = draft.decision not in (Decision.VERB, Decision.DROP)
    is_sneaking = rows["status"]["sneaking"][draft.seat] and not draft.view["facts"]["refund"]
    if is_decided and is_sneaking and not is_stealthy(order["verb"]):
        yield f"This brings {who} into the open."
    if order["attack"] == NONE:
        yield from _in_the_way(draft, names)
        return
    named = [*order["targets"].tolist(), int(order["off_hand_target"])]
    targets = [each for each in dict.fromkeys(named) if each != NONE]
    if is_social(order["verb"]) and order["audience"] != NONE:
        rules = draft.game.rules[0]
        blow = blow_of(draft.state, rules, draft.seat, order.attack, VOICE, order.verb)
        audience = int(audience_of(draft.state, rules, blow, NONE, order.audience))
        targets = [seat for seat in range(len(names.seats)) if audience >> seat & 1]
    if allies := [each for each in targets if each < FIRST_BARRIER and rows["own_side"][each]]:
        yield f"This strikes your own {listed([names.seats[each] for each in allies])}."
    for barrier in (each for each in targets if each >= FIRST_BARRIER):
        yield f"This strikes {names.thing(barrier)}, and not a foe."


def _in_the_way(draft: OrderPreview, names: Names) -> Iterator[str]:
    zone, view = int(draft.order["zone"]), draft.view
    if zone == NONE:
        return
    here = view["characters"]["status"]["zone"][draft.seat]
    barrier = int(draft.game.rules[0]["zones"]["passages"]["barrier"][here, zone])
    if barrier != NONE and not (view["barriers"]["broken"] | view["barriers"]["opens"])[barrier]:
        yield f"This strikes the {names.barriers[barrier]}, which is in the way."
