"""From a view and a mask to the action that a scripted bot plays."""

import numpy as np

from salle.agents.duel.scripted.pair_table import PairTable, Style
from salle.agents.duel.scripted.scoring import score_tactically
from salle.agents.duel.scripted.scratch import Scratch
from salle.agents.scripted_bot import TIED
from salle.envs.core.kernels import first_legal
from salle.envs.duel.engine.legal_actions import legal_actions
from salle.envs.duel.observation.view import see
from salle.envs.duel.state import Rules, State
from salle.envs.duel.terms import FIRST_CARD, Decision, Effect, Line, Move
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import Mask


@inline_rule
def list_options(mask: Mask, scratch: Scratch) -> None:
    count = 0
    for action in range(len(mask)):
        scratch.actions[count] = action
        count += mask[action] != 0
    scratch.options = count


@rule
def find_options(state: State, rules: Rules, seat: int, scratch: Scratch) -> int:
    """List a seat's legal actions, and count them."""
    mask = scratch.mask[: FIRST_CARD + rules.kinds]
    if legal_actions(state, rules, seat, mask) == 1:
        scratch.options, scratch.actions[0] = 1, first_legal(mask)
    else:
        list_options(mask, scratch)
    return scratch.options


@rule
def choose(
    state: State, rules: Rules, seat: int, pair_table: PairTable, scratch: Scratch, luck: float
) -> int:
    """One of the options found. The state reaches the bot only through `see`."""
    best = int(scratch.options)
    if pair_table.style != Style.RANDOM:
        see(state, rules, seat, scratch.seen)
        score_options(rules, pair_table, scratch)
        best = keep_best_options(scratch)
    return int(scratch.actions[int(luck * best)])


@rule
def score_options(rules: Rules, pair_table: PairTable, scratch: Scratch) -> None:
    if pair_table.style == Style.TACTICAL:
        for option in range(scratch.options):
            scratch.scores[option] = 0
        score_tactically(rules, pair_table, scratch)
    else:
        for option in range(scratch.options):
            scratch.scores[option] = _greedy_score(rules, scratch, scratch.actions[option])


@rule
def best_score(scratch: Scratch) -> float:
    best = -np.inf
    for option in range(scratch.options):
        best = max(best, scratch.scores[option])
    return best


@rule
def keep_best_options(scratch: Scratch) -> int:
    """Move the best actions to the front, in order, and count them."""
    least, count = best_score(scratch) - TIED, 0
    for option in range(scratch.options):
        scratch.actions[count] = scratch.actions[option]
        count += scratch.scores[option] >= least
    return count


@rule
def _greedy_score(rules: Rules, scratch: Scratch, action: int) -> float:
    """The highest attack and the surest guard, with no thought for the next pass."""
    if action == Move.FIRE or action == Move.RELOAD or action == Move.RE_ENGAGE:
        return 1.0
    if action < FIRST_CARD:
        return -2.0 if action == Move.PASS_INITIATIVE else -3.0 * (action == Move.FLEE)
    decision, called = scratch.seen.facts.decision, scratch.seen.facts.foe.status.called_line
    card = rules.cards[action - FIRST_CARD]
    strength = np.inf if card.effect == Effect.DODGE else 1.0 + card.value
    if decision == Decision.DISCARD:
        return -strength
    if decision == Decision.ATTACK:
        damage = 0.0 if card.effect == Effect.DISARM else strength
        return -1.0 if card.line == Line.NONE else damage
    guards = card.effect == Effect.DODGE or (card.line == called and called != Line.NONE)
    return strength if guards else -strength
