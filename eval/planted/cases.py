"""The rule sets of the benchmark, each with the answer that was set down before it was studied."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from salle.eval.design.findings.results import Finding
from salle.eval.design.findings.text import HEADLINES


class Case(NamedTuple):
    rules: str  # a built-in game, or a file in this folder
    verdicts: Sequence[str] = ()  # any of these is right; none if it has no fault
    subjects: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.rules.removesuffix(".toml").replace(":", "-")

    @property
    def source(self) -> str | Path:
        return Path(__file__).parent / self.rules if self.rules.endswith(".toml") else self.rules

    def found_in(self, findings: Sequence[Finding]) -> Finding | None:
        fitting = (
            each
            for each in findings[:HEADLINES]
            if each["verdict"] in self.verdicts and each["subject"] in self.subjects
        )
        return next(fitting, None)


# The study was made with these in view.
SEEN = (
    Case("duel-high-card.toml", ["dominant"], ["Roses middle 14"]),
    Case("duel-tough-side.toml", ["unfair"], ["player_1"]),
    Case("duel-thick-armour.toml", ["stalling"], ["cut-off"]),
    Case("skirmish-keen-sword.toml", ["dominant"], ["sword"]),
    Case("skirmish-feather.toml", ["dead"], ["feather"]),
    Case("skirmish-extra-archer.toml", ["unfair"], ["blue"]),
    Case("duel-pickpocket.toml", ["dominant"], ["Rapiers middle 9 Rip-off 6", "rip-off"]),
    Case("duel-no-escape.toml", ["dead"], ["flee"]),
    Case("duel-first-blood.toml", ["unfair"], ["first attacker"]),
    Case("skirmish-ambush.toml", ["dominant"], ["hide, then assassinate", "hide", "assassinate"]),
    Case("skirmish-turtles.toml", ["stalling"], ["cut-off"]),
    Case("skirmish-berserker.toml", ["dominant"], ["berserker"]),
)
# These were written before any of them was played. Their cards have names that a fix leaves alone.
UNSEEN = (
    Case("duel-leech.toml", ["dominant"], ["Leech"]),
    Case("duel-thorns.toml", ["unfair", "dominant"], ["player_1", "thorns"]),
    Case("duel-trolls.toml", ["stalling"], ["cut-off"]),
    Case("duel-fencing-master.toml", ["unfair"], ["player_0"]),
    Case("duel-whip.toml", ["dominant"], ["Whip", "disarm"]),
    Case("duel-cowards.toml", ["dominant"], ["flee", "disengage"]),
    Case("skirmish-harpoon.toml", ["unfair", "dominant"], ["red", "harpoon"]),
    Case("skirmish-wands.toml", ["dominant"], ["wand"]),
    Case("skirmish-short-watch.toml", ["unfair"], ["blue"]),
    Case("skirmish-ironclads.toml", ["stalling"], ["cut-off"]),
    Case("skirmish-lucky.toml", ["dominant"], ["charmed"]),
    Case("skirmish-herring.toml", ["dead"], ["herring"]),
)
SOUND = tuple(
    Case(f"{family}:{name}")
    for family, names in (
        ("duel", ("balanced", "armoured", "schools")),
        ("skirmish", ("alley", "tavern", "rooftops")),
    )
    for name in names
)
CASES = {case.name: case for case in (*SEEN, *UNSEEN, *SOUND)}
