"""The skirmish's bots, and what a network is shown of it."""
