"""The stop-hit: an attack inside an attack."""

import pytest

from salle.envs.duel.terms import Happened
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee

ATTACK, STOP_HIT = "Rapiers lower 5", "Rapiers upper 3 Stop-hit"
EQUAL_PARRY = "Roses lower 5"  # leaves Ann the initiative and the suit draw


def stop_hit(answer, defence=EQUAL_PARRY, **options):
    """Ann has attacked and Bob has stop-hit. They hold these two cards to go on with."""
    return melee([ATTACK, answer], [STOP_HIT, defence], **options).play(ATTACK, STOP_HIT)


@pytest.mark.rule("Stop-hit")
def test_the_attacker_must_first_defend_in_the_stop_hits_own_line():
    duel = stop_hit("Roses Dodge")
    assert (duel.ann.view.decision, duel.ann.view.foe.called_line) == ("answer", "upper")
    assert duel.ann.view.foe.table is None
    assert duel.ann.choices == {"Roses Dodge", ANNS_SPARE, "desperate defence"}


@pytest.mark.rule("After a stop-hit")
def test_the_defender_then_faces_the_first_attack_still_face_down():
    duel = stop_hit("Roses Dodge").play("Roses Dodge")
    assert (duel.bob.view.decision, duel.bob.view.foe.called_line) == ("defend", "lower")
    assert duel.bob.view.foe.table is None
    assert duel.bob.choices == {EQUAL_PARRY, BOBS_SPARE, "desperate defence"}


@pytest.mark.rule("Stop-hit damage")
@pytest.mark.parametrize(
    ("answer", "damage"),
    [
        ("Rapiers upper 4", 0),
        ("Roses Dodge", 0),
        ("Rapiers upper 1 Feint", 2),
        ("Rapiers middle 6", 3),
        ("Roses middle 6", 3 + 4),
    ],
)
def test_a_stop_hit_wounds_like_any_attack(answer, damage):
    assert stop_hit(answer, deck=["Roses lower 4"]).play(answer).ann.damage == damage


def test_its_follow_up_is_less_when_the_one_who_stop_hits_is_weaker():
    duel = stop_hit("Roses middle 6", deck=["Roses lower 4"], rules={"player_1.strength": 9})
    assert duel.play("Roses middle 6").ann.damage == 3 + 3


def test_an_attacker_who_survives_still_lands_the_blow():
    duel = stop_hit("Rapiers middle 6", "Rapiers middle 5")
    duel.play("Rapiers middle 6", "Rapiers middle 5")
    assert (duel.ann.damage, duel.bob.damage) == (3, 5)


@pytest.mark.rule("Felled by a stop-hit")
def test_an_attacker_killed_by_it_strikes_no_blow():
    duel = stop_hit("Rapiers middle 6", rules={"fighter.hit_points": 3}).play("Rapiers middle 6")
    assert (duel.ending, duel.position.rewards, duel.bob.damage) == ("killed", (-1, 1), 0)


@pytest.mark.rule("Wounded")
def test_an_attacker_wounded_by_it_neither_draws_nor_rips_off():
    attack, answer = "Rapiers lower 2 Draw 2", "Rapiers middle 2 Rip-off 1"
    duel = melee([attack, answer], [STOP_HIT, EQUAL_PARRY])
    duel.play(attack, STOP_HIT, answer, EQUAL_PARRY)
    assert (duel.ann.damage, duel.ann.gained, duel.bob.gained) == (3, [], [])


def test_an_attacker_wounded_by_it_takes_no_cards_for_winning_a_lock():
    attack, answer, lock = "Roses upper 5", "Rapiers middle 6", "Roses upper 3 Lock Hilts"
    duel = melee([attack, answer], [STOP_HIT, lock])
    duel.contest(attacker_wins=True)
    duel.play(attack, STOP_HIT, answer, lock)
    assert (duel.ann.has_initiative, duel.ann.gained) == (True, [])


@pytest.mark.rule("Main exchange")
@pytest.mark.parametrize(
    "answer", ["Rapiers upper 6", "Roses upper 6", "Rapiers upper 3 Riposte", "Rapiers Dodge"]
)
def test_only_the_main_exchange_decides_the_suit_draw_and_the_initiative(answer):
    kept = stop_hit(answer).play(answer, EQUAL_PARRY)
    assert (len(kept.ann.gained), len(kept.bob.gained), kept.ann.has_initiative) == (1, 0, True)
    lost = stop_hit(answer, "Rapiers lower 6").play(answer, "Rapiers lower 6")
    assert (len(lost.ann.gained), len(lost.bob.gained), lost.bob.has_initiative) == (0, 1, True)


def test_a_stop_hit_that_lands_does_not_win_the_initiative():
    assert stop_hit("Rapiers middle 6").play("Rapiers middle 6", EQUAL_PARRY).ann.has_initiative


@pytest.mark.rule("Cards for an answer")
def test_a_draw_on_the_answer_waits_for_the_end_of_the_pass():
    duel = stop_hit("Roses upper 3 Draw 1").play("Roses upper 3 Draw 1")
    assert duel.ann.gained == []
    assert len(duel.play(EQUAL_PARRY).ann.gained) == 2


def test_a_rip_off_on_the_answer_waits_for_the_end_of_the_pass():
    stop, answer = "Roses middle 3 Stop-hit", "Roses middle 3 Rip-off 1"
    duel = melee([ATTACK, answer], [stop, EQUAL_PARRY]).play(ATTACK, stop, answer)
    assert duel.ann.gained == []
    assert BOBS_SPARE in duel.play(EQUAL_PARRY).ann.gained


def test_a_stop_hit_card_is_a_plain_answer():
    stop, answer = "Roses lower 3 Stop-hit", "Rapiers lower 3 Stop-hit"
    duel = melee([ATTACK, answer], [stop]).play(ATTACK, stop, answer)
    assert (duel.ann.damage, duel.bob.view.decision) == (0, "defend")


@pytest.mark.rule("One stop-hit a pass")
def test_the_defenders_second_stop_hit_card_is_a_plain_defence():
    second = "Rapiers lower 3 Stop-hit"
    duel = stop_hit("Roses Dodge", second).play("Roses Dodge", second)
    assert (duel.bob.damage, duel.bob.view.passes) == (2, 1)


def test_the_next_pass_allows_another_stop_hit():
    second = "Roses middle 3 Stop-hit"
    duel = melee([ATTACK, "Roses Dodge"], [STOP_HIT, EQUAL_PARRY, second])
    duel.play(ATTACK, STOP_HIT, "Roses Dodge", EQUAL_PARRY, ANNS_SPARE, second)
    assert duel.ann.view.decision == "answer"


def test_a_stop_hit_card_is_a_plain_attack_and_can_be_stop_hit():
    assert exchange(STOP_HIT, "Rapiers middle 6").bob.damage == 3
    other = "Roses middle 3 Stop-hit"
    assert melee([STOP_HIT], [other]).play(STOP_HIT, other).ann.view.decision == "answer"


@pytest.mark.rule("No lock on a stop-hit")
def test_lock_hilts_is_a_plain_answer():
    lock = "Roses upper 3 Lock Hilts"
    rules = {"cards.Thrust": {"suit": "Roses", "line": "upper", "value": 5, "effect": "stop-hit"}}
    duel = melee([ATTACK, lock], ["Thrust"], rules=rules).play(ATTACK, "Thrust", lock)
    assert duel.ann.damage == 2
    assert not duel.events(Happened.CONTEST)


def test_an_attacker_with_nothing_to_answer_with_takes_the_hit():
    duel = stop_hit("Roses Disengage", deck=["Roses lower 4"], spares=False)
    assert duel.ann.choices == {"take the hit", "desperate defence"}
    assert duel.play("take the hit").ann.damage == 3 + 4


def test_all_four_cards_go_on_the_fatigue_piles_in_one_pass():
    duel = stop_hit("Roses Dodge").play("Roses Dodge", EQUAL_PARRY)
    assert (duel.ann.played, duel.bob.played) == ([ATTACK, "Roses Dodge"], [STOP_HIT, EQUAL_PARRY])
    assert duel.ann.view.passes == 1
