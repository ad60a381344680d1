"""`match`: one agent's result against another."""

from typing import Any

import numpy as np

from salle.agents.arena import play_pairs, scores_of
from salle.agents.loading import AgentSource, load
from salle.envs.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.games import GameSource, load_game
from salle.envs.records import Array
from salle.eval.intervals import estimate
from salle.version import VERSION

FORMAT = 1
MAX_GAMES = 100_000_000


def match(
    game: GameSource, agent: AgentSource, opponent: AgentSource, games: int = 2000, seed: int = 0
) -> dict[str, Any]:
    """Play each seed twice, once from either side. An odd count is rounded up."""
    game, seed, pairs = load_game(game), check_seed(seed), pairs_in(games)
    players = load(agent, game), load(opponent, game)
    results = play_pairs(game, players, pairs, seed)
    names = {"agent": players[0].name, "opponent": players[1].name}
    return names | summarise(game, results) | provenance(game, seed)


def pairs_in(games: int) -> int:
    if not isinstance(games, int | np.integer) or not 0 < games <= MAX_GAMES:
        raise InputError(f"--games must be a whole number from 1 to {MAX_GAMES:,}, not {games}.")
    return (int(games) + 1) // 2


def summarise(game: Game, results: Array) -> dict[str, Any]:
    """The first agent's result. The pair is the sample, since its two games share their luck."""
    scores = scores_of(results)
    endings = np.bincount(results["ending"].ravel(), minlength=len(game.endings))
    return {
        "games": scores.size,
        "wins": int((scores > 0.5).sum()),
        "draws": int((scores == 0.5).sum()),
        "losses": int((scores < 0.5).sum()),
        **estimate(scores.mean(axis=1)),
        "mean_length": float(results["length"].mean()),
        "sides": {name: estimate(scores[:, side]) for side, name in enumerate(game.sides)},
        "endings": {name: int(n) for name, n in zip(game.endings, endings, strict=True) if n},
    }


def provenance(game: Game, seed: int) -> dict[str, Any]:
    """What it takes to get a result again."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "seed": seed,
        "rules": game.settings,
    }
