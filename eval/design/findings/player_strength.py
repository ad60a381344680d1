"""How far the findings can be trusted: how strong the player is, and what weak ones do."""

from collections.abc import Sequence

from salle.agents.agent import Agent
from salle.agents.arena import play_pairs, scores_of
from salle.agents.levels import LEVELS
from salle.agents.loading import bot_names, load
from salle.agents.neural.policy import Policy, load_level
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import screened
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.paired_games import FEWEST_GAMES, balance_of
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.results import CounterScore, WeakPlay
from salle.eval.design.results import PlayerScores
from salle.eval.design.self_play import self_play
from salle.eval.intervals import Estimate, estimate
from salle.eval.matches.match import pairs_in, summarise
from salle.training.recipes.bans import Handicap
from salle.training.recipes.fine_tune import adapt

WEAK_LEVEL = LEVELS[0]
_COUNTER_SHARE = 0.75  # of the time for exploitability; the rest is for the counter's games
_MIXED_COST = 1.25  # of a game between two agents, as against one of self-play
_FEWEST_PAIRS, _MOST_PAIRS = 5, 5000


def _pairs_for(experiments: Experiments, budget: WorkBudget, matches: int) -> int:
    pairs = int(experiments.pace.affordable(budget, matches) / 2 / _MIXED_COST)
    pairs = min(_MOST_PAIRS, max(_FEWEST_PAIRS, pairs))
    budget.charge(steps=2 * pairs * matches * experiments.pace.cost)
    return pairs


def scores_in(
    experiments: Experiments, pairings: Sequence[tuple[Agent, Agent]], budget: WorkBudget
) -> list[Estimate]:
    pairs, seed = _pairs_for(experiments, budget, len(pairings)), experiments.seed_for("match")
    played = (play_pairs(experiments.game, agents, pairs, seed) for agents in pairings)
    return [estimate(scores_of(results).mean(axis=1)) for results in played]


def against_bots(experiments: Experiments, games: int | None, budget: WorkBudget) -> PlayerScores:
    game, policy, bots = experiments.game, experiments.policy, bot_names(experiments.game)
    pairs = pairs_in(games) if games else _pairs_for(experiments, budget, len(bots) + 1)
    scores = {
        bot: summarise(game, play_pairs(game, (policy, load(bot, game)), pairs, experiments.seed))
        for bot in bots
    }
    return {"scores": scores, "self_play": self_play(game, policy, pairs, experiments.seed)}


def exploitability(experiments: Experiments, budget: WorkBudget) -> CounterScore | None:
    """The score of a counter that starts as the player and is trained against it."""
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
    [score] = scores_in(experiments, [(counter, experiments.policy)], budget.part(1))
    return {**score, "steps": run.steps}


def among_weak_players(
    experiments: Experiments, tactics: Sequence[Candidate], budget: WorkBudget
) -> WeakPlay | None:
    """The same bans for the weakest level, which does not adapt."""
    if not experiments.has_time_for(len(tactics), budget):
        return None
    weak = load_level(WEAK_LEVEL, experiments.game)
    tactics = [each for each in tactics if each.prepare(experiments.game)]
    effects, _, free = experiments.effects(
        tactics, weak.network, experiments.seed_for("weak"), budget
    )
    return {
        "effects": {key: screened(each, len(effects)) for key, each in effects.items()},
        "balance": {
            name: estimate(each) for name, each in balance_of(free).items() if name != "length"
        },
    }
