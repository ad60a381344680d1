"""`replay`: a saved game checked, or written in another form."""

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path

from salle.envs.display.presenter import EVERYTHING, Json, presenter_class
from salle.envs.errors import InputError
from salle.envs.files.output import Outputs
from salle.eval.replays.files import load_replay
from salle.eval.replays.html import replay_page
from salle.eval.replays.reading import ALL, frames, viewer_of
from salle.eval.replays.recording import record_replay
from salle.eval.replays.results import ReplayResult
from salle.eval.replays.transcripts import transcript


def replay(
    path: str | Path,
    out: str | Path | None = None,
    view: str = ALL,
    verify: bool = False,
    *,
    overwrite: bool = False,
) -> ReplayResult:
    """Summarise a replay file, and optionally write it in another form or verify it.

    Args:
        path: The replay file.
        out: A file to write, which ends in .txt, .gif or .html.
        view: The name of a side, to show only what it knew, or "all".
        verify: Whether to play its actions again on today's engine. A mismatch raises nothing: it
            is described in the result's "difference", which is otherwise None.
        overwrite: Whether to replace `out` if it exists.

    Returns:
        Who played what, and how it ended. `load_replay` gives the replay itself.

    Raises:
        InputError: The file is not a sound replay, the view is unknown, or `out` has another
            ending, cannot be written, or exists and `overwrite` is not set.
    """
    saved = load_replay(path)
    viewer_of(saved, view)
    result: ReplayResult = {
        "game": saved["game"],
        "players": saved["players"],
        "sides": saved["sides"],
        "score": saved["score"],
        "seed": saved["seed"],
        "row": saved["row"],
        "version": saved["version"],
        "note": saved["note"],
        "decisions": len(saved["actions"]),
    }
    if out is not None:
        if Path(out).resolve() == Path(path).resolve():
            raise InputError(f"{out}: that is the replay itself. Choose another --out.")
        render = _renderer(Path(out))
        Outputs([Path(out)], overwrite).write({Path(out): render(saved, view)})
        result["out"] = str(out)
    if verify:
        result["difference"] = difference_today(saved)
    return result


def _renderer(out: Path) -> Callable[[Json, str], str | bytes]:
    match out.suffix.lower():
        case ".txt":
            return lambda saved, view: transcript(saved, view) + "\n"
        case ".html":
            return replay_page
        case ".gif":
            from salle.eval.replays.gif import animation  # Pillow is slow to import

            return animation
    raise InputError(f"{out}: name a file that ends in .txt, .gif or .html.")


def difference_today(saved: Json) -> str | None:
    """Play the actions again on the stored rules, and compare how the game stood at each step.

    The stories are not compared, since a later release may tell the same game in other words.
    """
    try:
        again = record_replay(
            saved["rules"],
            saved["seed"],
            saved["actions"],
            row=saved["row"],
            players=saved["players"],
            seats=saved["seats"],
        )
    except InputError as error:
        return str(error)
    gist = presenter_class(saved["family"]).gist
    courses = (
        [
            f"{frame.scene['heading']}: {fact}"
            for frame in frames(each, EVERYTHING)
            for fact in gist(each["setting"], frame.scene)
        ]
        for each in (saved, again)
    )
    for then, now in zip_longest(*courses, fillvalue="(the end)"):
        if then != now:
            return f'Where the replay has "{then}", the game now has "{now}"'
    if saved["score"] != again["score"]:
        return f"The replay has a score of {saved['score']}, and the game now has {again['score']}."
    return None
