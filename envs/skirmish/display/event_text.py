"""Decisions and events in words."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from salle.envs.display.presenter import capital
from salle.envs.events import Event
from salle.envs.skirmish.config.building import Names
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    NONE,
    SIDES,
    UNARMED,
    USE,
    Decision,
    Ending,
    Fate,
    Happening,
    Move,
    Relief,
    Term,
    spelled,
)

DECISIONS = {
    spelled(decision): explanation
    for decision, explanation in {
        Decision.NOTHING: "when there is nothing to choose",
        Decision.VERB: "as the turn's action",
        Decision.DROP: "to drop for free",
        Decision.DESTINATION: "to go to",
        Decision.FURTHER: "to run on to",
        Decision.CHARGE_ATTACK: "to end a Charge",
        Decision.WEAPON: "to attack with",
        Decision.TARGET: "to attack",
        Decision.DISARM: "to take from the target",
        Decision.LANDING: "to throw to",
        Decision.OFF_HAND_WEAPON: "for an off-hand attack",
        Decision.OFF_HAND_TARGET: "to attack with the off hand",
        Decision.SHIELD: "to shield while guarding",
        Decision.BODY: "to finish off",
        Decision.ITEM: "to move or put on",
        Decision.PLACE: "for an item being moved",
        Decision.SWAP: "to pocket in exchange",
        Decision.SECOND_ITEM: "to move as well",
        Decision.SECOND_PLACE: "for the second item being moved",
        Decision.READY: "to draw along with an attack",
        Decision.CONCEAL: "to conceal",
        Decision.LOOT: "to steal",
        Decision.SOCIAL_ATTACK: "to make in that manner",
        Decision.AUDIENCE: "to address",
        Decision.PARRY: "to parry, having seen the declarations",
        Decision.LEAD: "to lead a grabber to",
        Decision.CHALLENGE: "against a guard in the way",
        Decision.CHALLENGE_WEAPON: "to use on a guard in the way",
        Decision.BLOCK: "by tearing a shirt",
        Decision.JETTISON: "to drop rather than sink",
        Decision.DRAW: "to draw for free, newly Alert",
        Decision.DRIVE: "to fall on",
    }.items()
}

_DEFEATS = {
    Fate.DEFEATED: "is defeated",
    Fate.KNOCKED_OUT: "is knocked out",
    Fate.DYING: "is struck down, and lies dying",
}
_RELIEFS = {
    Relief.NOTHING: "and regains nothing",
    Relief.DROWNING_INJURIES: "and recovers from drowning",
    Relief.BREATH: "and can hold its breath again",
    Relief.RUN: "and can run again",
}
_VICTORIES = {
    Ending.ALL_DEFEATED: "nobody stands against it",
    Ending.TARGET_DEFEATED: "its target is defeated",
    Ending.TARGET_DEAD: "its target is dead",
    Ending.ZONE_REACHED: "it has reached its goal",
    Ending.ITEM_CARRIED: "it has carried off its prize",
    Ending.HELD_OUT: "it has held out",
    Ending.ZONE_HELD: "it has held its zone",
    Ending.ALL_OBJECTIVES: "it has met all its objectives",
    Ending.TIE_BREAK: "time is up, and it is the less injured",
}
_GAITS = {
    Move.MOVE: "moves to",
    Move.RUN: "runs to",
    Move.CHARGE: "charges into",
    Move.SNEAK: "sneaks into",
}
SWAYS = {
    Move.FRIENDLY: "befriended",
    Move.SCARY: "cowed",
    Move.SEDUCTIVE: "seduced",
    Move.DECEPTIVE: "taken in",
}
_BLOCKED = {
    Move.BLOCK_INJURY: "an injury",
    Move.BLOCK_SEVER: "a Sever",
    Move.BLOCK_KO: "a KO",
    Move.BLOCK_KILL: "a Kill",
}


_TERMS = {
    Term.GROUP: "the group",
    Term.OFF_HAND: "off hand",
    Term.CROWD: "the size of the audience",
    Term.RANGE: "range",
    Term.KNOCKED: "knocked down",
    Term.WATER: "in water",
    Term.PARRIES: "parries in a row",
    Term.ABILITY: "abilities",
    Term.IMPRESSION: "the impression that it makes",
    Term.ACTION: "the action",
    Term.LIGHT_AND_RANGE: "light and range",
    Term.DEFENCE: "Defence",
    Term.SOCIAL_DEFENCE: "Social Defence",
    Term.ALERT: "Alert",
    Term.WARDS: "gear and traits against this",
    Term.FOUNDERING: "in water",
}


def by_role(names: Names) -> Names:
    """The same names, but with "Watchman 2" in place of "blue_3"."""
    copies, seen, titles = Counter(names.roles), Counter[str](), []
    for role in names.roles:
        seen[role] += 1
        titles.append(capital(role) + f" {seen[role]}" * (copies[role] > 1))
    if len(set(titles)) < len(titles):
        titles = [f"{title} ({seat})" for title, seat in zip(titles, names.seats, strict=True)]
    return replace(names, seats=tuple(titles))


def terms_in_words(terms: Sequence[Event], names: Names) -> str:
    """Such as "Bonus: sword +1, the group +2. Against: Defence 12."."""
    bonuses, defences = list[str](), list[str]()
    for _, _, term, amount, which in terms:
        own = names.attacks if term == Term.ATTACK else names.perks
        sign = "" if term in (Term.DEFENCE, Term.SOCIAL_DEFENCE) else "+"
        text = f"{_TERMS.get(Term(term)) or own[which]} {amount:{sign}}"
        (defences if term >= Term.DEFENCE else bonuses).append(text)
    return f"Bonus: {', '.join(bonuses) or 'none'}. Against: {', '.join(defences) or 0}."


def describe(event: Event, names: Names) -> str:
    _, seat, subject, amount, detail = event
    who = "" if seat == NONE else names.seats[seat]

    def zone(index: int = subject) -> str:
        return f"the {names.zones[index]}"

    def item() -> str:
        return f"the {names.kinds[subject]}"

    def roll(success: str, failure: str) -> str:
        result = success if subject + amount >= detail else failure
        return f"{subject}{amount:+} against {detail}: {result}."

    lines: dict[Happening, Callable[[], str]] = {
        Happening.TURN: lambda: f"-- Turn {amount} --",
        Happening.ATTACK: lambda: _attack(event, names),
        Happening.JOIN: lambda: f"{_count(amount, 'trooper joins', 'troopers join')} {who}.",
        Happening.ROLL: lambda: f"  {roll('a hit', 'a miss')}",
        Happening.INTERCEPT: lambda: (
            f"{who} steps between {names.seats[detail]} and {names.thing(subject)}."
        ),
        Happening.PARRIED: lambda: f"{who}'s {_action(subject)} is parried.",
        Happening.FIZZLE: lambda: f"{who}'s {_action(subject)} comes to nothing.",
        Happening.MOVE: lambda: f"{who} {_GAITS[Move(amount)]} {zone()}.",
        Happening.TOWED: lambda: f"{who} goes along to {zone()}.",
        Happening.STOPPED: lambda: f"{who} is stopped by {names.thing(detail)}.",
        Happening.CLIMB: lambda: f"{who} climbs, {roll('a success', 'a failure')}",
        Happening.SWIM: lambda: f"{who} swims, {roll('a success', 'a failure')}",
        Happening.JUMP: lambda: f"{who} jumps, {roll('a success', 'a failure')}",
        Happening.SMASH: lambda: _smash(event, names),
        Happening.STAND: lambda: f"{who} stands up.",
        Happening.GUARD: lambda: (
            f"{who} guards {'the zone' if subject == NONE else names.thing(subject)}."
        ),
        Happening.REFUND: lambda: f"{who}'s guard was not needed, so it may act again.",
        Happening.REST: lambda: _rest(event, names),
        Happening.FALL: lambda: f"{who} falls to {zone()}.",
        Happening.GLIDE: lambda: f"{who} glides down to {zone()}.",
        Happening.IMPACT: lambda: _impact(event, names),
        Happening.SINK: lambda: f"{who} sinks to {zone()}.",
        Happening.HOLD_BREATH: lambda: f"{who} holds its breath, {_breath_left(amount, detail)}.",
        Happening.DROWN: lambda: f"{who} cannot breathe.",
        Happening.HAZARD: lambda: f"{who} meets the {names.hazards[subject]}.",
        Happening.KNOCKED: lambda: f"{who} is knocked down.",
        Happening.DISMOUNTED: lambda: f"{who} comes off {item()}.",
        Happening.GRAB: lambda: f"{who} has hold of {names.seats[subject]}.",
        Happening.ESCAPE: lambda: f"{who} breaks free of {names.seats[subject]}.",
        Happening.RELEASE: lambda: f"{who} lets go of {names.seats[subject]}.",
        Happening.THROWN: lambda: f"{who} is thrown, and lands in {zone()}.",
        Happening.DISARMED: lambda: f"{who} loses {item()}, which lands in {zone(detail)}.",
        Happening.LOOSEN: lambda: _loosen(event, names),
        Happening.FASTEN: lambda: _fasten(event, names),
        Happening.EQUIP: lambda: _equip(event, names),
        Happening.DROP: lambda: f"{who} drops {item()}.",
        Happening.DRAW: lambda: f"{who} draws {item()}.",
        Happening.EXPEND: lambda: f"{who} has used up {item()}.",
        Happening.TORN_SHIRT: lambda: (
            f"{who} blocks {_BLOCKED[Move(detail)]}, and {item()} is torn."
        ),
        Happening.INJURY: lambda: (
            f"{who} takes {_count(amount, 'injury', 'injuries')} ({detail} of {subject})."
        ),
        Happening.SEVER: lambda: f"{who} loses {'a leg' if detail else 'an arm'}.",
        Happening.DEFEAT: lambda: f"{who} {_DEFEATS[Fate(detail)]}.",
        Happening.COUP_DE_GRACE: lambda: f"{who} kills {names.seats[subject]}.",
        Happening.ALERT: lambda: f"{who} is Alert now.",
        Happening.END: lambda: _ending(subject, Ending(detail)),
        Happening.STEALTH: lambda: f"{who} tries to {spelled(Move(subject))}.",
        Happening.STEALTH_ROLL: lambda: (
            f"{who} rolls for stealth, {roll('a success', 'a failure')}"
        ),
        Happening.SPOTTED: lambda: f"{who} spots {names.seats[subject]}, and tells those near.",
        Happening.EMERGE: lambda: f"{who} comes into the open.",
        Happening.CONCEAL: lambda: f"{who} conceals {item()}.",
        Happening.LOOKED_OVER: lambda: f"{who} must keep {item()} from {names.seats[detail]}.",
        Happening.UNCOVER: lambda: f"{who} turns out to have {item()}.",
        Happening.STEAL: lambda: _steal(event, names),
        Happening.RING: lambda: f"{who} sounds {names.thing(subject)}.",
        Happening.YELL: lambda: f"{who} yells.",
        Happening.DISTURBANCE: lambda: f"There is a noise in {zone()}, with a roll of {amount}.",
        Happening.HEARD: lambda: f"{who} hears a noise from {zone()}.",
        Happening.LAPSE: lambda: f"{who} is no longer Alert.",
        Happening.APPEAL: lambda: _appeal(event, names),
        Happening.SOCIAL_INJURY: lambda: (
            f"{who} takes {_count(amount, 'social injury', 'social injuries')} "
            f"({detail} of {subject})."
        ),
        Happening.SWAYED: lambda: (
            f"{who} is {SWAYS[Move(detail)]} by {names.seats[subject]}, and "
            f"{'changes sides' if amount else 'leaves the fight'}."
        ),
        Happening.WON_BACK: lambda: f"{who} comes to its senses, and is back with its own side.",
        Happening.CALMED: lambda: f"{who} is calmed by {names.seats[subject]}.",
        Happening.DISTRACTED: lambda: f"{who} has eyes only for {names.seats[subject]}.",
        Happening.SURPRISED: lambda: f"{who} drops its guard towards {names.seats[subject]}.",
        Happening.DUPED: lambda: f"{who} believes {names.seats[subject]}'s disguise.",
        Happening.UNMASKED: lambda: f"{who} sees through {names.seats[subject]}'s disguise.",
        Happening.ABILITY: lambda: _ability(event, names),
        Happening.HEAL: lambda: (
            f"{who} heals {_count(amount, 'injury', 'injuries')}, "
            f"{'and gets up again' if subject else f'and has {detail}'}."
        ),
        Happening.ENERGY: lambda: f"{who} has {amount} Energy.",
        Happening.WARD: lambda: f"{who} blocks {_count(amount, 'injury', 'injuries')}.",
        Happening.WORN_OFF: lambda: f"{who} is no longer {names.lasting[subject]}.",
        Happening.LIGHT: lambda: f"The light in {zone()} is now {amount:+}.",
        Happening.DOOR: lambda: f"{who} {'opens' if amount else 'shuts'} {names.thing(subject)}.",
        Happening.CAPPED: lambda: f"{who} is hit again, but only the worst hit of a turn counts.",
        Happening.TERM: lambda: "",  # these are told together, and only on request
        Happening.ARRIVE: lambda: f"{who} arrives in {zone()}.",
        Happening.HOLD: lambda: (
            f"{SIDES[detail].title()} has held {zone()} for {_count(amount, 'turn', 'turns')}."
            if amount
            else f"{SIDES[detail].title()} has lost its hold on {zone()}."
        ),
    }
    return lines[Happening(event.kind)]()


def _count(number: int, one: str, several: str) -> str:
    return f"{number} {one if number == 1 else several}"


def _action(verb: int) -> str:
    return "action" if verb == USE else spelled(Move(verb))


def _ability(event: Event, names: Names) -> str:
    _, seat, index, _, other = event
    name, sentence = list(names.abilities.items())[index]
    is_used, does = index < len(names.powers), sentence.partition(": ")[2].partition(".")[0]
    who = names.seats[seat]
    if other not in (NONE, seat):
        does = does.replace("the other", names.seats[other])
    does = re.sub(r"\byou (\w+)", lambda found: f"it {found[1]}s", does)
    on = f" on {names.seats[other]}" * (other != seat)
    return f"{who} uses {name}{on}: {does}." if is_used else f"{who}'s {name}: {does}."


def _attack(event: Event, names: Names) -> str:
    _, seat, target, attack, weapon = event
    deed = "attacks" if attack == BASIC_ATTACK else f"tries {names.attacks[attack]} on"
    means = "unarmed" if weapon == UNARMED else f"with the {names.kinds[weapon]}"
    return f"{names.seats[seat]} {deed} {names.thing(target)} {means}."


def _appeal(event: Event, names: Names) -> str:
    _, seat, target, attack, manner = event
    deed = f"{spelled(Move(manner))} {names.attacks[attack]}"
    return f"{names.seats[seat]} tries a {deed} on {names.seats[target]}."


def _steal(event: Event, names: Names) -> str:
    _, seat, item, turns, holder = event
    who, what = names.seats[seat], names.kinds[item]
    if turns == NONE:
        return f"{who} is caught stealing the {what}."
    whose = "the" if holder == NONE else f"{names.seats[holder]}'s"
    if turns:
        return (
            f"{who} stealthily loosens {whose} {what}, {_count(turns, 'turn', 'turns')} from off."
        )
    return f"{who} steals {whose} {what}."


def _rest(event: Event, names: Names) -> str:
    _, seat, relief, energy, _ = event
    return f"{names.seats[seat]} rests, {_RELIEFS.get(Relief(relief), f'and has {energy} Energy')}."


def _breath_left(energy: int, is_spent: int) -> str:
    return "for the last time" if is_spent else f"and has {energy} Energy"


def _fasten(event: Event, names: Names) -> str:
    _, seat, item, done, turns = event
    who, what = names.seats[seat], f"the {names.kinds[item]}"
    return (
        f"{who} puts on {what}." if done == turns else f"{who} works at {what} ({done} of {turns})."
    )


def _smash(event: Event, names: Names) -> str:
    _, _, barrier, damage, most = event
    result = "gives way" if damage == most else f"is damaged ({damage} of {most})"
    return f"T{names.thing(barrier)[1:]} {result}."


def _impact(event: Event, names: Names) -> str:
    _, victim, faller, height, _ = event
    whose = "a" if faller == victim else f"{names.seats[faller]}'s"
    return f"{names.seats[victim]} takes {whose} fall of {_count(height, 'zone', 'zones')}."


def _loosen(event: Event, names: Names) -> str:
    _, wearer, item, left, helper = event
    by = "" if helper == NONE else f" by {names.seats[helper]}"
    turns = _count(left, "turn", "turns")
    return f"{names.seats[wearer]}'s {names.kinds[item]} is loosened{by}, {turns} from off."


def _equip(event: Event, names: Names) -> str:
    _, seat, item, holder, place = event
    whose = "the" if holder in (NONE, seat) else f"{names.seats[holder]}'s"
    what = f"{whose} {names.kinds[item]}"
    deeds = {Move.TO_HAND: f"takes {what} in hand", Move.TO_POCKET: f"pockets {what}"}
    return f"{names.seats[seat]} {deeds.get(Move(place), f'takes off {what}')}."


def _ending(winner: int, ending: Ending) -> str:
    if winner != NONE:
        return f"{SIDES[winner].title()} wins: {_VICTORIES[ending]}."
    is_cut_off = ending == Ending.CUT_OFF
    return "A draw: time is up." if is_cut_off else "A draw: both sides win at once."
