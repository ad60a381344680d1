"""Who can see and hit whom on the first turn. The engine's rules run here as plain Python."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from salle.envs.events import Log
from salle.envs.playbook import Blow, Prospects
from salle.envs.records import zeros
from salle.envs.skirmish.bitsets import within
from salle.envs.skirmish.engine import flow
from salle.envs.skirmish.engine.actions.legal_attacks import (
    attacks_open_to,
    can_wield,
    is_of,
    targets_of,
    weapon_at,
)
from salle.envs.skirmish.engine.actions.legal_social import hearers_of
from salle.envs.skirmish.engine.actions.legal_targets import destinations
from salle.envs.skirmish.engine.combat.attack_profile import blow_of, odds_of
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import seen_by
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    DIE,
    MANNERS,
    NONE,
    SIDES,
    UNARMED,
    Keyword,
    Move,
)


def first_turn(game: Skirmish) -> Any:
    """The state at its first decision."""
    state = zeros(State)[0]
    with np.errstate(over="ignore"):  # hashes overflow on purpose
        flow.start(state, game.rules[0], zeros(Log)[0])
    return state


def prospects_in(game: Skirmish, state: Any) -> list[Prospects]:
    """Copies of a character start alike, so the first speaks for them all."""
    roles, rules = game.names.roles, game.rules[0]
    present = {
        role: roles.index(role) for role in roles if within(state.board.standing, roles.index(role))
    }

    def among(seats: int) -> list[str]:
        return [role for role, seat in present.items() if within(seats, seat)]

    return [
        {
            "name": role,
            "side": SIDES[game.side_of_seat[seat]],
            "count": Counter(roles)[role],
            "zone": game.names.zones[state.characters[seat].status.zone],
            "sees": among(seen_by(state, seat) & enemies_of(state, seat)),
            "talks_to": among(_listeners(state, rules, seat)),
            "hits": _likeliest(list(_blows(game, state, seat, present))),
        }
        for role, seat in present.items()
    ]


def _listeners(state: Any, rules: Any, seat: int) -> int:
    own, listeners = rules.sides[state.characters[seat].status.side], 0
    known = state.characters[seat].form.attacks & rules.social_attacks & ~own.banned_attacks
    for manner in (each for each in MANNERS if not within(own.banned_moves, each)):
        for attack in range(rules.count.attacks):
            if within(known, attack) and not is_of(rules, attack, Keyword.UNDAMAGING):
                listeners |= hearers_of(state, rules, seat, attack, manner)
    return listeners


def _blows(game: Skirmish, state: Any, seat: int, present: dict[str, int]) -> Iterator[Blow]:
    """With a basic attack, from where it stands or at the end of a Charge."""
    rules, character = game.rules[0], state.characters[seat]
    if not within(attacks_open_to(state, rules, seat), BASIC_ATTACK):
        return
    may_charge = not within(rules.sides[character.status.side].banned_moves, Move.CHARGE)
    zones = destinations(state, rules, seat, Move.CHARGE, False) if may_charge else 0
    ways = [NONE, *(zone for zone in range(rules.count.zones) if within(zones, zone))]
    for index in range(NONE, character.form.item_count):
        weapon = weapon_at(state, seat, index)
        means = "bare hands" if weapon == UNARMED else game.names.kinds[weapon]
        for zone in ways if can_wield(state, rules, seat, BASIC_ATTACK, weapon) else ():
            verb = Move.ATTACK if zone == NONE else Move.CHARGE
            blow = blow_of(state, rules, seat, BASIC_ATTACK, weapon, verb)
            targets = targets_of(state, rules, blow, zone) & enemies_of(state, seat)
            targets &= -1 if zone == NONE else state.occupants[zone]
            for role, target in present.items():
                if within(targets, target):
                    odds = int(odds_of(state, rules, blow, target)) / DIE
                    how = means if zone == NONE else f"{means}, charging"
                    yield {"target": role, "means": how, "odds": odds}


def _likeliest(blows: list[Blow]) -> list[Blow]:
    targets = dict.fromkeys(each["target"] for each in blows)
    return [
        max((each for each in blows if each["target"] == target), key=lambda each: each["odds"])
        for target in targets
    ]
