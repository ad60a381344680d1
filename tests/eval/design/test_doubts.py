from salle.eval.design.findings import doubts
from salle.eval.design.findings.text import with_those_of_bots


def finding(subject, verdict, effect=0.3, by="trained players"):
    figures = {"effect": effect, "bar": 0.15, "is_new": False, "text": "", "played_by": by}
    return {"kind": "weapon", "subject": subject, "key": subject, "verdict": verdict, **figures}


def around(score, reach):
    return {"score": score, "low": score - reach, "high": score + reach}


def test_a_player_is_in_doubt_only_if_it_surely_loses():
    scores = {"sneak": around(0.27, 0.05), "archer": around(0.45, 0.1)}
    found = doubts.about_the_player(scores, around(0.75, 0.05))
    assert [each["subject"] for each in found] == ["sneak", "counter"]
    assert "0.27 (0.22-0.32)" in found[0]["text"]
    assert doubts.about_the_player({}, around(0.6, 0.05)) == []


def test_a_doubted_players_verdict_stands_only_if_the_bots_reached_it_too():
    found = [finding("axe", "dominant"), finding("bow", "dominant"), finding("mace", "dead")]
    doubts.undermine(found, [finding("axe", "dominant"), finding("bow", "strong")])
    assert [each["verdict"] for each in found] == ["dominant", "undecided", "undecided"]


def test_the_bots_word_stands_unless_trained_players_speak_against_it():
    names = "unmeasured", "leaning", "refuted", "cleared"
    quick = [finding(name, "dominant", by="bots") for name in names]
    own = [finding("leaning", "undecided", 0.2), finding("refuted", "undecided", 0.05)]
    trained = {"tactics": [{"key": name, "worth": name != "unmeasured"} for name in names]}
    merged = with_those_of_bots(own, trained, quick)
    assert {each["subject"]: each["played_by"] for each in merged} == {
        "unmeasured": "bots",
        "leaning": "bots",
        "refuted": "trained players",
    }
