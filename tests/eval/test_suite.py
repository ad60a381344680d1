import hashlib
import json

import numpy as np
import pytest

from salle.cli import main
from salle.envs import InputError, held_out, load_game
from salle.eval import match, suite
from salle.eval.intervals import mean_of_strata
from salle.eval.suites.suite import PROTOCOLS

# If the games or their opponents change, scores stop being comparable: raise the version too.
PINNED = {("duel", 1): "377b3b5ce6cf", ("skirmish", 1): "e9a294b5adbe"}


@pytest.mark.parametrize("family", PROTOCOLS)
def test_a_version_of_a_suite_always_has_the_same_games_and_opponents(family):
    protocol, facts = PROTOCOLS[family], []
    for game in map(load_game, held_out(family)):
        facts.append((game.name, game.seats, game.action_names))
        if len(game.seats) < 12:
            result = match(game, *protocol.opponents, games=4)
            facts.append((result["score"], result["mean_length"]))
    digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
    assert digest == PINNED[family, protocol.version]


def test_the_command_gives_one_figure_and_writes_what_is_behind_it(in_tmp, capsys):
    assert main(["suite", "duel", "tactician", "--games", "18", "--out", "scores"]) == 0
    result = json.loads((in_tmp / "scores/suite.json").read_text())
    assert f"scores {result['score']:.3f}" in capsys.readouterr().out
    assert (result["suite"], result["games"]) == ("duel-suite-v1", 20)
    assert [each["game"] for each in result["rule_sets"]] == list(held_out("duel"))
    cells = [s["score"] for each in result["rule_sets"] for s in each["opponents"].values()]
    assert result["score"] == pytest.approx(np.mean(cells))
    itself, weaker = result["opponents"]["tactician"], result["opponents"]["greedy"]
    assert itself["low"] < 0.5 < itself["high"] < weaker["low"]
    assert len((in_tmp / "scores/suite.csv").read_text().splitlines()) == 61
    assert main(["suite", "duel", "random", "--out", "scores"]) == 2


def test_only_a_family_has_a_suite():
    with pytest.raises(InputError, match="Allowed: duel, skirmish"):
        suite("skirmish:heist", "random")


@pytest.mark.parametrize("odds", [np.linspace(0.05, 0.95, 60), np.full(60, 0.99)])
@pytest.mark.parametrize("pairs", [2, 20])
def test_the_interval_holds_the_true_mean(odds, pairs):
    luck = np.random.default_rng(0)
    found = [mean_of_strata(luck.binomial(2, odds, (pairs, 60)).T / 2) for _ in range(1000)]
    assert np.mean([each["low"] <= odds.mean() <= each["high"] for each in found]) > 0.935
