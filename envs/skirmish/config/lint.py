"""Warnings of stealth and social keys that do nothing, or not what they seem to."""

import re
from collections.abc import Iterator

from salle.envs.errors import nearest, suggest
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.keywords import (
    GENDERS,
    MANNER_KEYWORDS,
    SOCIAL_EFFECTS,
    STEALTHY,
    SUBTLE,
    Vocabulary,
    includes,
    normal,
)
from salle.envs.skirmish.config.loading import Key, Source
from salle.envs.skirmish.config.schema import BODILY, NOTHING, Item, Perk, ScenarioSchema
from salle.envs.skirmish.terms import SIDES

Slips = Iterator[tuple[Key, str]]

_SHEETS = ("characters", "profiles")
_NAME_OF_A_SKILL = re.compile(r"stealth|sneaky|persuasi", re.I)
_NAME_OF_A_BELL = re.compile(r"\b(bell|gong|alarm)s?\b", re.I)
_OF_EVERY_KIND = ("Attack", "Basic", "Special", "Move", "Walk", "Disarm")


def warn_of_slips(source: Source, vocabulary: Vocabulary, cast: Cast) -> None:
    settings = source.settings
    for key, problem in (
        *_in_keywords(settings, vocabulary),
        *_in_matchups(settings, vocabulary),
        *_in_perks(settings, vocabulary),
        *_in_tastes(settings, vocabulary, cast),
        *_in_places(settings, cast),
    ):
        source.warn(key, problem)


def _perk_at(settings: ScenarioSchema, key: Key) -> Perk | None:
    return getattr(settings, key[0])[key[1]] if key[0] in ("items", "traits") else None


def _is_social(settings: ScenarioSchema, vocabulary: Vocabulary, key: Key) -> bool:
    """Whether an entry is a social attack, or adds only to those and to stealth."""
    if key[0] == "attacks":
        return settings.attacks[key[1]].is_social
    perk = _perk_at(settings, key)
    return bool(perk and perk.needs and all(map(vocabulary.is_subtle, perk.needs)))


def _as_a_skill(keyword: str) -> str:
    return f'For a bonus, give a trait or gear needs = ["{keyword}"] and bonus = N.'


def _in_keywords(settings: ScenarioSchema, vocabulary: Vocabulary) -> Slips:
    """A keyword that a normal bonus is matched against is the scenario's own, so it may stay."""
    coined = [word for key, word in vocabulary.matched if key[-1] in ("bonus", "defence")]
    coined += [word for key, word in vocabulary.matched if key[-1] == "only_against"]
    for key, keyword in vocabulary.held:
        perk, is_social = _perk_at(settings, key), _is_social(settings, vocabulary, key)
        is_bearers = key[-1] == "grants" or (key[0] in _SHEETS and key[-1] == "keywords")
        is_weapon = isinstance(perk, Item) and perk.kind == "weapon"
        if includes(coined, keyword) or key[-1] in ("body", "surface", "counts_as", "do"):
            continue
        if is_social and key[-1] == "adds" and includes(BODILY, keyword):
            yield key, f"'{keyword}' does nothing in a social attack or in stealth."
        elif is_bearers and includes(("Hidden", "Sneaking"), keyword):
            yield key, f"'{keyword}' hides nobody. A character must Hide or Sneak in play."
        elif is_bearers and includes(SUBTLE, keyword):
            problem = f"'{keyword}' is no ability, and here it goes on all that the character does."
            yield key, f"{problem} {_as_a_skill(keyword)}"
        elif key[0] == "items" and key[-1] == "keywords" and not is_weapon:
            if includes(["Loud"], keyword):
                yield key, "'Loud' does nothing for the bearer here. Write grants = [\"Loud\"]."
            elif includes(["Disguise"], keyword):
                yield key, "'Disguise' does nothing here. Write disguise = N."
            elif includes(SUBTLE, keyword) and normal(keyword) != "hide":  # as in leather
                yield key, f"'{keyword}' does nothing here. {_as_a_skill(keyword)}"
        elif is_social and key[0] == "attacks" and includes(MANNER_KEYWORDS, keyword):
            problem = f"'{keyword}' here applies in every manner."
            yield key, f'{problem} To limit the attack, write manners = ["{keyword.lower()}"].'
        elif is_social or not includes(SUBTLE, keyword):
            continue
        elif key[0] == "attacks" and not includes(settings.attacks[key[1]].keywords, "Social"):
            hint = "A social one needs Social, and manners."
            yield key, f"'{keyword}' does nothing in a normal attack. {hint}"
        elif key[0] in ("items", "traits", "unarmed", "hazards") and normal(keyword) != "hide":
            can_be_social = perk and any(map(vocabulary.is_subtle, perk.needs))
            if not can_be_social:
                yield key, f"'{keyword}' does nothing in a normal attack. {_as_a_skill(keyword)}"


def _in_matchups(settings: ScenarioSchema, vocabulary: Vocabulary) -> Slips:
    """A bonus "vs" a keyword that is never on the other side of that roll."""
    for key, keyword in vocabulary.matched:
        holders = vocabulary.holders(keyword)
        is_social = _is_social(settings, vocabulary, key)
        is_only_subtle = includes(SUBTLE, keyword) and all(
            _is_social(settings, vocabulary, holder) for holder in holders
        )
        is_only_physical = holders and all(
            holder[-1] in ("body", "surface")
            or (holder[-1] == "keywords" and holder[0] not in (*_SHEETS, "attacks"))
            for holder in holders
        )
        is_only_physical = is_only_physical and not includes((*SUBTLE, *_OF_EVERY_KIND), keyword)
        if key[-1] == "bonus" and is_only_subtle:
            problem = f"\"vs\" is matched against the target, which never has '{keyword}'."
            yield key, f"{problem} {_as_a_skill(keyword)}"
        elif key[-1] == "defence" and is_only_subtle:
            yield key, f"is for normal attacks, which lack '{keyword}'. Write social_defence."
        elif key[-1] == "social_defence" and is_only_physical:
            yield key, f"no social attack or stealth action has '{keyword}'. Write defence."
        elif key[-1] in ("bonus", "only_against") and is_social and is_only_physical:
            yield key, f"a Social Defence lacks '{keyword}', since bodies and gear add no keywords."


def _in_perks(settings: ScenarioSchema, vocabulary: Vocabulary) -> Slips:
    for table in ("items", "traits"):
        for name, perk in getattr(settings, table).items():
            is_weapon = isinstance(perk, Item) and perk.kind == "weapon"
            is_plain = isinstance(perk.bonus, int) and perk.bonus and not perk.needs
            if is_plain and not is_weapon and _NAME_OF_A_SKILL.search(name):
                hint = 'For stealth or talk, write needs = ["Stealth"] or ["Social"].'
                yield (table, name, "bonus"), f"goes to normal attacks only. {hint}"
            is_stealthy = perk.needs and all(
                includes(STEALTHY, need) and not vocabulary.holders(need) for need in perk.needs
            )
            if not is_stealthy:
                continue
            for key in ("devastating", "multi_target", "multi_attack", "adds", "enhances"):
                default = Perk.model_fields[key].get_default(call_default_factory=True)
                if getattr(perk, key) != default:
                    yield (table, name, key), "has no effect. Only bonus adds to a stealth roll."
    for name, item in settings.items.items():
        if item.conceal and item.kind == "mount":
            yield ("items", name, "conceal"), "has no effect. No mount is concealed or stolen."
    for name, attack in settings.attacks.items():
        is_idle = not any(includes(attack.keywords, each) for each in (*SOCIAL_EFFECTS, "Parry"))
        if attack.is_social and is_idle and includes(attack.keywords, "Undamaging"):
            problem = f"a hit does nothing. Add one of {', '.join(SOCIAL_EFFECTS)} or Parry."
            yield ("attacks", name, "keywords"), problem


def _in_tastes(settings: ScenarioSchema, vocabulary: Vocabulary, cast: Cast) -> Slips:
    """`prefers`, `counts_as`, `generation` and `species`."""
    sheets = {member.role: member.sheet for member in cast.members}
    had = sorted({word for sheet in sheets.values() for word in cast.keywords_of(sheet)})
    matched = [*GENDERS, *(word for _, word in vocabulary.matched)]
    spellings: dict[str, dict[str, str]] = {"generation": {}, "species": {}}
    for role, sheet in sheets.items():
        for keyword in sheet["prefers"]:
            if not includes((*had, *GENDERS), keyword):
                hint = suggest(keyword, dict.fromkeys((*GENDERS, *had)))
                yield cast.origin(role, "prefers"), f"no character has '{keyword}'. {hint}"
        for keyword in sheet["counts_as"]:
            if not includes(matched, keyword):
                guess = nearest(keyword, matched, cutoff=0.6)
                problem = f"'{keyword}' is no gender, and nothing matches it."
                hint = f" Did you mean '{guess}'?" if guess else ""
                yield cast.origin(role, "counts_as"), problem + hint
        for key, known in spellings.items():
            if sheet[key] != NOTHING and normal(sheet[key]) not in known:
                if guess := nearest(sheet[key], known.values(), cutoff=0.75):
                    problem = f"'{sheet[key]}' is a mismatch with '{guess}'. Is one misspelt?"
                    yield cast.origin(role, key), problem
                known[normal(sheet[key])] = sheet[key]


def _in_places(settings: ScenarioSchema, cast: Cast) -> Slips:
    for name, thing in settings.objects.items():
        seems_a_bell = any(map(_NAME_OF_A_BELL.search, (name, *thing.keywords)))
        if seems_a_bell and "bell" not in thing.model_fields_set:
            yield ("objects", name), "cannot be rung. Give it a loudness, such as bell = 20."
    for name, zone in settings.zones.items():
        at_ease = [m for m in cast.members if m.zone == name and m.sheet["starts"] == "calm"]
        if at_ease and all(SIDES[member.side] == zone.off_limits for member in at_ease):
            problem = f"names the side that trespasses there, but '{at_ease[0].role}' is"
            yield (
                ("zones", name, "off_limits"),
                f"{problem} {zone.off_limits} and starts calm in it.",
            )
