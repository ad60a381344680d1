"""Results in words and columns, for the terminal."""

from collections.abc import Sequence
from statistics import fmean

from salle.agents import ExportResult
from salle.agents.registry import BASELINE_BOT
from salle.envs import Game
from salle.eval import MatchResult, SuiteResult, TournamentResult
from salle.eval.builds.results import BuildSearch, MatchupsResult
from salle.eval.intervals import Estimate
from salle.eval.matches.sprt import BETTER, NOT_BETTER
from salle.eval.results import ExactFigures, ExactResult, ExploitResult
from salle.training import SeedsResult, TrainingResult

_WIDEST = 100  # characters; a wider cross-table puts its intervals on lines of their own
_MOST_CYCLES = 10


def score(result: Estimate) -> str:
    return f"{result['score']:.3f} ({result['low']:.3f}-{result['high']:.3f})"


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def match(game: Game, result: MatchResult) -> str:
    lines = [
        f"{result['agent']} scores {score(result)} against {result['opponent']} in {game.name}",
        f"{result['games']:,} games: {result['wins']:,} won, {result['draws']:,} drawn, "
        f"{result['losses']:,} lost; {result['mean_length']:.1f} {game.turns} on average",
        "; ".join(f"as {side}: {score(each)}" for side, each in result["sides"].items()),
    ]
    return "\n".join([*lines, *_verdict(result), *_forfeits(result)])


def tournament(game: Game, result: TournamentResult, noun: str = "Agent") -> str:
    heading = f"{game.name}: {result['games']:,} games a pairing, with 95% intervals"
    parts = [
        heading + ("" if result["complete"] else " (unfinished)"),
        _ratings(game, result, noun),
        f"The row's score against the column\n{_cross_table(result, None)}",
    ]
    if result["sides_differ"]:
        first, second = game.sides
        parts.append(
            f"The sides differ: {first} scores {score(result['first_side'])} over all games.\n"
            f"The row as {first} against the column as {second}\n{_cross_table(result, first)}"
        )
    return "\n\n".join([*parts, "\n".join([*_nash(result), *_cycles(result), *_forfeits(result)])])


def matchups(game: Game, result: MatchupsResult) -> str:
    rows = [["Build", "Cost", f"What it has ({result['player']} plays both sides)"]]
    rows += [[name, f"{b['cost']:g}", b["description"]] for name, b in result["builds"].items()]
    parts = [columns(rows), tournament(game, result, "Build")]
    return "\n\n".join(parts + (_search(result["search"]) if result["search"] else []))


def _search(search: BuildSearch) -> list[str]:
    lines = [
        f"Worth playing at a cost of {search['budget']:g}: {', '.join(search['worth_playing'])}",
        f"Of {search['tried']:,} builds tried, no other is clearly better."
        if search["settled"]
        else f"After {search['tried']:,} builds, the search was still finding better ones.",
    ]
    lines += [f"Over the budget: {', '.join(search['over_budget'])}"] * bool(search["over_budget"])
    rows = [["Option", "Cost", "Fair cost", "Score that it adds", ""]]
    for each in search["prices"]:
        fair = "-" if each["fair_cost"] is None else f"{each['fair_cost']:.1f}"
        worth = "{worth:+.3f} ({low:+.3f} to {high:+.3f})".format(**each)
        rows.append([each["option"], f"{each['cost']:g}", fair, worth, each["verdict"]])
    return ["\n".join(lines), columns(rows)]


def suite(result: SuiteResult) -> str:
    rows = [["Rules", "Agents", *(f"Against {name}" for name in result["opponents"])]]
    rows += [
        [each["game"], str(each["agents"]), *map(score, each["opponents"].values())]
        for each in result["rule_sets"]
    ]
    rows.append(["Mean", "", *map(score, result["opponents"].values())])
    headline = (
        f"{result['agent']} scores {score(result)} on {result['suite']}, with "
        f"{result['games']:,} games in each rule set"
    )
    return "\n".join([columns(rows), "", headline, *_forfeits(result)])


def run(result: TrainingResult) -> str:
    return f"Trained for {result['steps']:,} steps in {result['seconds']:.0f} s: {result['policy']}"


def seeds(result: SeedsResult) -> str:
    lines = [run(each) for each in result["runs"]]
    if scores := result["scores"]:
        lines.append(
            f"Against {BASELINE_BOT} they score {fmean(scores):.3f} on average, from "
            f"{min(scores):.3f} to {max(scores):.3f}"
        )
    return "\n".join([*lines, f"Curves: {result['curves']} and {result['plot']}"])


def exploit(game: Game, result: ExploitResult | ExactResult) -> str:
    if "training" not in result:
        return _exactly(result)
    training = result["training"]
    lines = [
        match(game, result),
        f"Trained for {training['steps']:,} steps in {training['seconds']:.0f} s",
        f"{result['opponent']} is exploitable by at least {result['at_least']:.3f}, in rewards "
        "of -1 to 1. Longer training may find more.",
    ]
    return "\n".join(lines + ([_exactly(result["exact"])] if "exact" in result else []))


def _exactly(exact: ExactFigures) -> str:
    return (
        f"{exact['agent']} is exploitable by exactly {exact['exploitability']:.4f}, in rewards "
        f"of -1 to 1: the best response to it scores {exact['best_response_score']:.4f}."
    )


def export(result: ExportResult) -> str:
    files = ", ".join([result["model"], result["description"], result["samples"]])
    checked = "It agrees with torch under onnxruntime."
    return f"Wrote {files}\n{checked if result['check'] else 'Install onnxruntime to check it.'}"


def _verdict(result: MatchResult) -> list[str]:
    if not (test := result.get("sprt")):
        return []
    if test["verdict"] == BETTER:
        claim = f"scores above {test['h0']:g}, with an error rate of at most {test['alpha']:g}"
    elif test["verdict"] == NOT_BETTER:
        claim = f"scores below {test['h1']:g}, with an error rate of at most {test['beta']:g}"
    else:
        claim = f"may score {test['h0']:g} or {test['h1']:g}. Allow more --games"
    return [
        f"{test['verdict'].capitalize()}: {result['agent']} {claim}.",
        "Stopping early exaggerates a score, so these intervals are wide. Measure without --sprt.",
    ]


def _forfeits(result: MatchResult | TournamentResult | SuiteResult) -> list[str]:
    return [
        f"Counted as losses: {fault['games']:,} forfeited by {fault['agent']} ({fault['error']})"
        for fault in result["faults"]
    ]


def _ratings(game: Game, result: TournamentResult, noun: str) -> str:
    sides = game.sides if result["sides_differ"] else ()
    rows = [["", noun, "Elo", "Mean score", *(f"As {side}" for side in sides)]]
    for rank, rating in enumerate(result["ratings"], 1):
        elo, low, high = map(round, (rating["elo"], rating["low"], rating["high"]))
        scores = rating["overall"], *(rating["overall"]["sides"][side] for side in sides)
        rows.append([str(rank), rating["agent"], f"{elo:+5} ({low:+} to {high:+})"])
        rows[-1] += map(score, scores)
    return columns(rows)


def _cross_table(result: TournamentResult, side: str | None) -> str:
    """Columns go by rank, since names can be long."""
    table = result["table"]
    heading = ["", "", *(str(rank + 1) for rank in range(len(table)))]
    wide, tall = [heading], [heading]
    for rank, (name, cells) in enumerate(table.items(), 1):
        both = [cells.get(other) for other in table]
        row = [cell["sides"][side] if cell and side else cell for cell in both]
        wide.append([str(rank), name, *(score(cell) if cell else "-" for cell in row)])
        tall.append([str(rank), name, *(f"{cell['score']:.3f}" if cell else "-" for cell in row)])
        tall.append(["", "", *(_short_interval(cell) if cell else "" for cell in row)])
    text = columns(wide)
    return text if max(map(len, text.splitlines())) <= _WIDEST else columns(tall)


def _short_interval(cell: Estimate) -> str:
    return "-".join(
        f"{end:.2f}".removeprefix("0").replace("1.00", "1") for end in (cell["low"], cell["high"])
    )


def _nash(result: TournamentResult) -> list[str]:
    if not (nash := result["nash"]):
        return []
    shares = [f"{name} {each['weight']:.1%}" for name, each in nash.items() if each["weight"]]
    close = [name for name, each in nash.items() if not each["weight"] and each["high"] >= 0.5]
    doubt = f" (not clearly worse: {', '.join(close)})" if close else ""
    return [f"Nash mixture: {', '.join(shares)}{doubt}"]


def _cycles(result: TournamentResult) -> list[str]:
    lines = [f"Cycle: {' beats '.join([*ring, ring[0]])}" for ring in result["cycles"]]
    if len(lines) > _MOST_CYCLES:
        return [*lines[:_MOST_CYCLES], f"and {len(lines) - _MOST_CYCLES} more: see --json"]
    return lines or ["Cycles: none that these games show clearly"]
