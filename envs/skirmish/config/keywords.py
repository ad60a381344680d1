"""A scenario's keywords: their bits, and what is wrong with their use."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from salle.envs.errors import nearest
from salle.envs.files.text import plain
from salle.envs.skirmish.config.bonuses import Bonus, parse_all
from salle.envs.skirmish.config.loading import Key, Source
from salle.envs.skirmish.terms import MANNERS, MAX_MATCHED, USE, Keyword, Move

VERB_KEYWORDS: dict[int, tuple[str, ...]] = {
    Move.MOVE: ("Move", "Walk"),
    Move.RUN: ("Move", "Walk", "Run"),
    Move.CHARGE: ("Move", "Walk", "Run", "Charge"),
    Move.STAND: ("Stand",),
    Move.REST: ("Rest",),
    Move.GUARD: ("Guard",),
    Move.EQUIP: ("Equip",),
    Move.FOLLOW: ("Follow",),
    Move.COUP_DE_GRACE: ("Attack", "Coup-de-Grace", "Close-Range"),
    Move.BLOCK_INJURY: ("Block",),
    Move.HIDE: ("Hide", "Stealth"),
    Move.SNEAK: ("Sneak", "Move", "Walk", "Stealth"),
    Move.CONCEAL: ("Conceal", "Deceptive", "Stealth"),
    Move.STEAL: ("Steal", "Conceal", "Deceptive", "Disarm", "Stealth"),
    Move.RING: ("Ring", "Loud"),
    USE: ("Use",),
    **{manner: (manner.name.title(),) for manner in MANNERS},
}
STEALTHY = ("Stealth", "Hide", "Sneak", "Conceal", "Steal")
MANNER_KEYWORDS = tuple(manner.name.title() for manner in MANNERS)
SOCIAL_EFFECTS = ("Prevent-Alarm", "Distract", "Surprise", "Disguise")
SUBTLE = (*STEALTHY, "Social", "Social-Targeting", *MANNER_KEYWORDS, *SOCIAL_EFFECTS)
STAY = "Stay"
GENDERS = ("Male", "Female")
BASIC, SPECIAL = ("Attack", "Basic"), ("Attack", "Special")
FALLING = ("Falling", "Knock", "Single-Target", "Close-Range")
DROWNING = ("Drowning", "Temporary-Damage", "Single-Target", "Special-Range")
DRESSING = ("Skimpy", "Partial", "Light", "Heavy", "Complex", "Very Complex")
KIND_KEYWORDS = {kind: kind.title() for kind in ("weapon", "armour", "clothing", "gear", "mount")}

_SYNONYMS = {"armor": "armour"}
_CORE = {plain(keyword.name): int(keyword) for keyword in Keyword}
_BUILT_IN = {
    *(keyword.name.title().replace("_", "-") for keyword in Keyword),
    *(keyword for keywords in VERB_KEYWORDS.values() for keyword in keywords),
    *(*BASIC, *SPECIAL, *FALLING, *DROWNING, *DRESSING, *KIND_KEYWORDS.values(), "Hard", "Soft"),
    *(*SUBTLE, "Small", "Big", "Weak", STAY),
}
_ORDINARY = {"Animal", "Plant", "Male", "Female", "Flesh"}  # never a slip for something else
_LOOKALIKES = {
    "Steel",
    "Scaly",
    "Snake",
    "Cloud",
    "Black",
    "String",
    "Spring",
    "Hidden",
}  # likewise
_TABLES = (
    "characters",
    "profiles",
    "zones",
    "edges",
    "objects",
    "items",
    "traits",
    "hazards",
    "attacks",
)
_HOLDING = ("keywords", "grants", "adds", "body", "surface", "counts_as")
_MATCHING = ("trigger", "needs", "only_against")
# These give an attack choices or a timing of its own, so only a kind of attack can have them.
_OWN_TO_ATTACKS = ("Parry", "Throw")
_NOT_FOR_HAZARDS = (*_OWN_TO_ATTACKS, "Grab", "Escape", "Disarm", "Driver")
# These work only as a character's own, so an item must grant them.
_OF_BEARERS = (
    *("Climb", "Swim", "Jump", "Fly", "Glide", "Energetic", "Blind", "Deaf", "Off-Hand"),
    *("Drown-Proof", "Fall-Proof", "Inhibited", "Immobile"),
)
_PASSING_STATES = ("Unready", "Alert", "Knocked", "Grabbed", "Grabbing", "Last-Injury")


@lru_cache(maxsize=4096)
def normal(keyword: str) -> str:
    return _SYNONYMS.get(plain(keyword), plain(keyword))


def includes(keywords: Iterable[str], keyword: str) -> bool:
    return normal(keyword) in map(normal, keywords)


class Vocabulary:
    """Numbers the keywords that have no rule. One that nothing matches needs no bit."""

    def __init__(self, source: Source):
        self._source = source
        self.held = held = [*self._uses(_HOLDING), *self._in_abilities("do")]
        self.matched = matched = [
            *self._uses(_MATCHING),
            *self._in_matchups(),
            *self._in_abilities("if"),
        ]
        names = sorted({normal(keyword) for _, keyword in matched} - _CORE.keys())
        key = matched[-1][0] if matched else ("items",)
        source.check_limit(key, "keywords to match against", len(names), MAX_MATCHED)
        self._bits = {name: 1 << index for index, name in enumerate(names)}
        self._holders: dict[str, list[Key]] = {}
        for holder, keyword in held:
            self._holders.setdefault(normal(keyword), []).append(holder)
        self._refuse_misplaced(held)
        self._warn(held, matched)
        self._warn_of_misplaced(held)
        self._warn_of_defence_names()

    def bits(self, keywords: Iterable[str]) -> tuple[int, int]:
        """The two parts of a `KeywordField`."""
        names = set(map(normal, keywords))
        return sum(_CORE.get(n, 0) for n in names), sum(self._bits.get(n, 0) for n in names)

    def holders(self, keyword: str) -> list[Key]:
        return self._holders.get(normal(keyword), [])

    def is_subtle(self, keyword: str) -> bool:
        """What enhances attacks applies to stealth and talk only if it needs such a keyword."""
        attacks, holders = self._source.settings.attacks, self.holders(keyword)
        is_social = all(key[0] == "attacks" and attacks[key[1]].is_social for key in holders)
        is_coined = bool(holders) and normal(keyword) not in _CORE
        return includes(SUBTLE, keyword) or (is_coined and is_social)

    def _entries(self) -> Iterator[tuple[Key, object]]:
        settings = self._source.settings
        for table in _TABLES:
            for name, entry in getattr(settings, table).items():
                yield (table, name), entry
        for name, build in settings.builds.items():
            for role, entry in build.characters.items():
                yield ("builds", name, "characters", role), entry
        for table in ("unarmed", "door", "wall"):
            yield (table,), getattr(settings, table)

    def _uses(self, fields: tuple[str, ...]) -> Iterator[tuple[Key, str]]:
        for key, entry in self._entries():
            for field in fields:
                for keyword in vars(entry).get(field) or ():
                    yield (*key, field), keyword

    def _in_abilities(self, part: str) -> Iterator[tuple[Key, str]]:
        for name, ability in self._source.abilities.items():
            for phrase in ability.effects if part == "do" else ability.conditions:
                if "KEYWORD" in phrase.form:
                    yield (*self._source.key_of_ability(name), part), phrase.name

    def _in_matchups(self) -> Iterator[tuple[Key, str]]:
        return ((key, bonus.against) for key, bonus in self._bonuses() if bonus.against)

    def _bonuses(self) -> Iterator[tuple[Key, Bonus]]:
        for key, entry in self._entries():
            for field in ("bonus", "defence", "social_defence"):
                if not isinstance(given := vars(entry).get(field) or 0, int):
                    for bonus in parse_all(given, may_be_named=True):
                        yield (*key, field), bonus

    def _refuse_misplaced(self, held: list[tuple[Key, str]]) -> None:
        for key, keyword in held:
            if key[0] == "hazards" and includes(_NOT_FOR_HAZARDS, keyword):
                raise self._source.error(key, f"a hazard cannot have {keyword}.")
            if key[0] != "attacks" and includes(_OWN_TO_ATTACKS, keyword):
                raise self._source.error(key, f"only an entry of [attacks] can have {keyword}.")

    def _warn_of_misplaced(self, held: list[tuple[Key, str]]) -> None:
        for key, keyword in held:
            place = key[0], key[-1]
            if place == ("items", "keywords") and includes(_OF_BEARERS, keyword):
                problem = f'does nothing for the bearer here. Write grants = ["{keyword}"].'
                self._source.warn(key, f"'{keyword}' {problem}")
            is_on_sheet = place in (("characters", "keywords"), ("profiles", "keywords"))
            if is_on_sheet and includes(_PASSING_STATES, keyword):
                hint = ' To begin off guard, write starts = "unready".'
                problem = f"'{keyword}' comes and goes in play, but here it never ends."
                self._source.warn(key, problem + hint * (normal(keyword) == "unready"))

    def _warn_of_defence_names(self) -> None:
        """A misspelt name adds to the bonus that it was meant to compete with."""
        names: dict[str, str] = {}
        for key, bonus in self._bonuses():
            if bonus.name and normal(bonus.name) not in names:
                if guess := nearest(bonus.name, names.values(), cutoff=0.8):
                    problem = f"'{bonus.name}' is a new name, so it adds to '{guess}'."
                    self._source.warn(key, f"{problem} Did you mean '{guess}'?")
                names[normal(bonus.name)] = bonus.name

    def _warn(self, held: list[tuple[Key, str]], matched: list[tuple[Key, str]]) -> None:
        known = _BUILT_IN | {keyword for _, keyword in held}
        had = set(map(normal, known))
        for key, keyword in matched:
            if normal(keyword) not in had:
                guess = nearest(keyword, sorted(known), cutoff=0.6)
                hint = f" Did you mean '{guess}'?" if guess else ""
                self._source.warn(key, f"nothing has the keyword '{keyword}'.{hint}")
        meaningful = _BUILT_IN | _ORDINARY | {keyword for _, keyword in matched}
        meaningful |= {keyword for _, keyword in self._uses(("prefers",)) if normal(keyword) in had}
        meant = set(map(normal, meaningful | _LOOKALIKES))
        for key, keyword in held:
            is_idle = normal(keyword) not in meant and key[-1] != "counts_as"  # see `lint`
            if is_idle and (guess := nearest(keyword, sorted(meaningful), cutoff=0.8)):
                problem = f"'{keyword}' has no rule, and nothing matches it."
                self._source.warn(key, f"{problem} Did you mean '{guess}'?")
