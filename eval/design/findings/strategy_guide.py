"""A strategy guide: for each kind of decision, a small tree whose leaves are rules of thumb."""

import numpy as np

from salle.agents.agent import Agent, sample
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.records import Array, Bools, Doubles, Floats, Ints, Mask
from salle.eval.design.ablation.observed_play import NO_CHOICE, ObservedPlay, choice_by
from salle.eval.design.findings.results import Fork, Guide, Leaf, Lesson

Tree = Leaf | Fork

_DEPTH, _MOST_WAYS = 2, 3
_MOST_ROWS, _FEWEST_ROWS = 4000, 30
_FORK_GAIN, _WAY_GAIN = 0.02, 0.015  # of agreement in a kind of decision, to be worth the reading


def fit_guide(survey: ObservedPlay) -> Guide:
    """Fitted to the even games. Its agreement is with the choices made in the odd ones."""
    lessons: list[Lesson] = []
    agreed, tested = 0.0, survey.game % 2 == 1
    for decision, name in enumerate(survey.playbook.game.decisions):
        own = survey.decision == decision
        taught, tried = np.flatnonzero(own & ~tested)[:_MOST_ROWS], np.flatnonzero(own & tested)
        if not len(tried):
            continue
        tree = _Fitter(survey, taught).tree() if len(taught) >= _FEWEST_ROWS else Leaf(ways=[])
        hits = _hits(survey, tree, tried)
        agreed += hits
        share, agreement = len(tried) / tested.sum(), hits / len(tried)
        lessons.append({"decision": name, "share": share, "agreement": agreement, "tree": tree})
    lessons.sort(key=lambda lesson: -lesson["share"])
    return {"agreement": agreed / max(1, tested.sum()), "lessons": lessons}


def _hits_by_chance(survey: ObservedPlay, rows: Ints) -> Doubles:
    """How often a random choice agrees. It is made where no rule applies."""
    return np.asarray(1 / survey.offered[rows].sum(axis=1))


def _hits(survey: ObservedPlay, tree: Tree, rows: Ints) -> float:
    if "when" in tree:
        holds = survey.situations[tree["when"]][rows]
        return _hits(survey, tree["yes"], rows[holds]) + _hits(survey, tree["no"], rows[~holds])
    hits = _hits_by_chance(survey, rows)
    for way in reversed(tree["ways"]):
        follows = survey.follows[way][rows]
        hits = np.where(follows == NO_CHOICE, hits, follows)
    return float(hits.sum())


class _Fitter:
    """Greedy, as CART is. Several rules may fit one choice, so no stock classifier will do."""

    def __init__(self, survey: ObservedPlay, rows: Ints):
        self._survey, self._rows = survey, rows
        useful = {way: each[rows] for way, each in survey.follows.items() if 1 in each[rows]}
        self._ways = list(useful)
        follows = np.array(list(useful.values()), np.float32).reshape(len(useful), len(rows)).T
        self._speaks, self._agrees = (follows >= 0).astype(np.float32), np.maximum(follows, 0)
        self._chance_hits = _hits_by_chance(survey, rows).astype(np.float32)

    def tree(self, among: Bools | None = None, depth: int = _DEPTH) -> Tree:
        among = np.ones(len(self._rows), bool) if among is None else among
        ways, hits = self._leaf(among)
        best, most = None, hits + _FORK_GAIN * len(self._rows)
        for name, holds in self._survey.situations.items() if depth else ():
            halves = among & holds[self._rows], among & ~holds[self._rows]
            if min(map(np.sum, halves)) >= _FEWEST_ROWS:
                together = sum(self._leaf(half)[1] for half in halves)
                best, most = ((name, halves), together) if together > most else (best, most)
        if not best:
            return {"ways": [self._ways[way] for way in ways]}
        name, halves = best
        yes, no = (self.tree(half, depth - 1) for half in halves)
        return {"when": name, "unless": self._survey.opposites[name], "yes": yes, "no": no}

    def _leaf(self, among: Bools) -> tuple[list[int], float]:
        """Again and again, put in the rule that gains most, at the place where it does."""
        speaks, agrees, hits = self._speaks[among], self._agrees[among], self._chance_hits[among]
        ways: list[int] = []
        answered = np.full(len(hits), _MOST_WAYS)  # the place of the rule that each row follows
        while len(ways) < min(_MOST_WAYS, len(self._ways)):
            reached = (answered >= np.arange(len(ways) + 1)[:, None]).astype(np.float32)
            gains: Array = reached @ agrees - (reached * hits) @ speaks
            gains[:, ways] = 0
            place, way = map(int, np.unravel_index(gains.argmax(), gains.shape))
            if gains[place, way] <= _WAY_GAIN * len(hits):
                break
            taken = (answered >= place) & (speaks[:, way] > 0)
            answered = np.where(taken, place, answered + (answered >= place))
            hits = np.where(taken, agrees[:, way], hits)
            ways.insert(place, way)
        return ways, float(hits.sum())


class GuideFollower(Agent):
    """Someone who has read the guide and knows nothing else."""

    def __init__(self, game: Game, guide: Guide):
        super().__init__("guide", game)
        self._playbook, kinds = playbook_of(game), list(game.decisions)
        self._trees = {kinds.index(each["decision"]): each["tree"] for each in guide["lessons"]}

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        situations = self._playbook.situations(observations)
        ways, actions = self._playbook.ways(observations), sample(masks.astype(np.float32), luck)

        def follow(tree: Tree, rows: Ints) -> None:
            if "when" in tree:
                holds = situations[tree["when"]].holds[rows]
                follow(tree["yes"], rows[holds])
                follow(tree["no"], rows[~holds])
                return
            for way in reversed(tree["ways"]):
                chosen = choice_by(ways[way][rows], masks[rows])
                actions[rows] = np.where(chosen == NO_CHOICE, actions[rows], chosen)

        decisions = self.game.decisions_of(observations)
        for decision, tree in self._trees.items():
            follow(tree, np.flatnonzero(decisions == decision))
        return actions
