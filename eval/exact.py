"""`exact_exploitability`: how much a perfect counter-strategy wins, in a small game."""

import numpy as np

from salle.agents.agent import MixedAgent
from salle.agents.loading import AgentSource, load
from salle.envs.errors import InputError
from salle.envs.records import Doubles
from salle.envs.registry import GameSource, load_game
from salle.eval.best_response import best_response_value, plan_of
from salle.eval.game_tree import MAX_STEPS, Choices, GameTree, build_tree
from salle.eval.results import ExactResult
from salle.version import VERSION

FORMAT = 1


def exact_exploitability(
    game: GameSource | GameTree, agent: AgentSource, *, max_steps: int = MAX_STEPS
) -> ExactResult:
    """Work out what a best response wins against an agent, averaged over the two sides.

    This is NashConv / 2, which is 0 at an equilibrium. It is in rewards of -1 to 1, so it is twice
    the distance of a score from 0.5.

    Args:
        game: Small rules such as "duel:pocket", or a tree from `build_tree`, which saves building
            it again for each agent.
        agent: A bot, a policy or any other `MixedAgent`, in any form that `load` takes.
        max_steps: The limit for `build_tree`, if no tree is given.

    Returns:
        The exploitability, the best response's reward as each side, and the size of the tree.

    Raises:
        InputError: The game is too large or has more than two seats, or the agent does not give
            valid probabilities.
    """
    rules = game.game if isinstance(game, GameTree) else load_game(game)
    player = load(agent, rules)
    if not isinstance(player, MixedAgent):
        raise InputError(
            f"{player.name} does not say how likely its moves are, so it cannot be measured "
            "exactly. A scripted bot, a policy or a MixedAgent of your own can."
        )
    tree = game if isinstance(game, GameTree) else build_tree(rules, max_steps)
    values = [
        best_response_value(tree, side, _plan(player, tree.sides[1 - side])) for side in range(2)
    ]
    exploitability = max(0.0, sum(values) / 2)  # rounding can take it just below
    return {
        "agent": player.name,
        "exploitability": exploitability,
        "best_response_score": (exploitability + 1) / 2,
        "best_response_values": dict(zip(rules.sides, values, strict=True)),
        "tree": tree.size(),
        "format": FORMAT,
        "version": VERSION,
        "game": rules.name,
        "rules": rules.settings,
    }


def _plan(agent: MixedAgent, choices: Choices) -> Doubles:
    if not choices.sets:
        return np.ones(1)
    with np.errstate(invalid="ignore", divide="ignore"):
        odds = agent.probabilities_batch(choices.observations.copy(), choices.masks.copy())
    if odds.shape != choices.masks.shape or not (
        (odds >= 0).all() and odds.any(axis=1).all() and not odds[choices.masks == 0].any()
    ):
        raise InputError(f"{agent.name} must give probabilities that sum to 1 over legal actions.")
    return plan_of(choices, odds)
