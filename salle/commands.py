"""Each command: call the library, and return its result with the same in words."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import salle.eval
from salle.envs import InputError, built_in_games, load_game
from salle.envs.storage import write_atomically

Answer = tuple[Any, str]

_TRAINING_OPTIONS = "minutes steps seed out trainer opponent init device resume overwrite"


def study(arguments: Namespace) -> Answer:
    game = load_game(arguments.game, arguments.set)
    report = salle.eval.study(game, games=arguments.games, **_training_options(arguments))
    rows = [(bot, _score(result)) for bot, result in report["scores"].items()]
    folder = Path(report["out"])
    lines = [
        _columns([("Against", "Score (95% interval)"), *rows]),
        "",
        *(finding["text"] for finding in report["findings"]),
        f"Policy: {report['training']['policy']}",
        f"Report: {folder / 'report.html'}",
    ]
    return report, "\n".join(lines)


def train(arguments: Namespace) -> Answer:
    games = [load_game(game, arguments.set) for game in arguments.games]
    run = salle.training.train(games, **_training_options(arguments))
    return run, f"Trained for {run['steps']:,} steps in {run['seconds']:.0f} s: {run['policy']}"


def match(arguments: Namespace) -> Answer:
    game = load_game(arguments.game, arguments.set)
    players = arguments.agent, arguments.opponent
    result = salle.eval.match(game, *players, arguments.games, arguments.seed)
    if arguments.out:
        write_atomically(Path(arguments.out, "match.json"), json.dumps(result, indent=1))
    lines = [
        f"{result['agent']} scores {_score(result)} against {result['opponent']} in {game.name}",
        f"{result['games']:,} games: {result['wins']:,} won, {result['draws']:,} drawn, "
        f"{result['losses']:,} lost; {result['mean_length']:.1f} {game.turns} on average",
        "; ".join(f"as {side}: {_score(each)}" for side, each in result["sides"].items()),
    ]
    return result, "\n".join(lines)


def rules(arguments: Namespace) -> Answer:
    if arguments.game is None:
        if arguments.set or arguments.out:
            raise InputError("Name a GAME to go with --set or --out.")
        listed = {name: load_game(name).settings["description"] for name in built_in_games()}
        return listed, _columns(list(listed.items()))
    game = load_game(arguments.game, arguments.set)
    if not arguments.out:
        return game.settings, game.export(separate_tables=False)["rules.toml"].rstrip()
    files = {Path(arguments.out, name): text for name, text in game.export(True).items()}
    if taken := [str(path) for path in files if path.exists()]:
        raise InputError(f"{taken[0]} already exists. Choose another --out.")
    for path, text in files.items():
        write_atomically(path, text)
    return game.settings, f"Wrote {' and '.join(map(str, files))}"


def bench(arguments: Namespace) -> Answer:
    chosen = {"names": arguments.figures} if arguments.figures else {}
    result = salle.eval.bench(**chosen, seconds=arguments.seconds, rounds=arguments.rounds)
    rows = [("What", "Figure", "Target", "", "")]
    for figure in result["figures"]:
        detail = f"{figure['low']:.3f}-{figure['high']:.3f}" if "low" in figure else ""
        if "ratios" in figure:
            rates = figure["steps_per_second"], figure["peer_steps_per_second"]
            detail = f"{rates[0]:,.0f} and {rates[1]:,.0f} steps/s"
        amounts = (f"{figure[key]:.3g} {figure['unit']}" for key in ("value", "target"))
        rows.append((figure["what"], *amounts, "met" if figure["met"] else "missed", detail))  # type: ignore[arg-type]
    return result, _columns(rows)


def _training_options(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _TRAINING_OPTIONS.split()} | {
        "progress": True
    }


def _score(result: dict[str, Any]) -> str:
    return f"{result['score']:.3f} ({result['low']:.3f}-{result['high']:.3f})"


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
