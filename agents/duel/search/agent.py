"""A fencer who redeals what it cannot see, and tries out each of its options.

The tactician plays both seats in each rollout, which stops after a few passes and is
appraised. All options are tried on the same deals and luck, and those that fall behind drop out.
"""

from typing import Annotated

import numpy as np

from salle.agents.duel.bots import TACTICIAN, read
from salle.agents.duel.scripted.choosing import (
    best_score,
    choose,
    find_options,
    list_options,
    score_options,
)
from salle.agents.duel.scripted.pair_table import PairTable, build_pair_table
from salle.agents.duel.scripted.scratch import Scratch
from salle.agents.duel.search.determinize import can_be_played_on, guess
from salle.agents.duel.search.evaluation import Evaluation, Notes, build_appraisal, evaluate
from salle.agents.scratch_pool import ScratchPool
from salle.agents.search import SearchAgent
from salle.envs.core.chance import mix
from salle.envs.core.kernels import RUNNING, first_pending
from salle.envs.duel.engine.flow import apply
from salle.envs.duel.engine.legal_actions import must_discard
from salle.envs.duel.observation.view import View
from salle.envs.duel.state import Rules, State
from salle.envs.duel.terms import MAX_ACTIONS, Stage
from salle.envs.events import Log
from salle.envs.game import Game
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Floats, Ints, Mask, Record, Shorts, assign

# Games run for one pass, and one more from each of these budgets. A longer game relies less on the
# evaluation, but takes more tries to see through its luck.
_DEEPER_FROM = (200, 5_000, 50_000)
_LAST_PASSES = (
    6  # this near the cut-off, of which an evaluation knows nothing, games are played out
)
_HEAD_START = 0.7  # reward, added once, for each hit point by which the tactician prefers an option
_WIDEST_START = 1.5  # hit points
_DEALS_A_HEAT = 8
_STANDARD_ERRORS = 2.2  # behind the leader, at which an option drops out while the budget is whole
_SLIGHT = 0.07  # over the root of the budget: a gain that is not worth more tries
_DOUBT = 0.25  # added to each sum of squares, as a few deals can agree by chance


class Race(Record):
    """Arrays are by lane: an option's place among the legal actions."""

    running: int
    lanes: Annotated[Shorts, MAX_ACTIONS]  # those still running, the leader first
    actions: Annotated[Shorts, MAX_ACTIONS]
    latest: Annotated[Floats, MAX_ACTIONS]
    totals: Annotated[Floats, MAX_ACTIONS]
    squares: Annotated[Floats, MAX_ACTIONS, MAX_ACTIONS]  # of the differences between two lanes


class SearchScratch(Record):
    """One thread's working memory."""

    seen: View
    world: State
    trial: State
    race: Race
    notes: Notes
    scratch: Scratch
    log: Log


class Search(SearchAgent):
    """Most decisions are clear long before the budget is spent."""

    default_budget = 2000

    def __init__(self, name: str, game: Game, seed: int | None = None, budget: int | None = None):
        super().__init__(name, game, seed, budget)
        self._outlook = build_pair_table(game.rules, TACTICIAN)
        self._appraisal = build_appraisal(game.rules[0])
        self._studies = ScratchPool(SearchScratch)

    def _search(self, observations: Floats, masks: Mask, seeds: Array, actions: Ints) -> bool:
        fixed = self.game.rules, self._outlook, self._appraisal
        with self._studies.borrow() as works:
            return _search_rows(*fixed, works, self.budget, observations, masks, seeds, actions)


@kernel
def _search_rows(
    all_rules: Array,
    pair_tables: Array,
    evaluations: Array,
    works: Array,
    budget: int,
    observations: Floats,
    masks: Mask,
    seeds: Array,
    actions: Ints,
) -> bool:
    rules, work = all_rules[0], works[0]
    scratch = work.scratch
    for row in range(len(masks)):
        if not read(observations[row], rules, work.seen):
            return False
        list_options(masks[row], scratch)
        actions[row] = scratch.actions[0]
        if scratch.options > 1:
            if not _line_up(rules, pair_tables[0], work, masks[row]):
                return False
            actions[row] = _race(rules, pair_tables[0], evaluations[0], work, budget, seeds[row])
    return True


@rule
def _line_up(rules: Rules, pair_table: PairTable, work: SearchScratch, mask: Mask) -> bool:
    """Enter the options, with a head start for those that the tactician prefers."""
    scratch, race = work.scratch, work.race
    if not can_be_played_on(work.seen, rules, work.world, scratch.seen):
        return False
    find_options(work.world, rules, work.seen.facts.seat, scratch)
    list_options(mask, scratch)
    score_options(rules, pair_table, scratch)
    best = best_score(scratch)
    race.running = scratch.options
    for lane in range(race.running):
        if not scratch.mask[scratch.actions[lane]]:
            return False
        race.lanes[lane], race.actions[lane] = lane, scratch.actions[lane]
        race.totals[lane] = _HEAD_START * max(scratch.scores[lane] - best, -_WIDEST_START)
        for rival in range(race.running):
            race.squares[lane, rival] = _DOUBT
    return True


@rule
def _race(
    rules: Rules,
    pair_table: PairTable,
    evaluation: Evaluation,
    work: SearchScratch,
    budget: int,
    seed: np.uint64,
) -> int:
    race, left, deals = work.race, budget, 0
    horizon = _horizon(work.seen, rules, budget)
    while 1 < race.running <= left:
        guess(work.seen, rules, pair_table, work.scratch, mix(seed, deals), work.world, work.trial)
        for place in range(race.running):
            lane = race.lanes[place]
            action = race.actions[lane]
            race.latest[lane] = _try_out(rules, pair_table, evaluation, work, action, horizon)
        _tally(race)
        left -= race.running
        deals += 1
        if deals % _DEALS_A_HEAT == 0:
            # The less there is left to spend, the less evidence it takes to drop out.
            errors = _STANDARD_ERRORS * np.sqrt(left / budget)
            _drop_the_stragglers(race, errors, deals * _SLIGHT / np.sqrt(budget))
    _put_the_leader_first(race)
    return int(race.actions[race.lanes[0]])


@rule
def _horizon(view: View, rules: Rules, budget: int) -> int:
    """The number of passes at which rollouts stop."""
    if view.facts.passes_left <= _LAST_PASSES:
        return rules.max_passes
    horizon = view.facts.board.passes + 1
    for least in _DEEPER_FROM:
        horizon += budget >= least
    return horizon


@rule
def _try_out(
    rules: Rules,
    pair_table: PairTable,
    evaluation: Evaluation,
    work: SearchScratch,
    action: int,
    horizon: int,
) -> float:
    """The searcher's reward in one rollout that begins with an action."""
    state, scratch, searcher = work.trial, work.scratch, int(work.seen.facts.seat)
    assign(state, work.world)
    seat = searcher
    while True:
        apply(state, rules, work.log, seat, action)
        if state.result.ending != RUNNING:
            return float(-state.result.reward if searcher else state.result.reward)
        seat = first_pending(state)
        is_far_enough = state.board.passes >= horizon and state.board.stage == Stage.INTUITION
        if is_far_enough and not must_discard(state, rules, seat):
            return evaluate(state, rules, evaluation, work.notes, searcher)
        if find_options(state, rules, seat, scratch) > 1:
            action = choose(state, rules, seat, pair_table, scratch, 0.0)
        else:
            action = scratch.actions[0]


@rule
def _tally(race: Race) -> None:
    running = race.lanes[: race.running]
    for lane in running:
        race.totals[lane] += race.latest[lane]
        for rival in running:
            race.squares[lane, rival] += (race.latest[lane] - race.latest[rival]) ** 2


@rule
def _put_the_leader_first(race: Race) -> None:
    lanes = race.lanes
    for place in range(1, race.running):
        if race.totals[lanes[place]] > race.totals[lanes[0]]:
            lanes[0], lanes[place] = lanes[place], lanes[0]


@rule
def _drop_the_stragglers(race: Race, errors: float, slight: float) -> None:
    """Keep those that so many standard errors would put more than slightly ahead."""
    _put_the_leader_first(race)
    leader, kept = race.lanes[0], 1
    for place in range(1, race.running):
        lane = race.lanes[place]
        hope = errors * np.sqrt(race.squares[lane, leader])
        if race.totals[lane] + hope > race.totals[leader] + slight:
            race.lanes[kept] = lane
            kept += 1
    race.running = kept
