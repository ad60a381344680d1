"""What an agent's games against itself say about the rules."""

import numpy as np

from salle.agents.agent import Agent
from salle.agents.arena import play_pairs
from salle.envs.core.kernels import NOBODY
from salle.envs.game import Game
from salle.envs.position import Position
from salle.envs.records import Array, Floats, Ints, Mask
from salle.eval.design.results import ActionUse, SelfPlay
from salle.eval.intervals import Estimate, estimate
from salle.eval.matches.match import summarise


class Usage:
    """Counts how often each action is on offer, and taken, in each kind of decision."""

    def __init__(self, game: Game):
        self._game = game
        self._offered = np.zeros((len(game.decisions), len(game.action_names)), np.int64)
        self._used = np.zeros_like(self._offered)

    def __call__(self, observations: Floats, masks: Mask, actions: Ints) -> None:
        decisions = self._game.decisions_of(observations)
        for decision in np.unique(decisions):
            self._offered[decision] += masks[decisions == decision].sum(axis=0)
        np.add.at(self._used, (decisions, actions), 1)

    def rows(self) -> list[ActionUse]:
        game, decisions = self._game, list(self._game.decisions)
        return [
            {
                "action": game.action_names[action],
                "kind": game.action_kinds[action],
                "decision": decisions[decision],
                "offered": int(offered := self._offered[decision, action]),
                "used": int(used := self._used[decision, action]),
                "rate": float(used / offered),
            }
            for action, decision in np.argwhere(self._offered.T)
        ]


def self_play(game: Game, agent: Agent, pairs: int, seed: int) -> SelfPlay:
    usage = Usage(game)
    results = play_pairs(game, (agent, agent), pairs, seed, watch=usage)
    lengths = results["length"].ravel()
    first_side = (results["reward"].astype(float) + 1) / 2
    return {
        "games": results.size,
        "first_mover": _first_movers_score(results, first_side),
        "sides": {
            game.sides[0]: estimate(first_side.mean(axis=1)),
            game.sides[1]: estimate(1 - first_side.mean(axis=1)),
        },
        "cut_off": estimate(results["truncated"].mean(axis=1)),
        "endings": summarise(game, results)["endings"],
        "length": {
            "mean": float(lengths.mean()),
            "median": float(np.median(lengths)),
            "counts": np.bincount(lengths).tolist(),
        },
        "usage": usage.rows(),
        "example": _example(game, agent, seed),
    }


def _first_movers_score(results: Array, first_side: Array) -> Estimate | None:
    """Over the games that got as far as a first move."""
    counted = results["first_side"] != NOBODY
    scores = np.where(results["first_side"] == 0, first_side, 1 - first_side) * counted
    pairs = counted.any(axis=1)
    return estimate(scores[pairs].sum(axis=1) / counted[pairs].sum(axis=1)) if pairs.any() else None


def _example(game: Game, agent: Agent, seed: int) -> list[str]:
    position, rng = Position.new(game, seed, record=True), np.random.default_rng(seed)
    while not position.over:
        position.step(agent.act_batch(*game.split(position.observe()), rng.random(1))[0])
    return position.transcript()
