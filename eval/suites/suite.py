"""`suite`: one agent's score on the held-out games, against fixed opponents."""

import json
import logging
import math
from pathlib import Path
from typing import NamedTuple

from salle.agents.arena import scores_of
from salle.agents.loading import AgentSource, load
from salle.envs.core.chance import check_seed, derive
from salle.envs.errors import require_choice
from salle.envs.files.output import Outputs
from salle.envs.files.spreadsheet import write_table
from salle.envs.records import Doubles
from salle.envs.registry import held_out, load_game
from salle.eval.intervals import estimate, mean_of_strata
from salle.eval.matches.faults import in_words, merged
from salle.eval.matches.match import pairs_in, play_match
from salle.eval.provenance import FORMAT
from salle.eval.suites.results import RuleSetScore, SuiteResult
from salle.version import VERSION


class Protocol(NamedTuple):
    version: int  # rises with any change to its games or to how its opponents play them
    opponents: tuple[str, ...]
    usual_games: int


PROTOCOLS = {
    "duel": Protocol(1, ("greedy", "tactician"), 400),
    "skirmish": Protocol(1, ("greedy", "tactician"), 80),
}
_FEWEST_PAIRS = 2  # against each opponent, so that their spread can be measured
_log = logging.getLogger(__name__)


def suite(
    game: str,
    agent: AgentSource,
    games: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    *,
    overwrite: bool = False,
) -> SuiteResult:
    """Score an agent against fixed bots in the 30 held-out generated games.

    An agent that raises or plays an illegal action only forfeits that game, so look at the result's
    "faults".

    Args:
        game: Either "duel" or "skirmish".
        agent: The agent, in any form that `salle.agents.load` takes. It must be able to play rule
            sets of many sizes.
        games: The number of games in each rule set: by default 400 duels or 80 skirmishes. It is
            rounded up, so that each opponent gets the same number of pairs, and at least two.
        seed: The seed of all the games.
        out: A folder for suite.json and suite.csv. By default nothing is written.
        overwrite: Whether to replace those files.

    Returns:
        The mean score with its 95% interval, and the scores behind it.

    Raises:
        InputError: An argument is not valid, the agent cannot play one of the rule sets, or `out`
            cannot be written or already has such files.
    """
    require_choice("suite", game, PROTOCOLS)
    protocol, seed = PROTOCOLS[game], check_seed(seed)
    pairs = pairs_in(protocol.usual_games if games is None else games)
    pairs = max(_FEWEST_PAIRS, math.ceil(pairs / len(protocol.opponents)))
    paths = [] if out is None else [Path(out, "suite.json"), Path(out, "suite.csv")]
    outputs = Outputs(paths, overwrite)
    players = [load(agent, load_game(name)) for name in held_out(game)]
    scores: dict[str, list[Doubles]] = {name: [] for name in protocol.opponents}
    rule_sets: list[RuleSetScore] = []
    faults = []
    for number, player in enumerate(players):
        rules = player.game
        for index, name in enumerate(protocol.opponents):
            own_seed = int(derive(seed, number, index)) % 2**32
            two = player, load(name, rules)
            played = play_match(rules, two, [player.name, name], pairs, own_seed)
            scores[name].append(scores_of(played.results).mean(axis=1))
            faults += played.summary["faults"]
        against = {name: estimate(each[-1]) for name, each in scores.items()}
        rule_sets.append({"game": rules.name, "agents": len(rules.seats), "opponents": against})
        _log.info("%d/%d  %s", number + 1, len(players), rules.name)
    result: SuiteResult = {
        **mean_of_strata([stratum for each in scores.values() for stratum in each]),
        "suite": f"{game}-suite-v{protocol.version}",
        "agent": players[0].name,
        "games": 2 * pairs * len(scores),
        "opponents": {name: mean_of_strata(each) for name, each in scores.items()},
        "rule_sets": rule_sets,
        "faults": merged(faults),
        "format": FORMAT,
        "version": VERSION,
        "seed": seed,
    }
    for fault in result["faults"]:
        _log.warning(in_words(fault))
    if paths:
        outputs.write(dict(zip(paths, (json.dumps(result, indent=1), _table(result)), strict=True)))
    return result


def _table(result: SuiteResult) -> str:
    rows = [
        {"game": each["game"], "agents": each["agents"], "opponent": name, **score}
        for each in result["rule_sets"]
        for name, score in each["opponents"].items()
    ]
    return write_table(rows, list(rows[0]))
