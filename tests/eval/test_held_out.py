import pytest

from salle.envs import FIRST_HELD_OUT, load_game
from salle.envs.registry import FAMILIES
from salle.eval.held_out import Kept, choose, endings_if_fair, in_fair_parts
from tests.helpers import HARMLESS


def test_a_game_that_is_one_sided_or_stalls_is_not_kept():
    assert "killed" in endings_if_fair(load_game("duel"), is_large=False)
    for seat in ("player_0", "player_1"):
        assert not endings_if_fair(load_game("duel", {f"{seat}.hit_points": 1}), is_large=False)
    assert not endings_if_fair(load_game(HARMLESS), is_large=False)


def test_each_ten_has_its_share_of_large_games_and_the_first_has_every_ending():
    kept = [Kept(n, n >= 24, frozenset({"rare" if n == 20 else "usual"})) for n in range(30)]
    numbers = [each.number for each in in_fair_parts(kept)]
    assert numbers[:10] == [*range(7), 20, 24, 25]
    assert numbers[10:20] == [*range(7, 15), 26, 27]
    assert sorted(numbers) == list(range(30))


def test_the_first_fair_games_are_chosen():
    assert choose("duel", {1: 3}) == tuple(sorted(FAMILIES["duel"].generated().held_out)[:3])
    assert choose("duel", {1: 1})[0] >= FIRST_HELD_OUT


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_most_of_the_first_ten_are_still_fair(family):
    """The lists stay fixed when a bot changes, and a game near the limit may then pass it."""
    games = [load_game(f"{family}:generated-{n}") for n in FAMILIES[family].generated().held_out]
    assert sum(bool(endings_if_fair(game, len(game.seats) >= 20)) for game in games[:10]) >= 7
