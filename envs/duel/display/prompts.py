"""What a duellist is asked, with a line on what each choice does. It reads one seat's view."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from salle.envs.display.presenter import Option, Question, capital, counted
from salle.envs.duel.display.help_text import effect_in_words, effect_of
from salle.envs.duel.display.named_view import Card, DuelView
from salle.envs.duel.display.scenes import kind_of
from salle.envs.duel.engine import abilities, card_outcomes
from salle.envs.duel.game import Duel
from salle.envs.duel.state import gear_of, hit_points_left, sheet_of
from salle.envs.duel.terms import FIRST_CARD, Deed, Move, Stage, Trigger, spelled
from salle.envs.position import Position
from salle.envs.records import Bits

_IN_ATTACK = ("feint", "draw", "rip-off")
_IN_DEFENCE = ("draw", "rip-off")
_VERBS = {"attack": "Attack with", "discard": "Discard", "intuition": "Play"}
_LINES = ("upper", "middle", "lower", None)
_TO_HIT = "The odds are of a hit."
_TO_BE_SAFE = (
    "The odds are of stopping the blow, were it any card of that line that you cannot see."
)
_IN_THE_BACK = "Run, and take the foe's best blow in the back. It may kill you."
_FACES = range(1, 7)


class _Clash(NamedTuple):
    damage: int  # at worst
    wins_initiative: bool


class Prompter:
    def __init__(self, game: Duel):
        self._game, self._rules = game, game.rules[0]
        self._clash = cache(self._work_out_clash)
        self._top_value = max(card.value for card in game.cards)

    def question(self, position: Position, seat: int) -> Question:
        view = self._game.view(position.observe(seat))
        legal = view.actions.values()
        cards = [self._game.cards[action - FIRST_CARD] for action in legal if action >= FIRST_CARD]
        cards.sort(key=lambda card: (_LINES.index(card.line), card.value))
        may_stop_hit = view.decision == "defend" and not position.state.board.stop_hit_spent
        self._ready = self._at_hand(position, seat), self._at_hand(position, 1 - seat)
        options = [self._card_option(view, seat, card, may_stop_hit) for card in cards]
        options += [self._move_option(position, seat, Move(a)) for a in legal if a < FIRST_CARD]
        meaning = _TO_HIT if view.decision == "missiles" else _TO_BE_SAFE
        return {"prompt": _prompt(view), "options": options, "odds_meaning": meaning, "notes": {}}

    def label(self, decision: str | None, action: int) -> str:
        if action == Move.WAIT:
            return "Keep the Intuition" if decision == "intuition" else "Wait"
        if action < FIRST_CARD:
            return capital(spelled(Move(action)))
        card = self._game.cards[action - FIRST_CARD]
        is_special = decision == "attack" and card.line is None
        return f"{'Play' if is_special else _VERBS.get(str(decision), 'Defend with')} {card.name}"

    def _card_option(self, view: DuelView, seat: int, card: Card, may_stop_hit: bool) -> Option:
        odds = None
        if view.decision == "discard":
            detail = f"Give it up. {effect_in_words(card, self._rules)}"
        elif view.decision in ("defend", "answer"):
            detail, odds = self._defence(view, seat, card, may_stop_hit)
        else:
            detail = self._attack(card)
        return {
            "actions": [card.action],
            "label": self.label(view.decision, card.action),
            "detail": detail.strip(),
            "odds": odds,
            "group": "",
            "target": f"card:{seat}:{kind_of(card)}",
        }

    def _attack(self, card: Card) -> str:
        effect = effect_in_words(card, self._rules)
        if card.line is None or effect_of(card) == "disarm":
            return effect
        parry = f"It takes {'an' if card.line == 'upper' else 'a'} {card.line} {card.value}"
        extra = effect if effect_of(card) in _IN_ATTACK else " ".join(card.abilities)
        return (
            f"{parry} or more to parry; otherwise it deals up to {card.value}, and a "
            "follow-up card may add to that. " + extra
        )

    def _defence(
        self, view: DuelView, seat: int, card: Card, may_stop_hit: bool
    ) -> tuple[str, float | None]:
        effect, text = effect_of(card), effect_in_words(card, self._rules)
        if effect == "stop-hit" and may_stop_hit:
            blow = f"Strike first, in the {card.line} line, for up to {card.value}."
            return f"{blow} You must then meet the attack with another card.", None
        is_answer = view.decision == "answer"
        blows = self._possible_blows(view, seat)
        (mine, theirs), guard = self._ready, kind_of(card)
        clashes = {
            blow: self._clash(blow, guard, is_answer, theirs(blow), mine(guard)) for blow in blows
        }
        total = sum(blows.values())
        safe = sum(blows[blow] for blow in blows if not clashes[blow].damage) / total
        takes = sum(blows[blow] for blow in blows if clashes[blow].wins_initiative) / total
        worst = max(each.damage for each in clashes.values())
        is_in_line = card.line == view.foe.called_line
        if effect == "dodge" or (effect == "lock hilts" and is_in_line and not is_answer):
            return text, safe
        parts = ["In line." if is_in_line else "Wrong line."]
        parts.append(f"At worst the blow deals {worst}." if worst else "No wound is possible.")
        if takes and not is_answer:
            parts.append(f"{takes:.0%} to win the initiative.")
        if effect == "disarm" and is_in_line:
            parts.append(f"It disarms if {self._rules.rulings.disarm_margin} above the blow.")
        return " ".join([*parts, text if effect in _IN_DEFENCE else " ".join(card.abilities)]), safe

    def _possible_blows(self, view: DuelView, seat: int) -> dict[int, float]:
        """The cards that the foe may have laid, each by how likely it is to have been held."""
        foe = view.foe
        if foe.table:
            return {kind_of(foe.table): 1.0}
        unknown = max(0, foe.hand_size + 1 - len(view.known)) / max(1, len(view.unseen))
        weights: dict[int, float] = {}
        for cards, weight in ((view.known, 1.0), (view.unseen, unknown)):
            for card, copies in Counter(cards).items():
                fits = (
                    card.line == foe.called_line and not self._rules.banned[1 - seat, card.action]
                )
                if fits and weight and (view.decision == "defend" or card.effect == "stop-hit"):
                    weights[kind_of(card)] = weights.get(kind_of(card), 0) + weight * copies
        return weights

    def _work_out_clash(
        self, blow: int, guard: int, stop_hit: bool, theirs: Bits, mine: Bits
    ) -> _Clash:
        """The last two are the abilities that each side has ready with these cards."""
        rules = self._rules
        attacking = abilities.firing(rules, theirs, Trigger.ATTACKS, blow, guard)
        defending = abilities.firing(rules, mine, Trigger.DEFENDS, guard, blow)
        cards = card_outcomes.as_printed(rules, blow, guard, stop_hit)
        cards = abilities.altered(rules, cards, attacking, defending)
        rating = worst = int(card_outcomes.damage_rating(rules, cards))
        if rating:
            attacking |= abilities.firing(rules, theirs, Trigger.HITS, blow, guard)
            worst += sum(
                abilities.total(rules, each, Deed.DAMAGE) for each in (attacking, defending)
            )
            worst += self._top_value * card_outcomes.follows_up(rules, cards, rating)
        return _Clash(max(0, int(worst)), bool(card_outcomes.guard_wins_initiative(rules, cards)))

    def _at_hand(self, position: Position, seat: int) -> Callable[[int], Bits]:
        """For any card, the abilities that a seat would have ready once it had played it."""
        state, rules = position.state, self._rules
        if not rules.ability_count:
            return lambda _: 0
        fighter, foe = state.fighters[seat], state.fighters[1 - seat]
        hand = fighter.hand.count - bool(state.pending[seat])
        facts = hit_points_left(state, rules, seat), hand, bool(foe.status.disarmed)
        ready = abilities.ready(rules, seat, state.usages[seat], *facts)
        owned = int(gear_of(state, rules, seat).abilities)
        return lambda kind: ready & (owned | abilities.of_card(rules, kind))

    def _move_option(self, position: Position, seat: int, move: Move) -> Option:
        rules, odds = self._rules, None
        sheet = sheet_of(position.state, rules, seat)
        needed = int(rules.difficulty[position.state.board.distance])
        needed -= int(sheet.dexterity + sheet.missile_skill)
        if move == Move.FIRE:
            odds = sum(one + two >= needed for one in _FACES for two in _FACES) / len(_FACES) ** 2
        fresh = counted(rules.rulings.desperate_draw, "fresh card")
        details = {
            Move.WAIT: "Play no card now.",
            Move.TAKE_THE_HIT: "You have no defence, so the blow lands in full.",
            Move.DESPERATE_DEFENCE: f"Throw your hand away for {fresh}, and defend from those.",
            Move.PASS_INITIATIVE: "Let the other attack, and win back a point of Max Hand.",
            Move.RE_ENGAGE: "Cut again for the initiative, and win back a point of Max Hand.",
            Move.FLEE: f"End the duel unhurt. You score {(rules.flee_reward + 1) / 2:.2f} of 1.",
            Move.FIRE: f"Shoot: two dice must make {needed}. A card from the deck is the damage.",
            Move.RELOAD: "Spend this round loading, to fire in the next.",
            Move.CLOSE: "Come one range nearer. When you meet, the fencing starts.",
        }
        if position.state.board.stage != Stage.DISENGAGE:
            details[Move.FLEE] = details[Move.FLEE].replace("End the duel unhurt.", _IN_THE_BACK)
        is_declining = move == Move.WAIT and position.state.board.distance == 0
        return {
            "actions": [int(move)],
            "label": self.label("intuition" if is_declining else None, move),
            "detail": details[move],
            "odds": odds,
            "group": "",
            "target": None,
        }


def _prompt(view: DuelView) -> str:
    line, extra = view.foe.called_line, view.me.hand_size - view.me.max_hand
    return {
        "attack": "You have the initiative. Attack with a card.",
        "defend": f"An attack is coming in the {line} line. Defend!",
        "answer": f"A stop-hit in the {line} line comes before your blow. Meet it!",
        "discard": f"You may hold only {view.me.max_hand}. Discard {counted(extra, 'card')}.",
        "intuition": "An attack is coming. Look at the other hand first?",
        "disengage": "You have disengaged. Fight on, or run?",
        "missiles": f"You are at {view.distance} range. Both choose in secret.",
    }.get(str(view.decision), "There is nothing to choose.")
