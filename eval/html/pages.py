"""Filling in the HTML templates. Whatever goes into them is escaped."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from salle.envs.game import Game
from salle.eval.html import TEMPLATES, charts

_TEMPLATES = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["charts"] = charts


def render_page(template: str, game: Game, result: Mapping[str, Any], **more: Any) -> str:
    """The page sees the result's keys, the game in place of its name, and its rules as a file."""
    rules_file = game.export(separate_tables=False)["rules.toml"]
    return _TEMPLATES.get_template(template).render(
        **{**result, "game": game}, rules_file=rules_file, **more
    )
