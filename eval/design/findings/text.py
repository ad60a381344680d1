"""Findings in a designer's words, the weightiest first, each with a setting to try."""

# The extra checks refuse `**` in a TypedDict that has optional keys still to be added.
# mypy: extra-checks=False

from collections.abc import Iterator, Sequence

from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.registry import variant
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Interval
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.results import Tactic
from salle.eval.design.ablation.verdicts import CORE, FAIR, NEGLIGIBLE, UNTESTED
from salle.eval.design.findings import self_play_findings as fairness
from salle.eval.design.findings.results import Finding, WeakEffect, WeakPlay
from salle.eval.design.results import Fairness
from salle.eval.intervals import Estimate

SERIOUS = ("dominant", "unfair", "stalling")
IDLE = ("dead", "weak")
HEADLINES, MOST_TOLD = 3, 6


def findings_of(
    pipeline: Pipeline, balance: dict[str, Estimate], weak: WeakPlay | None = None
) -> list[Finding]:
    weak = weak or {"effects": {}, "balance": {}}
    found = [*_about_balance(pipeline, balance, weak["balance"]), *_about_tactics(pipeline, weak)]
    found.sort(key=_weight)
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
    if verdict in SERIOUS:
        rank = 0 if finding["is_new"] or verdict != "dominant" else 1
    else:
        rank = 2 if verdict == "strong" else 3 if verdict in IDLE else 4
    size = abs(finding["effect"]) / finding["bar"] ** 0.5 + finding["is_new"]
    return rank, -size


def _about_balance(
    pipeline: Pipeline, balance: dict[str, Estimate], weak: dict[str, Estimate]
) -> Iterator[Finding]:
    game, playbook = pipeline.experiments.game, pipeline.experiments.playbook
    among_weak = _as_played(game, weak) if weak else None
    played = _as_played(game, balance)
    for finding in fairness.findings(game, played):
        kind, subject = finding["kind"], finding["subject"]
        bar = fairness.STALLING_SHARE if kind == "length" else fairness.UNFAIR_EDGE
        if abs(finding["effect"]) < bar:
            continue
        if kind == "length":
            remedy, even = playbook.against_stalling(), 0.0
        else:
            loser = 1 - game.side_index(subject) if kind == "side" else None
            remedy, even = playbook.help_for(loser), 0.5
        own = _measure(among_weak, kind, subject) if among_weak else None
        shifted = own and Interval(
            effect=own["score"] - even, low=own["low"] - even, high=own["high"] - even
        )
        yield {
            **finding,
            "side": None,
            "is_new": False,
            "bar": bar,
            "score": finding["effect"] + even,
            "weak_players": _among_weak(finding["effect"], shifted or None),
            "try": _playable(game, remedy),
        }


def _as_played(game: Game, balance: dict[str, Estimate]) -> Fairness:
    first = balance["side"]
    second: Estimate = {
        "score": 1 - first["score"],
        "low": 1 - first["high"],
        "high": 1 - first["low"],
    }
    return {
        "first_mover": balance.get("first_mover"),
        "sides": dict(zip(game.sides, (first, second), strict=True)),
        "cut_off": balance["cut_off"],
    }


def _measure(played: Fairness, kind: str, subject: str) -> Estimate | None:
    if kind == "side":
        return played["sides"][subject]
    return played["cut_off"] if kind == "length" else played["first_mover"]


def _about_tactics(pipeline: Pipeline, weak: WeakPlay) -> Iterator[Finding]:
    experiments = pipeline.experiments
    for tactic in experiments.candidates:
        row = pipeline.row(tactic)
        option, worth, score = tactic.option, row["worth"], row["score"]
        if row["verdict"] in (CORE, UNTESTED, FAIR) or worth is None or score is None:
            continue
        is_idle = row["verdict"] in IDLE or tactic.is_unused
        yield {
            "kind": row["kind"],
            "subject": row["subject"],
            "verdict": row["verdict"],
            **worth,
            "text": _in_words(experiments.playbook.player, tactic, row, worth, score),
            "side": row["side"],
            "key": row["key"],
            "is_new": row["is_new"],
            "bar": row["bar"],
            "chances": row["chances"],
            "rate": row["rate"],
            "screened": row["screened"],
            "adaptations": row["adaptations"],
            "score": score,
            "weak_players": _among_weak(worth["effect"], weak["effects"].get(tactic.key)),
            "try": _playable(experiments.game, option.strengthen if is_idle else option.weaken),
        }


def _in_words(player: str, tactic: Candidate, row: Tactic, worth: Interval, score: float) -> str:
    rate = tactic.rate
    usual = score + worth["effect"]
    low, high = max(0.0, usual - worth["high"]), min(1.0, usual - worth["low"])
    who = f"{row['side']}, if it" if row["side"] else player
    deed = tactic.option.deed.rstrip(",")
    comma = "," if row["side"] or "," in deed else ""
    text = f"{who} may not {deed}{comma} scores {score:.2f} ({low:.2f}-{high:.2f})"
    if row["side"]:
        text += f" instead of {usual:.2f}"
    if rate is not None and not tactic.chances:
        text += "; strong players never come to use it"
    elif rate is not None:
        share = "under 1%" if 0 < rate < 0.01 else f"{rate:.0%}"
        text += f"; strong players do so in {share} of their chances"
    doubt = ", and that is not enough evidence for a verdict" * (row["verdict"] == "undecided")
    return f"{text}{doubt}."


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


def _playable(game: Game, settings: Sequence[str]) -> list[str]:
    try:
        variant(game, settings)
    except InputError:
        return []
    return list(settings)
