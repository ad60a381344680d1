"""The duel's bots. Each scores the legal actions from its view, and plays one of the best."""

from functools import partial

import numpy as np

from salle.agents.agent import MixedAgent, keep_the_best
from salle.agents.duel.outlook import MAX_VALUE, Temper, build_outlook
from salle.agents.duel.tactics import score_actions
from salle.envs.compiling import kernel, rule
from salle.envs.duel.encoding import decode
from salle.envs.duel.state import Rules
from salle.envs.duel.terms import FIRST_CARD, NO_CARD, Decision, Effect, Line, Move
from salle.envs.duel.view import View
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Array, Floats, Mask, zeros

# Tuned by playing small changes against each other. A low card is worth less than nothing:
# an attacker who runs out gets a whole new hand.
TACTICIAN = Temper(
    dealt=1.0,
    taken=1.65,
    kill=7.0,
    initiative=4.7,
    disarm=9.5,
    drawn=1.1,
    ripped=0.85,
    card=-0.2,
    per_value=0.27,
    dodge=2.4,
    stop_hit=0.25,
    riposte=-0.1,
    per_amount=-0.2,
    suspicion=1.8,
    courage=0.65,
    per_health=0.78,
)
# Strikes with its best, fights for the initiative at the price of wounds, and never runs.
AGGRESSIVE = TACTICIAN._replace(dealt=4.0, taken=0.5, initiative=9.0, disarm=1.0, courage=99.0)
# Hoards its high cards for parries, cares little who attacks, and runs early.
DEFENSIVE = TACTICIAN._replace(dealt=0.5, taken=3.0, initiative=1.5, per_value=0.5, courage=0.0)


class Fencer(MixedAgent):
    """Weighs each choice by a `Temper`; without one, it is greedy."""

    def __init__(self, name: str, game: Game, seed: int | None, temper: Temper | None):
        super().__init__(name, game, seed)
        self._temper = temper
        self._outlook = build_outlook(game.rules, temper) if temper else None
        self._views = zeros(View)

    def for_game(self, game: Game, seed: int | None = None) -> "Fencer":
        return Fencer(self.name, game, seed, self._temper)

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        weights = np.zeros(masks.shape, np.float32)
        shared = self.game.rules, self._views, observations, masks, weights
        if self._temper and self._outlook is not None:
            understood = _weigh_tactically(*shared, self._outlook, self._temper)
        else:
            understood = _weigh_greedily(*shared)
        if not understood:
            raise InputError(
                f"{self.name} was given an observation that no {self.game.name} makes."
            )
        return weights


BOTS = {
    "greedy": partial(Fencer, temper=None),
    "tactician": partial(Fencer, temper=TACTICIAN),
    "aggressive": partial(Fencer, temper=AGGRESSIVE),
    "defensive": partial(Fencer, temper=DEFENSIVE),
}


@kernel
def _weigh_tactically(
    rules: Array,
    views: Array,
    observations: Floats,
    masks: Mask,
    weights: Floats,
    outlooks: Array,
    temper: Temper,
) -> bool:
    for row in range(len(masks)):
        if not _read(observations[row], rules[0], views[0]):
            return False
        score_actions(views[0], rules[0], outlooks[0], temper, masks[row], weights[row])
        keep_the_best(masks[row], weights[row])
    return True


@kernel
def _weigh_greedily(
    rules: Array, views: Array, observations: Floats, masks: Mask, weights: Floats
) -> bool:
    for row in range(len(masks)):
        if not _read(observations[row], rules[0], views[0]):
            return False
        _score_greedily(views[0], rules[0], weights[row])
        keep_the_best(masks[row], weights[row])
    return True


@rule
def _read(observation: Floats, rules: Rules, view: View) -> bool:
    """Decode, and check the fields that bots use as indices."""
    decode(observation, rules, view)
    facts = view.facts
    for seen in (facts.me, facts.foe):
        armour = seen.sheet.armour
        if not (
            NO_CARD <= seen.table < rules.kinds
            and Line.NONE <= seen.status.called_line <= Line.UPPER
            and max(armour.lower, armour.middle, armour.upper) <= MAX_VALUE
        ):
            return False
    return 0 <= facts.seat <= 1


@rule
def _score_greedily(view: View, rules: Rules, scores: Floats) -> None:
    """The highest attack and the surest guard, with no thought for the next pass."""
    decision, called = view.facts.decision, view.facts.foe.status.called_line
    scores[Move.FIRE.value] = scores[Move.RELOAD.value] = scores[Move.RE_ENGAGE.value] = 1
    scores[Move.PASS_INITIATIVE.value] = -2
    for kind in range(rules.kinds):
        card = rules.cards[kind]
        strength = np.inf if card.effect == Effect.DODGE else 1.0 + card.value
        if decision == Decision.DISCARD:
            scores[FIRST_CARD + kind] = -strength
        elif decision == Decision.ATTACK:
            damage = 0.0 if card.effect == Effect.DISARM else strength
            scores[FIRST_CARD + kind] = -1 if card.line == Line.NONE else damage
        else:
            guards = card.effect == Effect.DODGE or (card.line == called and called != Line.NONE)
            scores[FIRST_CARD + kind] = strength if guards else -strength
