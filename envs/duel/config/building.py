"""From validated settings to the record that the engine reads."""

import numpy as np

from salle.envs.duel.config import schema as files
from salle.envs.duel.config.abilities_in_play import AbilitiesInPlay
from salle.envs.duel.config.deck import EFFECTS, LINES, CardRow
from salle.envs.duel.config.loading import ban_subjects
from salle.envs.duel.engine.piles import add
from salle.envs.duel.state import Rules, Sheet
from salle.envs.duel.terms import MAX_MEMBERS, Desperation, Range
from salle.envs.records import Array, zeros

_AVERAGED = ("new_draw", "fatigue", "skill", "strength", "dexterity", "intuition", "missile_skill")


def build_rules(
    settings: files.DuelSchema, deck: list[CardRow], abilities: AbilitiesInPlay
) -> Array:
    records = zeros(Rules)
    rules: Rules = records[0]
    _set_rulings(rules, settings)
    rules.kinds = len(deck)
    for kind, card in enumerate(deck):
        suit = settings.suits.index(card.suit)
        record = rules.cards[kind]
        record.suit, record.line, record.value = suit, LINES[card.line], card.value
        record.effect, record.amount = EFFECTS[card.effect], card.amount
        rules.copies[kind] = card.count
        for _ in range(card.count):
            add(rules.deck, kind)
    names = [card.title for card in deck]
    subjects = ban_subjects(deck)
    for index, seat in enumerate(settings.seats):
        for fallen, member in enumerate(seat.members):
            _pool(rules.sheets[index * MAX_MEMBERS + fallen], seat.members[fallen:], settings)
            if missile := settings.missile_weapons.get(member.missile_weapon):
                gear = rules.gear[index * MAX_MEMBERS + fallen]
                gear.missile_damage, gear.reload = missile.damage, missile.reload
        for subject in seat.banned:
            rules.banned[index, np.array(subjects.get(subject, []), int)] = True
        for name in seat.starts_with:
            add(rules.gifts[index], names.index(name))
    abilities.write(rules, settings)
    rules.tracks_usage = rules.ability_count > 0 or records["gear"]["reload"].max() > 1
    return records


def _set_rulings(rules: Rules, settings: files.DuelSchema) -> None:
    rulings = settings.rulings.model_dump()
    missiles = settings.missiles.model_dump()
    rules.max_passes = settings.max_passes
    rules.flee_reward = rulings.pop("flee_reward")
    rules.free_flight = rulings.pop("flight") == "any"
    rulings["desperate_defence"] = Desperation[rulings["desperate_defence"].upper()]
    for band in (Range.SHORT, Range.MEDIUM, Range.LONG):
        rules.difficulty[band] = missiles.pop(band.name.lower())
    for name, value in (rulings | missiles).items():
        setattr(rules.rulings, name, value)


def _pool(sheet: Sheet, members: list[files.Member], settings: files.DuelSchema) -> None:
    """Several fighters as one: hands summed, the rest averaged, and the front member's gear."""
    front = members[0]
    sheet.members = len(members)
    sheet.hit_points = front.hit_points
    sheet.reserve = sum(member.hit_points for member in members[1:])
    sheet.max_hand = sum(member.max_hand for member in members)
    for name in _AVERAGED:
        setattr(sheet, name, sum(getattr(member, name) for member in members) // len(members))

    weapon = settings.weapons[front.weapon]
    sheet.reach, sheet.weight, sheet.brawling = weapon.reach, weapon.weight, weapon.brawling
    if front.missile_weapon != files.NOTHING:
        sheet.has_missile = True
        sheet.handiness = settings.missile_weapons[front.missile_weapon].handiness

    pieces = [settings.armours[name] for name in front.armour]
    sheet.fatigue = max(1, int(sheet.fatigue) - sum(piece.fatigue for piece in pieces))
    for line in ("lower", "middle", "upper"):
        proved = [getattr(piece, line) for piece in pieces if piece.proved]
        setattr(sheet.armour, line, max((getattr(piece, line) for piece in pieces), default=0))
        setattr(sheet.proved, line, max(proved, default=0))
