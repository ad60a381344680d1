"""The names of generated maps and of their parts."""

from typing import NamedTuple


class Place(NamedTuple):
    phrase: str  # for a description
    water: str
    air: str
    floors: str  # from the outside inwards

    @property
    def floor_names(self) -> list[str]:
        return self.floors.split(", ")


PLACES = (
    Place(
        "in a castle",
        "moat",
        "open sky",
        "camp, road, orchard, barbican, gateway, bailey, stables, smithy, barracks, rampart, "
        "chapel, great hall, dungeon, keep",
    ),
    Place(
        "in a manor",
        "fish pond",
        "stairwell",
        "lane, lawn, garden, terrace, porch, hall, kitchen, pantry, cellar, ballroom, gallery, "
        "library, attic, study",
    ),
    Place(
        "at a harbour",
        "basin",
        "sea air",
        "beach, slipway, fish market, ropewalk, quay, boathouse, warehouse, customs house, jetty, "
        "gangway, deck, forecastle, cargo bay, cabin",
    ),
    Place(
        "in a forest",
        "river",
        "treetops",
        "meadow, track, thicket, glade, bracken, hollow, old oak, ridge, ravine, clearing, "
        "stockade, woodpile, lookout, lodge",
    ),
    Place(
        "in a temple",
        "sacred pool",
        "dome",
        "avenue, steps, forecourt, portico, cloister, refectory, nave, aisle, choir, vestry, "
        "archive, crypt, altar, sanctum",
    ),
    Place(
        "in a mine",
        "sump",
        "shaft",
        "hillside, spoil heap, pithead, adit, tramway, tool store, crossing, stope, grotto, forge, "
        "old workings, ledge, deep seam, vault",
    ),
    Place(
        "in a town",
        "canal",
        "rooftop gap",
        "town gate, high street, alley, tannery, market, bakery, inn, mews, square, arcade, "
        "balcony, guildhall, counting house, mint",
    ),
)

EDGE_NOUNS = {
    "open": ("passage", "arch", "corner", "path"),
    "door": ("door", "gate", "hatch"),
    "wall": ("wall", "partition", "palisade"),
    "climb": ("ladder", "rope", "scramble"),
    "drop": ("drop", "chute"),
    "gap": ("gap", "broken bridge"),
}
