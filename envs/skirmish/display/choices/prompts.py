"""What a character is asked, with a line on what each choice does. It reads that one's view."""

from collections.abc import Iterator, Sequence
from typing import Any

from salle.envs.display.presenter import Option, Question, capital, counted
from salle.envs.skirmish.config.building import Names
from salle.envs.skirmish.display.choices.action_help import (
    DECLINING,
    MOVES,
    PROMPTS,
    attack_in_words,
)
from salle.envs.skirmish.display.choices.choice_odds import is_attack, odds_of_choice
from salle.envs.skirmish.display.choices.order_preview import OrderPreview
from salle.envs.skirmish.display.choices.order_warnings import warning_of
from salle.envs.skirmish.display.choices.rehearsal import Rehearsal
from salle.envs.skirmish.display.help_text import gear_in_words
from salle.envs.skirmish.display.narration import order_in_words
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import DIE, FIRST_ATTACK, NONE, Decision, Fate, Move, Stage, Way

QUICK = "Quick orders"
_ODDS = (
    "The odds are of the roll succeeding, if the foes stand as they are: their secret orders can "
    "change them. Where more choices follow, they are the best on offer. A ~ marks odds that "
    "depend on what is out of sight, which is taken to be as it was last known."
)
_GROUPS = (QUICK, "Abilities", "Fight", "Move", "Stealth", "Talk", "Other", "")
_TABLES = {"character": "characters", "zone": "zones", "item": "items", "barrier": "barriers"}
_TOWARDS_ME = {
    "overlooks_me": "cannot see {who}",
    "unready": "is Unready towards {who}",
    "surprised_me": "has surprised {who}",
    "duped": "believes {who}'s disguise",
}
_PLAIN_ATTACKS = {
    Decision.VERB: (Move.ATTACK, Move.CHARGE),
    Decision.CHARGE_ATTACK: (Move.ATTACK,),
}
_ANSWERS = {
    Decision.PARRY: "Parry {}",
    Decision.LEAD: "Lead the way: {}",
    Decision.CHALLENGE: "Try on the guard: {}",
    Decision.JETTISON: "Drop: {}",
    Decision.DRAW: "Draw: {}",
    Decision.DRIVE: "Land on {}",
    Decision.DROP: "Drop: {}",
    Decision.READY: "Draw: {}",
}


class Prompter:
    def __init__(self, game: Skirmish, names: Names):
        self._game, self._names, self._rules = game, names, game.rules[0]
        self._first = {kind: int(self._rules["offset"][table]) for kind, table in _TABLES.items()}
        self._attacks = [
            attack_in_words(a.boost) for a in self._rules.attacks[: len(names.attacks)]
        ]

    def question(self, draft: OrderPreview, rehearsal: Rehearsal) -> Question:
        self._rehearsal, self._draft = rehearsal, draft
        options = [self._option(draft, action) for action in draft.legal]
        options.sort(key=_rank)
        if draft.decision == Decision.VERB:
            options = [*self._quick_attacks(draft), *self._quick_moves(draft), *options]
        who = self._names.seats[draft.seat]
        prompt = PROMPTS.get(draft.decision, "There is nothing to choose.").format(who=who)
        notes = self._notes(draft, who)
        return {"prompt": prompt, "options": options, "odds_meaning": _ODDS, "notes": notes}

    def move_in_words(self, draft: OrderPreview, choices: Sequence[int]) -> str:
        """The order as far as it has got, with whatever was chosen apart from it."""
        is_declaring, parts = int(draft.view["facts"]["stage"]) == Stage.DECLARE, []
        for asked, action, _ in (steps := list(draft.steps(choices))):
            is_free = asked.decision == Decision.VERB and action in (Move.RELEASE, Move.YELL)
            if action != Move.WAIT and asked.decision in _ANSWERS:
                parts.append(_ANSWERS[asked.decision].format(self._label(asked, action)))
            elif is_free or not is_declaring:
                parts.append(self._label(asked, action))
        draft = steps[-1][-1] if steps else draft
        has_order = is_declaring and draft.decision not in (Decision.VERB, Decision.DROP)
        return ". ".join([*parts, *[order_in_words(draft.order, self._names)] * has_order])

    def _label(self, draft: OrderPreview, action: int) -> str:
        names, kind = self._names, self._game.action_kinds[action]
        if action == Move.WAIT:
            return DECLINING.get(draft.decision, DECLINING[Decision.VERB])[0]
        if is_attack(draft, action):
            return capital(names.attacks[action - FIRST_ATTACK])
        if kind == "ability":
            return capital(names.powers[action - self._rules.offset.abilities])
        if kind == "barrier" and draft.decision == Decision.VERB:
            door = action - self._first[kind]
            deed = "Shut" if draft.view.barriers[door].broken else "Open"
            return f"{deed} the {names.barriers[door]}"
        if kind == "move":
            is_crowd = action == Move.EVERYTHING and draft.decision == Decision.AUDIENCE
            return "Everyone in sight" if is_crowd else MOVES[Move(action)][0]
        things = {"character": names.seats, "zone": names.zones, "item": names.kinds}
        return capital(things.get(kind, names.barriers)[action - self._first[kind]])

    def _option(self, draft: OrderPreview, action: int) -> Option:
        kind, target, group = self._game.action_kinds[action], None, ""
        if action == Move.WAIT:
            detail, group = DECLINING.get(draft.decision, DECLINING[Decision.VERB])[1], "Other"
        elif is_attack(draft, action):
            detail, group = self._attacks[action - FIRST_ATTACK], "Fight"
        elif action == Move.EVERYTHING and draft.decision == Decision.AUDIENCE:
            detail = "All in sight, your allies too. Each one more makes it harder."
        elif kind == "move":
            _, detail, group = MOVES[Move(action)]
        elif kind == "ability":
            name = self._names.powers[action - self._rules.offset.abilities]
            detail, group = self._names.abilities[name], "Abilities"
        elif kind == "barrier" and draft.decision == Decision.VERB:
            detail, group = "Stay here. The door moves before anyone does.", "Move"
        else:
            index = action - self._first[kind]
            detail = getattr(self, f"_about_{kind}")(draft, index)
            target = None if kind == "item" else f"{kind}:{index}"
        steps = list(draft.steps([action]))
        names_more = any(forced != Move.WAIT for _, forced, _ in steps[1:])
        odds = odds_of_choice(self._rehearsal, draft, action)
        return {
            "actions": [action],
            "label": self.move_in_words(draft, [action])
            if names_more
            else self._label(draft, action),
            "detail": detail,
            "odds": odds.chance if odds else None,
            "is_estimate": bool(odds and odds.is_estimate),
            "warning": warning_of(self._draft, steps[-1][-1], self._names),
            "group": group if draft.decision == Decision.VERB else "",
            "target": target,
        }

    def _about_character(self, draft: OrderPreview, seat: int) -> str:
        row = draft.view.characters[seat]
        left = counted(int(row.injuries_left), "more injury", "more injuries")
        state = f"{left} would fell it" if row.injuries_left else "defeated"
        plan = f" Its order: {order_in_words(row.order, self._names)}." if row.order.live else ""
        is_charging = draft.decision == Decision.TARGET and draft.order.verb == Move.CHARGE
        if is_charging and row.status.zone != draft.order.zone:
            plan += " The blow falls only if it goes where you charge."
        return f"In the {self._names.zones[row.status.zone]}; {state}.{plan}"

    def _about_zone(self, draft: OrderPreview, zone: int) -> str:
        row, order, rules = draft.view.zones[zone], draft.order, self._rules
        if draft.decision == Decision.AUDIENCE:
            return f"All {row.foes} foes there. Each one more makes it harder."
        seen, remembered = self._foes_in(draft, zone)
        parts = [f"{counted(seen, 'foe')} there"] * bool(seen)
        parts += [f"{counted(remembered, 'foe')} last known there"] * bool(remembered)
        parts = parts or ["No foe known there"]
        if order.verb == Move.CHARGE and not seen and draft.decision == Decision.DESTINATION:
            parts[0] += ", so the blow falls only if its target goes there"
        if row.next and draft.decision != Decision.LANDING:
            here = draft.view.characters[draft.seat].status.zone
            origin = order.zone if draft.decision == Decision.FURTHER else here
            parts += self._about_way(row, rules.zones[origin].passages[zone])
        risk = row.running_hazard_odds if order.verb == Move.RUN else row.hazard_odds
        if row.hazardous:
            bits, hazards = int(rules.zones[zone].hazards), enumerate(self._names.hazards)
            named = " and ".join(name for index, name in hazards if bits >> index & 1)
            parts.append(f"{named}: {risk / DIE:.0%} to be hit" if risk else named)
        flags = {"no air": row.airless, "water": row.water, "off limits to you": row.off_limits}
        flags["armour raises the alarm"] = row.armour_off_limits
        parts += [text for text, holds in flags.items() if holds]
        parts += [f"light {row.light:+}"] * bool(row.light)
        return f"{'; '.join(parts)}."

    def _foes_in(self, draft: OrderPreview, zone: int) -> tuple[int, int]:
        """As the side's board has them: those in sight, and those who are only remembered."""
        rows = self._rehearsal.known["characters"][: len(self._names.seats)]
        status = rows["status"]
        is_there = (status["zone"] == zone) & (status["fate"] == Fate.STANDING)
        seen = rows["seen"][is_there & (status["side"] != status["side"][draft.seat])] != 0
        return int(seen.sum()), int((~seen).sum())

    def _about_way(self, row: Any, passage: Any) -> list[str]:
        parts = []
        if row.barred:
            parts.append(f"the {self._names.barriers[passage.barrier]} must be smashed first")
        if row.check_odds < DIE:
            check = "climb" if passage.way == Way.CLIMB else "jump" if passage.gap else "swim"
            parts.append(f"a {check}, {row.check_odds / DIE:.0%} to make it")
        if row.fall and passage.way != Way.CLIMB:
            parts.append(f"a fall of {counted(int(row.fall), 'zone')}")
        return parts

    def _about_item(self, draft: OrderPreview, item: int) -> str:
        holder = draft.view.items[item].placed.holder
        whose = "On the ground" if holder == NONE else f"On {self._names.seats[holder]}"
        about = gear_in_words(self._game, self._names.kinds[item])
        return f"{capital(about)}." if holder == draft.seat else f"{whose}: {about}."

    def _about_barrier(self, draft: OrderPreview, barrier: int) -> str:
        left = counted(int(draft.view.barriers[barrier].injuries_left), "more hit")
        return f"{capital(left)} would break it."

    def _notes(self, draft: OrderPreview, who: str) -> dict[str, str]:
        rows, notes = draft.view["characters"][: len(self._names.seats)], {}
        for seat in ((rows["foe"] != 0) & (rows["seen"] != 0)).nonzero()[0].tolist():
            row = rows[seat]
            facts = [f"hits {{who}} {row['threat'] / DIE:.0%} of the time"]
            facts += [text for flag, text in _TOWARDS_ME.items() if row[flag]]
            notes[f"character:{seat}"] = f"{capital('; '.join(facts).format(who=who))}."
        return notes

    def _quick_moves(self, draft: OrderPreview) -> Iterator[Option]:
        if Move.MOVE not in draft.legal:
            return
        going = draft.then(Move.MOVE)
        for action in going.legal:
            option = self._option(going, action)
            option["actions"] = [int(Move.MOVE), *[action] * (len(going.legal) > 1)]
            option["label"] = f"Move to the {self._names.zones[action - self._first['zone']]}"
            option["group"] = QUICK
            yield option

    def _quick_attacks(self, draft: OrderPreview) -> list[Option]:
        """For each foe, the plain attack or charge that is likeliest to hit."""
        rows = draft.view["characters"]
        best: dict[object, tuple[int, OrderPreview, int, list[int]]] = {}
        for aiming, choices in _ways_to_aim(draft, []):
            faces = aiming.view["characters"]["odds_now"]
            for seat in faces.nonzero()[0].tolist():
                action, odds = self._first["character"] + seat, faces[seat]
                # Troopers who are alike need only one entry between them.
                alike = self._names.roles[seat], rows["status"]["zone"][seat]
                foe = alike if rows["trooper"][seat] else seat
                if action in aiming.legal and (foe not in best or odds > best[foe][0]):
                    best[foe] = odds, aiming, action, choices
        return [
            self._option(aiming, action)
            | {
                "actions": _unforced(draft, [*choices, action]),
                "label": order_in_words(aiming.after([action]).order, self._names),
                "group": QUICK,
            }
            for _, aiming, action, choices in best.values()
        ]


def _rank(option: Option) -> tuple[int, bool, bool]:
    """By group; within one, attacks come first and waiting last."""
    action = option["actions"][0]
    return _GROUPS.index(option["group"]), action == Move.WAIT, action < FIRST_ATTACK


def _ways_to_aim(
    draft: OrderPreview, choices: list[int]
) -> Iterator[tuple[OrderPreview, list[int]]]:
    """Every way on to the choice of a plain attack's target: weapons before bare hands."""
    if draft.decision == Decision.TARGET:
        yield draft, choices
        return
    for action in _PLAIN_ATTACKS.get(draft.decision, draft.legal[::-1]):
        if action in draft.legal:
            yield from _ways_to_aim(draft.then(action), [*choices, int(action)])


def _unforced(draft: OrderPreview, choices: list[int]) -> list[int]:
    found = []
    for action in choices:
        found += [action] * (len(draft.legal) > 1)
        draft = draft.then(action)
    return found
