"""What a condition or an item does, in a sentence."""

from salle.envs.skirmish.game import Skirmish

# By how each condition begins.
CONDITIONS = {
    "alert": "It has cause for alarm, and is harder to sneak past or talk round.",
    "unready towards": "It cannot attack them or block their blows, and they can assassinate it.",
    "unready": "Caught off guard: it loses its action, and can be assassinated.",
    "hidden": "They cannot see it, and are Unready towards it. Any action but stealth shows it.",
    "spotted": "It is trying to keep to stealth, but they can see it.",
    "calmed": "It raises no alarm and starts no attack while the talk goes on.",
    "distracted": "It notices nothing else in this turn.",
    "social injuries": "These of its injuries came from words.",
    "knocked": "On the ground: its rolls are worse, and it can hardly move until it stands.",
    "grabbed": "Held: it can only wait or try to escape.",
    "grabbing": "It holds someone, whom it can drag or throw.",
    "guarding": "It bars the way through its zone in this turn.",
    "immobile": "It can only crawl, and strike back at those who attack it.",
    "inhibited": "It cannot run or charge.",
    "legs lost": "Without half its legs it cannot run.",
    "arms lost": "It has fewer hands to hold things.",
    "clinging": "It is holding on to a wall.",
    "cannot run": "It must rest before it runs again.",
    "holding breath": "This costs a point of Energy in each turn.",
    "out of breath": "It starts to drown unless it reaches air.",
    "drowning": "It risks an injury in each turn until it reaches air.",
    "parries in a row": "Each makes its next Parry harder.",
    "parried in a row": "Each makes it harder to parry again.",
    "injuries coming": "These land at the end of the turn, unless a torn shirt blocks one.",
}
_PROPERTIES = ("bonus", "defence", "devastating", "multi_target", "multi_attack", "disguise")
_LABELS = {"bonus": "attack", "multi_target": "targets", "multi_attack": "attacks"}


def gear_in_words(game: Skirmish, kind: str) -> str:
    """An entry of a scenario's [items], such as "weapon; attack +1, +2 vs Soft; Metal, Sharp"."""
    item, rules = game.settings["items"][kind], game.rules[0]
    parts = [item["kind"]]
    if game.parsed.items[kind].kind == "weapon":
        parts += [f"{key} {item[key]}" for key in ("range", "uses") if key in item]
    for key in _PROPERTIES:
        given = item.get(key) or []
        if given == 1 and key.startswith("multi"):
            continue
        sign = "+" * (key in ("bonus", "defence", "disguise"))
        values = given if isinstance(given, list) else [given]
        spoken = [each if isinstance(each, str) else f"{each:{sign}}" for each in values]
        parts += [f"{_LABELS.get(key, key)} {', '.join(spoken)}"] * bool(spoken)
    keywords = [*item.get("keywords", []), *item.get("grants", [])]
    parts += [", ".join(keywords)] * bool(keywords)
    bits = int(rules.kinds[rules.kind_of[game.names.kinds.index(kind)]].abilities)
    sentences = [each for at, each in enumerate(game.names.abilities.values()) if bits >> at & 1]
    return ". ".join(["; ".join(parts), *(each.removesuffix(".") for each in sentences)])
