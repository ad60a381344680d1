"""The skirmish for someone who has not read its rules, made from the rules in play."""

from collections.abc import Iterator, Sequence

from salle.envs.display.presenter import Topic, capital, counted
from salle.envs.skirmish.bitsets import has
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import MAX_ZONES, Keyword, Move


def guide(game: Skirmish, objectives: Sequence[str]) -> list[Topic]:
    abilities = ((capital(name), sentence) for name, sentence in game.names.abilities.items())
    aim = "The aim", " ".join(objectives)
    return [aim, *_basics(game), *_intrigue(game), *_extras(game), *abilities]


def _basics(game: Skirmish) -> Iterator[Topic]:
    rulings = game.rules[0].rulings
    yield (
        "A turn",
        "Give each of your characters one order. The other side does the same in secret, and then "
        "all are carried out together: parries first, then attacks, then moves.",
    )
    yield (
        "The map",
        "Characters stand in zones, and can walk along the lines between them. Close weapons reach "
        "only within a zone; Charge moves and strikes at once.",
    )
    cap = " Each suffers only the worst hit of a turn, so spread your attacks."
    yield (
        "Fighting",
        "An attack rolls a twenty-sided die plus bonuses against a defence, and the choices show "
        "the odds. A hit is an injury, and the dots beside a character are how many more it can "
        f"take.{cap * bool(rulings.damage_cap)} A character may tear its clothing or armour to "
        "block one injury.",
    )
    far = f" Nobody sees further than {counted(int(rulings.sight_range), 'zone')}."
    yield (
        "What you know",
        "You see what your standing characters see. Anyone out of sight is shown faded, where they "
        "were last seen." + far * bool(rulings.sight_range < MAX_ZONES),
    )


def _intrigue(game: Skirmish) -> Iterator[Topic]:
    rules = game.rules[0]
    rulings, banned = rules.rulings, int(rules.sides[0].banned_moves & rules.sides[1].banned_moves)
    yield (
        "Alert",
        "A character marked ! is Alert: it has seen a fight, a drawn weapon or a trespasser, or "
        f"has been told of one. That adds {rulings.alert_bonus} to its Social Defence, and lasts "
        f"{counted(int(rulings.alert_turns), 'turn')} after the last cause.",
    )
    if not all(banned >> move & 1 for move in (Move.HIDE, Move.SNEAK)):
        watched = (
            " Nobody can hide while watched from the same zone, or by a foe who is Alert to them."
        )
        yield (
            "Stealth",
            "Hide and Sneak roll against the Social Defence of the best foe who could see. Dark "
            "and distance help. A hidden character has a dashed outline, and a spotted one an eye. "
            "Foes are Unready towards whoever is hidden from them: they can be assassinated, and "
            "cannot strike back in that turn. Stealth ends with any action but Hide, Sneak, "
            "Conceal and Steal." + watched * (not rulings.hide_in_plain_sight),
        )
    if not all(banned >> move & 1 for move in range(Move.FRIENDLY, Move.DECEPTIVE + 1)):
        fate = "changes sides" if rulings.changes_sides else "leaves the fight"
        yield (
            "Talk",
            "A social attack rolls against Social Defence, reaches anyone in sight, and deals "
            f"injuries like any other. A foe whose last injury is social {fate}.",
        )


def _extras(game: Skirmish) -> Iterator[Topic]:
    rules, names = game.rules[0], game.names
    if any(has(sheet.keywords, Keyword.TROOPER) for sheet in rules.sheets[: len(names.seats)]):
        together = " Those who attack the same target roll once, with +1 for every two of them."
        yield (
            "Troopers",
            "They fall at one injury. Identical ones in a zone can be given one order."
            + together * bool(rules.rulings.group_attacks),
        )
    if names.barriers:
        opening = " Some doors open to one side, or to both." * bool(rules.doors)
        yield (
            "Doors and walls",
            f"Moving through a shut one attacks it. It gives way at its limit.{opening}",
        )
    if names.hazards:
        yield (
            "Hazards",
            f"These attack whoever sets them off, on either side: {', '.join(names.hazards)}.",
        )
    if rules.latecomers:
        yield "Reinforcements", "Some arrive later. The list of characters says when and where."
