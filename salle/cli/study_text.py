"""A study's report, for the terminal."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from salle.cli.result_text import columns
from salle.envs import Game
from salle.envs.playbook import playbook_of
from salle.eval import StudyResult
from salle.eval.design.findings.ranking import ranking, standing, work_done
from salle.eval.design.findings.results import Finding

_WIDTH, _LABEL = 100, 11
_MOST_ROWS = 8  # of one table; the page has them all
_RARE = 0.005  # of games


def study(game: Game, report: StudyResult) -> str:
    sections = [
        [_labelled("Doubt", each["text"]) for each in report["doubts"]],
        [line for each in report["findings"] for line in _finding(each)]
        or ["Nothing stands out." if report["balance"] else "Too few games finished to tell."],
        textwrap.wrap(work_done(report), _WIDTH),
        _outcomes(game, report),
        *_tactics(report),
        _harm(report),
        _scores(report),
        [f"Policy: {report['training']['policy']}"] if report["training"] else [],
    ]
    text = "\n\n".join("\n".join(lines) for lines in sections if lines)
    return text + "\n" * (1 if report["training"] else 2) + _page(report)


def _page(report: StudyResult) -> str:
    return f"Report: {Path(report['out'], 'report.html')}"


def _labelled(label: str, text: str) -> str:
    return textwrap.fill(f"{label:{_LABEL}}{text}", _WIDTH, subsequent_indent=" " * _LABEL)


def _finding(finding: Finding) -> Iterator[str]:
    yield _labelled(finding["verdict"].capitalize(), finding["text"])
    yield from (_labelled("  cause", each["text"]) for each in finding["causes"])
    if fix := finding["fix"]:
        yield _labelled("  fix", fix["text"])
        yield " " * _LABEL + fix["command"]
    elif finding["is_explained"]:
        yield _labelled("  fix", "None of the small changes that were tried mends it.")


def _outcomes(game: Game, report: StudyResult) -> list[str]:
    how = playbook_of(game).victories
    rows = [
        (
            (f"{each['winner']} wins " if each["winner"] else "a draw ") + how[each["ending"]],
            f"{each['share']:.0%}",
        )
        for each in report["outcomes"]
        if each["share"] >= _RARE
    ]
    return [columns([("How games end", "Share"), *rows])] if rows else []


def _tactics(report: StudyResult) -> Iterator[list[str]]:
    for title, tactics in ranking(report["tactics"]).items():
        rows = [
            (
                each["subject"] + f" ({each['side']})" * bool(each["side"]),
                _worth(known["effect"], known["high"]) if known else "-",
                standing(each) + f", with {each['hidden_by']} banned" * bool(each["hidden_by"]),
            )
            for each in tactics
            if (known := each["worth"] or each["screened"]) or each["is_new"]
        ]
        more = [f"and {len(rows) - _MOST_ROWS} more"] * (len(rows) > _MOST_ROWS)
        yield [columns([(title, "Worth", ""), *rows[:_MOST_ROWS]]), *more] if rows else []


def _worth(effect: float, high: float) -> str:
    return f"{effect:z.2f} +/-{high - effect:.2f}"


def _harm(report: StudyResult) -> list[str]:
    if not report["battlefield"]:
        return []
    by_kind = (
        sorted((e for e in report["harm"] if e["kind"] == kind), key=lambda each: -each["dealt"])
        for kind in ("character", "means")
    )
    rows = [
        (
            each["name"] + f" x{each['count']}" * (each["count"] > 1),
            f"{each['dealt']:.1f}",
            "" if each["taken"] is None else f"{each['taken']:.1f}",
        )
        for harm in by_kind
        for each in harm[:_MOST_ROWS]
    ]
    title = f"{report['battlefield']['unit'].capitalize()} in a game"
    return [columns([(title, "Dealt", "Taken"), *rows])]


def _scores(report: StudyResult) -> list[str]:
    form = "{:.2f} ({:.2f}-{:.2f})".format
    rows = [(bot, form(e["score"], e["low"], e["high"])) for bot, e in report["scores"].items()]
    if counter := report["counter"]:
        flipped = form(1 - counter["score"], 1 - counter["high"], 1 - counter["low"])
        rows.append(("a counter trained against it", flipped))
    return [columns([("The trained player against", "Score"), *rows])] if rows else []
