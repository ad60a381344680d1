"""The duel as the designer's tools see it."""
