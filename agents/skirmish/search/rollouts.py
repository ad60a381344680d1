"""Playing a determinized skirmish on, with the tactician in every seat."""

from typing import Annotated

from salle.agents.scripted_bot import keep_the_best
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.agents.skirmish.scripted.scoring import score_actions
from salle.envs.core.chance import roll
from salle.envs.core.kernels import NOBODY, RUNNING, WAIT, first_legal, first_pending
from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Floats, Mask, Record
from salle.envs.skirmish.engine.actions.legal_actions import legal_actions
from salle.envs.skirmish.engine.flow import apply
from salle.envs.skirmish.observation.features import add_features
from salle.envs.skirmish.observation.view import MAX_MOVES, View
from salle.envs.skirmish.observation.visible_facts import look
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    MAX_BARRIERS,
    MAX_CHARACTERS,
    MAX_ITEMS,
    MAX_ZONES,
    Stream,
)

_MOST_ACTIONS = MAX_MOVES + MAX_CHARACTERS + MAX_ZONES + MAX_ITEMS + MAX_BARRIERS
_TIES = len(Stream)  # a stream of chance that the rules do not use


class RolloutScratch(Record):
    """The working memory of the bot that plays every seat of a rollout."""

    seen: View
    plan: Plan
    log: Log
    mask: Annotated[Mask, _MOST_ACTIONS]
    scores: Annotated[Floats, _MOST_ACTIONS]


@rule
def choose_for_others(
    state: State, rules: Rules, bot_weights: BotWeights, bot: RolloutScratch, seat: int
) -> None:
    """Their choices in this stage are secret, so they are the same whatever the seat does."""
    for other in range(rules.count.characters):
        while other != seat and state.pending[other]:
            apply(state, rules, bot.log, other, _choice(state, rules, bot_weights, bot, other))


@rule
def play_until(
    state: State, rules: Rules, bot_weights: BotWeights, bot: RolloutScratch, turn: int
) -> None:
    while state.result.ending == RUNNING and state.board.turn < turn:
        seat = first_pending(state)
        if seat == NOBODY:
            return
        apply(state, rules, bot.log, seat, _choice(state, rules, bot_weights, bot, seat))


@rule
def _choice(
    state: State, rules: Rules, bot_weights: BotWeights, bot: RolloutScratch, seat: int
) -> int:
    actions = rules.offset.barriers + rules.count.barriers
    mask, scores = bot.mask[:actions], bot.scores[:actions]
    if legal_actions(state, rules, seat, mask) <= 1:
        return first_legal(mask)
    look(state, rules, seat, bot.seen)
    add_features(state, rules, bot.seen)
    scores[:] = 0
    score_actions(state, rules, bot.seen, bot_weights, bot.plan, mask, scores)
    keep_the_best(mask, scores)
    key = (int(state.board.turn) << 32) | (seat << 16) | state.characters[seat].order.decision
    left = roll(state.chance, _TIES, key, int(scores.sum()))
    for action in range(actions):
        left -= int(scores[action])
        if left < 0:
            return action
    return WAIT
