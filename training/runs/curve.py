"""The learning curve: scores against the best bot, at a small share of a run's budget."""

import math

from salle.agents.arena import effort_of, play_pairs, scores_of
from salle.agents.loading import load
from salle.agents.registry import BASELINE_BOT
from salle.envs.core.chance import derive
from salle.envs.jit.decorators import working_time
from salle.training.runs.run import Run

_POINTS = 12
_FEWEST_PAIRS, _MOST_PAIRS = 2, 2000
_SHARE = 0.05  # of a budget of minutes
_SLOW_EFFORT = 50  # from here on, even the fewest games may outlast that share
_CURVE_KEY = 1 << 42  # the curve's games are apart from training's, and from a match's on this seed
_REACH = 1.96  # standard errors, for 95%


class _OutOfTimeError(Exception):
    pass


class Curve:
    def __init__(self, run: Run):
        self._run = run
        wanted = run.budget.steps // 25_000 if run.budget.steps else 250 * (run.budget.minutes or 0)
        pairs = min(_MOST_PAIRS, max(100, int(wanted))) // effort_of(run.games[0])
        self._pairs = max(_FEWEST_PAIRS, pairs)
        self._allowance = _SHARE * 60 * (run.budget.minutes or math.inf)
        self._spent = 0.0
        self._is_given_up = False
        self.cost = 0.0  # of the latest point, in seconds

    def is_due(self) -> bool:
        """The last always is. On a budget of time, the others wait until they are paid for."""
        run = self._run
        if self._is_given_up:
            return False
        point = _point_of(run.progress)
        is_affordable = self._spent + 2 * self.cost <= self._allowance * (point + 2) / _POINTS
        return point > _point_of(run.curve[-1]["progress"]) and (point == _POINTS or is_affordable)

    def add_point(self) -> bool:
        """False if its games would take too much of the run, which then gets no more points."""
        run, started = self._run, working_time()
        game = run.games[0]
        players = run.policy(), load(BASELINE_BOT, game)

        def check_time(*_: object) -> None:
            if working_time() - started > 2 * self._allowance:
                raise _OutOfTimeError

        watch = check_time if run.budget.minutes and effort_of(game) >= _SLOW_EFFORT else None
        try:
            results = play_pairs(game, players, self._pairs, derive(run.seed, _CURVE_KEY), watch)
        except _OutOfTimeError:
            self._is_given_up = True
            return False
        score, games = float(scores_of(results).mean()), 2 * self._pairs
        low, high = interval(score, games)
        run.curve.append(
            {
                "steps": run.steps,
                "seconds": run.seconds,
                "progress": run.progress,
                "games": games,
                "score": score,
                "low": low,
                "high": high,
            }
        )
        self.cost = working_time() - started
        self._spent += self.cost
        return True


def interval(score: float, games: int) -> tuple[float, float]:
    """Wilson's. It takes every game for a win or a loss, so draws only make it safer."""
    pull = _REACH**2 / games
    centre = (score + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * score * (1 - score) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(score, centre - reach)), min(1.0, max(score, centre + reach))


def _point_of(progress: float) -> int:
    """The points crowd together at the start, where the curve is steep."""
    return int(_POINTS * progress**0.5)
