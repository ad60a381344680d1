"""Positions that fit a view, for a search: whether there are any, and a likely one."""

import numpy as np

from salle.agents.duel.scripted.choosing import best_score, find_options, score_options
from salle.agents.duel.scripted.pair_table import PairTable
from salle.agents.duel.scripted.scratch import Scratch
from salle.envs.core.chance import mix
from salle.envs.duel.engine.flow import ask
from salle.envs.duel.engine.piles import add
from salle.envs.duel.observation.determinize import could_be_face_down, sample
from salle.envs.duel.observation.view import SeatView, View, see, surely_discarded
from salle.envs.duel.state import Rules, State, other
from salle.envs.duel.terms import (
    FIRST_CARD,
    MAX_MEMBERS,
    NO_CARD,
    Decision,
    Desperation,
    Line,
    Range,
    Stage,
)
from salle.envs.jit.decorators import rule
from salle.envs.records import assign

_TRIES = 12
_SLIP = 0.2  # hit points: an attack that is this much worse than the best is e times less likely


@rule
def redeal(view: View, rules: Rules, seed: np.uint64, world: State) -> None:
    world.words[:] = 0
    world.chance.seed = seed
    world.lockstep = True  # so that `see` gives back the stage as it stands
    sample(view, rules, world)


@rule
def guess(
    view: View,
    rules: Rules,
    pair_table: PairTable,
    scratch: Scratch,
    seed: np.uint64,
    world: State,
    spare: State,
) -> None:
    """Redeal, favouring the hands from which a sensible foe would have laid its attack."""
    foe = view.facts.foe.status
    for attempt in range(_TRIES):
        redeal(view, rules, mix(seed, attempt), world)
        if not (foe.face_down and foe.has_initiative):
            return
        assign(spare, world)
        shortfall = _shortfall_of_the_attack(
            spare, rules, other(view.facts.seat), pair_table, scratch
        )
        luck = (mix(seed, _TRIES + attempt) >> np.uint64(11)) * 2.0**-53
        if luck < np.exp(-shortfall / _SLIP):
            return


@rule
def _shortfall_of_the_attack(
    state: State, rules: Rules, seat: int, pair_table: PairTable, scratch: Scratch
) -> float:
    """Take the attack back, and see how far it scores below the best. Replies to it stand."""
    attacker, defender = state.fighters[seat], state.fighters[other(seat)]
    laid = attacker.table
    add(attacker.hand, laid)
    attacker.table = NO_CARD
    if rules.rulings.desperate_defence == Desperation.PER_PASS:
        defender.status.desperate_spent = False
    state.board.stage = Stage.ATTACK
    ask(state, rules)
    see(state, rules, seat, scratch.seen)
    if (
        scratch.seen.facts.decision == Decision.ATTACK
        and find_options(state, rules, seat, scratch) > 1
    ):
        score_options(rules, pair_table, scratch)
        for option in range(scratch.options):
            if scratch.actions[option] == FIRST_CARD + laid:
                return float(best_score(scratch) - scratch.scores[option])
    return 0.0


@rule
def can_be_played_on(view: View, rules: Rules, world: State, echo: View) -> bool:
    """Whether the engine is safe in the positions that fit a view, which may come from a user.

    If so, `world` is one of them. The view has passed the checks of `read`.
    """
    facts, board = view.facts, view.facts.board
    if not (
        Stage.MISSILES <= board.stage <= Stage.ANSWER
        and board.stage != Stage.DEAL
        and Range.MELEE <= board.distance <= Range.LONG
        and 0 <= board.passes < rules.max_passes
        and _is_sound(facts.me, rules, facts.seat, board.stage)
        and _is_sound(facts.foe, rules, other(facts.seat), board.stage)
        and (facts.me.table != NO_CARD or not facts.me.status.face_down)
        and (facts.foe.table == NO_CARD or not facts.foe.status.face_down)
        and facts.me.status.has_initiative + facts.foe.status.has_initiative
        == (board.stage > Stage.CUT)
        and _cards_add_up(view, rules)
    ):
        return False
    redeal(view, rules, np.uint64(0), world)
    see(world, rules, facts.seat, echo)
    differences = 0
    for index in range(len(facts.words)):
        differences += facts.words[index] != echo.facts.words[index]
    return differences == 0


@rule
def _is_sound(seen: SeatView, rules: Rules, seat: int, stage: int) -> bool:
    status = seen.status
    strikes = stage == Stage.ANSWER or (stage == Stage.DEFEND and status.has_initiative != 0)
    return (
        0 <= status.fallen < rules.sheets[seat * MAX_MEMBERS].members
        and 0 <= status.has_initiative <= 1
        and 0 <= status.deduced <= status.face_down <= 1
        and min(status.wounds, status.bruises, status.fatigue_lost) >= 0
        and seen.max_hand >= 1
        and (seen.table != NO_CARD or status.face_down != 0) == strikes
        and (status.called_line != Line.NONE) == strikes
        and (seen.table == NO_CARD or rules.cards[seen.table].line == status.called_line)
        and (stage != Stage.MISSILES or seen.hand_size == 0)
    )


@rule
def _cards_add_up(view: View, rules: Rules) -> bool:
    facts, me, foe = view.facts, view.facts.me, view.facts.foe
    with_foe, in_discards = foe.hand_size + foe.status.face_down, int(facts.discards_size)
    unseen = known_fit = unseen_fit = 0
    for kind in range(rules.kinds):
        discarded = surely_discarded(view, rules, kind)
        concealed = view.hand[kind] + (me.table == kind) * me.status.face_down
        fewest = min(view.hand[kind], view.known[kind], view.my_played[kind], view.foe_played[kind])
        if min(fewest, discarded, view.exposed[kind], concealed - view.exposed[kind]) < 0:
            return False
        with_foe -= view.known[kind]
        in_discards -= discarded
        unseen += view.unseen[kind]
        if could_be_face_down(view, rules, kind):
            known_fit += view.known[kind]
            unseen_fit += view.unseen[kind]
    return (
        min(with_foe, in_discards, facts.deck_size, foe.hand_size) >= 0
        and unseen == with_foe + in_discards + facts.deck_size
        and (known_fit + unseen_fit * with_foe > 0 or not foe.status.face_down)
        and (in_discards == 0 or facts.board.stage != Stage.MISSILES)
    )
