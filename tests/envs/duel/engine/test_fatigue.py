"""Fatigue, rest, and the limit on a duel's length."""

import pytest

from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee

ATTACK, EQUAL_PARRY = "Rapiers upper 5", "Roses upper 5"
STOP_HIT, PASS = "Roses middle 3 Stop-hit", "pass initiative"
DODGES = ["Rapiers Dodge"] * 3 + ["Roses Dodge"] * 3


def tired(ann=(), bob=(), **options):
    """Both have lost two points of Max Hand."""
    duel = melee(ann, bob, **options)
    duel.ann.record.status.fatigue_lost = duel.bob.record.status.fatigue_lost = 2
    return duel


@pytest.mark.rule("Fatigue pile")
def test_intuition_and_disengage_go_on_the_fatigue_pile():
    duel = melee(["Rapiers Disengage", "Rapiers Intuition"], ["Roses Intuition"])
    duel.play("Roses Intuition", "Rapiers Intuition", "Rapiers Disengage", "re-engage")
    assert duel.ann.played == ["Rapiers Disengage", "Rapiers Intuition"]
    assert duel.bob.played == ["Roses Intuition"]


def test_discarded_and_turned_up_cards_do_not():
    duel = melee([ATTACK], deck=["Roses lower 6", *DODGES[:3]])
    duel.play(ATTACK, "desperate defence", "Roses lower 6")
    assert (duel.ann.played, duel.bob.played) == ([ATTACK], ["Roses lower 6"])


@pytest.mark.rule("Tiring")
def test_the_eighth_card_costs_a_point_of_max_hand_and_the_pile_is_discarded():
    ann = [ATTACK, "Rapiers lower 5"]
    duel = melee(ann, [EQUAL_PARRY, "Roses lower 5"], deck=["Roses upper 6", "Roses lower 6"])
    duel.move(DODGES, duel.ann.record.played)
    duel.play(ATTACK, EQUAL_PARRY)
    assert (len(duel.ann.played), duel.ann.max_hand) == (7, 6)
    duel.play("Rapiers lower 5", "Roses lower 5")
    assert (duel.ann.played, duel.ann.max_hand, duel.bob.max_hand) == ([], 5, 6)
    assert duel.cards_in(duel.state.discards) == sorted([*DODGES, *ann])


def test_the_check_waits_for_the_end_of_the_pass_and_costs_one_point_however_large_the_pile():
    duel = melee([ATTACK, "Roses Dodge"], [STOP_HIT, EQUAL_PARRY], rules={"fighter.fatigue": 1})
    duel.play(ATTACK, STOP_HIT, "Roses Dodge")
    assert (duel.ann.max_hand, duel.bob.max_hand) == (6, 6)
    duel.play(EQUAL_PARRY)
    assert (duel.ann.max_hand, duel.bob.max_hand) == (5, 5)
    assert duel.ann.played == duel.bob.played == []


def test_the_check_is_made_after_a_pass_without_an_attack_too():
    duel = tired(bob=["Roses Intuition"], rules={"fighter.fatigue": 1})
    assert duel.play("Roses Intuition", PASS).bob.max_hand == 3


def test_the_discard_after_drawing_is_down_to_the_new_max_hand():
    duel = exchange(ATTACK, EQUAL_PARRY, rules={"player_0.fatigue": 1, "player_0.max_hand": 2})
    assert (duel.ann.max_hand, len(duel.ann.hand), duel.ann.view.decision) == (1, 2, "discard")


@pytest.mark.rule("Least Max Hand")
def test_max_hand_never_falls_below_one_and_no_debt_builds_up():
    rules = {"player_0.fatigue": 1, "player_0.max_hand": 2}
    duel = melee([ATTACK], [EQUAL_PARRY], deck=["Roses lower 6"], rules=rules, spares=False)
    duel.ann.record.status.fatigue_lost = 1
    duel.play(ATTACK, EQUAL_PARRY)
    assert (duel.ann.max_hand, duel.ann.played) == (1, [])
    assert duel.play(PASS).ann.max_hand == 2


@pytest.mark.rule("Weight of armour")
@pytest.mark.parametrize(
    ("rating", "armour", "lowered"),
    [(8, ["cuirass"], 6), (8, ["cuirass", "helmet"], 5), (2, ["cuirass", "helmet"], 1)],
)
def test_armour_lowers_the_fatigue_rating_but_not_below_one(rating, armour, lowered):
    duel = melee(rules={"fighter.fatigue": rating, "player_0.armour": armour})
    assert (duel.ann.fatigue, duel.bob.fatigue) == (lowered, rating)


def test_the_lowered_rating_is_the_one_that_tires():
    duel = exchange(ATTACK, EQUAL_PARRY, rules={"fighter.fatigue": 3, "player_0.armour": "cuirass"})
    assert (duel.ann.max_hand, duel.bob.max_hand) == (5, 6)


@pytest.mark.rule("Handing over")
def test_passing_the_initiative_restores_one_point_and_no_cards():
    duel = tired().play(PASS)
    assert (duel.ann.max_hand, duel.bob.max_hand, duel.bob.has_initiative) == (5, 4, True)
    assert (duel.ann.hand, duel.bob.hand) == ([ANNS_SPARE], [BOBS_SPARE])


def test_cards_on_the_pile_do_not_allow_passing_until_a_point_is_lost():
    assert PASS not in exchange(ATTACK, EQUAL_PARRY).ann.choices
    assert PASS in exchange(ATTACK, EQUAL_PARRY, rules={"fighter.fatigue": 1}).ann.choices


@pytest.mark.rule("No handing back")
def test_the_initiative_can_be_passed_back_only_after_another_pass():
    duel = tired([EQUAL_PARRY], [ATTACK]).play(PASS)
    assert duel.bob.choices == {ATTACK, BOBS_SPARE}
    assert PASS in duel.play(ATTACK, EQUAL_PARRY).bob.choices


@pytest.mark.rule("Cut-off")
@pytest.mark.parametrize(
    "actions",
    [[ATTACK, EQUAL_PARRY], [PASS], ["Rapiers Disengage", "re-engage"]],
    ids=["exchange", "passing the initiative", "re-engaging"],
)
def test_the_duel_is_cut_off_as_a_draw_after_its_last_pass(actions):
    def after_one_pass(max_passes):
        duel = tired([ATTACK, "Rapiers Disengage"], [EQUAL_PARRY], rules={"max_passes": max_passes})
        duel.bob.record.status.wounds = 15  # being ahead counts for nothing
        return duel.play(*actions)

    assert not after_one_pass(2).position.over
    duel = after_one_pass(1)
    assert (duel.ending, duel.position.rewards) == ("cut off", (0, 0))
    assert (duel.position.result.truncated, duel.position.result.length) == (True, 1)


def test_a_kill_in_the_last_pass_is_a_win_and_that_pass_is_counted():
    rules = {"max_passes": 2, "fighter.hit_points": 1}
    duel = melee([ATTACK], [EQUAL_PARRY, "Rapiers upper 6"], rules=rules)
    duel.play(ATTACK, EQUAL_PARRY, ANNS_SPARE, "Rapiers upper 6")
    assert (duel.ending, duel.position.rewards) == ("killed", (1, -1))
    assert (duel.position.result.truncated, duel.position.result.length) == (False, 2)
