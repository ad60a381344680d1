"""Reasons not to take a study at its word, and the verdicts that they undermine."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from salle.eval.design.findings.results import CounterScore, Doubt, Finding
from salle.eval.design.findings.text import same_matter
from salle.eval.design.shortfall import NeededBudget, as_option
from salle.eval.intervals import Estimate

if TYPE_CHECKING:
    from salle.eval.design.ablation.results import Tactic

EXPLOITABLE = 0.6  # a counter's score, above which a player's habits are in doubt


def about_the_player(scores: Mapping[str, Estimate], counter: CounterScore | None) -> list[Doubt]:
    doubts: list[Doubt] = [
        {
            "kind": "weak player",
            "subject": bot,
            "text": f"The trained player is weaker than {bot}, and scores {_brief(score)} "
            "against it.",
        }
        for bot, score in scores.items()
        if score["high"] < 0.5
    ]
    if counter and counter["low"] > EXPLOITABLE:
        text = f"The trained player is easy to beat: a counter to it scores {_brief(counter)}."
        doubts.append({"kind": "weak player", "subject": "counter", "text": text})
    return doubts


def undermine(findings: Sequence[Finding], quick: Sequence[Finding]) -> None:
    """What a weak player shows is undecided, unless the bots showed the same."""
    for finding in (each for each in findings if each["verdict"] != "undecided"):
        same = same_matter(finding, quick)
        if not (same and same["verdict"] == finding["verdict"]):
            finding["verdict"] = "undecided"
            finding["text"] += " These players are in doubt, and the bots did not confirm it."


def about_tactics(tactics: Sequence["Tactic"], players: str) -> Iterator[Doubt]:
    if missed := [each["subject"] for each in tactics if each["verdict"] == "unscreened"]:
        names = list(dict.fromkeys(missed))
        listed = ", ".join(names[:5]) + ", ..." * (len(names) > 5)
        text = f"{len(missed)} of the {len(tactics)} tactics were not screened: {listed}."
        yield {"kind": "unscreened", "subject": "", "text": text.replace("....", "...")}
    for each in tactics:
        if each["trial"] and each["trial"]["low"] > 0 and each["chances"]:
            text = f"The {players} pass over {each['subject']}, but do better when made to try it."
            yield {"kind": "overlooked", "subject": each["subject"], "text": text}


def about_time(undone: Sequence[str], needed: NeededBudget) -> Doubt:
    """`undone` completes "There was no time to ..."."""
    listed = ", or to ".join(undone)
    text = f"There was no time to {listed}. About {as_option(needed)} should do."
    return {"kind": "time", "subject": "", "text": text}


def _brief(score: Estimate) -> str:
    return "{score:.2f} ({low:.2f}-{high:.2f})".format(**score)
