"""A seat's view holds all that it knows, and nothing else."""

from collections import Counter

import numpy as np
import pytest

from salle import agents
from salle.envs import InputError, Position, duel_v0, load_game
from salle.envs.duel.config.abilities import Ability, triggers_for_card
from salle.envs.duel.engine.piles import fits_the_call
from salle.envs.duel.terms import UNDECLARED, Move
from tests.envs.duel.scripted import melee
from tests.envs.random_abilities import random_ability
from tests.helpers import DUELS, random_positions, same

ATTACK, INTUITION = "Roses upper 5", "Rapiers Intuition"


def with_random_abilities(seed):
    luck, cards = np.random.default_rng(seed), {}

    def pick(*options):
        return options[luck.integers(len(options))]

    names = {"X": ("feint", "Roses", "upper"), "EFFECT": ("dodge", "lower")}
    for card in load_game("duel").deck[seed::2]:
        triggers = triggers_for_card(card.effect, card.line != "none")
        cards[card.title] = random_ability(Ability, pick, names, triggers)
    return {"cards": cards, "fighter": {"hit_points": 300}, "max_passes": 15}


def redeal(position, seat, luck):
    """A twin with all that the seat cannot place shuffled, by other means than `sample`."""
    twin = position.copy()
    state, rules = twin.state, position.game.rules[0]
    me, foe = state.fighters[seat], state.fighters[1 - seat]
    known, known_discards = me.known.copy(), me.known_discards.copy()
    if foe.status.face_down and known[foe.table]:
        known[foe.table] -= 1
    elif foe.status.face_down:
        deck = state.deck.cards[: state.deck.count]
        for index in np.flatnonzero([fits_the_call(rules, foe.status, 1 - seat, k) for k in deck]):
            foe.table, deck[index] = deck[index], foe.table
    slots = []
    for pile, placed in ((foe.hand, known), (state.discards, known_discards), (state.deck, None)):
        for index, kind in enumerate(pile.cards[: pile.count]):
            if placed is not None and placed[kind]:
                placed[kind] -= 1
            else:
                slots.append((pile.cards, index))
    shuffled = luck.permutation([cards[index] for cards, index in slots])
    for (cards, index), kind in zip(slots, shuffled, strict=True):
        cards[index] = kind
    state.chance.seed += 1
    if foe.declared != UNDECLARED:
        foe.declared = Move.CLOSE if foe.declared == Move.FIRE else Move.FIRE
    return twin


@pytest.mark.parametrize("name", [*DUELS, *range(5)])
@pytest.mark.parametrize("lockstep", [False, True])
def test_redealing_what_is_hidden_changes_nothing_that_the_seat_receives(name, lockstep):
    game = load_game(name if name in DUELS else with_random_abilities(name))
    luck, changed = np.random.default_rng(0), 0
    bots = [agents.load(bot, game) for bot in agents.bot_names(game)]
    for step, position in enumerate(random_positions(game, games=4, lockstep=lockstep)):
        for seat in range(2):
            twin = redeal(position, seat, luck)
            seen, seen_in_twin = position.observe(seat), twin.observe(seat)
            assert same(seen, seen_in_twin)
            changed += not same(position.observe(1 - seat), twin.observe(1 - seat))
            if step % 10 == 0:
                assert str(game.view(seen)) == str(game.view(seen_in_twin))
                assert np.array_equal(game.draw(seen), game.draw(seen_in_twin))
                for bot in bots:
                    assert np.array_equal(bot.probabilities(seen), bot.probabilities(seen_in_twin))
    assert changed > 20


@pytest.mark.parametrize("lockstep", [False, True])
def test_the_attacker_cannot_tell_that_the_defender_kept_an_intuition(lockstep):
    def received(extra_card):
        duel = melee(
            [ATTACK], ["Roses upper 6", extra_card], lockstep=lockstep, deck=["Roses Dodge"]
        )
        position, everything = duel.position, [duel.ann.observation]
        if lockstep or extra_card == INTUITION:
            position.step(Move.WAIT)
        else:
            position.state.board.stage += 1  # as the engine skips a question with one answer
            position.state.pending[:] = 1, 0
            position.refresh()
        everything.append(duel.ann.observation)
        everything.append(duel.play(ATTACK, "Roses upper 6").ann.observation)
        return everything, position.transcript([0])

    (holding, story), (lacking, other_story) = received(INTUITION), received("Rapiers middle 5")
    assert all(map(same, holding, lacking))
    assert story == other_story
    assert lockstep or same(holding[0], holding[1])


def test_in_parallel_the_defender_is_asked_whether_or_not_they_hold_an_intuition():
    env, held = duel_v0.parallel_env(), set()
    for seed in range(30):
        views = [env.game.view(seen) for seen in env.reset(seed=seed)[0].values()]
        [defender] = [view for view in views if not view.me.has_initiative]
        assert defender.decision == "intuition"
        held.add(len(defender.actions) > 1)
    assert held == {False, True}


def test_the_later_declarer_cannot_tell_the_earlier_declaration():
    def second_view(move):
        env = duel_v0.env("duel:pistols", render_mode="ansi")
        env.reset(seed=0)
        env.step(move)
        assert env.agent_selection == "player_1"
        return env.last()[0], env.render()

    (fired, text), (closed, other_text) = second_view(Move.FIRE), second_view(Move.CLOSE)
    assert same(fired, closed)
    assert text == other_text


def test_a_seats_transcript_names_no_card_that_only_the_foe_has_seen(duel):
    position = Position.new(duel, 0, lockstep=True, record=True)
    story = "\n".join(position.transcript([0]))
    assert all(card.name in story for card in duel.view(position.observe(0)).hand)
    assert story.count("player_1 draws a card.") == 6
    assert "\n".join(position.transcript([])).count("draws a card.") == 12


def test_the_readable_view_gives_the_position_by_name():
    duel = melee([ATTACK], ["Roses Dodge"], rules={"fighter.hit_points": 23}).play(ATTACK)
    view = duel.bob.view
    assert (view.decision, view.me.hit_points, view.passes_left) == ("defend", 23, 200)
    assert (view.foe.called_line, view.foe.table, view.foe.hand_size) == ("upper", None, 1)
    assert list(view.actions) == ["desperate defence", "Roses lower 1 Feint", "Roses Dodge"]
    assert len(view.unseen) == 50
    assert "calls upper (face down)" in str(view)


def test_settings_and_bans_show_in_the_observation(duel):
    changes = {"rulings.flee_reward": 0.0, "player_0.strength": 18, "player_0.banned": "flee"}
    game = load_game(duel, changes)
    columns = game.layout.slices
    own, foes = (Position.new(game, 0).observe(seat)["observation"] for seat in range(2))
    assert own[columns["flee_reward"]] == 0.5
    assert own[columns["me.sheet.strength"]] == foes[columns["foe.sheet.strength"]] == 1
    assert np.flatnonzero(own[columns["me.banned"]]).tolist() == [Move.FLEE]
    assert np.flatnonzero(foes[columns["foe.banned"]]).tolist() == [Move.FLEE]
    assert not own[columns["foe.banned"]].any()


def test_samples_keep_what_is_known_and_vary_the_rest():
    duel = melee([ATTACK, "Roses Dodge"], ["Roses upper 6"]).play(ATTACK)
    seen, blows, hands = duel.bob.observation, Counter(), set()
    for seed in range(400):
        sampled = Position.sample(duel.game, seen, seed)
        ann = duel.game.view(sampled.observe(0))
        assert sampled.seat == 1
        blows[ann.me.table] += 1
        hands.add(ann.hand)
    assert {card.line for card in blows} == {"upper"}
    assert len(blows) == 13  # every upper card but Bob's
    assert max(blows.values()) < 55
    assert len(hands) > 200


def test_a_sampled_position_can_be_played_to_its_end(duel):
    for position in random_positions(duel, games=3):
        if not position.over:
            sampled = Position.sample(duel, position.observe(), 1)
            while not sampled.over:
                sampled.step(int(sampled.observe()["action_mask"].argmax()))
            assert sampled.result.length >= position.result.length


@pytest.mark.parametrize("column", ["hand", "unseen", "deck_size", "seat", "foe.table"])
def test_an_observation_that_does_not_add_up_is_not_sampled_from(duel, column):
    seen = Position.new(duel, 0).observe()
    seen["observation"][duel.layout.slices[column]] += 2
    with pytest.raises(InputError, match="does not come from a game"):
        Position.sample(duel, seen)
