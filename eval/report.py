"""A study as one page of HTML, which needs no script and no network."""

from collections import defaultdict
from typing import Any

from salle.agents.loading import YARDSTICK
from salle.envs.game import Game
from salle.eval import charts, findings
from salle.eval.pages import render_page


def render(game: Game, report: dict[str, Any]) -> str:
    usage = report["self_play"]["usage"]
    order = list(game.decisions)
    moves = [row for row in usage if row["kind"] == "move" and row["action"] != "wait"]
    return render_page(
        "report.html",
        game,
        report,
        yardstick=YARDSTICK,
        limits=findings,
        charts=charts,
        curve=charts.learning_curve(report["training"]["curve"]),
        lengths=charts.histogram(report["self_play"]["length"]["counts"]),
        moves=sorted(moves, key=lambda row: order.index(row["decision"])),
        tables=_usage_tables(usage, order),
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
