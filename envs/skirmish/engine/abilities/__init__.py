"""Abilities: which of them fire, what they do, and using one as an action."""
