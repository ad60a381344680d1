"""A replay as plain text."""

import re

from salle.envs.display.presenter import Json, StoryLine, without_details
from salle.eval.replays.reading import ALL, frames, title_of, viewer_of

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def transcript(replay: Json, view: str = ALL) -> str:
    """Tell a replay's story as plain text.

    Args:
        replay: A replay from `load_replay` or `record_replay`.
        view: The name of a side, to show only what it knew, or "all".

    Returns:
        A title and then a line for each event, with any control characters replaced.

    Raises:
        InputError: The view is unknown.
    """
    lines = [title_of(replay), *[replay["note"]] * bool(replay["note"]), ""]
    for frame in frames(replay, viewer_of(replay, view)):
        lines += map(line_in_words, without_details(frame.told))
    if replay["score"] is None:
        lines.append("The game was not finished.")
    return harmless("\n".join(lines))


def line_in_words(line: StoryLine) -> str:
    return f"-- {line.text} --" if line.tone == "heading" else line.text


def harmless(text: str) -> str:
    """Without the characters by which a file could take over a terminal."""
    return _CONTROLS.sub("\ufffd", text)
