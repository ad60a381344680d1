"""One pass with ordinary cards: attack, defence, draws and initiative."""

from fractions import Fraction

import pytest

from salle.envs.duel.terms import Happened
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee

NO_DESPERATION = {"rulings.desperate_defence": "never"}


@pytest.mark.rule("Attack")
def test_every_lined_card_can_attack_and_calls_its_own_line():
    for card in melee().game.cards:
        if card.line:
            duel = melee([card.name], ["Roses Dodge"], spares=False).play(card.name)
            assert (duel.bob.view.decision, duel.bob.view.foe.called_line) == ("defend", card.line)


def test_an_attacker_cannot_dodge_wait_flee_or_pass_for_no_reason():
    duel = melee(["Rapiers upper 5", "Rapiers Dodge"])
    assert duel.ann.choices == {"Rapiers upper 5", ANNS_SPARE}


@pytest.mark.rule("Face down")
def test_the_attack_lies_face_down_until_the_defence_is_played():
    duel = melee(["Rapiers upper 5"], ["Roses upper 6"]).play("Rapiers upper 5")
    assert duel.bob.view.foe.table is None
    assert duel.ann.table.name == "Rapiers upper 5"
    duel.play("Roses upper 6")
    assert [card.name for card in duel.bob.view.foe.played] == ["Rapiers upper 5"]


@pytest.mark.rule("Defence")
def test_a_defender_must_play_a_card_of_any_line_or_a_dodge():
    bob = ["Roses middle 5", "Roses Dodge", "Roses Intuition", "Roses Disengage"]
    duel = melee(["Rapiers upper 5"], bob).play("Rapiers upper 5")
    assert duel.bob.choices == {"Roses middle 5", BOBS_SPARE, "Roses Dodge", "desperate defence"}


@pytest.mark.parametrize("card", ["Roses lower 4", "Roses Dodge"])
def test_one_playable_card_is_enough_to_forbid_taking_the_hit(card):
    duel = melee(["Rapiers upper 5"], [card], rules=NO_DESPERATION, spares=False)
    assert duel.play("Rapiers upper 5").bob.choices == {card}


@pytest.mark.rule("No defence")
def test_with_nothing_to_play_the_hit_is_at_full_value_and_counts_as_mismatched():
    duel = melee(
        ["Rapiers upper 5", "Rapiers upper 6"],
        ["Rapiers Disengage"],
        deck=["Roses lower 4", "Roses upper 6"],
        spares=False,
    )
    assert duel.play("Rapiers upper 5").bob.choices == {"take the hit", "desperate defence"}
    duel.play("take the hit")
    assert duel.bob.damage == 5 + 4
    assert (duel.ann.gained, duel.bob.hand) == (["Roses upper 6"], ["Rapiers Disengage"])
    assert duel.ann.has_initiative


@pytest.mark.rule("Parry")
@pytest.mark.parametrize(
    ("attack", "defence", "damage", "loses_initiative"),
    [
        pytest.param("Rapiers upper 5", "Roses upper 5", 0, False, id="equal"),
        pytest.param("Rapiers upper 5", "Roses upper 6", 0, True, id="one higher"),
        pytest.param("Rapiers upper 4", "Rapiers upper 6", 0, True, id="two higher"),
        pytest.param("Rapiers upper 6", "Rapiers upper 4", 2, False, id="lower"),
        pytest.param("Rapiers upper 4", "Rapiers lower 6", 4, False, id="higher, wrong line"),
    ],
)
def test_an_equal_card_in_line_parries_and_a_higher_one_takes_the_initiative(
    attack, defence, damage, loses_initiative
):
    duel = exchange(attack, defence)
    assert (duel.ann.damage, duel.bob.damage) == (0, damage)
    assert duel.bob.has_initiative == loses_initiative != duel.ann.has_initiative


@pytest.mark.rule("Initiative")
@pytest.mark.parametrize(
    ("attack", "defence", "keeps"),
    [
        pytest.param("Rapiers upper 1 Feint", "Roses upper 4 Disarm", False, id="disarmed"),
        pytest.param("Rapiers upper 1 Feint", "Roses upper 3 Lock Hilts", False, id="lock"),
        pytest.param("Rapiers upper 1 Feint", "Rapiers Dodge", False, id="dodge"),
        pytest.param("Rapiers upper 1 Feint", "Rapiers upper 3 Riposte", False, id="riposte"),
        pytest.param("Rapiers upper 1 Feint", "Roses upper 6", True, id="feint"),
        pytest.param("Rapiers upper 5", "Roses upper 6", False, id="higher parry"),
        pytest.param("Rapiers upper 5", "Roses upper 5", True, id="none"),
    ],
)
def test_the_first_rule_that_applies_settles_the_initiative(attack, defence, keeps):
    duel = melee([attack], [defence])
    duel.contest(attacker_wins=False)
    duel.play(attack, defence)
    assert duel.ann.has_initiative == keeps != duel.bob.has_initiative


def test_the_one_who_won_the_initiative_attacks_in_the_next_pass():
    duel = melee(["Rapiers upper 5", "Roses lower 4"], ["Roses upper 6", "Roses middle 6"])
    duel.play("Rapiers upper 5", "Roses upper 6", "Roses middle 6", "Roses lower 4")
    assert (duel.ann.damage, duel.bob.damage, duel.ann.view.passes) == (6, 0, 2)


@pytest.mark.rule("Matched suits")
def test_matching_suits_give_the_defender_a_card():
    duel = exchange("Rapiers upper 5", "Rapiers upper 6", deck=["Roses lower 4"])
    assert (duel.ann.gained, duel.bob.gained) == ([], ["Roses lower 4"])


@pytest.mark.rule("Unmatched suits")
def test_different_suits_give_the_attacker_a_card():
    duel = exchange("Rapiers upper 5", "Roses upper 6", deck=["Roses lower 4"])
    assert (duel.ann.gained, duel.bob.gained) == (["Roses lower 4"], [])


def test_a_wounded_defender_loses_the_suit_draw_and_nobody_gets_it():
    duel = exchange("Rapiers upper 6", "Rapiers upper 5")
    assert (duel.bob.damage, duel.ann.gained, duel.bob.gained) == (1, [], [])


def test_a_wound_bars_drawing_for_one_pass_only():
    duel = melee(["Rapiers upper 6", "Roses lower 4"], ["Rapiers upper 5", "Roses lower 5"])
    duel.play("Rapiers upper 6", "Rapiers upper 5", "Roses lower 4", "Roses lower 5")
    assert (duel.bob.damage, len(duel.bob.gained)) == (1, 1)


@pytest.mark.rule("Draw")
@pytest.mark.parametrize(
    ("attack", "defence", "draws"),
    [
        pytest.param("Rapiers upper 2 Draw 2", "Roses upper 5", (3, 0), id="parried"),
        pytest.param("Rapiers upper 2 Draw 2", "Roses lower 5", (3, 0), id="landed"),
        pytest.param("Rapiers upper 2 Draw 2", "Rapiers upper 5", (2, 1), id="suits match"),
        pytest.param("Roses upper 1 Feint", "Roses upper 3 Draw 1", (0, 2), id="as a defence"),
        pytest.param("Rapiers upper 5", "Roses upper 3 Draw 1", (1, 0), id="wounded"),
    ],
)
def test_an_unwounded_player_takes_both_the_suit_draw_and_the_printed_one(attack, defence, draws):
    duel = exchange(attack, defence)
    assert (len(duel.ann.gained), len(duel.bob.gained)) == draws


@pytest.mark.rule("Order of draws")
def test_the_attacker_draws_first_even_when_losing_the_initiative():
    deck = ["Roses lower 4", "Roses lower 5", "Roses lower 6", "Roses middle 5"]
    duel = exchange("Rapiers upper 2 Draw 2", "Roses upper 3 Draw 1", deck=deck)
    assert duel.bob.has_initiative
    assert (duel.ann.gained, duel.bob.gained) == (deck[:3], deck[3:])


@pytest.mark.rule("Rip-off")
@pytest.mark.parametrize("defence", ["Rapiers middle 5", "Rapiers upper 5"], ids=["parry", "hit"])
def test_a_rip_off_takes_a_card_whether_or_not_the_attack_lands(defence):
    attack = "Rapiers middle 2 Rip-off 1"
    duel = melee([attack], [defence]).play(attack, defence)
    assert duel.ann.gained == [BOBS_SPARE]
    assert BOBS_SPARE not in duel.bob.hand


def test_a_defender_rips_off_unless_wounded():
    assert exchange("Roses upper 1 Feint", "Roses upper 2 Rip-off 1").bob.hand.count(ANNS_SPARE)
    assert exchange("Roses upper 5", "Roses upper 2 Rip-off 1").bob.gained == []


def test_a_rip_off_takes_any_card_of_the_hand_with_equal_chance():
    attack, kept = "Rapiers middle 2 Rip-off 1", ["Roses Dodge", "Roses Dodge", "Roses upper 6"]
    duel = melee([attack], ["Rapiers upper 5", *kept]).play(attack)
    for card, chance in (("Roses Dodge", Fraction(1, 2)), ("Roses upper 6", Fraction(1, 4))):
        assert duel.odds("Rapiers upper 5", lambda end, card=card: card in end.ann.hand) == chance


@pytest.mark.rule("Rip-offs first")
def test_rip_offs_come_before_draws_so_an_empty_hand_loses_nothing():
    attack, defence = "Rapiers middle 2 Rip-off 1", "Rapiers middle 5"
    duel = melee([attack, "Roses Dodge"], [defence], deck=["Roses lower 4"], spares=False)
    duel.play(attack, defence)
    assert (duel.ann.hand, duel.bob.hand) == (["Roses Dodge"], ["Roses lower 4"])


@pytest.mark.rule("Order of rip-offs")
def test_the_attacker_rips_off_first_so_the_defender_can_take_the_card_back():
    attack, defence = "Rapiers middle 2 Rip-off 1", "Roses middle 3 Rip-off 1"
    duel = melee([attack], [defence, "Roses upper 6"], deck=["Roses lower 4"], spares=False)
    duel.play(attack, defence)
    assert [event.seat for event in duel.events(Happened.RIP_OFF)] == [0, 1]
    assert (duel.ann.hand, duel.bob.hand) == (["Roses lower 4"], ["Roses upper 6"])
