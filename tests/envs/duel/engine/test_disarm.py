"""Disarming, and life without a weapon."""

import pytest

from tests.envs.duel.scripted import BOBS_SPARE, exchange, melee

DISARM = "Roses upper 4 Disarm"
STOP_HIT = "Rapiers upper 3 Stop-hit"
ANY_LINE = {"rulings.disarm_needs_line": False}


def with_bob_disarmed(ann, bob, **options):
    duel = melee(ann, bob, **options)
    duel.bob.record.status.disarmed = True
    return duel


@pytest.mark.rule("Attacking Disarm")
@pytest.mark.parametrize(
    ("defence", "in_line_only", "in_any_line"),
    [
        ("Rapiers upper 1 Feint", True, True),
        ("Rapiers upper 2 Draw 2", True, True),
        ("Rapiers upper 3 Riposte", False, False),
        ("Rapiers upper 6", False, False),
        ("Rapiers lower 2 Draw 2", True, True),
        ("Rapiers lower 6", True, False),
        ("Rapiers middle 3 Lock Hilts", True, False),
        ("Rapiers Dodge", False, False),
    ],
)
def test_an_attacking_disarm_needs_two_more_and_never_wounds(defence, in_line_only, in_any_line):
    for rules, disarmed in (({}, in_line_only), (ANY_LINE, in_any_line)):
        duel = exchange(DISARM, defence, rules=rules)
        assert (duel.bob.disarmed, duel.bob.damage) == (disarmed, 0)


@pytest.mark.parametrize("rules", [{}, ANY_LINE])
def test_no_defence_counts_as_nothing_against_a_disarm(rules):
    duel = melee([DISARM], ["Roses Disengage"], rules=rules, spares=False)
    duel.play(DISARM, "take the hit")
    assert (duel.bob.disarmed, duel.bob.damage, duel.ann.has_initiative) == (True, 0, True)


@pytest.mark.rule("Lock against a Disarm")
def test_lock_hilts_in_line_evades_a_disarm_of_any_value():
    lock = "Roses upper 3 Lock Hilts"
    rules = {"cards.Wrench": {"suit": "Roses", "line": "upper", "value": 9, "effect": "disarm"}}
    duel = melee(["Wrench"], [lock], rules=rules)
    duel.contest(attacker_wins=True)  # or Bob would recover the weapon at once
    assert not duel.play("Wrench", lock).bob.disarmed


def test_a_higher_parry_takes_the_initiative_from_a_disarm():
    assert exchange(DISARM, "Roses upper 5").bob.has_initiative


def test_a_disarmed_defender_is_not_wounded_and_so_draws():
    duel = exchange(DISARM, "Roses middle 2 Draw 2")
    assert (duel.bob.disarmed, len(duel.bob.gained)) == (True, 3)


@pytest.mark.rule("Defending Disarm")
@pytest.mark.parametrize(
    ("attack", "disarmed", "loses_initiative"),
    [
        ("Rapiers upper 1 Feint", True, True),
        ("Rapiers upper 2 Draw 2", True, True),
        ("Rapiers upper 3 Riposte", False, True),
        ("Rapiers upper 4", False, False),
        ("Rapiers upper 6", False, False),
    ],
)
def test_a_defending_disarm_in_line_stops_all_damage_and_disarms_at_two_more(
    attack, disarmed, loses_initiative
):
    duel = exchange(attack, DISARM)
    assert (duel.ann.damage, duel.bob.damage) == (0, 0)
    assert (duel.ann.disarmed, duel.bob.has_initiative) == (disarmed, loses_initiative)


def test_a_defending_disarm_in_the_wrong_line_does_nothing():
    duel = exchange("Roses middle 2 Draw 2", DISARM)
    assert (duel.bob.damage, duel.ann.disarmed, duel.ann.has_initiative) == (2, False, True)


@pytest.mark.parametrize(
    ("attack", "disarmed"), [("Roses middle 2 Draw 2", True), ("Roses middle 6", False)]
)
def test_a_setting_lets_a_defending_disarm_work_in_any_line(attack, disarmed):
    duel = exchange(attack, DISARM, rules=ANY_LINE)
    assert (duel.bob.damage, duel.ann.disarmed, duel.bob.has_initiative) == (0, disarmed, disarmed)


@pytest.mark.parametrize(
    ("margin", "other", "disarms"),
    [(1, "Rapiers upper 3 Riposte", True), (3, "Rapiers upper 2 Draw 2", False)],
)
def test_the_margin_is_a_setting(margin, other, disarms):
    rules = {"rulings.disarm_margin": margin}
    assert exchange(DISARM, other, rules=rules).bob.disarmed == disarms
    assert exchange(other, DISARM, rules=rules).ann.disarmed == disarms


@pytest.mark.rule("Disarm against a stop-hit")
def test_a_lower_disarm_does_not_stop_a_stop_hit():
    rules = {"cards.Thrust": {"suit": "Roses", "line": "upper", "value": 6, "effect": "stop-hit"}}
    duel = melee(["Rapiers lower 5", DISARM], ["Thrust"], rules=rules)
    assert duel.play("Rapiers lower 5", "Thrust", DISARM).ann.damage == 2


def test_a_defender_disarmed_in_a_stop_hit_faces_the_attack_without_a_weapon():
    duel = melee(
        ["Rapiers lower 5", DISARM], [STOP_HIT, "Roses lower 6"], rules={"rulings.disarm_margin": 1}
    )
    duel.play("Rapiers lower 5", STOP_HIT, DISARM)
    assert duel.bob.choices == {"take the hit", "desperate defence"}


@pytest.mark.rule("Disarmed")
def test_a_disarmed_defender_must_dodge_and_cannot_parry_or_stop_hit():
    duel = with_bob_disarmed(["Rapiers upper 5"], ["Roses upper 6", STOP_HIT, "Roses Dodge"])
    assert duel.play("Rapiers upper 5").bob.choices == {"Roses Dodge", "desperate defence"}


def test_a_disarmed_defender_without_a_dodge_takes_the_hit_and_keeps_the_cards():
    duel = with_bob_disarmed(["Rapiers upper 5"], ["Rapiers upper 6"], deck=["Roses lower 4"])
    duel.play("Rapiers upper 5", "take the hit")
    assert (duel.bob.damage, duel.bob.disarmed) == (5 + 4, True)
    assert duel.bob.hand == ["Rapiers upper 6", BOBS_SPARE]


@pytest.mark.rule("Rearming")
@pytest.mark.parametrize(("dodge", "recovers"), [("Rapiers Dodge", True), ("Roses Dodge", False)])
def test_a_dodge_recovers_the_weapon_only_if_it_wins_the_initiative(dodge, recovers):
    duel = with_bob_disarmed(["Rapiers upper 5"], [dodge]).play("Rapiers upper 5", dodge)
    assert duel.bob.has_initiative == recovers != duel.bob.disarmed


def test_being_passed_the_initiative_recovers_the_weapon():
    duel = with_bob_disarmed([], [])
    duel.ann.record.status.fatigue_lost = 1
    assert not duel.play("pass initiative").bob.disarmed


@pytest.mark.parametrize(
    ("bobs_cut", "recovers"), [("Roses lower 6", True), ("Roses Dodge", False)]
)
def test_a_new_cut_recovers_the_weapon_only_if_it_is_won(bobs_cut, recovers):
    duel = with_bob_disarmed(["Rapiers Disengage"], [])
    duel.stack_cuts(("Roses lower 4", bobs_cut))
    assert duel.play("Rapiers Disengage", "re-engage").bob.disarmed != recovers


@pytest.mark.rule("Bare hands")
def test_a_brawler_cannot_be_disarmed_in_defence():
    duel = exchange(DISARM, "Rapiers upper 1 Feint", rules={"player_1.weapon": "fists"})
    assert (duel.bob.disarmed, duel.bob.damage) == (False, 0)


def test_a_brawler_cannot_be_disarmed_in_attack_so_a_feint_holds():
    duel = exchange("Rapiers upper 1 Feint", DISARM, rules={"player_0.weapon": "fists"})
    assert (duel.ann.disarmed, duel.ann.has_initiative) == (False, True)


def test_a_brawler_can_disarm_a_fencer():
    assert exchange(DISARM, "Roses lower 6", rules={"player_0.weapon": "fists"}).bob.disarmed
