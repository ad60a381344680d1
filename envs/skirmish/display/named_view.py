"""A view in names and plain numbers, for people and for strategies written in Python."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from salle.envs.display.presenter import counted
from salle.envs.records import Mask, Shorts
from salle.envs.skirmish.config.building import Names
from salle.envs.skirmish.display.event_text import DECISIONS, SWAYS
from salle.envs.skirmish.observation.view import BarrierRow, CharacterRow, View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Order
from salle.envs.skirmish.terms import (
    ALL_IN_RANGE,
    DIE,
    NONE,
    SIDES,
    UNARMED,
    USE,
    VOICE,
    Decision,
    Fate,
    Intent,
    Move,
    Slot,
    Terrain,
    spelled,
)

_BOONS = {"bonus": "{:+} to hit", "devastating": "{:+} injuries", "block": "blocks {}"}


@dataclass(frozen=True)
class Item:
    name: str
    kind: str
    action: int  # picks it
    slot: str | None  # None on the ground
    active: bool
    notes: tuple[str, ...]  # such as "expended"

    def __str__(self) -> str:
        notes = [self.slot] * (self.slot is not None) + list(self.notes)
        return f"{self.name} ({', '.join(map(str, notes))})" if notes else self.name


@dataclass(frozen=True)
class Character:
    """Out of sight, it has only its last known zone, injuries and fate."""

    name: str
    role: str
    side: str
    action: int
    zone: str
    seen: bool
    last_seen: int  # the turn; 0 is before the first
    fate: str
    injuries: int
    max_injuries: int
    energy: int | None
    defence: int | None
    trooper: bool
    conditions: tuple[str, ...]
    items: tuple[Item, ...]
    order: str | None  # its declaration, if shown; the viewer's own, as far as it has got
    odds: float  # that the viewer's attack would hit it, were it in range
    threat: float  # that its basic attack would hit the viewer
    social_odds: float = 0.0  # that the viewer's social attack would hit it, while choosing one
    alarm: int = 0  # turns that the viewer's alarm about it will last, this one included
    abilities: tuple[str, ...] = ()  # its own and its traits'

    @property
    def standing(self) -> bool:
        return self.fate == spelled(Fate.STANDING)

    def __str__(self) -> str:
        facts = [f"{self.injuries}/{self.max_injuries} injuries" if self.standing else self.fate]
        if self.fate == spelled(Fate.EXPECTED):
            facts = list(self.conditions)
        elif not self.seen:
            facts.append(
                f"last seen on turn {self.last_seen}" if self.last_seen else "not yet seen"
            )
        elif self.standing:
            facts += [f"defence {self.defence}", f"energy {self.energy}", *self.conditions]
        elif self.conditions:
            facts += self.conditions
        parts = [
            ", ".join(facts),
            ", ".join(map(str, self.items)),
            self.order and f"order: {self.order}",
        ]
        return f"{self.name} ({self.role}): {'; '.join(filter(None, parts))}"


@dataclass(frozen=True)
class Zone:
    name: str
    action: int
    terrain: str
    light: int
    seen: bool
    hazards: tuple[str, ...]
    exits: tuple[str, ...]
    items: tuple[Item, ...]  # on the ground
    off_limits: bool = False  # the viewer's foes are alarmed to see it there
    off_limits_to_foes: bool = False
    armour_off_limits: bool = False

    def __str__(self) -> str:
        notes = [self.terrain] * (self.terrain != "floor") + list(self.hazards)
        notes += [f"light {self.light:+}"] * bool(self.light) + ["off limits"] * self.off_limits
        notes += ["off limits to foes"] * self.off_limits_to_foes
        notes += ["armour off limits"] * self.armour_off_limits
        notes += ["out of sight"] * (not self.seen)
        return self.name + (f" ({', '.join(notes)})" if notes else "")


@dataclass(frozen=True)
class Barrier:
    """A door or a wall; or an object, which is `between` one zone."""

    name: str
    action: int
    between: tuple[str, ...]
    damage: int | None  # None out of sight
    max_injuries: int
    broken: bool
    bell: bool = False
    open: bool = False  # a door that stands open, and is not known to be broken

    def __str__(self) -> str:
        damage = (
            "out of sight" if self.damage is None else f"{self.damage}/{self.max_injuries} damage"
        )
        state = "broken" if self.broken else "open" if self.open else damage
        return f"{self.name} ({' to '.join(self.between)}): {state}"


@dataclass(frozen=True)
class SkirmishView:
    me: Character
    characters: dict[str, Character]
    zones: dict[str, Zone]
    barriers: dict[str, Barrier]
    objectives: dict[str, tuple[str, ...]]  # by side; any one wins
    decision: str | None  # what is being asked of this character
    actions: dict[str, int]  # the legal ones, by name
    turn: int
    turns_left: int
    refund: bool
    over: bool

    @property
    def allies(self) -> list[Character]:
        """Those not known to be defeated, as with `foes`."""
        side = self.me.side
        return [
            c
            for c in self.characters.values()
            if c.side == side and c.standing and c is not self.me
        ]

    @property
    def foes(self) -> list[Character]:
        return [c for c in self.characters.values() if c.side != self.me.side and c.standing]

    def __str__(self) -> str:
        stage = ", game over" if self.over else ", refund" * self.refund
        lines = [f"Turn {self.turn} ({self.turns_left} more{stage}), as {self.me.name} sees it"]
        for zone in self.zones.values():
            present = [f"  {c}" for c in self.characters.values() if c.zone == zone.name]
            if zone.items:
                present.append(f"  on the ground: {', '.join(map(str, zone.items))}")
            lines += [f"{zone}:", *present] if present else []
        lines += map(str, self.barriers.values())
        if self.decision:
            lines.append(f"Choose {DECISIONS[self.decision]}: {', '.join(self.actions)}")
        return "\n".join(lines)


def readable(
    view: View, rules: Rules, names: Names, mask: Mask, actions: Sequence[str]
) -> SkirmishView:
    facts = view.facts
    characters = {
        name: _character(view, rules, names, seat) for seat, name in enumerate(names.seats)
    }
    return SkirmishView(
        me=characters[names.seats[facts.seat]],
        characters=characters,
        zones={name: _zone(view, rules, names, index) for index, name in enumerate(names.zones)},
        barriers={
            name: _barrier(view, rules, names, index) for index, name in enumerate(names.barriers)
        },
        objectives={name: objectives_of(rules, names, side) for side, name in enumerate(SIDES)},
        decision=spelled(Decision(facts.decision)) if facts.decision else None,
        actions={name: action for action, name in enumerate(actions) if mask[action]},
        turn=int(facts.turn),
        turns_left=int(facts.turns_left),
        refund=bool(facts.refund),
        over=bool(facts.ending),
    )


def _among(names: Sequence[str], members: int) -> tuple[str, ...]:
    return tuple(name for index, name in enumerate(names) if int(members) >> index & 1)


def _items(view: View, rules: Rules, names: Names, holder: int, zone: int) -> tuple[Item, ...]:
    rows, found = view.items[: len(names.items)], []
    places = rows["placed"]  # type: ignore[call-overload]
    is_there = (rows["seen"] != 0) & (places["holder"] == holder) & (places["zone"] == zone)  # type: ignore[call-overload]
    for index in is_there.nonzero()[0].tolist():
        placed, turns = rows[index].placed, rules.kinds[rules.kind_of[index]].dressing_turns
        notes = {
            "expended": placed.expended,
            "concealed": placed.concealed,
            f"{placed.fastened}/{turns} fastened": placed.slot > Slot.PACK
            and placed.fastened < turns,
            "to be dropped": placed.intent == Intent.DROP,
            "to be drawn": placed.intent == Intent.DRAW,
        } | dict.fromkeys(uses_left(view, rules, names, index), True)
        found.append(
            Item(
                name=names.items[index],
                kind=names.kinds[index],
                action=int(rules.offset.items) + index,
                slot=None if holder == NONE else names.slots[placed.slot],
                active=bool(rows[index].active),
                notes=tuple(note for note, holds in notes.items() if holds),
            )
        )
    return tuple(found)


def _character(view: View, rules: Rules, names: Names, seat: int) -> Character:
    row, sheet = view.characters[seat], rules.sheets[seat]
    status, is_known = row.status, row.seen and row.injuries_left
    return Character(
        name=names.seats[seat],
        role=names.roles[seat],
        side=SIDES[status.side],
        action=int(rules.offset.characters) + seat,
        zone=names.zones[status.zone],
        seen=bool(row.seen),
        last_seen=int(row.seen_on),
        fate=spelled(Fate(status.fate)),
        injuries=int(status.injuries),
        max_injuries=int(sheet.max_injuries),
        energy=int(status.energy) if is_known else None,
        defence=int(row.bearing.defence) if is_known else None,
        trooper=bool(row.trooper),
        conditions=conditions_of(row, names, bool(is_known)) + effects_of(view, rules, names, seat),
        abilities=_among(list(names.abilities), sheet.abilities),
        items=_items(view, rules, names, seat, NONE),
        order=_order(row.order, names) if is_known else None,
        odds=int(row.odds) / DIE,
        threat=int(row.threat) / DIE,
        social_odds=int(row.social_odds) / DIE,
        alarm=int(row.alarm),
    )


def _sway(row: CharacterRow, names: Names) -> tuple[str, ...]:
    if not row.swayed:
        return ()
    return (f"{SWAYS[Move(row.status.sway)]} by {names.seats[row.status.victor]}",)


def conditions_of(row: CharacterRow, names: Names, is_known: bool) -> tuple[str, ...]:
    """Of someone who is defeated or out of sight, only a sway is known."""
    if not is_known:
        return _sway(row, names)
    status, worst, borne = row.status, row.moment.worst, row.moment.borne
    conditions = {
        "unready": status.unready,
        "off guard": not (status.alert or status.unready),
        "sneaking": status.sneaking,
        "cannot see you": row.overlooks_me,
        "unready towards you": row.unready and not status.unready,
        "has surprised you": row.surprised_me,
        "believes your disguise": row.duped,
        "disguised": row.dupes_me,
        f"calmed by {names.seats[status.calmed_by]}": status.calmed_by != NONE,
        "distracted": row.moment.distracted,
        f"social injuries: {status.social_injuries}": status.social_injuries,
        "knocked": status.knocked,
        "grabbed": row.bearing.grabbed,
        f"grabbing {names.seats[status.holding]}": row.bearing.grabbing,
        "guarding": row.moment.guarding,
        "immobile": row.bearing.immobile and not (status.knocked or row.bearing.grabbed),
        "inhibited": row.bearing.inhibited and not row.bearing.immobile,
        f"legs lost: {status.lost_legs}": status.lost_legs,
        f"arms lost: {status.lost_arms}": status.lost_arms,
        "clinging": status.clinging,
        "cannot run": status.run_spent,
        "holding breath": status.holding_breath,
        "out of breath": status.breath_spent,
        "drowning": status.drowning_turns,
        f"parries in a row: {status.parries}": status.parries,
        f"parried in a row: {status.parried}": status.parried,
        f"injuries coming: {worst.injuries - borne.injuries}": worst.injuries > borne.injuries,
        "Sever coming": worst.severs > borne.severs,
        "KO coming": worst.ko > borne.ko,
        "Kill coming": worst.kill > borne.kill,
    }
    return (*(name for name, holds in conditions.items() if holds), *_sway(row, names))


def effects_of(view: View, rules: Rules, names: Names, seat: int) -> tuple[str, ...]:
    """What abilities have done to a character, and the uses left of its own."""
    row, effects, sheet = view.characters[seat], view.effects[seat], rules.sheets[seat]
    if row.status.fate == Fate.EXPECTED:
        return (f"arrives on turn {sheet.arrives}",)
    if not (rules.count.abilities and row.seen and row.status.fate == Fate.STANDING):
        return ()
    found = [
        f"{label.format(int(boon[field]))}{when}"  # type: ignore[index]
        for boon, when in ((effects.now, ""), (effects.soon, " next turn"))
        for field, label in _BOONS.items()
        if boon[field]  # type: ignore[index]
    ]
    found += [f"ability injuries coming: {effects.afflicted}"] * bool(effects.afflicted)
    found += [
        f"{keyword} for {counted(int(turns), 'turn')}"
        for keyword, turns in zip(names.lasting, effects.lasting, strict=False)
        if turns
    ]
    return (*found, *_uses_of(rules, names, sheet.abilities, effects.used))


def uses_left(view: View, rules: Rules, names: Names, item: int) -> list[str]:
    if not rules.has_effects:
        return []
    kind, charges = rules.kinds[rules.kind_of[item]], view.charges[item]
    left = int(kind.uses - charges.attacks)
    own = [f"{counted(left, 'use')} left"] * bool(left)
    return own + _uses_of(rules, names, kind.abilities, charges.used)


def _uses_of(rules: Rules, names: Names, abilities: int, used: Sequence[int] | Shorts) -> list[str]:
    limits = dict(zip(names.abilities, np.asarray(rules.abilities)["uses"].tolist(), strict=False))
    return [
        f"{name}: {counted(limits[name] - int(times), 'use')} left"
        for name, times in zip(_among(list(limits), abilities), used, strict=False)
        if limits[name]
    ]


def _order(order: Order, names: Names) -> str | None:
    if not order.live:
        return None
    if order.verb == USE:
        return use_in_words(order, names)
    words = [] if order.verb == Move.ATTACK else [spelled(Move(order.verb))]
    words += [f"to {names.zones[zone]}" for zone in (order.zone, order.further) if zone != NONE]
    words += ["and"] * bool(order.verb == Move.CHARGE and order.attack != NONE)
    words += [] if order.attack == NONE else [names.attacks[order.attack]]
    if order.audience != NONE:
        is_all = order.audience == ALL_IN_RANGE
        words.append("everyone" if is_all else f"all in {names.zones[order.audience]}")
    words += [names.thing(target) for target in order.targets if target != NONE]
    words += [] if order.gear == NONE else [f"({names.items[order.gear]})"]
    if order.weapon not in (NONE, VOICE):
        words.append("unarmed" if order.weapon == UNARMED else f"with {names.items[order.weapon]}")
    words += [] if order.place == NONE else [spelled(Move(order.place))]
    words += [] if order.second == NONE else [f"and ({names.items[order.second]})"]
    words += [] if order.second_place == NONE else [spelled(Move(order.second_place))]
    words += [] if order.landing == NONE else [f"into {names.zones[order.landing]}"]
    return " ".join(words)


def use_in_words(order: Order, names: Names) -> str:
    target = "" if order.targets[0] == NONE else names.thing(int(order.targets[0]))
    if order.ability == NONE:
        return f"open or shut {target}"
    return f"use {names.powers[order.ability]}" + f" on {target}" * bool(target)


def _zone(view: View, rules: Rules, names: Names, index: int) -> Zone:
    zone = rules.zones[index]
    return Zone(
        name=names.zones[index],
        action=int(rules.offset.zones) + index,
        terrain=spelled(Terrain(zone.terrain)),
        light=int(view.zones[index].light),
        seen=bool(view.zones[index].seen),
        hazards=_among(names.hazards, zone.hazards),
        exits=_among(names.zones, zone.neighbours),
        items=_items(view, rules, names, NONE, index),
        off_limits=bool(view.zones[index].off_limits),
        off_limits_to_foes=bool(view.zones[index].guarded_ground),
        armour_off_limits=bool(zone.armour_off_limits),
    )


def _barrier(view: View, rules: Rules, names: Names, index: int) -> Barrier:
    row, barrier = view.barriers[index], rules.barriers[index]
    return Barrier(
        name=names.barriers[index],
        action=int(rules.offset.barriers) + index,
        between=_among(names.zones, barrier.ends),
        damage=int(row.damage) if row.seen else None,
        max_injuries=int(barrier.max_injuries),
        broken=bool(row.broken) and not is_open(row, rules, index),
        bell=bool(row.bell),
        open=is_open(row, rules, index),
    )


def is_open(row: BarrierRow, rules: Rules, barrier: int) -> bool:
    is_door = int(rules.doors) >> barrier & 1
    return bool(is_door and row.broken and row.damage < rules.barriers[barrier].max_injuries)


def objectives_of(rules: Rules, names: Names, index: int) -> tuple[str, ...]:
    side, aims = rules.sides[index], []
    for verb, seats in (("defeat", side.to_defeat), ("kill", side.to_kill)):
        aims += [f"{verb} {', '.join(_among(names.seats, seats))}"] if seats else []
    if side.reach != NONE:
        aims.append(f"reach the {names.zones[side.reach]}")
    if side.carry != NONE:
        prize = names.kinds[rules.kind_of.tolist().index(side.carry)]
        aims.append(f"carry the {prize} to the {names.zones[side.carry_to]}")
    aims += [f"hold out for {side.hold_out} turns"] if side.hold_out else []
    if side.hold != NONE:
        aims.append(
            f"hold the {names.zones[side.hold]} for {counted(int(side.hold_turns), 'turn')}"
        )
    if side.needs_all and aims:
        aims = [" and ".join(aims)]
    aims += [f"be the less injured after turn {rules.max_turns}"] * bool(rules.tie_break)
    return (*aims, "defeat all")
