"""A fencer who redeals what it cannot see, and tries out each of its options.

The tactician plays both seats in each imagined game, which stops after a few passes and is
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
from salle.agents.duel.scripted.pair_table import Outlook, build_outlook
from salle.agents.duel.scripted.scratch import Reckoning
from salle.agents.duel.search.determinize import can_be_played_on, guess
from salle.agents.duel.search.evaluation import Appraisal, Notes, appraise, build_appraisal
from salle.agents.scratch_pool import Spares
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
# appraisal, but takes more tries to see through its luck.
_DEEPER_FROM = (200, 5_000, 50_000)
_LAST_PASSES = 6  # this near the cut-off, of which an appraisal knows nothing, games are played out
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


class Study(Record):
    """One thread's working memory."""

    seen: View
    world: State
    trial: State
    race: Race
    notes: Notes
    mind: Reckoning
    log: Log


class Search(SearchAgent):
    """Most decisions are clear long before the budget is spent."""

    default_budget = 2000

    def __init__(self, name: str, game: Game, seed: int | None = None, budget: int | None = None):
        super().__init__(name, game, seed, budget)
        self._outlook = build_outlook(game.rules, TACTICIAN)
        self._appraisal = build_appraisal(game.rules[0])
        self._studies = Spares(Study)

    def _search(self, observations: Floats, masks: Mask, seeds: Array, actions: Ints) -> bool:
        fixed = self.game.rules, self._outlook, self._appraisal
        with self._studies.borrow() as studies:
            return _search_rows(*fixed, studies, self.budget, observations, masks, seeds, actions)


@kernel
def _search_rows(
    all_rules: Array,
    outlooks: Array,
    appraisals: Array,
    studies: Array,
    budget: int,
    observations: Floats,
    masks: Mask,
    seeds: Array,
    actions: Ints,
) -> bool:
    rules, study = all_rules[0], studies[0]
    mind = study.mind
    for row in range(len(masks)):
        if not read(observations[row], rules, study.seen):
            return False
        list_options(masks[row], mind)
        actions[row] = mind.actions[0]
        if mind.options > 1:
            if not _line_up(rules, outlooks[0], study, masks[row]):
                return False
            actions[row] = _race(rules, outlooks[0], appraisals[0], study, budget, seeds[row])
    return True


@rule
def _line_up(rules: Rules, outlook: Outlook, study: Study, mask: Mask) -> bool:
    """Enter the options, with a head start for those that the tactician prefers."""
    mind, race = study.mind, study.race
    if not can_be_played_on(study.seen, rules, study.world, mind.seen):
        return False
    find_options(study.world, rules, study.seen.facts.seat, mind)
    list_options(mask, mind)
    score_options(rules, outlook, mind)
    best = best_score(mind)
    race.running = mind.options
    for lane in range(race.running):
        if not mind.mask[mind.actions[lane]]:
            return False
        race.lanes[lane], race.actions[lane] = lane, mind.actions[lane]
        race.totals[lane] = _HEAD_START * max(mind.scores[lane] - best, -_WIDEST_START)
        for rival in range(race.running):
            race.squares[lane, rival] = _DOUBT
    return True


@rule
def _race(
    rules: Rules, outlook: Outlook, appraisal: Appraisal, study: Study, budget: int, seed: np.uint64
) -> int:
    race, left, deals = study.race, budget, 0
    horizon = _horizon(study.seen, rules, budget)
    while 1 < race.running <= left:
        guess(study.seen, rules, outlook, study.mind, mix(seed, deals), study.world, study.trial)
        for place in range(race.running):
            lane = race.lanes[place]
            action = race.actions[lane]
            race.latest[lane] = _try_out(rules, outlook, appraisal, study, action, horizon)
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
    """The number of passes at which imagined games stop."""
    if view.facts.passes_left <= _LAST_PASSES:
        return rules.max_passes
    horizon = view.facts.board.passes + 1
    for least in _DEEPER_FROM:
        horizon += budget >= least
    return horizon


@rule
def _try_out(
    rules: Rules, outlook: Outlook, appraisal: Appraisal, study: Study, action: int, horizon: int
) -> float:
    """The searcher's reward in one imagined game that begins with an action."""
    state, mind, searcher = study.trial, study.mind, int(study.seen.facts.seat)
    assign(state, study.world)
    seat = searcher
    while True:
        apply(state, rules, study.log, seat, action)
        if state.result.ending != RUNNING:
            return float(-state.result.reward if searcher else state.result.reward)
        seat = first_pending(state)
        is_far_enough = state.board.passes >= horizon and state.board.stage == Stage.INTUITION
        if is_far_enough and not must_discard(state, rules, seat):
            return appraise(state, rules, appraisal, study.notes, searcher)
        if find_options(state, rules, seat, mind) > 1:
            action = choose(state, rules, seat, outlook, mind, 0.0)
        else:
            action = mind.actions[0]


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
