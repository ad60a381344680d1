"""The duel in a player's terms: situations, rules of thumb, and the lines as its map."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from salle.envs.duel.balance.tactics import options_of
from salle.envs.duel.game import Duel
from salle.envs.duel.observation.encoding import usual_and_unit
from salle.envs.duel.terms import FIRST_CARD, SEATS, Decision, Effect, Happened, Line, Move, spelled
from salle.envs.events import Event
from salle.envs.playbook import Harm, Place, Playbook, RuleOption, Situation, setting
from salle.envs.position import Position
from salle.envs.records import Array, Bools, Floats

_LINES = (Line.UPPER, Line.MIDDLE, Line.LOWER)
_ORDERS = {
    Move.DESPERATE_DEFENCE: "defend desperately",
    Move.PASS_INITIATIVE: "pass the initiative",
}


class DuelPlaybook(Playbook):
    game: Duel

    player = "A fighter who"
    harm_unit = "damage"
    main_decisions = (Decision.ATTACK, Decision.DEFEND, Decision.ANSWER, Decision.INTUITION)
    study_minutes = 3.5
    pupil = "master"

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

    def harm(self, position: Position, events: Sequence[Event]) -> Iterator[Harm]:
        line = None  # a shot has none
        for event in events:
            if event.kind == Happened.HIT:
                line = Line(event.subject)
            elif event.kind == Happened.WOUND and line in _LINES:
                yield Harm(_LINES.index(line), event.seat, event.amount)

    def help_for(self, side: int | None) -> list[str]:
        if side is None:
            return [setting("fighter", "hit_points", to=2 * self.game.parsed.seats[0].hit_points)]
        hit_points = self.game.parsed.seats[side].hit_points
        return [setting(SEATS[side], "hit_points", to=hit_points + max(1, hit_points // 4))]

    def against_stalling(self) -> list[str]:
        seats = zip(SEATS, self.game.parsed.seats, strict=True)
        return [
            setting(name, "hit_points", to=max(1, seat.hit_points // 2)) for name, seat in seats
        ]
