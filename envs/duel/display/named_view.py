"""A view in names and plain numbers, for people and for strategies written in Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.observation.view import SeatView, View
from salle.envs.duel.state import Rules
from salle.envs.duel.terms import MAX_MEMBERS, NO_CARD, SEATS, Decision, Line, Range, spelled
from salle.envs.records import Mask, Shorts


@dataclass(frozen=True)
class Card:
    name: str
    action: int  # plays or discards it
    suit: str
    line: str | None
    value: int
    effect: str | None
    amount: int
    abilities: tuple[str, ...] = ()  # each as a sentence

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Fighter:
    name: str
    hit_points: int  # left to the member in front
    full_hit_points: int
    members: int
    hand_size: int
    max_hand: int
    played: tuple[Card, ...]  # the fatigue pile
    fatigue: int  # the size at which that pile costs a point of Max Hand
    skill: int
    has_initiative: bool
    disarmed: bool
    loaded: bool
    called_line: str | None  # of an attack or stop-hit on the table
    table: Card | None  # that card, if it can be seen
    abilities: tuple[str, ...] = ()  # the names of its own and its equipment's, with uses left
    last_card: Card | None = None  # the one that it played last, in a duel with abilities

    @property
    def conditions(self) -> list[str]:
        flags = {
            "attacking": self.has_initiative,
            "disarmed": self.disarmed,
            "loaded": self.loaded,
            f"{self.members} standing": self.members > 1,
        }
        return [name for name, holds in flags.items() if holds]

    def __str__(self) -> str:
        figures = [
            f"{self.hit_points}/{self.full_hit_points} hit points",
            f"{self.hand_size}/{self.max_hand} cards",
            f"fatigue {len(self.played)}/{self.fatigue}",
        ]
        if self.called_line:
            figures.append(f"calls {self.called_line} ({self.table or 'face down'})")
        figures += [f"has {name}" for name in self.abilities]
        return f"{self.name}: {', '.join(figures + self.conditions)}"


@dataclass(frozen=True)
class DuelView:
    me: Fighter
    foe: Fighter
    decision: str | None  # what is being asked of this seat
    actions: dict[str, int]  # the legal ones, by name
    hand: tuple[Card, ...]
    known: tuple[Card, ...]  # surely with the foe
    exposed: tuple[Card, ...]  # mine, and the foe is sure of it
    discards: tuple[Card, ...]  # those that this seat can be sure of
    unseen: tuple[Card, ...]
    deck_size: int
    passes: int
    passes_left: int
    distance: str
    over: bool

    @property
    def heading(self) -> str:
        if self.over:
            return "The duel is over"
        when = f"Pass {self.passes + 1}" if self.distance == "melee" else f"{self.distance} range"
        return f"{when.capitalize()}, {self.deck_size} cards in the deck"

    def __str__(self) -> str:
        lines = [self.heading, f"  {self.foe}", f"  {self.me}"]
        if self.known:
            lines.append(f"  {self.foe.name} surely has: {', '.join(map(str, self.known))}")
        if self.hand:
            lines.append(f"  {self.me.name} holds: {', '.join(map(str, self.hand))}")
        if self.decision:
            choices = ", ".join(f"[{action}] {name}" for name, action in self.actions.items())
            lines.append(f"  Choose ({self.decision}): {choices}")
        return "\n".join(lines)


def readable(
    view: View,
    rules: Rules,
    mask: Mask,
    cards: Sequence[Card],
    action_names: Sequence[str],
    abilities: Mapping[str, Ability],
) -> DuelView:
    def listed(counts: Shorts) -> tuple[Card, ...]:
        kinds = counts.nonzero()[0].tolist()
        return tuple(cards[kind] for kind in kinds for _ in range(counts[kind]))

    def fighter(seat: int, seen: SeatView, played: Shorts) -> Fighter:
        status, usage = seen.status, view.usages[int(seat != facts.seat)]
        owned = int(rules.gear[seat * MAX_MEMBERS + status.fallen].abilities)
        owned &= ~int(rules.banned_abilities[seat])
        usable = (
            name
            for index, (name, ability) in enumerate(abilities.items())
            if owned >> index & 1 and ability.uses != usage.spent[index]
        )
        return Fighter(
            name=SEATS[seat],
            hit_points=int(seen.hit_points_left),
            full_hit_points=int(seen.sheet.hit_points),
            members=int(seen.sheet.members),
            hand_size=int(seen.hand_size),
            max_hand=int(seen.max_hand),
            played=listed(played),
            fatigue=int(seen.sheet.fatigue),
            skill=int(seen.sheet.skill),
            has_initiative=bool(status.has_initiative),
            disarmed=bool(status.disarmed),
            loaded=bool(status.loaded and facts.board.distance),
            called_line=spelled(Line(status.called_line)) if status.called_line else None,
            table=None if seen.table == NO_CARD else cards[seen.table],
            abilities=tuple(usable),
            last_card=cards[usage.last_card - 1] if usage.last_card else None,
        )

    facts = view.facts
    # As `surely_discarded` counts them, but all at once: field by field, it takes milliseconds.
    elsewhere = view.hand + view.known + view.my_played + view.foe_played
    discards = rules.copies - view.unseen - elsewhere
    for kind in (facts.me.table, facts.foe.table):
        discards[kind] -= kind != NO_CARD
    return DuelView(
        me=fighter(facts.seat, facts.me, view.my_played),
        foe=fighter(1 - facts.seat, facts.foe, view.foe_played),
        decision=spelled(Decision(facts.decision)) if facts.decision else None,
        actions={name: action for action, name in enumerate(action_names) if mask[action]},
        hand=listed(view.hand),
        known=listed(view.known),
        exposed=listed(view.exposed),
        discards=listed(discards),
        unseen=listed(view.unseen),
        deck_size=int(facts.deck_size),
        passes=int(facts.board.passes),
        passes_left=int(facts.passes_left),
        distance=spelled(Range(facts.board.distance)),
        over=bool(facts.over),
    )
