"""The skirmish in a player's terms: situations, rules of thumb, and its map."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar

import numpy as np

from salle.envs.edits import Edit, edits_between
from salle.envs.errors import RulesWarning
from salle.envs.events import Event
from salle.envs.files.layers import read_toml
from salle.envs.idle_overrides import Key
from salle.envs.ladders import Ladder, ladder, setting, together
from salle.envs.playbook import (
    Harm,
    Opening,
    Place,
    Playbook,
    RuleOption,
    Situation,
    Story,
    value_in,
)
from salle.envs.records import Bools, Floats
from salle.envs.registry import FAMILIES
from salle.envs.skirmish.balance.injuries import injuries_in
from salle.envs.skirmish.balance.tactics import RuleOptions
from salle.envs.skirmish.config.characters import Member
from salle.envs.skirmish.display import event_text
from salle.envs.skirmish.display.image.map_layout import place
from salle.envs.skirmish.display.opening import first_turn, prospects_in
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import SIDES, Decision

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
_SCENARIO = ("characters", "zones", "edges", "objects", *SIDES, "max_turns", "tie_break", "extends")
_MOST_RECRUITS, _MOST_INJURIES, _MOST_DEFENCE, _MOST_TURNS = 8, 6, 6, 500


class SkirmishPlaybook(Playbook):
    game: Skirmish

    player = "a side"
    victories: ClassVar[dict[str, str]] = {
        "all defeated": "by defeating every foe",
        "target defeated": "by defeating its target",
        "target dead": "by killing its target",
        "zone reached": "by reaching its goal",
        "item carried": "by carrying off its prize",
        "held out": "by holding out",
        "zone held": "by holding its zone",
        "all objectives": "by meeting all its objectives",
        "tie break": "by being the less injured when time is up",
        "both at once": "when both sides win at once",
        "cut off": "when time is up",
    }
    harm_unit = "injuries"
    main_decisions = (Decision.VERB,)
    study_minutes = 7.5
    quick_minutes = 0.8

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

    def harm(self, story: Story) -> Iterator[Harm]:
        return injuries_in(self.game, story)

    @property
    def characters(self) -> Sequence[str]:
        return self.game.names.roles

    def transcript(self, events: Sequence[Event]) -> list[str]:
        names = self.game.titles
        return [event_text.describe(event, names) for event in events]

    def opening(self) -> Opening:
        from salle.envs.skirmish.display.image.opening_image import paint  # Pillow is slow

        state = first_turn(self.game)
        prospects = prospects_in(self.game, state)
        return Opening(prospects, paint(self.game, state, prospects))

    def help_for(self, side: int | None) -> Iterator[Ladder]:
        for holder, own in enumerate(self.game.parsed.sides):
            factor, last = 0.4 if holder == side else 2, self.game.parsed.max_turns
            if now := own.hold_out:
                end = min(last, math.ceil(factor * now))
                yield ladder(SIDES[holder], "hold_out", now=now, end=end)
            if own.hold and (now := own.hold.turns):
                end = min(last, math.ceil(factor * now))
                yield ladder(SIDES[holder], "hold", "turns", now=now, end=end)
        members = self._source.cast.members
        weaker = [each for each in members if each.side == side]
        stronger = [each for each in members if each.side != side]
        for cast, way in ((stronger, -1), (weaker, 1)):
            [(role, count)] = Counter(each.role for each in cast).most_common(1)
            if count > 1:
                end = max(1, count + way * min(count, _MOST_RECRUITS))
                yield ladder("characters", role, "count", now=count, end=end)
        hero = max(weaker, key=lambda each: each.sheet["max_injuries"])
        yield _for_all([hero], "max_injuries", _MOST_INJURIES)
        yield _for_all(stronger, "defence", -_MOST_DEFENCE)
        yield _for_all(weaker, "defence", _MOST_DEFENCE)

    def against_stalling(self) -> Iterator[Ladder]:
        turns = self.game.parsed.max_turns
        yield ladder("max_turns", now=turns, end=min(3 * turns, _MOST_TURNS))
        yield _for_all(self._source.cast.members, "defence", -2 * _MOST_DEFENCE)
        yield [[setting("tie_break", to="less injured")]]

    @property
    def is_from_scratch(self) -> bool:
        return not self.stock.settings["zones"].keys() <= self.game.settings["zones"].keys()

    @cached_property
    def additions(self) -> set[tuple[str, str]]:
        if not self.is_from_scratch:
            return super().additions
        tables = (_library()[table] for table in ("items", "traits", "attacks"))
        usual = [each for table in tables for each in table.items()]
        own = (each for each in self.options if each.definition and each.kind != "zone")
        return {(e.kind, e.subject) for e in own if (e.subject, e.definition) not in usual}

    def edits(self) -> Iterator[Edit]:
        in_play = self.game.entries_in_play()

        def counts(key: Key) -> bool:
            is_idle = key[0] in in_play and key[0] != "characters" and key[1] not in in_play[key[0]]
            is_shown = {key[0], key[-1]} & {"costs", *self.game.shown_keys}
            return not (is_idle or is_shown or (self.is_from_scratch and key[0] in _SCENARIO))

        base = _library() if self.is_from_scratch else self.stock.settings
        return edits_between(base, self.game.settings, counts, value_in)

    def value_at(self, key: Key) -> Any:
        if (value := super().value_at(key)) is not None or key[0] not in ("characters", "profiles"):
            return value
        entry = self.game.settings[key[0]][key[1]]
        own = {name: entry[name] for name in entry.keys() - {"side", "zone"}}
        return self._source.cast.sheet_of(own).get(key[-1])


@cache
def _library() -> dict[str, Any]:
    return read_toml(FAMILIES[Skirmish.family].built_in_rules / "library.toml")


def _for_all(members: Sequence[Member], key: str, change: int) -> Ladder:
    now = {each.role: each.sheet[key] for each in members}
    return together(
        [ladder("characters", role, key, now=now[role], end=now[role] + change) for role in now]
    )
