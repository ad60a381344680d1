"""Giving each finding its causes, and a fix that has been played."""

import logging
import shlex
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from salle.envs.edits import Edit, shown_setting
from salle.envs.errors import InputError
from salle.envs.files.layers import override_layer
from salle.envs.idle_overrides import leaves
from salle.envs.ladders import Ladder
from salle.envs.registry import variant
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.eval.design.findings.results import Cause, Finding
from salle.eval.design.findings.text import IDLE, SERIOUS
from salle.eval.design.remedies.gauges import BalanceGauge, Gauge, IdleGauge, WorthGauge
from salle.eval.design.remedies.search import AS_IT_IS, Checked, Rules, Search

_WEIGHTS = (5, 3, 2)  # in time, of the first findings
_MOST_EDITS, _MOST_LADDERS, _MOST_SUSPECTS, _MOST_CAUSES = 10, 12, 3, 3
_GAMES_APIECE = 2500  # with time for fewer, a later finding would only starve the first
_FIRST_SHARE = 0.35  # of a finding's time, for trying every change at its largest
_ACCOUNTS = 1 / 3  # of the effect
_logger = logging.getLogger("salle")


class _Suspect(NamedTuple):
    text: str
    otherwise: str  # how it is taken away, to open a sentence
    rules: Rules


def explain(pipeline: Pipeline, findings: list[Finding], budget: WorkBudget) -> list[Finding]:
    """Where time runs out, `is_explained` stays False."""
    experiments = pipeline.experiments
    own = (each for each in findings if each["played_by"] == experiments.player.name)
    most = min(len(_WEIGHTS), max(1, int(experiments.pace.games_in(budget) / _GAMES_APIECE)))
    due = [each for each in own if needs_explaining(each)][:most]
    edits = list(experiments.playbook.edits()) if due else []
    for finding, part in zip(due, budget.divided(*_WEIGHTS[: len(due)]), strict=True):
        _logger.info("Looking for a cause and a fix: %s", finding["subject"])
        with suppress(OutOfTimeError):
            _explain(pipeline, finding, edits, part)
    return findings


def needs_explaining(finding: Finding) -> bool:
    return finding["verdict"] in (*SERIOUS, *IDLE)


def _explain(pipeline: Pipeline, finding: Finding, edits: list[Edit], budget: WorkBudget) -> None:
    experiments, playbook = pipeline.experiments, pipeline.experiments.playbook
    tactic = next((each for each in pipeline.tactics if each.key == finding.get("key")), None)
    is_idle = finding["verdict"] in IDLE
    gauge: Gauge = BalanceGauge(experiments.game, finding)
    if tactic:
        gauge = (IdleGauge if is_idle else WorthGauge)(playbook, tactic)
    things = [tactic] if tactic else _things_behind(pipeline, finding)
    named = [each.option.subject for each in things]
    edits = sorted(edits, key=lambda each: not any(name in each.text for name in named))
    edits = edits[:_MOST_EDITS]
    ladders = _distinct(_ladders(pipeline, finding, things, edits))[:_MOST_LADDERS]
    suspects: dict[Hashable, _Suspect] = {
        each.text: _Suspect(each.text, "Without that", partial(variant, each.undone))
        for each in edits
    }
    suspects |= _parts_of(pipeline, tactic) if tactic else _bans(pipeline, things)

    search = Search(experiments, gauge, finding.get("key", finding["kind"]))
    rules = {key: each.rules for key, each in suspects.items()}
    search.try_out(rules, ladders, budget.part(_FIRST_SHARE))
    finding["causes"] = _causes(search, gauge, suspects)
    if fix := search.smallest(ladders, budget.part(1)):
        finding["try"] = list(fix.settings)
        text = _fix_in_words(fix, gauge, experiments.player.name)
        finding["fix"] = {**fix.figure, "games": fix.games, "text": text, "command": ""}
    finding["is_explained"] = True


def _things_behind(pipeline: Pipeline, finding: Finding) -> list[Candidate]:
    """What only the favoured side has and gains most from, or else whatever is new."""
    game, screening = pipeline.experiments.game, pipeline.screening
    things = [each for each in pipeline.experiments.candidates if each.option.is_thing]
    if finding["kind"] != "side":
        return [each for each in things if each.is_new and not each.is_unused][:_MOST_SUSPECTS]
    sides = (game.side_index(finding["subject"]),)
    own = [each for each in things if (*each.option.without,) == sides and each.key in screening]
    own = [each for each in own if screening[each.key].mean >= _ACCOUNTS * finding["effect"]]
    return sorted(own, key=lambda each: (not each.is_new, -screening[each.key].mean))[
        :_MOST_SUSPECTS
    ]


def _ladders(
    pipeline: Pipeline, finding: Finding, things: Sequence[Candidate], edits: Sequence[Edit]
) -> Iterator[Ladder]:
    """The likeliest first: what the designer changed, the thing itself, and then general aids."""
    playbook, kind = pipeline.experiments.playbook, finding["kind"]
    for edit in edits:
        with suppress(InputError):
            yield edit.way_back()
    for thing in things[:1]:
        yield from thing.option.strengthen if finding["verdict"] in IDLE else thing.option.weaken
    if kind == "length":
        yield from playbook.against_stalling()
    elif kind == "side":
        yield from playbook.help_for(1 - playbook.game.side_index(finding["subject"]))
    elif kind == "first_mover":
        yield from playbook.help_for(None)
    for thing in things[1:]:
        yield from thing.option.weaken


def _distinct(ladders: Iterator[Ladder]) -> list[Ladder]:
    by_top: dict[tuple[str, ...], Ladder] = {}
    for each in filter(None, ladders):
        by_top.setdefault(tuple(each[-1]), each)
    return list(by_top.values())


def _bans(pipeline: Pipeline, things: Sequence[Candidate]) -> dict[Hashable, _Suspect]:
    game, suspects = pipeline.experiments.game, dict[Hashable, _Suspect]()
    for thing in things:
        option, owner = thing.option, f"{game.sides[thing.sides[0]]}'s"
        changes = {key: value for s in thing.sides for key, value in option.without[s].items()}
        text = f"{owner if len(thing.sides) == 1 else 'the'} {option.subject}"
        otherwise = f"With {option.instead} instead" if option.instead else "Without it"
        suspects[thing.key] = _Suspect(text, otherwise, partial(variant, game, changes))
    return suspects


def _parts_of(pipeline: Pipeline, tactic: Candidate) -> dict[Hashable, _Suspect]:
    """A wholly new thing has no earlier form to go back to, so its own keys are the suspects."""
    playbook, suspects = pipeline.experiments.playbook, dict[Hashable, _Suspect]()
    for top in (each[-1] for each in tactic.option.weaken if each and len(each[-1]) == 1):
        [key] = leaves(override_layer(top).data)
        is_whole = key[1:] and key[1] not in playbook.stock.settings.get(key[0], key)
        if is_whole and (value := leaves(playbook.game.settings).get(key)) is not None:
            rules = partial(variant, playbook.game, top)
            suspects[tuple(top)] = _Suspect(shown_setting(key, value), f"With {top[0]}", rules)
    return suspects


def _causes(search: Search, gauge: Gauge, suspects: dict[Hashable, _Suspect]) -> list[Cause]:
    """Those without which the effect is surely smaller, and by a good part. The greatest first."""
    if not (before := search.figure(AS_IT_IS)):
        return []
    excess, found = gauge.excess(before["effect"]), list[Cause]()
    for key, suspect in suspects.items():
        if not (after := search.figure(key)):
            continue
        reach = ((before["high"] - before["low"]) ** 2 + (after["high"] - after["low"]) ** 2) ** 0.5
        is_sure = abs(before["effect"] - after["effect"]) > reach / 2
        if is_sure and gauge.excess(after["effect"]) <= (1 - _ACCOUNTS) * excess:
            text = f"{suspect.text}. {suspect.otherwise}, {gauge.in_words(after)}."
            found.append({**after, "subject": suspect.text, "text": text})

    def is_needless(whole: Cause) -> bool:
        """Several edits together, one of which is enough."""
        parts = (
            each for each in found if each is not whole and each["subject"] in whole["subject"]
        )
        return any(gauge.excess(each["effect"]) <= 1 for each in parts)

    found = [each for each in found if not is_needless(each)]
    return sorted(found, key=lambda each: max(1, gauge.excess(each["effect"])))[:_MOST_CAUSES]


def _fix_in_words(fix: Checked, gauge: Gauge, players: str) -> str:
    played = f", in {fix.games:,} fresh games between {players}"
    return f"With {' and '.join(fix.settings)}, {gauge.in_words(fix.figure)}{played}."


def add_commands(findings: Sequence[Finding], words: Sequence[str]) -> None:
    """`words` are those of the command that studies the rules as they are."""
    for finding in findings:
        if finding["fix"]:
            changes = [word for each in finding["try"] for word in ("--set", each)]
            finding["fix"]["command"] = shlex.join([*words, *changes])
