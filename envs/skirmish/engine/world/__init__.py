"""Moving about the map, its hazards, and the items in it."""
