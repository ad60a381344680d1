"""Refusing to measure a change of rules that changes nothing in play."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from salle.envs.errors import InputError, RulesWarning
from salle.envs.files.layers import Overrides, override_layer
from salle.envs.files.validation import dotted
from salle.envs.game import Game
from salle.envs.idle_overrides import LABEL, Key, leaves, nested
from salle.envs.registry import GameSource, load_and_find_idle, plays_alike, variant
from salle.eval.design.commands.ranges import SettingRange, SettingRanges, read_ranges

_UNREAD = "Play does not depend on names, descriptions, places on the map or goals."


def require_difference(old: Game, new: Game) -> None:
    if not old.plays_like(new):
        return
    before = leaves(old.settings)
    edits = {key: value for key, value in leaves(new.settings).items() if before.get(key) != value}
    cause = next(iter(_idle(old, nested(edits)).values()), "")
    raise InputError(
        f"The old and the new rules are the same in play, so there is nothing to compare. "
        f"{cause.removeprefix(f'{LABEL}: ')}".rstrip()
    )


def require_effects(game: Game, ranges: Sequence[SettingRange], has_builds: bool = False) -> None:
    """Any two values of a setting must differ in play, beside some values of the other settings.

    With `has_builds`, it is enough that they differ for one of the builds.
    """
    for varied in ranges:
        alike, cause = list(combinations(varied.ends, 2)), ""
        for beside in _combinations([each for each in ranges if each is not varied]):
            games = {value: _playable(game, [*beside, varied.at(value)]) for value in varied.ends}
            alike = [(a, b) for a, b in alike if _are_alike(games[a], games[b], has_builds)]
            if not alike:
                break
            cause = cause or _cause(game, beside, varied)
        else:
            if len(alike) < len(list(combinations(varied.ends, 2))):
                pair = " and ".join(alike[0])
                raise InputError(f"{varied.key}: {pair} give the same game. Leave one of them out.")
            cause = cause or f"{varied.key}: its values mean the same. {_UNREAD}"
            raise InputError(
                f"Every value gives the same game, so nothing can be measured. {cause}"
            )


def load_to_vary(source: GameSource, overrides: Sequence[str], settings: SettingRanges) -> Game:
    """As `load_game`, but an override is not idle if it works with some of the varied values."""
    game, idle = load_and_find_idle(source, overrides)
    ranges = read_ranges(game, settings)
    for beside in _combinations(ranges) if idle else ():
        if _playable(game, beside):
            still = _idle(source, [*overrides, *beside])
            idle = {key: message for key, message in idle.items() if key in still}
    varied = leaves(override_layer([each.at(each.ends[0]) for each in ranges]).data)
    for key in filter(varied.__contains__, leaves(override_layer(overrides).data)):
        idle[key] = f"{LABEL}: {dotted(key)}: has no effect, since this setting is varied."
    for message in dict.fromkeys(idle.values()):
        warnings.warn(message, RulesWarning, stacklevel=2)
    return game


def load_to_compare(source: GameSource, overrides: Sequence[str]) -> Game:
    """As `load_game`, but the overrides are what is to be measured, so an idle one is refused."""
    game, idle = load_and_find_idle(source, overrides)
    if idle:
        raise InputError(" ".join(dict.fromkeys(idle.values())))
    return game


def _combinations(ranges: Sequence[SettingRange]) -> Iterator[list[str]]:
    """The first values and the last, and each of those with one setting moved."""
    seen: list[list[str]] = []
    for end in (0, -1):
        usual = [each.at(each.ends[end]) for each in ranges]
        moved = [
            [*usual[:index], each.at(value), *usual[index + 1 :]]
            for index, each in enumerate(ranges)
            for value in each.ends
        ]
        for settings in (usual, *moved):
            if settings not in seen:
                seen.append(settings)
                yield settings


def _playable(game: Game, settings: Sequence[str]) -> Game | None:
    with suppress(InputError):
        return variant(game, settings)
    return None


def _are_alike(one: Game | None, other: Game | None, has_builds: bool) -> bool:
    """Two that cannot be played show no difference. One that can is a difference in itself."""
    if not (one and other):
        return one is other
    return plays_alike(one, other) if has_builds else one.plays_like(other)


def _cause(game: Game, beside: Sequence[str], varied: SettingRange) -> str:
    if not (rest := _playable(game, beside)):
        return ""
    messages = (each for value in varied.ends for each in _idle(rest, varied.at(value)).values())
    return next(messages, "").removeprefix(f"{LABEL}: ")


def _idle(source: GameSource, overrides: Overrides) -> dict[Key, str]:
    with warnings.catch_warnings(action="ignore", category=RulesWarning), suppress(InputError):
        return load_and_find_idle(source, overrides)[1]
    return {}
