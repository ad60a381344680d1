"""How far the findings can be trusted: how strong the player is, and what weak ones do."""

from collections.abc import Sequence
from typing import Any

from salle.agents.agent import Agent
from salle.agents.arena import play_pairs, scores_of
from salle.agents.levels import LEVELS
from salle.agents.loading import bot_names, load
from salle.agents.neural.policy import load_level
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import screened
from salle.eval.design.ablation.experiments import Lab
from salle.eval.design.ablation.paired_games import FEWEST_GAMES, balance_of
from salle.eval.design.budget import Allowance
from salle.eval.design.self_play import self_play
from salle.eval.intervals import Estimate, estimate
from salle.eval.matches.match import pairs_in, summarise
from salle.training.recipes.bans import Handicap
from salle.training.recipes.fine_tune import adapt

WEAK_LEVEL = LEVELS[0]
_COUNTER_SHARE = 0.75  # of the time for exploitability; the rest is for the counter's games
_MIXED_COST = 1.25  # of a game between two agents, as against one of self-play
_FEWEST_PAIRS, _MOST_PAIRS = 5, 5000


def _pairs_for(lab: Lab, allowance: Allowance, matches: int) -> int:
    pairs = int(lab.pace.affordable(allowance, matches) / 2 / _MIXED_COST)
    pairs = min(_MOST_PAIRS, max(_FEWEST_PAIRS, pairs))
    allowance.charge(steps=2 * pairs * matches * lab.pace.cost)
    return pairs


def scores_in(
    lab: Lab, pairings: Sequence[tuple[Agent, Agent]], allowance: Allowance
) -> list[Estimate]:
    pairs, seed = _pairs_for(lab, allowance, len(pairings)), lab.seed_for("match")
    played = (play_pairs(lab.game, agents, pairs, seed) for agents in pairings)
    return [estimate(scores_of(results).mean(axis=1)) for results in played]


def against_bots(lab: Lab, games: int | None, allowance: Allowance) -> dict[str, Any]:
    """The player's "scores", and its "self_play"."""
    game, policy, bots = lab.game, lab.policy, bot_names(lab.game)
    pairs = pairs_in(games) if games else _pairs_for(lab, allowance, len(bots) + 1)
    scores = {
        bot: summarise(game, play_pairs(game, (policy, load(bot, game)), pairs, lab.seed))
        for bot in bots
    }
    return {"scores": scores, "self_play": self_play(game, policy, pairs, lab.seed)}


def exploitability(lab: Lab, allowance: Allowance) -> dict[str, Any] | None:
    """The score of a counter that starts as the player and is trained against it."""
    if lab.pace.affordable(allowance) * (1 - _COUNTER_SHARE) < 4 * FEWEST_GAMES:
        return None
    training, seed = allowance.part(_COUNTER_SHARE), lab.seed_for("counter")
    start, rules = lab.policy.network, [Handicap(lab.game)]
    run = adapt(start, rules, training.budget(), seed, opponent=lab.policy, device=lab.device)
    training.charge(steps=run.steps)
    [score] = scores_in(lab, [(run.policy(), lab.policy)], allowance.part(1))
    return {**score, "steps": run.steps}


def among_weak_players(
    lab: Lab, tactics: Sequence[Candidate], allowance: Allowance
) -> dict[str, Any] | None:
    """The same bans for the weakest level, which does not adapt."""
    if not lab.has_time_for(len(tactics), allowance):
        return None
    weak = load_level(WEAK_LEVEL, lab.game)
    tactics = [each for each in tactics if each.prepare(lab.game)]
    effects, _, free = lab.effects(tactics, weak.network, lab.seed_for("weak"), allowance)
    return {
        "effects": {key: screened(each, len(effects)) for key, each in effects.items()},
        "balance": {
            name: estimate(each) for name, each in balance_of(free).items() if name != "length"
        },
    }
