"""The deck, Max Hand, new hands, desperate defence and skill."""

import pytest

from salle.envs.duel.terms import Happened
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee, opening

ATTACK, EQUAL_PARRY, HIGHER_PARRY = "Rapiers upper 5", "Roses upper 5", "Roses upper 6"
STOP_HIT, DRAW_2 = "Roses middle 3 Stop-hit", "Rapiers upper 2 Draw 2"
DESPERATE = "desperate defence"
# In alphabetical order, as hands are listed.
FRESH = [
    "Rapiers lower 5",
    "Rapiers lower 6",
    "Rapiers middle 5",
    "Rapiers middle 6",
    "Roses lower 4",
    "Roses lower 5",
]
UNLINED = ["Rapiers Dodge", "Rapiers Dodge", "Roses Dodge", "Roses Dodge"]


class TestDeck:
    @pytest.mark.rule("Reshuffle")
    def test_the_discards_are_shuffled_in_when_the_deck_runs_out(self):
        duel = melee([DRAW_2], [EQUAL_PARRY])
        last, *rest = duel.cards_in(duel.state.deck)
        duel.move(rest, duel.state.discards)
        duel.play(DRAW_2, EQUAL_PARRY)
        assert last in duel.ann.gained
        assert len(duel.ann.gained) == 3
        assert (duel.state.deck.count, duel.state.discards.count) == (len(rest) - 2, 0)
        assert duel.ann.played == [DRAW_2]

    @pytest.mark.rule("Short draw")
    def test_fewer_cards_are_drawn_when_there_are_no_discards_either(self):
        duel = melee([DRAW_2], [EQUAL_PARRY], rules={"fighter.fatigue": 99})
        last, *rest = duel.cards_in(duel.state.deck)
        duel.move(rest, duel.bob.record.played)
        assert duel.play(DRAW_2, EQUAL_PARRY).ann.gained == [last]


class TestMaxHand:
    @pytest.mark.rule("Hand limit")
    def test_everything_is_drawn_and_then_any_cards_may_be_discarded(self):
        rules = {"player_0.max_hand": 3}
        duel = melee([DRAW_2, "Roses Dodge"], [EQUAL_PARRY], deck=FRESH[:3], rules=rules)
        duel.play(DRAW_2, EQUAL_PARRY)
        assert duel.ann.view.decision == "discard"
        assert duel.ann.choices == {ANNS_SPARE, "Roses Dodge", *FRESH[:3]}
        duel.play("Roses Dodge", FRESH[0])
        assert duel.ann.hand == [ANNS_SPARE, *FRESH[1:3]]
        assert duel.cards_in(duel.state.discards) == [FRESH[0], "Roses Dodge"]
        assert duel.bob.view.decision != "discard" != duel.ann.view.decision

    def test_cards_that_are_ripped_off_count_too(self):
        lock = "Roses upper 3 Lock Hilts"
        duel = melee([ATTACK, "Roses Dodge"], [lock], rules={"player_1.max_hand": 2})
        duel.contest(attacker_wins=False)
        duel.play(ATTACK, lock)
        assert duel.bob.view.decision == "discard"
        assert duel.bob.choices == {ANNS_SPARE, BOBS_SPARE, "Roses Dodge"}

    def test_it_binds_in_the_middle_of_a_pass(self):
        duel = melee([ATTACK], deck=FRESH[:4], rules={"player_1.max_hand": 3}, spares=False)
        assert duel.play(ATTACK).bob.view.decision == "discard"
        assert duel.play(FRESH[0]).bob.choices == {*FRESH[1:4], DESPERATE}


class TestNewHands:
    @pytest.mark.rule("No attack in hand")
    @pytest.mark.parametrize("new_draw", [4, 2])
    @pytest.mark.parametrize("left", [[], ["Roses Disengage", "Roses Dodge", "Roses Intuition"]])
    def test_an_attacker_with_no_lined_card_swaps_the_hand_for_a_new_draw(self, left, new_draw):
        rules = {"player_0.new_draw": new_draw}
        duel = melee(["Roses upper 6", *left], [EQUAL_PARRY], deck=FRESH, rules=rules, spares=False)
        duel.play("Roses upper 6", EQUAL_PARRY)
        assert duel.ann.hand == FRESH[:new_draw]
        assert duel.cards_in(duel.state.discards) == left

    def test_winning_the_initiative_with_the_last_card_brings_a_new_hand(self):
        duel = melee([ATTACK], [HIGHER_PARRY], deck=FRESH, spares=False).play(ATTACK, HIGHER_PARRY)
        assert (duel.ann.hand, duel.bob.hand) == (FRESH[:1], FRESH[1:5])

    def without_an_attack(self):
        duel = melee([HIGHER_PARRY], [EQUAL_PARRY, ATTACK], deck=UNLINED, spares=False)
        duel.ann.record.status.fatigue_lost = duel.bob.record.status.fatigue_lost = 1
        return duel.play(HIGHER_PARRY, EQUAL_PARRY)

    @pytest.mark.rule("Still no attack")
    def test_a_new_hand_with_no_lined_card_gives_up_the_initiative(self):
        duel = self.without_an_attack()
        assert duel.ann.choices == {"pass initiative"}
        duel.play("pass initiative")
        assert (duel.ann.hand, duel.bob.has_initiative, duel.ann.view.passes) == (UNLINED, True, 2)

    def test_giving_it_up_that_way_is_no_rest_and_it_cannot_be_handed_back(self):
        duel = self.without_an_attack().play("pass initiative")
        assert (duel.ann.max_hand, duel.bob.choices) == (5, {ATTACK})

    @pytest.mark.rule("Empty hand")
    def test_an_empty_hand_is_refilled_when_attacked_and_not_before(self):
        duel = melee([ATTACK], deck=FRESH, spares=False).play("wait")
        assert duel.bob.hand == []
        assert duel.play(ATTACK).bob.hand == FRESH[:4]

    def test_a_defender_whose_last_card_was_an_intuition_gets_a_new_hand(self):
        duel = melee([ATTACK], ["Roses Intuition"], deck=FRESH, spares=False)
        assert duel.play("Roses Intuition", ATTACK).bob.hand == FRESH[:4]

    def test_both_get_new_hands_around_a_stop_hit_with_their_last_cards(self):
        duel = melee([ATTACK], [STOP_HIT], deck=[*UNLINED, *FRESH], spares=False)
        duel.play(ATTACK, STOP_HIT)
        assert (duel.ann.hand, duel.bob.hand) == (UNLINED, [])
        assert duel.play("Roses Dodge").bob.hand == FRESH[:4]

    def test_a_wound_does_not_bar_a_new_hand(self):
        answer, defence = "Roses lower 6", "Rapiers upper 4"
        duel = melee([ATTACK, answer], [STOP_HIT, defence], deck=FRESH, spares=False)
        duel.play(ATTACK, STOP_HIT, answer, defence)
        assert (duel.ann.damage, duel.ann.hand) == (3, FRESH[:4])


class TestDesperateDefence:
    @pytest.mark.rule("Desperate defence")
    @pytest.mark.parametrize(("rules", "cards"), [({}, 3), ({"rulings.desperate_draw": 5}, 5)])
    def test_even_a_good_hand_can_be_swapped_once_the_line_is_called(self, rules, cards):
        duel = melee([ATTACK], [HIGHER_PARRY], deck=FRESH, rules=rules)
        assert DESPERATE not in duel.bob.choices
        duel.play(ATTACK, DESPERATE)
        assert duel.bob.hand == FRESH[:cards]
        assert duel.cards_in(duel.state.discards) == [BOBS_SPARE, HIGHER_PARRY]
        assert duel.bob.choices == set(FRESH[:cards])

    def test_with_no_luck_the_hit_must_be_taken(self):
        deck = ["Roses Disengage", "Roses Intuition", "Rapiers Disengage"]
        assert melee([ATTACK], deck=deck).play(ATTACK, DESPERATE).bob.choices == {"take the hit"}

    def test_each_player_has_one_in_a_pass_with_a_stop_hit(self):
        duel = melee([ATTACK], deck=[STOP_HIT, *FRESH[:2], *UNLINED[:3]])
        duel.play(ATTACK, DESPERATE, STOP_HIT, DESPERATE)
        assert duel.ann.choices == {"Rapiers Dodge", "Roses Dodge"}
        assert duel.play("Roses Dodge").bob.choices == set(FRESH[:2])

    @pytest.mark.parametrize(("setting", "again"), [("per_pass", True), ("per_initiative", False)])
    def test_whether_it_comes_back_in_the_next_pass_is_a_setting(self, setting, again):
        rules = {"rulings.desperate_defence": setting}
        duel = melee([ATTACK], deck=[EQUAL_PARRY, *FRESH], rules=rules)
        duel.play(ATTACK, DESPERATE, EQUAL_PARRY, ANNS_SPARE)
        assert (DESPERATE in duel.bob.choices) == again

    def test_by_default_it_comes_back_every_pass(self):
        duel = melee([ATTACK], deck=[EQUAL_PARRY, *FRESH])
        assert DESPERATE in duel.play(ATTACK, DESPERATE, EQUAL_PARRY, ANNS_SPARE).bob.choices

    @pytest.mark.parametrize(
        ("bobs_turn", "again"), [(FRESH[:2], True), (["pass initiative"], False)]
    )
    def test_per_initiative_it_comes_back_only_by_attacking(self, bobs_turn, again):
        rules = {"rulings.desperate_defence": "per_initiative"}
        deck = [HIGHER_PARRY, FRESH[0], "Roses Dodge", FRESH[1], FRESH[2]]
        duel = melee([ATTACK], deck=deck, rules=rules)
        duel.bob.record.status.fatigue_lost = 1
        duel.play(ATTACK, DESPERATE, HIGHER_PARRY, *bobs_turn, ANNS_SPARE)
        assert (DESPERATE in duel.bob.choices) == again

    def test_it_can_be_switched_off(self):
        duel = melee([ATTACK], [STOP_HIT], rules={"rulings.desperate_defence": "never"})
        assert duel.play(ATTACK).bob.choices == {STOP_HIT, BOBS_SPARE}
        assert duel.play(STOP_HIT).ann.choices == {ANNS_SPARE}


class TestSkill:
    @pytest.mark.rule("Skilled deal")
    @pytest.mark.parametrize("seat", [0, 1])
    def test_the_better_fighter_is_dealt_more_and_discards_before_the_cut(self, seat):
        duel = opening({"fighter.skill": 1, f"player_{seat}.skill": 3})
        better, worse = (duel.ann, duel.bob)[seat], (duel.bob, duel.ann)[seat]
        assert (len(better.hand), len(worse.hand)) == (8, 6)
        duel.play(better.hand[0])
        assert not duel.events(Happened.CUT)
        duel.play(better.hand[0])
        assert duel.events(Happened.CUT)

    @pytest.mark.rule("Skilled draws")
    @pytest.mark.parametrize(
        ("attack", "defence", "draws"),
        [
            pytest.param(ATTACK, EQUAL_PARRY, (1 + 2, 0), id="suit draw"),
            pytest.param(DRAW_2, EQUAL_PARRY, (3 + 2, 0), id="once for suit and printed draw"),
            pytest.param(DRAW_2, "Rapiers upper 6", (2 + 2, 1), id="printed draw"),
            pytest.param("Roses upper 6", "Roses Dodge", (0, 1), id="no draw"),
            pytest.param("Roses upper 2 Rip-off 1", "Roses lower 6", (1, 0), id="rip-off"),
        ],
    )
    def test_the_difference_is_added_once_to_a_draw(self, attack, defence, draws):
        duel = exchange(attack, defence, rules={"player_0.skill": 3, "player_1.skill": 1})
        assert (len(duel.ann.gained), len(duel.bob.gained)) == draws

    def test_it_is_added_to_a_new_hand(self):
        duel = melee([ATTACK], rules={"player_1.skill": 2}, spares=False)
        assert len(duel.play(ATTACK).bob.hand) == 4 + 2

    def test_it_is_added_to_a_desperate_defence(self):
        duel = melee([ATTACK], rules={"player_1.skill": 2})
        assert len(duel.play(ATTACK, DESPERATE).bob.hand) == 3 + 2

    def test_it_is_not_added_to_a_follow_up(self):
        rules = {"player_0.skill": 2}
        duel = exchange(ATTACK, "Roses middle 6", deck=["Roses lower 4", *FRESH[:3]], rules=rules)
        assert (duel.bob.damage, duel.ann.gained) == (5 + 4, FRESH[:3])

    @pytest.mark.rule("Face up")
    @pytest.mark.parametrize(
        ("rules", "attack_shown", "stop_hit_shown"),
        [
            ({"player_1.skill": 1}, False, False),
            ({"player_1.skill": 2}, True, False),
            ({"player_0.skill": 1}, False, False),
            ({"player_0.skill": 3}, False, True),
            ({"player_0.skill": 2, "player_1.skill": 3}, False, False),
            ({"player_1.skill": 1, "rulings.face_up_gap": 1}, True, False),
            ({"player_1.skill": 2, "rulings.face_up_gap": 3}, False, False),
        ],
    )
    def test_the_much_weaker_fighter_strikes_face_up(self, rules, attack_shown, stop_hit_shown):
        duel = melee([ATTACK], [STOP_HIT], rules=rules).play(ATTACK)
        assert duel.bob.view.foe.table == (duel.ann.table if attack_shown else None)
        duel.play(STOP_HIT)
        assert duel.ann.view.foe.table == (duel.bob.table if stop_hit_shown else None)
