"""The best answer to a way of playing, in a game tree.

A plan gives, for each of a side's sequences, the probability that it makes all those choices.
"""

import numpy as np

from salle.envs.records import Array, Doubles
from salle.eval.game_tree import EMPTY, Choices, GameTree


def plan_of(choices: Choices, probabilities: Array) -> Doubles:
    """From a row of probabilities for each of the side's observations."""
    plan = np.ones(choices.sequences)
    for choice in choices.sets:
        weights = probabilities[choice.view, choice.actions].astype(float)
        plan[choice.sequences] = plan[choice.parent] * weights / weights.sum()
    return plan


def best_response_value(tree: GameTree, side: int, opposing_plan: Doubles) -> float:
    """The most reward that a side can expect against a plan."""
    choices = tree.sides[side]
    reach = tree.chances * opposing_plan[tree.sequences[:, 1 - side]]
    values = np.bincount(tree.sequences[:, side], reach * tree.rewards_to(side), choices.sequences)
    for choice in reversed(choices.sets):
        values[choice.parent] += values[choice.sequences].max()
    return float(values[EMPTY])
