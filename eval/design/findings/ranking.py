"""A study's tactics in the order and the words in which a designer is shown them."""

from collections.abc import Sequence

from salle.eval.design.ablation.results import Tactic
from salle.eval.design.results import StudyResult

_NOT_THINGS = ("move", "verb", "attack", "zone", "sequence", "condition")


def ranking(tactics: Sequence[Tactic]) -> dict[str, list[Tactic]]:
    """Under headings, with the greatest worth first."""
    groups: dict[str, list[Tactic]] = {
        "Your own additions and changes": [],
        "Cards, items, traits and abilities": [],
        "Moves and places": [],
        "Never used": [],
    }
    own, things, moves, unused = groups.values()
    for row in sorted(tactics, key=_size):
        usual = moves if row["kind"] in _NOT_THINGS else things
        (own if row["is_new"] else unused if row["rate"] == 0 else usual).append(row)
    return groups


def _size(row: Tactic) -> float:
    return -known["effect"] if (known := row["worth"] or row["screened"]) else 1


def standing(row: Tactic) -> str:
    """Its verdict, or why it has none."""
    if row["verdict"] == "untested":
        if row["screened"]:
            return "only screened"
        return "never used" if row["rate"] == 0 else "the rules need it"
    return {"core": "part of the game's core", "unscreened": "no time to screen"}.get(
        row["verdict"], row["verdict"]
    )


def work_done(report: StudyResult) -> str:
    tactics, players = report["tactics"], report["played_by"]
    if not tactics:
        return ""
    screened, proved = (sum(bool(each[key]) for each in tactics) for key in ("screened", "worth"))
    runs = len(report["adaptation_steps"])
    how = f", by {runs} players who each learned to do without them" if runs else ""
    unused = sum(each["rate"] == 0 and not each["worth"] for each in tactics)
    return (
        f"These games were played by {players}. The study screened {screened} of {len(tactics)} "
        f"tactics with a ban, and measured {proved} in full{how}."
        + f" It passed over {unused} that nobody used."
        * bool(unused)
    )
