"""Invariants under seeded random play, in the built-in games and in generated ones."""

from collections import Counter

import numpy as np
import pytest

from salle.envs import Position, batch, load_game
from salle.envs.core.layout import BOUND
from salle.envs.duel.config.abilities import Ability, triggers_for_card
from salle.envs.duel.terms import NO_CARD, Ending, Happened
from tests.envs.random_abilities import random_ability
from tests.helpers import DUELS, check_mask, random_actions, random_positions, same

EFFECTS = ["stop-hit", "feint", "riposte", "disarm", "draw", "rip-off", "lock-hilts", "none"]


def generated_rules(seed):
    """Valid rules that lean on the edges: tiny decks, big draws, groups, bans and gifts.

    Those of an odd seed have abilities.
    """
    luck = np.random.default_rng(seed)

    def pick(*options):
        return options[luck.integers(len(options))]

    deck = []
    for index in range(pick(2, 5, 20)):
        effect = pick(*EFFECTS)
        card = {"line": pick("upper", "middle", "lower"), "value": pick(0, 1, 3, 6, 9)}
        card |= {"effect": effect, "amount": pick(1, 2, 9) if effect in ("draw", "rip-off") else 0}
        deck.append(card | {"name": f"card {index}", "count": pick(4, 5)})
    for effect in ("dodge", "intuition", "disengage"):
        deck.append({"effect": effect, "count": pick(0, 1, 4)})

    names = {"X": ("card 0", "feint", "Roses", "upper"), "EFFECT": ("dodge", "lower", "card 1")}
    abilities = {}

    def some_abilities(most, triggers=None):
        chosen = [f"trick {len(abilities) + at}" for at in range(seed % 2 * pick(0, 1, most))]
        abilities.update({name: random_ability(Ability, pick, names, triggers) for name in chosen})
        return chosen

    for card in deck[:5] + deck[-3:]:
        card["abilities"] = some_abilities(3, triggers_for_card(card["effect"], "line" in card))

    def seat():
        return {
            "abilities": some_abilities(8),
            "hit_points": pick(1, 9, 40),
            "max_hand": pick(1, 2),
            "count": pick(1, 1, 2),
            "new_draw": pick(1, 3, 8),
            "fatigue": pick(1, 3, 50),
            "skill": pick(0, 0, 1, 5),
            "strength": pick(2, 10, 30),
            "weapon": pick("rapier", "fists"),
            "armour": pick([], ["buff coat", "helmet"]),
            "missile_weapon": pick("none", "none", "pistol"),
            "banned": pick([], [], ["card 0"], ["flee", "desperate defence", "close", "dodge"]),
            "starts_with": pick([], ["card 1"]),
        }

    return {
        "format": 1,
        "max_passes": pick(1, 25, 80),
        "deck": [card | {"suit": pick("Rapiers", "Roses")} for card in deck],
        "player_0": seat(),
        "player_1": seat(),
        "abilities": abilities,
        "missile_weapons": {"pistol": {"damage": pick(0, -20, 99), "reload": pick(0, 1, 3)}},
        "rulings": {
            "flight": pick("disengage", "disengage", "any"),
            "desperate_defence": pick("per_pass", "per_initiative", "never"),
            "disarm_needs_line": pick(True, False),
        },
    }


def cards_everywhere(state):
    piles = [state.deck, state.discards]
    piles += [pile for fighter in state.fighters for pile in (fighter.hand, fighter.played)]
    on_table = [fighter.table for fighter in state.fighters if fighter.table != NO_CARD]
    return Counter(kind for pile in piles for kind in pile.cards[: pile.count]) + Counter(on_table)


def check_cards(position):
    game = position.game
    whole_deck = Counter(dict(enumerate(game.rules[0].copies[: len(game.cards)])))
    assert cards_everywhere(position.state) == whole_deck


@pytest.mark.parametrize("rules", [*DUELS, *range(40)])
def test_cards_are_conserved_someone_can_act_and_the_game_ends(rules):
    game = load_game(rules if rules in DUELS else generated_rules(rules))
    for position in random_positions(game, games=6):
        check_cards(position)
        assert position.result.length <= game.settings["max_passes"]
        assert position.over == (position.result.ending != Ending.RUNNING)
        assert sum(position.rewards) == 0
        for seat in range(2):
            seen = position.observe(seat)
            assert seen["action_mask"].any()
            assert np.abs(seen["observation"]).max() <= BOUND
            if not position.over:
                assert same(Position.sample(game, seen, 0).observe(seat), seen)


@pytest.mark.parametrize("name", DUELS)
@pytest.mark.parametrize("lockstep", [False, True])
def test_a_mask_bit_is_set_exactly_when_the_action_is_accepted(name, lockstep):
    game = load_game(name)
    for position in random_positions(game, games=2, lockstep=lockstep):
        for seat in position.pending:
            check_mask(position, seat)


def test_every_kind_of_event_happens_and_has_words():
    games = [load_game(name) for name in DUELS]
    games += [load_game(generated_rules(seed)) for seed in range(20)]
    happened = set()
    for game in games:
        for position in random_positions(game, games=25, record=True):
            if position.over:
                happened |= {event.kind for event in position.events}
                assert len(position.transcript()) == len(position.events)
    assert happened == set(Happened)


@pytest.mark.parametrize("name", DUELS)
def test_a_batch_asks_only_those_who_have_a_choice(name):
    games, luck, finished = batch(name, 256, seed=1), np.random.default_rng(0), 0
    for _ in range(200):
        assert games.action_mask.sum(axis=1).min() >= 2
        games.step(random_actions(games.action_mask, luck))
        finished += games.done.sum()
    assert finished > 500


def test_a_long_run_of_forced_moves_loses_no_event():
    deck = [{"suit": "Roses", "line": "upper", "value": 0, "count": 4}]
    rules = {"format": 1, "deck": deck, "max_passes": 900, "fighter": {"max_hand": 1}}
    game = load_game(rules, {"rulings.desperate_defence": "never"})
    position = Position.new(game, 0, record=True)
    position.step(int(position.observe()["action_mask"].argmax()))
    while not position.over:  # the only choice ever offered is to pass the initiative
        position.step(len(game.action_names) - 1)
    passes = [event.amount for event in position.events if event.kind == Happened.PASS_BEGINS]
    assert passes == list(range(1, 901))
