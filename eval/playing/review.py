"""The moves of a finished game that cost most, judged without hindsight.

A move and its rivals are tried in the same rollouts, which fit what the mover knew. The judge
plays each on to the end of the pass or turn, and then estimates the score.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from salle.agents.agent import Agent
from salle.agents.arena import effort_of
from salle.envs.core.chance import derive
from salle.envs.display.playthrough import Playthrough, Round, choose
from salle.envs.display.presenter import Json, Presenter, twin
from salle.envs.game import Observation
from salle.envs.position import Position
from salle.envs.records import Doubles, zeros
from salle.eval.playing.hints import HINTED_MOVES, Leanings, Move
from salle.eval.replays.win_estimate import scores_at, stacked

if TYPE_CHECKING:
    from salle.agents.neural.policy import Policy

# In a small game: how many moves are tried, and in how many rollouts. Larger ones get fewer.
_MOVES, _FIRST_WORLDS, _SECOND_WORLDS = 40, 32, 256
_LEAST_MOVES, _LEAST_WORLDS = 6, 4
_LISTED = 5
_FAVOURED = 0.05  # of the adviser's probability
_LEAST_COST = 0.01
_Z95 = 1.96
_LUCKS = 16  # numbers for each seat in a rollout, used in rotation


class _Case(NamedTuple):
    played: Round
    seat: int
    move: Move
    leanings: Leanings


def costliest_moves(played: Playthrough, side: int, adviser: Agent, judge: "Policy") -> list[Json]:
    """At most five, the worst first. A `cost` is score lost, with a 95% interval above zero.

    It agrees with the hints: no move that they favoured is blamed, and each better one was hinted.
    """
    presenter, effort = played.presenter, effort_of(played.game)
    trials = _Trials(presenter, side, judge)
    cases = sorted(_cases(played, side, judge), key=lambda case: case.leanings.chance_of(case.move))
    first, second = (
        max(_LEAST_WORLDS, int(n / effort**0.5)) for n in (_FIRST_WORLDS, _SECOND_WORLDS)
    )
    suspects = []
    for case in cases[: max(_LEAST_MOVES, int(_MOVES / effort**0.3))]:
        hint = Leanings(adviser, presenter, case.played.opening, case.seat)
        hinted, chance = hint.favourites(HINTED_MOVES), hint.chance_of(case.move)
        is_favoured = case.move in hinted and chance >= _FAVOURED
        rivals = [move for move in hinted if hint.chance_of(move) > chance]
        if rivals and not is_favoured:
            gains = trials.gains(case, rivals, first, seed=0).mean(axis=1)
            suspects.append((gains.max(), case, rivals[gains.argmax()]))
    suspects.sort(key=lambda suspect: -suspect[0])
    # Fresh games, or a move that was merely unlucky in the first ones would be blamed.
    verdicts = [
        _verdict(presenter, side, case, rival, trials.gains(case, [rival], second, seed=1)[0])
        for gain, case, rival in suspects[: _LISTED + 1]
        if gain > 0
    ]
    costly = [each for each in verdicts if each["low"] > 0 and each["cost"] >= _LEAST_COST]
    return sorted(costly, key=lambda each: -each["cost"])[:_LISTED]


def _cases(played: Playthrough, side: int, judge: "Policy") -> Iterator[_Case]:
    """One for each move of the side. An order to a group counts once."""
    presenter = played.presenter
    for each in played.rounds:
        moves, given = each.moves, set()
        for seat, move in moves.items():
            if each.opening.side_of_seat[seat] != side:
                continue
            group = min([seat, *presenter.fellows(each.opening, seat)])
            if (group, move[0], move[-1]) not in given:
                given.add((group, move[0], move[-1]))
                yield _Case(each, seat, tuple(move), Leanings(judge, presenter, each.opening, seat))


def _verdict(presenter: Presenter, side: int, case: _Case, rival: Move, gains: Doubles) -> Json:
    opening, seat = case.played.opening, case.seat
    cost, margin = float(gains.mean()), float(_Z95 * gains.std(ddof=1) / len(gains) ** 0.5)
    return {
        "decision": case.played.first_decision,
        "when": presenter.scene(case.played.outlook(side))["heading"].partition(" of ")[0],
        "who": presenter.name_of(seat),
        "played": presenter.move_in_words(opening, seat, case.move),
        "better": presenter.move_in_words(opening, seat, rival),
        "cost": cost,
        "low": cost - margin,
        "high": cost + margin,
    }


class _Trials:
    def __init__(self, presenter: Presenter, side: int, judge: "Policy"):
        self._presenter, self._side, self._judge = presenter, side, judge

    def gains(self, case: _Case, rivals: list[Move], worlds: int, seed: int) -> Doubles:
        """By rival and rollout: its score, less that of the move that was made."""
        seat, moves = case.seat, [case.move, *rivals]
        seeds = derive(seed, case.played.first_decision, seat, np.arange(worlds)).tolist()
        positions = self._determinize(case.played.opening.observe(seat), seeds)
        lengths = [int(world.state["result"]["length"]) for world in positions] * len(moves)
        games = [self._after(world, seat, move) for move in moves for world in positions]
        shape = worlds, len(self._presenter.game.seats), _LUCKS
        luck = np.tile(np.random.default_rng(seeds[0]).random(shape), (len(moves), 1, 1))
        scores = self._play_on(games, lengths, seat, luck).reshape(len(moves), worlds)
        return np.asarray(scores[1:] - scores[0])

    def _determinize(self, observation: Observation, seeds: list[int]) -> list[Position]:
        game, fill = self._presenter.game, self._presenter.sampler(observation)
        worlds, states = [Position(game, seed) for seed in seeds], zeros(game.state_type)
        for world in worlds:
            states["words"][0] = world.state["words"]
            fill(states)
            world.state["words"][:] = states["words"][0]
            world.refresh()
        return worlds

    def _after(self, world: Position, seat: int, move: Move) -> Position:
        game = twin(world)
        for action in move:
            is_open = seat in game.pending and game.observe(seat)["action_mask"][action]
            if not (is_open and choose(game, seat, action, self._presenter)):
                break
        return game

    def _play_on(
        self, games: list[Position], lengths: list[int], mover: int, luck: Doubles
    ) -> Doubles:
        """Each seat has its own luck, so that a longer move does not change what others do."""
        scores, asked = np.zeros(len(games)), np.zeros(luck.shape[:2], int)
        to_judge: dict[int, Observation] = {}
        playing = list(range(len(games)))
        while True:
            for index in playing:
                game = games[index]
                if game.over:
                    scores[index] = (game.rewards[self._side] + 1) / 2
                elif game.state["result"]["length"] != lengths[index]:
                    ours = [seat for seat in game.pending if game.side_of_seat[seat] == self._side]
                    if ours:
                        to_judge[index] = game.observe(mover if mover in ours else ours[0])
            playing = [index for index in playing if not (games[index].over or index in to_judge)]
            if not playing:
                break
            seats = [games[index].seat for index in playing]
            draws = luck[playing, seats, asked[playing, seats] % _LUCKS]
            asked[playing, seats] += 1
            actions = self._judge.act_batch(*stacked([games[i].observe() for i in playing]), draws)
            for index, action in zip(playing, actions.tolist(), strict=True):
                games[index].step(action)
        if to_judge:
            scores[list(to_judge)] = scores_at(self._judge, list(to_judge.values()))
        return scores
