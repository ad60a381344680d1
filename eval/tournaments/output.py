"""A tournament as JSON, as CSV, and as one page of HTML that needs no script and no network."""

import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from salle.envs.files.output import Outputs
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game
from salle.eval.html.pages import render_page
from salle.eval.tournaments.results import TournamentResult

FILES = ("tournament.json", "tournament.csv", "ratings.csv", "tournament.html")
_ESTIMATE = ("score", "low", "high")


def contents(game: Game, result: TournamentResult) -> list[str]:
    """Those of `FILES`, in order."""
    stamp = {"game": result["game"], "seed": result["seed"], "format": result["format"]}
    tables = [[row | stamp for row in rows(result)] for rows in (pairing_rows, rating_rows)]
    sheets = [write_table(rows, list(rows[0])) for rows in tables]
    return [json.dumps(result, indent=1), *sheets, render(game, result)]


def write_partial(game: Game, result: TournamentResult, folder: Path) -> str:
    """An unfinished tournament takes free names of its own. Returns what they begin with."""
    prefixes = ("partial-" if number == 1 else f"partial-{number}-" for number in count(1))
    prefix = next(each for each in prefixes if not any(map(Path.exists, paths_in(folder, each))))
    paths = paths_in(folder, prefix)
    Outputs(paths, overwrite=False).write(dict(zip(paths, contents(game, result), strict=True)))
    return prefix


def paths_in(folder: Path, prefix: str = "") -> list[Path]:
    return [folder / f"{prefix}{name}" for name in FILES]


def render(game: Game, result: TournamentResult) -> str:
    return render_page("tournament.html", game, result)


def pairing_rows(result: TournamentResult) -> Iterator[dict[str, Any]]:
    """Each pairing both ways round, so that a spreadsheet can pivot it into the cross-table."""
    counts = {}
    for each in result["pairings"]:
        counts[each["agent"], each["opponent"]] = each["wins"], each["draws"], each["losses"]
        counts[each["opponent"], each["agent"]] = each["losses"], each["draws"], each["wins"]
    for agent, cells in result["table"].items():
        for opponent, cell in cells.items():
            yield {
                "agent": agent,
                "opponent": opponent,
                "games": result["games"],
                **dict(zip(("wins", "draws", "losses"), counts[agent, opponent], strict=True)),
                **_score_columns(cell, ""),
            }


def rating_rows(result: TournamentResult) -> Iterator[dict[str, Any]]:
    for rank, rating in enumerate(result["ratings"], 1):
        agent = rating["agent"]
        yield {
            "rank": rank,
            "agent": agent,
            "elo": round(rating["elo"], 1),
            "elo_low": round(rating["low"], 1),
            "elo_high": round(rating["high"], 1),
            "nash": round(result["nash"][agent]["weight"], 6) if result["nash"] else None,
            **_score_columns(rating["overall"], ""),
            "forfeits": sum(each["games"] for each in result["faults"] if each["agent"] == agent),
        }


def _score_columns(cell: Mapping[str, Any], prefix: str) -> dict[str, float]:
    columns = {f"{prefix}{key}": round(cell[key], 6) for key in _ESTIMATE}
    for side, each in cell.get("sides", {}).items():
        columns |= _score_columns(each, f"{side}_")
    return columns
