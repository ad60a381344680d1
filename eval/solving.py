"""The equilibrium of a small game, as plans (see `best_response`) and as an agent."""

import numpy as np
from scipy import optimize, sparse

from salle.agents.agent import MixedAgent
from salle.envs.errors import InputError, RunError
from salle.envs.game import Game
from salle.envs.records import Array, Doubles, Floats, Mask
from salle.envs.registry import GameSource
from salle.eval.game_tree import EMPTY, Choices, GameTree, build_tree


def equilibrium_plan(tree: GameTree, side: int) -> Doubles:
    """The plan with the best worst case, by the linear programme of Koller and von Stengel."""
    own, theirs = flows(tree.sides[side]), flows(tree.sides[1 - side])
    # The unknowns are the plan, then the value of the game and of each of the other's sets.
    sequences, values = own.shape[1], theirs.shape[0]
    solved = optimize.linprog(
        -np.eye(1, sequences + values, sequences)[0],
        A_ub=sparse.hstack([-payoffs(tree, side), theirs.T]),
        b_ub=np.zeros(theirs.shape[1]),
        A_eq=sparse.hstack([own, sparse.coo_array((own.shape[0], values))]),
        b_eq=np.eye(1, own.shape[0])[0],
        bounds=[(0, None)] * sequences + [(None, None)] * values,
    )
    if not solved.success:
        raise RunError(f"No equilibrium of {tree.game.name} was found: {solved.message}")
    return np.asarray(solved.x[:sequences].clip(0))


def payoffs(tree: GameTree, side: int) -> sparse.coo_array:
    """A side's expected reward is the other's plan, times this, times its own."""
    order = [1 - side, side]
    cells = tree.chances * tree.rewards_to(side), tuple(tree.sequences.T[order])
    return sparse.coo_array(cells, tuple(tree.sides[each].sequences for each in order))


def flows(choices: Choices) -> sparse.coo_array:
    """Times a plan, the first row is 1, and the others 0: a set's actions share out its parent."""
    cells = [(1.0, 0, EMPTY)]
    for row, choice in enumerate(choices.sets, 1):
        cells.append((-1.0, row, choice.parent))
        cells += [(1.0, row, each) for each in range(choices.sequences)[choice.sequences]]
    signs, rows, columns = zip(*cells, strict=True)
    return sparse.coo_array((signs, (rows, columns)), (len(choices.sets) + 1, choices.sequences))


class Equilibrium(MixedAgent):
    """Perfect play in a small game, found by linear programming.

    Nothing beats it on average over the two sides, but it does not go out of its way to punish a
    weak opponent.

    Args:
        game: Small rules such as "duel:pocket", or a tree from `build_tree`.
        seed: The seed of its random choices. None draws a fresh one.

    Raises:
        InputError: The game is too large or has more than two seats, or its observations forget
            something that a seat has seen or done.
        RunError: The solver found no equilibrium.
    """

    def __init__(self, game: GameSource | GameTree, seed: int | None = None):
        tree = game if isinstance(game, GameTree) else build_tree(game)
        super().__init__("equilibrium", tree.game, seed)
        if not all(choices.recalls for choices in tree.sides):
            raise InputError(
                f"In {tree.game.name} an observation forgets some of what its seat saw or did, so "
                "an equilibrium cannot be played from observations alone."
            )
        self._table: dict[bytes, Doubles] = {}
        for side, choices in enumerate(tree.sides):
            plan = equilibrium_plan(tree, side)
            for choice in choices.sets:
                weights = choices.masks[choice.view].astype(float)  # if it never comes here
                if plan[choice.sequences].any():
                    weights[choice.actions] = plan[choice.sequences] / plan[choice.sequences].sum()
                self._table[choices.observations[choice.view].tobytes()] = weights

    def for_game(self, game: Game, seed: int | None = None) -> "Equilibrium":
        return Equilibrium(game, seed)

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        weights = masks.astype(float)
        for row in np.flatnonzero(masks.sum(axis=1) > 1):
            if (known := self._table.get(observations[row].tobytes())) is None:
                raise InputError(f"This observation does not come from a game of {self.game.name}.")
            weights[row] = known
        return weights
