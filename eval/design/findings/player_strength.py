"""How far the findings can be trusted: how strong the player is, and what weak ones do."""

from collections.abc import Sequence

from salle.agents.agent import Agent
from salle.agents.arena import play_pairs, scores_of
from salle.agents.levels import LEVELS
from salle.agents.loading import bot_names, load
from salle.agents.neural.policy import Policy, load_level
from salle.envs.records import Array
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import screened
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.paired_games import ENOUGH_GAMES, FEWEST_GAMES, balance_of
from salle.eval.design.ablation.players import Trained
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.results import CounterScore, WeakPlay
from salle.eval.intervals import CONFIDENCE, Estimate, estimate
from salle.eval.matches.match import pairs_in, summarise
from salle.eval.matches.results import MatchTotals
from salle.training.recipes.bans import Handicap
from salle.training.recipes.fine_tune import adapt

WEAK_LEVEL = LEVELS[0]
_COUNTER_SHARE = 0.75  # of the time for exploitability; the rest is for the counter's games
_MIXED_COST = 1.25  # of a game between two agents, as against one of self-play
_MOST_PAIRS = 5000


def _pairs_for(experiments: Experiments, budget: WorkBudget, matches: int) -> int:
    """0 if there is time for only a handful."""
    experiments.learn_pace(budget)
    pairs = min(_MOST_PAIRS, int(experiments.pace.affordable(budget, matches) / 2 / _MIXED_COST))
    return pairs if 2 * pairs >= ENOUGH_GAMES else 0


def _match(
    experiments: Experiments, agents: tuple[Agent, Agent], pairs: int, seed: int, budget: WorkBudget
) -> Array:
    budget.check_time()
    budget.charge(steps=2 * pairs * experiments.pace.cost)
    return play_pairs(experiments.game, agents, pairs, seed)


def scores_in(
    experiments: Experiments,
    pairings: Sequence[tuple[Agent, Agent]],
    budget: WorkBudget,
    confidence: float = CONFIDENCE,
) -> list[Estimate]:
    """Of them all, or with too little time, of none."""
    pairs, seed = _pairs_for(experiments, budget, len(pairings)), experiments.seed_for("match")
    played = (_match(experiments, agents, pairs, seed, budget) for agents in pairings if pairs)
    return [estimate(scores_of(results).mean(axis=1), confidence) for results in played]


def against_bots(
    experiments: Experiments, games: int | None, best_bot: str, budget: WorkBudget
) -> dict[str, MatchTotals]:
    """With too little time for them all, against the best alone."""
    game, policy, bots = experiments.game, experiments.policy, bot_names(experiments.game)
    pairs = _pairs_for(experiments, budget, len(bots))
    if games:
        pairs = pairs_in(games)
    elif not pairs:
        pairs, bots = _pairs_for(experiments, budget, 1), [best_bot]
    return {
        bot: summarise(
            game, _match(experiments, (policy, load(bot, game)), pairs, experiments.seed, budget)
        )
        for bot in bots
        if pairs
    }


def exploitability(experiments: Experiments, budget: WorkBudget) -> CounterScore | None:
    """The score of a counter that starts as the player and is trained against it."""
    experiments.learn_pace(budget)
    if experiments.pace.affordable(budget) * (1 - _COUNTER_SHARE) < 4 * FEWEST_GAMES:
        return None
    training, seed = budget.part(_COUNTER_SHARE), experiments.seed_for("counter")
    start, rules = experiments.policy.network, [Handicap(experiments.game)]
    run = adapt(
        start,
        rules,
        training.for_training(),
        seed,
        opponent=experiments.policy,
        device=experiments.device,
    )
    training.charge(steps=run.steps)
    counter = Policy("counter", experiments.game, run.network)
    scores = scores_in(experiments, [(counter, experiments.policy)], budget.part(1))
    return {**scores[0], "steps": run.steps} if scores else None


def among_weak_players(
    experiments: Experiments, tactics: Sequence[Candidate], budget: WorkBudget
) -> WeakPlay | None:
    """The same bans for the weakest level, which does not adapt."""
    if experiments.pace.affordable(budget, 2 * len(tactics) + 1) < ENOUGH_GAMES:
        return None
    weak = load_level(WEAK_LEVEL, experiments.game)
    tactics = [each for each in tactics if each.prepare(experiments.game)]
    effects, _, free = experiments.effects(
        tactics, Trained(weak.network), experiments.seed_for("weak"), budget
    )
    return {
        "effects": {key: screened(each, len(effects)) for key, each in effects.items()},
        "balance": {
            name: estimate(each) for name, each in balance_of(free).items() if name != "length"
        },
    }
