"""How the held-out generated games are chosen: `python -m salle.eval.held_out FAMILY`."""

import argparse
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from salle.envs.game import Game
from salle.envs.generation.names import FIRST_HELD_OUT, generated_name
from salle.envs.registry import FAMILIES, load_game
from salle.eval.matches.match import match

MOST_SCORE = 0.8
_JUDGE = "tactician"
_GAMES, _GAMES_IF_LARGE = 200, 60
_CUT_OFF = "cut off"
_PART = 10  # games; each part of the list is a fair sample

_log = logging.getLogger(__name__)


class Kept(NamedTuple):
    number: int
    is_large: bool
    endings: frozenset[str]  # the ways in which a tenth or more of its games ended


def choose(family: str, quotas: Mapping[int, int] | None = None) -> tuple[int, ...]:
    """The first fair games of each size, from `FIRST_HELD_OUT` up.

    `quotas` has the number wanted of each size, by the fewest seats a side that the size has.
    """
    left = Counter(quotas or FAMILIES[family].generated().quotas)
    kept, numbers = [], count(FIRST_HELD_OUT)
    while left.total():
        number = next(numbers)
        game = load_game(generated_name(family, number))
        fewest = min(game.side_of_seat.count(side) for side in range(2))
        size = max((least for least in left if least <= fewest), default=0)
        is_large = size > min(left)
        if left[size] and (endings := endings_if_fair(game, is_large)):
            left[size] -= 1
            kept.append(Kept(number, is_large, endings))
    return tuple(each.number for each in in_fair_parts(kept))


def endings_if_fair(game: Game, is_large: bool) -> frozenset[str]:
    """The common endings between tacticians, or none if the game is one-sided or mostly stalls."""
    result = match(game, _JUDGE, _JUDGE, _GAMES_IF_LARGE if is_large else _GAMES)
    as_first, as_second = (result["sides"][side]["score"] for side in game.sides)
    score = round((as_first + 1 - as_second) / 2, 9)  # the first side's, whoever played it
    endings, games = result["endings"], result["games"]
    cut_off = endings.get(_CUT_OFF, 0) / games
    is_fair = max(score, 1 - score) <= MOST_SCORE and cut_off < 0.5
    _log.info("%s: %s scores %.2f, %.0f%% cut off", game.name, game.sides[0], score, 100 * cut_off)
    return frozenset(name for name in endings if is_fair and 10 * endings[name] >= games)


def in_fair_parts(kept: Sequence[Kept]) -> list[Kept]:
    """Deal the games into tens, each with its share of the large ones.

    The rest of a ten goes first to games that end in a way that it lacks, and then by number.
    """
    left, dealt = list(kept), list[Kept]()
    while left:
        large = [each for each in left if each.is_large]
        part = large[: -(-len(large) * _PART // len(left))]
        for needs_new_ending in (True, False):
            for each in left:
                is_new = not each.endings <= {name for other in part for name in other.endings}
                has_room = len(part) < _PART and not each.is_large and each not in part
                if has_room and (is_new or not needs_new_ending):
                    part.append(each)
        dealt += sorted(part)
        left = [each for each in left if each not in part]
    return dealt


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Choose a family's held-out games again.")
    parser.add_argument("family", choices=list(FAMILIES))
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    print(f"NUMBERS = {choose(parser.parse_args().family)}")
