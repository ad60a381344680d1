"""The duel for someone who has not read its rules, made from the rules in play."""

from collections.abc import Iterator
from dataclasses import replace

from salle.envs.display.presenter import Topic, capital, counted
from salle.envs.duel.config.schema import NOTHING
from salle.envs.duel.display.help_text import effect_in_words, effect_title, shot_in_words
from salle.envs.duel.game import Duel
from salle.envs.duel.terms import Desperation

_HOW_OFTEN = {
    Desperation.PER_PASS: "once in a pass",
    Desperation.PER_INITIATIVE: "once until you next attack",
}


def guide(game: Duel) -> list[Topic]:
    abilities = ((capital(name), each.in_words()) for name, each in game.abilities.items())
    return [*_opening(game), *_fencing(game), *_extras(game), *_effects(game), *abilities]


def _opening(game: Duel) -> Iterator[Topic]:
    rules = game.rules[0]
    yield (
        "The aim",
        "Bring the other fighter down to 0 hit points before the same befalls you. After "
        f"{counted(int(rules.max_passes), 'pass', 'passes')} the duel is a draw.",
    )
    if any(seat.members[0].missile_weapon != NOTHING for seat in game.parsed.seats):
        yield (
            "Missiles",
            "The duel starts at a distance. In each round both choose in secret to fire, reload or "
            f"close in. {shot_in_words(game)} A round takes the time of "
            f"{counted(int(rules.rulings.round_passes), 'pass', 'passes')}. Cards are dealt when "
            "the fighters meet.",
        )
    yield (
        "The cut",
        "Each turns up a card from the deck, and the higher has the initiative. Better intuition, "
        f"a longer weapon and a lighter one each add {rules.rulings.cut_bonus}.",
    )


def _fencing(game: Duel) -> Iterator[Topic]:
    rulings = game.rules[0].rulings
    yield (
        "Attacking",
        "Whoever has the initiative lays a card face down and calls its line: upper, middle or "
        "lower. Its value stays hidden.",
    )
    yield (
        "Defending",
        "Answer with a card. One in the same line and at least as high parries, and a higher one "
        "also takes the initiative. Otherwise the blow lands: for the difference if you were in "
        "line, and for its full value if not.",
    )
    if rulings.desperate_defence != Desperation.NEVER:
        yield (
            "Desperate defence",
            "Before you defend, you may throw your whole hand away for "
            f"{counted(int(rulings.desperate_draw), 'fresh card')}. You may do so "
            f"{_HOW_OFTEN[Desperation(rulings.desperate_defence)]}.",
        )
    yield (
        "Suits",
        "If the two cards share a suit, the defender draws a card. If not, the attacker does, and "
        f"a blow of {rulings.follow_up_rating} or more follows up: a card from the deck is added "
        "to its damage. Whoever is wounded in a pass draws nothing for it.",
    )
    yield (
        "New hands",
        "An attacker with no card to attack with, or a defender with no cards, draws a new hand.",
    )
    yield (
        "Fatigue",
        "Each card that you play fills your fatigue bar. When it is full, the most cards that you "
        "may hold (Max Hand) falls by one. Passing the initiative wins a point back.",
    )


def _extras(game: Duel) -> Iterator[Topic]:
    groups = [seat.members for seat in game.parsed.seats]
    members = [member for group in groups for member in group]
    disarms = any("disarm" in deed for each in game.abilities.values() for deed in each.do)
    if disarms or any(card.effect == "disarm" for card in game.cards):
        yield (
            "Being disarmed",
            "Without a weapon you lose the initiative, and can defend only with a Dodge. You get "
            "the weapon back when you next gain the initiative.",
        )
    if any(member.armour for member in members):
        yield (
            "Armour",
            "It stops a whole blow in a line that it covers, unless a card from the deck is higher "
            "than the armour. A follow-up gets two tries.",
        )
    if len({member.skill for member in members}) > 1:
        yield (
            "Skill",
            "The more skilled fighter adds the difference to every draw. One who is "
            f"{game.rules[0].rulings.face_up_gap} or more behind attacks face up.",
        )
    if any(len(group) > 1 for group in groups):
        yield (
            "Groups",
            "A group shares one hand, and fights one at a time. When the one in front falls, the "
            "next steps up unhurt. The group loses when its last falls.",
        )


def _effects(game: Duel) -> Iterator[Topic]:
    plain = (replace(card, abilities=(), suit="the card's suit") for card in game.cards)
    texts = {effect_title(card): effect_in_words(card, game.rules[0]) for card in plain}
    return ((title, text) for title, text in sorted(texts.items()) if text)
