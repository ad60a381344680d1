"""A study as JSON, as CSV, and as one page of HTML that needs no network."""

import base64
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from salle.agents.registry import BASELINE_BOT
from salle.envs.display.presenter import Json
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game
from salle.envs.playbook import Opening, Playbook, playbook_of
from salle.eval.design.findings import self_play_findings
from salle.eval.design.findings.ranking import ranking, standing, work_done
from salle.eval.design.findings.text import leading
from salle.eval.design.results import ActionUse, StudyResult
from salle.eval.html import charts
from salle.eval.html.pages import render_page
from salle.eval.intervals import games_to_tell
from salle.eval.replays import embed_replay, viewer_assets
from salle.eval.replays.files import replay_text
from salle.training.runs.folders import EXAMPLE_FILES, REPORT_FILES

_PLAIN_COLUMNS = ("kind", "subject", "side", "verdict", "bar", "chances", "rate", "score")


def report_files(
    game: Game, report: StudyResult, replays: Sequence[Json], opening: Opening | None
) -> dict[str, str]:
    """The text of each, by its name."""
    page, figures, tactics = REPORT_FILES
    rows = [_flat(row) | {"format": report["format"]} for row in report["tactics"]]
    return {
        figures: json.dumps(report, indent=1),
        tactics: write_table(rows, list(rows[0]) if rows else _PLAIN_COLUMNS),
        page: render(game, report, replays, opening),
        **dict(zip(EXAMPLE_FILES, map(replay_text, replays), strict=False)),
    }


def _flat(tactic: Mapping[str, Any]) -> dict[str, Any]:
    cells = {key: tactic[key] for key in _PLAIN_COLUMNS}
    for name in ("worth", "screened"):
        for end, column in (("effect", name), ("low", f"{name}_low"), ("high", f"{name}_high")):
            cells[column] = tactic[name] and tactic[name][end]
    cells |= {key: tactic[key] for key in ("is_new", "hidden_by")}
    return {key: round(cell, 4) if isinstance(cell, float) else cell for key, cell in cells.items()}


def render(
    game: Game, report: StudyResult, replays: Sequence[Json], opening: Opening | None
) -> str:
    """`replays` are the examples that the findings name."""
    played, training, field = report["self_play"], report["training"], report["battlefield"]
    playbook, order = playbook_of(game), list(game.decisions)
    usage = [_by_role(playbook, row) for row in played["usage"]] if played else []
    moves = [row for row in usage if row["kind"] == "move" and row["action"] != "wait"]
    examples = [each["example"] for each in report["findings"] if "example" in each]
    viewers = {
        each["file"]: embed_replay(replays[EXAMPLE_FILES.index(each["file"])], each["start"])
        for each in examples
    }
    return render_page(
        "report.html",
        game,
        report,
        baseline_bot=BASELINE_BOT,
        limits=self_play_findings,
        leading=len(leading(report["findings"])),
        work_done=work_done(report),
        ranking=ranking(report["tactics"]),
        standing=standing,
        victories=playbook.victories,
        viewers=viewers,
        viewer_assets=viewer_assets() if viewers else "",
        picture=opening and f"data:image/png;base64,{base64.b64encode(opening.png).decode()}",
        games_to_tell=report["skill"] and games_to_tell(report["skill"]["score"]),
        curve=training and charts.learning_curve(training["curve"]),
        lengths=played and charts.histogram(played["length"]["counts"]),
        map=field and charts.harm_map(field),
        moves=sorted(moves, key=lambda row: order.index(row["decision"])),
        tables=_usage_tables(usage, order),
    )


def _by_role(playbook: Playbook, use: ActionUse) -> ActionUse:
    seats = playbook.game.seats
    is_seat = use["action"] in seats and use["kind"] == "character"
    return use | {"action": playbook.characters[seats.index(use["action"])]} if is_seat else use


def _usage_tables(usage: list[ActionUse], order: list[str]) -> dict[str, Any]:
    """For each kind of thing that actions use: its decisions, and its rows by name and decision."""
    tables: dict[str, dict[str, dict[str, ActionUse]]] = defaultdict(lambda: defaultdict(dict))
    for row in usage:
        if row["kind"] != "move":
            cells = tables[row["kind"]][row["action"]]
            other = cells.get(row["decision"], {"offered": 0, "used": 0})  # a copy of a character
            offered, used = row["offered"] + other["offered"], row["used"] + other["used"]
            cells[row["decision"]] = row | {
                "offered": offered,
                "used": used,
                "rate": used / offered,
            }
    return {
        kind: ([name for name in order if any(name in cells for cells in rows.values())], rows)
        for kind, rows in tables.items()
    }
