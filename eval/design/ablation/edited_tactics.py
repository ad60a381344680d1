"""Which tactics a designer's own edits have touched. Those are tested and told first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from salle.agents.levels import LEVELS
from salle.agents.neural.policy import load_level
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import built_in_games, load_game
from salle.eval.design.ablation.candidates import UNUSED_RATE, Candidate, nominate
from salle.eval.design.ablation.observed_play import ObservedPlay

_ALIVE_RATE = 3 * UNUSED_RATE


def first_level(*games: Game) -> str:
    """The level to start from: the strongest, unless some of the rules are new to it."""
    is_edited = not all(nearest_built_in(game).plays_like(game) for game in games)
    return playbook_of(games[0]).pupil if is_edited else LEVELS[-1]


def mark_new(candidates: Sequence[Candidate], game: Game, games: int, seed: int) -> None:
    """Against the nearest built-in game: what it lacks, defines otherwise, or has a use for."""
    stock = nearest_built_in(game)
    if stock.plays_like(game):
        return
    playbook, player = playbook_of(stock), load_level(first_level(game), stock)
    definitions = {(each.kind, each.subject): each.definition for each in playbook.options}
    alive = {
        each.option.subject
        for each in nominate(ObservedPlay.of(playbook, player, games, seed))
        if (each.rate or 0) >= _ALIVE_RATE and each.uses >= games * _ALIVE_RATE
    }
    for candidate in (each for each in candidates if not each.taboo):
        option = candidate.option
        is_changed = definitions.get((option.kind, option.subject), ...) != option.definition
        candidate.is_new = is_changed or (candidate.is_unused and option.subject in alive)


def nearest_built_in(game: Game) -> Game:
    own = set(_leaves(game.settings))
    family = [load_game(name) for name in built_in_games() if name.startswith(game.family)]
    return min(family, key=lambda other: len(own ^ set(_leaves(other.settings))))


def _leaves(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}/{key}")
    elif isinstance(value, list):
        yield from (f"{path}/{each}" for each in value)
    else:
        yield f"{path}={value}"
