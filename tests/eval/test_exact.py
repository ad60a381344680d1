"""The pocket duel, and exact solving checked against plain walks of the game and OpenSpiel."""

import zlib
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import pyspiel
import pytest
from scipy import optimize, sparse

from salle.agents import MixedAgent, load
from salle.envs import InputError, Position, load_game
from salle.eval import match
from salle.eval.exact import exact_exploitability
from salle.eval.game_tree import build_tree
from salle.eval.solving import Equilibrium, flows, payoffs
from tests.helpers import random_positions

POCKET = load_game("duel:pocket")
# A drawn card joins an older one in the hand, and the observation does not say which is which.
FORGETFUL = load_game(
    {
        "format": 1,
        "max_passes": 2,
        "deck": [
            {"suit": "Roses", "line": "upper", "value": 1, "effect": "rip-off", "amount": 1},
            {"suit": "Roses", "line": "upper", "value": 3, "count": 2},
            {"suit": "Rapiers", "line": "upper", "value": 2},
            {"suit": "Rapiers", "effect": "disengage"},
        ],
        "fighter": {"hit_points": 2, "max_hand": 2, "new_draw": 1},
        "player_1": {"hit_points": 3},
        "rulings": {"desperate_defence": "never", "cut_ties": 0},
    }
)
both_games = pytest.mark.parametrize("game", [POCKET, FORGETFUL], ids=["pocket", "forgetful"])
tree_of = cache(build_tree)


class Arbitrary(MixedAgent):
    """Lopsided odds of its own for every observation."""

    def _weights(self, observations, masks):
        draws = (np.random.default_rng(zlib.crc32(row.tobytes())) for row in observations)
        return np.array([each.random(masks.shape[1]) ** 3 + 0.01 for each in draws]) * masks


class Node(NamedTuple):
    seat: int
    history: tuple  # all that the seat has observed and played, and what it observes now
    seen: dict
    children: dict  # for each action, chances with a node or player_0's reward


@cache
def walked(game):
    """The whole game by `Position` alone, with no use of the code under test."""

    def distinct(outcomes):
        groups = defaultdict(list)
        for chance, position in outcomes:
            piles = [position.state.deck, *(each.hand for each in position.state.fighters)]
            cards = (bytes(sorted(pile.cards[: pile.count].tolist())) for pile in piles)
            views = (position.observe(seat)["observation"].tobytes() for seat in range(2))
            groups[*cards, *views].append((chance, position))
        return [(sum(chance for chance, _ in group), group[0][1]) for group in groups.values()]

    def walk(position, histories):
        if position.over:
            return position.rewards[0]
        seat, seen = position.seat, position.observe()
        is_choice = seen["action_mask"].sum() > 1  # a game with none stops at its first move
        history, children = (*histories[seat], seen["observation"].tobytes()), {}
        for action in np.flatnonzero(seen["action_mask"]).tolist():
            onward = histories | {seat: (*history, action)} if is_choice else histories
            outcomes = distinct(position.outcomes(action))
            children[action] = [(chance, walk(each, onward)) for chance, each in outcomes]
        return Node(seat, history, seen, children)

    if game is POCKET:  # its 40,320 deals come to 4 * 3 hidden cards and a coin, all as likely
        deals = distinct((0, Position.new(game, seed)) for seed in range(200))
        assert len(deals) == 24
        openings = [(1 / 24, position) for _, position in deals]
    else:
        openings = distinct(Position.openings(game))
    return [(chance, walk(position, {0: (), 1: ()})) for chance, position in openings]


def nodes_under(outcomes):
    for _, node in outcomes:
        if isinstance(node, Node):
            yield node
            for children in node.children.values():
                yield from nodes_under(children)


def best_value(outcomes, seat, opponent):
    """Over outcomes with their reach, all of which follow the same choices by the seat."""
    total, by_history, outcomes = 0.0, defaultdict(list), list(outcomes)
    while outcomes:
        reach, node = outcomes.pop()
        if not isinstance(node, Node):
            total += reach * (-node if seat else node)
        elif node.seat == seat:
            by_history[node.history].append((reach, node))
        else:
            odds = opponent.probabilities(node.seen).tolist()
            for action, children in node.children.items():
                outcomes += [(reach * odds[action] * chance, each) for chance, each in children]
    for group in by_history.values():
        choices = (
            [(reach * chance, each) for reach, node in group for chance, each in node.children[act]]
            for act in group[0][1].children
        )
        total += max(best_value(onward, seat, opponent) for onward in choices)
    return total


@both_games
def test_an_observation_tells_the_histories_apart_in_the_pocket_duel_but_not_in_all(game):
    histories = {node.history for node in nodes_under(walked(game)) if len(node.children) > 1}
    observations = {history[-1] for history in histories}
    assert (len(histories) == len(observations)) == (game is POCKET)
    size = tree_of(game).size()
    assert (size["information_sets"], size["observations"]) == (len(histories), len(observations))


def test_pocket_hands_are_hidden():
    seen = [node.history for _, node in walked(POCKET)]
    assert {seen.count(history) for history in seen} == {3}


@pytest.mark.parametrize("side", [0, 1])
def test_every_pure_strategy_loses_the_pocket_duel(side):
    tree = tree_of(POCKET)
    own, theirs = flows(tree.sides[side]), flows(tree.sides[1 - side])
    sequences, values = own.shape[1], theirs.shape[0]
    is_choice, root = np.arange(sequences + values) < sequences, np.eye(1, own.shape[0])[0]
    best = optimize.milp(
        -np.eye(1, sequences + values, sequences)[0],
        integrality=is_choice,
        bounds=(np.where(is_choice, 0, -1), 1),
        constraints=[
            (sparse.hstack([-payoffs(tree, side), theirs.T]), -np.inf, 0),
            (sparse.hstack([own, sparse.coo_array((len(root), values))]), root, root),
        ],
    )
    assert -best.fun == pytest.approx(-1 / 12, abs=1e-4)


def test_nothing_beats_the_equilibrium():
    perfect = Equilibrium(tree_of(POCKET))
    result = exact_exploitability(tree_of(POCKET), perfect)
    assert result["best_response_values"] == pytest.approx({"player_0": 0, "player_1": 0}, abs=1e-6)
    assert best_value(walked(POCKET), 1, perfect) == pytest.approx(0, abs=1e-6)
    assert match(POCKET, perfect, "random", games=2000)["low"] > 0.55
    mirror = match(POCKET, perfect, perfect, games=2000)
    assert mirror["draws"] < mirror["games"] / 3


def test_the_equilibrium_plays_in_lockstep_and_knows_a_strange_observation():
    perfect = Equilibrium(tree_of(POCKET))
    for position in random_positions(POCKET, games=20, lockstep=True):
        for seen in map(position.observe, range(2)):
            assert seen["action_mask"][perfect.act(seen)]
    other = Position.new(load_game(POCKET, {"fighter.hit_points": 9}), 0).observe()
    with pytest.raises(InputError, match="does not come from"):
        perfect.act(other)
    with pytest.raises(InputError, match="forgets"):
        Equilibrium(tree_of(FORGETFUL))


@both_games
@pytest.mark.parametrize("name", ["random", "tactician", "arbitrary"])
def test_the_best_response_is_that_over_whole_histories(game, name):
    agent = Arbitrary(name, game) if name == "arbitrary" else load(name, game)
    values = [best_value(walked(game), seat, agent) for seat in range(2)]
    result = exact_exploitability(tree_of(game), agent)
    assert list(result["best_response_values"].values()) == pytest.approx(values, abs=1e-6)
    assert result["exploitability"] == pytest.approx(np.mean(values), abs=1e-6)
    assert result["best_response_score"] == pytest.approx(0.5 + np.mean(values) / 2, abs=1e-6)


@both_games
def test_openspiel_agrees(game):
    numbers, nodes, lines = ({}, {}), {}, ['EFG 2 R "" { "0" "1" } ""']

    def write(outcomes):
        chances = " ".join(f'"{i}" {float(each):.15f}' for i, (each, _) in enumerate(outcomes))
        lines.append(f'c "" {len(lines)} "" {{ {chances} }} 0')
        for _, node in outcomes:
            if not isinstance(node, Node):
                lines.append(f't "" {len(lines)} "" {{ {node} {-node} }}')
                continue
            number = numbers[node.seat].setdefault(node.history, len(numbers[node.seat]) + 1)
            nodes[node.seat, number] = node
            actions = " ".join(f'"{action}"' for action in node.children)
            lines.append(f'p "" {node.seat + 1} {number} "{number}" {{ {actions} }} 0')
            for children in node.children.values():
                write(children)

    write(walked(game))
    theirs = pyspiel.load_efg_game("\n".join(lines))
    asked, states = {}, [theirs.new_initial_state()]
    while states:
        state = states.pop()
        states += map(state.child, state.legal_actions())
        if state.is_player_node():
            asked[state.information_state_string()] = state

    def table(agent):
        for name, state in asked.items():
            node = nodes[state.current_player(), int(name.rpartition("-")[2])]
            odds = agent.probabilities(node.seen)
            played = {each: int(state.action_to_string(each)) for each in state.legal_actions()}
            yield name, [(each, float(odds[action])) for each, action in played.items()]

    agents = [load("greedy", game), Arbitrary("arbitrary", game)]
    for agent in [*agents, Equilibrium(tree_of(game))] if game is POCKET else agents:
        expected = pyspiel.nash_conv(theirs, dict(table(agent))) / 2
        found = exact_exploitability(tree_of(game), agent)["exploitability"]
        assert found == pytest.approx(expected, abs=1e-6)


def test_a_game_with_no_choices_has_nothing_to_exploit():
    deck = [{"suit": "Roses", "line": "upper", "value": 0, "count": 2}]
    rules = {"format": 1, "max_passes": 2, "deck": deck, "fighter": {"max_hand": 1, "new_draw": 1}}
    result = exact_exploitability(
        load_game(rules, {"rulings.desperate_defence": "never"}), "random"
    )
    assert (result["exploitability"], result["tree"]["information_sets"]) == (0, 0)


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("duel", {}, "too large"),
        ("duel:pistols", {}, "too large"),
        ("skirmish:alley", {"max_steps": 2000}, "too large"),
        (FORGETFUL, {"max_steps": 500}, "over 500 steps"),
        ("skirmish", {}, "6 seats"),
    ],
)
def test_a_game_that_cannot_be_solved_is_refused(game, options, words):
    with pytest.raises(InputError, match=words):
        exact_exploitability(game, "random", **options)


def test_an_agent_without_sound_probabilities_is_refused():
    class First:
        def act(self, observation):
            return observation["action_mask"].argmax()

    class Lawless(MixedAgent):
        def _weights(self, observations, masks):
            return np.ones(masks.shape)

    with pytest.raises(InputError, match="First does not say how likely"):
        exact_exploitability("duel:pocket", First())
    with pytest.raises(InputError, match="over legal actions"):
        exact_exploitability(tree_of(POCKET), Lawless("lawless", POCKET))
