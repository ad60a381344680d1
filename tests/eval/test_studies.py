import json
import re
from html.parser import HTMLParser

import pytest

from salle import agents
from salle.envs import load_game
from salle.eval import bench, study
from salle.eval.findings import findings
from salle.eval.self_play import self_play
from tests.helpers import HARMLESS

HOSTILE = '<script>alert("x")</script>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def studied(tmp_path_factory, tiny):
    folder = tmp_path_factory.mktemp("study")
    game = load_game("duel", {"cards.Roses upper 6.name": HOSTILE, "description": "<b>bold</b>"})
    return folder, study(game, steps=1024, games=200, out=folder, settings=tiny)


def played(rules, bot="tactician", pairs=500):
    game = load_game(rules)
    return game, self_play(game, agents.load(bot, game), pairs, seed=0)


def test_a_study_writes_what_it_returns(studied):
    folder, report = studied
    assert json.loads((folder / "report.json").read_text()) == report
    assert list(report["scores"]) == agents.bot_names("duel")
    assert (report["format"], report["training"]["steps"]) == (1, 1024)
    assert agents.load(folder, report["rules"]).name == str(folder)


def test_the_page_shows_the_figures_and_stands_alone(studied):
    folder, report = studied
    page = Page(folder / "report.html")
    for result in (*report["scores"].values(), report["self_play"]["first_mover"]):
        assert (
            f"{result['score']:.3f}{result['low']:.3f}\N{EN DASH}{result['high']:.3f}" in page.text
        )
    assert page.tags.count("circle") == len(report["training"]["curve"])
    assert all(row["action"] in page.text for row in report["self_play"]["usage"][1:])
    assert page.links == ["data:,"]
    assert not re.search(r"url\(|@import", page.text)


def test_a_designers_names_stay_text(studied):
    page = Page(studied[0] / "report.html")
    assert HOSTILE in page.text
    assert "<b>bold</b>" in page.text
    assert "script" not in page.tags


def test_a_finished_study_is_reported_again_without_more_training(studied):
    folder, report = studied
    (folder / "report.html").unlink()
    again = study(report["rules"], out=folder, games=200, resume=True)
    assert (again["scores"], again["training"]["steps"]) == (report["scores"], 1024)
    assert (folder / "report.html").exists()


def test_a_game_that_never_reaches_melee_is_still_reported(tiny, tmp_path):
    game = load_game("duel:pistols", {"max_passes": 1, "fighter.dexterity": 0})
    report = study(game, steps=256, games=400, out=tmp_path, settings=tiny)
    assert report["self_play"]["first_mover"] is None
    assert "stalling" in Page(tmp_path / "report.html").text


def test_usage_counts_offers_and_uses_by_kind_of_decision():
    usage = {(row["action"], row["decision"]): row for row in played("duel", "greedy")[1]["usage"]}
    assert usage["Roses upper 1 Feint", "attack"]["rate"] < 0.3
    assert usage["Roses upper 6", "attack"]["rate"] > 0.7
    assert usage["Roses Disengage", "attack"]["used"] == 0
    assert usage["Roses Disengage", "attack"]["offered"] > 100
    assert ("Roses Dodge", "attack") not in usage


def test_random_play_favours_the_first_attacker():
    game, result = played("duel", "random", pairs=4000)
    [finding] = findings(game, result)
    assert (finding["subject"], finding["verdict"]) == ("first attacker", "unfair")
    assert finding["low"] < finding["effect"] == pytest.approx(0.125, abs=0.015)


def test_an_unequal_side_and_a_stall_are_found():
    strongest = findings(*played("duel:mismatch"))[0]
    assert (strongest["subject"], strongest["verdict"]) == ("player_0", "unfair")
    assert [finding["verdict"] for finding in findings(*played(HARMLESS))] == ["stalling"]


def test_too_few_games_decide_nothing():
    assert {each["verdict"] for each in findings(*played("duel", pairs=5))} == {"undecided"}


@pytest.mark.parametrize(
    ("name", "peer"), [("batch", "pyspiel"), ("pettingzoo", "rlcard"), ("sb3", "sb3_contrib")]
)
def test_a_benchmark_is_the_ratio_of_two_measured_rates(name, peer):
    pytest.importorskip(peer)
    [figure] = bench([name], seconds=0.01, rounds=1)["figures"]
    ratio = figure["steps_per_second"] / figure["peer_steps_per_second"]
    assert figure["value"] == pytest.approx(ratio)
    assert figure["met"] == (ratio >= figure["target"])
