"""What each player is shown, and what they stay sure of."""

from itertools import permutations

import numpy as np
import pytest

from salle.envs.duel.terms import MAX_CARDS, Happened
from salle.envs.registry import built_in_games, load_game
from tests.envs.duel.scripted import ANNS_SPARE, BOBS_SPARE, exchange, melee, opening

ATTACK, EQUAL_PARRY = "Rapiers upper 5", "Roses upper 5"
STOP_HIT, INTUITION = "Roses middle 3 Stop-hit", "Roses Intuition"
DESPERATE = "desperate defence"


def all_that_bob_gets(duel):
    return np.concatenate([*duel.bob.observation.values()]).tolist(), duel.position.transcript([1])


@pytest.mark.rule("Public facts")
def test_wounds_hand_sizes_and_played_and_turned_up_cards_are_public():
    duel = exchange(ATTACK, "Roses middle 6", deck=["Roses lower 4"])
    assert (duel.ann.view.foe, duel.bob.view.foe) == (duel.bob.view.me, duel.ann.view.me)
    assert duel.ann.known_discards == duel.bob.known_discards == ["Roses lower 4"]


def test_a_discarded_fatigue_pile_is_remembered_by_both():
    duel = exchange(ATTACK, EQUAL_PARRY, rules={"fighter.fatigue": 1})
    assert duel.ann.known_discards == duel.bob.known_discards == [ATTACK, EQUAL_PARRY]


@pytest.mark.parametrize("other", ["Rapiers upper 2 Draw 2", "Roses upper 2 Rip-off 1"])
def test_a_face_down_attack_shows_only_its_line_even_through_a_stop_hit(other):
    def seen(attack):
        duel = melee([attack, "Roses Dodge"], [STOP_HIT]).play(attack)
        return all_that_bob_gets(duel), all_that_bob_gets(duel.play(STOP_HIT, "Roses Dodge"))

    assert seen(ATTACK) == seen(other)


@pytest.mark.rule("Private cards")
def test_cards_drawn_and_discarded_stay_hidden_from_the_other():
    def seen(drawn, discarded):
        draw = "Roses upper 3 Draw 1"
        duel = melee([draw], ["Rapiers upper 6"], deck=drawn, rules={"player_0.max_hand": 2})
        duel.play(draw, "Rapiers upper 6", discarded)
        assert duel.ann.known_discards == [discarded]
        return all_that_bob_gets(duel)

    assert seen(["Roses Dodge", ATTACK], ATTACK) == seen([INTUITION, EQUAL_PARRY], ANNS_SPARE)


def test_a_hand_thrown_away_is_known_to_its_owner_alone():
    duel = melee([ATTACK], [EQUAL_PARRY]).play(ATTACK, DESPERATE)
    assert (duel.ann.known_discards, duel.bob.known_discards) == ([], [BOBS_SPARE, EQUAL_PARRY])


@pytest.mark.rule("Seen cards")
def test_cards_seen_are_remembered_until_played_and_new_ones_are_not_known():
    duel = melee([ATTACK], [INTUITION, EQUAL_PARRY]).play(INTUITION, ATTACK, EQUAL_PARRY)
    assert (len(duel.ann.hand), duel.bob.known) == (2, [ANNS_SPARE])


def test_the_one_whose_cards_were_seen_knows_it():
    duel = melee([ATTACK], [INTUITION]).play(INTUITION)
    assert sorted(map(str, duel.ann.view.exposed)) == [ANNS_SPARE, ATTACK]
    assert duel.bob.view.exposed == ()


def test_memory_does_not_give_away_which_known_card_was_played_face_down():
    def seen(attack):
        duel = melee([ATTACK, "Roses upper 6"], [INTUITION])
        return all_that_bob_gets(duel.play(INTUITION, attack))

    assert seen(ATTACK) == seen("Roses upper 6")


def test_a_card_played_face_up_is_struck_off_once():
    rules = {"player_1.skill": 2, f"cards.{ATTACK}": {"count": 2}}
    duel = melee([ATTACK, ATTACK], [INTUITION, EQUAL_PARRY], rules=rules).play(INTUITION, ATTACK)
    assert duel.bob.known == [ANNS_SPARE, ATTACK]
    assert duel.play(EQUAL_PARRY).bob.known == [ANNS_SPARE, ATTACK]


def test_a_second_look_does_not_count_cards_twice():
    duel = melee([INTUITION, "Rapiers Intuition"], [EQUAL_PARRY])
    assert duel.play(INTUITION, "Rapiers Intuition").ann.known == [BOBS_SPARE, EQUAL_PARRY]


@pytest.mark.rule("Lost cards")
def test_a_card_lost_to_a_rip_off_is_remembered_and_the_thief_stops_counting_it():
    attack, defence = "Rapiers middle 2 Rip-off 1", "Rapiers upper 6"
    duel = melee([INTUITION, attack], [defence]).play(INTUITION, attack, defence)
    assert (duel.bob.known, duel.ann.known) == ([BOBS_SPARE], [])


@pytest.mark.rule("Doubt")
@pytest.mark.parametrize("discarded", ["Roses Dodge", ANNS_SPARE, "Roses lower 4"])
def test_a_hidden_discard_leaves_one_copy_fewer_of_everything_sure(discarded):
    attack, defence = "Roses upper 3 Draw 1", "Rapiers upper 6"
    duel = melee(
        [attack, "Roses Dodge", "Roses Dodge"],
        [INTUITION, defence],
        deck=["Roses lower 4", "Roses lower 5"],
        rules={"player_0.max_hand": 4},
    )
    duel.play(INTUITION, attack, defence, discarded)
    assert (duel.bob.known, duel.bob.known_discards) == (["Roses Dodge"], [])


def test_a_known_hand_that_is_thrown_away_is_known_to_be_in_the_discards():
    duel = melee([INTUITION, ATTACK], [EQUAL_PARRY]).play(INTUITION, ATTACK, DESPERATE)
    assert (duel.ann.known, duel.ann.known_discards) == ([], [BOBS_SPARE, EQUAL_PARRY])


def test_cards_that_may_be_the_face_down_attack_are_not_counted_as_thrown_away():
    duel = melee([ATTACK, "Roses upper 6"], [INTUITION, STOP_HIT])
    duel.play(INTUITION, ATTACK, STOP_HIT, DESPERATE)
    assert (duel.bob.known, duel.bob.known_discards) == ([], [ANNS_SPARE])


def test_a_known_last_card_played_face_down_is_still_known_after_a_new_hand():
    duel = melee([ATTACK], [INTUITION, STOP_HIT, EQUAL_PARRY], spares=False)
    assert duel.play(INTUITION, ATTACK).bob.known == [ATTACK]
    assert duel.play(STOP_HIT).bob.known == [ATTACK]


def test_the_only_card_that_fits_the_call_is_still_known_after_a_desperate_defence():
    duel = melee([ATTACK], [INTUITION, STOP_HIT]).play(INTUITION, ATTACK, STOP_HIT, DESPERATE)
    assert (duel.bob.known, duel.bob.known_discards) == ([ATTACK], [ANNS_SPARE])


@pytest.mark.rule("Known discards")
def test_a_reshuffle_wipes_the_memory_of_the_discards_but_not_of_the_hand():
    duel = melee([ATTACK], [INTUITION, "Roses middle 6"])
    duel.move(duel.cards_in(duel.state.deck)[1:], duel.state.discards)
    duel.play(INTUITION, ATTACK, "Roses middle 6")  # the follow-up takes the last card
    assert duel.ann.known_discards == duel.bob.known_discards == []
    assert duel.bob.known == [ANNS_SPARE]


@pytest.mark.filterwarnings("ignore:.*hit_points. is overridden")
@pytest.mark.parametrize("name", [name for name in built_in_games() if name.startswith("duel")])
def test_in_random_play_no_card_is_lost_and_no_memory_is_false(name):
    def counts(pile):
        return np.bincount(pile.cards[: pile.count], minlength=MAX_CARDS)

    suit = load_game(name).settings["suits"][-1]
    # A long duel, with many looks and discards, so that the deck turns over.
    rules = {
        "max_passes": 100,
        "player_0.hit_points": 999,
        "player_1.hit_points": 999,
        "fighter.fatigue": 5,
        "fighter.banned": ["flee"],
        "cards.Roses Intuition": {"suit": suit, "effect": "intuition", "count": 8},
    }
    duel, random = opening(load_game(name, rules)), np.random.default_rng(0)
    state, whole_deck = duel.state, counts(duel.game.rules[0].deck)
    while not duel.position.over:
        discards = counts(state.discards)
        total = discards + counts(state.deck)
        for holder, watcher in permutations(state.fighters):
            held = counts(holder.hand) + (np.arange(MAX_CARDS) == holder.table)
            assert (watcher.known <= held).all()
            assert (watcher.known_discards <= discards).all()
            total += held + counts(holder.played)
        assert (total == whole_deck).all()
        duel.position.step(random.choice(np.flatnonzero(duel.position.observe()["action_mask"])))
    assert duel.events(Happened.RESHUFFLE)
    assert duel.events(Happened.SEEN)
