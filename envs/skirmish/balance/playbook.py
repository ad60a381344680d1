"""The skirmish in a player's terms: situations, rules of thumb, and its map."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from salle.envs.errors import RulesWarning
from salle.envs.events import Event
from salle.envs.playbook import Harm, Place, Playbook, RuleOption, Situation, setting
from salle.envs.position import Position
from salle.envs.records import Bools, Floats
from salle.envs.skirmish.balance.tactics import RuleOptions
from salle.envs.skirmish.display.image.map_layout import place
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import SIDES, Decision, Happening

# Each is the words for yes and for no, then the columns that some character's row must all have.
_SITUATIONS = (
    ("a foe is in your zone", "no foe is in your zone", "foe_here"),
    ("a foe is in sight", "no foe is in sight", "foe seen"),
    ("a foe is within reach", "no foe is within reach", "foe odds_now"),
    ("one blow could defeat a foe", "no one blow could defeat a foe", "foe lethal_odds"),
    ("one blow could defeat you", "no one blow could defeat you", "foe lethal_threat threat_now"),
    ("a foe can strike you", "no foe can strike you", "foe threat_now"),
    ("a foe is Unready for you", "every foe is ready for you", "foe unready"),
    ("a foe is Alert to you", "no foe is Alert to you", "foe wary"),
    ("a foe here is knocked down", "no foe here is knocked down", "foe_here status.knocked"),
    ("a foe bears the prize", "no foe bears the prize", "foe bears_prize"),
    ("an ally is in your zone", "no ally is in your zone", "ally here"),
    ("an ally bears the prize", "no ally bears the prize", "ally bears_prize"),
    ("you bear the prize", "you do not bear the prize", "me bears_prize"),
    ("you are injured", "you are unhurt", "me status.injuries"),
    ("you have one injury left", "you have injuries to spare", "me last_injury"),
    ("you are knocked down", "you are on your feet", "me status.knocked"),
    ("you are grabbed", "you are not grabbed", "me bearing.grabbed"),
    ("you have hold of someone", "you hold nobody", "me bearing.grabbing"),
    ("you have a ranged weapon", "you have no ranged weapon", "me bearing.shoots"),
    ("you are armed", "you are unarmed", "me bearing.armed"),
    ("you are a trooper", "you are no trooper", "me trooper"),
    ("you are sneaking", "you are not sneaking", "me status.sneaking"),
)
_FACTS = (
    ("your side has only to hold out", "your side must do more than hold out", "mine.holds_out"),
    ("the prize has been taken", "the prize has not been taken", "mine.prize_moved"),
    ("time is nearly up", "there is time left", "last_turns"),
)
# For each table: the words, the column to go by, and whether more of it is better.
_WAYS = {
    "characters": (
        ("whoever is easiest to hit", "odds", 1),
        ("whoever is nearest defeat", "injuries_left", -1),
        ("whoever threatens you most", "threat_now", 1),
        ("whoever is easiest to sway", "social_odds", 1),
        ("the bearer of the prize", "bears_prize", 1),
    ),
    "zones": (
        ("the zone nearest a foe", "steps_to_foe", -1),
        ("the zone furthest from the foes", "steps_to_foe", 1),
        ("the zone nearest your goal", "steps_to_goal", -1),
        ("the zone nearest the foes' goal", "steps_to_their_goal", -1),
        ("the zone nearest an ally", "steps_to_ally", -1),
        ("the darkest zone", "light", -1),
    ),
    "items": (
        ("the most harmful weapon", "harm", 1),
        ("the prize", "prize", 1),
        ("any weapon", "weapon", 1),
        ("the best protection", "protection", 1),
    ),
    "barriers": (("the weakest obstacle", "injuries_left", -1),),
}


class SkirmishPlaybook(Playbook):
    game: Skirmish

    player = "A side that"
    harm_unit = "injuries"
    main_decisions = (Decision.VERB,)
    study_minutes = 10.0
    pupil = "adept"  # master is set in its ways, while adept still follows the advice

    @cached_property
    def _source(self) -> RuleOptions:
        with warnings.catch_warnings(action="ignore", category=RulesWarning):  # given once already
            return RuleOptions(self.game)

    def _options(self) -> Iterator[RuleOption]:
        return iter(self._source)

    @property
    def is_mirrored(self) -> bool:
        """But for the map, on which the sides cannot start in the same place."""
        members = self._source.cast.members
        red, blue = ([each.sheet for each in members if each.side == side] for side in range(2))
        return red == blue and self.game.parsed.sides[0] == self.game.parsed.sides[1]

    def _column(self, observations: Floats, table: str, name: str) -> Floats:
        layout = self.game.layout
        cells, columns = observations[:, layout.slices[table]], layout.tables[table].columns
        return cells[:, columns.index(name) :: len(columns)]

    def situations(self, observations: Floats) -> dict[str, Situation]:
        def someone(columns: str) -> Bools:
            has = [self._column(observations, "characters", name) > 0 for name in columns.split()]
            return np.asarray(np.all(has, axis=0).any(axis=1))

        def fact(name: str) -> Floats:
            return observations[:, self.game.layout.slices[name].start]

        return {
            **{yes: Situation(someone(columns), no) for yes, no, columns in _SITUATIONS},
            **{yes: Situation(fact(name) > 0, no) for yes, no, name in _FACTS},
            "your side is outnumbered": Situation(
                fact("mine.standing") < fact("theirs.standing"), "your side is not outnumbered"
            ),
        }

    def ways(self, observations: Floats) -> dict[str, Floats]:
        game = self.game
        blank = np.full((len(observations), len(game.action_names)), -np.inf, np.float32)
        ways = {}
        for action in range(len(game.layout.catalogue)):
            ways[f"choose {game.action_names[action]}"] = only = blank.copy()
            only[:, action] = 0
        for table, choices in _WAYS.items():
            rows = game.layout.tables[table]
            for words, name, sign in choices if rows.count else ():
                ways[f"choose {words}"] = scores = blank.copy()
                columns = slice(rows.first_action, rows.first_action + rows.count)
                scores[:, columns] = sign * self._column(observations, table, name)
        return ways

    def places(self) -> tuple[list[Place], list[tuple[int, int]]]:
        names, zones = self.game.names, self.game.parsed.zones
        given = tuple(tuple(zones[name].at) if zones[name].at else None for name in names.zones)  # type: ignore[arg-type]
        centres = place(given, names.links)
        places = [Place(name, *centre) for name, centre in zip(names.zones, centres, strict=True)]
        return places, [(link.first, link.second) for link in names.links]

    def harm(self, position: Position, events: Sequence[Event]) -> Iterator[Harm]:
        for event in events:
            if event.kind in (Happening.INJURY, Happening.SOCIAL_INJURY):
                zone = int(position.state.characters[event.seat].status.zone)
                yield Harm(zone, self.game.side_of_seat[event.seat], event.amount)

    def help_for(self, side: int | None) -> list[str]:
        sides = self.game.parsed.sides
        for holder, own in enumerate(sides):
            if own.hold_out:
                more = max(1, own.hold_out // 5) * (-1 if holder == side else 1)
                return [setting(SIDES[holder], "hold_out", to=own.hold_out + more)]
        member = next(each for each in self._source.cast.members if each.side == side)
        return [
            setting("characters", member.role, "max_injuries", to=member.sheet["max_injuries"] + 2)
        ]

    def against_stalling(self) -> list[str]:
        return [setting(SIDES[1], "hold_out", to=self.game.parsed.max_turns // 2)]
