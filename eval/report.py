"""A study as one page of HTML, which needs no script and no network."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from salle.agents.loading import YARDSTICK
from salle.envs.game import Game
from salle.eval import charts, findings

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(game: Game, report: dict[str, Any]) -> str:
    usage = report["self_play"]["usage"]
    order = list(game.decisions)
    moves = [row for row in usage if row["kind"] == "move" and row["action"] != "wait"]
    return _TEMPLATES.get_template("report.html").render(
        **{**report, "game": game},
        yardstick=YARDSTICK,
        limits=findings,
        charts=charts,
        curve=charts.learning_curve(report["training"]["curve"]),
        lengths=charts.histogram(report["self_play"]["length"]["counts"]),
        moves=sorted(moves, key=lambda row: order.index(row["decision"])),
        tables=_usage_tables(usage, order),
        rules_file=game.export(separate_tables=False)["rules.toml"],
    )


def _usage_tables(usage: list[dict[str, Any]], order: list[str]) -> dict[str, Any]:
    """For each kind of thing that actions use: its decisions, and its rows by name and decision."""
    tables: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for row in usage:
        if row["kind"] != "move":
            tables[row["kind"]][row["action"]][row["decision"]] = row
    return {
        kind: ([name for name in order if any(name in cells for cells in rows.values())], rows)
        for kind, rows in tables.items()
    }
