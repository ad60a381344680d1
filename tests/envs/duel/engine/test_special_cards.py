"""Feint, Riposte, Dodge, Lock Hilts, Intuition and Disengage."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from salle.envs.duel.terms import Happened, Stream
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee

FEINT, RIPOSTE = "Rapiers upper 1 Feint", "Rapiers upper 3 Riposte"
LOCK = "Roses upper 3 Lock Hilts"
INTUITION, DISENGAGE = "Roses Intuition", "Rapiers Disengage"
ANN_WINS_CUT = ("Roses lower 6", "Roses lower 4")


class TestFeintAndRiposte:
    @pytest.mark.rule("Feint")
    def test_a_parried_feint_keeps_the_initiative(self):
        duel = exchange(FEINT, "Roses upper 6")
        assert (duel.ann.has_initiative, duel.bob.damage) == (True, 0)

    def test_a_feint_that_is_not_parried_wounds(self):
        assert exchange(FEINT, "Roses lower 6").bob.damage == 1

    def test_a_riposte_beats_a_feint(self):
        assert exchange(FEINT, RIPOSTE).bob.has_initiative

    @pytest.mark.rule("Riposte")
    def test_a_riposte_wins_the_initiative_with_an_equal_parry(self):
        assert exchange("Roses upper 3 Draw 1", RIPOSTE).bob.has_initiative

    @pytest.mark.parametrize(
        ("attack", "damage"), [("Rapiers upper 4", 1), ("Rapiers middle 1 Feint", 1)]
    )
    def test_a_riposte_that_fails_to_parry_wins_nothing(self, attack, damage):
        duel = exchange(attack, RIPOSTE)
        assert (duel.ann.has_initiative, duel.bob.damage) == (True, damage)

    @pytest.mark.rule("Wrong role")
    def test_a_riposte_is_a_plain_attack(self):
        assert exchange(RIPOSTE, "Roses upper 5").bob.has_initiative
        assert exchange(RIPOSTE, "Roses upper 3 Draw 1").ann.has_initiative

    def test_a_feint_is_a_plain_defence(self):
        rules = {
            "cards.High Feint": {"suit": "Roses", "line": "upper", "value": 6, "effect": "feint"}
        }
        assert exchange("Rapiers upper 5", "High Feint", rules=rules).bob.has_initiative
        assert exchange("Rapiers upper 6", "High Feint", rules=rules).ann.has_initiative


class TestDodge:
    @pytest.mark.rule("Dodge")
    @pytest.mark.parametrize("line", ["upper", "middle", "lower"])
    @pytest.mark.parametrize("dodge", ["Rapiers Dodge", "Roses Dodge"])
    def test_a_dodge_stops_any_attack(self, line, dodge):
        assert exchange(f"Rapiers {line} 6", dodge).bob.damage == 0

    @pytest.mark.rule("Matched Dodge")
    @pytest.mark.parametrize("attack", ["Rapiers upper 6", FEINT])
    def test_in_the_same_suit_it_wins_the_initiative_and_a_card(self, attack):
        duel = exchange(attack, "Rapiers Dodge", deck=["Roses lower 4"])
        assert duel.bob.has_initiative
        assert (duel.ann.gained, duel.bob.gained) == ([], ["Roses lower 4"])

    def test_in_the_other_suit_it_leaves_both_to_the_attacker(self):
        duel = exchange("Rapiers upper 6", "Roses Dodge", deck=["Roses lower 4"])
        assert duel.ann.has_initiative
        assert (duel.ann.gained, duel.bob.gained) == (["Roses lower 4"], [])


class TestLockHilts:
    ANNS = ("Rapiers lower 5", "Rapiers lower 6")
    BOBS = ("Roses middle 5", "Roses middle 6")

    def locked(self, attack, attacker_wins, rules=()):
        ann, bob = [attack, *self.ANNS], [LOCK, *self.BOBS]
        duel = melee(ann, bob, deck=["Roses lower 4"], rules=rules, spares=False)
        duel.contest(attacker_wins)
        return duel.play(attack, LOCK)

    def test_an_attacker_who_wins_keeps_the_initiative_and_takes_two_cards(self):
        duel = self.locked("Rapiers upper 6", attacker_wins=True)
        assert (duel.ann.has_initiative, duel.ann.damage, duel.bob.damage) == (True, 0, 0)
        assert duel.ann.gained == sorted([*self.BOBS, "Roses lower 4"])
        assert duel.bob.hand == []

    @pytest.mark.rule("Lock Hilts")
    @pytest.mark.parametrize("attack", ["Rapiers upper 6", FEINT])
    def test_a_defender_who_wins_takes_the_initiative_and_two_cards(self, attack):
        duel = self.locked(attack, attacker_wins=False)
        assert (duel.bob.has_initiative, duel.ann.damage, duel.bob.damage) == (True, 0, 0)
        assert duel.bob.gained == list(self.ANNS)
        assert duel.ann.hand == ["Roses lower 4"]

    def test_the_contest_outranks_a_higher_parry(self):
        assert self.locked("Roses upper 2 Rip-off 1", attacker_wins=True).ann.has_initiative

    def test_the_suit_draw_goes_to_the_defender_who_lost_if_suits_match(self):
        assert self.locked("Roses upper 6", attacker_wins=True).bob.hand == ["Roses lower 4"]

    @pytest.mark.parametrize(("setting", "taken"), [(0, 0), (1, 1), (5, 2)])
    def test_the_cards_taken_are_a_setting_up_to_the_whole_hand(self, setting, taken):
        duel = self.locked("Rapiers upper 6", False, {"rulings.lock_hilts_rip_off": setting})
        assert len(duel.bob.gained) == taken

    def test_in_the_wrong_line_it_does_nothing(self):
        duel = exchange("Roses lower 5", LOCK)
        assert (duel.bob.damage, duel.ann.has_initiative) == (5, True)
        assert not duel.events(Happened.CONTEST)

    def test_it_is_a_plain_attack(self):
        duel = exchange(LOCK, "Roses upper 1 Feint")
        assert duel.bob.damage == 2
        assert not duel.events(Happened.CONTEST)

    @pytest.mark.rule("Contest of strength")
    @pytest.mark.parametrize("strength", [10, 7, 21])
    def test_the_contest_is_strength_and_two_dice_with_ties_thrown_again(self, strength):
        leads = [strength - 10 + a + b - c - d for a, b, c, d in product(range(1, 7), repeat=4)]
        expected = Fraction(sum(lead > 0 for lead in leads), sum(lead != 0 for lead in leads))
        ann, bob = ["Rapiers upper 6", *self.ANNS], [LOCK, *self.BOBS]
        duel = melee(ann, bob, deck=["Roses lower 4"], rules={"player_0.strength": strength})
        duel.position.force(Stream.RIP_OFF, 0, 0)  # leaves only the contest to enumerate
        duel.play("Rapiers upper 6")
        assert duel.odds(LOCK, lambda end: end.ann.record.status.has_initiative) == expected


class TestIntuition:
    @pytest.mark.rule("Defender's look")
    def test_a_defender_may_look_at_the_hand_ahead_of_the_attack(self):
        duel = melee(["Rapiers upper 5"], [INTUITION, "Roses upper 6"])
        assert duel.position.pending == [1]
        assert duel.bob.choices == {INTUITION, "wait"}
        duel.play(INTUITION)
        assert (duel.bob.known, duel.ann.known) == (duel.ann.hand, [])
        assert (duel.ann.view.decision, duel.ann.view.passes) == ("attack", 0)

    @pytest.mark.rule("Intuition")
    def test_the_attacker_sees_the_hand_and_then_attacks_in_the_same_pass(self):
        duel = melee([INTUITION, "Rapiers upper 5"], ["Roses upper 6"]).play(INTUITION)
        assert duel.ann.known == duel.bob.hand
        assert duel.ann.choices == {"Rapiers upper 5", ANNS_SPARE}
        assert duel.ann.view.passes == 0

    def test_both_may_play_one_in_the_same_pass(self):
        duel = melee(["Rapiers Intuition"], [INTUITION]).play(INTUITION, "Rapiers Intuition")
        assert (duel.ann.known, duel.bob.known) == ([BOBS_SPARE], [ANNS_SPARE])

    def test_a_defender_who_declined_must_wait_for_the_next_pass(self):
        duel = melee(["Rapiers upper 5"], [INTUITION, "Roses upper 5"])
        assert INTUITION not in duel.play("wait", "Rapiers upper 5").bob.choices
        assert INTUITION in duel.play("Roses upper 5").bob.choices

    def test_a_disarmed_defender_may_play_it(self):
        duel = melee(bob=[INTUITION])
        duel.bob.record.status.disarmed = True
        assert duel.play(INTUITION).bob.known == [ANNS_SPARE]

    @pytest.mark.parametrize("lockstep", [True, False])
    def test_the_attacker_cannot_tell_that_the_defender_could_have_played_it(self, lockstep):
        def seen_by_ann(bobs_card):
            ann, bob = ["Rapiers upper 5", "Rapiers upper 6"], ["Roses upper 5", bobs_card]
            duel = melee(ann, bob, deck=["Roses lower 4"], lockstep=lockstep)
            duel.play("Rapiers upper 5", "Roses upper 5")
            meanwhile = duel.ann.observation
            if duel.position.pending == [1]:
                duel.play("wait")
            arrays = [*meanwhile.values(), *duel.ann.observation.values()]
            return np.concatenate(arrays).tolist(), duel.position.transcript([0])

        assert seen_by_ann(INTUITION) == seen_by_ann("Roses Dodge")


class TestDisengage:
    def test_it_offers_a_new_engagement_or_flight(self):
        assert melee([DISENGAGE]).play(DISENGAGE).ann.choices == {"re-engage", "flee"}

    @pytest.mark.rule("Flight")
    @pytest.mark.parametrize(
        ("rules", "reward"), [({}, -0.5), ({"rulings.flee_reward": -0.25}, -0.25)]
    )
    def test_flight_ends_the_duel_unhurt_as_a_lesser_loss(self, rules, reward):
        duel = melee([DISENGAGE], rules=rules).play(DISENGAGE, "flee")
        assert (duel.ending, duel.position.rewards) == ("fled", (reward, -reward))
        assert (duel.ann.damage, duel.position.result.truncated) == (0, False)

    def test_the_second_seat_pays_the_same_for_flight(self):
        duel = melee(["Rapiers upper 5"], ["Roses upper 6", DISENGAGE])
        duel.play("Rapiers upper 5", "Roses upper 6", DISENGAGE, "flee")
        assert duel.position.rewards == (0.5, -0.5)

    @pytest.mark.rule("Re-engaging")
    def test_re_engaging_cuts_again_keeps_both_hands_and_restores_a_point(self):
        duel = melee([DISENGAGE, "Roses Dodge"], ["Roses upper 6"])
        duel.ann.record.status.fatigue_lost = 2
        duel.stack_cuts(ANN_WINS_CUT[::-1])
        duel.play(DISENGAGE, "re-engage")
        assert (duel.bob.has_initiative, duel.ann.max_hand) == (True, 5)
        assert duel.ann.hand == [ANNS_SPARE, "Roses Dodge"]
        assert duel.bob.hand == [BOBS_SPARE, "Roses upper 6"]

    @pytest.mark.parametrize("cut", [ANN_WINS_CUT, ANN_WINS_CUT[::-1]], ids=["won", "lost"])
    @pytest.mark.parametrize(("lost", "max_hand"), [(2, 5), (0, 6)])
    def test_re_engaging_restores_one_lost_point_to_its_player_alone(self, cut, lost, max_hand):
        duel = melee([DISENGAGE])
        duel.ann.record.status.fatigue_lost = lost
        duel.bob.record.status.fatigue_lost = 1
        duel.stack_cuts(cut)
        duel.play(DISENGAGE, "re-engage")
        assert (duel.ann.max_hand, duel.bob.max_hand) == (max_hand, 5)
