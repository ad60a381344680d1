"""The duel's table as plain data, and that data in words."""

from collections import Counter
from collections.abc import Sequence

from salle.envs.display.presenter import EVERYTHING, Json, capital, counted
from salle.envs.duel.config.schema import NOTHING, Member
from salle.envs.duel.display.guide import guide
from salle.envs.duel.display.help_text import effect_in_words, effect_title
from salle.envs.duel.display.named_view import Card, DuelView, Fighter
from salle.envs.duel.display.narration import last_exchange
from salle.envs.duel.game import Duel
from salle.envs.duel.terms import FIRST_CARD, Stage
from salle.envs.position import Position


def kind_of(card: Card) -> int:
    return card.action - FIRST_CARD


def setting_of(game: Duel, players: Sequence[str]) -> Json:
    rules, suits = game.rules[0], game.settings["suits"]
    members = [seat.members for seat in game.parsed.seats]
    return {
        "sides": list(players),
        "suits": suits,
        "cards": [
            {
                "name": card.name,
                "suit": suits.index(card.suit),
                "line": card.line,
                "value": card.value,
                "effect": effect_title(card),
                "text": effect_in_words(card, rules),
            }
            for card in game.cards
        ],
        "gear": [[_gear(game, member) for member in group] for group in members],
        "guide": guide(game),
    }


def side_names(game: Duel) -> list[str]:
    names = []
    for order, seat in zip(("First", "Second"), game.parsed.seats, strict=True):
        who = "fighter" if len(seat.members) == 1 else f"side, {len(seat.members)} fighters"
        names.append(f"{order} {who} ({_gear(game, seat.members[0]) or 'unarmed'})")
    return names


def _gear(game: Duel, member: Member) -> str:
    parts = [member.weapon, member.missile_weapon, *member.armour, *game.abilities_of(member)]
    skill = [f"skill {member.skill}"] * bool(member.skill)
    return ", ".join([*(part for part in parts if part != NOTHING), *skill])


def scene_of(game: Duel, position: Position, viewer: int) -> Json:
    seats = (0, 1) if viewer == EVERYTHING else (viewer,)
    views = {seat: game.view(position.observe(seat)) for seat in seats}
    view = views[seats[0]]
    return {
        "heading": _heading(view, position),
        "distance": view.distance,
        "deck": view.deck_size,
        "fighters": [
            _fighter(views[seat].me, views[seat].hand)
            if seat in views
            else _fighter(view.foe, view.known, is_own=False)
            for seat in range(2)
        ],
        "exchange": last_exchange(position.events),
    }


def _heading(view: DuelView, position: Position) -> str:
    if view.over:
        return "The duel is over"
    if view.distance != "melee":
        return f"{capital(view.distance)} range"
    # Discards between two passes are told as part of the earlier one.
    is_between = position.state["board"]["stage"] == Stage.OPEN_PASS
    return f"Pass {max(1, view.passes + (not is_between))} of {view.passes + view.passes_left}"


def _fighter(fighter: Fighter, shown: Sequence[Card], is_own: bool = True) -> Json:
    order = {"upper": 0, "middle": 1, "lower": 2, None: 3}
    held = sorted(shown, key=lambda card: (order[card.line], card.value))
    is_face_down = not (is_own or fighter.table) and fighter.called_line
    laid = [card for card in dict.fromkeys(held) if is_face_down and _may_be_laid(card, fighter)]
    for card in laid:
        held.remove(card)
    return {
        "hit_points": fighter.hit_points,
        "full_hit_points": fighter.full_hit_points,
        "members": fighter.members,
        "hand": list(map(kind_of, held)),  # as much of it as is known
        "held_or_laid": list(map(kind_of, laid)),  # known, but may be the face-down card
        "hand_size": fighter.hand_size,
        "max_hand": fighter.max_hand,
        "played": len(fighter.played),
        "fatigue": fighter.fatigue,
        "initiative": fighter.has_initiative,
        "disarmed": fighter.disarmed,
        "loaded": fighter.loaded,
        "called": fighter.called_line,
        "table": None if fighter.table is None else kind_of(fighter.table),
    }


def _may_be_laid(card: Card, fighter: Fighter) -> bool:
    return card.line == fighter.called_line and (
        fighter.has_initiative or card.effect == "stop-hit"
    )


def gist(setting: Json, scene: Json) -> list[str]:
    return [
        f"{name} has {fighter['hit_points']} hit points, and holds "
        + (
            ", ".join(sorted(setting["cards"][kind]["name"] for kind in fighter["hand"]))
            or "nothing"
        )
        for name, fighter in zip(
            ("the first side", "the second side"), scene["fighters"], strict=True
        )
    ]


def scene_in_words(setting: Json, scene: Json) -> list[str]:
    cards = [card["name"] for card in setting["cards"]]
    lines = [f"{scene['heading']}; {counted(scene['deck'], 'card')} in the deck"]
    for name, gear, fighter in zip(
        setting["sides"], setting["gear"], scene["fighters"], strict=True
    ):
        flags = {
            "has the initiative": fighter["initiative"],
            "disarmed": fighter["disarmed"],
            "loaded": fighter["loaded"],
            f"{fighter['members']} standing": fighter["members"] > 1,
        }
        facts = [
            f"{fighter['hit_points']}/{fighter['full_hit_points']} hit points",
            f"{fighter['hand_size']}/{fighter['max_hand']} cards",
            f"fatigue {fighter['played']}/{fighter['fatigue']}",
            *(flag for flag, holds in flags.items() if holds),
        ]
        lines.append(f"  {name} ({gear[-fighter['members']]}): {', '.join(facts)}")
        if fighter["hand"]:
            copies = Counter(cards[kind] for kind in fighter["hand"]).items()
            held = ", ".join(card + f" x{count}" * (count > 1) for card, count in copies)
            is_all = len(fighter["hand"]) == fighter["hand_size"]
            lines.append(f"    {'Hand' if is_all else 'Known cards'}: {held}")
        if either := fighter.get("held_or_laid"):
            lines.append(f"    In the hand or face down: {', '.join(cards[k] for k in either)}")
        if fighter["called"]:
            card = "face down" if fighter["table"] is None else cards[fighter["table"]]
            lines.append(f"    Calls the {fighter['called']} line: {card}")
    return lines
