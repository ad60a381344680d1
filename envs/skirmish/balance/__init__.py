"""The skirmish as the designer's tools see it."""
