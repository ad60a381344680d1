"""Scripted skirmishes: tiny scenarios, whole orders by name, and every die fixed.

    fight = scene(ann=red(items=[weapon("blade", bonus=2)]))
    fight.turn(ann="attack, blade, bob", dice=[3])
    assert fight.bob.injuries == 1

Ann (red) and Bob (blue) are standard characters in the yard unless a test says otherwise.
"""

import copy
import re
from fractions import Fraction
from typing import NamedTuple

from salle.envs.position import Position
from salle.envs.registry import load_game
from salle.envs.skirmish.display.event_text import describe
from salle.envs.skirmish.display.recollection import is_known
from salle.envs.skirmish.terms import Decision, Happening, Stream

HIT, MISS = 20, 1
PUNCH_ANN, PUNCH_BOB = "attack, unarmed, ann", "attack, unarmed, bob"
ROAD = {
    "yard": {"exits": ["lane"]},
    "lane": {"exits": ["square"]},
    "square": {"exits": ["gate"]},
    "gate": {},
}

# How a test names each stream, and the number that it gives for the stream's first outcome.
_STREAMS = {
    "dice": (Stream.ATTACK, 1),
    "perils": (Stream.PERIL, 1),
    "checks": (Stream.CHECK, 1),
    "limbs": (Stream.LIMB, 0),
    "lots": (Stream.LOT, 0),
    "stealth": (Stream.STEALTH, 1),
    "noises": (Stream.NOISE, 1),
}
LEG, ARM = 0, -1  # for `limbs`
_SPARE_LOTS = 8


class Entry(NamedTuple):
    """An item, trait, hazard or attack. `scene` defines it wherever it finds it used."""

    table: str
    name: str
    keys: dict


class Role(dict):
    """An entry of [characters]."""


class Roll(NamedTuple):
    die: int
    bonus: int
    defence: int


def _maker(table, **fixed):
    return lambda name, *keywords, **keys: Entry(
        table, name, fixed | keys | ({"keywords": list(keywords)} if keywords else {})
    )


weapon, armour, clothing, gear, mount = (
    _maker("items", kind=kind) for kind in ("weapon", "armour", "clothing", "gear", "mount")
)
trait, hazard, attack = _maker("traits"), _maker("hazards"), _maker("attacks")

BLADE = weapon("blade")
SLING = weapon("sling", "Long-Range", "Projectile")
SHIRT = clothing("shirt", "Cloth")
TROOPER = {"trooper": True, "max_injuries": 1, "max_energy": 0}


def able_to(*keywords):
    """The traits of a character who has these abilities."""
    return [trait(" and ".join(keywords).lower() + " ability", grants=list(keywords))]


def red(zone="yard", **sheet):
    return Role(side="red", zone=zone, **sheet)


def blue(zone="yard", **sheet):
    return Role(side="blue", zone=zone, **sheet)


def calm(zone="yard", **sheet):
    """A blue character who starts with no alarm."""
    return blue(zone, starts="calm", **sheet)


def road(**changes):
    """The usual four zones in a row, with more keys for some of them, or more zones."""
    return {name: ROAD.get(name, {}) | changes.get(name, {}) for name in ROAD | changes}


def edge(kind, first="yard", second="lane", **keys):
    return {"kind": kind, "between": [first, second], **keys}


def curtains(*pairs, **keys):
    """Edges that block sight and nothing else, each given as "yard lane"."""
    return {pair: edge("open", *pair.split(), blocks_sight=True, **keys) for pair in pairs}


def scene(**given):
    """Characters by name, other keys of a scenario file, and any dice for the first Start."""
    luck = {name: given.pop(name) for name in _STREAMS if name in given}
    roles = {name: given.pop(name) for name in list(given) if isinstance(given[name], Role)}
    characters = {"ann": red(), "bob": blue()} | roles
    tables = {}
    scenario = _with_names({"characters": characters, "zones": ROAD} | given, tables)
    game = load_game({"format": 1, "extends": "skirmish:library"} | scenario | tables)
    fight = Script(Position(game, 0, lockstep=True, record=True))
    fight.with_dice(luck, fight.start)
    return fight


def _with_names(value, tables):
    if isinstance(value, Entry):
        tables.setdefault(value.table, {})[value.name] = _with_names(value.keys, tables)
        return value.name
    if isinstance(value, dict):
        return {key: _with_names(each, tables) for key, each in value.items()}
    return [_with_names(each, tables) for each in value] if isinstance(value, list) else value


class Script:
    """`fight.bob` is the first character of that entry, and `fight.bob_2` the second."""

    def __init__(self, position):
        self.position, self.game = position, position.game
        self.asked = {}  # in the last turn: (seat, decision) -> the choices

    def __getattr__(self, name):
        return Fighter(self, self._seats(name)[0])

    def all(self, role):
        return [Fighter(self, seat) for seat in self._seats(role)]

    def down(self, role):
        return sum(not fighter.standing for fighter in self.all(role))

    def start(self):
        """As far as the first question."""
        self.position.start()
        while step := self._next_step({}, 0):
            self.position.step(*step)

    def turn(self, every_lot=None, **given):
        """Play a turn and the Start of the next, as far as its first question.

        An order is all of a character's choices in the turn, and goes to every character of an
        entry. A question that the order's next word does not answer is declined.
        `every_lot` is the outcome of however many lots are drawn.
        """
        luck = {name: given.pop(name) for name in _STREAMS if name in given}
        orders, turn = self._orders(given), self._turn
        self.position.events.clear()
        self.asked = {}

        def play():
            while step := self._next_step(orders, turn):
                self.position.step(*step)

        self.with_dice(luck, play, every_lot)
        assert not any(orders.values()), f"nobody asked for {orders}"
        return self

    def with_dice(self, luck, play, every_lot=None):
        """The rolls made must be exactly those given. Each stream's come in order of seat."""
        chance = self.position.state.chance
        chance.free_outcomes = 0
        for name, results in luck.items():
            stream, first = _STREAMS[name]
            self.position.force(stream, *(result - first for result in results))
        if every_lot is not None:
            self.position.force(Stream.LOT, *[every_lot] * _SPARE_LOTS)
        play()
        story = "\n".join(self.position.transcript())
        assert not chance.free_outcomes, f"an unfixed {Stream(chance.free_stream).name}:\n{story}"
        unused = [each for each in chance.forced[: chance.forced_count] if each.stream >= 0]
        unused = [each for each in unused if every_lot is None or each.stream != Stream.LOT]
        assert not unused, f"{len(unused)} of the dice were not rolled:\n{story}"
        chance.forced_count = 0

    def odds(self, holds, **given):
        """The exact chance that `holds(fight)` after a turn with these orders."""
        ends = Script(self.position.copy())._ends(self._orders(given), self._turn)
        return sum(chance for chance, end in ends if holds(end))

    def events(self, happened):
        """Those of the last turn."""
        return [event for event in self.position.events if event.kind == happened]

    @property
    def rolls(self):
        """Of the last turn's attacks and perils."""
        return [Roll(*event[2:]) for event in self.events(Happening.ROLL)]

    @property
    def roll(self):
        (only,) = self.rolls
        return only

    @property
    def stealth_rolls(self):
        return [Roll(*event[2:]) for event in self.events(Happening.STEALTH_ROLL)]

    @property
    def stealth_roll(self):
        (only,) = self.stealth_rolls
        return only

    def doers(self, happened):
        """The names of those whom the last turn's events of this kind are about, in order."""
        return [self.name_of(event.seat) for event in self.events(happened)]

    def name_of(self, seat):
        role = self.game.names.roles[seat]
        nth = self._seats(role).index(seat) + 1
        return role if nth == 1 else f"{role}_{nth}"

    def ground(self, zone):
        """The items that lie in a zone, which somebody must be able to see."""
        zones = (Fighter(self, seat).view.zones[zone] for seat in range(len(self.game.seats)))
        return sorted(item.kind for item in next(each for each in zones if each.seen).items)

    @property
    def ending(self):
        return self.game.endings[self.position.result.ending]

    @property
    def winner(self):
        return {1: "red", 0: None, -1: "blue"}[self.position.rewards[0]]

    @property
    def _turn(self):
        return int(self.position.state.board.turn)

    def _seats(self, name):
        role, _, nth = name.partition("_")
        seats = [seat for seat, each in enumerate(self.game.names.roles) if each == role]
        if not seats:
            raise AttributeError(name)
        return [seats[int(nth) - 1]] if nth else seats

    def _orders(self, given):
        return {
            seat: order.split(", ") for name, order in given.items() for seat in self._seats(name)
        }

    def _decision(self, seat):
        return Decision(self.position.state.characters[seat].order.decision)

    def _choices(self, seat):
        """The legal actions, with characters and items named as tests name them."""
        mask, names, choices = self.position.observe(seat)["action_mask"], self.game.names, {}
        for action in mask.nonzero()[0].tolist():
            name = self.game.action_names[action]
            if name in names.seats:
                name = self.name_of(names.seats.index(name))
            choices.setdefault(name.partition(" #")[0], action)
        return choices

    def _next_step(self, orders, turn):
        position = self.position
        if position.over or (self._turn > turn and any(map(self._decision, position.pending))):
            return None
        seat = position.seat
        decision, words = self._decision(seat), orders.get(seat, [])
        if decision == Decision.NOTHING or (decision == Decision.VERB and not words):
            return 0, seat
        choices = self._choices(seat)
        self.asked[seat, decision] = set(choices)
        if words and words[0] in choices:
            return choices[words.pop(0)], seat
        may_decline = "wait" in choices and decision != Decision.VERB
        assert may_decline, f"{words} does not answer {decision.name}: {sorted(choices)}"
        return choices["wait"], seat

    def _ends(self, orders, turn):
        step = self._next_step(orders, turn)
        if step is None:
            yield Fraction(1), self
            return
        for chance, position in self.position.outcomes(*step):
            for further, end in Script(position)._ends(copy.deepcopy(orders), turn):
                yield chance * further, end


class Fighter:
    """One seat. Figures such as `zone`, `injuries` and `conditions` come from its own view."""

    def __init__(self, script, seat):
        self.script, self.seat = script, seat

    def __getattr__(self, figure):
        return getattr(self.view.me, figure)

    @property
    def view(self):
        return self.script.game.view(self.script.position.observe(self.seat))

    def view_of(self, name):
        """Another character, as this one knows it."""
        return self.view.characters[getattr(self.script, name).name]

    def sees(self, name):
        return self.view_of(name).seen

    def surprises(self, name):
        """Whether someone in its sight is Unready towards it."""
        return not {"unready", "unready towards you"}.isdisjoint(self.view_of(name).conditions)

    @property
    def alert(self):
        return self.standing and {"off guard", "unready"}.isdisjoint(self.conditions)

    @property
    def alarms(self):
        """The names of those whom it has an alarm about."""
        known = enumerate(self.view.characters.values())
        return {self.script.name_of(seat) for seat, each in known if each.alarm}

    @property
    def story(self):
        """What it was told of the last turn, with characters named as tests name them."""
        script, seats = self.script, self.script.game.names.seats
        events = (each for each in script.position.events if is_known(each, [self.seat]))
        told = "\n".join(filter(None, (describe(each, script.game.names) for each in events)))
        return re.sub(r"(red|blue)_\d+", lambda seat: script.name_of(seats.index(seat[0])), told)

    def has(self, slot):
        return sorted(item.kind for item in self.items if item.slot == slot)

    def notes(self, kind):
        return next(item.notes for item in self.items if item.kind == kind)

    def choices(self, after=""):
        """What it is offered now, or would be after these choices. Nothing is played."""
        trial, words = Script(self.script.position.copy()), after.split(", ") if after else []
        orders = {self.seat: words}
        while words or trial.position.seat != self.seat:
            trial.position.step(*trial._next_step(orders, trial._turn))
        return set(trial._choices(self.seat))

    def was_offered(self, decision):
        """Its choices at a decision of the last turn, or None if that did not come up."""
        return self.script.asked.get((self.seat, Decision[decision.upper()]))

    @property
    def was_refunded(self):
        return any(event.seat == self.seat for event in self.script.events(Happening.REFUND))
