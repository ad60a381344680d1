"""The duel's bots. Each scores the legal actions from its view, and plays one of the best."""

from functools import partial

from salle.agents.duel.scripted.choosing import list_options, score_options
from salle.agents.duel.scripted.pair_table import (
    MAX_VALUE,
    BotWeights,
    Style,
    build_pair_table,
    plain_pair_table,
)
from salle.agents.duel.scripted.scoring import NEVER
from salle.agents.duel.scripted.scratch import Scratch
from salle.agents.scratch_pool import ScratchPool
from salle.agents.scripted_bot import ScriptedBot
from salle.envs.duel.observation.encoding import decode
from salle.envs.duel.observation.view import SeatView, View
from salle.envs.duel.state import Rules
from salle.envs.duel.terms import MAX_CARDS, MAX_MEMBERS, NO_CARD, Line
from salle.envs.game import Game
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Floats, Mask

# Tuned by playing small changes against each other. A low card is worth less than nothing:
# an attacker who runs out gets a whole new hand.
TACTICIAN = BotWeights(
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


class Fencer(ScriptedBot):
    """Weighs each choice by a `BotWeights`; without one, it is greedy."""

    thread_safe = True
    worthless = NEVER
    has_absolute_scores = False

    def __init__(self, name: str, game: Game, seed: int | None, bot_weights: BotWeights | None):
        super().__init__(name, game, seed)
        self._bot_weights = bot_weights
        self.pair_table = (
            build_pair_table(game.rules, bot_weights)
            if bot_weights
            else plain_pair_table(Style.GREEDY)
        )
        self.scratches = ScratchPool(Scratch)

    def for_game(self, game: Game, seed: int | None = None) -> "Fencer":
        return Fencer(self.name, game, seed, self._bot_weights)

    def _score(self, observations: Floats, masks: Mask, scores: Floats) -> bool:
        with self.scratches.borrow() as scratches:
            return _weigh(self.game.rules, self.pair_table, scratches, observations, masks, scores)


BOTS = {
    "greedy": partial(Fencer, bot_weights=None),
    "tactician": partial(Fencer, bot_weights=TACTICIAN),
    "aggressive": partial(Fencer, bot_weights=AGGRESSIVE),
    "defensive": partial(Fencer, bot_weights=DEFENSIVE),
}


@kernel
def _weigh(
    rules: Array,
    pair_tables: Array,
    scratches: Array,
    observations: Floats,
    masks: Mask,
    scores: Floats,
) -> bool:
    scratch = scratches[0]
    for row in range(len(masks)):
        if not read(observations[row], rules[0], scratch.seen):
            return False
        list_options(masks[row], scratch)
        score_options(rules[0], pair_tables[0], scratch)
        for option in range(scratch.options):
            scores[row, scratch.actions[option]] = scratch.scores[option]
    return True


@rule
def read(observation: Floats, rules: Rules, view: View) -> bool:
    """Decode, and check the fields that bots use as indices."""
    decode(observation, rules, view)
    fewest = unseen = 0
    for kind in range(rules.kinds):
        fewest, unseen = min(fewest, view.unseen[kind]), unseen + int(view.unseen[kind])
    facts = view.facts
    seats_fit = _fits(rules, facts.me) and _fits(rules, facts.foe)
    return seats_fit and 0 <= facts.seat <= 1 and fewest == 0 and unseen <= MAX_CARDS


@rule
def _fits(rules: Rules, seen: SeatView) -> bool:
    armour = seen.sheet.armour
    return (
        NO_CARD <= seen.table < rules.kinds
        and Line.NONE <= seen.status.called_line <= Line.UPPER
        and min(armour.lower, armour.middle, armour.upper, seen.hit_points_left) >= 0
        and max(armour.lower, armour.middle, armour.upper) <= MAX_VALUE
        and 1 <= seen.sheet.members <= MAX_MEMBERS
        and 0 <= seen.status.fallen < MAX_MEMBERS
    )
