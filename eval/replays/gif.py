"""A replay as an animated GIF: each scene, over its story and the estimated score."""

from collections.abc import Iterator
from io import BytesIO

from PIL import Image

from salle.envs.display.canvas import DANGER, FAINT, GOLD, INK, NORMAL, PANEL, SMALL, Canvas
from salle.envs.display.presenter import EVERYTHING, Json, presenter_class, without_details
from salle.eval.replays.reading import ALL, Frame, frames, viewer_of

_LINES, _LINE_HEIGHT, _MARGIN, _GRAPH_WIDTH = 7, 17, 12, 160
_LEAST_MS, _MS_A_LINE, _LAST_MS = 700, 350, 5000
_COLOURS = {"heading": GOLD, "end": GOLD, "harm": DANGER, "quiet": FAINT}


def animation(replay: Json, view: str = ALL) -> bytes:
    viewer = viewer_of(replay, view)
    shown = list(frames(replay, viewer))
    durations = [
        _LEAST_MS + _MS_A_LINE * min(_LINES, len(without_details(frame.told)))
        for frame in shown[:-1]
    ]
    pictures, file = _pictures(replay, shown, viewer), BytesIO()
    next(pictures).save(
        file, "GIF", save_all=True, append_images=pictures, duration=[*durations, _LAST_MS], loop=0
    )
    return file.getvalue()


def _pictures(replay: Json, shown: list[Frame], viewer: int) -> Iterator[Image.Image]:
    draw, setting = presenter_class(replay["family"]).picture, replay["setting"]
    whose = setting["sides"][0 if viewer == EVERYTHING else viewer]
    for step, frame in enumerate(shown):
        board = draw(setting, frame.scene, viewer)
        pen = Canvas(board.width, _LINES * _LINE_HEIGHT + 2 * _MARGIN)
        _tell(
            pen, frame, pen.width - 2 * _MARGIN - (_GRAPH_WIDTH + _MARGIN) * bool(replay["judge"])
        )
        if replay["judge"]:
            _graph(pen, [each.estimate for each in shown], step, whose)
        caption = Image.fromarray(pen.pixels())
        picture = Image.new("RGB", (board.width, board.height + caption.height))
        picture.paste(board)
        picture.paste(caption, (0, board.height))
        yield picture.quantize(method=Image.Quantize.FASTOCTREE)


def _tell(pen: Canvas, frame: Frame, room: float) -> None:
    """If there is too much to tell, the asides go first, and then all but what matters most."""
    lines = without_details(frame.told)
    for tone in ("quiet", "plain"):
        while len(lines) > _LINES and (spare := [x for x in lines if x.tone == tone]):
            lines = [line for line in lines if line is not spare[0]]
    for row, line in enumerate(lines[-_LINES:]):
        at = _MARGIN, _MARGIN + (row + 0.5) * _LINE_HEIGHT
        pen.text(at, line.text, _COLOURS.get(line.tone, INK), NORMAL, room)


def _graph(pen: Canvas, estimates: list[float | None], step: int, whose: str) -> None:
    left, top = pen.width - _MARGIN - _GRAPH_WIDTH, _MARGIN + _LINE_HEIGHT
    height, pitch = pen.height - _MARGIN - top, _GRAPH_WIDTH / max(1, len(estimates) - 1)
    pen.text(
        (left, top - _LINE_HEIGHT / 2), f"Estimated score: {whose}", FAINT, SMALL, _GRAPH_WIDTH
    )
    pen.box((left, top, left + _GRAPH_WIDTH, top + height), 0, PANEL)
    pen.line([(left, top + height / 2), (left + _GRAPH_WIDTH, top + height / 2)], FAINT, 0.5)
    points = [
        (left + at * pitch, top + (1 - score) * height)
        for at, score in enumerate(estimates[: step + 1])
        if score is not None
    ]
    if len(points) > 1:
        pen.line(points, GOLD, 1.5)
