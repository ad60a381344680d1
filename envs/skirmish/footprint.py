"""The parts of a skirmish's state that a scenario uses."""

from salle.envs.core.footprint import Footprint
from salle.envs.records import zeros
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State


def footprint_of(rules: Rules) -> Footprint:
    states, count = zeros(State), rules.count
    seats, zones, items = count.characters, count.zones, count.items
    unused = [states[name][0, items:] for name in ("items", "reckoned", "tugs")]
    unused.append(states["characters"][0, seats:])
    for name, used in (("effects", seats), ("charges", items), ("lighting", zones)):
        unused.append(states[name][0, used * rules.has_effects :])
    busy = [states["result"], states["board"], states["pending"][0, :seats]]
    busy += [states[name][0, :zones] for name in ("occupants", "in_sight", "sight")]
    busy.append(states["items"][0, :items])
    for seat in range(seats):
        character = states["characters"][:, seat]
        memory = character["memory"]
        busy += [character[name] for name in character.dtype.names or () if name != "memory"]
        busy += [memory["overlooks"], memory["zone_seen_on"][0, :zones], memory["of"][0, :seats]]
    return Footprint.of(states, unused, busy)
