"""The hidden-hand card duel."""
