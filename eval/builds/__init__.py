"""Every build against every other, and a search for the best of a given cost."""
