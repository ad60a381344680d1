"""The skirmish's bots. Each rebuilds the position from its view, and plays a best action."""

from functools import partial

from salle.agents.scratch_pool import ScratchPool
from salle.agents.scripted_bot import ScriptedBot
from salle.agents.skirmish.scripted.attack_value import WORTHLESS
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.agents.skirmish.scripted.scoring import score_actions
from salle.envs.core.kernels import first_legal
from salle.envs.game import Game
from salle.envs.jit.decorators import kernel
from salle.envs.records import Array, Floats, Mask, Record
from salle.envs.skirmish.observation.decoding import read_view
from salle.envs.skirmish.observation.determinize import determinize
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.state import State

TACTICIAN = BotWeights(
    kill=1.5,
    focus=2.0,
    teamwork=1.0,
    knock=0.35,
    disarm=0.25,
    grab=0.25,
    parry=0.4,
    guard=0.45,
    shooting=1.0,
    advance=0.3,
    distance=0.0,
    duty=1.0,
    caution=1.0,
    thrift=1.0,
    stealth=1.0,
    charm=1.0,
    vigilance=1.0,
)
_BLUNT = TACTICIAN._replace(stealth=0.0, charm=0.0)
_NO_TRICKS = {"knock": 0.0, "disarm": 0.0, "grab": 0.0, "parry": 0.0, "guard": 0.0}
BOT_WEIGHTS = {
    # The most injuries now, by the shortest way, with no thought for allies or objectives.
    "greedy": _BLUNT._replace(
        **_NO_TRICKS,
        kill=0.0,
        focus=0.0,
        teamwork=0.0,
        duty=0.0,
        caution=0.0,
        thrift=0.0,
        vigilance=0.0,
    ),
    "tactician": TACTICIAN,
    # Closes in whatever it carries, and knocks down whoever is mobbed.
    "brawler": _BLUNT._replace(
        **_NO_TRICKS | {"knock": 0.6}, shooting=0.3, advance=0.6, caution=0.3
    ),
    # Grabs, throws and disarms.
    "wrestler": _BLUNT._replace(grab=0.9, disarm=0.9, knock=0.6, shooting=0.5),
    # Shoots, and slips out of a melee to shoot again.
    "archer": _BLUNT._replace(shooting=1.5, distance=2.5, advance=0.1),
    # Lets the foe come, guards its ground and parries.
    "defender": _BLUNT._replace(guard=1.0, parry=1.6, advance=0.03),
    # Keeps out of sight, steals what it wants, and strikes the Unready.
    "sneak": TACTICIAN._replace(stealth=2.5, charm=0.0),
    # Talks its way in, and wins foes over rather than wound them.
    "charmer": TACTICIAN._replace(stealth=0.0, charm=1.8),
}


class BotScratch(Record):
    """One thread's working memory."""

    seen: View
    state: State
    plan: Plan


class Skirmisher(ScriptedBot):
    thread_safe = True
    worthless = WORTHLESS
    has_absolute_scores = True

    def __init__(self, name: str, game: Game, seed: int | None, bot_weights: BotWeights):
        super().__init__(name, game, seed)
        self._bot_weights = bot_weights
        self._scratches = ScratchPool(BotScratch)

    def for_game(self, game: Game, seed: int | None = None) -> "Skirmisher":
        return Skirmisher(self.name, game, seed, self._bot_weights)

    def _score(self, observations: Floats, masks: Mask, scores: Floats) -> bool:
        with self._scratches.borrow() as scratches:
            return _weigh(
                self.game.rules, scratches, self._bot_weights, observations, masks, scores
            )


BOTS = {
    name: partial(Skirmisher, bot_weights=bot_weights) for name, bot_weights in BOT_WEIGHTS.items()
}


@kernel
def _weigh(
    rules: Array,
    scratches: Array,
    bot_weights: BotWeights,
    observations: Floats,
    masks: Mask,
    scores: Floats,
) -> bool:
    view, state, plan = scratches[0].seen, scratches[0].state, scratches[0].plan
    for row in range(len(masks)):
        if not masks[row, first_legal(masks[row])]:
            continue
        if not read_view(observations[row], rules[0], view):
            return False
        determinize(view, rules[0], state, False)
        score_actions(state, rules[0], view, bot_weights, plan, masks[row], scores[row])
    return True
