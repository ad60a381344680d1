"""Tracing each injury in a game to the blow, the ability or the hazard that dealt it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from salle.envs.events import Event
from salle.envs.playbook import Harm, Story
from salle.envs.skirmish.bitsets import has
from salle.envs.skirmish.engine.combat.attack_profile import weapon_kind
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import FIRST_BARRIER, NONE, UNARMED, Happening, Keyword

_INJURIES = (Happening.INJURY, Happening.SOCIAL_INJURY)
_AIMS = (Happening.ATTACK, Happening.APPEAL, Happening.HAZARD, Happening.IMPACT, Happening.DROWN)


class _Hit(NamedTuple):
    victim: int
    dealer: int | None
    means: str
    force: int = 1  # the injuries that it deals, but for traits and abilities
    is_social: bool = False


def injuries_in(game: Skirmish, story: Story) -> Iterator[Harm]:
    """Injuries come together at the end of a turn, so they are shared among that turn's hits."""
    hits: list[_Hit] = []
    aimed: _Hit | None = None
    for position, events in story:
        for event in events:
            if event.kind == Happening.TURN:
                hits = []
            elif event.kind == Happening.ROLL:
                hits += [aimed] if aimed and event.subject + event.amount >= event.detail else []
            elif event.kind == Happening.ABILITY:
                hits += _injured_by_ability(game, event)
            elif event.kind in _INJURIES:
                zone = int(position.state["characters"]["status"]["zone"][event.seat])
                for hit, share in _shares(game, hits, event):
                    yield Harm(zone, event.seat, hit.dealer, hit.means, share * event.amount)
            elif event.kind in _AIMS:
                aimed = _aimed(game, event)


def _aimed(game: Skirmish, event: Event) -> _Hit | None:
    """What the next roll is for, if it can injure."""
    names, rules = game.names, game.rules[0]
    kind, seat, subject, attack, weapon = event
    if kind == Happening.HAZARD:
        return _Hit(seat, None, names.hazards[subject])
    if kind in (Happening.IMPACT, Happening.DROWN):
        return _Hit(seat, None, "a fall" if kind == Happening.IMPACT else "drowning")
    style = rules.attacks[attack].boost
    if subject >= FIRST_BARRIER or has(style.keywords, Keyword.UNDAMAGING):
        return None
    if kind == Happening.APPEAL:
        return _Hit(subject, seat, "talk", 1 + style.devastating, is_social=True)
    force = 1 + style.devastating + rules.kinds[weapon_kind(rules, weapon)].boost.devastating
    return _Hit(subject, seat, "bare hands" if weapon == UNARMED else names.kinds[weapon], force)


def _injured_by_ability(game: Skirmish, event: Event) -> Iterator[_Hit]:
    name, sentence = list(game.names.abilities.items())[event.subject]
    if re.search(r"takes? \d+ injur", sentence):
        for victim in {event.seat, event.detail} - {NONE}:
            yield _Hit(victim, event.seat, name, force=0)


def _shares(game: Skirmish, hits: list[_Hit], injury: Event) -> list[tuple[_Hit, float]]:
    """One roll may hit a whole group, and a blow may spill over to a trooper's fellows."""
    roles, is_social = game.names.roles, injury.kind == Happening.SOCIAL_INJURY
    hits = [each for each in hits if each.is_social == is_social]
    blamed = [each for each in hits if each.victim == injury.seat]
    blamed = blamed or [each for each in hits if roles[each.victim] == roles[injury.seat]]
    blamed = blamed or [_Hit(injury.seat, None, "other")]
    if game.parsed.rulings.damage_cap:
        blamed = [each for each in blamed if each.force == max(hit.force for hit in blamed)]
    total = sum(max(1, each.force) for each in blamed)
    return [(each, max(1, each.force) / total) for each in blamed]
