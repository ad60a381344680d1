"""Banning cards and moves, and promising cards to a first hand."""

from collections import Counter

import numpy as np
import pytest

from salle.envs.errors import InputError
from salle.envs.registry import load_game
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, melee, opening

ATTACK, EQUAL_PARRY, DISENGAGE = "Rapiers upper 5", "Roses upper 5", "Rapiers Disengage"
DESPERATE, PASS = "desperate defence", "pass initiative"
MOVES = [DESPERATE, PASS, "re-engage", "flee", "fire", "reload", "close"]


def banning(ann=(), bob=()):
    return {"player_0.banned": list(ann), "player_1.banned": list(bob)}


class TestBans:
    def test_a_banned_card_can_neither_attack_nor_defend(self):
        duel = melee([ATTACK], [EQUAL_PARRY], rules=banning([ATTACK], [EQUAL_PARRY]))
        assert duel.ann.choices == {ANNS_SPARE}
        assert duel.play(ANNS_SPARE).bob.choices == {BOBS_SPARE, DESPERATE}

    def test_a_ban_binds_one_seat_only(self):
        duel = melee([ATTACK], [EQUAL_PARRY], rules=banning([EQUAL_PARRY, DESPERATE], [ATTACK]))
        assert duel.play(ATTACK).bob.choices == {EQUAL_PARRY, BOBS_SPARE, DESPERATE}

    def test_banning_an_effect_bans_every_card_that_has_it(self):
        bob = ["Roses Dodge", "Rapiers Dodge", "Roses Intuition", EQUAL_PARRY]
        duel = melee([ATTACK], bob, rules=banning(bob=["dodge", "feint", "intuition"]))
        assert duel.bob.choices == {"wait"}
        assert duel.play(ATTACK).bob.choices == {EQUAL_PARRY, DESPERATE}

    def test_a_defender_with_only_banned_choices_takes_the_hit(self):
        duel = melee([ATTACK], rules=banning(bob=[BOBS_SPARE, DESPERATE]))
        assert duel.play(ATTACK).bob.choices == {"take the hit"}

    def test_an_attacker_with_only_banned_attacks_takes_a_new_hand(self):
        duel = melee(["Roses upper 6"], [EQUAL_PARRY], rules=banning([ANNS_SPARE]))
        duel.play("Roses upper 6", EQUAL_PARRY)
        assert len(duel.ann.gained) == len(duel.ann.hand) == 4

    def test_a_ban_on_passing_stops_the_choice_but_not_the_need(self):
        able, unable = melee(rules=banning([PASS])), melee(rules=banning([PASS, ANNS_SPARE]))
        able.ann.record.status.fatigue_lost = 1
        assert (able.ann.choices, unable.ann.choices) == ({ANNS_SPARE}, {PASS})

    def test_a_banned_card_can_be_discarded(self):
        rules = banning([ANNS_SPARE]) | {"player_0.max_hand": 2, "player_0.fatigue": 1}
        duel = melee([ATTACK], [EQUAL_PARRY], deck=["Roses lower 4"], rules=rules)
        assert duel.play(ATTACK, EQUAL_PARRY).ann.choices == {ANNS_SPARE, "Roses lower 4"}

    @pytest.mark.parametrize(("banned", "left"), [("flee", "re-engage"), ("re-engage", "flee")])
    def test_one_use_of_disengage_can_be_banned(self, banned, left):
        assert melee([DISENGAGE], rules=banning([banned])).play(DISENGAGE).ann.choices == {left}

    def test_disengage_cannot_be_played_with_both_uses_banned(self):
        assert melee([DISENGAGE], rules=banning(["flee", "re-engage"])).ann.choices == {ANNS_SPARE}

    def test_with_no_missile_move_allowed_a_fighter_waits(self):
        rules = banning(["fire", "close"], ["fire"]) | {"fighter.missile_weapon": "pistol"}
        duel = opening(rules)
        assert (duel.ann.choices, duel.bob.choices) == ({"wait"}, {"close"})
        assert duel.play("wait", "close").ann.view.distance == "medium"

    @pytest.mark.parametrize("share", [0.3, 0.6, 0.9, 1.0])
    def test_whatever_is_banned_there_is_a_legal_action_and_the_duel_ends(self, share):
        random = np.random.default_rng(1)
        base = load_game("duel:pistols", {"missiles.round_passes": 1, "max_passes": 30})
        subjects = [*MOVES, *(card.name for card in base.cards)]
        for seed in range(3):
            bans = [[name for name in subjects if random.random() < share] for _ in range(2)]
            duel = opening(load_game(base, banning(*bans)), seed)
            while not duel.position.over:
                view = duel.game.view(duel.position.observe())
                assert view.actions
                if view.decision != "discard":
                    assert set(view.actions) & set(bans[duel.position.seat]) <= {PASS}
                duel.position.step(random.choice(list(view.actions.values())))

    @pytest.mark.parametrize("name", ["wait", "take the hit", "Roses upper 7"])
    def test_last_resorts_and_unknown_names_cannot_be_banned(self, name):
        with pytest.raises(InputError, match="banned"):
            load_game("duel", banning([name]))


class TestFirstHands:
    def test_promised_cards_are_in_a_hand_of_the_usual_size_and_no_card_is_copied(self):
        anns, bobs = ["Roses Dodge", "Roses Dodge", ATTACK], ["Roses Dodge", EQUAL_PARRY]
        game = load_game("duel", {"player_0.starts_with": anns, "player_1.starts_with": bobs})
        for seed in range(40):
            duel = opening(game, seed)
            assert Counter(anns) <= Counter(duel.ann.hand)
            assert Counter(bobs) <= Counter(duel.bob.hand)
            assert (len(duel.ann.hand), len(duel.bob.hand)) == (6, 6)
            cards = duel.ann.hand + duel.bob.hand + duel.cards_in(duel.state.deck)
            assert sorted(cards) == duel.cards_in(game.rules[0].deck)

    def test_a_promise_changes_at_most_one_card_of_each_hand_on_the_same_seed(self):
        plain = load_game("duel")
        gifted = plain.intervene(1, give=[ATTACK])
        for seed in range(40):
            before, after = opening(plain, seed), opening(gifted, seed)
            assert set(Counter(after.bob.hand) - Counter(before.bob.hand)) <= {ATTACK}
            assert set(Counter(before.ann.hand) - Counter(after.ann.hand)) <= {ATTACK}

    def shot_with_the_promised_card(self):
        duel = opening({"player_0.missile_weapon": "pistol", "player_0.starts_with": [EQUAL_PARRY]})
        duel.dice(6, 6)
        duel.stack(EQUAL_PARRY)
        return duel.play("fire", "close", "close", "close")

    def test_a_promised_card_is_fetched_from_the_discards_if_a_shot_turned_it_up(self):
        duel = self.shot_with_the_promised_card()
        assert (duel.bob.damage, duel.ann.hand.count(EQUAL_PARRY)) == (5, 1)

    def test_nobody_then_believes_that_it_is_still_in_the_discards(self):
        duel = self.shot_with_the_promised_card()
        assert EQUAL_PARRY not in duel.ann.known_discards + duel.bob.known_discards

    @pytest.mark.parametrize(
        "rules",
        [
            {"fighter.starts_with": [ATTACK]},
            {"player_0.starts_with": [ATTACK, EQUAL_PARRY], "player_0.max_hand": 1},
            {"player_0.starts_with": ["Roses upper 7"]},
        ],
        ids=["one copy for two", "more than a hand", "no such card"],
    )
    def test_a_promise_that_cannot_be_kept_is_refused(self, rules):
        with pytest.raises(InputError, match="starts_with"):
            load_game("duel", rules)


class TestIntervene:
    def test_it_is_the_same_as_the_settings_and_leaves_the_original_alone(self):
        game = load_game("duel", {"fighter.hit_points": 5})
        before = game.rules.tobytes()
        changed = game.intervene(1, ban=["dodge"], give=[ATTACK])
        settings = {"player_1.banned": ["dodge"], "player_1.starts_with": [ATTACK]}
        assert changed.rules.tobytes() == load_game(game, settings).rules.tobytes() != before
        assert game.rules.tobytes() == before

    def test_it_adds_to_earlier_bans_and_promises(self):
        game = load_game("duel", {"fighter.banned": ["dodge"], "player_1.starts_with": [ATTACK]})
        game = game.intervene(1, ban=[DESPERATE], give=[EQUAL_PARRY]).intervene(1, ban="feint")
        assert {ATTACK, EQUAL_PARRY} <= set(opening(game).bob.hand)
        duel = melee([ATTACK], ["Roses Dodge", EQUAL_PARRY], rules=game).play(ATTACK)
        assert duel.bob.choices == {EQUAL_PARRY}

    def test_it_keeps_the_actions_and_the_observations_shape(self):
        game = load_game("duel")
        changed = game.intervene(0, ban=[ATTACK], give=[EQUAL_PARRY])
        assert changed.action_names == game.action_names
        assert changed.observation_space() == game.observation_space()

    def test_an_unknown_side_is_refused(self):
        with pytest.raises(InputError, match="side"):
            load_game("duel").intervene(2, ban=["dodge"])
