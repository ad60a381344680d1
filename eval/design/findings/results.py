"""The types of the parts of a study's report. Each is a plain dict."""

from typing import NotRequired, final

from typing_extensions import TypedDict

from salle.eval.design.ablation.effect_intervals import Interval
from salle.eval.design.ablation.results import Evidence, Outcome, Tactic
from salle.eval.intervals import Estimate


class Claim(Interval):
    """A finding's `effect`, with its interval.

    That is a tactic's worth, a score's distance from 0.5, or the share of games cut off.
    """

    kind: str  # a tactic's kind, or "first_mover", "side" or "length"
    subject: str
    verdict: str  # a tactic's verdict, or "unfair" or "stalling"
    text: str  # the finding as a sentence


class WeakEffect(Interval):
    """The same effect among weak players, who do not adapt."""

    holds: bool | None  # whether the finding is true of them too; None if that is unclear


class Example(TypedDict):
    file: str  # a replay in the run folder
    start: int  # the decision to open it at


class Cause(Interval):
    """A part of the rules that accounts for a finding, with the finding's effect without it."""

    subject: str  # an edit such as "items.sword.bonus = 6", or a thing such as "red's grenade"
    text: str


class Fix(Interval):
    """The finding's effect with the changes in its "try", in games that did not choose them."""

    games: int
    text: str
    command: str  # that studies the changed rules


class Doubt(TypedDict):
    kind: str  # "weak player", "unscreened", "overlooked", "one training" or "time"
    subject: str  # the bot, "counter" or the tactic, where there is one
    text: str


_Remedy = TypedDict("_Remedy", {"try": list[str]})  # the fix, as KEY=VALUE; empty if there is none


class Explanation(_Remedy):
    played_by: str  # "trained players", or bots such as "tactician bots"
    causes: list[Cause]
    fix: Fix | None
    is_explained: bool  # whether causes and fixes were searched for to the end


class Finding(Claim, Explanation):
    """Something that a designer should hear of."""

    side: str | None  # that has the tactic, if only one has
    is_new: bool  # whether it comes of the designer's edits to the built-in rules
    bar: float  # the effect above which it is out of proportion
    score: float  # of the side that does without the tactic; otherwise the measure itself
    weak_players: WeakEffect | None  # None if it was not measured
    example: NotRequired[Example]  # only for the leading findings
    # Only in a finding about a tactic, and as in `Tactic`.
    key: NotRequired[str]
    chances: NotRequired[int]
    rate: NotRequired[float | None]
    screened: NotRequired[Interval | None]
    adaptations: NotRequired[list[float]]
    hidden_by: NotRequired[str | None]
    trial: NotRequired[Interval | None]


class WeakPlay(TypedDict):
    """The measurements among weak players that `WeakEffect` is made from."""

    effects: dict[str, Interval]  # by the key of a tactic
    balance: dict[str, Estimate]


class CounterScore(Estimate):
    """The score of a policy that was trained against the player."""

    steps: int  # of that training


class Skill(Estimate):
    """The player's score against a weak level."""

    against: str  # that level


class Comebacks(TypedDict):
    """Whether a lead lasts, among the games that somebody won."""

    behind: float  # the expected score below which a side counts as far behind
    from_behind: Estimate  # the share of winners who were once that far behind
    half_way_leader: Estimate  # the share of winners who were ahead half way through


class PlaceHarm(TypedDict):
    name: str  # of a line in the duel, or a zone in the skirmish
    x: float  # where to draw it
    y: float
    share: float  # of all the harm done
    by_winner: float | None  # the share of the harm there that the winner dealt; None if none


class Battlefield(TypedDict):
    """Where the blows land."""

    games: int  # that were counted
    unit: str  # of harm
    links: list[list[int]]  # pairs of neighbours, by their index in `places`
    places: list[PlaceHarm]


class HarmShare(TypedDict):
    """The injuries or damage of an average game."""

    kind: str  # "character", or "means" for a weapon, a card, an ability or a hazard
    name: str
    side: str | None  # of a character
    count: int  # of that character; its figures are for them all together
    dealt: float
    taken: float | None  # None for a means


@final
class Leaf(TypedDict):
    ways: list[str]  # rules of thumb; the first that applies is followed


@final
class Fork(TypedDict):
    when: str  # a situation, in words
    unless: str  # its opposite
    yes: "Leaf | Fork"  # what to do in that situation
    no: "Leaf | Fork"


class Lesson(TypedDict):
    decision: str  # the kind of choice that it is about
    share: float  # of all choices that are of this kind
    agreement: float  # how often it picks what the player did
    tree: Leaf | Fork


class Guide(TypedDict):
    """Rules of thumb that imitate the player."""

    agreement: float  # how often they pick what the player did, in games they were not fitted to
    lessons: list[Lesson]  # the commonest kind of choice first


class ScoredGuide(Guide):
    scores: dict[str, Estimate]  # of someone who follows it, against "the player" and "tactician"


class Portrait(TypedDict):
    """What kind of game it is."""

    skill: Skill | None  # these three come only of trained players
    comebacks: Comebacks | None
    guide: ScoredGuide | None


class Analysis(Evidence, Portrait):
    played_by: str
    findings: list[Finding]  # the weightiest first
    tactics: list[Tactic]  # every one that was considered
    outcomes: list[Outcome]  # the commonest first, in the games that `balance` comes from
    battlefield: Battlefield | None
    harm: list[HarmShare]
