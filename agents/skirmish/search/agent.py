"""`search` in the skirmish: try the likeliest choices in rollouts, and halve the field."""

from typing import Annotated

import numpy as np

from salle.agents.search import SearchAgent
from salle.agents.skirmish.bots import TACTICIAN
from salle.agents.skirmish.scripted.attack_value import WORTHLESS
from salle.agents.skirmish.scripted.plan import BotWeights
from salle.agents.skirmish.scripted.scoring import score_actions
from salle.agents.skirmish.search.evaluation import evaluate
from salle.agents.skirmish.search.rollouts import RolloutScratch, choose_for_others, play_until
from salle.envs.core.chance import mix
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Floats, Ints, Mask, Record, assign, zeros
from salle.envs.skirmish.engine.actions.legal_actions import legal_actions
from salle.envs.skirmish.engine.flow import apply
from salle.envs.skirmish.observation.decoding import read_view
from salle.envs.skirmish.observation.determinize import determinize, sample
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import Decision

_TURNS = 2  # played out, the present one included; with one, it dodges and never gets ahead
_ROLLOUTS_EACH = 24  # of the budget, for each candidate
_MOST_CANDIDATES = 16
_DOUBT = 0.3  # about the spread of the difference between two rollouts


class CandidateAction(Record):
    action: int
    total: float  # of its evaluations


class SearchScratch(Record):
    seen: View
    dealt: State
    trial: State
    bot: RolloutScratch
    count: int
    candidates: Annotated[
        list[CandidateAction], _MOST_CANDIDATES
    ]  # the tactician's own choice first


class Search(SearchAgent):
    default_budget = 96

    def _search(self, observations: Floats, masks: Mask, seeds: Array, actions: Ints) -> bool:
        rows = observations, masks, seeds, actions
        return _search_rows(self.game.rules, zeros(SearchScratch), TACTICIAN, self.budget, *rows)


@kernel
def _search_rows(
    rules: Array,
    scratches: Array,
    bot_weights: BotWeights,
    budget: int,
    observations: Floats,
    masks: Mask,
    seeds: Array,
    actions: Ints,
) -> bool:
    work = scratches[0]
    breadth = max(2, min(_MOST_CANDIDATES, budget // _ROLLOUTS_EACH))
    for row in range(len(masks)):
        if not read_view(observations[row], rules[0], work.seen):
            return False
        _nominate(work, rules[0], bot_weights, masks[row], breadth)
        if work.seen.facts.decision != Decision.NOTHING:
            _halve(work, rules[0], bot_weights, budget, seeds[row])
        actions[row] = work.candidates[0].action
    return True


@rule
def _nominate(
    work: SearchScratch, rules: Rules, bot_weights: BotWeights, mask: Mask, breadth: int
) -> None:
    """The actions that the tactician likes best, in order, leaving out those it calls worthless."""
    scores = work.bot.scores[: len(mask)]
    scores[:] = 0
    determinize(work.seen, rules, work.dealt, False)
    score_actions(work.dealt, rules, work.seen, bot_weights, work.bot.plan, mask, scores)
    work.count = 0
    while work.count < breadth:
        best, top = 0, -np.inf
        for action in range(len(mask)):
            if mask[action] and scores[action] > top:
                best, top = action, scores[action]
        if work.count > 0 and top <= WORTHLESS:
            return
        work.candidates[work.count].action, work.candidates[work.count].total = best, 0
        scores[best] = -np.inf
        work.count += 1


@rule
def _halve(
    work: SearchScratch, rules: Rules, bot_weights: BotWeights, budget: int, seed: np.uint64
) -> None:
    """Put the winner first. The tactician's choice stays in to the end, and must be clearly beaten.

    Every candidate meets the same deals and the same dice.
    """
    rounds_left, left, deals = 0, budget, 0
    while 1 << rounds_left < work.count:
        rounds_left += 1
    while work.count > 1:
        for _ in range(left // rounds_left // work.count):
            _try_all(work, rules, bot_weights, mix(seed, deals))
            deals, left = deals + 1, left - work.count
        rounds_left -= 1
        _sort_rivals(work)
        work.count = (work.count + 1) // 2
    first, rival = work.candidates[0], work.candidates[1]
    if deals and rival.total > first.total + _DOUBT * np.sqrt(deals):
        first.action = rival.action


@rule
def _sort_rivals(work: SearchScratch) -> None:
    for end in range(2, work.count):
        for place in range(end, 1, -1):
            ahead, behind = work.candidates[place - 1], work.candidates[place]
            if behind.total > ahead.total:
                ahead.action, behind.action = behind.action, ahead.action
                ahead.total, behind.total = behind.total, ahead.total


@rule
def _try_all(work: SearchScratch, rules: Rules, bot_weights: BotWeights, seed: np.uint64) -> None:
    facts, dealt, bot = work.seen.facts, work.dealt, work.bot
    dealt.words[:] = 0
    dealt.chance.seed = seed
    sample(work.seen, rules, dealt)
    choose_for_others(dealt, rules, bot_weights, bot, facts.seat)
    side = work.seen.characters[facts.seat].status.side
    mask = bot.mask[: rules.offset.barriers + rules.count.barriers]
    legal_actions(dealt, rules, facts.seat, mask)
    for index in range(work.count):
        if not mask[work.candidates[index].action]:
            return  # the engine trusts its actions, and the mask may be a user's
    for index in range(work.count):
        candidate = work.candidates[index]
        assign(work.trial, dealt)
        apply(work.trial, rules, bot.log, facts.seat, candidate.action)
        play_until(work.trial, rules, bot_weights, bot, facts.turn + _TURNS)
        candidate.total += evaluate(work.trial, rules, side)
