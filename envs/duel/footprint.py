"""The parts of a duel's state that a rule set uses."""

from salle.envs.core.footprint import Footprint
from salle.envs.duel.state import Rules, State
from salle.envs.records import zeros

_USUAL_PILE = 12  # cards, in a hand or in front of a fighter


def footprint_of(rules: Rules) -> Footprint:
    states = zeros(State)
    busy = [states["chance"]["seed"], states["result"], states["board"]]
    busy += [states[name]["cards"][0, : rules.deck.count] for name in ("deck", "discards")]
    for seat in range(2):
        fighter = states["fighters"][:, seat]
        busy += [fighter["status"], fighter["known"], fighter["known_discards"]]
        busy += [fighter[name]["cards"][0, :_USUAL_PILE] for name in ("hand", "played")]
    usages = [states["usages"]]
    return Footprint.of(
        states, usages * (not rules.tracks_usage), busy + usages * bool(rules.tracks_usage)
    )
