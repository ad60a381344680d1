"""A scene of the duel as a picture, for a GIF."""

from PIL import Image

from salle.envs.display.canvas import (
    GOLD,
    INK,
    LARGE,
    MEDIUM,
    NORMAL,
    SMALL,
    Box,
    Canvas,
    Point,
    around,
)
from salle.envs.display.presenter import Json

_WIDTH, _HEIGHT, _MARGIN = 720, 544, 16
_CARD_WIDTH, _CARD_HEIGHT, _RIBBON = 80, 114, 18
_PLATE, _GAUGE = 44, 110
_FELT, _SHADE, _FAINT, _PAPER, _BACK = "#22513f", "#12302a", "#b9cdc3", "#fbf6e8", "#6b2132"
_SUIT_COLOURS = ("#22406e", "#a8243a", "#26663b", "#7a4f12")
_PALE = "#d9d2c0"
# A fencer's strokes and their width in each line, from the middle of a card.
_FENCER = {
    "upper": (9, [[(1, -27), (1, -18)]]),
    "middle": (7, [[(-16, -5), (-8, -3), (1, -11), (12, -9), (15, -17)], [(2, -11), (2, 5)]]),
    "lower": (6, [[(-13, 25), (-10, 13), (2, 6), (9, 16), (17, 25)]]),
}


def paint(setting: Json, scene: Json, viewer: int) -> Image.Image:
    table, near = _Table(setting), int(viewer == 1)
    for side, plate, hand in ((1 - near, 8, 116), (near, _HEIGHT - _PLATE - 8, _HEIGHT - 116)):
        table.plate(side, scene["fighters"][side], plate)
        table.hand(scene["fighters"][side], hand)
    table.centre(scene, _HEIGHT / 2)
    return Image.fromarray(table.canvas.pixels())


class _Table:
    def __init__(self, setting: Json):
        self.setting, self.canvas = setting, Canvas(_WIDTH, _HEIGHT)
        self.canvas.box((0, 0, _WIDTH, _HEIGHT), 0, _FELT)

    def plate(self, side: int, fighter: Json, top: float) -> None:
        canvas, left = self.canvas, 2 * _MARGIN
        canvas.box((_MARGIN, top, _WIDTH - _MARGIN, top + _PLATE), 8, _SHADE)
        canvas.text((left, top + 14), self.setting["sides"][side], INK, LARGE, 2 * _GAUGE)
        notes = [note for note in ("initiative", "disarmed", "loaded") if fighter[note]]
        notes += [f"{fighter['members']} standing"] * (fighter["members"] > 1)
        canvas.text((left, top + 33), ", ".join(notes), GOLD, NORMAL, 2 * _GAUGE)
        gauges = (
            ("Hit points", "hit_points", "full_hit_points", "#7fd08a"),
            ("Fatigue", "played", "fatigue", "#e3a857"),
            ("Hand", "hand_size", "max_hand", "#a9c4d8"),
        )
        for place, (label, amount, most, colour) in enumerate(gauges):
            x = _WIDTH - _MARGIN - (len(gauges) - place) * (_GAUGE + _MARGIN)
            canvas.text((x, top + 16), label, _FAINT, NORMAL)
            figures = f"{fighter[amount]}/{fighter[most]}"
            canvas.text((x + _GAUGE, top + 16), figures, INK, MEDIUM, anchor="rm")
            canvas.box((x, top + 28, x + _GAUGE, top + 35), 3, _FELT)
            if share := min(1, fighter[amount] / fighter[most]):
                canvas.box((x, top + 28, x + _GAUGE * share, top + 35), 3, colour)

    def hand(self, fighter: Json, y: float) -> None:
        kinds = [*fighter["hand"], *[None] * (fighter["hand_size"] - len(fighter["hand"]))]
        pitch = min(_CARD_WIDTH + 6, (_WIDTH - _CARD_WIDTH - _MARGIN) / max(1, len(kinds)))
        for place, kind in enumerate(kinds):
            self.card(kind, (_WIDTH / 2 + pitch * (place - (len(kinds) - 1) / 2), y))

    def centre(self, scene: Json, y: float) -> None:
        canvas, right = self.canvas, _WIDTH - 2 * _MARGIN
        canvas.text((right, y - 10), scene["heading"], INK, MEDIUM, anchor="rm")
        canvas.text((right, y + 10), f"Deck: {scene['deck']}", _FAINT, NORMAL, anchor="rm")
        calls = [fighter for fighter in scene["fighters"] if fighter["called"]]
        for place, fighter in enumerate(calls):
            x = _WIDTH / 2 + (_CARD_WIDTH + _MARGIN) * (place - (len(calls) - 1) / 2)
            self.card(fighter["table"], (x, y))
            call = f"{fighter['called']} {'attack' if fighter['initiative'] else 'stop-hit'}"
            canvas.text((x, y + _CARD_HEIGHT / 2 + 12), call, GOLD, NORMAL, anchor="mm")
        if exchange := scene["exchange"]:
            x = 2 * _MARGIN + _CARD_WIDTH
            canvas.text(
                (x, y - _CARD_HEIGHT / 2 - 12), "Last exchange", _FAINT, NORMAL, anchor="mm"
            )
            self.card(exchange["blow"], (x - _CARD_WIDTH / 2 - 2, y))
            if exchange["guard"] is not None:
                self.card(exchange["guard"], (x + _CARD_WIDTH / 2 + 2, y))
            canvas.text(
                (x, y + _CARD_HEIGHT / 2 + 12), exchange["verdict"], INK, MEDIUM, anchor="mm"
            )

    def card(self, kind: int | None, centre: Point) -> None:
        box = around(centre, _CARD_WIDTH / 2, _CARD_HEIGHT / 2)
        self.canvas.box(box, 7, _PAPER, _SHADE)
        if kind is None:
            self.canvas.box(around(centre, _CARD_WIDTH / 2 - 5, _CARD_HEIGHT / 2 - 5), 4, _BACK)
            self.canvas.box(around(centre, 16, 16), 16, None, GOLD, 1.5)
        else:
            self._face(self.setting["cards"][kind], centre, box)

    def _face(self, card: Json, centre: Point, box: Box) -> None:
        canvas, colour, (x, y) = self.canvas, _SUIT_COLOURS[card["suit"]], centre
        left, top, right, bottom = box
        suit = self.setting["suits"][card["suit"]]
        canvas.text((right - 6, top + 14), suit, colour, SMALL, _CARD_WIDTH * 0.6, "rm")
        if card["line"]:
            canvas.text((left + 6, top + 15), str(card["value"]), colour, LARGE + 4)
            for line, (width, strokes) in _FENCER.items():
                for stroke in strokes:
                    points = [(x + across, y - 2 + down) for across, down in stroke]
                    canvas.line(points, colour if line == card["line"] else _PALE, width)
            canvas.text((x, bottom - _RIBBON - 8), card["line"], colour, NORMAL, anchor="mm")
        if card["effect"]:
            middle = bottom - _RIBBON / 2 - 1 if card["line"] else y
            canvas.box(around((x, middle), _CARD_WIDTH / 2 - 1, _RIBBON / 2), 5, colour)
            canvas.text((x, middle), card["effect"], "white", NORMAL, _CARD_WIDTH - 4, "mm")
