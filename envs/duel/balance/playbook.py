"""The duel in a player's terms: situations, rules of thumb, and the lines as its map."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from salle.envs.duel.balance.card_edits import card_edits
from salle.envs.duel.balance.tactics import options_of
from salle.envs.duel.game import Duel
from salle.envs.duel.observation.encoding import usual_and_unit
from salle.envs.duel.terms import FIRST_CARD, SEATS, Decision, Effect, Happened, Line, Move, spelled
from salle.envs.edits import Edit, edits_between
from salle.envs.idle_overrides import Key
from salle.envs.ladders import Ladder, ladder, together
from salle.envs.playbook import Harm, Place, Playbook, RuleOption, Situation, Story, value_in
from salle.envs.records import Array, Bools, Floats

_LINES = (Line.UPPER, Line.MIDDLE, Line.LOWER)
_ORDERS = {
    Move.DESPERATE_DEFENCE: "defend desperately",
    Move.PASS_INITIATIVE: "pass the initiative",
}


class DuelPlaybook(Playbook):
    game: Duel

    player = "a fighter"
    victories: ClassVar[dict[str, str]] = {
        "killed": "by a kill",
        "knocked out": "by a knock-out",
        "fled": "when the foe flees",
        "both fell": "when both fall",
        "cut off": "when time is up",
    }
    harm_unit = "damage"
    main_decisions = (Decision.ATTACK, Decision.DEFEND, Decision.ANSWER, Decision.INTUITION)
    study_minutes = 3.5
    quick_minutes = 0.5

    def _options(self) -> Iterator[RuleOption]:
        return options_of(self.game)

    @property
    def is_mirrored(self) -> bool:
        first, second = self.game.parsed.seats
        return first.model_dump(exclude={"build"}) == second.model_dump(exclude={"build"})

    @cached_property
    def _cards(self) -> Array:
        return np.asarray(self.game.rules[0].cards)[: len(self.game.cards)]

    def _fact(self, observations: Floats, name: str) -> Floats:
        usual, unit = usual_and_unit(name)
        return observations[:, self.game.layout.slices[name].start] * unit + usual

    def _in_called_line(self, observations: Floats) -> Bools:
        called, lines = self._fact(observations, "foe.status.called_line"), self._cards["line"]
        return np.asarray((lines == called[:, None]) & (lines != Line.NONE))

    def situations(self, observations: Floats) -> dict[str, Situation]:
        cards, held = self._cards, observations[:, self.game.layout.slices["hand"]] > 0
        lined, fitting = (
            held & (cards["line"] != Line.NONE),
            held & self._in_called_line(observations),
        )
        life, foes_life = (self._fact(observations, f"{w}.hit_points_left") for w in ("me", "foe"))
        found = {
            "the hand lacks the called line": Situation(
                np.asarray(~fitting.any(1)), "the hand has the called line"
            ),
            "you have fewer hit points than the foe": Situation(
                life < foes_life, "you have at least the foe's hit points"
            ),
            "the foe is disarmed": Situation(
                self._fact(observations, "foe.status.disarmed") > 0, "the foe is armed"
            ),
        }
        for effect in map(Effect, np.unique(cards["effect"][cards["effect"] > 0])):
            holds = (held & (cards["effect"] == effect)).any(1)
            name = f"{spelled(effect)} card"
            found[f"you hold no {name}"] = Situation(~holds, f"you hold some {name}")
        for value in np.unique(np.quantile(cards["value"], (0.4, 0.6, 0.8, 0.95), method="higher")):
            for pile, where in ((lined, ""), (fitting, " in the called line")):
                found[f"you hold a card of {value} or more{where}"] = Situation(
                    (pile & (cards["value"] >= value)).any(1),
                    f"you hold no card of {value} or more{where}",
                )
        most = max(member.hit_points for seat in self.game.parsed.seats for member in seat.members)
        counts = {
            "you have {} hit points": (life, (most // 4, most // 2)),
            "the foe has {} hit points": (foes_life, (most // 4, most // 2)),
            "you hold {} cards": (self._fact(observations, "me.hand_size"), (2, 4)),
            "the foe holds {} cards": (self._fact(observations, "foe.hand_size"), (2, 4)),
            "your Max Hand is {}": (self._fact(observations, "me.max_hand"), (2, 4)),
        }
        for words, (amounts, limits) in counts.items():
            for limit in limits:
                found[words.format(f"at most {limit}")] = Situation(
                    amounts <= limit, words.format(f"over {limit}")
                )
        return found

    def ways(self, observations: Floats) -> dict[str, Floats]:
        cards, shape = self._cards, (len(observations), len(self.game.action_names))
        lined, values = cards["line"] != Line.NONE, cards["value"]

        def among(eligible: Bools, scores: Array) -> Floats:
            all_scores = np.full(shape, -np.inf, np.float32)
            all_scores[:, FIRST_CARD:] = np.where(eligible, scores, -np.inf)
            return all_scores

        ways = {}
        for move in Move:
            ways[_ORDERS.get(move, spelled(move))] = only = np.full(shape, -np.inf, np.float32)
            only[:, move] = 0
        fitting = self._in_called_line(observations)
        for end, sign in (("highest", 1), ("lowest", -1)):
            ways[f"choose your {end} card"] = among(lined, sign * values)
            ways[f"choose your {end} card in the called line"] = among(fitting, sign * values)
        for effect in map(Effect, np.unique(cards["effect"][cards["effect"] > 0])):
            ways[f"choose any {spelled(effect)} card"] = among(cards["effect"] == effect, values)
        return ways

    def places(self) -> tuple[list[Place], list[tuple[int, int]]]:
        return [Place(f"{spelled(line)} line", x, 0) for x, line in enumerate(_LINES)], []

    def harm(self, story: Story) -> Iterator[Harm]:
        game, cards = self.game, {}  # each seat's latest attack
        line, dealer, means = None, None, ""
        for _, events in story:
            for kind, seat, subject, amount, _ in events:
                if kind in (Happened.ATTACK, Happened.STOP_HIT):
                    cards[seat] = game.cards[subject].name
                elif kind == Happened.HIT:
                    line, dealer, means = _LINES.index(Line(subject)), seat, cards[seat]
                elif kind == Happened.SHOT_CARD:
                    line, dealer, means = None, seat, "a shot"
                elif kind == Happened.ABILITY and _wounds(game, subject):
                    line, dealer, means = None, seat, list(game.abilities)[subject]
                elif kind == Happened.WOUND:
                    yield Harm(line, seat, dealer, means, amount)

    def help_for(self, side: int | None) -> Iterator[Ladder]:
        seats = self.game.parsed.seats
        if side is None:
            yield self._for_both("hit_points", lambda now: 3 * now + 6)
            yield self._for_both("max_hand", lambda now: now + 4)
            return
        own, other = seats[side].hit_points, seats[1 - side].hit_points
        yield ladder(SEATS[side], "hit_points", now=own, end=max(2 * own, other))
        yield ladder(SEATS[1 - side], "hit_points", now=other, end=max(1, min(own, other // 2)))

    def against_stalling(self) -> Iterator[Ladder]:
        passes = self.game.parsed.max_passes
        yield self._for_both("hit_points", lambda now: max(1, now // 4))
        yield ladder("max_passes", now=passes, end=3 * passes)

    def _for_both(self, key: str, end: Callable[[int], int]) -> Ladder:
        seats = dict(zip(SEATS, self.game.parsed.seats, strict=True))
        if not any(key in self.game.settings[name] or seat.build for name, seat in seats.items()):
            seats = {"fighter": self.game.parsed.seats[0]}
        numbers = {name: getattr(seat, key) for name, seat in seats.items()}
        return together([ladder(name, key, now=now, end=end(now)) for name, now in numbers.items()])

    def edits(self) -> Iterator[Edit]:
        def counts(key: Key) -> bool:
            return key[0] not in ("deck", "builds", "costs", *self.game.shown_keys)

        yield from edits_between(self.stock.settings, self.game.settings, counts, value_in)
        yield from card_edits(cast(Duel, self.stock), self.game)


def _wounds(game: Duel, ability: int) -> bool:
    """Whether it wounds by itself, and does not only add to a blow."""
    effects = list(game.abilities.values())[ability].effects
    return any(each.form.startswith("wound") for each in effects)
