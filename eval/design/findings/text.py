"""Findings in a designer's words, the weightiest first."""

# The extra checks refuse `**` in a TypedDict that has optional keys still to be added.
# mypy: extra-checks=False

from collections.abc import Iterator, Sequence

from salle.eval.design.ablation.candidates import UNUSED_RATE, Candidate
from salle.eval.design.ablation.effect_intervals import Interval
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline, fairness_of
from salle.eval.design.ablation.results import Fairness, Tactic
from salle.eval.design.ablation.verdicts import CORE, FAIR, NEGLIGIBLE
from salle.eval.design.findings import self_play_findings as fairness
from salle.eval.design.findings.results import Analysis, Explanation, Finding, WeakEffect, WeakPlay
from salle.eval.intervals import Estimate

SERIOUS = ("dominant", "unfair", "stalling")
IDLE = ("dead", "weak")
HEADLINES, MOST_TOLD = 3, 6
_HOPELESS = 0.1  # a score


def findings_of(pipeline: Pipeline, weak: WeakPlay | None = None) -> list[Finding]:
    weak = weak or {"effects": {}, "balance": {}}
    found = [*_about_balance(pipeline, weak["balance"]), *_about_tactics(pipeline, weak)]
    plain = {e["subject"] for e in found if e["verdict"] == "dominant" and not e.get("hidden_by")}
    return _in_order([e for e in found if not (e.get("hidden_by") and e["subject"] in plain)])


def with_those_of_bots(
    findings: list[Finding], trained: Analysis, quick: Sequence[Finding]
) -> list[Finding]:
    """A quick look's finding stands if trained players did not measure it, or lean the same way."""
    measured = {each["key"] for each in trained["tactics"] if each["worth"]}
    for lead in (each for each in quick if each["verdict"] in (*SERIOUS, *IDLE)):
        if not (own := same_matter(lead, findings)):
            if lead["verdict"] in SERIOUS and "key" in lead and lead["key"] not in measured:
                findings = [*findings, lead.copy()]
        elif own["verdict"] in ("undecided", "strong") and _leans_towards(lead, own):
            findings = [lead.copy() if each is own else each for each in findings]
    return _in_order(findings)


def same_matter(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    def matter(each: Finding) -> tuple[str, ...]:
        return each["kind"], each["subject"], each.get("key", "")

    return next((each for each in others if matter(each) == matter(finding)), None)


def _leans_towards(lead: Finding, own: Finding) -> bool:
    if lead["verdict"] in IDLE:
        is_unused = (own.get("rate") or 0) < UNUSED_RATE
        is_no_help = not (trial := own.get("trial")) or trial["effect"] < NEGLIGIBLE
        return (
            own["effect"] < NEGLIGIBLE and is_no_help and (is_unused or lead["verdict"] == "weak")
        )
    if own["verdict"] == "strong" and own["low"] >= own["bar"]:  # but seldom chosen
        return False
    return own["effect"] * lead["effect"] > 0 and abs(own["effect"]) >= own["bar"]


def _in_order(findings: list[Finding]) -> list[Finding]:
    found = sorted(findings, key=_weight)
    # A designer should hear what their own edits did before they hear old news.
    own = next((each for each in found if each["is_new"] and each["verdict"] != "undecided"), None)
    if own and found.index(own) >= HEADLINES:
        found.insert(HEADLINES - 1, found.pop(found.index(own)))
    return found


def leading(findings: Sequence[Finding]) -> Sequence[Finding]:
    """Those that are told in full: the headlines, and any serious ones that follow."""
    more = sum(each["verdict"] in SERIOUS for each in findings[HEADLINES:MOST_TOLD])
    return findings[: HEADLINES + more]


def _weight(finding: Finding) -> tuple[int, float]:
    verdict = finding["verdict"]
    if verdict == "unfair" and finding["kind"] == "side":  # who wins comes before why
        rank = -1
    elif verdict in SERIOUS:
        rank = 0 if finding["is_new"] or verdict != "dominant" else 1
    else:
        rank = 2 if verdict == "strong" else 3 if verdict in IDLE else 4
    size = abs(finding["effect"]) / finding["bar"] ** 0.5 + finding["is_new"]
    return rank, -size


def _about_balance(pipeline: Pipeline, weak: dict[str, Estimate]) -> Iterator[Finding]:
    if not pipeline.balance:
        return
    game, players = pipeline.experiments.game, pipeline.experiments.player.name
    among_weak = fairness_of(game, weak) if weak else None
    for finding in fairness.findings(game, pipeline.fairness, players):
        kind, subject = finding["kind"], finding["subject"]
        bar = fairness.STALLING_SHARE if kind == "length" else fairness.UNFAIR_EDGE
        if abs(finding["effect"]) < bar:
            continue
        if kind == "side":
            finding["text"] += f" {_how_it_wins(pipeline, subject)}"
        even = 0.5 * (kind != "length")
        own = _measure(among_weak, kind, subject) if among_weak else None
        shifted = own and Interval(
            effect=own["score"] - even, low=own["low"] - even, high=own["high"] - even
        )
        yield {
            **finding,
            **_unexplained(players),
            "side": None,
            "is_new": False,
            "bar": bar,
            "score": finding["effect"] + even,
            "weak_players": _among_weak(finding["effect"], shifted or None),
        }


def _unexplained(players: str) -> Explanation:
    return {"played_by": players, "causes": [], "fix": None, "try": [], "is_explained": False}


def _how_it_wins(pipeline: Pipeline, side: str) -> str:
    playbook = pipeline.experiments.playbook
    if not (wins := [each for each in pipeline.outcomes if each["winner"] == side]):
        return ""
    how = ("" if len(wins) == 1 else "most often ") + playbook.victories[wins[0]["ending"]]
    alike = ", though the sides have the same means and ends" * playbook.is_mirrored
    return f"It wins {sum(each['share'] for each in wins):.0%} of games, {how}{alike}."


def _measure(played: Fairness, kind: str, subject: str) -> Estimate | None:
    if kind == "side":
        return played["sides"][subject]
    return played["cut_off"] if kind == "length" else played["first_mover"]


def _about_tactics(pipeline: Pipeline, weak: WeakPlay) -> Iterator[Finding]:
    experiments = pipeline.experiments
    for tactic in pipeline.tactics:
        if not pipeline.worth(tactic):
            continue
        row = pipeline.row(tactic)
        worth, score = row["worth"], row["score"]
        if row["verdict"] in (CORE, FAIR) or worth is None or score is None:
            continue
        is_lost = not _HOPELESS < score < 1 - _HOPELESS  # then nothing makes any difference
        if row["verdict"] in IDLE and (is_lost or not tactic.is_new):
            continue
        yield {
            "kind": row["kind"],
            "subject": row["subject"],
            "verdict": row["verdict"],
            **worth,
            "text": _in_words(experiments, tactic, row, worth, score),
            **_unexplained(experiments.player.name),
            "side": row["side"],
            "key": row["key"],
            "is_new": row["is_new"],
            "bar": row["bar"],
            "chances": row["chances"],
            "rate": row["rate"],
            "screened": row["screened"],
            "adaptations": row["adaptations"],
            "hidden_by": row["hidden_by"],
            "trial": row["trial"],
            "score": score,
            "weak_players": _among_weak(worth["effect"], weak["effects"].get(tactic.key)),
        }


def _in_words(
    experiments: Experiments, tactic: Candidate, row: Tactic, worth: Interval, score: float
) -> str:
    option, rate, players = tactic.option, tactic.rate, experiments.player.name
    usual, who = score + worth["effect"], row["side"] or experiments.playbook.player
    low, high = max(0.0, usual - worth["high"]), min(1.0, usual - worth["low"])
    instead = f", and has {option.instead} instead," * bool(option.instead)
    text = f"Once {tactic.hidden_by} is banned for both sides, " * bool(tactic.hidden_by)
    if rate is None:
        text += f"between {players}, when {who} may not {option.deed}{instead or ','} it"
    else:
        text += f"as {who}, " * bool(row["side"]) + players
        text += (
            f" choose to {option.deed} at {_share(rate)} of their chances"
            if rate
            else f" never {option.deed}"
        )
        text += f". When {who} is barred from that{instead or ','} it"
    text += f" scores {score:.2f} ({low:.2f}-{high:.2f}) instead of {usual:.2f}."
    if trial := row["trial"]:
        how = "is handed one at the start" if option.given else "is made to, at its first chance"
        text += f" When it {how}, it scores {usual + trial['effect']:.2f}."
    doubt = " That is not enough evidence for a verdict." * (row["verdict"] == "undecided")
    return text[0].upper() + text[1:] + doubt


def _share(rate: float) -> str:
    return "under 1%" if rate < UNUSED_RATE else f"{rate:.0%}"


def _among_weak(effect: float, weak: Interval | None) -> WeakEffect | None:
    """It `holds` if the weak surely have half of the effect, and not if they surely have less."""
    if not weak:
        return None
    if abs(effect) < NEGLIGIBLE:
        inside = weak["low"] > -NEGLIGIBLE and weak["high"] < NEGLIGIBLE
        outside = weak["low"] > NEGLIGIBLE or weak["high"] < -NEGLIGIBLE
    else:
        least, most = sorted((weak["low"] / effect, weak["high"] / effect))
        inside, outside = least >= 0.5, most < 0.5
    return {**weak, "holds": True if inside else False if outside else None}
