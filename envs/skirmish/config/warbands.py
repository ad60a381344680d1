"""Putting a build's characters in the place of a side's own."""

from typing import TYPE_CHECKING

from salle.envs.files.text import plain
from salle.envs.skirmish.config.schema import Character, ScenarioSchema
from salle.envs.skirmish.terms import SIDES

if TYPE_CHECKING:
    from salle.envs.skirmish.config.loading import Key, Source


def fielded(source: "Source") -> tuple[ScenarioSchema, dict["Key", "Key"]]:
    """The settings with the builds in place, and for each character so placed, where it is given.

    A role that both sides have gets its side's name in front, in objectives too.
    """
    settings, origins = source.settings, dict["Key", "Key"]()
    if not any(side.build for side in settings.sides):
        return settings, origins
    forces: dict[str, dict[str, tuple[Key, Character]]] = {}
    for name, side in zip(SIDES, settings.sides, strict=True):
        own = {r: each for r, each in settings.characters.items() if each.side == name}
        forces[name] = {role: (("characters", role), each) for role, each in own.items()}
        if side.build:
            build = source.find((name, "build"), "build", side.build, settings.builds)
            if not own:
                problem = (
                    f"a build starts where the side's first character does, and {name} has none."
                )
                raise source.error((name, "build"), problem)
            place = {"side": name, "zone": next(iter(own.values())).zone}
            forces[name] = {
                role: (
                    ("builds", build, "characters", role),
                    Character.model_validate(each.model_dump(exclude_unset=True) | place),
                )
                for role, each in settings.builds[build].characters.items()
            }
    shared = set.intersection(*({*map(plain, force)} for force in forces.values()))

    def spelt(side: str, role: str) -> str:
        return f"{side} {role}" if plain(role) in shared else role

    characters, changes = {}, {}
    for name, foes, side in zip(SIDES, SIDES[::-1], settings.sides, strict=True):
        for role, (key, character) in forces[name].items():
            characters[spelt(name, role)] = character
            origins["characters", spelt(name, role)] = key
        quarry = {k: [spelt(foes, role) for role in getattr(side, k)] for k in ("defeat", "kill")}
        changes[name] = side.model_copy(update=quarry)
    return settings.model_copy(update={"characters": characters, **changes}), origins
