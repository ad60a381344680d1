"""The cards, effects and optional moves of a duel, each with a way to weaken or strengthen it."""

from collections.abc import Iterator, Sequence
from typing import Any

from salle.envs.duel.config.deck import CardRow
from salle.envs.duel.config.loading import ban_subjects
from salle.envs.duel.game import Duel
from salle.envs.duel.terms import FIRST_CARD, SEATS, Decision, Move, spelled
from salle.envs.ladders import Ladder, ability_ladders, ladder, setting, together
from salle.envs.playbook import RuleOption

_PLAYING = tuple(int(each) for each in Decision if each not in (Decision.NONE, Decision.DISCARD))
_DEEDS = {
    Move.DESPERATE_DEFENCE: "defend desperately",
    Move.PASS_INITIATIVE: "pass the initiative",
}
_CORE = (Move.FIRE, Move.RELOAD, Move.CLOSE)
# One card in 52 is out of proportion at this worth. Copies may be worth more, but not pro rata.
_CARD_BAR, _USUAL_DECK, _PER_COPY, _HIGHEST_BAR = 0.065, 52, 0.65, 0.3


def options_of(game: Duel) -> Iterator[RuleOption]:
    deck = game.deck
    size = sum(card.count for card in deck)
    for subject, actions in ban_subjects(deck).items():
        without = {
            side: {f"{SEATS[side]}.banned": [*seat.banned, subject]}
            for side, seat in enumerate(game.parsed.seats)
            if not game.rules[0].banned[side, actions].all()
        }
        if not (actions and without):
            continue
        common: dict[str, Any] = {
            "subject": subject,
            "without": without,
            "actions": actions,
            "decisions": _PLAYING,
        }
        if actions[0] < FIRST_CARD:
            yield _move(game, Move(actions[0]), common)
            continue
        cards = [deck[action - FIRST_CARD] for action in actions]
        is_card = subject == cards[0].title
        copies = sum(card.count for card in cards)
        strongest = max(cards, key=lambda card: (card.amount, card.value, card.count))
        yield RuleOption(
            kind="card" if is_card else "effect",
            deed=f"play {subject}" if is_card else f"play any {subject} card",
            bar=min(_HIGHEST_BAR, _CARD_BAR * (copies * _USUAL_DECK / size) ** _PER_COPY),
            is_core=2 * copies >= size,
            is_step=not is_card,
            part_of=cards[0].effect if is_card else "",
            definition=[card.as_table() for card in cards] if is_card else None,
            is_thing=True,
            weaken=list(_weaker(strongest, deck)),
            strengthen=list(_stronger(cards[0], deck)),
            **common,
        )
    yield from (each for name in game.abilities if (each := _ability(game, name)).without)


def _ability(game: Duel, name: str) -> RuleOption:
    ability, rules = game.abilities[name], game.rules[0]
    bit = 1 << list(game.abilities).index(name)
    on_cards = [
        card for card, own in zip(game.deck, rules.abilities_of_card, strict=False) if own & bit
    ]
    without = {
        side: {f"{SEATS[side]}.banned": [*seat.banned, name]}
        for side, seat in enumerate(game.parsed.seats)
        if name not in seat.banned
        and (on_cards or any(name in game.abilities_of(member) for member in seat.members))
    }
    is_named = name in game.parsed.abilities
    path = ("abilities", name) if is_named else ("cards", on_cards[0].title)
    return RuleOption(
        kind="ability",
        subject=name,
        deed=f"use {name}",
        without=without,
        definition=ability.model_dump(by_alias=True, exclude_defaults=True),
        is_thing=True,
        weaken=list(ability_ladders(ability, path, -1)),
        strengthen=list(ability_ladders(ability, path, 1)),
    )


def _move(game: Duel, move: Move, common: dict[str, Any]) -> RuleOption:
    rulings, name = game.parsed.rulings, spelled(move)
    weaken: list[Ladder] = []
    strengthen: list[Ladder] = []
    definition: list[float] | None = None
    if move == Move.DESPERATE_DEFENCE:
        draw, definition = rulings.desperate_draw, [rulings.desperate_draw]
        weaken = [
            ladder("rulings", "desperate_draw", now=draw, end=1),
            [[setting("rulings", "desperate_defence", to="per_initiative")]],
        ]
        strengthen = [ladder("rulings", "desperate_draw", now=draw, end=draw + 4)]
    elif move == Move.FLEE:
        reward, definition = rulings.flee_reward, [rulings.flee_reward]
        weaken = [ladder("rulings", "flee_reward", now=float(reward), end=-1.0)]
        strengthen = [ladder("rulings", "flee_reward", now=float(reward), end=max(reward, -0.2))]
    return RuleOption(
        kind="move",
        deed=_DEEDS.get(move, name),
        is_core=move in _CORE,
        is_habit=True,
        is_step=True,
        definition=definition,
        weaken=weaken,
        strengthen=strengthen,
        **common,
    )


def _weaker(card: CardRow, deck: Sequence[CardRow]) -> Iterator[Ladder]:
    path, values = ("cards", card.title), sorted(each.value for each in deck)
    value = ladder(*path, "value", now=card.value, end=min(card.value, values[len(values) // 2]))
    amount = ladder(*path, "amount", now=card.amount, end=min(card.amount, 1))
    yield from (value, amount, ladder(*path, "count", now=card.count, end=1))
    if value and amount:
        yield together([value, amount])
    if card.own_ability:
        yield from ability_ladders(card.own_ability, path, -1)


def _stronger(card: CardRow, deck: Sequence[CardRow]) -> Iterator[Ladder]:
    path = "cards", card.title
    if card.line != "none":
        yield ladder(*path, "value", now=card.value, end=max(each.value for each in deck) + 2)
    if card.own_ability:
        yield from ability_ladders(card.own_ability, path, 1)
