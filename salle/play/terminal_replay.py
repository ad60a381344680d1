"""Stepping through a replay in a terminal."""

from contextlib import suppress

from salle.envs.display.presenter import EVERYTHING, Json
from salle.eval.replays.reading import ALL, Frame, frames, title_of, viewer_of
from salle.play.console import Screen, number_in

_GRAPH_WIDTH = 60
_KEYS = "Enter forward, b back, a step's number, v another view, d details, q quit"


def watch(replay: Json, view: str) -> None:
    screen, viewer, step = Screen(), viewer_of(replay, view), 0
    views = [list(frames(replay, each)) for each in range(EVERYTHING + 1)]
    last = len(replay["steps"]) - 1
    screen.say(title_of(replay), "bold")
    with suppress(KeyboardInterrupt):
        while True:
            _show(screen, replay, views[viewer], step, viewer)
            while (typed := screen.ask(_KEYS)) == "d":
                screen.tell(views[viewer][step].told, in_detail=True)
            if typed == "q":
                return
            if typed == "v":
                viewer = (viewer + 1) % len(views)
            chosen = number_in(typed)
            step = step + {"": 1, "b": -1}.get(typed, 0) if chosen is None else chosen
            step = max(0, min(last, step))


def _show(screen: Screen, replay: Json, shown: list[Frame], step: int, viewer: int) -> None:
    frame, sides = shown[step], replay["sides"]
    screen.say()
    screen.say(f"Step {step} of {len(shown) - 1}; view: {[*sides, ALL][viewer]}", "bold")
    screen.tell(frame.told)
    screen.show(replay["family"], replay["setting"], frame.scene)
    for move in frame.moves:
        screen.say(f"Next, {move}", "yellow")
    if known := [each.estimate for each in shown[: step + 1] if each.estimate is not None]:
        bars = screen.graph(known[-_GRAPH_WIDTH:])
        screen.say(f"Estimated score for {sides[viewer == 1]}: {known[-1]:.0%} {bars}")
