"""From the layers of a rules file to settings that are known to be playable."""

import warnings
from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from salle.envs.abilities.schema import with_amounts
from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.config.abilities_in_play import AbilitiesInPlay
from salle.envs.duel.config.deck import EFFECTS, CardRow, change_cards, tidy_deck
from salle.envs.duel.config.deck_files import FILE_KEYS, read_deck
from salle.envs.duel.config.schema import NOTHING, DuelSchema, Member, Seat
from salle.envs.duel.terms import FIRST_CARD, MAX_CARDS, MAX_MEMBERS, SEATS, Move, spelled
from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.layers import FORMAT, Layer, blame, merge
from salle.envs.files.text import plain
from salle.envs.files.validation import find_name, validate

_READ_ELSEWHERE = ("format", "extends", "deck", *FILE_KEYS, "cards", "goals")
_OPTIONAL_MOVES = [move for move in Move if move not in (Move.WAIT, Move.TAKE_THE_HIT)]


class Loaded(NamedTuple):
    in_full: dict[str, Any]  # the same rules as one file
    settings: DuelSchema  # with every name spelt as where it is defined
    deck: list[CardRow]
    abilities: AbilitiesInPlay


def load(layers: list[Layer]) -> Loaded:
    data: dict[str, Any] = {}
    deck = []
    for depth, layer in enumerate(layers):
        own = {key: value for key, value in layer.data.items() if key not in _READ_ELSEWHERE}
        if layer.label != "--set":
            own.setdefault("description", "")
        data = with_amounts(merge(data, own), Ability, layer.label)
        settings = validate(DuelSchema, data, layer.label, also=_READ_ELSEWHERE)
        if len({plain(suit) for suit in settings.suits}) < len(settings.suits):
            raise InputError(f"{layer.label}: suits: each suit needs a name of its own.")
        if "deck" in layer.data:
            deck = read_deck(layers, depth, settings.suits)
        elif lost := {card.suit for _, card in deck} - set(settings.suits):
            raise InputError(
                f"{layer.label}: suits: the deck still has cards in {' and '.join(sorted(lost))}. "
                "Give a deck to go with the new suits."
            )
        deck = tidy_deck(deck, settings.suits)
        if "cards" in layer.data:
            deck = tidy_deck(change_cards(deck, layer), settings.suits)
    cards = [card for _, card in deck if card.count]
    abilities = AbilitiesInPlay(layers, settings, [each for each in deck if each.card.count])
    resolve = partial(_resolve_seat, layers, settings, cards, list(abilities.known))
    builds = {name: resolve(each, f"builds.{name}") for name, each in settings.builds.items()}
    seats = {name: resolve(each, name) for name, each in zip(SEATS, settings.seats, strict=True)}
    settings = settings.model_copy(update={**seats, "builds": builds})
    _check_playable(layers, settings, cards)
    _warn_of_misspelt_items(layers, settings)
    _warn_of_overridden_keys(layers, data)
    in_full = {"format": FORMAT, "extends": "duel", **data}
    return Loaded(
        in_full | {"deck": [card.as_table() for card in cards]}, settings, cards, abilities
    )


def ban_subjects(deck: list[CardRow]) -> dict[str, list[int]]:
    """Everything that can be banned, with the actions that it stands for."""
    subjects = {spelled(move): [int(move)] for move in _OPTIONAL_MOVES}
    subjects |= {effect: [] for effect in EFFECTS if effect != "none"}
    for kind, card in enumerate(deck):
        if card.effect != "none":
            subjects[card.effect].append(FIRST_CARD + kind)
    for kind, card in enumerate(deck):
        subjects.setdefault(card.title, []).append(FIRST_CARD + kind)
    return subjects


def _resolve_seat(
    layers: list[Layer],
    settings: DuelSchema,
    deck: list[CardRow],
    abilities: list[str],
    seat: Seat,
    name: str,
) -> Seat:
    if build := getattr(seat, "build", None):
        find_name(blame(layers, f"{name}.build"), "build", build, list(settings.builds))

    def resolve(member: Member, key: str, what: str, known: list[str], table: str = name) -> Any:
        where = blame(layers, f"{table}.{key}", f"{name}.{key}", f"fighter.{key}")
        given = getattr(member, key)
        if isinstance(given, str):
            return find_name(where, what, given, known)
        return [find_name(where, what, each, known) for each in given]

    def equipment(member: Member, table: str) -> dict[str, Any]:
        missiles = [*settings.missile_weapons, NOTHING]
        armour = resolve(member, "armour", "armour", [*settings.armours, NOTHING], table)
        return {
            "weapon": resolve(member, "weapon", "weapon", [*settings.weapons], table),
            "missile_weapon": resolve(member, "missile_weapon", "missile weapon", missiles, table),
            "abilities": resolve(member, "abilities", "ability", [*settings.abilities], table),
            "armour": [piece for piece in dict.fromkeys(armour) if piece != NOTHING],
        }

    resolved = equipment(seat, name) | {
        "banned": resolve(
            seat, "banned", "card, effect or move", [*ban_subjects(deck), *abilities]
        ),
        "starts_with": resolve(seat, "starts_with", "card", [card.title for card in deck]),
        "allies": {
            ally: member.model_copy(update=equipment(member, f"{name}.allies.{ally}"))
            for ally, member in seat.allies.items()
        },
    }
    return seat.model_copy(update=resolved)


def _check_playable(layers: list[Layer], settings: DuelSchema, deck: list[CardRow]) -> None:
    def refuse(problem: str, *keys: str) -> InputError:
        tables = ("", "fighter.", "player_0.", "player_1.")
        return InputError(f"{blame(layers, *(t + key for key in keys for t in tables))}: {problem}")

    size = sum(card.count for card in deck)
    if size > MAX_CARDS:
        raise refuse(f"the deck has {size} cards, and the most is {MAX_CARDS}.", "cards", "deck")
    if all(card.line == "none" for card in deck):
        raise refuse("no attack cards. Some card needs a line.", "cards", "deck")
    hands = [sum(member.max_hand for member in seat.members) for seat in settings.seats]
    if max(len(seat.members) for seat in settings.seats) > MAX_MEMBERS:
        raise refuse(f"a seat has room for {MAX_MEMBERS} fighters.", "allies", "count")
    if sum(hands) > size:
        problem = f"hands of {hands[0]} and {hands[1]} cards do not fit a deck of {size}."
        raise refuse(problem, "max_hand", "count", "allies", "cards", "deck")
    new_draw = max(member.new_draw for seat in settings.seats for member in seat.members)
    if new_draw > size:
        raise refuse(f"a new hand of {new_draw} does not fit a deck of {size}.", "new_draw", "deck")
    if any(len(seat.starts_with) > hand for seat, hand in zip(settings.seats, hands, strict=True)):
        raise refuse("more cards than the hand can hold.", "starts_with")
    promised = Counter(settings.player_0.starts_with + settings.player_1.starts_with)
    for card in deck:
        if promised[card.title] > card.count:
            problem = f"needs {promised[card.title]} of '{card.title}'; the deck has {card.count}."
            raise refuse(problem, "starts_with")


def _warn_of_misspelt_items(layers: list[Layer], settings: DuelSchema) -> None:
    """A misspelt name makes a new item that nobody uses, where an old one was to be changed."""
    seats = (*settings.seats, *settings.builds.values())
    members = [member for seat in seats for member in seat.members]
    used = {name for m in members for name in (m.weapon, m.missile_weapon, *m.armour)}
    for table in ("weapons", "missile_weapons", "armours"):
        built_in = layers[0].data[table]
        for name in getattr(settings, table).keys() - built_in.keys() - used:
            is_for_sale = getattr(settings, table)[name].cost is not None
            if not is_for_sale and (guess := nearest(name, built_in, cutoff=0.75)):
                where = blame(layers, f"{table}.{name}")
                message = f"{where}: is new, and nobody uses it. Did you mean '{guess}'?"
                warnings.warn(message, RulesWarning, stacklevel=2)


def _warn_of_overridden_keys(layers: list[Layer], data: dict[str, Any]) -> None:
    """A change to [fighter] is meant for both seats, but does not reach one with its own value."""
    for depth, layer in enumerate(layers[1:], 1):
        for key, value in layer.data.get("fighter", {}).items():
            own = [seat for seat in SEATS if key in data[seat] and key != "allies"]
            on_purpose = any(key in above.data.get(s, {}) for above in layers[depth:] for s in own)
            in_vain = len(own) == len(SEATS) and value != layers[0].data["fighter"].get(key)
            if in_vain or (own and not on_purpose):
                message = f"{layer.label}: fighter.{key}: is overridden by "
                message += " and ".join(f"{seat}.{key}" for seat in own)
                warnings.warn(f"{message}.", RulesWarning, stacklevel=2)
