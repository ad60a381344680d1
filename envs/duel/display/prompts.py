"""What a duellist is asked, with a line on what each choice does. It reads one seat's view."""

from collections import Counter

from salle.envs.display.presenter import Option, Question, capital, counted
from salle.envs.duel.display.help_text import effect_in_words, effect_of, shot_in_words
from salle.envs.duel.display.named_view import Card, DuelView
from salle.envs.duel.display.scenes import kind_of
from salle.envs.duel.display.trials import Trials
from salle.envs.duel.engine.legal_actions import holds_an_attack
from salle.envs.duel.game import Duel
from salle.envs.duel.state import gear_of
from salle.envs.duel.terms import FIRST_CARD, NO_CARD, Move, Stage, spelled
from salle.envs.position import Position

_IN_ATTACK = ("feint", "draw", "rip-off")
_IN_DEFENCE = ("draw", "rip-off")
_VERBS = {"attack": "Attack with", "discard": "Discard", "intuition": "Play"}
_LINES = ("upper", "middle", "lower", None)
_TO_HIT = "The odds are of a hit."
_TO_BE_SAFE = (
    "The odds are of stopping the blow, were it any card of that line that you cannot see. A foe "
    "who chooses its cards with care will make them wrong."
)
_OPEN_BLOW = "The odds are of stopping the blow."


class Prompter:
    def __init__(self, game: Duel):
        self._game, self._rules = game, game.rules[0]

    def question(self, position: Position, seat: int) -> Question:
        view = self._game.view(observation := position.observe(seat))
        legal, trials = view.actions.values(), Trials(self._game, observation, seat)
        cards = [self._game.cards[action - FIRST_CARD] for action in legal if action >= FIRST_CARD]
        cards.sort(key=lambda card: (_LINES.index(card.line), card.value))
        options = [self._card_option(view, seat, card, trials) for card in cards]
        moves = [Move(action) for action in legal if action < FIRST_CARD]
        options += [self._move_option(position, seat, move, trials) for move in moves]
        meaning = _OPEN_BLOW if view.foe.table else _TO_BE_SAFE
        meaning = _TO_HIT if view.decision == "missiles" else meaning
        return {"prompt": _prompt(view), "options": options, "odds_meaning": meaning, "notes": {}}

    def label(self, decision: str | None, action: int) -> str:
        if action == Move.WAIT:
            return "Keep the Intuition" if decision == "intuition" else "Wait"
        if action < FIRST_CARD:
            return capital(spelled(Move(action)))
        card = self._game.cards[action - FIRST_CARD]
        is_special = decision == "attack" and card.line is None
        return f"{'Play' if is_special else _VERBS.get(str(decision), 'Defend with')} {card.name}"

    def _card_option(self, view: DuelView, seat: int, card: Card, trials: Trials) -> Option:
        odds = None
        if view.decision == "discard":
            detail = f"Give it up. {effect_in_words(card, self._rules)}"
        elif effect_of(card) == "stop-hit" and trials.may_stop_hit:
            most = max(clash.damage for _, clash in trials.striking(card.action))
            detail = (
                f"Strike first, in the {card.line} line, for at most {most}. You must then meet "
                "the attack with another card."
            )
        elif view.decision in ("defend", "answer"):
            detail, odds = self._defence(view, seat, card, trials)
        else:
            detail = self._attack(card, trials)
        return {
            "actions": [card.action],
            "label": self.label(view.decision, card.action),
            "detail": detail.strip(),
            "odds": odds,
            "is_estimate": odds is not None and 0 < odds < 1,
            "warning": "",
            "group": "",
            "target": f"card:{seat}:{kind_of(card)}",
        }

    def _attack(self, card: Card, trials: Trials) -> str:
        effect = effect_in_words(card, self._rules)
        if card.line is None or effect_of(card) == "disarm":
            return effect
        clashes = dict(trials.striking(card.action))
        most = max(clash.damage for clash in clashes.values())
        parries = [
            self._game.cards[guard].value
            for guard, clash in clashes.items()
            if clash.is_parried and guard != NO_CARD
        ]
        line = f"{'an' if card.line == 'upper' else 'a'} {card.line}"
        parry = (
            f"It takes {line} {min(parries)} or more to parry" if parries else "No card parries it"
        )
        extra = effect if effect_of(card) in _IN_ATTACK else " ".join(card.abilities)
        return f"{parry}. It deals at most {most}, with any follow-up. {extra}"

    def _defence(self, view: DuelView, seat: int, card: Card, trials: Trials) -> tuple[str, float]:
        effect, text = effect_of(card), effect_in_words(card, self._rules)
        is_answer, is_in_line = view.decision == "answer", card.line == view.foe.called_line
        blows = self._possible_blows(view, seat)
        clashes = {blow: trials.guarding(card.action, blow) for blow in blows}
        total = sum(blows.values())
        safe = sum(blows[blow] for blow in blows if not clashes[blow].lands) / total
        takes = sum(blows[blow] for blow in blows if clashes[blow].turns_the_tables) / total
        worst = max(each.damage for each in clashes.values())
        harm = f"At worst you take {worst} damage." if worst else "No wound is possible."
        if effect == "dodge" or (effect == "lock hilts" and is_in_line and not is_answer):
            return f"{text} {harm if worst else ''}", safe
        parts = ["In line." if is_in_line else "Wrong line.", harm]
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

    def _move_option(self, position: Position, seat: int, move: Move, trials: Trials) -> Option:
        rules, state = self._rules, position.state
        gear, shot = gear_of(state, rules, seat), trials.shooting() if move == Move.FIRE else None
        to_load = counted(int(gear.reload - state.usages[seat].reloading), "round")
        rested = ", and win back a point of Max Hand" * bool(
            state.fighters[seat].status.fatigue_lost
        )
        may_attack = holds_an_attack(state, rules, seat)
        score = f"You score {(rules.flee_reward + 1) / 2:.2f} of 1"
        fresh = counted(rules.rulings.desperate_draw, "fresh card")
        details = {
            Move.WAIT: "Play no card now.",
            Move.TAKE_THE_HIT: "You have no defence, so the blow lands in full.",
            Move.DESPERATE_DEFENCE: f"Throw your hand away for {fresh}, and defend from those.",
            Move.PASS_INITIATIVE: f"Let the other attack{rested * may_attack}.",
            Move.RE_ENGAGE: f"Cut again for the initiative{rested}.",
            Move.FLEE: f"End the duel unhurt. {score}.",
            Move.RELOAD: f"Spend this round loading. It takes {to_load} before you can fire.",
            Move.CLOSE: "Come one range nearer. When you meet, the fencing starts.",
        }
        if shot:
            aim = f"Two dice {shot.bonus:+} must reach {shot.difficulty}."
            details[move] = f"{aim} {shot_in_words(self._game, int(gear.missile_damage))}"
        if state.board.stage != Stage.DISENGAGE:
            details[Move.FLEE] = (
                f"Run, and take the foe's best blow in the back. {score} if you live."
            )
        is_declining = move == Move.WAIT and state.board.distance == 0
        return {
            "actions": [int(move)],
            "label": self.label("intuition" if is_declining else None, move),
            "detail": details[move],
            "odds": shot.odds if shot else None,
            "is_estimate": False,
            "warning": "This gives up the duel." * (move == Move.FLEE),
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
