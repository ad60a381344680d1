"""`matchups`: every build against every other."""

# The extra checks refuse `**` in a TypedDict that has optional keys.
# mypy: extra-checks=False

import logging
import math
from itertools import combinations
from pathlib import Path

from salle.agents.agent import Agent
from salle.agents.arena import effort_of, scores_of
from salle.agents.loading import AgentSource, load
from salle.agents.registry import BASELINE_BOT
from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.envs.registry import GameSource, load_game
from salle.envs.roster import Build, Roster
from salle.eval.builds.prices import prices
from salle.eval.builds.results import MatchupsResult
from salle.eval.builds.ring import Ring, meetings_of, require_builds, roster_of
from salle.eval.builds.search import Search
from salle.eval.matches.match import pairs_in, summarise
from salle.eval.matches.results import Pairing
from salle.eval.provenance import provenance
from salle.eval.tournaments.standings import standings

_USUAL_GAMES, _FEWEST_USUAL = 4000, 100  # for each pairing: in a duel, and in the largest battle
_log = logging.getLogger(__name__)


def matchups(
    game: GameSource,
    player: AgentSource | None = None,
    games: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    *,
    budget: float | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    device: str = "auto",
    overwrite: bool = False,
) -> MatchupsResult:
    """Play every entry of the rules' [builds] against every other, and rate them.

    Args:
        game: The rules, in any form that `load_game` takes.
        player: Who plays both sides, in any form that `salle.agents.load` takes. By default it is
            "tactician" or, with `minutes` or `steps`, "master" after that training.
        games: The number of games in each pairing: by default 4,000 duels, and fewer skirmishes
            the larger they are. An odd number is rounded up.
        seed: The seed of the games, the search and the training.
        out: A folder for the result as JSON, CSV and HTML. By default nothing is written.
        budget: Search for the best builds of at most this cost too, and judge the prices. The
            rules' own builds that cost more are left out.
        minutes: How long to fit the player to all the pairings of the rules' own builds.
        steps: The same in steps of training, which is reproducible.
        device: The torch device to train on.
        overwrite: Whether to replace files in `out`.

    Returns:
        What `tournament` would, with builds in place of agents, and what a search has found.

    Raises:
        InputError: An argument is not valid, there are too few builds or no costs, two builds
            cannot meet, or `out` cannot be written or already has such files.
        RunError: The Nash mixture could not be found.
    """
    from salle.eval.builds import output  # Jinja is slow to import

    game, seed = load_game(game), check_seed(seed)
    roster, is_fitted = roster_of(game), (minutes, steps) != (None, None)
    if budget is None:
        require_builds(roster, "A table of matchups")
    else:
        _check_budget(roster, budget)
    meetings = meetings_of(roster) or [game]
    usual = max(_FEWEST_USUAL, _USUAL_GAMES // max(map(effort_of, meetings)))
    pairs = pairs_in(usual if games is None else games)
    paths = [] if out is None else output.paths_in(Path(out), budget is not None)
    outputs = Outputs(paths, overwrite)
    agent = load(player or ("master" if is_fitted else BASELINE_BOT), game)
    if is_fitted:
        agent = _fitted(agent, meetings, minutes, steps, seed, device)
    ring = Ring(game, agent)
    if budget is None:
        result = _table(ring, roster.builds, pairs, seed)
    else:
        result = _search(ring, budget, pairs, seed)
    if paths:
        outputs.write(dict(zip(paths, output.contents(game, result), strict=True)))
    return result


def _check_budget(roster: Roster, budget: float) -> None:
    if isinstance(budget, bool) or not isinstance(budget, int | float) or not math.isfinite(budget):
        raise InputError(f"--budget must be a number, not {budget!r}.")
    builds = [roster.plainest(), *map(roster.tidy, roster.builds.values())]
    if not any(any(roster.trades(build)) for build in builds):
        raise InputError(
            f"--budget: nothing in {roster.game.name} has a cost. Give one to each option that a "
            "build may buy, or add a [costs] table."
        )


def _fitted(
    agent: Agent,
    games: list[Game],
    minutes: float | None,
    steps: int | None,
    seed: int,
    device: str,
) -> Agent:
    from salle.agents.neural.network import Network  # torch is slow to import
    from salle.agents.neural.policy import Policy
    from salle.training.recipes.bans import Handicap
    from salle.training.recipes.fine_tune import adapt
    from salle.training.runs.run import Budget

    budget = Budget.of(steps, minutes)
    if not (budget and isinstance(agent, Policy) and isinstance(agent.network, Network)):
        raise InputError(f"--player: only a level or a policy can be trained on, not {agent.name}.")
    _log.info("Fitting %s to %d pairings", agent.name, len(games))
    run = adapt(agent.network, list(map(Handicap, games)), budget, seed, device=device)
    return Policy(f"{agent.name} after {run.steps:,} steps", agent.game, run.network)


def _search(ring: Ring, budget: float, pairs: int, seed: int) -> MatchupsResult:
    roster, search = ring.roster, Search(ring, budget, pairs, seed)
    given = {name: each for name, each in roster.builds.items() if roster.cost(each) <= budget}
    builds, settled = search.run(given)
    if len(builds) < 2:
        raise InputError(f"--budget: only one build was found that costs {budget:g} or less.")
    result = _table(ring, builds, pairs, seed)
    nash = result["nash"] or {}
    mixture = [(builds[name], each["weight"]) for name, each in nash.items() if each["weight"]]
    _log.info("Pricing the options")
    result["search"] = {
        "budget": float(budget),
        "over_budget": [name for name in roster.builds if name not in given],
        "tried": search.tried,
        "settled": settled,
        "worth_playing": [
            name for name, each in nash.items() if each["weight"] or each["high"] >= 0.5
        ],
        "prices": prices(roster, search, mixture, pairs),
    }
    return result


def _table(ring: Ring, builds: dict[str, Build], pairs: int, seed: int) -> MatchupsResult:
    roster, game, names = ring.roster, ring.roster.game, list(builds)
    scores, pairings = {}, list[Pairing]()
    for (row, name), (column, rival) in combinations(enumerate(names), 2):
        played = ring.play(builds[name], builds[rival], pairs, seed)
        scores[row, column] = scores_of(played)
        pairings.append({"agent": name, "opponent": rival, **summarise(game, played), "faults": []})
        _log.info("%s scores %.3f against %s", name, pairings[-1]["score"], rival)
    return {
        "player": ring.player.name,
        "agents": names,
        "builds": {
            name: {"cost": roster.cost(each), "description": roster.in_words(each), "entry": each}
            for name, each in builds.items()
        },
        "games": 2 * pairs,
        "complete": True,
        **standings(game, names, scores),
        "pairings": pairings,
        "faults": [],
        "search": None,
        **provenance(game, seed),
    }
