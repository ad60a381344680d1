"""check, compare, sweep and tune."""

import csv
import json

import pytest

import salle.eval
from salle.cli import main
from salle.envs import InputError, RulesWarning, load_game
from salle.envs.registry import variant
from salle.eval.design.commands.differences import load_to_vary, require_effects
from salle.eval.design.commands.goals import Goal, goals_of, with_goals
from salle.eval.design.commands.ranges import read_ranges

SHORT = {"fighter.hit_points": 6}  # for quick games
ARMS = "fighter.weapon=rapier,sabre"
DRAW = load_game("duel").settings["rulings"]["desperate_draw"]


@pytest.mark.parametrize(
    ("low", "high", "outcome"),
    [(0.46, 0.54, "pass"), (0.56, 0.6, "fail"), (0.3, 0.44, "fail"), (0.5, 0.56, "undecided")],
)
def test_a_goal_is_decided_only_by_its_whole_interval(low, high, outcome):
    figure = {"score": (low + high) / 2, "low": low, "high": high}
    assert Goal("sides", "", 0.45, 0.55).outcome(figure) == outcome


@pytest.mark.parametrize("family", ["duel", "skirmish"])
def test_goals_merge_survive_export_and_change_no_rule(family, tmp_path):
    game = with_goals(
        load_game(family, {"goals.cut_off": 0.1}), ["worth.a b=0..0.2", "sides=0.4..0.6"]
    )
    (tmp_path / "rules.toml").write_text(game.export(False)["rules.toml"], "utf-8")
    again = load_game(tmp_path / "rules.toml")
    assert {*goals_of(again)} == {
        ("sides", "", 0.4, 0.6),
        ("cut_off", "", None, 0.1),
        ("worth", "a b", 0, 0.2),
    }
    assert again.rules.tobytes() == load_game(family).rules.tobytes()


def test_ranges_are_read_as_people_type_them(duel):
    texts = [
        "fighter.skill=0..2",
        "rulings.flee_reward=-1..-0.5",
        "fighter.armour=[],[helmet, cuirass]",
    ]
    whole, real, lists = read_ranges(duel, texts)
    assert (whole.listed(), real.span, real.is_whole) == (["0", "1", "2"], (-1, -0.5), False)
    assert lists.listed() == ["[]", "[helmet, cuirass]"]
    assert read_ranges(duel, {"fighter.weapon": ["sabre", "dagger"]})[0].ends == [
        '"sabre"',
        '"dagger"',
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check duel --goal first_mover", "expected KEY=VALUE"),
        ("check duel --goal first_move=0.4..0.6", "Did you mean 'first_mover'"),
        ("check duel --goal sides=0.6..0.4", "least, most"),
        ("check duel --goal worth.dodgy=0..0.1", "Did you mean 'dodge'"),
        ("check duel --minutes 0", "above 0"),
        ("compare duel", "Name the NEW rules"),
        ("compare duel skirmish", "not rules of the same game"),
        ("compare duel duel --tactic dogde", "Did you mean 'dodge'"),
        ("sweep duel fighter.skill", "Expected KEY="),
        ("sweep duel fighter.skill=1", "two or more values"),
        ("sweep duel fighter.skil=1,2", "Did you mean 'skill'"),
        ("sweep duel fighter.hit_points=5,-1", "hit_points"),
        ("sweep duel rulings.flee_reward=-1..-0.5", "list the values"),
        ("tune duel fighter.skill=2..0", "must be the smaller"),
        ("tune duel fighter.skill=0..2 --trials 0", "--trials"),
        ("check skirmish --goal first_mover=0.4..0.6", "nobody moves first"),
        ("check skirmish --goal use.buckler=0..0.5", "works without being chosen"),
        ("tune duel fighter.skill=0..2 --device abacus", "abacus"),
        ("tune duel fighter.skill=0..2 --minutes -1 --out a/b", "above 0"),
        ("compare duel duel --out a", "the same in play"),
        ("compare duel --set description=Mine", "the same in play"),
        ("compare duel --set weapons.sabre.reach=5 --set fighter.skill=1", "uses 'sabre'"),
        ("sweep skirmish profiles.swordman.max_injuries=3,9", "Did you mean 'swordsman'"),
        ("sweep duel weapons.sabre.reach=2,5 --out a", "uses 'sabre'"),
        ("sweep duel fighter.weapon=sabre,dagger,Sabre", "sabre and Sabre give the same game"),
        ("sweep duel description=a,b", "does not depend on names"),
        ("sweep duel goals.cut_off=0.1,0.2", "does not depend on names"),
        ("tune duel fighter.skill=0..2 armours.helmet.upper=1..5", "uses 'helmet'"),
        ("tune duel fighter.skill=0..2 player_0.skill=0..2 player_1.skill=0,1", "overridden by"),
    ],
)
def test_bad_input_is_refused_before_any_work(line, cause, in_tmp, capsys):
    assert main(line.split()) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert not list(in_tmp.iterdir())


@pytest.mark.filterwarnings("error")
def test_settings_that_work_only_together_are_varied(duel):
    require_effects(duel, read_ranges(duel, ["weapons.sabre.reach=1..5", ARMS]))
    load_to_vary("duel", ["weapons.sabre.reach=5"], ARMS)
    with pytest.warns(RulesWarning, match="uses 'dagger'"):
        load_to_vary("duel", ["weapons.dagger.reach=5"], ARMS)
    with pytest.warns(RulesWarning, match="this setting is varied"):
        load_to_vary("duel", ["fighter.weapon=dagger"], ARMS)


def test_two_rule_sets_that_play_alike_are_refused_with_the_cause(duel):
    with pytest.raises(InputError, match="uses 'sabre'"):
        salle.eval.compare(duel, variant(duel, "weapons.sabre.reach=5"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: salle.eval.sweep("duel", {"fighter.skill": 2}),
        lambda: salle.eval.sweep("duel", "fighter.skill=1,2", tactics=[3]),
        lambda: salle.eval.check("duel", [0.5]),
        lambda: salle.eval.tune("duel", "fighter.skill=1,2", trials=1.5),
    ],
)
def test_an_argument_of_the_wrong_shape_is_bad_input(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.usefixtures("known_tallies")
def test_check_exits_with_one_and_names_what_failed(capsys):
    line = "check duel --set fighter.hit_points=6 --set player_1.hit_points=20 --steps 1 --json"
    goals = [
        "sides=0.45..0.55",
        "cut_off=0.05",
        "use.dodge=0.2..1",
        "worth.desperate defence=0..0.01",
    ]
    assert main([*line.split(), *(f"--goal={goal}" for goal in goals)]) == 1
    printed = capsys.readouterr()
    outcomes = {each["goal"]: each["outcome"] for each in json.loads(printed.out)["goals"]}
    assert outcomes == {
        "sides": "fail",
        "cut_off": "pass",
        "use.dodge": "pass",
        "worth.desperate defence": "fail",
    }
    assert "Goals not met: sides, worth.desperate defence." in printed.err


@pytest.mark.usefixtures("known_tallies")
def test_a_limit_on_all_tactics_finds_the_one_that_breaks_it():
    [goal] = salle.eval.check(load_game("duel", SHORT), {"max_worth": 0.1}, steps=1)["goals"]
    assert goal["outcome"] == "fail"
    assert (goal["what"], goal["measured"]["score"]) == (
        "desperate defence",
        pytest.approx(0.06 * DRAW),
    )


@pytest.mark.usefixtures("known_tallies")
def test_compare_shows_what_moved_and_what_did_not(tmp_path):
    old = load_game("duel", SHORT)
    new = load_game(old, {"rulings.desperate_draw": 1})
    result = salle.eval.compare(old, new, tactics="desperate defence", steps=1, out=tmp_path)
    [tactic] = result["tactics"]
    assert tactic["moved"]
    assert tactic["change"] == pytest.approx(0.06 * (1 - DRAW))
    assert not next(each for each in result["balance"] if each["measure"] == "side")["moved"]
    assert json.loads((tmp_path / "compare.json").read_text()) == result


@pytest.mark.usefixtures("known_tallies")
def test_a_sweep_gives_curves(tmp_path):
    game = load_game("duel", SHORT)
    result = salle.eval.sweep(
        game, "player_0.hit_points=2,20", tactics="Dodge", steps=1, out=tmp_path
    )
    frail, tough = (point["balance"]["side"] for point in result["points"])
    assert [frail["score"], tough["score"]] == pytest.approx([2 / 8, 20 / 26])
    assert frail["low"] < frail["score"] < frail["high"] < frail["score"] + 0.01
    rows = list(csv.DictReader((tmp_path / "sweep.csv").read_text("utf-8-sig").splitlines()))
    assert [row["value"] for row in rows if row["measure"] == "Worth of dodge"] == ["2", "20"]
    assert (tmp_path / "sweep.html").read_text("utf-8").count("<circle") == len(rows)


@pytest.mark.usefixtures("known_tallies")
def test_tune_writes_rules_that_meet_the_goal_and_never_overwrites_unasked(tmp_path):
    game = load_game("duel", SHORT | {"player_1.hit_points": 30})
    search = game, "player_1.hit_points=1,6,30", ["sides=0.4..0.6"]
    result = salle.eval.tune(*search, trials=6, steps=1, out=tmp_path)
    assert (result["best"], result["check"]["outcome"]) == (["player_1.hit_points=6"], "pass")
    tuned = load_game(tmp_path / "rules.toml")
    assert (tuned.parsed.seats[1].hit_points, tuned.goals) == (6, {"sides": [0.4, 0.6]})
    with pytest.raises(InputError, match="--overwrite"):
        salle.eval.tune(*search, out=tmp_path)


@pytest.mark.slow
def test_with_real_training_a_check_decides_lopsided_goals():
    game = load_game("duel", SHORT | {"player_1.hit_points": 20})
    goals = ["sides=0.45..0.55", "cut_off=0.05", "worth.desperate defence=0..0.01"]
    result = salle.eval.check(game, goals, steps=350_000)
    assert [each["outcome"] for each in result["goals"]] == ["fail", "pass", "fail"]
