"""The results of self-play that a designer should hear of first."""

from collections.abc import Iterator

from salle.envs.game import Game
from salle.eval.design.ablation.results import Fairness
from salle.eval.design.findings.results import Claim
from salle.eval.intervals import Estimate

UNFAIR_EDGE = 0.05  # of score, above an even 0.5
STALLING_SHARE = 0.05  # of games cut off


def findings(game: Game, played: Fairness, players: str) -> list[Claim]:
    """Strongest first. A measure that is surely within its limit is no finding."""
    found = [each for each in _candidates(game, played) if each]
    for each in found:
        each["text"] = f"Between {players}, {each['text']}"
    return sorted(found, key=lambda each: (each["verdict"] == "undecided", -abs(each["effect"])))


def _candidates(game: Game, played: Fairness) -> Iterator[Claim | None]:
    if first := played["first_mover"]:
        yield _edge("first_mover", game.first_mover, f"the {game.first_mover}", first)
    side, best = max(played["sides"].items(), key=lambda entry: entry[1]["score"])
    yield _edge("side", side, side, best)
    cut_off = played["cut_off"]
    share, low, high = cut_off["score"], cut_off["low"], cut_off["high"]
    if share > 0 and high > STALLING_SHARE:
        text = f"{share:.0%} of games ({low:.0%}-{high:.0%}) are cut off with no result"
        verdict = "stalling" if low > STALLING_SHARE else "undecided"
        yield _finding("length", "cut-off", verdict, (share, low, high), text)


def _edge(kind: str, subject: str, who: str, result: Estimate) -> Claim | None:
    score, low, high = result["score"], result["low"], result["high"]
    if max(high - 0.5, 0.5 - low) <= UNFAIR_EDGE:
        return None
    verdict = "unfair" if max(low - 0.5, 0.5 - high) > UNFAIR_EDGE else "undecided"
    text = f"{who} scores {score:.2f} ({low:.2f}-{high:.2f})"
    return _finding(kind, subject, verdict, (score - 0.5, low - 0.5, high - 0.5), text)


def _finding(
    kind: str, subject: str, verdict: str, figures: tuple[float, float, float], text: str
) -> Claim:
    effect, low, high = figures
    doubt = ", which may or may not be too much" if verdict == "undecided" else ""
    return Claim(
        kind=kind,
        subject=subject,
        verdict=verdict,
        effect=effect,
        low=low,
        high=high,
        text=f"{text}{doubt}.",
    )
