"""A replay's steps as one viewer knows them. Nothing here needs the engine to run."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from salle.envs.display.presenter import EVERYTHING, Json, StoryLine
from salle.envs.errors import require_choice
from salle.eval.replays.patches import patched

ALL = "all"


class Frame(NamedTuple):
    scene: Json
    told: list[StoryLine]  # what led to the scene
    moves: list[str]  # what was chosen next
    estimate: float | None  # of the viewer's score; with everything shown, of the first side's


def viewer_of(replay: Json, view: str) -> int:
    """A view is a side's name, or "all"."""
    views = [*replay["sides"], ALL]
    require_choice("view", view, views)
    return views.index(view)


def frames(replay: Json, viewer: int) -> Iterator[Frame]:
    def known(by_viewer: list[Any]) -> Any:
        return by_viewer[EVERYTHING] if by_viewer[viewer] is None else by_viewer[viewer]

    scene: Any = None
    for step in replay["steps"]:
        scene = patched(scene, known(step["changes"]))
        moves = [
            f"{who}: {text}" for side, who, text, _ in step["moves"] if viewer in (side, EVERYTHING)
        ]
        told = [StoryLine(*line) for line in known(step["told"])]
        yield Frame(scene, told, moves, _estimate(step["estimates"], viewer))


def _estimate(estimates: list[float | None], viewer: int) -> float | None:
    if viewer != EVERYTHING:
        return estimates[viewer]
    opinions = [abs(side - own) for side, own in enumerate(estimates) if own is not None]
    return sum(opinions) / len(opinions) if opinions else None


def title_of(replay: Json) -> str:
    first, second = (
        name if name.lower() == side.lower() else f"{name} ({side})"
        for name, side in zip(replay["players"], replay["sides"], strict=True)
    )
    return f"{replay['game']}: {first} against {second}"
