import json
import shlex
from pathlib import Path

import pytest

from salle.cli import main, study_text
from salle.envs import InputError, load_game
from salle.eval import study
from salle.eval.design import budget, studies, study_stages, watching
from salle.eval.design.findings.ranking import ranking
from tests.eval.design.playing import Page

TRENCH = """\
format = 1
extends = "skirmish:library"

[profiles.standard]
social_defence = 30

[characters]
thrower = { side = "red", zone = "trench", items = ["grenade"] }
sentry = { side = "blue", zone = "post", items = ["cudgel"] }

[zones]
trench = { exits = ["wire"] }
wire = { exits = ["post"] }
post = {}

[items]
grenade = { kind = "weapon", keywords = ["Long-Range", "Projectile"], bonus = 2, devastating = 1 }
"""


pytestmark = pytest.mark.usefixtures("in_tmp")


@pytest.fixture(scope="module")
def grenade(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my games")
    (file := folder / "the trench.toml").write_text(TRENCH)
    changes = ["max_turns=30"]
    return folder / "run", study(
        file, overrides=changes, quick=True, steps=250_000, out=folder / "run"
    )


def quick(rules, overrides=(), steps=300_000):
    return study(rules, overrides=overrides, quick=True, steps=steps)


def test_it_leads_with_who_wins_and_how_and_says_that_bots_played(grenade):
    folder, report = grenade
    first = report["findings"][0]
    assert (first["verdict"], first["subject"]) == ("unfair", "red")
    share = sum(each["share"] for each in report["outcomes"] if each["winner"] == "red")
    assert first["text"].startswith(f"Between {report['played_by']}, red scores")
    assert f"It wins {share:.0%} of games, by defeating every foe" in first["text"]
    assert report["played_by"].endswith(" bots")
    assert (report["training"], report["doubts"]) == (None, [])
    assert not (folder / "policy.safetensors").exists()
    assert json.loads((folder / "report.json").read_text()) == report


def test_the_outcomes_add_up_to_the_balance(grenade):
    report = grenade[1]
    scores = [
        each["share"] * (1 - each["score"] if each["winner"] == "blue" else each["score"])
        for each in report["outcomes"]
    ]
    assert sum(scores) == pytest.approx(report["balance"]["side"]["score"])
    assert report["self_play"]["sides"]["red"] == report["balance"]["side"]


def test_the_cause_is_named_and_the_command_of_the_fix_works(grenade, capsys):
    first = grenade[1]["findings"][0]
    assert first["causes"][0]["subject"] == "red's grenade"
    assert abs(first["fix"]["effect"]) <= first["bar"] < first["low"]
    bot = grenade[1]["played_by"].split()[0]
    salle, _, flag, *rules = shlex.split(first["fix"]["command"])
    assert (salle, flag, rules[1:3]) == ("salle", "--quick", ["--set", "max_turns=30"])
    assert main(["match", *rules, bot, bot, "--games", "1000", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sides"]["red"]["score"] == pytest.approx(
        0.5, abs=0.1
    )


def test_additions_come_first_and_injuries_are_traced(grenade):
    folder, report = grenade
    assert next(iter(ranking(report["tactics"]).values()))[0]["subject"] == "grenade"
    harm = {each["name"]: each for each in report["harm"]}
    assert harm["thrower"]["dealt"] == pytest.approx(harm["sentry"]["taken"])
    assert harm["grenade"]["dealt"] > 0.9 * harm["thrower"]["dealt"] > 2
    page = Page(folder / "report.html")
    assert "It can hit sentry (grenade, 85%)" in " ".join(page.text.split())
    assert page.links[1].startswith("data:image/png")
    shown = study_text.study(load_game(report["rules"]), report)
    prose = page.text.partition('{"')[0] + "\n".join(report["self_play"]["example"]) + shown
    assert "red_0" not in prose


def test_of_two_edits_only_the_one_that_matters_is_blamed_and_the_fix_is_small():
    report = quick("duel", ["player_1.hit_points=32", "rulings.cut_ties=2"])
    first = report["findings"][0]
    assert [each["subject"] for each in first["causes"]] == ["player_1.hit_points = 32"]
    [change] = first["try"]
    fighters = load_game("duel", ["player_1.hit_points=32", change]).parsed.seats
    assert abs(fighters[1].hit_points - fighters[0].hit_points) <= 6


def test_a_stall_is_traced_to_its_edit():
    armour = {"upper": 9, "middle": 9, "lower": 9, "fatigue": 0, "proved": True}
    edits = {"armours.harness": armour, "fighter.armour": ["harness"], "max_passes": 40}
    [stall] = [each for each in quick("duel", edits)["findings"] if each["verdict"] == "stalling"]
    assert stall["causes"][0]["subject"] == 'fighter.armour = ["harness"]'
    assert stall["try"] == ["fighter.armour=[]"]


@pytest.mark.slow
def test_what_talk_hides_is_found_when_talk_is_banned():
    edits = {
        "profiles.standard.social_defence": -8,
        "attacks.social attack.devastating": 2,
        "items.sword.bonus": 12,
        "items.sword.devastating": 2,
    }
    report = quick("skirmish:alley", edits, steps=500_000)
    sword = [each for each in report["findings"] if each["subject"] == "sword"]
    [hidden] = [each for each in sword if each["verdict"] == "dominant"]
    assert hidden["hidden_by"] in ("talk", "social attack")
    assert hidden["text"].startswith(f"Once {hidden['hidden_by']} is banned for both sides")


def test_a_dead_option_has_been_tried_and_stock_moves_that_nobody_takes_are_not_proved():
    edits = {
        "items.feather": {"kind": "weapon", "keywords": ["Small"], "bonus": -8},
        **{f"characters.{side} duellist.pockets": ["feather"] for side in ("red", "blue")},
    }
    report = quick("skirmish:alley", edits, steps=300_000)
    [feather] = [each for each in report["findings"] if each["subject"] == "feather"]
    assert feather["verdict"] == "dead"
    assert feather["trial"]["high"] < 0.03
    unused = [each for each in report["tactics"] if each["rate"] == 0 and not each["is_new"]]
    assert unused
    assert not any(each["worth"] for each in unused)


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves whenever it is read, so that time runs out at a fixed point."""
    now = [0.0]

    def clock():
        now[0] += 0.01
        return now[0]

    for module in (budget, study_stages, studies):
        monkeypatch.setattr(module, "working_time", clock)
    return now


@pytest.mark.parametrize("is_quick", [True, False])
def test_a_large_battle_stops_on_time_and_claims_nothing(ticking, is_quick):
    report = study("skirmish:siege", quick=is_quick, minutes=0.05)
    assert ticking[0] < 3.3
    assert (report["findings"], report["balance"], report["training"]) == ([], {}, None)
    assert [each["kind"] for each in report["doubts"]] == ["time"]
    assert report["budget_needed"]["minutes"] >= 0.5
    assert "Too few games" in Page(Path(report["out"], "report.html")).text


@pytest.mark.parametrize("option", [{"init": "master"}, {"games": 10}, {"resume": True}])
def test_options_of_training_are_refused(option):
    with pytest.raises(InputError, match=f"--quick .* --{next(iter(option))}"):
        study("duel", quick=True, **option)


def test_watching_notices_a_saved_deck_waits_out_an_error_and_tells_what_moved(monkeypatch, caplog):
    Path("rules.toml").write_text('format = 1\ndeck = "cards.csv"\n[fighter]\nhit_points = 6\n')
    rows = "suit,line,value,count,name\nRoses,upper,3,15,Cut\nRoses,lower,3,15,Jab\n"
    rows += "Roses,middle,{},4,Lunge\n"
    saves = iter(["many", "many", 20])
    Path("cards.csv").write_text(rows.format(2))
    monkeypatch.setattr(
        watching.time, "sleep", lambda _: Path("cards.csv").write_text(rows.format(next(saves)))
    )
    looks = watching.watch("rules.toml", steps=50_000)
    first, second = next(looks), next(looks)
    assert first.moved is None
    assert second.moved["worth of Lunge"]["low"] > 0
    assert second.report["out"] == first.report["out"]
    assert caplog.text.count("'many'") == 1


def test_a_built_in_game_cannot_be_watched(capsys):
    assert main(["study", "duel", "--watch"]) == 2
    assert "a rules file of your own" in capsys.readouterr().err
