import json
import re
import shlex
import shutil
from dataclasses import replace

import pytest

from salle import agents
from salle.cli import study_text
from salle.envs import InputError, load_game
from salle.eval import study
from salle.eval.design.ablation.experiments import ADAPTATIONS, Experiments
from salle.eval.design.findings.self_play_findings import findings
from salle.eval.planted.cases import CASES
from salle.eval.replays import load_replay
from tests.eval.design.playing import Page, played_by
from tests.helpers import HARMLESS

HOSTILE = '<script>alert("x")</script>'
STEPS = 150_000


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    """Quick games, with four copies of a card that kills."""
    folder, card = (
        tmp_path_factory.mktemp("study"),
        {"name": HOSTILE, "value": 20, "count": 4, "effect": "disarm"},
    )
    edits = {"cards.Roses upper 6": card, "description": "<b>bold</b>", "fighter.hit_points": 8}
    game = load_game("duel", edits | {"cards.Roses upper 5.name": "=1+1"})
    return folder, study(game, steps=STEPS, games=200, out=folder)


def played(rules, bot="tactician", pairs=500):
    game = load_game(rules)
    return game, played_by(bot, game, 2 * pairs)


def test_a_study_writes_what_it_returns(studied):
    folder, report = studied
    assert json.loads((folder / "report.json").read_text()) == report
    assert list(report["scores"]) == agents.bot_names("duel")
    assert report["format"] == 1
    assert STEPS <= report["training"]["steps"] < STEPS + 20_000
    assert agents.load(folder, report["rules"]).name == str(folder)


def test_the_page_shows_the_figures_and_stands_alone(studied):
    folder, report = studied
    page = Page(folder / "report.html")
    for result in report["scores"].values():
        assert (
            f"{result['score']:.3f}{result['low']:.3f}\N{EN DASH}{result['high']:.3f}" in page.text
        )
    assert page.tags.count("circle") == len(report["training"]["curve"]) + 3  # and the lines
    assert all(finding["text"] in page.text for finding in report["findings"])
    assert all(row["action"] in page.text for row in report["self_play"]["usage"][1:])
    assert page.links == ["data:,"]
    assert f"{report['balance']['first_mover']['score']:.2f}for the first attacker" in page.text
    assert not re.search("(?i)placebo|nobody adapted", page.text)
    assert not re.search(r"url\(|@import", page.text)


def test_a_designers_names_stay_text(studied):
    page = Page(studied[0] / "report.html")
    assert HOSTILE in page.text
    assert "<b>bold</b>" in page.text
    assert HOSTILE not in (studied[0] / "report.html").read_text("utf-8")
    assert "'=1+1" in (studied[0] / "tactics.csv").read_text("utf-8")


def test_a_planted_card_is_found_first_with_a_game_and_a_fix(studied):
    folder, report = studied
    finding = report["findings"][0]
    assert (finding["subject"], finding["verdict"]) == (HOSTILE, "dominant")
    assert len(set(finding["adaptations"])) == ADAPTATIONS
    assert finding["weak_players"]["effect"] > 0
    assert report["placebo"]["low"] < 0 < report["placebo"]["high"]
    game, replay = load_game(report["rules"]), load_replay(folder / finding["example"]["file"])
    assert game.action_name(replay["actions"][finding["example"]["start"]]) == HOSTILE
    assert finding["played_by"] == "trained players"
    assert HOSTILE in finding["causes"][0]["subject"]
    assert finding["fix"]["effect"] < finding["bar"]
    _, _, file, *changes = shlex.split(finding["fix"]["command"])
    assert load_game(file, changes[1::2]).plays_like(load_game(game, finding["try"]))
    assert "untested" in {tactic["verdict"] for tactic in report["tactics"]}


def test_an_interrupted_study_repeats_only_the_stage_that_it_was_in(studied, tmp_path, monkeypatch):
    folder, report = studied
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / "report.html").unlink()
    journal = json.loads((tmp_path / "journal.json").read_text())
    del journal["stages"]["adaptation 2"]
    (tmp_path / "journal.json").write_text(json.dumps(journal))
    adaptation, made = Experiments.adaptation, []

    def stopped_once(experiments, index, *rest):
        made.append(index)
        if len(made) == 1:
            raise KeyboardInterrupt
        return adaptation(experiments, index, *rest)

    monkeypatch.setattr(Experiments, "adaptation", stopped_once)
    with pytest.raises(KeyboardInterrupt, match="--resume"):
        study(report["rules"], out=tmp_path, games=200, resume=True)
    again = study(report["rules"], out=tmp_path, games=200, resume=True)
    assert made == [2, 2]
    assert (again["scores"], again["training"]["steps"]) == (
        report["scores"],
        report["training"]["steps"],
    )
    assert again["findings"][0]["adaptations"][:2] == report["findings"][0]["adaptations"][:2]
    assert (tmp_path / "report.html").exists()


def test_a_damaged_journal_is_said_to_be_so(studied, tmp_path):
    shutil.copytree(studied[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / "journal.json").write_text('{"format": 1, "stag')
    with pytest.raises(InputError, match=r"journal\.json: damaged"):
        study(studied[1]["rules"], out=tmp_path, resume=True)


def test_a_study_with_a_weak_player_and_no_time_opens_with_that(tiny, tmp_path):
    unaided = replace(tiny, unadvised=1)
    report = study("duel", steps=1024, games=20, out=tmp_path, settings=unaided, init="nothing")
    assert (report["training"]["steps"], report["placebo"]) == (1024, None)
    assert report["scores"]["tactician"]["high"] < 0.5
    assert report["played_by"] == "tactician bots"
    assert {each["kind"] for each in report["doubts"]} == {"weak player", "unscreened", "time"}
    assert report["budget_needed"]["steps"] > 10 * 1024
    shown, page = study_text.study(load_game("duel"), report), Page(tmp_path / "report.html").text
    assert shown.startswith("Doubt      The trained player is weaker than")
    assert page.index("Reasons for doubt") < page.index("These games were played by")
    assert "screened 0 of" in page


def test_a_planted_fault_counts_as_found_only_near_the_top_with_its_verdict():
    case, other = CASES["duel-tough-side"], {"subject": "dodge", "verdict": "dominant"}
    right = {"subject": "player_1", "verdict": "unfair"}
    assert case.found_in([other, other, right]) == right
    assert case.found_in([other, other, other, right]) is None
    assert case.found_in([right | {"verdict": "undecided"}]) is None
    assert len({load_game(each.source).rules.tobytes() for each in CASES.values()}) == len(CASES)


def test_a_game_that_never_reaches_melee_is_still_reported(tiny, tmp_path):
    game = load_game("duel:pistols", {"max_passes": 1, "fighter.dexterity": 0})
    report = study(game, steps=256, games=400, out=tmp_path, settings=replace(tiny, width=None))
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
    [finding] = findings(game, result, "bots")
    assert (finding["subject"], finding["verdict"]) == ("first attacker", "unfair")
    assert finding["low"] < finding["effect"] == pytest.approx(0.125, abs=0.015)


def test_an_unequal_side_and_a_stall_are_found():
    strongest = findings(*played("duel:mismatch"), "bots")[0]
    assert (strongest["subject"], strongest["verdict"]) == ("player_0", "unfair")
    assert [finding["verdict"] for finding in findings(*played(HARMLESS), "bots")] == ["stalling"]


def test_too_few_games_decide_nothing():
    assert {each["verdict"] for each in findings(*played("duel", pairs=12), "bots")} == {
        "undecided"
    }
