"""Matchups as JSON, CSV and HTML, and the builds that a search has found as TOML."""

import json
from pathlib import Path

import tomlkit

from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game
from salle.eval.builds.results import MatchupsResult, Price
from salle.eval.html.pages import render_page
from salle.eval.tournaments.output import pairing_rows, rating_rows

_FILES = ("matchups.json", "matchups.csv", "builds.csv", "matchups.html")
_OF_A_SEARCH = ("prices.csv", "builds.toml")


def paths_in(folder: Path, has_search: bool) -> list[Path]:
    return [folder / name for name in _FILES + _OF_A_SEARCH * has_search]


def contents(game: Game, result: MatchupsResult) -> list[str]:
    """In the order of `paths_in`."""
    stamp = {"game": result["game"], "seed": result["seed"], "format": result["format"]}
    pairings, builds = (
        [
            {"build" if key == "agent" else key: value for key, value in row.items()}
            for row in rows(result)
        ]
        for rows in (pairing_rows, rating_rows)
    )
    for row in builds:
        about = result["builds"][row["build"]]
        del row["forfeits"]
        row |= {"cost": about["cost"], "description": about["description"]}
    sheets = [
        write_table([r | stamp for r in rows], [*rows[0], *stamp]) for rows in (pairings, builds)
    ]
    files = [json.dumps(result, indent=1), *sheets, render_page("matchups.html", game, result)]
    if search := result["search"]:
        rows = [{**price, **stamp} for price in search["prices"]]
        entries = {name: result["builds"][name]["entry"] for name in search["worth_playing"]}
        files += [
            write_table(rows, [*Price.__annotations__, *stamp]),
            tomlkit.dumps({"builds": entries}),
        ]
    return files
