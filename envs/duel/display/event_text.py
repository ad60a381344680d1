"""The duel's events as sentences."""

from collections.abc import Mapping, Sequence

from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.terms import (
    NO_CARD,
    SEATS,
    Decision,
    Ending,
    Happened,
    Line,
    Range,
    Spared,
    spelled,
)
from salle.envs.events import Event

_ASKED = {
    Decision.NONE: "with nothing to do",
    Decision.ATTACK: "as the attacker",
    Decision.DEFEND: "against an attack",
    Decision.ANSWER: "against a stop-hit",
    Decision.DISCARD: "when over Max Hand",
    Decision.INTUITION: "as defender, before the attack",
    Decision.DISENGAGE: "after playing Disengage",
    Decision.MISSILES: "in a missile round",
}
DECISIONS = {spelled(decision): _ASKED[decision] for decision in Decision}

_PLAIN = {
    Happened.RESHUFFLE: "The {amount} discards are shuffled into a new deck.",
    Happened.CUT: "{who} cuts {card}, for {amount}.",
    Happened.COIN: "{who} wins the toss of a coin.",
    Happened.INITIATIVE: "{who} has the initiative.",
    Happened.PASS_BEGINS: "-- Pass {amount} --",
    Happened.NEW_HAND: "{who} takes a new hand.",
    Happened.INTUITION: "{who} plays {card} and looks at {foe}'s hand.",
    Happened.SEEN: "{who} sees {card}.",
    Happened.DESPERATE_DEFENCE: "{who} defends desperately.",
    Happened.DEFENCE: "{who} defends with {card}.",
    Happened.REVEAL: "{who}'s card is {card}.",
    Happened.PARRY: "{who} parries.",
    Happened.DODGE: "{who} dodges.",
    Happened.DISARMED: "{who} is disarmed.",
    Happened.REARMED: "{who} recovers the weapon.",
    Happened.CONTEST: "Hilts lock, and {who} is stronger by {amount} to {detail}.",
    Happened.FOLLOW_UP: "{who} follows up with {card}, for {amount} more.",
    Happened.ARMOUR_CARD: "Against {who}'s armour of {amount}: {card}.",
    Happened.ARMOUR_HOLDS: "{who}'s armour holds.",
    Happened.RIP_OFF: "{who} rips off {card}.",
    Happened.FATIGUE: "{who} tires: Max Hand is {amount}.",
    Happened.RECOVER: "{who} recovers: Max Hand is {amount}.",
    Happened.DISENGAGE: "{who} plays {card}.",
    Happened.RE_ENGAGE: "{who} re-engages.",
    Happened.FLEE: "{who} flees.",
    Happened.SHOT_CARD: "{who}'s shot turns up {card}.",
    Happened.RELOAD: "{who} reloads.",
    Happened.CLOSE: "{who} closes in.",
    Happened.DRAW: "{who} draws {card}.",
    Happened.DISCARD: "{who} discards {card}.",
}
_SPARED = {
    Spared.BLOW_DISARMS: "a Disarm only goes for the weapon",
    Spared.GUARD_DISARMS: "a Disarm catches the blade, however high the blow",
    Spared.NO_FORCE: "the blow has no force",
}
_DRAWS = {Ending.BOTH_FELL: "Both have fallen: a draw.", Ending.CUT_OFF: "Time is up: a draw."}


def describe(
    event: Event,
    witnesses: Sequence[int],
    names: Sequence[str],
    abilities: Mapping[str, Ability],
    seats: Sequence[str] = SEATS,
) -> str:
    kind = Happened(event.kind)
    who = seats[event.seat]
    private = event.seat not in witnesses
    match kind:
        case Happened.DRAW | Happened.DISCARD if private:
            return _PLAIN[kind].format(who=who, card="a card")
        case Happened.SEEN | Happened.RIP_OFF if not witnesses:
            return _PLAIN[kind].format(who=who, card="a card")
        case Happened.GIFT:
            swap = f"{who} is handed {names[event.subject]} in place of {names[event.amount]}."
            return "" if private else swap
        case Happened.ATTACK | Happened.STOP_HIT:
            verb = "attacks" if kind == Happened.ATTACK else "announces a stop-hit"
            card = "a card" if private and not event.detail else names[event.subject]
            face = "up" if event.detail else "down"
            return f"{who} {verb} in the {spelled(Line(event.amount))} line: {card}, face {face}."
        case Happened.DEFENCE if event.subject == NO_CARD:
            return f"{who} has no defence."
        case Happened.HIT:
            return f"{who} hits in the {spelled(Line(event.subject))} line, for {event.amount}."
        case Happened.WOUND:
            damage = "brawling damage" if event.detail else "damage"
            return f"{who} takes {event.amount} {damage}, and has {event.subject} left."
        case Happened.ABILITY:
            name, ability = list(abilities.items())[event.subject]
            return f"{who} uses {name}: {', '.join(ability.do)}."
        case Happened.NO_WOUND:
            return f"{who} is not wounded: {_SPARED[Spared(event.subject)]}."
        case Happened.HEAL:
            return f"{who} heals {event.amount}, and has {event.subject} left."
        case Happened.RELOAD if event.amount > 0:
            return f"{who} loads, with {event.amount} more to go."
        case Happened.FALL:
            fate = spelled(Ending(event.subject))
            group = f"One of {who}'s fighters is {fate}, leaving {event.amount}."
            return group if event.amount else f"{who} is {fate}."
        case Happened.PASS_INITIATIVE:
            return f"{who} {'' if event.amount else 'has no attack and '}passes the initiative."
        case Happened.MISSILE_ROUND:
            return f"-- Missile round {event.amount}, {spelled(Range(event.subject))} range --"
        case Happened.SHOT:
            result = "hits" if event.amount >= event.detail else "misses"
            return f"{who} fires and {result}: {event.amount} against {event.detail}."
        case Happened.END:
            return _DRAWS.get(Ending(event.subject), f"{who} wins.")
    card = "no card" if event.subject == NO_CARD else names[event.subject]
    foe = seats[event.seat - 1]
    return _PLAIN[kind].format(who=who, foe=foe, card=card, **event._asdict())
