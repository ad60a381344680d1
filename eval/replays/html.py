"""The viewer inside a page that needs no other file."""

import re
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from salle.envs.display.presenter import Json, without_details
from salle.eval.html import TEMPLATES
from salle.eval.replays.reading import ALL, frames, title_of, viewer_of

if TYPE_CHECKING:
    from jinja2 import Environment

VIEWER_FOLDER = TEMPLATES / "viewer"

_SHOWN = ("family", "game", "players", "note", "judge", "score", "setting", "steps")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_STYLE_IMPORT = re.compile(r'@import "(.+)";')


def viewer_assets() -> Markup:
    """Give the HTML of the viewer's style and script, for a page to include once.

    Each viewer has a shadow DOM of its own, so the page's styles and the viewer's do not mix.
    """
    style = _STYLE_IMPORT.sub(lambda found: _read(found[1]), _read("viewer.css"))
    script = "".join(_modules("embedded.js", {}).values())
    return _render("assets.html", style=Markup(style), script=Markup(script))


def embed_replay(replay: Json, start: int = 0, view: str = ALL) -> Markup:
    """Make the HTML of one viewer, for a page that also includes `viewer_assets()`.

    The whole replay is in the HTML whatever the view, so this keeps no secrets.

    Args:
        replay: A replay from `load_replay` or `record_replay`.
        start: The number of the decision at whose scene the viewer opens.
        view: The name of the side whose view is shown first, or "all".

    Returns:
        A fragment of HTML. Without scripts, and in print, it shows a transcript.

    Raises:
        InputError: The view is unknown.
    """
    viewer = viewer_of(replay, view)
    shown = {key: replay[key] for key in _SHOWN}
    return _render(
        "embedded.html",
        data=shown,
        start=int(start),
        viewer=viewer,
        title=title_of(replay),
        note=replay["note"],
        paragraphs=_paragraphs(replay, viewer),
    )


def replay_page(replay: Json, view: str = ALL) -> str:
    """Make a whole page of HTML that shows a replay, and needs no other file.

    Args:
        replay: A replay from `load_replay` or `record_replay`.
        view: The name of the side whose view is shown first, or "all". The page holds them all.

    Returns:
        The text of the page.

    Raises:
        InputError: The view is unknown.
    """
    viewer = embed_replay(replay, view=view)
    return str(_render("page.html", title=title_of(replay), assets=viewer_assets(), viewer=viewer))


def _paragraphs(replay: Json, viewer: int) -> list[tuple[str, list[str]]]:
    paragraphs: list[tuple[str, list[str]]] = [("", [])]
    for frame in frames(replay, viewer):
        for tone, text in without_details(frame.told):
            if tone == "heading":
                paragraphs.append((text, []))
            elif tone != "quiet":
                paragraphs[-1][1].append(text)
    return [paragraph for paragraph in paragraphs if paragraph[1]]


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after those that it imports, as plain scripts that share one scope."""
    if name not in found:
        source = _read(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)
    return found


def _read(name: str) -> str:
    return (VIEWER_FOLDER / name).read_text("utf-8")


def _render(template: str, **values: object) -> Markup:
    return Markup(_templates().get_template(template).render(values))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # slow to import

    templates = Environment(
        loader=FileSystemLoader(VIEWER_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates
