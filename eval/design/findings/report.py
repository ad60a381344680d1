"""A study as JSON, as CSV, and as one page of HTML that needs no network."""

import json
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from salle.agents.registry import BASELINE_BOT
from salle.envs.display.presenter import Json
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game
from salle.eval.design.findings import self_play_findings
from salle.eval.design.findings.text import leading
from salle.eval.design.results import ActionUse, StudyResult
from salle.eval.html import charts
from salle.eval.html.pages import render_page
from salle.eval.intervals import games_to_tell
from salle.eval.replays import embed_replay, viewer_assets
from salle.eval.replays.files import replay_text
from salle.training.runs.folders import EXAMPLE_FILES, REPORT_FILES

_PLAIN_COLUMNS = ("kind", "subject", "side", "verdict", "bar", "chances", "rate", "score")


def report_files(game: Game, report: StudyResult, replays: Sequence[Json]) -> dict[str, str]:
    """The text of each, by its name."""
    page, figures, tactics = REPORT_FILES
    rows = [_flat(row) | {"format": report["format"]} for row in report["tactics"]]
    return {
        figures: json.dumps(report, indent=1),
        tactics: write_table(rows, list(rows[0]) if rows else ()),
        page: render(game, report, replays),
        **dict(zip(EXAMPLE_FILES, map(replay_text, replays), strict=False)),
    }


def _flat(tactic: Mapping[str, Any]) -> dict[str, Any]:
    cells = {key: tactic[key] for key in _PLAIN_COLUMNS}
    for name in ("worth", "screened"):
        for end, column in (("effect", name), ("low", f"{name}_low"), ("high", f"{name}_high")):
            cells[column] = tactic[name] and tactic[name][end]
    return {key: round(cell, 4) if isinstance(cell, float) else cell for key, cell in cells.items()}


def render(game: Game, report: StudyResult, replays: Sequence[Json] = ()) -> str:
    """`replays` are the examples of the first findings."""
    usage = report["self_play"]["usage"]
    order = list(game.decisions)
    moves = [row for row in usage if row["kind"] == "move" and row["action"] != "wait"]
    viewers = [
        embed_replay(replay, finding["example"]["start"])
        for finding, replay in zip(report["findings"], replays, strict=False)
    ]
    return render_page(
        "report.html",
        game,
        report,
        baseline_bot=BASELINE_BOT,
        limits=self_play_findings,
        leading=len(leading(report["findings"])),
        viewers=viewers,
        viewer_assets=viewer_assets() if viewers else "",
        quoted=shlex.quote,
        games_to_tell=games_to_tell(report["skill"]["score"]),
        curve=charts.learning_curve(report["training"]["curve"]),
        lengths=charts.histogram(report["self_play"]["length"]["counts"]),
        map=charts.harm_map(report["battlefield"]),
        moves=sorted(moves, key=lambda row: order.index(row["decision"])),
        tables=_usage_tables(usage, order),
    )


def _usage_tables(usage: list[ActionUse], order: list[str]) -> dict[str, Any]:
    """For each kind of thing that actions use: its decisions, and its rows by name and decision."""
    tables: dict[str, dict[str, dict[str, ActionUse]]] = defaultdict(lambda: defaultdict(dict))
    for row in usage:
        if row["kind"] != "move":
            tables[row["kind"]][row["action"]][row["decision"]] = row
    return {
        kind: ([name for name in order if any(name in cells for cells in rows.values())], rows)
        for kind, rows in tables.items()
    }
