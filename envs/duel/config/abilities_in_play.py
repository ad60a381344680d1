"""Which abilities a duel uses, checked against its cards, and written into the rules record."""

from collections.abc import Sequence
from typing import Any

from salle.envs.abilities.phrases import Phrase
from salle.envs.abilities.schema import MAX_ABILITIES
from salle.envs.duel.config.abilities import (
    CHECKS,
    DEEDS,
    MOST_ON_A_CARD,
    MOST_ON_A_FIGHTER,
    TRIGGERS,
    Ability,
    triggers_for_card,
)
from salle.envs.duel.config.deck import EFFECTS, LINES, CardRow, PlacedCard
from salle.envs.duel.config.schema import NOTHING, DuelSchema, Member
from salle.envs.duel.terms import MAX_MEMBERS, SEATS, Move, spelled
from salle.envs.errors import InputError, suggest
from salle.envs.files.layers import Layer, blame
from salle.envs.files.text import plain
from salle.envs.files.validation import find_name


def inline_name(card: CardRow) -> str:
    return f"{card.title}'s ability"


class AbilitiesInPlay:
    """They are numbered in the order of [abilities], and then of the cards that have their own."""

    def __init__(self, layers: list[Layer], settings: DuelSchema, deck: Sequence[PlacedCard]):
        self._layers, self._settings = layers, settings
        self._cards = [card for _, card in deck]
        self.known: dict[str, Ability] = dict(settings.abilities)
        self._places = {name: blame(layers, f"abilities.{name}") for name in self.known}
        for where, card in deck:
            if card.own_ability:
                name = inline_name(card)
                self.known[name], self._places[name] = card.own_ability, where
        self._refuse_taken_names()
        for table in ("weapons", "missile_weapons", "armours"):
            for name, entry in getattr(settings, table).items():
                self._found(blame(layers, f"{table}.{name}.abilities"), entry.abilities)
        self.of_cards = [self._of_card(where, card) for where, card in deck]
        self._subjects = {
            (name, phrase): self._cards_named(name, phrase)
            for name, ability in self.known.items()
            for phrase in ability.conditions
            if phrase.name
        }

    def of_member(self, member: Member) -> list[str]:
        """Its own and its equipment's. The member's names have been checked."""
        settings = self._settings
        gear = [settings.weapons[member.weapon], *(settings.armours[a] for a in member.armour)]
        missiles = [] if member.missile_weapon == NOTHING else [member.missile_weapon]
        listed = [
            each.abilities for each in (*gear, *(settings.missile_weapons[m] for m in missiles))
        ]
        names = self._found("", [*member.abilities, *(name for each in listed for name in each)])
        if len(names) > MOST_ON_A_FIGHTER:
            where = blame(self._layers, *(f"{each}.abilities" for each in (*SEATS, "fighter")))
            raise InputError(
                f"{where}: with its equipment's, a fighter has {len(names)} abilities, and the "
                f"most is {MOST_ON_A_FIGHTER}."
            )
        return names

    def names(self, settings: DuelSchema) -> list[str]:
        """Of those that some card or fighter has."""
        members = (member for seat in settings.seats for member in seat.members)
        used = {name for each in (*self.of_cards, *map(self.of_member, members)) for name in each}
        if len(used) > MAX_ABILITIES:
            raise InputError(
                f"{blame(self._layers, 'abilities', 'cards', 'deck')}: there are {len(used)} "
                f"abilities in play, and the most is {MAX_ABILITIES}. Cards can share a named one."
            )
        return [name for name in self.known if name in used]

    def write(self, rules: Any, settings: DuelSchema) -> None:
        names = self.names(settings)

        def bits(some: Sequence[str]) -> int:
            return sum(1 << index for index, name in enumerate(names) if name in some)

        rules["ability_count"] = len(names)
        for index, (record, name) in enumerate(zip(rules["abilities"], names, strict=False)):
            ability = self.known[name]
            rules["triggered_by"][TRIGGERS[ability.when]] |= 1 << index
            record["trigger"], record["uses"] = TRIGGERS[ability.when], ability.uses or 0
            record["condition_count"] = len(ability.conditions)
            for condition, phrase in zip(record["conditions"], ability.conditions, strict=False):
                condition["check"], condition["amount"] = CHECKS[phrase.form], phrase.amount
                condition["negated"] = phrase.is_negated
                condition["cards"][self._subjects.get((name, phrase), [])] = True
            record["effect_count"] = len(ability.effects)
            for effect, phrase in zip(record["effects"], ability.effects, strict=False):
                effect["deed"], effect["amount"] = DEEDS[phrase.form], phrase.amount
                record["totals"][DEEDS[phrase.form]] += phrase.amount if phrase.has_amount else 1
        rules["abilities_of_card"][: len(self.of_cards)] = list(map(bits, self.of_cards))
        for index, seat in enumerate(settings.seats):
            rules["banned_abilities"][index] = bits(seat.banned)
            for fallen, member in enumerate(seat.members):
                rules["gear"][index * MAX_MEMBERS + fallen]["abilities"] = bits(
                    self.of_member(member)
                )

    def _found(self, where: str, names: Sequence[str]) -> list[str]:
        known = list(self._settings.abilities)
        return list(dict.fromkeys(find_name(where, "ability", name, known) for name in names))

    def _refuse_taken_names(self) -> None:
        """A ban or a study would not know which was meant."""
        taken = {*map(plain, [*map(spelled, Move), *EFFECTS, *(c.title for c in self._cards)])}
        for name in self.known:
            if plain(name) in taken:
                raise InputError(
                    f"{self._places[name]}: a card, a printed effect, a move or another ability "
                    f"is called '{name}'. Choose another name."
                )
            taken.add(plain(name))

    def _of_card(self, where: str, card: CardRow) -> list[str]:
        names = self._found(f"{where}: abilities", card.abilities)
        names += [inline_name(card)] if card.own_ability else []
        if len(names) > MOST_ON_A_CARD:
            raise InputError(f"{where}: abilities: a card has at most {MOST_ON_A_CARD}.")
        allowed = triggers_for_card(card.effect, card.line != "none")
        for name in names:
            if (when := self.known[name].when) not in allowed:
                raise InputError(
                    f"{where}: when: '{when}' can never fire on {card.title}. Allowed there: "
                    f"{', '.join(allowed)}."
                )
        return names

    def _cards_named(self, ability: str, phrase: Phrase) -> list[int]:
        """By name, printed effect, suit or line."""
        words = [[card.title, card.effect, card.suit, card.line] for card in self._cards]
        kinds = [kind for kind, own in enumerate(words) if plain(phrase.name) in map(plain, own)]
        general = [word for word in (*EFFECTS, *self._settings.suits, *LINES) if word != NOTHING]
        if plain(phrase.name) == NOTHING or not (
            kinds or plain(phrase.name) in map(plain, general)
        ):
            raise InputError(
                f"{self._places[ability]}: if: '{phrase.name}' is no card, effect, suit or line. "
                + suggest(phrase.name, [*general, *(card.title for card in self._cards)])
            )
        return kinds
