"""The skirmish in words and pictures."""
