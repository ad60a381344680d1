"""A look at the rules by bots alone."""

import logging
from contextlib import suppress

from salle.agents.loading import bot_names, load
from salle.agents.registry import BASELINE_BOT
from salle.envs.game import Game
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.players import Bot
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.eval.design.findings.player_strength import scores_in
from salle.eval.intervals import CONFIDENCE

_CHOOSING_SHARE = 0.08
_ALSO_RANS = ("random", "greedy", BASELINE_BOT)
_logger = logging.getLogger("salle")


def by_the_best_bot(game: Game, seed: int, budget: WorkBudget) -> Experiments:
    """That is the usual one, unless another surely beats it under these rules."""
    experiments = Experiments(game, Bot(BASELINE_BOT), seed)
    rivals = [name for name in bot_names(game) if name not in _ALSO_RANS]
    with suppress(OutOfTimeError):
        experiments.learn_pace(budget)
        pairings = [(load(name, game), load(BASELINE_BOT, game)) for name in rivals]
        confidence = 1 - (1 - CONFIDENCE) / len(rivals)
        scores = scores_in(experiments, pairings, budget.part(_CHOOSING_SHARE), confidence)
        lows = {name: score["low"] for name, score in zip(rivals, scores, strict=False)}
        if lows and lows[best := max(lows, key=lows.__getitem__)] > 0.5:
            _logger.info("%s beats %s under these rules, so it plays them", best, BASELINE_BOT)
            experiments.player = experiments.start = Bot(best)
    return experiments
