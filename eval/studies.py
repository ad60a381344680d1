"""`study`: train a player, score it against the bots, and report on the game that it plays."""

import json
from pathlib import Path
from typing import Any

from salle.agents.arena import effort_of, play_pairs
from salle.agents.loading import bot_names, load
from salle.envs.games import GameSource, load_game
from salle.envs.storage import write_atomically
from salle.eval.findings import findings
from salle.eval.matches import pairs_in, provenance, summarise
from salle.eval.self_play import self_play

DEFAULT_MINUTES = 3.0
_TRAINING_SHARE = 0.85
_GAMES_A_MINUTE, _FEWEST_GAMES, _MOST_GAMES = 3000, 400, 10_000
_FEWEST_LARGE_GAMES = 50


def study(
    game: GameSource,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    games: int | None = None,
    resume: bool = False,
    **training: Any,
) -> dict[str, Any]:
    """Write a policy, report.html and report.json to a run folder, and return the report.

    `minutes` covers training and scoring together; `steps` fixes the training instead. `games` is
    the number played against each bot, and in self-play. Other options are those of `train`.
    """
    from salle.eval.report import render  # these are slow to import, and `match` needs none
    from salle.training import train
    from salle.training.folders import REPORT_FILES
    from salle.training.run import Budget

    game = load_game(game)
    if minutes is None and steps is None and not resume:
        minutes = DEFAULT_MINUTES
    Budget.of(steps, minutes)
    if games is None:
        affordable = int(_GAMES_A_MINUTE * minutes) if minutes else _MOST_GAMES
        games = min(_MOST_GAMES, max(_FEWEST_GAMES, affordable))
        games = max(_FEWEST_LARGE_GAMES, games // effort_of(game))
    pairs = pairs_in(games)

    share = None if minutes is None else minutes * _TRAINING_SHARE
    run = train(game, minutes=share, steps=steps, resume=resume, **training)
    policy, seed, folder = load(run["policy"], game), run["seed"], Path(run["out"])
    scores = {
        bot: summarise(game, play_pairs(game, (policy, load(bot, game)), pairs, seed))
        for bot in bot_names(game)
    }
    played = self_play(game, policy, pairs, seed)
    report = {
        "out": str(folder),
        "findings": findings(game, played),
        "scores": scores,
        "self_play": played,
        "training": {key: value for key, value in run.items() if key != "rules"},
        **provenance(game, seed),
    }
    page, figures = REPORT_FILES
    write_atomically(folder / figures, json.dumps(report, indent=1))
    write_atomically(folder / page, render(game, report))
    return report
