"""The type of what `replay` returns. It is a plain dict."""

from typing import NotRequired

from typing_extensions import TypedDict


class ReplayResult(TypedDict):
    """What `replay` returns."""

    game: str  # the name of the rules
    players: list[str]  # by side
    sides: list[str]
    score: float | None  # of the first side; None if the game was not finished
    seed: int
    row: int  # of a batch with that seed, which is the number of the pair in a match
    version: str  # of the Salle that recorded it
    note: str
    decisions: int  # how many were made
    out: NotRequired[str]  # the file that was written, if one was asked for
    difference: NotRequired[str | None]  # with `verify`: where today's engine departs, or None
