"""The deal, and the cut for the initiative."""

from fractions import Fraction

import pytest

from salle.envs.duel.terms import Happened
from tests.envs.duel.scripted import melee, opening

TIE = ("Rapiers upper 5", "Roses upper 5")
BOB_BY_ONE = ("Rapiers upper 4", "Roses lower 5")  # Ann has the higher line


def about_to_cut(*cuts, rules=()):
    """Re-engaging is the one cut whose cards a script can choose."""
    duel = melee(["Rapiers Disengage"], rules=rules).play("Rapiers Disengage")
    duel.stack_cuts(*cuts)
    return duel


def winner(*cuts, rules=()):
    duel = about_to_cut(*cuts, rules=rules).play("re-engage")
    assert duel.ann.has_initiative != duel.bob.has_initiative
    assert not duel.events(Happened.COIN)
    return "Ann" if duel.ann.has_initiative else "Bob"


@pytest.mark.rule("Deal")
def test_each_is_dealt_their_own_max_hand():
    duel = opening({"player_0.max_hand": 5, "player_1.max_hand": 8})
    assert (len(duel.ann.hand), len(duel.bob.hand), duel.ann.view.deck_size) == (5, 8, 39)


@pytest.mark.rule("Cut")
def test_the_winner_of_the_opening_cut_attacks_first():
    winners = set()
    for seed in range(12):
        duel = opening(seed=seed)
        cuts = {e.seat: duel.game.cards[e.subject] for e in duel.events(Happened.CUT)}
        lines = [None, "lower", "middle", "upper"]
        best = max(cuts, key=lambda seat: (cuts[seat].value, lines.index(cuts[seat].line)))
        assert duel.position.result.first_side == best
        assert (duel.ann, duel.bob)[best].has_initiative
        winners.add(best)
    assert winners == {0, 1}


@pytest.mark.rule("Tied cut")
@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        ("Roses lower 5", "Rapiers upper 4"),
        ("Roses upper 5", "Rapiers middle 5"),
        ("Roses middle 5", "Rapiers lower 5"),
        ("Roses middle 1 Feint", "Rapiers Dodge"),
    ],
)
def test_the_cut_goes_by_value_and_then_by_line(higher, lower):
    assert winner((higher, lower)) == "Ann"
    assert winner((lower, higher)) == "Bob"


def test_no_line_ranks_below_the_lower_line():
    rules = {"player_0.intuition": 11}
    duel = melee(["Rapiers Disengage", "Roses upper 6"], rules=rules, spares=False)
    duel.play("Rapiers Disengage").stack_cuts(("Roses Dodge", "Roses lower 1 Feint"))
    duel.play("re-engage")
    assert [cut.amount for cut in duel.events(Happened.CUT)] == [1, 1]
    assert duel.bob.has_initiative


@pytest.mark.rule("Edges in the cut")
@pytest.mark.parametrize(
    "edge",
    [
        {"player_0.intuition": 18},
        {"weapons.pike": {"reach": 9, "weight": 2}, "player_0.weapon": "pike"},
        {"weapons.foil": {"reach": 3, "weight": 0}, "player_0.weapon": "foil"},
    ],
    ids=["higher intuition", "longer reach", "lighter weapon"],
)
def test_an_edge_of_any_size_is_worth_one_point(edge):
    assert winner(BOB_BY_ONE, rules=edge) == "Ann"
    assert winner(("Rapiers upper 4", "Roses lower 6"), rules=edge) == "Bob"


@pytest.mark.parametrize(
    ("rules", "totals"),
    [
        ({"player_0.intuition": 11, "player_1.weapon": "sabre"}, [7, 5]),
        ({"player_1.weapon": "dagger"}, [5, 6]),
        ({"player_1.intuition": 11, "rulings.cut_bonus": 3}, [4, 8]),
        ({"player_1.intuition": 11, "rulings.cut_bonus": 0}, [4, 5]),
    ],
)
def test_each_edge_adds_the_bonus_to_the_one_who_has_it(rules, totals):
    duel = about_to_cut(BOB_BY_ONE, rules=rules).play("re-engage")
    assert [cut.amount for cut in duel.events(Happened.CUT)] == totals


@pytest.mark.rule("Second cut")
def test_a_full_tie_is_cut_again():
    assert winner(TIE, BOB_BY_ONE) == "Bob"
    assert winner(TIE, TIE, BOB_BY_ONE[::-1]) == "Ann"


@pytest.mark.rule("Coin")
@pytest.mark.parametrize(
    ("rules", "ties"), [({}, 3), ({"rulings.cut_ties": 1}, 1), ({"rulings.cut_ties": 0}, 0)]
)
def test_a_fair_coin_settles_too_many_ties(rules, ties):
    duel = about_to_cut(*[TIE] * ties, rules=rules)
    assert duel.odds("re-engage", lambda end: end.ann.has_initiative) == Fraction(1, 2)
    duel.play("re-engage")
    assert (len(duel.events(Happened.CUT)), len(duel.events(Happened.COIN))) == (2 * ties, 1)


def test_a_coin_decides_when_one_card_is_left_to_cut():
    duel = about_to_cut(rules={"fighter.fatigue": 99})
    duel.move(duel.cards_in(duel.state.deck)[1:], duel.bob.record.played)
    duel.play("re-engage")
    assert (len(duel.events(Happened.CUT)), len(duel.events(Happened.COIN))) == (0, 1)


def test_the_discards_are_cut_when_the_deck_is_empty():
    duel = about_to_cut()
    duel.move(duel.cards_in(duel.state.deck), duel.state.discards)
    duel.play("re-engage")
    assert duel.events(Happened.CUT)
    assert (duel.state.deck.count, duel.state.discards.count) == (49, 0)


@pytest.mark.rule("Cut cards")
def test_cut_cards_go_back_into_the_deck():
    duel = about_to_cut(TIE, BOB_BY_ONE)
    before = duel.cards_in(duel.state.deck)
    assert duel.play("re-engage").cards_in(duel.state.deck) == before
