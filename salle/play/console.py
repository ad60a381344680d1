"""Printing and asking in a terminal. Nothing that is printed is read as markup."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from salle.envs.display.presenter import Json, StoryLine, presenter_class, without_details
from salle.eval.replays.transcripts import harmless, line_in_words

_STYLES = {"heading": "bold", "quiet": "dim", "harm": "red", "end": "bold yellow"}
_BARS, _ASCII_BARS = "▁▂▃▄▅▆▇█", "_.:-=+*#"


class Screen:
    def __init__(self) -> None:
        self._console = Console(highlight=False)

    def say(self, text: str = "", style: str = "", *more: tuple[str, str]) -> None:
        """Further pieces of the line each have a style. A line that wraps keeps its indent."""
        indent = len(text) - len(text.lstrip(" "))
        line = _line([(text[indent:], style), *more])
        self._console.print(Padding(line, (0, 0, 0, indent), expand=False) if indent else line)

    def offer(self, number: int, *pieces: tuple[str, str]) -> None:
        """The number stands clear, so that a wrapped line is never taken for another choice."""
        row = Table.grid()
        row.add_column(width=6, style="bold")
        row.add_row(f"{number:4}.", _line(pieces))
        self._console.print(row)

    def graph(self, shares: Iterable[float]) -> str:
        """A character for each, from low to high."""
        bars = _ASCII_BARS if self._console.options.ascii_only else _BARS
        return "".join(bars[round(share * (len(bars) - 1))] for share in shares)

    def tell(self, lines: Iterable[StoryLine], in_detail: bool = False) -> None:
        for line in lines if in_detail else without_details(lines):
            self.say(
                "  " * (line.tone == "detail") + line_in_words(line), _STYLES.get(line.tone, "")
            )

    def show(self, family: str, setting: Json, scene: Json) -> None:
        heading, *lines = presenter_class(family).scene_in_words(setting, scene)
        self.say()
        self.say(heading, "bold cyan")
        for line in lines:
            self.say(line)

    def explain(self, setting: Json) -> None:
        for topic, text in setting["guide"]:
            self.say(f"{topic}. ", "bold", (text, ""))

    def ask(self, keys: str) -> str:
        """The end of the input means quit."""
        self.say(keys, "dim")
        try:
            return input("> ").strip().lower()
        except EOFError:
            return "q"
        except UnicodeDecodeError:  # such as half of an erased letter
            return "?"


def number_in(typed: str) -> int | None:
    return int(typed) if re.fullmatch(r"\d{1,9}", typed) else None


def _line(pieces: Iterable[tuple[str, str]]) -> Text:
    return Text.assemble(*((harmless(piece), style) for piece, style in pieces))
