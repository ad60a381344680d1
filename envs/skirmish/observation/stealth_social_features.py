"""The features for stealth and social attacks: their odds, by what the viewer knows."""

from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.actions.legal_social import bystanders_of, hearers_of
from salle.envs.skirmish.engine.combat.attack_profile import blow_of, odds_of
from salle.envs.skirmish.engine.sight import seen_by, watchers_of
from salle.envs.skirmish.engine.stealth.difficulty import (
    attempt_of,
    attentive,
    hardest,
    inescapable,
    is_searched_for,
    observers_of,
    owner_of,
)
from salle.envs.skirmish.engine.stealth.theft import can_conceal, can_steal
from salle.envs.skirmish.observation.unseen_observers import needed_by_memory
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import DIE, NONE, VOICE, Decision, Move
from salle.envs.skirmish.verbs import is_sleight, is_social


@rule
def weigh_intrigue(state: State, rules: Rules, view: View) -> None:
    """Each is worked out only for the choices that it bears on."""
    seat, decision = view.facts.seat, view.facts.decision
    order = state.characters[seat].order
    if decision == Decision.VERB:
        view.facts.hide_odds = stealth_odds(state, rules, seat, Move.HIDE, NONE, NONE)
    elif decision == Decision.DESTINATION and order.verb == Move.SNEAK:
        for zone in range(rules.count.zones):
            if within(rules.zones[state.characters[seat].status.zone].neighbours, zone):
                view.zones[zone].sneak_odds = stealth_odds(
                    state, rules, seat, Move.SNEAK, NONE, zone
                )
    elif decision == Decision.CONCEAL or decision == Decision.LOOT:
        for item in range(rules.count.items):
            if (
                can_conceal(state, rules, seat, item)
                if order.verb == Move.CONCEAL
                else can_steal(state, rules, seat, item)
            ):
                view.items[item].odds = stealth_odds(state, rules, seat, order.verb, item, NONE)
    if decision == Decision.VERB or is_social(order.verb):
        _weigh_appeal(state, rules, view)


@rule
def stealth_odds(state: State, rules: Rules, seat: int, verb: int, item: int, heading: int) -> int:
    """The faces that succeed against the best known observer. All do if no roll is due."""
    attempt, character = attempt_of(state, rules, seat, verb, item, heading), state.characters[seat]
    observers = observers_of(state, attempt) & seen_by(state, seat)
    if verb == Move.STEAL and owner_of(state, item) != NONE:
        observers |= bit(owner_of(state, item))
    if not is_sleight(verb) and inescapable(state, rules, seat, observers):
        return 0
    observers = attentive(state, observers)
    needed, stealth = hardest(state, rules, attempt, observers)[1], character.stealth
    if verb == Move.SNEAK:
        needed = max(needed, needed_by_memory(state, rules, attempt))
    if needed <= stealth.beaten_as_known and not is_searched_for(state, attempt, observers):
        is_unseen = observers & watchers_of(state, seat, attempt.zone) == 0
        if (stealth.verb, stealth.gear) == (verb + 0, item + 0) if is_sleight(verb) else is_unseen:
            return DIE
    return min(DIE, DIE + 1 - needed)


@rule
def _weigh_appeal(state: State, rules: Rules, view: View) -> None:
    seat, order = view.facts.seat, state.characters[view.facts.seat].order
    manner = order.verb if is_social(order.verb) else Move.DECEPTIVE.value
    attack = order.attack if order.attack != NONE else rules.persuasion
    hearers = hearers_of(state, rules, seat, attack, manner)
    if not hearers:
        return
    if view.facts.decision == Decision.AUDIENCE:
        hearers |= bystanders_of(state, rules, seat, attack, manner)
    blow = blow_of(state, rules, seat, attack, VOICE, manner)
    while hearers:
        hearer, hearers = lowest(hearers), hearers & (hearers - 1)
        row = view.characters[hearer]
        row.social_odds = odds_of(state, rules, blow, hearer)
        room = rules.sheets[hearer].max_injuries - row.status.injuries
        row.swaying_odds = row.social_odds * (blow.injuries >= room)
