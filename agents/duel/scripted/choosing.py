"""From a view and a mask to the action that a scripted bot plays."""

import numpy as np

from salle.agents.duel.scripted.pair_table import Outlook, Style
from salle.agents.duel.scripted.scoring import score_tactically
from salle.agents.duel.scripted.scratch import Reckoning
from salle.envs.core.kernels import first_legal
from salle.envs.duel.engine.legal_actions import legal_actions
from salle.envs.duel.observation.view import see
from salle.envs.duel.state import Rules, State
from salle.envs.duel.terms import FIRST_CARD, Decision, Effect, Line, Move
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Mask

_TIED = 1e-4  # scores this close differ only by rounding


@inline_rule
def list_options(mask: Mask, mind: Reckoning) -> None:
    count = 0
    for action in range(len(mask)):
        mind.actions[count] = action
        count += mask[action] != 0
    mind.options = count


@rule
def find_options(state: State, rules: Rules, seat: int, mind: Reckoning) -> int:
    """List a seat's legal actions, and count them."""
    mask = mind.mask[: FIRST_CARD + rules.kinds]
    if legal_actions(state, rules, seat, mask) == 1:
        mind.options, mind.actions[0] = 1, first_legal(mask)
    else:
        list_options(mask, mind)
    return mind.options


@rule
def choose(
    state: State, rules: Rules, seat: int, outlook: Outlook, mind: Reckoning, luck: float
) -> int:
    """One of the options found. The state reaches the bot only through `see`."""
    best = int(mind.options)
    if outlook.style != Style.RANDOM:
        see(state, rules, seat, mind.seen)
        score_options(rules, outlook, mind)
        best = keep_best_options(mind)
    return int(mind.actions[int(luck * best)])


@rule
def score_options(rules: Rules, outlook: Outlook, mind: Reckoning) -> None:
    if outlook.style == Style.TACTICAL:
        for option in range(mind.options):
            mind.scores[option] = 0
        score_tactically(rules, outlook, mind)
    else:
        for option in range(mind.options):
            mind.scores[option] = _greedy_score(rules, mind, mind.actions[option])


@rule
def best_score(mind: Reckoning) -> float:
    best = -np.inf
    for option in range(mind.options):
        best = max(best, mind.scores[option])
    return best


@rule
def keep_best_options(mind: Reckoning) -> int:
    """Move the best actions to the front, in order, and count them."""
    least, count = best_score(mind) - _TIED, 0
    for option in range(mind.options):
        mind.actions[count] = mind.actions[option]
        count += mind.scores[option] >= least
    return count


@rule
def _greedy_score(rules: Rules, mind: Reckoning, action: int) -> float:
    """The highest attack and the surest guard, with no thought for the next pass."""
    if action == Move.FIRE or action == Move.RELOAD or action == Move.RE_ENGAGE:
        return 1.0
    if action < FIRST_CARD:
        return -2.0 if action == Move.PASS_INITIATIVE else 0.0
    decision, called = mind.seen.facts.decision, mind.seen.facts.foe.status.called_line
    card = rules.cards[action - FIRST_CARD]
    strength = np.inf if card.effect == Effect.DODGE else 1.0 + card.value
    if decision == Decision.DISCARD:
        return -strength
    if decision == Decision.ATTACK:
        damage = 0.0 if card.effect == Effect.DISARM else strength
        return -1.0 if card.line == Line.NONE else damage
    guards = card.effect == Effect.DODGE or (card.line == called and called != Line.NONE)
    return strength if guards else -strength
